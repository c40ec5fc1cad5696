"""Pack changes into parts that each make one prompt, and choose the context that goes with them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from delegit.review.items import Item, cost
from delegit.review.sheets import Row, Sheet, Sheets

_PART = 24_000  # characters of changes and their neighbours
_MOST_ITEMS = 40
_WHOLE = 20_000  # files are shown whole while a part stays within this


def parts(items: Iterable[Item]) -> Iterator[list[Item]]:
    part: list[Item] = []
    shown: set[Row] = set()
    for item in items:
        rows = _near(item)
        if part and (len(part) == _MOST_ITEMS or cost(shown | rows) > _PART):
            yield part
            part, shown = [], set()
        part.append(item)
        shown |= rows
    if part:
        yield part


def _near(item: Item) -> set[Row]:
    """Scattered rows, as those of a sorted table, would bring many times their size in neighbours."""
    rows = {near for row in (*item.rows, *item.anchors) for near in row.around()}
    return rows if cost(rows) <= _PART else {*item.rows, *(Row(row.sheet, 0) for row in item.rows)}


def context(items: list[Item], sheets: Sheets) -> set[Row]:
    """The rows to show. Small files are whole: first those that hold the changes, then the others of the step."""
    shown = {row for item in items for row in _near(item)}
    involved = {row.sheet.path for row in shown}
    every = sorted({*sheets.values(), *(row.sheet for row in shown)}, key=lambda sheet: (sheet.path, sheet.version))
    files = [list(versions) for _, versions in groupby(every, lambda sheet: sheet.path)]
    size = cost(shown)
    for versions in sorted(files, key=lambda each: (each[0].path not in involved, _size(each))):
        if _size(versions) <= _WHOLE:
            more = {row for sheet in versions for row in sheet.rows} - shown
            if size + cost(more) <= _WHOLE:
                shown |= more
                size += cost(more)
    return shown


def _size(versions: list[Sheet]) -> int:
    return sum(len(sheet.text) for sheet in versions)
