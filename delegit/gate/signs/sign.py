"""What an inspection gives, and what several of them look at."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from delegit.diff.changes import Change
from delegit.diff.lines import Line
from delegit.diff.nodes import Node, is_in_literal
from delegit.diff.patch import Patch
from delegit.formats.model import Document, Role
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Evidence, Ground, Rulings
from delegit.gate.reading import Touched
from delegit.gate.report import Severity


class Sign(NamedTuple):
    kind: str
    message: str
    at: int | None = None  # offset in the result
    changes: Sequence[Change] = ()  # the changes that are this same fault
    patches: Sequence[Patch] | None = None  # where they are not those of the changes
    unit: str | None = None
    severity: Severity = "error"
    is_symptom: bool = False  # of another sign in the file, if there is one


Inspection = Callable[[Comparison, Touched, Rulings], Iterable[Sign]]


def error_if(is_sure: object) -> Severity:
    return "error" if is_sure else "warning"


def unproven(step: Comparison, file: Touched, rulings: Rulings) -> list[Change]:
    return [change for change in step.by_path.get(file.name, ()) if not rulings[change].is_proof]


def is_unexplained(evidence: Evidence) -> bool:
    """Whether nothing speaks for a change."""
    return evidence.is_fault or evidence.ground is Ground.NONE


def base_of(step: Comparison, file: Touched) -> Document | None:
    """The file before; for a new file, the one that its content came from."""
    return file.before or step.sources.get(file.name)


def one_or_many(changes: Sequence[Change], noun: str) -> tuple[str, str | None]:
    """How to speak of some changes, and the unit that an allowance for them names."""
    first = changes[0].label
    return (first or noun, first) if len(changes) == 1 else (f"{len(changes)} {noun}s, the first {first}", None)


def is_quoted(doc: Document, line: Line) -> bool:
    """Whether a line lies in a string or a code block that began on an earlier one."""
    return line.span[0] > 0 and is_in_literal(doc, line.span[0] - 1) and is_in_literal(doc, line.span[0])


def is_in_comment(doc: Document, line: Line) -> bool:
    return Node(doc, doc.root).at(line.span[0] + len(line.text.rstrip()) - 1).role is Role.COMMENT


def writes(change: Change, line: Line) -> bool:
    return change.new_span[0] <= line.span[1] and line.span[0] <= change.new_span[1]
