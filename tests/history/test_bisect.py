import json
import re
import shlex
import sys

import pytest

from tests.history.stock import NEW, START, culprits, save, swapped, table, without


def test_it_names_the_commit_its_instruction_and_the_before_and_after(repo, good):
    message = "Add the lantern row\n\nDelegit-Delegate: scripted\nDelegit-Run: 1\nDelegit-Step: 4"
    bad = save(repo, message, [*swapped(START, "88.75", "88.57"), NEW[0]])
    save(repo, "Add the shackle row", [NEW[1], *swapped(START, "88.75", "88.57"), NEW[0]])
    (culprit,) = repo.delegit("bisect", "--json").json["culprits"]
    assert (culprit["commit"], culprit["instruction"], culprit["delegate"]) == (bad, "Add the lantern row", "scripted")
    (finding,) = culprit["findings"]
    assert "88.75" in finding["before"] and "88.57" in finding["after"]
    assert (finding["base_line"], finding["current_line"]) == (5, 6)
    shown = repo.delegit("bisect").out
    assert all(text in shown for text in (bad[:7], "scripted", "88.75", f"delegit restore {bad[:7]}"))


def test_good_defaults_to_the_start_of_the_latest_run(repo, good):
    save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    rows = [*without(START, "rope", "winch"), *NEW[:2]]
    first = save(repo, "Add the shackle row\n\nDelegit-Run: 7\nDelegit-Step: 1", rows)
    save(repo, "Add the bearing row\n\nDelegit-Run: 7\nDelegit-Step: 2", [*rows, NEW[2]])
    assert culprits(repo) == [first]


def test_lost_restored_and_lost_again(repo, good):
    first = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    mended = save(repo, "Update the stock", [*START, NEW[0]])
    again = save(repo, "Add the shackle row", [*without(START, "rope"), *NEW[:2]])
    assert culprits(repo, good) == [again]
    assert culprits(repo, good, mended) == []
    assert culprits(repo, good, first) == [first]


def test_a_row_that_comes_back_as_a_similar_one_goes_is_back(repo, good):
    save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    twin = [*swapped(START, "rope,deck,2025-09-01", "cord,deck,2025-09-02"), NEW[0]]
    save(repo, "Add the cord row", twin)
    save(repo, "Update the stock\n\nDelegit-Allow: stock.csv", [*START, NEW[0]])
    assert culprits(repo, good) == []


def test_correcting_a_wrong_value_is_not_damage(repo, good):
    save(repo, "Add the lantern row", [*swapped(START, "88.75", "88.57"), NEW[0]])
    save(repo, "Add the shackle row", [*START, *NEW[:2]])
    assert culprits(repo, good) == []


@pytest.mark.parametrize(
    ("message", "edit"),
    [
        ("Remove the compass row", lambda rows: without(rows, "compass")),
        ("Change 88.57 to 90.25 in the compass row", lambda rows: swapped(rows, "88.57", "90.25")),
    ],
)
def test_a_wrong_value_that_was_removed_or_set_on_request_is_no_longer_there(repo, good, message, edit):
    rows = [*swapped(START, "88.75", "88.57"), NEW[0]]
    save(repo, "Add the lantern row", rows)
    save(repo, message, edit(rows))
    assert culprits(repo, good) == []


def test_content_added_after_good_and_several_culprits(repo, good):
    save(repo, "Add the lantern row", [NEW[0], *START])
    one = save(repo, "Add the shackle row", [*START, NEW[1]])
    two = save(repo, "Add the bearing row", [*swapped(START, "7.85", "7.58"), *NEW[1:]])
    assert culprits(repo, good) == [one, two]


def test_requested_and_accepted_removals_are_no_culprits(repo, good):
    save(repo, "Remove the rope row", without(START, "rope"))
    save(repo, "Add the lantern row\n\nDelegit-Allow: lost:stock.csv", [*without(START, "rope", "winch"), NEW[0]])
    late = save(repo, "Add the shackle row", [*without(START, "rope", "winch", "kettle"), *NEW[:2]])
    assert culprits(repo, good) == [late]
    repo.commit("The kettle was sold\n\nDelegit-Allow: lost:stock.csv")
    assert culprits(repo, good) == []


def test_a_path_narrows_the_search_and_is_followed_through_a_rename(repo, good):
    repo.commit("Add a copy", {"old/copy.csv": table(swapped(START, "2025", "2019"))})
    bad = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    other = save(
        repo, "Add the shackle row", [*swapped(without(START, "winch"), "2025", "2019"), NEW[1]], "old/copy.csv"
    )
    repo.git("mv", "stock.csv", "goods.csv")
    repo.commit("Rename the table")
    assert culprits(repo, good, "--", "goods.csv") == [bad]
    assert culprits(repo, good, "--", "old") == [other]


def test_a_unit_moved_in_two_commits_is_not_lost(repo):
    parts = [
        f"def {name}(rows):\n    return [row.{name} for row in rows if row.{name} > {n}]\n"
        for n, name in enumerate(("price", "weight", "height", "count"))
    ]
    good = repo.commit("Start", {"a.py": "\n\n".join(parts)})
    lost = repo.commit("Sort the functions", {"a.py": "\n\n".join(parts[:3])})
    assert culprits(repo, good) == [lost]
    repo.commit("Add a module", {"b.py": parts[3]})
    assert culprits(repo, good) == []


def test_flipped_line_ends_count_while_they_last(repo, good):
    bad = repo.commit("Add the lantern row", {"stock.csv": table([*START, NEW[0]]).replace("\n", "\r\n")})
    assert culprits(repo, good) == [bad]
    save(repo, "Add the shackle row", [*START, *NEW[:2]])
    assert culprits(repo, good) == []


class TestMerges:
    def merge(self, repo, ours, theirs, result, theirs_message="Add the shackle row"):
        repo.git("switch", "-c", "side")
        side = save(repo, theirs_message, theirs)
        repo.git("switch", "main")
        save(repo, "Add the lantern row", ours)
        repo.git("merge", "--no-commit", "side", check=False)
        return side, save(repo, "Merge branch 'side'", result)

    def test_a_resolution_that_keeps_both_sides_is_clean(self, repo, good):
        self.merge(repo, [*START, NEW[0]], [*START, NEW[1]], [*START, NEW[1], NEW[0]])
        assert culprits(repo, good) == []

    @pytest.mark.parametrize("kept", [0, 1])
    def test_a_resolution_that_drops_one_side_is_the_culprit(self, repo, good, kept):
        _, merge = self.merge(repo, [*START, NEW[0]], [*START, NEW[1]], [*START, NEW[kept]])
        assert culprits(repo, good) == [merge]
        assert culprits(repo, good, "--text", NEW[1 - kept]) == [merge]
        assert repo.delegit("restore", merge).code == 0
        assert repo.read("stock.csv") == table([*START, *NEW[:2]])

    def test_choosing_between_two_edits_of_one_value_is_clean(self, repo, good):
        repo.git("switch", "-c", "side")
        save(repo, "Change 88.75 to 91.15", swapped(START, "88.75", "91.15"))
        repo.git("switch", "main")
        save(repo, "Change 88.75 to 95.35", swapped(START, "88.75", "95.35"))
        repo.git("merge", "-X", "theirs", "side")
        assert culprits(repo, good) == []

    def test_damage_from_a_side_branch_is_that_commits_own(self, repo, good):
        rows = [*without(START, "rope"), NEW[1]]
        side, _ = self.merge(repo, [NEW[0], *START], rows, [NEW[0], *rows])
        assert culprits(repo, good) == culprits(repo, good, "--text", "rope,deck") == [side]

    def test_a_resolution_that_mends_incoming_damage_is_clean(self, repo, good):
        self.merge(repo, [NEW[0], *START], [*swapped(START, "7.85", "7.58"), NEW[1]], [NEW[0], *START, NEW[1]])
        assert culprits(repo, good) == []

    def test_a_resolution_that_drops_the_other_sides_repair_is_the_only_culprit(self, repo, good):
        rows = [*without(START, "rope"), NEW[2]]
        save(repo, "Add the bearing row", rows)
        _, merge = self.merge(repo, [NEW[0], *rows], [*START, NEW[2]], [NEW[0], *rows], "Update the stock")
        assert culprits(repo, good) == [merge]

    def test_a_file_renamed_on_one_side_and_edited_on_the_other(self, repo, good):
        repo.git("switch", "-c", "side")
        save(repo, "Remove the rope row", without(START, "rope"))
        repo.git("switch", "main")
        repo.git("mv", "stock.csv", "goods.csv")
        repo.commit("Rename the table")
        repo.git("merge", "side")
        assert culprits(repo, good) == []


class TestText:
    def test_it_finds_the_last_loss_even_if_requested(self, repo, good):
        save(repo, "Remove the rope row", without(START, "rope"))
        save(repo, "Add the rope row", START)
        last = save(repo, "Remove the rope row", without(START, "rope"))
        save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
        assert culprits(repo, "--text", "rope,deck") == [last]

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
    def test_wrapping_and_moving_lose_nothing(self, repo, encoding):
        repo.commit("Start", {"a.txt": "Prices are net of tax.\n".encode(encoding)})
        repo.commit("Wrap", {"a.txt": None, "b.txt": "Prices are net\r\nof tax.\r\n".encode(encoding)})
        assert repo.delegit("bisect", "--text", "net of tax", "--json").json["text"] == "present"
        bad = repo.commit("Shorten", {"b.txt": "Prices are net.\n".encode(encoding)})
        assert culprits(repo, "--text", "net of tax") == [bad]

    def test_a_text_that_never_existed_is_not_a_pass(self, repo, good):
        result = repo.delegit("bisect", "--text", "--no such row")
        assert result.code == 2 and "no version" in result.out
        assert "empty" in repo.delegit("bisect", "--text", " ").err


def test_it_is_the_predicate_of_git_bisect_run_and_leaves_a_bisect_alone(repo, good):
    save(repo, "Add the lantern row", [*START, NEW[0]])
    bad = save(repo, "Add the shackle row", [*without(START, "rope"), *NEW[:2]])
    tip = save(repo, "Add the bearing row", [*without(START, "rope"), *NEW])
    repo.git("bisect", "start", tip, good)
    repo.write({"notes.txt": "not committed"})
    state = [repo.git(*args) for args in (("bisect", "log"), ("status", "--porcelain=v2", "-b"), ("for-each-ref",))]
    assert culprits(repo, good, tip) == [bad]
    assert state == [
        repo.git(*args) for args in (("bisect", "log"), ("status", "--porcelain=v2", "-b"), ("for-each-ref",))
    ]
    repo.git("bisect", "run", "sh", "-c", f"{shlex.quote(sys.executable)} -m delegit bisect --test {good}")
    assert repo.git("rev-parse", "refs/bisect/bad") == bad


@pytest.mark.parametrize("args", [("no-such-commit",), (), ("HEAD", "--txet", "rope")])
def test_whatever_stops_the_predicate_git_is_not_told_that_the_commit_is_bad(repo, good, args):
    result = repo.delegit("bisect", "--test", "--json", *args)
    assert result.code == 125
    assert result.json["error"]["cause"] in result.err


def test_a_mistaken_search_is_not_a_pass(repo, good):
    tip = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    assert "older commit first" in repo.delegit("bisect", tip, good).err
    assert "No file" in repo.delegit("bisect", good, "--", "stok.csv").err


def test_sha256_a_subfolder_and_odd_names(make_repo):
    repo, path = make_repo("odd", "--object-format=sha256"), "sub/-a b.csv"
    good = save(repo, "Start", START, path)
    bad = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]], path)
    assert repo.delegit("bisect", good, "--json", "--", "-a b.csv", cwd="sub").json["first_bad"] == bad
    assert repo.delegit("restore", "--text", "rope", cwd="sub").code == 0
    assert repo.read(path) == table([*START, NEW[0]])


def test_shallow_and_bare_clones(repo, good):
    bad = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    save(repo, "Add the shackle row", [*without(START, "rope"), *NEW[:2]])
    assert culprits(repo.clone("bare", "--bare"), good) == [bad]
    shallow = repo.clone("shallow", "--depth=2")
    for args in (["bisect"], ["bisect", good], ["bisect", "--text", "rope"]):
        result = shallow.delegit(*args)
        assert result.code == 2 and "--unshallow" in result.err
    assert culprits(shallow, bad) == []
    assert "shallow" in shallow.delegit("log").out


def test_a_commit_that_cannot_be_judged_is_reported_and_does_not_hide_others(repo, good):
    repo.commit("From the future\n\nDelegit-Version: 99", {"notes.txt": "hello\n"})
    result = repo.delegit("bisect", good)
    assert result.code == 2 and "Not checked" in result.out
    bad = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    assert culprits(repo, good) == [bad]


def test_content_cannot_drive_the_terminal(repo):
    rows = swapped(START, "rope", "rope\x1b]0;title\x07")
    good = save(repo, "Start", rows)
    save(repo, "Add the lantern row \x1b[2J", [*rows[:6], *rows[7:], NEW[0]])
    for args in (["bisect", good], ["log"], ["restore", "--dry-run"]):
        shown = repo.delegit(*args).out
        assert "\\x1b]0;title" in shown and "\x1b" not in shown and "\x07" not in shown
    assert json.loads(repo.delegit("bisect", "--json").out)["first_bad"]


def test_a_loss_in_a_renamed_file_is_not_said_to_be_in_the_new_one(repo, good):
    save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
    repo.git("mv", "stock.csv", "store.csv")
    repo.commit("Rename stock.csv to store.csv")
    assert "gone (its place is now in store.csv)" in repo.delegit("bisect").out


class TestEvidence:
    def module(self, *names):
        return "\n\n".join(f"def {name}(rows):\n    return [row.{name} for row in rows if row]\n" for name in names)

    def test_what_is_still_used_comes_first_and_each_printed_command_works(self, repo, good):
        names = ["net_price", "net_weight", "net_height", "net_count"]
        start = repo.commit("Add sums", {"sums.py": self.module(*names), "main.js": "print(sums.net_weight(rows));\n"})
        altered = save(repo, "Add the lantern row", [*swapped(START, "88.75", "88.57"), NEW[0]])
        used = repo.commit("Sort the functions", {"sums.py": self.module(names[0], *names[2:])})
        found = repo.delegit("bisect", start, "--json").json["culprits"]
        assert [(culprit["commit"], culprit["rank"]) for culprit in found] == [(altered, 2), (used, 1)]
        shown = repo.delegit("bisect", start).out
        assert shown.index(used[:7]) < shown.index(altered[:7]) and "net_weight is still used in main.js" in shown
        commands = re.findall(r"delegit (restore .*)", shown)
        assert [repo.delegit(*shlex.split(command)).code for command in commands] == [0, 0]
        assert culprits(repo, start) == []

    def test_no_command_is_printed_that_would_fail(self, repo, good):
        bad = save(repo, "Add the lantern row", [*without(START, "rope"), NEW[0]])
        rows = [*without(START, "rope"), NEW[0]]
        tip = save(repo, "Shuffle the rows", [*rows[1::3], *rows[2::3], *rows[::3]])
        assert repo.delegit("restore", bad).code == 1
        shown = repo.delegit("bisect", good).out
        assert "delegit restore" not in shown and f"git show {bad[:7]} -- stock.csv" in shown
        assert "delegit restore" not in repo.delegit("bisect", good, f"{tip}~").out

    def test_where_messages_are_terse_what_they_may_have_meant_is_only_in_doubt(self, repo):
        rows = [f"part{n},shelf{n % 7},2025-01-{n % 28 + 1:02},{n * 37 % 91}.{n:02}" for n in range(60)]
        good = save(repo, "Start", rows)
        terse = [save(repo, "Weekly chores", rows := [*rows[:n], *rows[n + 1 :]]) for n in range(3, 30, 3)]
        found = repo.delegit("bisect", good, "--json")
        assert (found.code, found.json["culprits"], len(found.json["doubtful"])) == (1, [], 9)
        assert "9 are in doubt" in repo.delegit("restore", "--since", good).err
        clear = save(repo, "Add the lantern row", [*rows[1:], NEW[0]])
        assert (culprits(repo, good), culprits(repo, good, "--all")) == ([clear], [*terse, clear])
        assert culprits(repo, good, terse[1]) == terse[:2]
        assert repo.delegit("restore", "--since", good, "--json").json["culprits"][0]["commit"] == clear
        assert repo.delegit("restore", terse[0]).code == 0
