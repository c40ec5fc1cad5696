import pytest

from delegit.history import workers
from tests.bench.conftest import notes, stock


def bench(repo, *args):
    result = repo.delegit("bench", "--json", *args)
    assert (result.code, result.err) == (0, "")
    return result.json


def test_commits_get_the_verdicts_of_log_and_a_fault_each(shop):
    found = bench(shop)
    refused = [trial["subject"] for trial in found["trials"] if trial["verdict"] == "refused"]
    assert refused == ["Add Mate", "Add Pekoe"]
    for trial in found["trials"]:
        assert shop.delegit("log", "-n1", trial["commit"]).code == (trial["verdict"] == "refused")
    assert (found["commits"]["total"], found["commits"]["refused"]) == (5, 2)
    assert [trial["fault"] is not None for trial in found["trials"]] == [True] * 4 + [False]
    assert found["faults"]["total"] == 4 and found["faults"]["stopped"]


@pytest.mark.parametrize("seed", range(3))
def test_a_fault_is_stopped_if_check_refuses_it_when_it_is_really_committed(shop, seed):
    (trial,) = bench(shop, "HEAD~4", "--seed", seed)["trials"]
    fault = trial["fault"]
    shop.git("checkout", "-q", "HEAD~5")
    damaged = stock("Yunnan").replace(f"{fault['before']}\n", fault["after"] and f"{fault['after']}\n")
    shop.commit("Add Yunnan", {"stock.csv": damaged})
    assert damaged != stock("Yunnan")
    assert shop.delegit("check", "HEAD~1", "HEAD").code == (fault["outcome"] == "stopped")


def test_nothing_is_written_to_the_repository(shop):
    def state():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in shop.path.rglob("*")}

    before = state()
    assert bench(shop)["faults"]["total"] == 4
    assert state() == before


def test_a_seed_fixes_each_commits_fault_whatever_the_range_or_the_cores(shop, monkeypatch):
    trials = bench(shop)["trials"]
    assert bench(shop, "HEAD~3..HEAD~1")["trials"] == trials[2:4]
    assert bench(shop, "--seed", 1)["trials"] != trials
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", -1)
    monkeypatch.setattr(workers, "_WORKERS_PAY_FROM_SECONDS", -1)
    assert bench(shop)["trials"] == trials


def test_an_error_that_the_commit_already_had_stops_no_fault(repo):
    repo.commit("Start", {"stock.csv": stock()})
    message = "Tidy\n\nDelegit-Allow: lost:stock.csv\nDelegit-Allow: altered:stock.csv"
    repo.commit(message, {"stock.csv": stock() + "<<<<<<< HEAD\n"})
    (trial,) = bench(repo)["trials"]
    assert [error["path"] for error in trial["errors"]] == ["stock.csv"]
    assert trial["fault"]["outcome"] == "silent"


def test_the_setting_for_a_cause_does_what_is_said(shop, tmp_path):
    found = bench(shop)
    (cause,) = found["causes"]
    assert (cause["kind"], cause["paths"], cause["commits"], cause["would_pass"]) == ("lost", "/docs/notes.md", 2, 2)
    (tmp_path / "try.toml").write_text(cause["setting"])
    tried = bench(shop, "--config", tmp_path / "try.toml")
    assert tried["commits"]["refused"] == 0
    assert tried["faults"]["stopped"] == found["faults"]["stopped"] - cause["would_miss"]


def test_a_fault_that_only_warns_is_left_open(shop, tmp_path):
    (tmp_path / "try.toml").write_text('severity = { lost = "warning", altered = "warning", retention = "off" }')
    assert bench(shop, "--config", tmp_path / "try.toml")["faults"]["open"] == 4


def test_the_report_ends_with_causes_and_settings(shop):
    out = shop.delegit("bench", "-v").out
    assert "refused 2 40.0%" in " ".join(out.split()) and "1 commit had no place for a fault" in out
    assert out.index("Add Pekoe") < out.index("lost in docs/notes.md: 2 commits") < out.index("[[rule]]")


def test_a_protected_path_gets_no_rule(repo):
    repo.commit("Start", {".delegit.toml": 'protect = ["notes.md"]\n', "notes.md": notes()})
    repo.commit("Add a line", {"notes.md": notes() + "More.\n"})
    assert "out of `protect`" in repo.delegit("bench").out


def test_merges_and_the_edge_of_a_shallow_clone_are_left_out(shop):
    assert bench(shop.clone("shallow", "--depth=3"))["commits"]["total"] == 2
    shop.git("checkout", "-q", "-b", "side", "HEAD~1")
    shop.git("merge", "-q", "--no-ff", "-m", "Merge", "main")
    assert bench(shop.clone("bare", "--bare"))["commits"]["total"] == 5


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["HEAD..HEAD"], "no commit to replay"),
        (["--author", "nobody"], "no commit to replay"),
        (["stock.csv"], "is a path"),
        (["--config", "absent.toml"], "does not exist"),
    ],
)
def test_bad_input_is_named(shop, args, cause):
    result = shop.delegit("bench", *args)
    assert result.code == 2 and cause in result.err


def test_a_reviewer_is_measured_on_the_same_faults_after_its_calls_are_announced(shop, reviewer):
    lenient = reviewer("attentive")
    result = shop.delegit("bench", "--json", *lenient)
    gate, reviewed = result.json, result.json["reviewer"]
    assert lenient.prompts and f"at most {len(lenient.prompts)} calls" in result.err
    assert gate | {"reviewer": None} == bench(shop)
    assert (reviewed["commits"]["refused"], reviewed["faults"]["silent"], reviewed["shortfalls"]) == (0, 4, {})
    assert [t["fault"]["before"] for t in reviewed["trials"][:4]] == [t["fault"]["before"] for t in gate["trials"][:4]]


def test_a_reviewer_that_misses_its_decoys_is_said_to_fall_short(shop, reviewer):
    alone, reviewed = shop.delegit("bench", "-n2", *reviewer("approving")).out.split("as the reviewer")
    assert "fell short" in reviewed and "missed a planted fault" in reviewed
    assert all("refused 1 50.0%" in " ".join(part.split()) for part in (alone, reviewed))
