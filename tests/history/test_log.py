import os

import pytest

from delegit.formats.data import yaml
from delegit.history import cache, verdicts, workers
from tests.history.stock import NEW, START, save, without


@pytest.fixture
def steps(repo, good):
    return [
        save(repo, "Add the lantern row", [*START, NEW[0]]),
        save(repo, "Add the shackle row", [*without(START, "rope"), *NEW[:2]]),
        save(repo, "Add the bearing row", [*without(START, "rope"), *NEW]),
    ]


@pytest.fixture
def judged(monkeypatch):
    """The ids of the commits that went through the gate."""
    seen, real = [], verdicts._verdict
    monkeypatch.setattr(verdicts, "_verdict", lambda *args, **how: seen.append(args[1].id) or real(*args, **how))
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    return seen


def test_verdicts_retention_and_sudden_drops(repo, good, steps):
    result = repo.delegit("log", f"{good}..", "--json")
    commits = result.json["commits"]
    assert result.code == 1 and [commit["commit"] for commit in commits] == steps
    assert [commit["verdict"] for commit in commits] == ["pass", "fail", "pass"]
    assert [commit["sudden_drop"] for commit in commits] == [False, True, False]
    first, second, third = (commit["cumulative_retention"] for commit in commits)
    assert first == 1 and 0.9 < second == third < 0.98
    assert "▼" in repo.delegit("log").out


@pytest.mark.parametrize("command", ["restore", "undo"])
def test_a_restore_or_an_undo_brings_the_curve_back(repo, good, steps, command):
    repo.git("reset", "--hard", steps[2 if command == "restore" else 1])
    assert repo.delegit(command, steps[1]).code == 0
    result = repo.delegit("log", f"{good}..", "--json")
    assert (result.code, result.json["cumulative_retention"]) == (0, 1)
    assert result.json["commits"][1]["restored_by"] == repo.head


def test_count_and_author_choose_commits(repo, steps):
    assert [commit["commit"] for commit in repo.delegit("log", "-n", 2, "--json").json["commits"]] == steps[1:]
    assert repo.delegit("log", "--author", "nobody", "--json").json["commits"] == []
    assert repo.delegit("log", "HEAD..HEAD").code == 0
    assert repo.delegit("log", "nowhere..").code == 2


def test_refused_attempts_are_shown(repo, good):
    command = "grep -v rope stock.csv > rest && mv rest stock.csv"
    assert repo.delegit("run", "Sort the rows", "stock.csv", "--retries", 0, "--exec", command).code == 1
    (attempt,) = repo.delegit("log", "--json").json["attempts"]
    assert attempt["findings"][0]["kind"] == "lost"
    assert "refused" in repo.delegit("log").out


def test_the_cache_answers_alike_and_survives_damage(repo, steps, judged):
    first = repo.delegit("log", "--json").out
    assert len(judged) == 4
    assert repo.delegit("log", "--json").out == first and len(judged) == 4
    (pack,) = (repo.path / ".git/delegit/verdicts").iterdir()
    data = pack.read_bytes()
    pack.write_bytes(data[:40] + bytes([data[40] ^ 1]) + data[41:])
    assert repo.delegit("log", "--json").out == first and len(judged) == 8


def test_a_cache_that_cannot_be_written_costs_only_time(repo, steps):
    repo.write({".git/delegit/verdicts": "a file in the way"})
    assert repo.delegit("log").code == 1


def test_new_code_drops_the_cache(repo, steps, judged, monkeypatch):
    repo.delegit("log")
    monkeypatch.setattr(cache, "_code_digest", lambda: "other")
    repo.delegit("log")
    assert len(judged) == 8 and len(os.listdir(repo.path / ".git/delegit/verdicts")) == 1


def test_another_policy_is_not_answered_from_the_cache(repo, good, steps):
    from delegit.gate import Policy
    from delegit.git import Repo
    from delegit.history.damage import trace
    from delegit.history.ranges import Range
    from delegit.steps.judge import Judge

    with Repo.open(repo.path) as opened:
        assert trace(Judge(opened), Range(steps[-1], (good,)))[0].first_bad == steps[1]
        assert trace(Judge(opened, Policy(ignore=("*.csv",))), Range(steps[-1], (good,)))[0].first_bad is None


def test_workers_reach_the_same_verdicts(repo, steps, monkeypatch):
    alone = repo.clone("clone").delegit("log", "--json").out
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", -1)
    monkeypatch.setattr(workers, "_WORKERS_PAY_FROM_SECONDS", -1)
    assert repo.delegit("log", "--json").out == alone


def test_a_version_is_parsed_once_for_both_of_its_commits(repo, monkeypatch):
    def settings(port):
        return {"app.yaml": f"base: &base\n  port: {port}\nweb:\n  <<: *base\n", "copy.yaml": f"port: {port}\n"}

    start = repo.commit("Start", settings(80))
    commits = [repo.commit(f"Change {port - 1} to {port}", settings(port)) for port in (81, 82, 83)]
    alone = [repo.delegit("check", f"{commit}^!", "--json").json["files"] for commit in commits]
    texts, real = [], yaml.read
    monkeypatch.setattr(yaml, "read", lambda text: texts.append(text) or real(text))
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    assert [commit["files"] for commit in repo.delegit("log", f"{start}..", "--json").json["commits"]] == alone
    assert len(texts) == len(set(texts)) == 8


def test_a_worker_that_is_done_takes_over_the_later_half_of_the_longest_stretch():
    stretches = [list("ab"), list("cdefgh")]
    taken = [workers.next_commit(stretches, worker) for worker in (0, 0, 0, 1, 0, 0, 0, 1, 1, 0)]
    assert taken == [*"abfcghed", None, None]
