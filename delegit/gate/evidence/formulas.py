"""Figures that were all computed alike: by a rate, an offset, rounding, a new format of date, or counting."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from delegit.diff.changes import Change, Kind
from delegit.diff.slots import shape
from delegit.formats.model import Role
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.mentions import names_field
from delegit.gate.evidence.places import is_logic
from delegit.gate.evidence.quantities import Quantity, quantities, unchanged_like
from delegit.gate.evidence.upkeep import is_version
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import Stance
from delegit.tuning import TUNING

_SAMPLE = 40
_RULES = 4  # formulas in one file, as for several currencies


class Formula(NamedTuple):
    rate: float = 1
    offset: float = 0
    is_stated: bool = False

    def __str__(self) -> str:
        parts = [f"multiplied by {self.rate:.6g}"] * (self.rate != 1) + [f"shifted by {self.offset:.6g}"] * bool(
            self.offset
        )
        return " and ".join(parts) or "rounded or written another way"

    def fits(self, quantity: Quantity) -> bool:
        error = abs(quantity.old * self.rate + self.offset - quantity.new)
        return error <= 0.5001 * quantity.precision + 1e-12 * abs(quantity.new)


def formulas(step: Comparison, rulings: Rulings) -> Found:
    edits = (change for change in step.changes if change.kind is Kind.EDITED and change.role is not Role.IMPORT)
    edits = (change for change in edits if rulings[change].ground is Ground.NONE and not change.is_reshaped)
    edits = (change for change in edits if change.column or change.doc.family == "prose" or not is_version(change))
    for changes in grouped(edits, step.family).values():
        for found in quantities(changes):
            yield from _judge(step, found, changes)


def _judge(step: Comparison, found: list[Quantity], edits: list[Change]) -> Found:
    """Fit the few formulas that account for most figures, then hold every figure in a like place to them."""
    following: dict[Quantity, Formula] = {}
    rest = found
    for _ in range(_RULES):
        options = [_best(step, group) for group in [rest, *_by_slot(rest).values()][:20] if group]
        formula, count = max(options, key=lambda option: option[1], default=(Formula(), 0))
        if not count:
            break
        following |= {quantity: formula for quantity in rest if formula.fits(quantity)}
        rest = [quantity for quantity in rest if quantity not in following]
    for members in _by_slot(found).values():
        done = [quantity for quantity in members if quantity in following]
        is_rule = len(done) >= max(2, TUNING.majority * len(members)) or len(done) == len(found)
        if not is_rule:
            ground = Ground.RULE if edits[0].doc.family == "prose" else Ground.HINTED
            yield from ((c, Evidence(ground, str(following[q]))) for q in done for c in q.changes)
            continue
        used = Counter(following[quantity] for quantity in done)
        formula = used.most_common(1)[0][0]
        is_asked = len(used) == 1 and (formula.is_stated or (formula == Formula() and _is_respelt_date(step, done[0])))
        for quantity in members:
            if quantity in following:
                ground = Ground.ASKED_RULE if is_asked else Ground.RULE
                evidence = Evidence(ground, f"{following[quantity]} throughout", is_computed=True)
            elif _is_exception(quantity, [q for q in members if q not in following], formula, len(done)):
                evidence = Evidence(Ground.EXCEPTION, f"the other {len(done)} were {formula}")
            else:
                continue
            yield from ((change, evidence) for change in quantity.changes)
    columns = {quantity.changes[0].column for quantity in following}
    for change in (change for change in edits if change.role is Role.HEADER and change.column in columns - {None}):
        yield change, Evidence(Ground.RELATED, "the heading follows its column")
    if following:
        yield from _left_unconverted(following, edits)


def _is_exception(quantity: Quantity, odd: list[Quantity], formula: Formula, followers: int) -> bool:
    """It alone departs from a formula, or it traded values with another. A mere shift may be a coincidence."""
    is_traded = len(odd) == 2 and formula.fits(replace(odd[0], new=odd[1].new))
    is_sure = formula.is_stated or quantity.is_time or (formula.offset == 0 and followers > 2 * TUNING.recurs)
    return (len(odd) == 1 or is_traded) and is_sure and quantity.changes[0].doc.family == "data"


def _is_respelt_date(step: Comparison, quantity: Quantity) -> bool:
    return quantity.is_time and any(
        re.search(r"(?i)date|time|iso|format|convert", c.text) for c in step.instruction.orders
    )


def _by_slot(found: list[Quantity]) -> dict[Hashable, list[Quantity]]:
    slots: dict[Hashable, list[Quantity]] = defaultdict(list)
    for quantity in found:
        slots[quantity.slot].append(quantity)
    return slots


def _best(step: Comparison, group: list[Quantity]) -> tuple[Formula, int]:
    """The formula that most of a group follow, and about how many do. One that is not stated needs more."""
    sample = group[:: 1 + len(group) // _SAMPLE]
    field = group[0].changes[0].field
    is_named = field is not None and any(names_field(clause, field) for clause in step.instruction.orders)
    best = Formula(), 0
    for formula in (*_stated(step, sample[0].is_time), *_fitted(sample)):
        fitting = [quantity for quantity in sample if formula.fits(quantity)]
        needed = (1 if is_named else 2) if formula.is_stated else 1 if formula == Formula() else TUNING.recurs
        is_enough = len(fitting) >= needed and len({quantity.old for quantity in fitting}) >= min(needed, 2)
        if formula == Formula() and not sample[0].is_time:
            is_enough = len(fitting) >= TUNING.recurs
        if is_enough and (count := len(fitting) * len(group) // len(sample)) > best[1]:
            best = formula, count
    return best


def _stated(step: Comparison, is_time: bool) -> Iterator[Formula]:
    yield Formula()
    numbers = [number for number in step.instruction.numbers[:12] if number]
    numbers += [2.0] * bool(re.search(r"(?i)\b(?:doubl|halve)", step.instruction.text))
    for n in numbers:
        yield from (Formula(rate, 0, True) for rate in (n, 1 / n, 1 + n / 100, 1 - n / 100) if rate != 1)
        units = (0.001, 1, 60, 3600, 86_400) if is_time else (1,)
        yield from (Formula(1, sign * n * unit, True) for sign in (1, -1) for unit in units)
    yield from (Formula(a / b, 0, True) for a in numbers[:4] for b in numbers[:4] if a != b)


def _fitted(sample: list[Quantity]) -> Iterator[Formula]:
    """Formulas read off the values: the largest give the most exact rate."""
    ranked = sorted(sample, key=lambda quantity: abs(quantity.old))
    low, high = ranked[:3], ranked[-3:]
    yield from (Formula(1, offset) for offset, _ in Counter(round(q.new - q.old, 9) for q in sample).most_common(2))
    lines = [(quantity.new / quantity.old, 0.0) for quantity in high if quantity.old]
    middle = sorted((quantity for quantity in sample if quantity.old), key=lambda quantity: quantity.new / quantity.old)
    middle = middle[len(middle) // 5 : len(middle) - len(middle) // 5]
    if total := sum(abs(quantity.old) for quantity in middle):
        lines.append((sum(abs(quantity.new) for quantity in middle) / total, 0.0))
    for a, b in zip(low, high, strict=True):
        if a.old != b.old and len({quantity.old for quantity in sample}) > 4:
            rate = (b.new - a.new) / (b.old - a.old)
            lines.append((rate, a.new - rate * a.old))
    for rate, offset in lines:
        for digits in (2, 3, 4, 5, 6, 15) if rate else ():
            yield Formula(float(f"{rate:.{digits}g}"), float(f"{offset:.{digits}g}"))


def _left_unconverted(following: dict[Quantity, Formula], edits: list[Change]) -> Found:
    """The unit changed beside every figure that was converted, and beside one that was not."""
    converted = {change for quantity in following for change in quantity.changes}
    lines = {(change.doc, change.base_line) for change in edits if change.is_fact}
    others = (
        change for change in edits if change not in converted and not change.is_fact and change.old and change.new
    )
    for members in grouped(others, lambda change: (change.old_text, change.new_text)).values():
        alone = [change for change in members if (change.doc, change.base_line) not in lines]
        if len(alone) == 1 and len(members) > TUNING.recurs and unchanged_like(alone[0]):
            why = f"its figure is unchanged, and the others were {next(iter(following.values()))}"
            yield alone[0], Evidence(Ground.EXCEPTION, why)


def counters(step: Comparison, rulings: Rulings) -> Found:
    """Running numbers were written, or counted again. One that repeats its neighbour is the exception."""
    for changes in grouped((change for change in step.changes if _counts_on(change)), step.family).values():
        has_cause = len(changes) > 1 or any(c.kind is not Kind.EDITED for c in step.by_path[changes[0].doc.path])
        is_proof = step.family(changes[0]) in step.rearranged and len(changes) > 1
        evidence = Evidence(Ground.FOLLOWS if is_proof else Ground.RULE, "numbered in order")
        yield from ((change, evidence) for change in changes if has_cause)
    if step.instruction.asks_for("numbering", ""):
        labels = (c for c in step.changes if not c.old and re.fullmatch(r"\d+[.:)]", c.new_text))
        yield from ((change, Evidence(Ground.RELATED, "numbers were asked for")) for change in labels)
    series: dict[Hashable, list[tuple[int, Change]]] = defaultdict(list)
    for change in step.changes:
        if change.after and 0 < len(change.new_words) <= 4 and change.role is not Role.HEADER:
            text = " ".join(token.value for token in change.new)
            if len(numbers := re.findall(r"\d+", text)) == 1 and len(numbers[0]) < 10:
                lead = "" if change.field else re.sub(r"(?s).*?([^\W\d]*)\W*$", r"\1", _lead(change))
                series[change.place, change.field, lead, shape(text)].append((int(numbers[0]), change))
    for members in series.values():
        members.sort(key=lambda member: member[1].new_span)
        numbers = sorted(number for number, _ in members)
        in_order = all(b[0] == a[0] + 1 for a, b in pairwise(members))
        is_renumbering = all(len(change.old) == 1 and change.old[0].value.isdecimal() for _, change in members)
        if len(members) >= TUNING.recurs and in_order:
            is_asked = all(not c.old and len(c.new) <= 6 for _, c in members) and step.instruction.asks_for(
                "numbering", ""
            )
            ground = Ground.FOLLOWS if (is_renumbering or is_asked) and numbers[0] <= 1 else Ground.RULE
            yield from ((change, Evidence(ground, "numbered in order")) for _, change in members)
        elif len(members) > TUNING.recurs and len(set(numbers)) == len(numbers) - 1 and not is_logic(members[0][1]):
            twice = next(a for a, b in pairwise(numbers) if a == b)
            if numbers[-1] - numbers[0] == len(numbers) - 1:
                change = [change for number, change in members if number == twice][-1]
                yield change, Evidence(Ground.EXCEPTION, f"the others are numbered in order, and {twice} stands twice")


def stripped_numbers(step: Comparison, rulings: Rulings) -> Found:
    """Running numbers went from the starts of lines, under an order to remove numbers."""
    if any(
        clause.stance is Stance.REMOVES and re.search(r"(?i)\bnumber", clause.text)
        for clause in step.instruction.orders
    ):
        labels = [
            c
            for c in step.changes
            if c.kind is Kind.EDITED and not c.new and re.fullmatch(r"[A-Z]?\d{1,6}[.)]?", c.old_text)
        ]
        for changes in grouped(labels, lambda change: (change.doc, shape(change.old_text))).values():
            numbers = [int(re.sub(r"\D", "", change.old_text)) for change in changes]
            if len(numbers) >= TUNING.recurs and numbers == list(range(1, len(numbers) + 1)):
                yield from ((change, Evidence(Ground.ASKED_RULE, "running numbers were removed")) for change in changes)


def _counts_on(change: Change) -> bool:
    """Whether a whole number became the one after that in the same place of the line above, or 1 at the top."""
    if change.after is None or len(change.old) != 1 or len(change.new) != 1 or change.doc.family == "code":
        return False
    token, text = change.new[0], change.after.doc.text
    if not (token.value.isdecimal() and change.old[0].value.isdecimal() and len(token.value) < 10):
        return False
    start = text.rfind("\n", 0, token.start) + 1
    index, end = len(re.findall(r"[\w.-]+", text[start : token.start])), text.find("\n", token.end)
    lines = (
        text[max(0, start - 300) : start].splitlines()[-1:] or [""],
        text[end + 1 : end + 300].splitlines()[:1] or [""],
    )
    above, below = ("".join(re.findall(r"[\w.-]+", line[0])[index : index + 1]) for line in lines)
    return index <= 1 and (above == str(int(token.value) - 1) or (token.value == "1" and below == "2"))


def _lead(change: Change) -> str:
    assert change.after is not None
    start = change.new[0].start
    return change.after.doc.content[max(0, start - 20) : start].rpartition("\n")[2]
