"""The faults that fit a file: a dropped unit, a wrong digit or a flipped condition, away from what was changed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple, get_args

from rapidfuzz.distance import Indel

from delegit.formats.model import Document, Role, Span, Unit

Kind = Literal["dropped unit", "wrong digit", "flipped condition"]
KINDS: tuple[Kind, ...] = get_args(Kind)

NUMBER = r"(?<![\w\\#&%])[0-9]+(?!\w)"

_MARGIN = 3  # lines on either side of a change: the context that a diff shows
_PAIRS = {
    "code": [("==", "!="), ("===", "!=="), ("<=", ">"), (">=", "<"), ("&&", "||")],
    "data": [("true", "false"), ("True", "False"), ("TRUE", "FALSE"), ("yes", "no")],
    "prose": [(verb, f"{verb} not") for verb in ("is", "are", "was", "does", "must", "should", "will")],
}
OPPOSITES = {family: dict(pairs) | {b: a for a, b in pairs} for family, pairs in _PAIRS.items()}
CONDITIONS = {
    "code": r"(?<=\S )(?:[=!]==?|[<>]=|&&|\|\|)(?= \S)",
    "data": rf"(?<![\w./-])(?:{'|'.join(OPPOSITES['data'])})(?![\w./-]| +\w| *[:=])",
    "prose": rf"(?<=\w )(?:{'|'.join(verb for verb, _ in _PAIRS['prose'])})(?: not)?+(?= \w)",
}


class Edit(NamedTuple):
    """`text[start:end]` becomes `new`."""

    start: int
    end: int
    new: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


def wrong_digit(number: str) -> str:
    """Only the first digit changes, so that the fault is never within rounding."""
    return str(int(number[0]) % 9 + 1) + number[1:]


def distant(before: Document, after: Document) -> Callable[[int, int], bool]:
    """A test of whether a span of the result is clear of every changed line, and of the lines around those."""
    lines = after.text.split("\n")
    is_near = [False] * len(lines)
    for run in Indel.opcodes(before.text.split("\n"), lines):
        if run.tag != "equal":
            for line in range(max(0, run.dest_start - _MARGIN), min(len(lines), run.dest_end + _MARGIN)):
                is_near[line] = True
    near_above = [0, *accumulate(is_near)]
    return lambda start, end: near_above[after.line_of(max(start, end - 1))] == near_above[after.line_of(start) - 1]


def edits(kind: Kind, doc: Document, is_distant: Callable[[int, int], bool]) -> list[Edit]:
    """Every fault of one kind in the units that are distant as a whole. Comments, imports and headers are spared."""
    places = list(_distant_units(doc.root, is_distant))
    if kind == "dropped unit":
        return [edit for siblings, index in places if (edit := _without(doc, siblings, index))]
    spans = [span for siblings, index in places for span in siblings[index].own_spans()]
    if kind == "wrong digit":
        return [Edit(*found.span(), wrong_digit(found[0])) for found in _matches(doc, NUMBER, spans)]
    quoted = bytearray(len(doc.text))
    for start, end in doc.literals if doc.family != "data" else ():
        quoted[start:end] = b"\1" * (end - start)
    conditions = (found for found in _matches(doc, CONDITIONS[doc.family], spans) if not quoted[found.start()])
    return [Edit(*found.span(), OPPOSITES[doc.family][found[0]]) for found in conditions]


def _distant_units(parent: Unit, is_distant: Callable[[int, int], bool]) -> Iterator[tuple[Sequence[Unit], int]]:
    """Records and fields, each as its siblings and its place among them."""
    for index, unit in enumerate(parent.children):
        is_content = unit.role in (Role.RECORD, Role.FIELD)
        if is_content and is_distant(unit.start, unit.end):
            yield parent.children, index
        if is_content or unit.role is Role.GROUP:
            yield from _distant_units(unit, is_distant)


def _matches(doc: Document, pattern: str, spans: Sequence[Span]) -> Iterator[re.Match[str]]:
    """Only in content: a cue's or a list item's number is bookkeeping."""
    regex = re.compile(pattern)
    for start, end in spans:
        yield from (m for m in regex.finditer(doc.text, start, end) if doc.content[m.start() : m.end()] == m[0])


def _without(doc: Document, siblings: Sequence[Unit], index: int) -> Edit | None:
    """The unit goes with the separator on one side of it, so that the file stays well formed."""
    unit = siblings[index]
    if not re.search(r"\w", doc.content[unit.start : unit.end]):
        return None
    if index + 1 < len(siblings):
        start, end = unit.start, siblings[index + 1].start
    else:
        start, end = siblings[index - 1].end if index else unit.start, unit.end
    between = doc.content[start : unit.start] + doc.content[unit.end : end]
    return None if re.search(r"\w", between) else Edit(start, end, "")
