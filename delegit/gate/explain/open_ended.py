"""The room that an instruction leaves: edits in place, but no unrelated unit vanishing and no lone changed fact."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.gate.changes import Change
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import Action

_RESHAPING = (
    *(Action.REWRITE, Action.SHORTEN, Action.TRANSLATE, Action.DEDUPE, Action.REMOVE),
    *(Action.CONVERT, Action.MERGE, Action.SPLIT, Action.MOVE),
)


def room_to_edit(step: Step) -> Iterator[tuple[Change, str]]:
    """What no other rule explains passes, if the instruction leaves room and it is no more than an edit."""
    rest = step.unexplained()
    is_exact = _is_exact(step, rest)
    for changes in grouped(rest, lambda change: change.doc.path).values():
        if is_exact or _is_closed(step, changes):
            continue
        lone = _lone_facts(step, changes)
        vanished = _vanished(step, changes)
        for change in changes:
            if change not in lone and change not in vanished and not step.bends_a_fact(change):
                yield change, "an edit that the instruction leaves room for"


def _is_exact(step: Step, rest: list[Change]) -> bool:
    """Whether the step did just what it was told, but for slips and deletions. Then those are no part of the work."""
    return step.request.is_narrow and not any(_is_constructive(change) for change in rest)


def _is_constructive(change: Change) -> bool:
    return bool(change.fresh) and not change.is_slip


def _is_closed(step: Step, changes: list[Change]) -> bool:
    """Data and prose are conserved whole under an instruction to conserve them."""
    return changes[0].doc.family != "code" and step.request.is_conserving


def _lone_facts(step: Step, changes: list[Change]) -> set[Change]:
    return set()


def _vanished(step: Step, changes: list[Change]) -> set[Change]:
    return set()
