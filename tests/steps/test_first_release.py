"""What release 2eedcf9 stored still opens. `stored/write.sh` had that release write the fixtures."""

import json
import sysconfig
from pathlib import Path

import pytest

from delegit.steps.record import Record

STORED = Path(__file__).with_name("stored") / "2eedcf9"


@pytest.fixture
def old(repo):
    repo.git("fast-import", "--quiet", input=(STORED / "history.txt").read_text(encoding="utf-8"))
    repo.git("reset", "-q", "--hard")
    for name, file in json.loads((STORED / "files.json").read_text()).items():
        text = file["text"].replace("@BIN@", sysconfig.get_path("scripts")).replace("@REPO@", repo.path.as_posix())
        repo.write({name: text})
        (repo.path / name).chmod(0o755 if file["executable"] else 0o644)
    return repo


def test_its_trailers_are_read_whole(old):
    messages = [old.message(id) for id in old.git("rev-list", "--reverse", "HEAD").split()]
    records = [Record.parse(message) for message in messages]
    for message, record in zip(messages, records, strict=True):
        assert record.is_plain or set(message.split("\n")) <= set(record.message().split("\n"))
    for name in ("run", "delegate", "scope", "allow", "repaired", "accepted", "undo", "round_trip", "restore"):
        assert any(getattr(record, name) for record in records), name


def test_its_commits_keep_their_verdicts(old):
    log = old.delegit("log", "-n", "20", "--json")
    failed = [commit for commit in log.json["commits"] if commit["verdict"] != "pass"]
    assert (log.code, [commit["restored_by"] for commit in failed]) == (0, [old.git("rev-parse", "HEAD~")])
    assert old.delegit("bisect", old.git("rev-list", "--max-parents=0", "HEAD")).code == 0


def test_its_refused_attempt_is_shown_from_the_stored_report_and_can_be_accepted(old):
    (path,) = old.path.glob(".git/delegit/attempts/*/*.json")
    path.write_text(path.read_text().replace(": gone", ": gone, as stored"))
    (finding,) = old.delegit("show", "--json").json["findings"]
    assert finding["message"].endswith("as stored") and finding["unit"] == "row Coffee"
    assert old.delegit("accept").code == 0
    assert "Coffee" not in old.read("goods.csv") and old.delegit("check", "HEAD^!").code == 0


def test_its_stopped_plan_resumes_with_its_delegate(old, monkeypatch):
    monkeypatch.setenv("CAREFUL", "1")
    tip, result = old.head, old.delegit("run", "--resume", "--json")
    assert (result.code, [len(step["attempts"]) for step in result.json["steps"]]) == (0, [0, 1])
    assert old.git("rev-parse", "HEAD~") == tip and old.read("goods.csv").endswith("110,Mint,1.95,16\n")


def test_its_steps_can_be_undone_past_its_undo(old):
    for _ in range(4):
        assert old.delegit("undo").code == 0
    assert old.git("ls-files") == "prices.csv" and "Lemonade" in old.read("prices.csv")


def test_its_hooks_still_guard_and_can_be_uninstalled(old):
    old.git("switch", "-qc", "side")
    old.write({"goods.csv": old.read("goods.csv").replace("107,Honey,7.45,22\n", "")})
    old.git("commit", "-qam", "Sort the rows by id")
    old.git("switch", "-q", "main")
    merge = old.git("merge", "--no-edit", "side", check=False)
    assert merge.returncode and "Honey" in merge.stdout + merge.stderr
    old.git("merge", "--abort")

    assert old.delegit("hook", "uninstall").code == 0
    old.delegit("hook", "uninstall", "--agent", "claude")
    assert old.read(".git/hooks/commit-msg") == "#!/bin/sh\nexit 0\n"
    assert old.read(".claude/settings.json") == '{"model": "opus"}\n'
    assert "mergeOptions" not in old.read(".git/config")
