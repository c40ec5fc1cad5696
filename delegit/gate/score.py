"""Measure what survived: plainly, and once explained changes count as retained."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass, fields

from delegit.diff.changes import Change, Kind
from delegit.formats import tokens
from delegit.formats.model import Document


@dataclass
class Tally:
    """Of one base file, or of all."""

    units: int = 0
    tokens: int = 0
    units_lost: int = 0
    tokens_lost: int = 0
    units_unexplained: int = 0
    tokens_unexplained: int = 0
    eroded: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    @property
    def structural(self) -> float:
        return _share(self.units_lost, self.units)

    @property
    def textual(self) -> float:
        return _share(self.tokens_lost, self.tokens)

    @property
    def retention(self) -> float:
        return min(_share(self.units_unexplained, self.units), _share(self.tokens_unexplained, self.tokens))


def _share(lost: int, total: int) -> float:
    return max(0.0, 1 - lost / total) if total else 1.0


def tally(doc: Document, changes: Iterable[Change], faulty: Container[Change], eroding: Container[Change]) -> Tally:
    result = Tally(doc.unit_count, tokens.count(doc, 0, len(doc.text)))
    for change in changes:
        size = tokens_lost(change) if change.before and change.before.doc is doc else 0
        units = 0
        if change.kind is Kind.LOST and size:
            units = (change.node.unit.size() if change.whole else 1) - (change.node.parent is None)
        result.units_lost += units
        result.tokens_lost += size
        if change in faulty:
            result.units_unexplained += units
            result.tokens_unexplained += size
        elif change in eroding:
            result.eroded += size - (len(change.new) if change.fresh or not change.new_words else 0)
    return result


def tokens_lost(change: Change) -> int:
    """Marks go with the words around them: they are carried if the words are."""
    if change.kind in (Kind.MOVED, Kind.CARRIED):
        return 0
    if not change.carried or not change.old_words:
        return len(change.old)
    return round(len(change.old) * len(change.missing) / len(change.old_words))
