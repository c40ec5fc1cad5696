"""Units that are gone with no trace and no mention, and that people would miss."""

from __future__ import annotations

import re
from typing import NamedTuple

from delegit.diff.changes import Change, Kind
from delegit.formats.model import Role
from delegit.formats.tokens import is_word, tokens
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison
from delegit.gate.evidence.places import Place
from delegit.gate.instruction import terms_of
from delegit.tuning import TUNING

_STEPS = 15  # a shorter list in YAML is seldom data, and often the steps of a job that people rework freely
_DATED = r"\d{4}-\d\d-\d\d|\d+\.\d+\.\d+"


class Totals(NamedTuple):
    """Of all the places of a file."""

    is_revised: bool
    went: int
    came: int

    @classmethod
    def of(cls, places: list[Place]) -> Totals:
        return cls(any(p.is_rewrite for p in places), sum(len(p.old) for p in places), sum(len(p.new) for p in places))


def vanished(step: Comparison, place: Place, totals: Totals, written: set[str]) -> list[Change]:
    """What went from one of a file's places and was not written again. `written` are the step's new words."""
    losses = [change for change in place.unexplained if change.missing]
    units = [change for change in losses if change.kind is Kind.LOST and not _is_absorbed(change, written)]
    if features := [c for c in place.unexplained if c.is_deletion and c.doc.is_feature(c.node.unit)]:
        return features
    if not losses or _is_overwritten(step, place, units) or _is_retitled(step, losses) or _is_hollowed(step, losses):
        return losses
    is_revised, went, came = totals
    if missed := [c for c in units if _is_missed(step, c) and not (is_revised and c.node.unit.kind == "paragraph")]:
        return losses if len(place.new) < TUNING.rewritten * sum(len(change.missing) for change in missed) else []
    is_gutted = sum(len(change.missing) for change in losses) - len(place.new) >= TUNING.gutted
    return losses if is_gutted and came < TUNING.rewritten * went else []


def _is_missed(step: Comparison, change: Change) -> bool:
    node = change.node
    if node.doc.family == "code" or node.parent is None:
        return node.stands_alone or (node.parent is None and change.whole)
    if node.doc.family == "data":
        is_short = node.doc.format == "yaml" and len(node.parent.unit.children) < _STEPS
        if is_short and not (_is_entry(change) and step.family(change) in step.rearranged):
            return False
        is_entry = _is_entry(change) and change.whole and len(change.old_words) > 2
        return is_entry or (node.role is not Role.COMMENT and len(change.missing) >= 2 * TUNING.missed)
    return (node.stands_alone or node.unit.kind == "paragraph") and len(change.missing) >= TUNING.missed


def _is_entry(change: Change) -> bool:
    is_record = change.doc.family == "data" and change.doc.format != "generic" and not change.is_remnant
    return is_record and change.node.is_listed


def _is_absorbed(change: Change, written: set[str]) -> bool:
    words = {word for word in change.old_words if len(word) > 3}
    if _is_entry(change):
        return bool(words) and words <= written
    return len(words & written) >= max(2, TUNING.absorbed * len(words))


def _is_overwritten(step: Comparison, place: Place, units: list[Change]) -> bool:
    """What was to be added took the place of an unrelated unit, or a new entry that of a dated one."""
    if any(c.node.unit.kind == "section" and c.whole and re.search(_DATED, c.node.unit.name or "") for c in units):
        return True
    added = [change for change in place.changes if change.kind is Kind.ADDED]
    lost = [change for change in units if change.whole and change.role in (Role.RECORD, Role.GROUP)]
    if len(added) != 1 or not any(len(change.missing) > 2 for change in lost):
        return False
    orders = step.instruction.orders if any(map(_is_entry, lost)) else step.instruction.using(vocabulary.ADDING)
    named = {term for clause in orders for term in clause.objects} & {word.casefold() for word in added[0].new_words}
    is_new = any(not step.occurrences(lost[0].doc, term, 1) for term in named) or added[0].node.is_definition
    return bool(named) and is_new and not any(clause.cuts for clause in orders)


def _is_retitled(step: Comparison, losses: list[Change]) -> bool:
    """Under an order only to add a section, an old one lost its heading to the new one."""
    verbs = {verb for clause in step.instruction.orders for verb in clause.verbs}
    if not verbs or not verbs <= vocabulary.ADDING:
        return False
    gone = [change for change in losses if change.kind is Kind.LOST and change.node.unit.kind == "section"]
    come = (c.node.unit for c in step.changes if c.kind is Kind.ADDED and gone and c.doc.path == gone[0].doc.path)
    titles = (terms_of(unit.name or "") - vocabulary.STOP_WORDS for unit in come if unit.kind == "section")
    return any(title and title <= step.instruction.terms for title in titles)


def _is_hollowed(step: Comparison, losses: list[Change]) -> bool:
    """Whether most of a function's body was deleted."""
    node = losses[0].node
    if losses[0].kind is not Kind.EDITED or not node.is_definition:
        return False
    own = sum(is_word(token.value) for token in tokens(node.doc, node.unit.own_spans()))
    went = sum(len(change.missing) for change in losses if change.node is node)
    least = max(TUNING.missed, TUNING.followed * own)
    came = (len(change.fresh) for change in step.by_path[node.doc.path] if change.site is losses[0].site)
    return went >= least and went - sum(came) >= least
