"""Bound the gate's work, which grows with how much of a file differs and hardly with how large it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from delegit.diff.rows import long_table, unshared
from delegit.formats.model import Document, Unit

MAX_UNITS = 250_000  # that differ in one file, counted in both versions
MAX_TOKENS = 2_000_000  # in the own text of those units
_TABLE_DISCOUNT = 4  # records converted to or from a table are compared cell by cell, which is that much cheaper
_CLASSES = bytes(ord("a" if c.isalnum() else " " if c.isspace() else ".") for c in map(chr, range(256)))

Versions = tuple[Document | None, Document | None]


def too_changed(files: Sequence[Versions]) -> dict[int, str]:
    """The indexes of the files past a limit, each with the reason. A unit that only moved does not count."""
    large = [index for index, versions in enumerate(files) if _is_large([doc for doc in versions if doc])]
    large = [index for index in large if not _has_few_new_rows(*files[index])]
    if not large:
        return {}
    before, after = (_census(side) for side in zip(*files, strict=True))
    return {index: why for index in large if (why := _excess(files[index], (after, before), _scale(index, files)))}


def _scale(index: int, files: Sequence[Versions]) -> int:
    """By how much the limits grow for a file: one that came or went, in place of nothing but tables."""
    old, new = files[index]
    others = {doc.format for versions in files if None in versions and (doc := versions[new is None])}
    is_converted = not (old and new) and others == {"csv"} and all(doc.format != "csv" for doc in (old, new) if doc)
    return _TABLE_DISCOUNT if is_converted else 1


def _is_large(docs: list[Document]) -> bool:
    is_long = sum(doc.unit_count for doc in docs) > MAX_UNITS
    return is_long or sum(_tokens(doc, doc.content) for doc in docs) > MAX_TOKENS


def _has_few_new_rows(old: Document | None, new: Document | None) -> bool:
    """In long tables this is much quicker to see than by a census."""
    return bool(long_table(old) and long_table(new)) and sum(map(len, unshared(old, new))) < min(MAX_UNITS, MAX_TOKENS)


def _tokens(doc: Document, text: str) -> int:
    """A quick, high estimate. Those of a table count half, since only the cells that differ are cut into tokens."""
    classes = text.encode("ascii", "replace").translate(_CLASSES)
    marks, words = classes.count(b"."), classes.replace(b".", b" ").count(b" a")
    return (marks + words) // (2 if doc.format == "csv" else 1)


def _census(docs: Iterable[Document | None]) -> Counter[int]:
    return Counter(_key(doc, unit) for doc in docs if doc for unit in doc.root.walk())


def _key(doc: Document, unit: Unit) -> int:
    return hash(doc.content[unit.start : unit.end])


def _excess(versions: Versions, others: tuple[Counter[int], Counter[int]], scale: int) -> str | None:
    most_units, most_tokens = MAX_UNITS * scale, MAX_TOKENS * scale
    units = size = 0
    for doc, other in zip(versions, others, strict=True):
        if doc is not None:
            differing = list(_differing(doc, other))
            if (units := units + len(differing)) > most_units:
                return f"more than {most_units:,} of its units differ"
            own = " ".join(doc.content[start:end] for unit in differing for start, end in unit.own_spans())
            if (size := size + _tokens(doc, own)) > most_tokens:
                return f"the units that differ hold more than {most_tokens:,} tokens"
    return None


def _differing(doc: Document, other: Counter[int]) -> Iterator[Unit]:
    """The units whose text the other side lacks, or has less often."""
    stack = [doc.root]
    while stack:
        unit = stack.pop()
        if other[key := _key(doc, unit)] > 0:
            other[key] -= 1
            if unit.children:
                other.subtract(_key(doc, part) for child in unit.children for part in child.walk())
        else:
            yield unit
            stack += unit.children
