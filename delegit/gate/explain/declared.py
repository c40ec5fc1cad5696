"""Changes that the user declared to be intended."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.gate.changes import Change
from delegit.gate.step import Step


def allowed(step: Step) -> Iterator[tuple[Change, str]]:
    """An allowance names the change, or a unit that holds it."""
    for change in step.changes:
        if change.reason is None and (step.allowances or step.policy.rules):
            paths = [node.doc.path for node in (change.before, change.after) if node]
            labels = [change.label, *(node.label for node in change.node.lineage())]
            if any(step.is_allowed(change.fault, paths, label) for label in labels):
                yield change, "allowed"
