"""A mend is the edit that undoes one piece of damage, in whichever version of a file it has been carried to."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from delegit.diff.nodes import Node
from delegit.formats.model import Document, Span
from delegit.gate import File, Finding


class Obstacle(NamedTuple):
    """Why a mend cannot be applied. `reason` goes on from the name of a step: "... rewrote the text around it"."""

    step: str
    reason: str


class Unclear(Exception):
    """A step leaves the place or the wording of a mend in doubt. The argument is an obstacle's reason."""


@dataclass(frozen=True, slots=True, kw_only=True)
class _Mend:
    finding: Finding
    origin: str  # the step that did the damage
    path: str
    start: int = 0
    end: int = 0
    rank: int = 0  # orders the mends that share a place
    obstacle: Obstacle | None = None
    is_dated: bool = False  # a step would have changed the text that it puts back
    reworked_by: str | None = None  # a later step that edited this very place on purpose
    buried: tuple[str, str] | None = None  # a step that lost the unit around it, and that text, which offsets count in


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss(_Mend):
    """A unit is missing from between two children of the unit that is `depth` levels below the root."""

    lost: Node  # as it would be written now
    source: Node  # as it was lost
    depth: int
    is_guessed: bool = False  # a definition whose place among its siblings is not certain, and carries no meaning
    leads: bool = False  # it has no sibling before it, so `start` is not the end of one


@dataclass(frozen=True, slots=True, kw_only=True)
class Alteration(_Mend):
    """The text from `start` to `end` should be `source.text[was]`."""

    source: Document
    was: Span

    @property
    def right(self) -> str:
        return self.source.text[self.was[0] : self.was[1]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Extra(_Mend):
    """A unit that should not be there: a copy, a placeholder, leaked text."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FileFault(_Mend):
    """Damage to a file as a whole: it is gone, or its line ends, encoding or mode changed."""

    old: File | None
    new: File | None  # what the step at fault made of it


Mend = Loss | Alteration | Extra | FileFault


def holder(root: Node, start: int, end: int) -> Node:
    """The deepest unit that holds a whole span."""
    around = root.at(start if end > start else max(0, start - 1)).lineage()
    return next((node for node in around if node.unit.start <= start and end <= node.unit.end), root)


def units_in(root: Node, start: int, end: int) -> Iterator[Node]:
    """The outermost units that lie inside a span."""
    children = root.unit.children
    for index in range(bisect_left(children, start, key=lambda unit: unit.end), len(children)):
        unit = children[index]
        if unit.start >= end:
            return
        if start <= unit.start and unit.end <= end:
            yield root.child(unit)
        else:
            yield from units_in(root.child(unit), start, end)


def position(node: Node) -> int:
    """A unit's index among its siblings."""
    assert node.parent is not None
    return bisect_left(node.parent.unit.children, node.unit.start, key=lambda unit: unit.start)


def indent(node: Node) -> str | None:
    """The space before a unit that begins a line. None for any other."""
    text, start = node.doc.text, node.unit.start
    lead = text[text.rfind("\n", 0, start) + 1 : start]
    return None if lead.strip() else lead


def depth(node: Node) -> int:
    return sum(1 for _ in node.lineage()) - 1


def gap(root: Node, loss: Loss) -> tuple[Node, int]:
    """The unit that a lost one belongs in, and the index that it would have there."""
    around = list(root.at(loss.start if loss.leads else max(0, loss.start - 1)).lineage())[::-1]
    if len(around) <= loss.depth:  # a parent with no children left ends where they belong
        around = max(around, list(root.at(max(0, loss.start - 1)).lineage())[::-1], key=len)
    parent = around[min(loss.depth, len(around) - 1)]
    return parent, bisect_left(parent.unit.children, loss.start, key=lambda unit: unit.start)
