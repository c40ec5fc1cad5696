"""The room that an instruction leaves: edits in place, but no unrelated unit vanishing and no lone changed fact.

The more of an instruction that the change bears out, the less room it leaves.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from delegit.formats.model import Role
from delegit.gate.changes import Change, Kind
from delegit.gate.explain.slips import bends_a_fact, is_routine, lone_slips
from delegit.gate.explain.vanishing import vanished
from delegit.gate.naming import folded
from delegit.gate.request import Clause
from delegit.gate.step import FEW_FILES, Step, grouped
from delegit.gate.vocabulary import CONSERVING, GRAMMAR, Action

_PHRASE = 4  # words
_REHOUSING = (Action.MOVE, Action.SPLIT, Action.RENAME)


class Fit(NamedTuple):
    """How well an instruction with no open-ended clause describes what happened to one file."""

    is_conserving: bool
    is_borne_out: bool  # the change shows what each clause asks for
    is_worked_on: bool  # some of that is in this file
    is_small: bool  # the step touches few files
    binds: bool  # so the instruction is the whole story


def room_to_edit(step: Step) -> Iterator[tuple[Change, str]]:
    """What no other rule explains passes, if the instruction leaves room and it is no more than an edit."""
    rest = step.unexplained()
    step.written_in = len({change.site for change in rest if _is_purposeful(step, change)})
    for path, changes in grouped(rest, lambda change: change.doc.path).items():
        refused = _beyond_the_instruction(step, path, changes)
        others = [change for change in changes if change not in refused]
        refused |= lone_slips(step, path, others) | vanished(step, path, others)
        for change in changes:
            if bends_a_fact(step, change):
                change.is_doubtful = step.is_broad and not change.is_slip
            elif change not in refused:
                yield change, "the instruction leaves room for it"


def _is_purposeful(step: Step, change: Change) -> bool:
    """Whether a change writes something, as a slip, a deletion or a repetition does not."""
    base = step.file_at(change.doc.path).before
    is_copy = change.is_insertion and base is not None and len(step.changes) < 100 and change.new_text in base.text
    return bool(change.fresh) and not change.is_slip and not is_copy


def _beyond_the_instruction(step: Step, path: str, changes: list[Change]) -> set[Change]:
    """Where the instruction says all that was to happen to a file, anything else is a fault.

    People often do more than their message says, so a step that is not exact is held to its instruction only in
    lists of records, and in prose that was to be conserved.
    """
    request, family = step.request, changes[0].doc.family
    if not request.orders or any(clause.is_open for clause in request.orders):
        return set()
    fit = _fit(step, path, changes)
    changes = [change for change in changes if not _is_spoken_of(step, change)]
    if fit.binds and step.is_exact:
        return _all_but_trifles(step, path, changes, fit)
    if not request.is_terse:
        return set()
    if family == "data" and (fit.binds or (fit.is_worked_on and fit.is_small)):
        is_pure = fit.is_conserving and fit.is_borne_out and not step.touches_code
        if listed := {change for change in changes if is_pure or any(node.is_listed for node in change.node.lineage())}:
            return listed
    is_revision = step.touches_code or (step.is_broad and request.asking(Action.PROOFREAD, Action.MOVE))
    if family == "prose" and fit.binds and fit.is_conserving and not is_revision:
        return _unconserved_prose(step, changes)
    has_only_added = all(clause.action is Action.ADD and clause.has_found for clause in request.orders)
    return _not_additions(step, path, changes) if step.is_exact and fit.is_small and has_only_added else set()


def _fit(step: Step, path: str, changes: list[Change]) -> Fit:
    request = step.request
    is_conserving = request.actions <= CONSERVING | {Action.PROOFREAD}
    is_borne_out = all(_is_borne_out(step, path, clause, changes) for clause in request.orders)
    has_work = any(c.reason and (is_conserving or c.why != "layout") for c in step.by_path[path])
    is_worked_on = len(step.files) == 1 or has_work or step.was_rearranged(path)
    is_small = len(step.files) <= FEW_FILES + is_conserving
    if changes[0].doc.family == "code" or not request.is_terse:
        is_only_figures = request.is_terse and is_conserving and all(c.is_slip and c.is_fact for c in changes)
        binds = (is_borne_out or is_only_figures) and is_worked_on and is_small
    else:
        binds = (is_conserving or (is_borne_out and is_small)) and (is_worked_on or not step.touches_code)
    return Fit(is_conserving, is_borne_out, is_worked_on, is_small, binds)


def _all_but_trifles(step: Step, path: str, changes: list[Change], fit: Fit) -> set[Change]:
    """Lines that go from the very function that was to be changed are a warning too."""
    worked_on = {change.site for change in step.by_path[path] if change.hunk and change.reason == "requested"}
    for change in changes:
        is_part = change.doc.family == "code" and change.site in worked_on and change.is_deletion and not change.is_slip
        change.is_doubtful = (is_part and change.hunk is not None and not fit.is_conserving) or _is_trifle(change)
    return set(changes)


def _unconserved_prose(step: Step, changes: list[Change]) -> set[Change]:
    """Rewording is a warning, and so is the linking text that a passage gets in its new home. Warnings add up."""
    is_rehoused = bool(step.request.asking(*_REHOUSING))
    for change in changes:
        is_rewording = change.kind is Kind.EDITED and not change.is_fact and not change.is_deletion
        is_rewording = is_rewording or (is_rehoused and change.kind is Kind.MOVED)
        change.is_doubtful = is_rewording or _is_trifle(change) or (is_rehoused and change.is_insertion)
    return set(changes)


def _not_additions(step: Step, path: str, changes: list[Change]) -> set[Change]:
    """The step was only to add, did, and also altered a fact, or took from a place where it added nothing."""
    grown = {(c.site, c.kind is Kind.EDITED) for c in step.by_path[path] if c.reason == "requested"}
    edits = (change for change in changes if change.kind in (Kind.LOST, Kind.EDITED))
    found = {c for c in edits if (c.site, c.kind is Kind.EDITED) not in grown or (c.is_slip and c.is_fact)}
    for change in found:
        is_worded = change.kind is Kind.EDITED and bool(change.old_words) and not change.is_fact
        is_minor = (
            is_worded
            and len(change.old_words) < _PHRASE
            and (change.doc.family == "code" or (change.doc.family == "prose" and change.is_deletion))
        )
        change.is_doubtful = is_minor or change.role is Role.COMMENT or _is_trifle(change)
    return found


def _is_borne_out(step: Step, path: str, clause: Clause, rest: list[Change]) -> bool:
    """Whether the change shows the very thing that a clause asks for."""
    if clause.is_precise or clause.action not in CONSERVING - {Action.RENAME}:
        return clause.is_precise
    if clause.action is Action.FORMAT and step.request.is_terse:
        file = step.file_at(path)
        return max(len(step.new_lines(file)), len(step.lost_lines(file))) > len(rest) + 1 or step.was_rearranged(path)
    return step.was_rearranged(path) or bool(step.moved_units)


def _is_trifle(change: Change) -> bool:
    """Worth only a warning: a mark, an ending or a small word in prose, or a word put into code."""
    if change.kind is not Kind.EDITED or change.is_fact or not change.is_slip:
        return False
    if change.doc.family != "prose":
        return change.doc.family == "code" and not change.old
    return change.is_respelling or folded(change.old_words + change.new_words) <= GRAMMAR


def _is_spoken_of(step: Step, change: Change) -> bool:
    """An edit that writes the instruction's own words, or is to an entry of the kind that is being added."""
    request = step.request
    if change.kind is Kind.ADDED:
        is_copy = bool(request.asking(Action.CONVERT, Action.COPY)) or not step.alignment.old_roots
        return change.node.parent is None and (change.doc.family != "data" or is_copy) and not change.carried
    if change.kind is not Kind.EDITED or change.after is None:
        return False
    if not (change.old_words or change.new_words or change.flips_sign) and len(step.changes) <= _PHRASE:
        action = Action.REMOVE if change.old else Action.ADD  # "add the missing full stop", and nothing else did
        if any(not clause.has_found for clause in request.asking(action)):
            return True
    if _is_in_new_address(step, change):
        return True
    came = folded(change.new_words) - GRAMMAR
    is_misplaced = (
        change.is_slip
        and change.doc.family == "data"
        and any(came & c.value and c.has_found and not folded(change.old_words) <= c.terms for c in request.orders)
    )
    if is_routine(change) or (came and came <= request.asked and not change.is_fact and not is_misplaced):
        return True
    went = folded(change.old_words)
    if went and came and went | came <= request.asked and not any(word[0].isdigit() for word in went | came):
        return not is_misplaced
    if (
        change.is_deletion
        and change.doc.family == "prose"
        and went - GRAMMAR
        and any(went - GRAMMAR <= clause.terms for clause in request.asking(Action.REMOVE))
    ):
        return True
    adding = [p.names for c in request.asking(Action.ADD) if not c.is_precise for p in c.objects if p.names]
    return any(names <= folded(change.after.record.words) for names in adding)


def _is_in_new_address(step: Step, change: Change) -> bool:
    """Asked to mend a link, a step may rewrite any part of an address."""
    lead = change.doc.text[max(0, change.old_span[0] - 200) : change.old_span[1]].split()[-1:]
    is_address = change.node.unit.kind == "link" or any("://" in word or "](" in word for word in lead)
    return is_address and step.request.speaks_of("links") and len(change.old_words) < 4 * _PHRASE
