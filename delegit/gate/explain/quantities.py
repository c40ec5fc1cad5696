"""One rule covers a change of numbers everywhere: a rate, an offset, rounding, renumbering, a date format."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from delegit.formats.model import Role, Span
from delegit.formats.tokens import as_number
from delegit.gate.changes import Change, Kind
from delegit.gate.explain.systematic import is_column_named
from delegit.gate.moments import moments
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import Action

_MAJORITY = 0.6  # of the changed values must follow a rule for it to be one
_SURE = 0.9  # and this many for an exception to count where no arithmetic was asked for
_SAMPLE = 40


class Shift(NamedTuple):
    change: Change
    old: float
    new: float
    decimals: int


Formula = Callable[[float], float]


def arithmetic(step: Step) -> Iterator[tuple[Change, str]]:
    """Values were multiplied, shifted or rounded alike. One that came out otherwise is the exception."""
    request = step.request
    is_asked = bool(request.asking(Action.COMPUTE, Action.CONVERT)) or request.speaks_of("round")
    edits = step.unexplained(Kind.EDITED)
    for (_, name), changes in grouped(edits, lambda change: (change.doc.path, change.field)).items():
        shifts = [shift for change in changes if (shift := _shift(change))]
        is_named = name is not None and any(is_column_named(name, clause) for clause in request.clauses)
        is_stated = (
            len(step.files) == 1
            and request.is_terse
            and len({shift.old for shift in shifts}) > 1
            and changes[0].doc.family != "code"
        )
        is_column = name is not None and changes[0].doc.family == "data" and not request.is_narrow
        if not shifts or not (is_asked or is_named or is_stated or is_column):
            continue
        decimals = Counter(shift.decimals for shift in shifts)
        precision = max(places for places, count in decimals.items() if count >= len(shifts) / 10 or count > 2)
        sample = shifts[:: 1 + len(shifts) // _SAMPLE]
        options = list(_stated(request.numbers)) if is_asked or is_named or is_stated else []
        options += [("rounded", lambda x: x)] * request.speaks_of("round")
        if len({shift.old for shift in shifts}) >= 3 and (is_asked or is_named or is_column):
            options += _fitted(sample)
        if not options:
            continue
        why, formula = max(options, key=lambda option: sum(_follows(s, option[1], precision) for s in sample))
        following = {shift.change for shift in shifts if _follows(shift, formula, precision)}
        if len(following) >= _MAJORITY * len(shifts):
            yield from ((change, "the unit in the heading follows") for change in changes if change.role is Role.HEADER)
            for shift in shifts:
                if shift.change in following:
                    yield shift.change, f"{why} throughout"
                elif (
                    len(following) > 1
                    and request.is_terse
                    and (is_asked or request.numbers or len(following) >= _SURE * len(shifts))
                ):
                    shift.change.objection = f"the other values were {why}"


def _shift(change: Change) -> Shift | None:
    if not (change.before and change.after and len(change.old_words) == 1 == len(change.new_words)):
        return None
    numbers = []
    for doc, run in ((change.before.doc, change.old), (change.after.doc, change.new)):
        token = next(token for token in run if token.value[0].isalnum() or token.value[0] == "_")
        if (number := as_number(token.value)) is None:
            return None
        lead = doc.content[max(0, token.start - 2) : token.start]
        numbers.append(-number if lead.endswith("-") and not lead[:-1].isalnum() else number)
    fraction = re.search(r"[.,](\d+)$", doc.content[token.start : token.end])
    return Shift(change, numbers[0], numbers[1], len(fraction[1]) if fraction else 0)


def _follows(shift: Shift, formula: Formula, precision: int) -> bool:
    error = abs(formula(shift.old) - shift.new)
    return error <= 0.5001 * 10.0 ** -max(precision, shift.decimals) + 1e-12 * abs(shift.new)


def _linear(rate: float, offset: float = 0) -> tuple[str, Formula]:
    parts = [f"multiplied by {rate:.6g}"] * (rate != 1) + [f"shifted by {offset:.6g}"] * (offset != 0)
    return " and ".join(parts), lambda x: x * rate + offset


def _stated(numbers: list[float]) -> Iterator[tuple[str, Formula]]:
    for n in filter(None, numbers[:8]):
        yield from (_linear(rate) for rate in (n, 1 / n, 1 + n / 100, 1 - n / 100))
        yield from (_linear(1, n), _linear(1, -n))


def _fitted(sample: list[Shift]) -> Iterator[tuple[str, Formula]]:
    """Rules read off the values: the largest give the most exact rate."""
    ranked = sorted(sample, key=lambda shift: abs(shift.old))
    low, high = ranked[:3], ranked[-3:]
    yield from (_linear(1, shift.new - shift.old) for shift in high)
    lines = [(shift.new / shift.old, 0.0) for shift in high if shift.old]
    middle = sorted((shift for shift in sample if shift.old), key=lambda shift: shift.new / shift.old)
    middle = middle[len(middle) // 5 : len(middle) - len(middle) // 5]
    if total := sum(abs(shift.old) for shift in middle):
        lines.append((sum(abs(shift.new) for shift in middle) / total, 0.0))
    for a, b in zip(low, high, strict=True):
        if a.old != b.old and len(sample) > 4:
            rate = (b.new - a.new) / (b.old - a.old)
            lines.append((rate, a.new - rate * a.old))
    for rate, offset in lines:
        for digits in (2, 3, 4, 5, 6, 15) if rate else ():
            yield _linear(float(f"{rate:.{digits}g}"), float(f"{offset:.{digits}g}"))


def renumbering(step: Step) -> Iterator[tuple[Change, str]]:
    """Entries came, went or moved, and their running numbers were counted again."""
    is_asked = bool(step.request.asking(Action.COMPUTE, Action.ORDER, Action.MOVE, Action.SPLIT, Action.MERGE))
    if not is_asked and not any(change.kind is not Kind.EDITED for change in step.changes):
        return
    edits = (c for c in step.unexplained(Kind.EDITED) if c.after and len(c.old) == 1 == len(c.new))
    counters = (
        c for c in edits if c.old[0].value.isdecimal() and c.new[0].value.isdecimal() and len(c.new[0].value) < 10
    )
    for changes in grouped(counters, lambda c: (c.place, c.field, _lead(c))).values():
        changes.sort(key=lambda change: change.new_span)
        runs = groupby(enumerate(changes), lambda item: int(item[1].new[0].value) - item[0])
        for run in ([change for _, change in items] for _, items in runs):
            offsets = {int(change.new[0].value) - int(change.old[0].value) for change in run}
            if len(run) > 2 or (len(offsets) == 1 and (len(run) == 2 or _closes_gap(step, run[0], offsets.pop()))):
                yield from ((change, "renumbered") for change in run)


def _closes_gap(step: Step, change: Change, offset: int) -> bool:
    """A lone number counts as a running one if the unit before it came or went, and has the number next below."""
    node, lower = (change.before, change.new[0]) if offset < 0 else (change.after, change.old[0])
    if node is None or node.parent is None or abs(offset) != 1:
        return False
    earlier = [unit for unit in node.parent.unit.children if unit.end <= node.unit.start][-1:]
    return any(u not in step.alignment.partner and lower.value in node.parent.child(u).words[:2] for u in earlier)


def _lead(change: Change) -> str:
    """The word before a number, which tells one series from another."""
    assert change.place is not None and change.after is not None
    start = change.new[0].start
    found = re.search(r"[^\W\d]*\W*$", change.place.content[max(change.after.unit.start, start - 20) : start])
    return "" if change.field or not found else found[0].strip()


def dates_and_times(step: Step) -> Iterator[tuple[Change, str]]:
    """Dates were written another way, or times were all shifted alike."""
    request = step.request
    is_shift = bool(request.asking(Action.COMPUTE, Action.MOVE, Action.ADD)) and request.speaks_of("dates")
    is_shift = is_shift or bool(request.asking(Action.COMPUTE))
    if not (is_shift or request.speaks_of("dates") or request.asking(Action.FORMAT, Action.CONVERT)):
        return
    found: list[tuple[set[tuple[str, float]], list[Change]]] = []
    edits = (c for c in step.changes if c.kind is Kind.EDITED and c.role is not Role.IMPORT)
    for changes in grouped(edits, lambda change: change.site).values():
        before, after = changes[0].before, changes[0].after
        assert before is not None and after is not None
        was, now = moments(before.doc, before.span), moments(after.doc, after.span)
        for old, new in zip(was, now, strict=True) if len(was) == len(now) else ():
            inside = [c for c in changes if _within(c, old.span, new.span)]
            offsets = {(f"{a}>{b}", round(y - x, 3)) for a, x in old.readings.items() for b, y in new.readings.items()}
            if inside:
                found.append((offsets, inside))
    votes = Counter(offset for offsets, _ in found for offset in sorted(offsets) if is_shift or offset[1] == 0)
    if votes:
        rule, count = votes.most_common(1)[0]
        shift = rule[1]
        for offsets, inside in found if shift == 0 or count >= max(2, _MAJORITY * len(found)) else ():
            if rule in offsets or any(o == shift and order not in _ruled_out(rule[0]) for order, o in offsets):
                yield from ((change, "shifted alike" if shift else "the same date or time") for change in inside)
            else:
                for change in inside:
                    change.objection = "the other dates and times follow one rule"


def _ruled_out(order: str) -> set[str]:
    """The readings with day and month the other way round."""
    old, new = order.split(">")
    swap = {"dmy": "mdy", "mdy": "dmy"}
    return {f"{swap.get(old, old)}>{new}", f"{old}>{swap.get(new, new)}"}


def _within(change: Change, old: Span, new: Span) -> bool:
    runs = ((change.old, old), (change.new, new))
    return all(start <= token.start and token.end <= end for run, (start, end) in runs for token in run)
