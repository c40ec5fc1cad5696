import shlex
import subprocess
import sys

import pytest

from tests.steps.samples import ADD, DAMAGING, HONEST, HONEY, NOTES, ROW, TABLE, state


@pytest.fixture
def shop(repo):
    repo.commit("Start", {"prices.csv": TABLE, "notes.md": NOTES})
    return repo


def test_json_has_the_fields_of_the_contract(shop):
    shop.write(DAMAGING)
    result = shop.delegit("check", "-m", ADD, "--json")
    assert (result.code, result.json["schema"], result.json["verdict"]) == (1, 1, "fail")
    assert all(0 < result.json[score] < 1 for score in ("structural", "textual", "retention"))
    (finding,) = result.json["findings"]
    assert finding.keys() >= {
        "severity",
        "kind",
        "message",
        "path",
        "line",
        "base_path",
        "base_line",
        "unit",
        "before",
        "after",
    }
    assert (finding["base_path"], finding["base_line"], finding["after"]) == ("prices.csv", 8, None)


def test_uncommitted_work_includes_untracked_files_and_leaves_no_trace(shop):
    shop.write({"prices.csv": None, "moved/prices.csv": TABLE})
    shop.git("init", "-q", "nested")
    before, index, objects = state(shop), (shop.path / ".git/index").read_bytes(), shop.git("count-objects")
    assert shop.delegit("check").code == 0
    assert (state(shop), (shop.path / ".git/index").read_bytes(), shop.git("count-objects")) == (before, index, objects)


def test_before_the_first_commit_and_on_it(repo):
    repo.write({"prices.csv": TABLE})
    assert repo.delegit("check", "--json").json["files"][0]["status"] == "added"
    repo.commit("Start")
    assert repo.delegit("check", "HEAD^!", "--json").json["files"][0]["status"] == "added"


def test_revisions_are_those_of_git_diff(shop):
    shop.git("switch", "-qc", "side")
    shop.commit(ADD, HONEST)
    shop.git("tag", "-am", "tag", "v1")
    shop.git("switch", "-q", "main")
    shop.commit("Add a file", {"main.txt": "Only on main.\n"})
    shop.write({"notes.md": NOTES + "More.\n"})
    for revisions in (["main...side"], ["main..side"], ["main", "v1"], ["...side"], ["HEAD~"], ["side^!"]):
        files = shop.delegit("check", *revisions, "--json").json["files"]
        assert sorted(f["path"] or f["base_path"] for f in files) == shop.git("diff", "--name-only", *revisions).split()


def test_the_instruction_is_the_messages_unless_one_is_given(shop):
    shop.commit("Remove the row for Honey", {"prices.csv": TABLE.replace(HONEY, "")})
    shop.commit(ADD, DAMAGING)
    assert shop.delegit("check", "HEAD~2", "HEAD").code == 0
    assert shop.delegit("check", "HEAD~2").code == 0
    assert shop.delegit("check", "HEAD~2", "HEAD", "-m", ADD).code == 1
    assert "systematic" in shop.delegit("check", "HEAD~2", "HEAD~", "--verbose").out


def test_the_allowance_that_is_offered_works_as_a_flag_and_as_a_trailer(shop):
    shop.git("mv", "prices.csv", "it's priced.csv")
    shop.commit("Rename")
    shop.write({"it's priced.csv": DAMAGING["prices.csv"]})
    options = shlex.split(shop.delegit("check").out.split("If you meant it:")[1])
    assert shop.delegit("check", *options).code == 0
    shop.commit(f"{ADD}\n\nDelegit-Allow: {options[1]}")
    assert shop.delegit("check", "HEAD^!").code == 0


def test_an_undo_in_a_range_excuses_nothing_else(shop):
    base = shop.head
    step = shop.commit(ADD, HONEST)
    shop.commit(f"Undo\n\nDelegit-Undo: {step}", {"prices.csv": TABLE})
    shop.commit(ADD, DAMAGING)
    assert shop.delegit("check", base, "HEAD").code == 1


def test_escape_codes_in_content_and_messages_stay_text(shop):
    shop.commit("Add", {"prices.csv": TABLE + "110,\x1b]0;owned\x07\x9b2J\u202e,1.00,2\n" + ROW})
    shop.commit("Tidy \x1b[2J", HONEST)
    result = shop.delegit("check", "HEAD^!", "--verbose")
    assert "Tidy \\x1b[2J" in result.out
    assert all(char.isprintable() or char == "\n" for char in result.out)


def test_a_long_list_of_findings_is_capped(repo):
    repo.commit("Start", {f"{n}.csv": TABLE.replace("Honey", f"Honey {n}") for n in range(30)})
    repo.write({f"{n}.csv": DAMAGING["prices.csv"] for n in range(30)})
    short = repo.delegit("check").out
    assert "… and 18 more" in short
    assert len(short.splitlines()) < 20 < len(repo.delegit("check", "-v").out.splitlines())


def test_it_runs_nothing_that_the_repository_names(shop):
    shop.commit("Configure", {".delegit.toml": '[run]\nsetup = "touch ran"\ncheck = "touch ran"\n'})
    shop.write(HONEST)
    assert shop.delegit("check").code == 0
    assert not (shop.path / "ran").exists()


def test_it_imports_nothing_heavy_and_prints_on_any_terminal(shop, monkeypatch):
    shop.commit(ADD, DAMAGING)
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [sys.executable, "-X", "importtime", "-m", "delegit", "check", "HEAD~", "HEAD"]
    done = subprocess.run(command, cwd=shop.path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, imported & {"rich", "jinja2", "openai", "pygments", "filelock"}) == (1, set())
    assert "prices.csv:8" in done.stdout
