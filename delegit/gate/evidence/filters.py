"""Records that went because they meet a condition which the instruction states, or that stood twice."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from delegit.diff.changes import Change, Kind
from delegit.diff.hunks import fields
from delegit.diff.match import text_key
from delegit.diff.nodes import Node
from delegit.formats.model import Role
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.datetimes import numeric_dates
from delegit.gate.evidence.mentions import names_field
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import Clause, Stance, terms_of
from delegit.gate.vocabulary import BLANKS, NEGATIONS
from delegit.tuning import TUNING

_SURVIVORS = 2_000  # kept records that a condition is tried on
_CLAUSES = 40
_TWINS = r"(?i)dup|twice|repeat|unique|redundan|doppel|doubl"
_MISSING = r"(?i)\b(?:empty|blank|missing|incomplete|null|na|nan)\b"
_COMPARISON = (
    r"(?i)[<>≤≥]|\b(?:before|after|below|above|under|over|than|since|until|least|most|prior|exceed\w*|onwards?"
    r"|pre|post|later|earlier|older|newer)\b"
)
_COUNTS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_AS_THEY_ARE = {"unchanged", "untouched", "intact", "alone", "as"}
_QUANTITY = r"-?\d+(?:\.\d+)?(?:[-/]\d\d?){0,2}"

Record = dict[str, str]
Condition = Callable[[Record], bool]


def _lost_records(step: Comparison) -> Iterator[tuple[list[Change], list[Node]]]:
    """For each list that lost records: those, and the ones that stayed."""
    lost = (c for c in step.changes if c.kind is Kind.LOST and c.whole and c.role is Role.RECORD and not c.is_remnant)
    for parent, changes in grouped((c for c in lost if c.doc.family != "code"), lambda c: c.node.parent).items():
        assert parent is not None
        stayed = [unit for unit in parent.unit.children if unit in step.alignment.partner and unit.role is Role.RECORD]
        if stayed:
            yield changes, [parent.child(unit) for unit in stayed[:: 1 + len(stayed) // _SURVIVORS]]


def filters(step: Comparison, rulings: Rulings) -> Found:
    """One condition parts the lost records from the kept. A lost record that fails it is left to the other rules."""
    clauses = [c for c in step.instruction.clauses if c.stance is not Stance.FORBIDS or {"only", "but"} & c.stated]
    sends = cache(lambda clause: any(file.old is None and clause.names_path(file.name) for file in step.files))
    for changes, stayed in _lost_records(step):
        if changes[0].doc.family == "prose" and not changes[0].node.unit.table:
            continue
        if any(_keeps_so_many(clause, len(stayed)) for clause in step.instruction.clauses[:_CLAUSES]):
            yield from ((change, Evidence(Ground.MENTIONED, f"{len(stayed)} were to stay")) for change in changes)
        kept, left = [_record(node) for node in stayed], {change: _record(change.node) for change in changes}
        for clause in clauses[:_CLAUSES]:
            for condition, is_exact in _conditions(clause, [*left.values(), *kept], is_sending=sends(clause)):
                if any(map(condition, kept)):
                    continue
                met = [change for change, record in left.items() if condition(record)]
                if len(met) > 1 or (met and clause.stance is Stance.REMOVES):
                    ground = Ground.ASKED_RULE if is_exact and clause.stance is Stance.REMOVES else Ground.MENTIONED
                    yield from ((change, Evidence(ground, "it meets the filter")) for change in met)


def _keeps_so_many(clause: Clause, count: int) -> bool:
    number = "|".join((str(count), *_COUNTS[count : count + 1]))
    pattern = rf"(?i)\b(?:keep|only|just|top|first|last)(?: the| top| first| last)* (?:{number})\b"
    is_prohibition = not (NEGATIONS | _AS_THEY_ARE).isdisjoint(re.findall(r"\w+", clause.sentence.casefold()))
    return not is_prohibition and bool(re.search(pattern, clause.text))


def duplicates(step: Comparison, rulings: Rulings) -> Found:
    """A record went whose twin stays, and the instruction speaks of twins or of the fields that they share."""
    is_plain = any(re.search(_TWINS, clause.text) for clause in step.instruction.orders)
    is_asked = is_plain or any("the same" in clause.text.casefold() for clause in step.instruction.orders)
    for changes, stayed in _lost_records(step) if is_asked else ():
        parent = changes[0].node.parent
        assert parent is not None
        twins = {text_key(parent.doc, unit) for unit in parent.unit.children if unit in step.alignment.partner}
        columns = [name for name in fields(stayed[0]) if any(names_field(c, name) for c in step.instruction.clauses)]
        times = Counter(tuple(map(_record(node).get, columns)) for node in (stayed if columns else ()))
        keys = {key for key, count in times.items() if is_plain or count == 1}
        for change in changes:
            if text_key(change.doc, change.node.unit) in twins:
                yield change, Evidence(Ground.ASKED_RULE, "its twin stays")
            elif tuple(map(_record(change.node).get, columns)) in keys:
                yield change, Evidence(Ground.MENTIONED, f"a record with the same {', '.join(columns)} stays")


def _record(node: Node) -> Record:
    """Values by field, folded; the whole record stands under the empty name."""
    spans = {"": node.span, **fields(node)}
    return {name: node.doc.content[start:end].strip().casefold() for name, (start, end) in spans.items()}


def _conditions(clause: Clause, records: list[Record], *, is_sending: bool) -> Iterator[tuple[Condition, bool]]:
    """Every simple condition that the clause's words allow, and whether it is plainly the one that they state."""
    bounds = re.findall(rf"(?<![\w.]){_QUANTITY}", numeric_dates(clause.text).replace(",", ""))[:4]
    is_range = re.search(_COMPARISON, clause.text) is not None
    is_selection = clause.stance is not Stance.REMOVES or not clause.stated.isdisjoint(("not", "but", "except"))
    for name in sorted({name for record in records[:50] for name in record}):
        values = {record.get(name, "") for record in records} if name else set()
        stated = {v for v in values if len(v) < 80 and (terms := terms_of(v)) & clause.terms and terms <= clause.stated}
        for wanted in [{value} for value in sorted(stated)] + [stated] * (len(stated) > 1):
            if not (is_selection and is_sending):  # what is sent to a new file is not to be dropped
                yield _one_of(name, wanted), not is_selection
            if is_selection and len(wanted) < TUNING.recurs and {"only", "but", "not", "except"} & clause.stated:
                yield _opposite(_one_of(name, wanted)), False
        for bound in bounds if is_range else ():
            for test in (operator.lt, operator.le, operator.gt, operator.ge):
                yield _compared(name, test, _quantity(bound)), False
    if re.search(_MISSING, clause.text):
        yield lambda record: not BLANKS.isdisjoint(record.values()), False


def _one_of(name: str, wanted: set[str]) -> Condition:
    return lambda record: record.get(name) in wanted


def _opposite(condition: Condition) -> Condition:
    return lambda record: not condition(record)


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
