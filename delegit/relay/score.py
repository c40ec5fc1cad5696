"""Score documents against their originals. Unlike the gate, this knows of no instruction and excuses nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from delegit.diff.changes import Change, Kind
from delegit.diff.match import align
from delegit.diff.nodes import Node
from delegit.diff.unit_diff import differences
from delegit.formats.model import Document, Role, Span, Unit
from delegit.formats.registry import read
from delegit.formats.tokens import count, tokens

_BYTES_PER_TOKEN = 4  # what a binary file weighs beside text


class Score(NamedTuple):
    """Counts of tokens. Each original token is kept, lost or altered."""

    kept: int = 0
    lost: int = 0
    altered: int = 0
    invented: int = 0

    @property
    def value(self) -> float:
        return self.kept / sum(self) if any(self) else 1.0

    @property
    def deletion(self) -> float:
        return self.lost / max(sum(self), 1)

    @property
    def corruption(self) -> float:
        return (self.altered + self.invented) / max(sum(self), 1)


def score(originals: Mapping[str, bytes], documents: Mapping[str, bytes]) -> Score:
    """Each file is compared with the original of the same name, so content left in another file has not come back."""
    files = [_score_file(path, originals.get(path), documents.get(path)) for path in {*originals, *documents}]
    return Score(*map(sum, zip(*files, strict=True)))


def _score_file(path: str, original: bytes | None, result: bytes | None) -> Score:
    old = None if original is None else read(path, original)
    new = None if result is None else read(path, result, like=old)
    size = _size(old, original)
    if original == result:
        return Score(kept=size)
    if original is None:
        return Score(invented=_size(new, result))
    if not result:
        return Score(lost=size)
    if old and new and bool(old.fallback) != bool(new.fallback):  # both must be cut the same way
        old = read(path, original, format="generic")
        new = read(path, result, format="generic", like=old)
    if old is None or new is None:
        return Score(altered=size)
    return _score_changes(old, differences(align([old], [new])))


def _size(document: Document | None, data: bytes | None) -> int:
    if document is not None:
        return count(document, 0, len(document.text))
    return 0 if data is None else len(data) // _BYTES_PER_TOKEN + 1


def _score_changes(original: Document, changes: list[Change]) -> Score:
    """Marks the original character by character, so that a token which two changes touch counts once."""
    kept, lost, altered = range(3)
    fate = bytearray(len(original.text))
    invented = 0

    def mark(spans: list[Span], how: int) -> None:
        for start, end in spans:
            fate[start:end] = bytes([how]) * (end - start)

    for spoilt in dict.fromkeys(change.node.record for change in changes if _spoils_its_record(change)):
        mark(_without_inner_records(spoilt), altered)
    mark([change.old_span for change in changes if change.kind is Kind.MOVED], altered)
    for change in changes:
        spans, replaced = [(token.start, token.end) for token in change.old], len(change.new)
        mark(spans[:replaced], altered)
        mark(spans[replaced:], lost)
        invented += max(0, replaced - len(spans))
    fates = Counter(fate[token.start] for token in tokens(original, [(0, len(original.text))]))
    return Score(fates[kept], fates[lost], fates[altered], invented)


def _spoils_its_record(change: Change) -> bool:
    """A transaction with a wrong amount is a wrong transaction, however many of its words are right."""
    if change.kind is not Kind.EDITED or not change.old_words or not change.new_words:
        return False
    return change.doc.family == "data" or any(word[0].isdigit() for word in change.old_words)


def _without_inner_records(record: Node) -> list[Span]:
    spans: list[Span] = []
    units: list[Unit] = [record.unit]
    while units:
        unit = units.pop()
        spans += unit.own_spans()
        units += [child for child in unit.children if child.role is Role.FIELD and record.role is not Role.GROUP]
    return spans
