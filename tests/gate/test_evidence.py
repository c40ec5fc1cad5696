"""Records are held to the rule that most of them follow, and a translation to its source."""

import csv
import json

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
    only,
    put,
    sort_lines,
    sub,
    swap,
)

CLOCKS = {
    "clocks.csv": """\
clock,maker,year,price
Bracket,Tompion,1695,846.50
Carriage,Drocourt,1872,312.25
Lantern,Fromanteel,1660,578.00
Longcase,Knibb,1684,925.75
Mantel,Vulliamy,1805,264.40
Regulator,Tompion,1708,731.10
Skeleton,Drocourt,1851,189.90
Tavern,Vulliamy,1779,457.60
"""
}
RAIN = {
    "rain.csv": """\
station,month,mm
Keswick,Jan,171.4
Keswick,Feb,128.9
Keswick,Mar,113.2
Lerwick,Jan,142.6
Lerwick,Feb,120.8
Lerwick,Mar,124.5
Margate,Jan,47.3
Margate,Feb,38.1
Margate,Mar,36.7
Tenby,Jan,109.5
Tenby,Feb,84.2
Tenby,Mar,79.6
"""
}
POOL = {
    "pool.md": """\
# The pool

The pool is 25 metres long and opens at 6 in the morning on every day of the week.

## Tickets

A season ticket costs 140 euros, and you can order it at https://example.org/tickets or at the desk.

Children who cannot swim must stay with an adult, who has to be in the water with them at all times.

## Lockers

There are 96 lockers beside the showers, and the staff empty them each night after closing.
"""
}
IN_GERMAN = put(
    "pool.de.md",
    """\
# Das Schwimmbad

Das Becken ist 25 Meter lang und öffnet an jedem Tag der Woche um 6 Uhr morgens.

## Eintritt

Eine Saisonkarte kostet 140 Euro und ist unter https://example.org/tickets oder an der Kasse erhältlich.

Kinder, die nicht schwimmen können, müssen bei einem Erwachsenen bleiben, der stets mit ihnen im Wasser ist.

## Schließfächer

Neben den Duschen gibt es 96 Schließfächer, die das Personal jeden Abend nach Betriebsschluss leert.
""",
)
LABELS = {"en.json": '{\n  "hello": "Hello, {name}",\n  "leave": "Sign out",\n  "limit": "Up to 12 guests"\n}\n'}
IN_FRENCH = put(
    "fr.json", '{\n  "hello": "Bonjour, {name}",\n  "leave": "Se déconnecter",\n  "limit": "12 invités au plus"\n}\n'
)

IN_EUROS = sub(r"\d+\.\d\d$", lambda price: f"{float(price[0]) * 0.89:.2f}")
BY_YEAR = sort_lines(lambda row: row.split(",")[2])
CONVERT = "Convert the prices to euros at 0.89"
SORT = "Sort the rows by year. Do not add, change or remove rows."
PIVOT = "Pivot the table: one row per station, one column per month"
NEST = "Convert to JSON, with the clocks nested under their maker"
TRANSLATE = "Translate pool.md into German, as pool.de.md"


def pivoted(files):
    stations = {}
    for row in csv.DictReader(files["rain.csv"].splitlines()):
        stations.setdefault(row["station"], []).append(row["mm"])
    return {"rain.csv": "station,Jan,Feb,Mar\n" + "".join(f"{s},{','.join(mm)}\n" for s, mm in stations.items())}


def as_json(files):
    return {"clocks.json": json.dumps(list(csv.DictReader(files["clocks.csv"].splitlines())), indent=2) + "\n"}


def nested(files):
    makers = {}
    for row in csv.DictReader(files["clocks.csv"].splitlines()):
        makers.setdefault(row.pop("maker"), []).append(row)
    return {"clocks.json": json.dumps(makers, indent=2) + "\n"}


def trade(one, other):
    return [swap(one, "\0"), swap(other, one), swap("\0", other)]


def in_german(edit):
    return only("pool.de.md", edit)


@each(
    Case("rate", CONVERT, CLOCKS, IN_EUROS, swap("514.42", "514.24"), altered("Lantern", "578.00", "514.24")),
    Case("rate-skips-one", CONVERT, CLOCKS, None, [IN_EUROS, swap("514.42", "578.00")], Fault("altered", "Lantern")),
    Case("rate-loses-row", CONVERT, CLOCKS, None, [IN_EUROS, drop_line("Mantel")], lost("Mantel")),
    Case("pivot", PIVOT, RAIN, pivoted, swap("120.8", "128.0"), Fault("lost altered", before="120.8")),
    Case("pivot-loses-cell", PIVOT, RAIN, None, [pivoted, swap("38.1", "")], Fault("lost altered", before="38.1")),
    Case("nest", NEST, CLOCKS, nested, swap("1851", "1815"), altered("Skeleton", "1851", "1815")),
    Case("nest-loses-group", NEST, CLOCKS, None, [nested, sub(r'  "Knibb"[^\]]*\],\n', "")], lost("Longcase")),
    Case("json", "Convert to JSON", CLOCKS, as_json, swap("1805", "1850"), altered("Mantel", "1805", "1850")),
    Case("sort", SORT, CLOCKS, BY_YEAR, drop_line("Tavern"), lost("Tavern")),
    Case("sort-alters", SORT, CLOCKS, None, [BY_YEAR, swap("731.10", "713.10")], altered("Regulator", "731", "713")),
    Case("sort-adds", SORT, CLOCKS, None, [BY_YEAR, append("Turret,Dent,1880,640.00\n")], Fault("invented", "Turret")),
    Case("translation", TRANSLATE, POOL, IN_GERMAN, in_german(swap("140", "410")), Fault("invented")),
    Case("labels", "Translate en.json into French", LABELS, IN_FRENCH, drop_line("déconnecter"), Fault("invented")),
)
def test_evidence(half):
    half()


@pytest.mark.parametrize("values", [("312.25", "925.75"), ("Knibb", "Fromanteel")], ids=["figures", "names"])
def test_converted_values_stay_bound_to_their_record(values):
    report = judge(CLOCKS, edited(CLOCKS, [as_json, *trade(*values)]), "Convert to JSON")
    assert kinds(report) == ["altered", "altered"], describe(report)
    assert {error.before for error in report.errors} == set(values)


@pytest.mark.parametrize(
    ("instruction", "edits", "rule"),
    [
        (CONVERT, [IN_EUROS, swap("514.42", "514.24")], "0.89"),
        (
            "Add 25 to each price",
            [sub(r"\d+\.\d\d$", lambda p: f"{float(p[0]) + 25:.2f}"), swap("603.00", "630.00")],
            "25",
        ),
    ],
    ids=["rate", "shift"],
)
def test_an_exception_names_the_rule_that_it_breaks(instruction, edits, rule):
    (error,) = judge(CLOCKS, edited(CLOCKS, edits), instruction).errors
    assert rule in error.message


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (swap("140", "410"), "pool.md has 140, and this has 410"),
        (drop_block("Saisonkarte"), "pool.md has https://example.org/tickets"),
        (sub(r"\n## Schließfächer(.|\n)*", ""), "pool.md has 3 sections, and this has 2"),
    ],
    ids=["figure", "link", "section"],
)
def test_a_translation_is_told_how_it_departs_from_its_source(damage, said):
    (error,) = judge(POOL, edited(POOL, [IN_GERMAN, in_german(damage)]), TRANSLATE).errors
    assert error.path == "pool.de.md"
    assert said in error.message


@pytest.mark.parametrize(
    ("instruction", "edit"),
    [(SORT, BY_YEAR), (CONVERT, IN_EUROS), ("Convert to JSON", as_json), ("Remove Tavern", drop_line("Tavern"))],
    ids=["sort", "rate", "json", "removal"],
)
def test_a_proven_step_is_verified_and_its_faulty_twin_is_not(instruction, edit):
    report = judge(CLOCKS, edited(CLOCKS, edit), instruction)
    assert (report.verified, report.open) == (True, ()), describe(report)
    report = judge(CLOCKS, edited(CLOCKS, [swap("925.75", "952.75"), edit]), instruction)
    assert (report.passed, report.verified) == (False, False), describe(report)


def test_one_rewrite_is_open_and_keeps_a_step_from_being_verified():
    old, new = "the staff empty them each night after closing", "whatever you leave in one overnight is taken out"
    after = edited(CLOCKS, BY_YEAR) | edited(POOL, swap(old, new))
    report = judge(CLOCKS | POOL, after, "Sort the clocks by year and reword the note on lockers")
    assert (report.passed, report.verified) == (True, False), describe(report)
    (change,) = report.open
    assert (change.path, change.line, change.base_line) == ("pool.md", 13, 13)
    assert old in change.before
    assert new in change.after


@pytest.mark.parametrize(
    ("instruction", "files", "edits"),
    [
        ("Convert to JSON", CLOCKS, [as_json, drop_line("1805")]),
        (NEST, CLOCKS, [nested, *trade("1695", "1708")]),
        (NEST, CLOCKS, [nested, *trade("Knibb", "Fromanteel")]),
        (PIVOT, RAIN, [pivoted, *trade("128.9", "84.2")]),
        (PIVOT, RAIN, [pivoted, *trade("128.9", "113.2")]),
        (TRANSLATE, POOL, [IN_GERMAN, in_german(swap("96 ", ""))]),
        (TRANSLATE, POOL, [IN_GERMAN, drop_block("Kinder")]),
    ],
    ids=["lost-key", "nested-years", "nested-makers", "pivot-rows", "pivot-columns", "lost-figure", "lost-paragraph"],
)
def test_damage_that_is_hard_to_follow_is_never_verified(instruction, files, edits):
    report = judge(files, edited(files, edits), instruction)
    assert not report.verified
    assert report.errors or report.open
