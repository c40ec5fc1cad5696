"""Choose one fault for a commit, in a file that it modified."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice
from random import Random

from rapidfuzz.distance import Postfix, Prefix

from delegit.bench.faults import KINDS, Kind, distant, edits
from delegit.bench.office import damaged_packages
from delegit.formats.model import Document
from delegit.formats.registry import read
from delegit.formats.storage import as_stored, encode, with_line_ends_of
from delegit.gate import Policy
from delegit.steps.secrets import scrubbed

_TRIES = 12  # places for one kind of fault in one file; each costs a reading of the file
_QUOTED = 200  # characters


@dataclass(frozen=True, slots=True)
class Fault:
    """`before` and `after` are the lines that it touches, as the commit has them and with the fault."""

    kind: Kind
    path: str
    line: int
    before: str
    after: str


def plant(files: Mapping[str, tuple[bytes, bytes]], policy: Policy, rng: Random) -> tuple[Fault, bytes] | None:
    """A fault and its file's new content, given both versions of each file. None where there is no place for one.

    The kind is drawn first, so that the many digits of one table do not crowd out the other kinds.
    """

    def reading(path: str, data: bytes, like: Document | None = None) -> Document | None:
        rule = policy.rule_for(path)
        return read(path, data, format=rule.format, record=rule.record, like=like)

    @cache
    def opened(path: str) -> tuple[Document, Callable[[int, int], bool]] | None:
        before = reading(path, files[path][0])
        after = before and reading(path, files[path][1], before)
        return (after, distant(before, after)) if before and after else None

    for kind in rng.sample(KINDS, len(KINDS)):
        for path in rng.sample(sorted(files), len(files)):
            if not (found := opened(path)):
                continue
            (doc, is_distant), data = found, files[path][1]
            ways = damaged_packages(kind, data, rng) if doc.extracted else _damaged(kind, data, doc, is_distant, rng)
            for damaged in islice(ways, _TRIES):
                twin = reading(path, damaged, doc)
                if twin and _is_well_formed(twin, doc) and (fault := _described(kind, doc, twin, is_distant)):
                    return fault, damaged
    return None


def _damaged(
    kind: Kind, data: bytes, doc: Document, is_distant: Callable[[int, int], bool], rng: Random
) -> Iterator[bytes]:
    """The file with one fault, for each place in a random order, and with every other byte as it was."""

    def saved(text: str) -> bytes:
        if doc.storage.newline == "mixed":
            text = with_line_ends_of(as_stored(data, doc.storage), text, keeps_returns=True)
        return encode(text, doc.storage)

    try:
        if saved(doc.text) != data:
            return
    except UnicodeEncodeError:
        return
    places = edits(kind, doc, is_distant)
    rng.shuffle(places)
    yield from (saved(edit.applied(doc.text)) for edit in places)


def _is_well_formed(twin: Document, doc: Document) -> bool:
    """Broken syntax would be too easy to find."""
    return len(twin.errors) <= len(doc.errors) and bool(twin.fallback) == bool(doc.fallback)


def _described(kind: Kind, doc: Document, twin: Document, is_distant: Callable[[int, int], bool]) -> Fault | None:
    """None unless the text differs, and only far from the commit's own changes."""
    old, new = doc.text.split("\n"), twin.text.split("\n")
    first = Prefix.similarity(old, new)
    same_tail = Postfix.similarity(old[first:], new[first:])
    was, now = ("\n".join(lines[first : len(lines) - same_tail]) for lines in (old, new))
    start = sum(len(line) + 1 for line in old[:first])
    if was.split() == now.split() or not is_distant(start, start + len(was)):
        return None
    was, now = scrubbed((was, now))
    skipped = max(0, Prefix.similarity(was, now) - _QUOTED // 2)
    return Fault(kind, doc.path, first + 1, *(text[skipped:].strip()[:_QUOTED] for text in (was, now)))
