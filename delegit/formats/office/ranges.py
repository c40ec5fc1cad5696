"""Say which rows a formula means in terms that survive sorting, adding and removing rows.

`SUM(B2:B7)` over a table of six rows means the whole table, and so does `SUM(B2:B8)` once it has seven. The first is
then another formula, though not a character of it changed.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from delegit.formats.model import FILLER

Row = tuple[int, list[str]]

LEAVES_OUT = " [leaves rows out]"

_CELLS = re.compile(
    r"""(?x) "[^"]*+"? | \[[^\]]*+\]? | <[^\s<>=]++>
    | (?<![\w.$]) (?:(?P<sheet>'(?>(?:[^']|'')*)'|[\w.]++)!)?
      \$?[A-Z]{1,3}(?P<first>\$?[0-9]{1,7}) (?::\$?[A-Z]{1,3}(?P<last>\$?[0-9]{1,7}))? (?![\w.(!\[])"""
)
# In content, one character stands for a row: the first or last of the nth run of records, or the nth total.
_FIRST, _LAST, _TOTAL, _KINDS = 0x2800, 0x2880, 0x2900, 128
_OWN, _ABOVE = " ", "↑"


class Layout:
    """A sheet's rows as runs of records, which empty rows and totals part."""

    def __init__(self, rows: Sequence[Row], header: int) -> None:
        self.numbers = sorted(number for number, _ in rows)
        totals = (number for number, cells in rows if any(_adds_up(cell, number) for cell in cells))
        self.totals = {number: index for index, number in enumerate(totals)}
        runs: list[list[int]] = []
        for number in self.numbers:
            if number > header and number not in self.totals:
                if runs and runs[-1][1] == number - 1:
                    runs[-1][1] = number
                else:
                    runs.append([number, number])
        self.firsts, self.lasts = ([run[side] for run in runs if run[1] > run[0]] for side in (0, 1))

    def starting_at(self, row: int) -> int | None:
        """The run that a range takes in from its start, if it begins at a row."""
        run = bisect_left(self.firsts, row)
        is_next = run < len(self.firsts) and self.numbers[bisect_left(self.numbers, row)] == self.firsts[run]
        return run if is_next else None

    def ending_at(self, row: int) -> int | None:
        run = bisect_right(self.lasts, row) - 1
        return run if run >= 0 and self.numbers[bisect_right(self.numbers, row) - 1] == self.lasts[run] else None

    def holding(self, row: int) -> int | None:
        run = bisect_right(self.firsts, row) - 1
        return run if run >= 0 and row <= self.lasts[run] else None


def _adds_up(cell: str, row: int) -> bool:
    """Whether a cell is a formula over a range of the rows above it."""
    if not cell.startswith("=") or ":" not in cell:
        return False
    ranges = (found for found in _CELLS.finditer(cell) if found["last"] and not found["sheet"])
    return any(found["last"][0] != "$" and _number(found["first"]) < _number(found["last"]) < row for found in ranges)


def _number(coordinate: str) -> int:
    return int(coordinate.lstrip("$"))


def placed(formula: str, sheet: str, row: int, layouts: Mapping[str, Layout]) -> tuple[str, str]:
    """A formula's text and its content. `layouts` are by the sheet's name in lower case."""
    content: list[str] = []
    at, note = 0, ""
    for found in _CELLS.finditer(formula):
        if found[0][0] == "[" and len(column := found[0].lower()) == len(found[0]):  # letter case does not count
            content += formula[at : found.start()], column
            at = found.end()
        if not found["first"]:
            continue
        name = (found["sheet"] or sheet).strip("'").replace("''", "'").lower()
        masks, is_short = _masks(found, layouts.get(name), row, is_home=name == sheet.lower())
        note = LEAVES_OUT if is_short else note
        for side, mask in masks.items():
            start = found.start(side) + found[side].startswith("$")
            content += formula[at:start], mask.ljust(found.end(side) - start, FILLER)
            at = found.end(side)
    return formula + note, "".join(content) + formula[at:] + note


def _masks(found: re.Match[str], layout: Layout | None, row: int, *, is_home: bool) -> tuple[dict[str, str], bool]:
    """What stands for the rows of one reference, and whether it covers a run from one end but not to the other."""
    written = {side: found[side] for side in ("first", "last") if found[side]}
    masks = {side: {str(row): _OWN, str(row - 1): _ABOVE}.get(number, "") for side, number in written.items()}
    first, last = _number(found["first"]), _number(found["last"] or found["first"])
    is_short = False
    if layout and first == last and first in layout.totals and not (is_home and first == row):
        masks = dict.fromkeys(written, chr(_TOTAL + layout.totals[first] % _KINDS))
    elif layout and first < last:
        own_run = layout.holding(row) if is_home else None
        runs = {"first": layout.starting_at(first), "last": layout.ending_at(last)}
        for side, base in ("first", _FIRST), ("last", _LAST):
            if (run := runs[side]) is not None and (run != own_run or written[side][0] == "$"):
                masks[side] = chr(base + run % _KINDS)
        run = layout.holding(first)
        is_inside = run is not None and run == layout.holding(last) != own_run
        is_short = is_inside and (runs["first"] is None) != (runs["last"] is None)
    return {side: mask for side, mask in masks.items() if mask}, is_short
