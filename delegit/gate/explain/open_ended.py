"""The room that an instruction leaves: edits in place, but no unrelated unit vanishing and no lone changed fact.

The more of an instruction that the change bears out, the less room it leaves.
"""

from __future__ import annotations

from collections.abc import Iterator

from delegit.formats.model import Role
from delegit.gate.changes import Change, Kind
from delegit.gate.explain.slips import bends_a_fact, is_digest, lone_slips
from delegit.gate.explain.vanishing import vanished
from delegit.gate.naming import folded
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import CONSERVING, GRAMMAR, Action

_FEW_FILES = 3
_LIST = 8  # siblings that make a record one of a list, and not a block of settings
_REHOUSING = (Action.MOVE, Action.SPLIT, Action.RENAME)


def room_to_edit(step: Step) -> Iterator[tuple[Change, str]]:
    """What no other rule explains passes, if the instruction leaves room and it is no more than an edit."""
    rest = step.unexplained()
    is_exact = not any(_is_purposeful(step, change) for change in rest)
    for path, changes in grouped(rest, lambda change: change.doc.path).items():
        refused = _beyond_the_instruction(step, path, changes, is_exact)
        others = [change for change in changes if change not in refused]
        refused |= lone_slips(step, path, others, is_exact) | vanished(step, path, others)
        for change in changes:
            if bends_a_fact(step, change):
                change.is_doubtful = False
            elif change not in refused:
                yield change, "an edit that the instruction leaves room for"


def _is_purposeful(step: Step, change: Change) -> bool:
    """Whether a change writes something, as a slip, a deletion or a repetition does not."""
    base = step.file_at(change.doc.path).before
    is_copy = change.is_insertion and base is not None and len(step.changes) < 100 and change.new_text in base.text
    return bool(change.fresh) and not change.is_slip and not is_copy


def _beyond_the_instruction(step: Step, path: str, changes: list[Change], is_exact: bool) -> set[Change]:
    """Where the instruction says all that was to happen to a file, anything else is a fault.

    A step is *exact* if it did as it was told and wrote nothing more. People often do more than their message says,
    so a step that is not exact is held to its instruction only in lists of records, and in prose to be conserved.
    """
    request, family = step.request, changes[0].doc.family
    if not request.orders or any(clause.is_open for clause in request.orders):
        return set()
    is_conserving = request.actions <= CONSERVING | {Action.PROOFREAD}
    is_borne_out = all(
        c.is_precise or (c.action in CONSERVING and _shows(step, path, c.action)) for c in request.orders
    )
    is_worked_on = len(step.files) == 1 or step.was_rearranged(path) or any(c.reason for c in step.by_path[path])
    has_code = any(change.doc.family == "code" for change in step.changes)
    if family == "code" or not request.is_terse:
        is_bound = is_borne_out and is_worked_on and len(step.files) <= _FEW_FILES + is_conserving
    else:
        is_bound = (is_borne_out or is_conserving) and (is_worked_on or not has_code)
    changes = [change for change in changes if not _is_spoken_of(step, change)]
    if is_bound and is_exact:
        for change in changes:
            change.is_doubtful = family == "prose" and _is_trifle(change)
        return set(changes)
    if family == "data" and request.is_terse and (is_bound or (is_worked_on and len(step.files) <= _FEW_FILES)):
        return {change for change in changes if _is_listed(change) or (is_conserving and is_borne_out and not has_code)}
    if family == "prose" and is_bound and is_conserving and request.is_terse:
        is_rehoused = bool(request.asking(*_REHOUSING))
        for change in changes:
            is_rewording = change.kind is Kind.EDITED and not change.is_fact
            change.is_doubtful = is_rewording or (is_rehoused and not change.is_deletion and not change.is_slip)
        return set(changes)
    return set()


def _shows(step: Step, path: str, action: Action) -> bool:
    return action is not Action.RENAME and (step.was_rearranged(path) or bool(step.moved_units))


def _is_listed(change: Change) -> bool:
    """Whether a change is to one of many like records."""
    records = (node for node in change.node.lineage() if node.role is Role.RECORD)
    return any(node.unit.table or (node.parent and len(node.parent.unit.children) >= _LIST) for node in records)


def _is_trifle(change: Change) -> bool:
    """A mark, an ending or a small word in prose: worth a warning."""
    if change.kind is not Kind.EDITED or change.is_fact or not change.is_slip:
        return False
    return change.is_respelling or folded(change.old_words + change.new_words) <= GRAMMAR


def _is_spoken_of(step: Step, change: Change) -> bool:
    """An edit that writes the instruction's own words, or is to an entry of the kind that is being added."""
    if change.kind is Kind.ADDED:
        return change.node.parent is None and change.doc.family != "data" and not change.carried
    if change.kind is not Kind.EDITED or change.after is None:
        return False
    came = folded(change.new_words) - GRAMMAR
    if is_digest(change) or (came and came <= step.request.asked and not change.is_fact):
        return True
    words = folded(change.after.record.words)
    adding = [clause for clause in step.request.asking(Action.ADD) if not clause.is_precise]
    return any(phrase.names & words for clause in adding for phrase in clause.objects if phrase.names <= words)
