"""Read edits as changes of quantity: one number for another, or one date or time for another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from delegit.diff.changes import Change, line_around
from delegit.formats.model import Document, Span
from delegit.formats.tokens import Token, as_number, is_word, text_values
from delegit.frozen import Frozen
from delegit.gate.comparison import grouped
from delegit.gate.datetimes import Moment, moments


class Quantity(Frozen, eq=False):
    changes: list[Change]
    old: float
    new: float
    precision: float  # of the new value as it is written
    slot: Hashable  # the same for like places of like records
    is_time: bool = False


def quantities(edits: list[Change]) -> Iterator[list[Quantity]]:
    """The dates and times that changed, then the plain numbers."""
    times = _times(edits)
    taken = {change for quantity in times for change in quantity.changes}
    numbers = [quantity for change in edits if change not in taken and (quantity := _number(change))]
    finest: dict[Hashable, list[float]] = {}
    for quantity in numbers:
        finest.setdefault(quantity.slot, []).append(quantity.precision)
    usual = {slot: sorted(found)[len(found) // 4] for slot, found in finest.items()}  # trailing zeros may be left off
    yield from filter(None, (times, [replace(q, precision=min(q.precision, usual[q.slot])) for q in numbers]))


def _number(change: Change) -> Quantity | None:
    if not (change.before and change.after and len(change.old_words) == 1 == len(change.new_words)):
        return None
    was, now = (next(token for token in run if is_word(token.value)) for run in (change.old, change.new))
    old, new = _signed(change.before.doc, was), _signed(change.after.doc, now)
    if old is None or new is None:
        return None
    fraction = re.search(r"(?:\.|,(?!\d{3}$))(\d+)$", change.after.doc.content[now.start : now.end])
    return Quantity([change], old, new, 10.0 ** -len(fraction[1]) if fraction else 1.0, _slot(change, was))


def _signed(doc: Document, token: Token) -> float | None:
    number, lead = as_number(token.value), doc.content[max(0, token.start - 2) : token.start]
    return -number if number and lead.endswith("-") and not lead[:-1].isalnum() else number


def _slot(change: Change, token: Token) -> Hashable:
    if change.field:
        return change.field
    lead = line_around(change.doc.content, token.start, token.end)[0]
    before = [value for value in text_values(lead) if value != "-"]
    return before[-1] if before and before[-1] in "$€£¥" else (len(lead.split()), "." in token.value)


def _times(edits: list[Change]) -> list[Quantity]:
    """Day and month may be read either way round, so all are read in the way that most agree on."""
    found: list[tuple[Moment, Moment, list[Change]]] = []
    figures = (
        change for change in edits if any(char.isdigit() for char in change.old_text[:40] + change.new_text[:40])
    )
    for (before, after), changes in grouped(figures, lambda change: (change.before, change.after)).items():
        assert before is not None and after is not None
        was, now = moments(before.doc, before.span), moments(after.doc, after.span)
        for old, new in zip(was, now, strict=True) if len(was) == len(now) and len(was) * len(changes) < 10**5 else ():
            if inside := [change for change in changes if _within(change, old.span, new.span)]:
                found.append((old, new, inside))
    votes = Counter(
        (a, b, round(y - x, 3))
        for old, new, _ in found
        for a, x in old.readings.items()
        for b, y in new.readings.items()
    )
    orders = [(a, b) for (a, b, _), _ in sorted(votes.items(), key=lambda vote: (-vote[1], abs(vote[0][2])))]
    times = []
    for old, new, inside in found:
        if order := next(((a, b) for a, b in orders if a in old.readings and b in new.readings), None):
            precision = 0.002 if new.readings[order[1]] % 1 or old.readings[order[0]] % 1 else 0.5
            slot = inside[0].column, order[0] == "time"
            times.append(Quantity(inside, old.readings[order[0]], new.readings[order[1]], precision, slot, True))
    return times


def _within(change: Change, old: Span, new: Span) -> bool:
    runs = ((change.old, old), (change.new, new))
    return all(start <= token.start and token.end <= end for run, (start, end) in runs for token in run)


def unchanged_like(change: Change) -> bool:
    """Whether a figure other than zero stands right beside a change."""
    lead, trail = line_around(change.doc.content, *change.old_span, reach=16)
    return re.search(r"[1-9][\d.,]*\W*$", lead) is not None or re.match(r"\W*[\d.,]*[1-9]", trail) is not None
