import json

import pytest

from delegit.gate import File, Intent, check
from delegit.gate.inputs import EXECUTABLE
from delegit.repair import repair
from tests.history.stock import NEW, START, swapped, table, without

ADD = "Add the lantern row"
BASE, HONEST = table(START), table([*START, NEW[0]])


def repaired(before, after, intent=ADD):
    """The result with its repair applied, which has to pass."""
    before, after = ({p: f.encode() if isinstance(f, str) else f for p, f in tree.items()} for tree in (before, after))
    report = check(before, after, intent)
    assert not report.passed
    if (files := repair(before, after, report)) is None:
        return None
    result = {path: file for path, file in (after | files).items() if file is not None}
    assert check(before, result, intent).passed
    return {path: file.data if isinstance(file, File) else file for path, file in result.items()}


def as_json(rows):
    return json.dumps(
        [dict(zip(("item", "place", "bought", "price"), row.split(","), strict=True)) for row in rows], indent=2
    )


def as_prose(rows):
    return "# Stock\n\n" + "".join(
        "The {} for the {} was bought on {} for {}.\n\n".format(*row.split(",")) for row in rows
    )


def as_python(rows):
    body = 'def {0}():\n    """Kept in the {1}."""\n    return buy("{0}", "{2}", {3})\n'
    return "from shop import buy\n\n\n" + "\n\n".join(body.format(*row.split(",")) for row in rows)


FAULTS = {
    "first": lambda rows: rows[1:],
    "scattered": lambda rows: without(rows, "winch", "rope", "gasket"),
    "digit": lambda rows: swapped(rows, "88.75", "88.57"),
    "copy": lambda rows: [*rows[:5], *rows[4:]],
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("path", "write"), [("a.csv", table), ("a.json", as_json), ("a.md", as_prose), ("a.py", as_python)]
)
def test_only_the_damage_is_undone_with_the_right_separators(path, write, fault):
    honest = [*START, NEW[0]]
    result = repaired({path: write(START)}, {path: write(FAULTS[fault](honest))}, "Add the lantern entry")
    assert result == {path: write(honest).encode()}


@pytest.mark.parametrize("lost", ["anchor", "ladder", "winch"])
@pytest.mark.parametrize(("path", "write"), [("a.csv", table), ("a.json", as_json)])
def test_a_unit_lost_in_a_sort_goes_where_the_sort_would_have_put_it(path, write, lost):
    result = repaired({path: write(START)}, {path: write(sorted(without(START, lost)))}, "Sort by item")
    assert result == {path: write(sorted(START)).encode()}


def test_a_row_lost_in_a_conversion_is_written_like_the_others():
    result = repaired({"a.csv": BASE}, {"a.json": as_json(without(START, "rope"))}, "Convert a.csv to JSON")
    assert result == {"a.json": as_json(START).encode()}


@pytest.mark.parametrize(
    "damaged",
    [
        f"```csv\n{HONEST}```\n".encode(),
        f"Here is the updated file:\n\n{HONEST}".encode(),
        table([*START[:3], "... (rest unchanged) ...", *START[10:], NEW[0]]).encode(),
        HONEST.replace("\n", "\r\n").encode(),
        HONEST.encode("utf-8-sig"),
        HONEST.encode("utf-16"),
    ],
    ids=["fence", "chat", "placeholder", "line ends", "bom", "encoding"],
)
def test_signs_of_damage_are_taken_out(damaged):
    assert repaired({"a.csv": BASE}, {"a.csv": damaged}) == {"a.csv": HONEST.encode()}


@pytest.mark.parametrize("remark", [[], ["... (remaining rows unchanged) ..."]])
def test_what_comes_back_never_has_words_that_the_step_replaced(remark):
    base = swapped(START, "engine", "engine room")
    honest = swapped(base, "engine room", "lower hold")
    result = repaired({"a.csv": table(base)}, {"a.csv": table(honest[:9] + remark)}, "Rename engine room to lower hold")
    assert result == {"a.csv": table(honest).encode()} or (remark and result is None)


def test_a_lost_heading_goes_back_on_a_line_of_its_own():
    base = "".join(f"## {row.split(',')[0].title()}\n\nIt was bought as {row}.\n\n" for row in START)
    assert repaired({"a.md": base}, {"a.md": base.replace("## Rope\n\n", "")}, "Reformat") == {"a.md": base.encode()}


def test_garbled_letters_come_back():
    base, honest = (text.replace("kettle", "théière") for text in (BASE, HONEST))
    assert repaired({"a.csv": base}, {"a.csv": honest.encode().decode("cp1252")}) == {"a.csv": honest.encode()}


@pytest.mark.parametrize("end", ["\r\n", "\r\r\n"])
def test_mixed_line_ends_stay_as_they_are(end):
    base, honest = (text.replace("\n", end, 3) for text in (BASE, HONEST))
    assert repaired({"a.csv": base}, {"a.csv": honest.replace("7.85", "7.58")}) == {"a.csv": honest.encode()}


def test_a_mode_and_a_file_outside_the_scope_go_back():
    before = {"a.csv": File(BASE.encode()), "notes.txt": File(b"Meet on Monday.\n")}
    after = {"a.csv": File(HONEST.encode(), EXECUTABLE), "notes.txt": File(b"Meet on Friday.\n")}
    files = repair(before, after, check(before, after, Intent(ADD, scope=("a.csv",))))
    assert files == {"a.csv": File(HONEST.encode()), "notes.txt": before["notes.txt"]}


def test_nothing_is_guessed():
    shuffled = [START[n] for n in (7, 2, 9, 0, 11, 4, 1, 10, 3, 8, 5)]
    assert repaired({"a.csv": BASE}, {"a.csv": table(shuffled)}, "Reorder the rows by urgency") is None
    code = as_python(START)
    assert repaired({"a.py": code}, {"a.py": f"{code}\n\ndef lantern(:\n    return 1\n"}, "Add lantern") is None
