import json
from dataclasses import replace

import pytest

from delegit.gate import File, Finding, Intent, Policy, Report, check
from delegit.gate.inputs import EXECUTABLE
from delegit.repair import repair
from delegit.repair.edit import TreeEdit
from tests.history.stock import NEW, START, swapped, table, without

ADD = "Add the lantern row"
BASE, HONEST = table(START), table([*START, NEW[0]])


def repaired(before, after, intent=ADD):
    """The result with its repair applied, which has to pass."""
    before, after = ({p: f.encode() if isinstance(f, str) else f for p, f in tree.items()} for tree in (before, after))
    report = check(before, after, intent)
    assert not report.passed
    if (files := repair(before, after, report, instruction=intent)) is None:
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


def priced(rows, rate, place=""):
    cells = (row.split(",") for row in rows)
    return [f"{a},{b},{c},{float(d) * (rate if place in b else 1):.2f}" for a, b, c, d in cells]


def total(rows):
    return f"total,,,{sum(float(row.rpartition(',')[2]) for row in rows):.2f}"


SHORT = without(START, "rope")
CONFIG = "web:\n  host: front\n  workers: 4\n  port: 8080\ndb:\n  host: back\n  pool: 10\n  user: shop\n"
UNCERTAIN = {
    "a rate": ("Double all prices", table(priced(SHORT, 2))),
    "a rate, miscalculated": ("Double all prices", table(swapped(priced(START, 2), "24.90", "29.40"))),
    "a rate for some": ("Double the deck prices", table(priced(SHORT, 2, "deck"))),
    "a mark for some": ("Mark all on deck as sold", table(swapped(SHORT, ",deck,", ",deck (sold),"))),
    "a total": ("Add a total", table([*SHORT, total(SHORT)])),
    "numbers": ("Number the rows", "n," + table(f"{n},{row}" for n, row in enumerate(SHORT, 1))),
    "a layout": ("Align the columns", table(", ".join(f"{c:<12}" for c in row.split(",")).strip() for row in SHORT)),
    "an edit that was cut": (
        "Set the anchor to 130.00 and the mirror to 30.00",
        table([*swapped(START, "120.50", "130.00")[:6], "... (remaining rows unchanged) ..."]),
    ),
}


def attempt(before, after, instruction, kind, *excerpts):
    """What repair makes of a change if these excerpts of the base are certainly damage, whatever the gate says."""
    before, after = ({path: text.encode() for path, text in tree.items()} for tree in (before, after))
    step = TreeEdit("edit", before, after, Policy())
    faults = [change for change in step.changes if any(each in change.old_text for each in excerpts)]
    assert faults
    path = next(iter(before))
    findings = (Finding("error", kind, "", path, base_path=path, patches=tuple(c.patches)) for c in faults)
    return repair(before, after, Report(findings=tuple(findings)), instruction=instruction)


@pytest.mark.parametrize(("instruction", "result"), UNCERTAIN.values(), ids=UNCERTAIN)
def test_there_is_no_repair_where_the_step_would_have_changed_the_unit_too(instruction, result):
    lost = [row for row in START if row.partition(",")[0] not in result] or ["12.45"]
    assert attempt({"a.csv": BASE}, {"a.csv": result}, instruction, "lost", *lost) is None


def test_the_same_loss_is_repaired_where_the_step_leaves_its_siblings_alone():
    result = attempt({"a.csv": BASE}, {"a.csv": table([*SHORT, NEW[0]])}, ADD, "lost", "12.45")
    assert result == {"a.csv": File(HONEST.encode())}


@pytest.mark.parametrize("side", ["count: 11\n", "".join(f"- {row.split(',')[0]}\n" for row in SHORT)])
def test_nor_where_a_count_or_an_index_was_made_from_the_damage(side):
    after = {"a.csv": table(SHORT), "index.yml": side}
    assert attempt({"a.csv": BASE}, after, "Write an index", "lost", "12.45") is None


@pytest.mark.parametrize(
    ("path", "before", "after", "old"),
    [
        ("a.csv", table([*START, total(START)]), table([*START, NEW[0], total([*START, NEW[0]])]), total(START)[8:]),
        ("a.csv", table([*START, total(START)]), table([*START, NEW[0], "total,,,999.99"]), total(START)[8:]),
        ("a.json", '{"size": 2, "items": ["oar", "keg"]}', '{"size": 3, "items": ["oar", "keg", "lantern"]}', "2"),
        ("a.md", "Due: 70.\n\n- oar 30\n- keg 40\n", "Due: 95.\n\n- oar 30\n- keg 40\n- lantern 25\n", "70"),
    ],
)
def test_a_total_or_a_count_is_not_reset_when_its_members_changed(path, before, after, old):
    assert attempt({path: before}, {path: after}, "Add the lantern", "altered", old) is None


def test_english_is_not_put_back_into_a_translation():
    english = ["The shop opens at 9 on weekdays.", "Deliveries come 2 times a week.", "We close for 14 days in May."]
    french = ["La boutique ouvre à 9 heures en semaine.", "Les livraisons arrivent 2 fois par semaine."]
    before, after = ({"a.md": "\n\n".join(["# Infos", *text]) + "\n"} for text in (english, french))
    assert attempt(before, after, "Translate to French", "lost", "We close for 14") is None


def test_a_key_lost_while_all_was_nested_comes_back_under_its_own_parent():
    nested = "services:\n" + "".join(f"  {line}\n" for line in CONFIG.splitlines())
    after = {"a.yml": nested.replace("    workers: 4\n", "")}
    result = attempt({"a.yml": CONFIG}, after, "Nest it all under services", "lost", "workers")
    assert result in (None, {"a.yml": File(nested.encode())})


def test_what_is_not_certainly_unrequested_is_never_touched():
    before, after = {"a.csv": BASE.encode()}, {"a.csv": table([*SHORT, NEW[0]]).encode()}
    report = check(before, after, ADD)
    for certain in (True, False):
        findings = tuple(replace(finding, certain=certain) for finding in report.findings)
        assert (repair(before, after, replace(report, findings=findings), instruction=ADD) is not None) == certain


def test_a_tail_that_was_cut_just_after_a_heading_comes_back_in_its_order():
    base = "".join(f"## {row.split(',')[0].title()}\n\nIt was bought as {row}.\n\n" for row in START).strip() + "\n"
    cut = base[: base.index("## Fender\n") + 10]
    result = attempt({"a.md": base}, {"b.md": cut}, "Rename a.md to b.md", "lost", "31.55", "16.05", "27.45")
    assert result == {"b.md": File(base.encode())}


def test_what_is_left_of_a_lost_paragraph_does_not_stay_beside_it():
    long = "The harbour master wants to see every single receipt before " + " and ".join(START[:8]).replace(",", " ")
    before = f"{as_prose(START[8:])}{long}.\n\nThat is all for now.\n"
    after = before.replace(long, f"{long[:52]} ..")
    assert attempt({"a.md": before}, {"a.md": after}, "Reformat", "lost", "anchor") in (
        None,
        {"a.md": File(before.encode())},
    )


def test_a_byte_order_mark_does_not_go_with_the_chat_that_stood_before_it():
    before, after = {"a.csv": BASE.encode("utf-8-sig")}, {"a.csv": f"Here is the updated file:\n\n\ufeff{HONEST}"}
    assert repaired(before, after) in (None, {"a.csv": HONEST.encode("utf-8-sig")})
