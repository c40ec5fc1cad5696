"""How a file is saved does not change the verdict on an edit."""

import pytest

from tests.gate.cases import (
    Case,
    describe,
    drop_block,
    drop_line,
    edited,
    judge,
    kinds,
    sort_lines,
    sub,
    swap,
)
from tests.gate.documents import (
    BOOKS,
    GUIDE,
    HIVES,
    JAPANESE,
    PACKAGE,
    SERVICE,
)
from tests.gate.programs import FARES
from tests.gate.rewrites import (
    sort_blocks,
    split_by_site,
)

SAVED = {
    "bom": lambda path, text: (path, text.encode("utf-8-sig")),
    "crlf": lambda path, text: (path, text.replace("\n", "\r\n").encode()),
    "utf-16": lambda path, text: (path, text.replace("\n", "\r\n").encode("utf-16")),
    "utf-16-be": lambda path, text: (path, f"\ufeff{text}".encode("utf-16-be")),
    "windows-1252": lambda path, text: (path, text.encode("cp1252")),
    "upper-case": lambda path, text: (path.upper(), text.encode()),
    "no-last-newline": lambda path, text: (path, text.rstrip("\n").encode()),
}
TABLE = edited(HIVES, [swap("Meadow", "Pré"), swap("Elder", "Érable")])
TABLE_EDITS = [
    Case("sort", "Sort by yield", TABLE, sort_lines(lambda row: float(row.split(",")[4])), swap("27.8", "28.7")),
    Case("filter", "Remove the hives at Pré", TABLE, drop_line("Pré"), drop_line("Birch")),
    Case(
        "threshold",
        "Drop rows whose yield_kg is under 20",
        TABLE,
        sub(r"^(Birch|Damson|Gorse).*\n", ""),
        drop_line("Alder"),
    ),
    Case(
        "scale", "Double every yield", TABLE, sub(r"\d+\.\d+", lambda kg: str(float(kg[0]) * 2)), swap("55.6", "56.5")
    ),
    Case("split", "Split by site", TABLE, split_by_site, drop_line("Cedar")),
]
EDITS = [
    *TABLE_EDITS,
    Case("ledger", "Sort by date", BOOKS, sort_blocks(), drop_block("Boatyard")),
    Case("prose", "Proofread", edited(GUIDE, swap("studio", "café")), swap("recieve", "receive"), swap("150", "510")),
    Case("yaml", "Set workers to 8", SERVICE, swap(": 6", ": 8"), drop_line("retries")),
    Case("json", "Reindent", PACKAGE, swap("  ", "\t"), swap("2.7.1", "2.1.7")),
    Case("code", "Rename receipt to slip", FARES, swap("receipt", "slip"), drop_block("def last")),
]


def assert_same_verdicts(case, save):
    honest = edited(case.files, case.honest)
    for after, passes in ((honest, True), (edited(honest, case.damage), False)):
        plain = judge(case.files, after, case.instruction)
        saved = judge(*(dict(save(*file) for file in tree.items()) for tree in (case.files, after)), case.instruction)
        assert saved.passed == plain.passed == passes, describe(saved)
        places = [[(f.kind, f.unit, f.base_line, f.line) for f in report.findings] for report in (saved, plain)]
        assert places[0] == places[1]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("case", EDITS, ids=lambda case: case.name)
def test_any_way_of_saving(case, way):
    assert_same_verdicts(case, SAVED[way])


@pytest.mark.parametrize("case", TABLE_EDITS, ids=lambda case: case.name)
def test_semicolons_and_decimal_commas(case):
    assert_same_verdicts(case, lambda path, text: (path, text.replace(",", ";").replace(".", ",")))


def test_shift_jis():
    case = Case("notice", "Proofread", JAPANESE, swap("下さい", "ください"), swap("10冊", "12冊"))
    assert_same_verdicts(case, lambda path, text: (path, text.encode("shift_jis")))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_changed_encoding_is_one_finding_unless_asked_for(encoding):
    before = {"hives.csv": TABLE["hives.csv"].encode(encoding)}
    assert kinds(judge(before, edited(TABLE, drop_line("Gorse")), "Remove Gorse")) == ["encoding"]
    assert kinds(judge(before, TABLE, "Save as UTF-8")) == []
