"""Every command gives one commit the same verdict, and a range is judged commit by commit."""

from itertools import product

import pytest

from delegit.steps.record import Record
from tests.conftest import Sandbox
from tests.history.maker import History
from tests.history.stock import NEW, START, culprits, save, table, without

ZERO = "0" * 40
FUNCTIONS = [
    f"def {name}(rows):\n    return [row.{name} for row in rows if row.{name} > {n}]\n"
    for n, name in enumerate(("price", "weight", "height", "count"))
]


def codes(repo, base, head="HEAD"):
    """The exit code of each command that judges a range."""
    base, head = repo.git("rev-parse", base, head).split()
    found = {
        "check": repo.delegit("check", base, head),
        "bisect": repo.delegit("bisect", base, head),
        "incoming": repo.delegit("hook", "incoming", base, head),
        "pre-push": repo.delegit("hook", "run", "pre-push", "origin", input=f"refs/heads/x {head} refs/heads/x {base}"),
    }
    return {name: result.code for name, result in found.items()}


def agreed(repo, base, head="HEAD"):
    found = codes(repo, base, head)
    assert len(set(found.values())) == 1, found
    return found["check"]


def allows(findings):
    return {finding["allow"] for finding in findings if finding["severity"] == "error"}


@pytest.mark.parametrize("seed", range(4))
def test_all_commands_agree_on_seeded_histories(tmp_path, seed):
    history = History(seed + 100, length=16, damage=0.3)
    history.write(tmp_path / "history")
    repo = Sandbox(tmp_path / "history")
    logged = repo.delegit("log", f"{history.root}..", "--json").json["commits"]
    assert {entry["verdict"] for entry in logged} == {"pass", "fail"}
    for entry in logged:
        commit, errors = entry["commit"], allows(entry["findings"])
        base, *others = repo.git("rev-parse", f"{commit}^@").split()
        if not others:
            assert allows(repo.delegit("check", f"{commit}^!", "--json").json["findings"]) == errors
            assert agreed(repo, base, commit) == bool(errors)
    line = repo.git("rev-list", "--first-parent", "HEAD").split()
    for base in line[2::4]:
        named = repo.delegit("bisect", base, "--json").json["culprits"]
        refused = repo.delegit("hook", "incoming", base, "--json").json["culprits"]
        lasting, brought = (allows(f for culprit in group for f in culprit["findings"]) for group in (named, refused))
        checked = repo.delegit("check", base, "HEAD", "--json").json["findings"]
        assert allows(checked) == brought <= lasting <= {finding["allow"] for finding in checked}
        assert lasting <= allows(finding for entry in logged for finding in entry["findings"])


def test_run_and_the_commit_hook_agree_with_check(repo, good, sealed):
    edit = table([*without(START, "rope"), NEW[0]])
    (sealed / "edit.csv").write_text(edit)
    run = repo.delegit("run", "Add the lantern row", "--retries", 0, "--exec", "cp ~/edit.csv stock.csv", "--json")
    (attempt,) = run.json["steps"][0]["attempts"]
    (spec,) = allows(attempt["findings"])
    assert allows(repo.delegit("check", f"{attempt['commit']}^!", "--json").json["findings"]) == {spec}
    repo.write({"stock.csv": edit, ".git/COMMIT_EDITMSG": "Add the lantern row\n"})
    repo.git("add", ".")
    assert allows(repo.delegit("check", "-m", "Add the lantern row", "--json").json["findings"]) == {spec}
    assert spec in repo.delegit("hook", "run", "commit-msg", "--commits").err


def test_a_later_message_excuses_nothing_that_an_earlier_commit_did(repo, good):
    bad = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    repo.commit("Remove the rope row from the order", {"order.txt": "Two anchors.\n"})
    assert repo.delegit("check", f"{bad}^!").code == agreed(repo, good) == 1
    assert f"(in {bad[:7]} Add the lantern row)" in repo.delegit("check", good).out
    assert repo.delegit("check", good, "HEAD", "-m", "Remove the rope row. Add the lantern row and an order").code == 0
    assert repo.delegit("check", good, "HEAD", "--allow", "lost:stock.csv").code == 0


def test_uncommitted_work_has_no_instruction_of_the_commits_before_it(repo, good):
    repo.commit("Remove the rope row from the order", {"order.txt": "Two anchors.\n"})
    repo.write({"stock.csv": table(without(START, "rope"))})
    result = repo.delegit("check", good)
    assert (result.code, repo.delegit("check").code) == (1, 1) and "in uncommitted work" in result.out


def test_damage_that_was_mended_is_a_warning_and_never_verified(repo, good):
    save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    save(repo, "Update the stock", [*START, NEW[0]])
    assert agreed(repo, good) == 0
    assert "settled since" in repo.delegit("check", good, "HEAD").out


def test_loosening_the_gate_counts_until_it_is_allowed_or_taken_back(repo, good):
    repo.commit("Ignore tables", {".delegit.toml": 'ignore = ["*.csv"]\n'})
    assert agreed(repo, good) == 1
    repo.commit("That is meant\n\nDelegit-Allow: settings")
    assert agreed(repo, good) == 0
    repo.git("reset", "--hard", "HEAD~")
    repo.commit("Remove .delegit.toml", {".delegit.toml": None})
    assert agreed(repo, good) == 0


class TestErosion:
    def essay(self, step):
        padding = [
            f" {word}ly" * (n >= 6 * step) for n, word in enumerate(map("".join, product("bdfgklmnp", "aeiou", "st")))
        ]
        lines = (f"Gate{n} opens{word} today when warden{n} turns wheel{n}." for n, word in enumerate(padding))
        return {"essay.txt": "\n\n".join(lines) + "\n"}

    def steps(self, repo, run):
        good = repo.commit("Start", self.essay(0))
        records = (Record("Tighten the wording", run, step if run else None) for step in range(1, 13))
        return good, [repo.commit(record.message(), self.essay(n)) for n, record in enumerate(records, 1)]

    def test_in_a_run_every_command_refuses_the_step_that_crossed_the_floor(self, repo):
        good, steps = self.steps(repo, "7")
        assert culprits(repo, good) == [steps[9]]  # 60 tokens is the first total over 2% of the file, plus 40
        assert [agreed(repo, steps[n - 1], steps[n]) for n in (8, 9)] == [0, 1]
        logged = repo.delegit("log", f"{steps[7]}..", "--json").json["commits"]
        assert [entry["verdict"] for entry in logged] == ["pass", "fail", "fail", "fail"]
        refused = repo.delegit("restore", "--since", good)
        assert refused.code == 1 and "each lost a little" in refused.out

    def test_elsewhere_it_is_a_note_unless_asked_for(self, repo):
        good, steps = self.steps(repo, None)
        assert agreed(repo, good) == repo.delegit("log", f"{good}..").code == 0
        assert [note["commit"] for note in repo.delegit("bisect", good, "--json").json["notes"]] == [steps[9]]
        assert culprits(repo, good, "--erosion") == [steps[9]]
        repo.git("switch", "-qc", "strict", good)
        repo.commit("Refuse erosion", {".delegit.toml": "[hooks]\nerosion = true\n"})
        assert repo.delegit("hook", "incoming", "strict", "main").code == 1

    def test_the_squash_of_steps_that_passed_passes_everywhere(self, repo):
        good, steps = self.steps(repo, None)
        repo.git("reset", "--hard", good)
        repo.git("merge", "--squash", steps[-1])
        repo.git("commit", "--no-edit")
        assert agreed(repo, good) == 0


class TestSquashes:
    def github(self, *records, title="Update the stock (#12)"):
        listed = "".join(f"* {record.message()}\n" for record in records)
        return f"{title}\n\n{listed}---------\n\nCo-authored-by: A <a@example.invalid>\n"

    @pytest.mark.parametrize("title", ["Update the stock (#12)", "Update the stock"])
    def test_the_last_scope_does_not_bind_the_others(self, repo, good, title):
        one = Record("Add the lantern row", "7", 1, scope=("stock.csv",))
        two = Record("Write an order", "7", 2, scope=("order.txt",))
        repo.commit(self.github(one, two, title=title), {"stock.csv": table([*START, NEW[0]]), "order.txt": "Two.\n"})
        assert agreed(repo, good) == 0

    def test_an_earlier_allowance_counts(self, repo, good):
        one, two = Record("Tidy", "7", 1, allow=("lost:stock.csv",)), Record("Add the lantern row", "7", 2)
        save(repo, self.github(one, two), [*without(START, "rope"), NEW[0]])
        assert agreed(repo, good) == 0
        repo.git("commit", "--amend", "-m", f"{one.message()}\n{two.message()}")  # as `git rebase` joins them
        assert agreed(repo, good) == 0

    def test_a_last_undo_waives_nothing_and_what_it_took_back_permits_nothing(self, repo, good):
        one, two = Record("Add the lantern row", "7", 1), Record("Remove the rope row", "7", 2, allow=("stock.csv",))
        undo = Record("Undo: Remove the rope row\n\nThis takes back step 2 of run 7.", undo=ZERO)
        save(repo, self.github(one, two, undo), [*without(START, "rope"), NEW[0]])
        assert agreed(repo, good) == 1

    @pytest.mark.parametrize("text", ["Do this (#12)\n\n* one\n\n* two", "Do\n\n* a\n\nDelegit-Allow: **\n\n* b"])
    def test_an_instruction_that_looks_like_one_is_still_one_step(self, text):
        record = Record(text, "7", 1, scope=("a",))
        assert Record.parse(record.message()) == record


class TestABranchThatReworksItsOwn:
    @pytest.fixture
    def start(self, repo):
        return repo.commit("Start", {"a.py": "\n\n".join(FUNCTIONS[:3])})

    def test_code_is_no_damage_to_the_base(self, repo, start):
        repo.commit("Add count", {"a.py": "\n\n".join(FUNCTIONS)})
        late = repo.commit("Sort the functions", {"a.py": "\n\n".join(FUNCTIONS[:3])})
        assert repo.delegit("check", f"{late}^!").code == 1
        assert codes(repo, start) == {"check": 0, "incoming": 0, "pre-push": 0, "bisect": 1}

    def test_code_that_it_only_moved_is(self, repo, start):
        repo.commit("Move height to b.py", {"a.py": "\n\n".join(FUNCTIONS[:2]), "b.py": "\n\n".join(FUNCTIONS[2:])})
        repo.commit("Sort the functions", {"b.py": FUNCTIONS[3]})
        assert agreed(repo, start) == 1

    def test_code_that_it_still_uses_is(self, repo, start):
        user = "from a import count\n\nprint(count([]))\n"
        repo.commit("Add count", {"a.py": "\n\n".join(FUNCTIONS), "main.py": user})
        repo.commit("Sort the functions", {"a.py": "\n\n".join(FUNCTIONS[:3])})
        assert agreed(repo, start) == 1

    def test_a_record_is(self, repo, good):
        save(repo, "Add the lantern row", [NEW[0], *START])
        save(repo, "Add the shackle row", [*START, NEW[1]])
        assert agreed(repo, good) == 1
