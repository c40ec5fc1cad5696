"""The rows of a long table become units only when they are looked at, and the report is the same for it."""

import gc
import weakref
from random import Random

import pytest

from delegit.formats import model
from delegit.formats.data import table
from delegit.formats.model import Rows, split_lines
from delegit.formats.recent import Recent
from delegit.formats.registry import read
from delegit.gate import check

CITIES = ["Oslo", "Lima", '"Rome, Lazio"', '"Two\nlines"', "Kyiv"]
ROWS = [f"{1000 + n},name{n * 7919 % 5000},{CITIES[n % 5]},{n % 90}.25\n" for n in range(1200)] + [
    "0,twin,Oslo,1.25\n"
] * 3


def files(rows):
    return {"orders.csv": ("id,name,city,price\n" + "".join(rows)).encode()}


def edited(seed):
    random, rows = Random(seed), ROWS.copy()
    for _ in range(random.randint(0, 3)):
        at = random.randrange(len(rows))
        ways = [], [rows[at]] * 2, [rows[at].replace(".25", ".75")], [rows[at], "\n", ",,,\n"], ["9,new,Bern,3.50\n"]
        rows[at : at + 1] = random.choice(ways)
    return random.choice([rows, sorted(rows, reverse=True), [r for r in rows if "Lima" not in r], rows[:900]])


@pytest.mark.parametrize("seed", range(24))
def test_the_report_is_that_of_a_table_whose_rows_are_all_units(seed, monkeypatch):
    instruction = ["Sort by id, highest first", "Drop the orders from Lima", "Tidy this up"][seed % 3]
    report = check(files(ROWS), files(edited(seed)), instruction)

    def read_eagerly(text, base=None, read=table.read):
        parsed = read(text, base)
        parsed.units[-1].children = list(parsed.units[-1].children)
        return parsed

    monkeypatch.setattr(table, "read", read_eagerly)
    assert check(files(ROWS), files(edited(seed)), instruction) == report


def test_a_wrong_digit_among_shuffled_rows_is_found_without_making_units_of_them(monkeypatch):
    rows = [f"{n},name{n},{n % 90}.25\n" for n in range(20_000)]
    after = Random(0).sample([*rows[:500], "500,name500,50.26\n", *rows[501:]], len(rows))
    made = []
    monkeypatch.setattr(model, "Unit", lambda *fields, unit=model.Unit: made.append(fields) or unit(*fields))
    report = check(files(rows), files(after), "Shuffle the rows")
    assert [(error.kind, error.base_line) for error in report.errors] == [("altered", 502)]
    assert 0 < len(made) < len(rows) / 10


def test_rows_that_are_kept_for_the_next_commit_do_not_hold_on_to_the_last():
    recent = Recent()
    with recent.step():
        check(files(ROWS), files(ROWS[1:]), "Tidy this up")
    base = next(key for key in recent.earlier if key[0].encode() == files(ROWS)["orders.csv"])
    rows = weakref.ref(recent.earlier.pop(base).units[-1].children)
    gc.collect()
    gc.collect()
    assert len(recent.earlier) == 1 and rows() is None


def test_a_row_is_one_unit_however_it_is_reached():
    rows = read("orders.csv", files(ROWS)["orders.csv"]).root.children[0].children
    assert isinstance(rows, Rows) and len(rows) == len(ROWS) + 1
    assert rows[-1] is rows[len(ROWS)] is rows[5:][-1] is list(rows)[-1] is next(reversed(rows))
    with pytest.raises(IndexError):
        rows[len(rows)]


@pytest.mark.parametrize("text", ["", "\n", "one", "one\n\ntwo and more\nthree\n", "\n\n\n\n\n\n\n\n"])
def test_lines_are_the_same_when_cut_in_batches(text, monkeypatch):
    monkeypatch.setattr(model, "_BATCH", 3)
    assert list(split_lines(text)) == text.split("\n")
