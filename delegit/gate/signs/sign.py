"""What an inspection gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from delegit.gate.changes import Change
from delegit.gate.reading import Touched
from delegit.gate.report import Patch, Severity
from delegit.gate.step import Step


@dataclass
class Sign:
    kind: str
    message: str
    at: int | None = None  # offset in the result
    changes: Sequence[Change] = ()  # the changes that are this same fault
    patches: Sequence[Patch] | None = None  # where they are not those of the changes
    unit: str | None = None
    severity: Severity = "error"
    is_symptom: bool = False  # of another sign in the file, if there is one


Inspection = Callable[[Step, Touched], Iterable[Sign]]


def open_changes(step: Step, file: Touched) -> list[Change]:
    """The changes to a file that nothing explains, or only the room that an instruction leaves."""
    return [change for change in step.by_path.get(file.name, ()) if change.reason in (None, "open-ended")]
