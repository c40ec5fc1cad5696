"""The allowance that a finding offers covers that finding, however many units share its name."""

import re

import pytest

from delegit.gate import Intent
from tests.gate.cases import describe, judge, kinds

ADELIE = [f"Adelie,Torgersen,{35 + n / 10:.1f},{3000 + 25 * n}\n" for n in range(45)]
GENTOO = [f"Gentoo,Biscoe,{45 + n / 10:.1f},{5000 + 25 * n}\n" for n in range(45)]
SORT = "Sort by mass"


def judge_without(rows, *allow):
    header, table = "species,island,bill,mass\n", ADELIE + GENTOO
    before, after = ({"birds.csv": header + "".join(part)} for part in (table, [r for r in table if r not in rows]))
    return judge(before, after, Intent(SORT, allow))


@pytest.fixture
def offered():
    (spec,) = judge_without(ADELIE[:1]).allows
    return spec


def test_it_covers_its_own_finding(offered):
    assert re.fullmatch(r"lost:birds\.csv#row Adelie@[0-9a-f]{8}", offered)
    assert judge_without(ADELIE[:1], offered).passed


@pytest.mark.parametrize("rows", [ADELIE[1:2], ADELIE[1:40], ADELIE[:40]], ids=["another", "39-others", "39-more"])
def test_it_covers_no_other_row_of_that_name(offered, rows):
    report = judge_without(rows, offered)
    assert kinds(report) == ["lost"], describe(report)
    assert rows[-1].strip() in report.errors[0].before


def test_it_still_holds_beside_another_loss(offered):
    (error,) = judge_without([ADELIE[0], ADELIE[20]], offered).errors
    assert error.before.strip() == ADELIE[20].strip()


@pytest.mark.parametrize("spec", ["lost:birds.csv#row Adelie", "birds.csv#Adelie", "#row Adelie"])
def test_a_name_alone_covers_every_row_of_that_name(spec):
    assert judge_without(ADELIE[:40], spec).passed
    (error,) = judge_without([*ADELIE[:40], GENTOO[7]], spec).errors
    assert error.unit == "row Gentoo"


def test_an_allowed_loss_is_not_verified(offered):
    report = judge_without(ADELIE[:1], offered)
    assert (report.passed, report.verified, report.open) == (True, False, ())
