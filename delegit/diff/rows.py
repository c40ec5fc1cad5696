"""Match the unchanged rows of two long tables without making a unit of each."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, count, repeat
from operator import eq

from delegit.diff.sequences import equal_items
from delegit.formats.model import Document, Rows

LONG = 1000  # rows. In a shorter table, equal rows are matched with regard to their neighbours
UNMATCHED = -1

_AT_ONCE = 10_000  # rows whose texts are held at a time

Places = Sequence[int]
"""For each row, the index of the same row in the other table."""


def long_table(doc: Document | None) -> Rows | None:
    rows = doc.root.children[-1].children if doc and doc.root.children else None
    return rows if isinstance(rows, Rows) and len(rows) >= LONG else None


def same_rows(old: Rows, new: Rows) -> tuple[Places, Places]:
    """Pair rows with the same text, first with first. Both tables keep the answer."""
    if new not in old.places:
        forward, backward = (array("i", [UNMATCHED]) * len(rows) for rows in (old, new))
        parts = max(len(old), len(new)) // _AT_ONCE + 1
        for was, now in zip(_dealt(old, parts), _dealt(new, parts), strict=True):
            for i, j in equal_items(old.texts(was), new.texts(now), in_order=False).items():
                forward[was[i]], backward[now[j]] = now[j], was[i]
        old.places[new], new.places[old] = forward, backward
    return old.places[new], new.places[old]


def unmatched(places: Places) -> Iterator[int]:
    return compress(count(), map(eq, places, repeat(UNMATCHED)))


def unshared(doc: Document | None, other: Document | None) -> tuple[str, str]:
    """The texts of two documents. Of long tables, the rows that both have are left out."""
    mine, theirs = long_table(doc), long_table(other)
    if mine is None or theirs is None:
        return doc.text if doc else "", other.text if other else ""
    forward, backward = same_rows(mine, theirs)
    return _rest(mine, forward), _rest(theirs, backward)


def _rest(rows: Rows, places: Places) -> str:
    between = [(0, rows.starts[0]), *rows.gaps, (rows.ends[-1], len(rows.text))]
    return "\n".join([*(rows.text[start:end] for start, end in between), *rows.texts(unmatched(places))])


def _dealt(rows: Rows, parts: int) -> list[array[int]]:
    """The indexes of the rows, in parts. Equal rows of any table go to the same part."""
    dealt = [array("i") for _ in range(parts)]
    text = rows.text
    for index, start, end in zip(count(), rows.starts, rows.ends):
        dealt[hash(text[start:end]) % parts].append(index)
    return dealt
