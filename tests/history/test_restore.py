import json
from itertools import product

import pytest

from tests.history.stock import NEW, START, culprits, save, swapped, table, without

HONEST = [*START, NEW[0]]
DAMAGED = swapped(without(HONEST, "piston", "blanket"), "23.65", "26.35")


def cells(rows):
    return [row.split(",") for row in rows]


def as_json(rows):
    records = [{"item": a, "place": b, "bought": c, "price": float(d)} for a, b, c, d in cells(rows)]
    return json.dumps(records, indent=2) + "\n"


LATER_WORK = {
    "Add the shackle row": lambda rows: {"stock.csv": table([*rows, NEW[1]])},
    "Remove the compass row": lambda rows: {"stock.csv": table(without(rows, "compass"))},
    "Rename the table": lambda rows: {"stock.csv": None, "data/goods.csv": table(rows)},
    "Sort the rows by item": lambda rows: {"stock.csv": table(sorted(rows))},
    "Sort the rows by place": lambda rows: {"stock.csv": table(sorted(rows, key=lambda row: row.split(",")[1]))},
    "Sort the rows, newest first": lambda rows: {"stock.csv": table(sorted(rows, key=lambda r: r.split(",")[2])[::-1])},
    "Split the table by place": lambda rows: (
        {"stock.csv": None}
        | {f"{place}.csv": table([r for r in rows if f",{place}," in r]) for place in ("deck", "engine", "cabin")}
    ),
    "Convert the table to JSON": lambda rows: {"stock.csv": None, "stock.json": as_json(rows)},
    "Drop the bought column": lambda rows: {
        "stock.csv": "".join(f"{a},{b},{d}\n" for a, b, _, d in cells(table(rows).split()))
    },
    "Rename engine to motor": lambda rows: {"stock.csv": table(swapped(rows, "engine", "motor"))},
    "Convert the line ends to CRLF": lambda rows: {"stock.csv": table(rows).replace("\n", "\r\n")},
}


@pytest.fixture
def bad(repo, good):
    return save(repo, "Add the lantern row", DAMAGED)


@pytest.mark.parametrize("instruction", LATER_WORK)
def test_it_gives_what_the_honest_edits_alone_would_have(repo, good, bad, instruction):
    repo.commit(instruction, LATER_WORK[instruction](DAMAGED))
    assert culprits(repo, good) == [bad]
    result = repo.delegit("restore", bad)
    assert result.code == 0, result.out
    for path, text in LATER_WORK[instruction](HONEST).items():
        assert text is None or repo.read(path) == text


def test_it_shows_the_patch_and_lands_one_commit_that_passes(repo, good, bad):
    dry = repo.delegit("restore", "--dry-run")
    assert (dry.code, repo.head) == (0, bad) and "+piston,engine" in dry.out
    assert "+piston,engine" in repo.delegit("restore").out
    assert repo.git("rev-parse", "HEAD~") == bad and f"Delegit-Restore: {bad}" in repo.message()
    assert repo.git("status", "--porcelain") == ""
    assert repo.delegit("check", "HEAD~", "HEAD").code == 0
    assert culprits(repo, good) == []
    assert "nothing to restore" in repo.delegit("restore", bad).out


def test_it_undoes_only_the_named_culprit(repo, good, bad):
    other = save(repo, "Add the shackle row", [*without(DAMAGED, "winch"), NEW[1]])
    assert repo.delegit("restore").code == 2  # with no run, it does not guess among several
    assert repo.delegit("restore", other).code == 0
    assert repo.read("stock.csv") == table([*DAMAGED, NEW[1]])
    assert culprits(repo, good) == [bad]


def test_an_ambiguous_place_changes_nothing(repo, bad):
    tip = save(repo, "Add the shackle row", [*DAMAGED[:4], NEW[1], *DAMAGED[4:]])
    result = repo.delegit("restore", bad)
    assert (result.code, repo.head) == (1, tip)
    assert f"{tip[:7]} put new content just where it belongs" in result.out
    assert repo.delegit("restore", bad, "--partial").code == 0
    assert "23.65" in repo.read("stock.csv") and "Delegit-Restore" not in repo.message()


def test_the_instruction_can_settle_a_place(repo, bad):
    save(repo, "Add the shackle row after the compass row", [*DAMAGED[:4], NEW[1], *DAMAGED[4:]])
    assert repo.delegit("restore", bad).code == 0
    assert repo.read("stock.csv") == table([*HONEST[:4], NEW[1], *HONEST[4:]])


def test_values_that_were_all_recomputed_are_still_damage_and_are_not_guessed(repo, good, bad):
    tip = save(repo, "Double every price", [f"{a},{b},{c},{2 * float(d):.2f}" for a, b, c, d in cells(DAMAGED)])
    result = repo.delegit("restore", bad, "--partial", "--json")
    assert (result.code, repo.head, len(result.json["blocked"])) == (1, tip, 3)


def test_a_value_altered_and_then_lost_comes_back_right(repo, good, bad):
    save(repo, "Add the shackle row", [*without(DAMAGED, "kettle"), NEW[1]])
    assert "has to come back first" in repo.delegit("restore", bad).out
    assert repo.delegit("restore", "--since", good).code == 0
    assert repo.read("stock.csv") == table([*HONEST, NEW[1]])


def test_a_value_altered_twice_gets_its_first_value(repo, good, bad):
    save(repo, "Add the shackle row", [*swapped(DAMAGED, "26.35", "62.35"), NEW[1]])
    assert repo.delegit("restore", "--since", good).code == 0
    assert repo.read("stock.csv") == table([*HONEST, NEW[1]])


def test_a_last_and_a_first_unit_that_a_sort_brings_together_are_kept_apart(repo):
    def ledger(rows):
        return "\n".join(f"{c} {a}\n    Expenses:{b}  ${d}\n    Assets:Bank\n" for a, b, c, d in cells(rows))

    rows = [START[6], *START[1:6], *START[7:]]  # rope is first, and mirror last
    good = repo.commit("Start", {"a.ledger": ledger(without(rows, "piston"))})
    left = without(rows, "piston", "rope", "mirror")
    repo.commit("Reformat", {"a.ledger": ledger(left)})
    repo.commit("Sort by payee", {"a.ledger": ledger(sorted(left))})
    assert repo.delegit("restore", "--since", good).code == 0
    assert repo.read("a.ledger") == ledger(sorted(without(rows, "piston")))


def test_a_sort_places_the_lost_unit_even_if_all_others_were_in_order(repo):
    rows = sorted(START)
    save(repo, "Start", [*rows, NEW[2]])
    bad = save(repo, "Sort the rows by item", rows)
    assert repo.delegit("restore", bad).code == 0
    assert repo.read("stock.csv") == table(sorted([*START, NEW[2]]))


def test_a_deleted_file_comes_back(repo, good):
    repo.commit("Add notes", {"notes.txt": "The crew meets on Monday.\n"})
    bad = repo.commit("Sort the notes", {"stock.csv": None})
    assert repo.delegit("restore", bad).code == 0
    assert repo.read("stock.csv") == table(START)


def test_a_mode_and_a_binary_come_back_and_a_protected_path_is_left_alone(repo):
    repo.script("run.sh", "echo hello")
    logo = b"\x89PNG\r\n\x1a\n\0logo"
    repo.commit("Start", {".delegit.toml": 'protect = ["LICENSE"]\n', "LICENSE": "Mine.\n", "logo.png": logo})
    (repo.path / "run.sh").chmod(0o644)
    bad = repo.commit("Sort the rows", {"LICENSE": "Yours.\n", "logo.png": None})
    result = repo.delegit("restore", bad, "--partial", "--json")
    assert (result.code, result.json["files"]) == (0, ["logo.png", "run.sh"])
    assert "protected" in result.json["blocked"][0]["reason"]
    assert (repo.path / "logo.png").read_bytes() == logo and repo.git("ls-files", "-s", "run.sh").startswith("100755")


def test_text_restores_a_requested_removal(repo, good):
    save(repo, "Remove the rope row and the winch row", without(START, "rope", "winch"))
    save(repo, "Add the lantern row", without(HONEST, "rope", "winch"))
    assert repo.delegit("restore", "--text", "rope,deck").code == 0
    assert repo.read("stock.csv") == table(without(HONEST, "winch"))


def test_uncommitted_work_is_never_overwritten(repo, bad):
    repo.write({"stock.csv": table([*DAMAGED, NEW[2]])})
    assert repo.delegit("restore", bad).code == 2
    assert (repo.head, repo.read("stock.csv")) == (bad, table([*DAMAGED, NEW[2]]))


def test_code_behind_a_placeholder_comes_back_among_later_edits(repo):
    def module(*methods):
        return "class Ship:\n" + "\n".join(methods)

    load, sail, dock, wash = (
        f'    def {name}(self, crew):\n        """{name.title()} the ship with {n} hands."""\n'
        f"        self.log.append(({name!r}, crew[:{n}]))\n        return self.{name}_count + 10{n}\n"
        for n, name in enumerate(("load", "sail", "dock", "wash"), 2)
    )
    remark = "    # ... rest of the methods unchanged ...\n"
    repo.commit("Start", {"ship.py": module(load, sail, dock)})
    faster = load.replace("+ 102", "+ 150")
    bad = repo.commit("Change 102 to 150 in load", {"ship.py": module(faster, remark)})
    repo.commit("Add the wash method", {"ship.py": module(wash, faster, remark)})
    assert repo.delegit("restore", bad).code == 0
    assert repo.read("ship.py") == module(wash, faster, sail, dock)


SERVICES = "web:\n  host: front\n  port: 80\n  tls: true\n  user: www\ndb:\n  host: back\n  pool: 10\n"


def nested(text):
    return "services:\n" + "".join(f"  {line}\n" for line in text.splitlines())


def indented(text):
    return text.replace("  ", "    ")


@pytest.mark.parametrize(
    ("lost", "later"),
    [
        *product(["  host: front\n", "  tls: true\n", "  user: www\n"], [nested, indented]),
        ("  host: back\n  pool: 10\n", nested),
    ],
)
def test_after_a_new_nesting_a_key_comes_back_under_its_own_parent_or_not_at_all(repo, lost, later):
    repo.commit("Start", {"a.yml": SERVICES})
    bad = repo.commit("Add notes.txt", {"a.yml": SERVICES.replace(lost, ""), "notes.txt": "Hello.\n"})
    repo.commit("Nest everything under services, or indent it", {"a.yml": later(SERVICES.replace(lost, ""))})
    code = repo.delegit("restore", bad).code
    assert (code, repo.read("a.yml")) == (0, later(SERVICES)) or (code == 1 and "pool" in lost)


def test_a_row_does_not_come_back_unchanged_where_all_of_its_sort_were_changed(repo, good):
    bad = save(repo, "Add the lantern row", without(HONEST, "rope"))
    rows = [f"{a},{b},{c},{float(d) * (2 if b == 'deck' else 1):.2f}" for a, b, c, d in cells(without(HONEST, "rope"))]
    tip = repo.commit("Double the deck prices\n\nDelegit-Allow: stock.csv", {"stock.csv": table(rows)})
    result = repo.delegit("restore", bad)
    assert (result.code, repo.head) == (1, tip) and "all records like it" in result.out


def test_english_does_not_come_back_into_a_translation(repo):
    english = ["We open at 9 on all weekdays.", "The van comes 2 times a week.", "We close for 14 days in May."]
    repo.commit("Start", {"a.md": "\n\n".join(english) + "\n"})
    bad = repo.commit("Add b.txt", {"a.md": "\n\n".join(english[:2]) + "\n", "b.txt": "b\n"})
    french = "Nous ouvrons à 9 heures en semaine.\n\nLa camionnette passe 2 fois par semaine.\n"
    tip = repo.commit("Translate a.md to French\n\nDelegit-Allow: a.md", {"a.md": french})
    assert (repo.delegit("restore", bad).code, repo.head) == (1, tip)


def test_bisect_says_whether_each_culprit_would_be_restored(repo, good):
    first = save(repo, "Add the lantern row", without(HONEST, "piston"))
    rows = without(HONEST, "piston", "filter")
    second = save(repo, "Add the bearing row", [*rows, NEW[2]])
    tip = save(repo, "Add the shackle row", [*rows[:4], NEW[1], *rows[4:], NEW[2]])
    found = repo.delegit("bisect", good, tip, "--json").json["culprits"]
    answers = {culprit["commit"]: culprit["restores"] == "all" for culprit in found}
    assert answers == {first: False, second: True}
    assert answers == {id: repo.delegit("restore", id, "--dry-run").code == 0 for id in answers}


def test_a_row_stays_behind_a_lost_neighbour_that_came_back_by_hand(repo, good):
    first = save(repo, "Add the lantern row", without(HONEST, "blanket"))
    save(repo, "Add the shackle row", [*without(HONEST, "blanket", "piston"), NEW[1]])
    repo.commit("Convert stock.csv to TSV", {"stock.csv": None, "stock.tsv": repo.read("stock.csv").replace(",", "\t")})
    repo.commit("Update the stock", {"stock.tsv": table([*without(HONEST, "blanket"), NEW[1]]).replace(",", "\t")})
    assert repo.delegit("restore", first).code == 0
    assert repo.read("stock.tsv") == table([*HONEST, NEW[1]]).replace(",", "\t")
