"""Let the files correct the reading of an instruction: evidence comes before word lists."""

from __future__ import annotations

import re
from collections.abc import Sequence

from delegit.formats.model import Document, Role
from delegit.gate.naming import Naming, folded
from delegit.gate.nodes import Node
from delegit.gate.request import Clause, Request
from delegit.gate.step import Step
from delegit.gate.vocabulary import CONSERVING, GRAMMAR, SUBJECTS, Action

_CONSERVED = 0.9  # the share of a result that must be old content for the step to be a rearrangement
_LOOKED_AT = 300  # changes
_SHUFFLED = 0.25  # the share of neighbours that must have changed order for it to be a sort


def ground_names(request: Request, before: Sequence[Document], after: Sequence[Document]) -> None:
    """Whatever its verb, a clause about an entry that only the result has asks for it to be added."""
    was, now = (Naming([Node(doc, doc.root) for doc in docs]) for docs in (before, after))
    for clause in request.clauses if request.is_terse else ():
        if not clause.points_at_one or not clause.nouns - {"file"}:
            continue
        if clause.action is Action.UNKNOWN and not clause.value:
            if any(now.has(phrase) and not was.has(phrase) for phrase in clause.objects):
                clause.action, clause.is_aside = Action.ADD, False
        elif clause.action in (Action.REMOVE, Action.SHORTEN) or (
            clause.value and clause.action in (Action.SET, Action.UNKNOWN)
        ):
            clause.is_precise = was.knows(clause.subject)


def ground_actions(step: Step) -> None:
    """A clause is taken for what the change shows it to mean."""
    request = step.request
    for clause in request.asking(Action.SET, Action.UNKNOWN, Action.EDIT):
        if clause.action is Action.SET and not _has_value(step, clause):
            is_replacing = not clause.terms.isdisjoint(SUBJECTS["replace"])  # "replace X with a table" gives X up
            clause.action, clause.is_precise = Action.SIMPLIFY if is_replacing else Action.EDIT, False
        elif request.is_terse and _has_value(step, clause) and _trades_values(step, clause):
            clause.action = Action.SET
    if request.is_terse and len(request.orders) == 1:
        [clause] = request.orders
        if not clause.is_precise and (shape := _shape(step, clause)):
            clause.action, clause.is_precise = clause.action if clause.action in CONSERVING else shape, True


def _has_value(step: Step, clause: Clause) -> bool:
    """A figure is a value even where the step wrote another; words are one only if the step wrote them."""
    if re.search(r"(?:\bto|[=>→]) \W?\d", clause.text):
        return True
    value = {term for term in clause.value - GRAMMAR if not term[0].isdigit()}
    edits = (change for change in step.changes if change.after and (change.hunk or not change.after.unit.children))
    return any(clause.value >= folded(c.new_words) > set() or value & folded(c.new_words) for c in edits)


def _trades_values(step: Step, clause: Clause) -> bool:
    """ "1948 -> 1949" needs no verb."""
    return any(
        change.old_words and change.new_words and folded(change.old_words) <= clause.subject.terms
        for change in step.changes
        if change.hunk and folded(change.new_words) <= clause.value
    ) or (clause.action is Action.UNKNOWN and all(term[0].isdigit() for term in clause.value))


def _shape(step: Step, clause: Clause) -> Action | None:
    """The kind of rearrangement that a step plainly is."""
    request, pairs = step.request, step.alignment.pairs
    if request.speaks_of("line-ends") or request.speaks_of("encoding") or request.speaks_of("separators"):
        is_resaved = (f.before and f.after and f.before.storage != f.after.storage for f in step.files)
        if any(is_resaved) or request.speaks_of("separators"):
            return Action.FORMAT
    results = [root.doc for root in step.alignment.new_roots]
    disorder = max((step.disorder(old) for old, _ in pairs if old.role is Role.GROUP), default=0)
    if not results or any(doc.family == "code" for doc in results):
        is_shuffle = disorder > 0 and clause.action in (Action.ADD, Action.UNKNOWN) and len(step.changes) <= 2
        return Action.ORDER if is_shuffle and all(change.is_slip or not change.new for change in step.changes) else None
    if any(old.parent is None and old.doc.format != new.doc.format for old, new in pairs) and len(step.files) == 2:
        return Action.CONVERT
    if clause.action is Action.UNKNOWN and any(c.role is Role.HEADER and c.column and not c.old for c in step.changes):
        return Action.ADD
    base = "\n".join(root.doc.text for root in step.alignment.old_roots)
    written = sum(len(c.new_text) for c in step.changes[:_LOOKED_AT] if c.new_text not in base)
    if written > (1 - _CONSERVED) * sum(len(doc.text) for doc in results):
        return None
    if step.moved_units.total() > 2 and any(file.old is None or file.new is None for file in step.files):
        return (
            Action.SPLIT
            if sum(f.old is None for f in step.files) >= sum(f.new is None for f in step.files)
            else Action.MERGE
        )
    is_swap = disorder > 0 and request.speaks_of("swap")
    return Action.ORDER if clause.is_open and (is_swap or disorder >= _SHUFFLED) else None
