"""Records that went because they meet a condition which the instruction states."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator

from delegit.formats.model import Role
from delegit.formats.tokens import is_word, values
from delegit.gate.changes import Change, Kind
from delegit.gate.hunks import fields
from delegit.gate.moments import numeric_dates
from delegit.gate.nodes import Node
from delegit.gate.request import Clause
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import BLANKS, FIELD_NOUNS, SUBJECTS, Action

_SURVIVORS = 2_000  # kept records that a condition is tried on
_QUANTITY = r"-?\d+(?:\.\d+)?(?:[-/]\d\d?){0,2}"

Record = dict[str, str]
Condition = Callable[[Record], bool]


def filtered(step: Step) -> Iterator[tuple[Change, str]]:
    """One condition parts the lost records from the kept. A lost record that fails it is the exception."""
    asking = step.request.asking(Action.REMOVE, Action.SELECT, Action.UNKNOWN)
    clauses = [c for c in asking if c.action is Action.SELECT or not (c.points_at_one and c.nouns - FIELD_NOUNS)]
    lost = [c for c in step.unexplained(Kind.LOST) if c.whole and c.role is Role.RECORD and c.doc.family != "code"]
    for parent, changes in grouped(lost if clauses else [], lambda change: change.node.parent).items():
        assert parent is not None
        stayed = [unit for unit in parent.unit.children if unit in step.alignment.partner and unit.role is Role.RECORD]
        if len(changes) < 2 or not stayed:
            continue
        kept = [_record(parent.child(unit)) for unit in stayed[:: 1 + len(stayed) // _SURVIVORS]]
        left = {change: _record(change.node) for change in changes}
        conditions = [
            c for clause in clauses for c in _conditions(clause, [*left.values(), *kept]) if not any(map(c, kept))
        ]
        met = {change for change, record in left.items() if any(condition(record) for condition in conditions)}
        if 2 * len(met) >= len(left) and len(met) > 1:
            for change in changes:
                if change in met:
                    yield change, "it meets the filter"
                elif len(clauses) == 1 == len(clauses[0].objects):
                    change.objection = "it does not meet the filter"


def _record(node: Node) -> Record:
    """Values by field, folded; the whole record stands under the empty name."""
    spans = {"": node.span, **fields(node)}
    return {name: node.doc.content[start:end].strip().casefold() for name, (start, end) in spans.items()} | {
        "\0": " ".join(value.casefold() for value in values(node.doc, *node.span) if is_word(value))
    }


def _conditions(clause: Clause, records: list[Record]) -> Iterator[Condition]:
    """Every simple condition that can be built from the clause's words, and its opposite."""
    names = sorted({name for record in records[:50] for name in record} - {"\0"})
    simple: list[Condition] = []
    is_range = not clause.terms.isdisjoint(SUBJECTS["comparison"]) or re.search("[<>≤≥]", clause.text)
    bounds = re.findall(rf"(?<![\w.]){_QUANTITY}", numeric_dates(clause.text).replace(",", "")) if is_range else []
    for name in names:
        stated = {
            v for v in {r.get(name, "") for r in records} if v and set(re.findall(r"[\w.]+", v)) <= _written(clause)
        }
        simple += [_OneOf(name, {value}) for value in stated] + [_OneOf(name, stated)] * (len(stated) > 1)
        for bound in bounds:
            simple += [_compared(name, test, _quantity(bound)) for test in (operator.lt, operator.le)]
    if clause.terms & SUBJECTS["empty"]:
        yield lambda record: not BLANKS.isdisjoint(record.values())
    if clause.action is Action.SELECT:
        simple += [_holding(clause.subject.terms)] + [_holding(phrase.terms) for phrase in clause.objects]
    for condition in simple:
        yield condition
        if clause.action is Action.SELECT or not isinstance(condition, _OneOf) or "not" in clause.terms:
            yield lambda record, test=condition: not test(record)  # type: ignore[misc]


def _written(clause: Clause) -> set[str]:
    return {*clause.terms, *re.findall(r"[\w.]+", clause.text.casefold())}


class _OneOf:
    def __init__(self, name: str, wanted: set[str]) -> None:
        self.name, self.wanted = name, wanted

    def __call__(self, record: Record) -> bool:
        return record.get(self.name) in self.wanted


def _holding(terms: frozenset[str]) -> Condition:
    return lambda record: not terms.isdisjoint(record["\0"].split())


def _quantity(text: str) -> tuple[float, ...]:
    """A number, or the parts of a date."""
    return tuple(float(part) for part in re.split(r"(?<=\d)[-/]", text))


def _compared(
    name: str, test: Callable[[tuple[float, ...], tuple[float, ...]], bool], bound: tuple[float, ...]
) -> Condition:
    def condition(record: Record) -> bool:
        found = re.search(_QUANTITY, record.get(name, "").replace(",", "."))
        return found is not None and test(_quantity(found[0])[: len(bound)], bound)

    return condition
