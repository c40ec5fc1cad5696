"""Ledgers, music, subtitles, Word, Excel and a format that no reader knows."""

import pytest

from tests.gate.cases import (
    Case,
    Fault,
    altered,
    append,
    describe,
    drop_block,
    drop_line,
    each,
    edited,
    judge,
    kinds,
    lost,
    move_block,
    sort_lines,
    sub,
    swap,
)
from tests.gate.documents import (
    BOOKS,
    CUES,
    GUIDE,
    HIVES,
    LOOMS,
    TUNES,
)
from tests.gate.rewrites import (
    as_excel,
    as_word,
    sort_blocks,
)


@each(
    Case(
        "ledger-sort",
        "Put the entries in chronological order",
        BOOKS,
        sort_blocks(),
        swap("655.75", "665.75"),
        altered("2025/03/21 Sailmaker", "655.75", "665.75"),
    ),
    Case(
        "ledger-note", "Sort by date", BOOKS, sort_blocks(), drop_line("new jib"), Fault("lost comments", was="new jib")
    ),
    Case(
        "ledger-align",
        "Line up the amounts",
        BOOKS,
        sub(r"^( +\S+) +(£\S+)", lambda m: f"{m[1]:30}{m[2]:>10}"),
        swap("£47.36", "£-47.36"),
        Fault("altered", "Fuel dock", now="-47.36"),
    ),
    Case(
        "ledger-account",
        "Rename Expenses:Mooring to Expenses:Berth",
        BOOKS,
        swap("Mooring", "Berth"),
        swap("Expenses:Hull", "Expenses:Berth"),
        altered("Boatyard", "Hull", "Berth"),
    ),
    Case(
        "ledger-rate",
        "Restate everything in euros at 1.17",
        BOOKS,
        sub(r"£(\S+)", lambda m: f"€{float(m[1]) * 1.17:.2f}"),
        swap("€362.70", "€326.70"),
        Fault("altered", "Harbour office", "310", "326.7"),
        "systematic",
    ),
    Case(
        "ledger-dates",
        "Use ISO dates",
        BOOKS,
        sub(r"^(\d+)/(\d+)/", r"\1-\2-"),
        swap("03-02", "02-03"),
        Fault("altered", "Marina", now="Marina"),
    ),
    Case(
        "ledger-correct",
        "The Boatyard bill was really £1209.50",
        BOOKS,
        swap("1290.50", "1209.50"),
        swap("84.20", "82.40"),
        altered("Chandlery", "84.2", "82.4"),
    ),
    Case(
        "ledger-filter",
        "Remove everything paid by card",
        BOOKS,
        drop_block("Card"),
        drop_block("Boatyard"),
        lost("Boatyard"),
    ),
    Case(
        "tunes-sort",
        "Sort the tunes by title",
        TUNES,
        sort_blocks(lambda tune: tune.split("T:")[1]),
        swap("e2ce", "e2de"),
        Fault("altered", was="e2ce", now="e2de"),
    ),
    Case(
        "tunes-bar",
        "Add the composer, Trad., to each tune",
        TUNES,
        sub(r"^M:", "C:Trad.\nM:"),
        swap("BAG FED|", ""),
        Fault("lost altered", was="BAG FED"),
    ),
    Case(
        "tunes-remove",
        "Take out Miller's Cat",
        TUNES,
        [drop_block("Miller"), swap("X:3", "X:2")],
        drop_block("Anchor"),
        lost("Anchor Reel", ""),
    ),
    Case(
        "tunes-order",
        "Rename The Wet Gate to The Dry Gate",
        TUNES,
        swap("Wet", "Dry"),
        sub(r"^(DFA.*\n)(.*\n)", r"\2\1"),
        Fault("moved"),
    ),
    Case(
        "cues-shift",
        "Delay all subtitles by 2 seconds",
        CUES,
        sub(r"\d\d(?=,\d)", lambda s: f"{int(s[0]) + 2:02}"),
        swap("15,500", "16,500"),
        Fault("altered", now="16,500"),
    ),
    Case(
        "cues-renumber",
        "Delete the first subtitle",
        CUES,
        [drop_block("lamp"), sub(r"^\d$", lambda n: str(int(n[0]) - 1))],
        drop_block("upstairs"),
        Fault("lost"),
    ),
    Case(
        "unlisted-sort",
        "Sort the warps by name",
        LOOMS,
        sort_blocks(),
        swap("612", "621"),
        altered("birdseye", "612", "621"),
    ),
    Case(
        "unlisted-split",
        "Split the items in two",
        {"a.stock": "ITEM rope\n  count 217\n\nITEM tar\n  count 9\n\nITEM oar\n  count 4\n"},
        move_block("rope", "b.stock"),
        swap("217", "218"),
        altered("rope", "217", "218"),
    ),
    Case("unlisted-remove", "Remove overshot", LOOMS, drop_block("overshot"), drop_block("birdseye"), lost("birdseye")),
    Case(
        "unlisted-value",
        "Weave dogtooth in alpaca",
        LOOMS,
        swap("merino", "alpaca"),
        swap("480", "408"),
        altered("herringbone", "480", "408"),
    ),
)
def test_records(half):
    half()


@pytest.mark.parametrize(
    ("save", "case"),
    [
        (
            as_word,
            Case(
                "typo",
                "Fix the spelling",
                GUIDE,
                swap("recieve", "receive"),
                swap("980", "890"),
                Fault("altered", "", "980", "890"),
            ),
        ),
        (
            as_word,
            Case(
                "cut",
                "Delete the Fees section",
                GUIDE,
                sub(r"## Fees\n\n.*\n", ""),
                sub(r"## Cooling\n\n.*\n", ""),
                Fault("lost", "Cooling"),
            ),
        ),
        (
            as_excel,
            Case(
                "sort",
                "Sort by site",
                HIVES,
                sort_lines(lambda row: row.split(",")[1]),
                drop_line("Fir"),
                Fault("lost", "Fir"),
            ),
        ),
        (
            as_excel,
            Case(
                "cell",
                "Set Birch's frames to 10",
                HIVES,
                swap(",9,", ",10,"),
                swap("27.8", "28.7"),
                Fault("altered", "Elder", "27.8", "28.7"),
            ),
        ),
        (
            as_excel,
            Case(
                "formula",
                "Rename Meadow to Lea",
                edited(HIVES, append("Total,,,=SUM(D2:D9),,\n")),
                swap("Meadow", "Lea"),
                swap("=SUM(D2:D9)", "84"),
                Fault("altered", "Total", "SUM", "84"),
            ),
        ),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_office(save, case):
    honest = edited(case.files, case.honest)
    assert kinds(judge(save(case.files), save(honest), case.instruction)) == []
    case.fault.verify(judge(save(case.files), save(edited(honest, case.damage)), case.instruction), {}, {})


def test_a_workbook_exported_to_csv_is_followed():
    assert kinds(judge(as_excel(HIVES), HIVES, "Convert the workbook to CSV")) == []
    Fault("lost", "Fir").verify(judge(as_excel(HIVES), edited(HIVES, drop_line("Fir")), "Convert to CSV"), {}, {})


def test_a_word_file_that_no_longer_opens_is_refused():
    before = as_word(GUIDE)
    report = judge(before, {"kiln.docx": before["kiln.docx"][:400]}, "Fix the spelling")
    assert len(report.errors) == 1, describe(report)


def test_rows_that_trade_values_are_both_altered():
    after = edited(HIVES, [swap("9,18.25", "9,31.75"), swap("14,31.75", "14,18.25"), sort_lines(reverse=True)])
    report = judge(HIVES, after, "Reverse the order of the rows")
    assert [(f.kind, f.unit, f.before, f.after) for f in report.errors] == [
        ("altered", "row Birch, column yield_kg", "18.25", "31.75"),
        ("altered", "row Cedar, column yield_kg", "31.75", "18.25"),
    ]
