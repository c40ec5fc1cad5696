"""Follow columns from one table to another, and rows by the columns that did not change."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from typing import NamedTuple

from delegit.formats.model import Document, Table, Unit

_STABLE = 0.7  # the share of a column's values that must stay for rows to be told apart by it


class Column(NamedTuple):
    name: str
    old: int | None  # None for an added column
    new: int | None  # None for a dropped one


def follow_columns(old: Table, new: Table, width: int) -> list[Column]:
    """Columns by name; those left over are renamed if as many came as went, or if they hold the same place."""
    if not old.columns or not new.columns:
        return [Column((old.columns[i:] or [str(i + 1)])[0], i, i) for i in range(width)]
    places: dict[str, deque[int]] = defaultdict(deque)
    for j, name in enumerate(new.columns):
        places[name].append(j)
    target = {i: places[name].popleft() for i, name in enumerate(old.columns) if places[name]}
    gone = [i for i in range(len(old.columns)) if i not in target]
    come = sorted(j for queue in places.values() for j in queue)
    target |= dict(zip(gone, come, strict=True)) if len(gone) == len(come) else {i: i for i in gone if i in come}
    columns = [Column(name or str(i + 1), i, target.get(i)) for i, name in enumerate(old.columns)]
    columns += [Column(new.columns[j], None, j) for j in come if j not in target.values()]
    extra = range(width - min(len(old.columns), len(new.columns)))
    return columns + [Column(str(len(old.columns) + k + 1), len(old.columns) + k, len(new.columns) + k) for k in extra]


def cells_of(doc: Document, row: Unit) -> list[str]:
    content = doc.content
    return [content[start:end].strip() for start, end in row.table.cells(row)] if row.table else []


def pair_rows(old_doc: Document, old: list[Unit], new_doc: Document, new: list[Unit]) -> list[tuple[Unit, Unit]]:
    """Pair rows that agree in every stable column, as after a column was added, dropped or recomputed."""
    old_table, new_table = old[0].table, new[0].table
    if old_table is None or new_table is None:
        return []
    before, after = [cells_of(old_doc, row) for row in old], [cells_of(new_doc, row) for row in new]
    stable = []
    for _, i, j in follow_columns(old_table, new_table, len(before[0])):
        if i is not None and j is not None:
            was, now = _column(before, i), _column(after, j)
            if (Counter(was) & Counter(now)).total() >= _STABLE * min(len(was), len(now)):
                stable.append((was, now))
    if not stable:
        return []
    waiting: dict[tuple[str, ...], list[Unit]] = defaultdict(list)
    offered: dict[tuple[str, ...], list[Unit]] = defaultdict(list)
    for side, rows, groups in ((0, old, waiting), (1, new, offered)):
        for row, key in zip(rows, zip(*(column[side] for column in stable), strict=True), strict=True):
            groups[key].append(row)
    return [
        pair
        for key, rows in waiting.items()
        if len(rows) == len(offered.get(key, ()))
        for pair in zip(rows, offered[key], strict=True)
    ]


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] if index < len(row) else "" for row in rows]
