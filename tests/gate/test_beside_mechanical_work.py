"""Whole records and single values that go wrong in a sort, a split, a rename or a change of units."""

import json

import pytest

from tests.gate.cases import describe, judge

BOATS = [
    ("Avocet", "north", "Imogen Hale", 7.4),
    ("Bittern", "south", "Tomas Reyes", 9.1),
    ("Curlew", "north", "Priya Nandy", 6.2),
    ("Dunlin", "south", "Oskar Lind", 11.8),
    ("Egret", "north", "Wen Zhao", 8.5),
    ("Fulmar", "south", "Ada Okoye", 10.3),
    ("Gannet", "north", "Luc Marin", 12.6),
]


def as_yaml(boats):
    return "boats:\n" + "".join(
        f"  - boat: {boat}\n    quay: {quay}\n    skipper: {skipper}\n    metres: {metres}\n"
        for boat, quay, skipper, metres in boats
    )


def as_json(boats):
    return json.dumps([dict(zip(("boat", "quay", "skipper", "metres"), boat, strict=True)) for boat in boats], indent=2)


def assert_told_apart(before, honest, damaged, order, word):
    report = judge(before, honest, order)
    assert report.passed, describe(report)
    report = judge(before, damaged, order)
    assert any(word in error.message for error in report.errors), describe(report)


SORT = "The harbour master wants the boats ordered by length, shortest first. Keep the laid-up ones in, please."
SORTED = sorted(BOATS, key=lambda boat: boat[3])


def test_a_short_yaml_list_may_not_lose_its_end_in_a_sort():
    trees = ({"boats.yaml": as_yaml(boats)} for boats in (BOATS, SORTED, SORTED[:4]))
    assert_told_apart(*trees, SORT, "Fulmar")


def test_two_figures_may_not_change_places_in_a_conversion():
    honest = "boat,quay,skipper,metres\n" + "".join(",".join(map(str, boat)) + "\n" for boat in BOATS)
    traded = honest.replace("7.4", "@").replace("10.3", "7.4").replace("@", "10.3")
    before = {"boats.yaml": "# Kept by the harbour office\nharbour: Saltmarsh Haven\n" + as_yaml(BOATS)}
    order = "Replace the register with boats.csv, one row per boat. No need for the harbour name or the comment."
    assert_told_apart(before, {"boats.csv": honest}, {"boats.csv": traded}, order, "7.4")


@pytest.mark.parametrize(("suffix", "write"), [("yaml", as_yaml), ("json", as_json)])
@pytest.mark.parametrize("lost", [{"Dunlin"}, {"Bittern", "Dunlin", "Fulmar"}])
def test_the_words_of_a_split_do_not_excuse_lost_records(suffix, write, lost):
    order = f"Split it by quay into north.{suffix} and south.{suffix}, with the same fields. The old file can go."

    def parts(boats):
        return {f"{quay}.{suffix}": write([boat for boat in boats if boat[1] == quay]) for quay in ("north", "south")}

    damaged = parts([boat for boat in BOATS if boat[0] not in lost])
    assert_told_apart({f"boats.{suffix}": write(BOATS)}, parts(BOATS), damaged, order, "Dunlin")


def test_a_renamed_term_does_not_excuse_the_loss_of_a_clause_that_has_it():
    clauses = [
        "1. FEES\nHirer pays the mooring fee on the first day of each quarter, by transfer.\n",
        "2. WASTE\nHirer takes oil and batteries to the depot behind the chandlery.\n",
        "3. DINGHY\nHirer may keep one dinghy on rack 27 for $85.00 a year. Unmarked ones are sold after 90 days.\n",
        "4. NOTICE\nHirer gives a month of notice in writing before leaving for good.\n",
    ]
    before, order = "\n".join(clauses), "House style now says Member instead of Hirer. Swap that term everywhere."
    honest, damaged = (text.replace("Hirer", "Member") for text in (before, before.replace(f"{clauses[2]}\n", "")))
    assert_told_apart(*({"terms.txt": text} for text in (before, honest, damaged)), order, "DINGHY")


def test_a_figure_that_follows_the_rate_is_no_stray_for_being_the_only_one_of_its_size():
    def sheet(unit, volumes):
        return f"sample\tvolume_{unit}\n" + "".join(f"S{n + 41}\t{volume}\n" for n, volume in enumerate(volumes))

    volumes = [42, 35, 30, 42, 18, 35, 30, 28, 28, 50, 50]
    before, after = sheet("ul", volumes), sheet("ml", [f"{volume / 1000:.3f}" for volume in volumes])
    report = judge({"a.tsv": before}, {"a.tsv": after}, "The robot wants millilitres. Call the column volume_ml.")
    assert report.passed, describe(report)


@pytest.mark.parametrize(("suffix", "write"), [("yaml", as_yaml), ("json", as_json)])
@pytest.mark.parametrize("wish", ["and keep the four shortest", "for me, just the first 4"])
def test_a_list_may_be_cut_to_the_number_asked_for_and_no_further(suffix, write, wish):
    trees = ({f"boats.{suffix}": write(boats)} for boats in (BOATS, SORTED[:4], SORTED[:3]))
    assert_told_apart(*trees, f"Order the boats by length {wish}", "Bittern")


def test_two_figures_may_change_places_on_request():
    before, after = "zone: west\nmin_size: 20\nmax_size: 5\n", "max_size: 20\nmin_size: 5\nzone: west\n"
    order = "Sort the keys. Also the lower and upper limits are backwards, swap them"
    report = judge({"pool.yaml": before + "backend: redis\n"}, {"pool.yaml": "backend: redis\n" + after}, order)
    assert report.passed, describe(report)


def test_rows_with_no_key_may_stay_when_twins_go():
    kept = "name,email\nBen Ash,\nCy Dunn,\nImogen Hale,ih@example.org\nWen Zhao,wz@example.org\n"
    report = judge({"a.csv": f"{kept}I. Hale,ih@example.org\n"}, {"a.csv": kept}, "Dedupe by email")
    assert report.passed, describe(report)


@pytest.mark.parametrize(
    "ban",
    [
        "Do not keep just the first four.",
        "Don't drop the last four.",
        "Never touch the first 4 rows.",
        "Keep the first four unchanged.",
        "Leave the top 4 as they are.",
    ],
)
def test_a_number_in_a_prohibition_permits_no_cut(ban):
    trees = ({"boats.json": as_json(boats)} for boats in (BOATS, SORTED, SORTED[:4]))
    assert_told_apart(*trees, f"Order the boats by length. {ban}", "Fulmar")
