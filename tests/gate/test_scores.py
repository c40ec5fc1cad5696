"""Scores of one step, and drift over many."""

from itertools import pairwise

import pytest

from delegit.gate import Drift, Intent, Policy
from tests.gate.cases import (
    append,
    describe,
    drop_line,
    edited,
    judge,
    rename,
    sort_lines,
    swap,
)
from tests.gate.documents import (
    BOOKS,
    HIVES,
)
from tests.gate.programs import FERRY
from tests.gate.rewrites import (
    sort_blocks,
    split_by_site,
)


def scores(report):
    return report.structural, report.textual, report.retention


def test_an_explained_loss_lowers_the_measurements_and_not_retention():
    after = edited(HIVES, drop_line("Fir"))
    asked, unasked = judge(HIVES, after, "Remove Fir"), judge(HIVES, after, "Sort")
    assert scores(asked)[:2] == scores(unasked)[:2] == pytest.approx((8 / 9, 8 / 9), abs=0.03)
    assert asked.retention == 1
    assert unasked.retention == min(unasked.structural, unasked.textual)
    assert judge(HIVES, after, Intent("Sort", ("hives.csv",))).retention == 1


@pytest.mark.parametrize(
    "edit", [sort_lines(reverse=True), split_by_site, append("Ivy,Quarry,Italian,6,8,\n"), swap(",", ";")]
)
def test_what_loses_nothing_scores_one(edit):
    assert scores(judge(HIVES, edited(HIVES, edit))) == (1, 1, 1)


def test_a_file_that_vanishes_scores_nothing():
    assert scores(judge(HIVES, {}, "Sort")) == (0, 0, 0)


def test_untouched_files_do_not_dilute_a_loss():
    after = edited(HIVES, drop_line("Fir"))
    assert judge(HIVES | FERRY, after | FERRY, "Sort") == judge(HIVES, after, "Sort")


def test_each_file_has_its_own_scores():
    report = judge(HIVES | BOOKS, edited(HIVES, drop_line("Fir")) | edited(BOOKS, sort_blocks()), "Sort")
    retention = {file.path: file.retention for file in report.files}
    assert retention["hives.csv"] < report.retention < retention["boat.ledger"] == 1


def test_moved_units_are_counted():
    report = judge(HIVES, split_by_site(HIVES), "Split by site")
    assert report.moved_kind == "row"
    assert 5 <= report.moved <= 8


def essay(asides):
    """Twenty paragraphs, of which the last `asides` still end in a wordy aside."""
    aside = ", which is of course something that people have very often remarked upon"
    trees = "ash beech birch box cedar elder elm fir hazel holly larch lime maple oak pear pine plum rowan willow yew"
    lines = (
        f"The {tree} by the {tree} walk gives shade, and {tree} logs warm the lodge{aside * (n >= 20 - asides)}.\n"
        for n, tree in enumerate(trees.split())
    )
    return {"trees.md": "\n".join(lines)}


def first_crossing(versions, instruction, policy=None):
    drift = Drift()
    for number, (before, after) in enumerate(pairwise(versions), 1):
        report = judge(before, after, instruction, policy)
        assert report.passed, describe(report)
        earlier, drift = drift, drift.after(report)
        if drift.crossed(earlier, Policy.from_table(policy or {})):
            return number
    return None


def test_twenty_rounds_of_tightening_are_noticed_early():
    versions = [essay(asides) for asides in range(20, -1, -1)]
    assert 2 <= first_crossing(versions, "Tighten the wording") <= 7
    assert first_crossing(versions, "Tighten the wording", {"floor": 0.5}) is None


def test_rewording_that_keeps_the_length_is_no_drift():
    versions = [essay(20), edited(essay(20), swap("very often", "quite frequently", 3))] * 10
    assert first_crossing(versions, "Improve the wording") is None


def test_requested_removals_are_no_drift():
    drift, before = Drift(), HIVES
    for hive in ("Alder", "Birch", "Cedar", "Damson", "Elder", "Fir"):
        after = edited(before, drop_line(hive))
        drift, before = drift.after(judge(before, after, f"Remove {hive}")), after
    assert drift.retention == 1


def test_drift_follows_a_renamed_file():
    drift = Drift().after(judge(essay(20), essay(19), "Tighten the wording"))
    moved = drift.after(judge(essay(19), edited(essay(19), rename("trees.md", "wood.md")), "Rename the file"))
    assert list(moved.files) == ["wood.md"]
    assert moved.retention == drift.retention < 1
