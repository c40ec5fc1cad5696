"""Small changes of fact that an open-ended instruction does not cover."""

from __future__ import annotations

import re

from delegit.formats.model import Role
from delegit.gate.changes import Change, Kind
from delegit.gate.naming import folded
from delegit.gate.request import stems
from delegit.gate.step import FEW_FILES, Step, grouped
from delegit.gate.vocabulary import DENIALS, GRAMMAR, NUMBER_WORDS, Action

_LONE = 3  # more slips than this in a file are the work itself
_RARE = 5  # a word that stands more often in a file says nothing of one line
_VERSION = r"(?i)(?:\d+\.\d+\.\d+\D.{0,24}|\bv\d[\d.]*|(?:version|build)[\W_]*[\dx.]+)$"  # a part of one, or its date


def lone_slips(step: Step, path: str, changes: list[Change]) -> set[Change]:
    """One number or negation changed in a unit that is otherwise untouched, while the work is elsewhere.

    Where the rest of the step did just one clear thing to data or prose, one changed word or one lost key counts too.
    """
    request, everything = step.request, step.by_path[path]
    slips = [change for change in changes if change.is_slip or _is_small_loss(change)]
    if not slips:
        return set()
    is_rearranged = step.was_rearranged(path)
    has_clear_work = is_rearranged or any(c.reason in ("requested", "systematic", "carried") for c in everything)
    is_plain = step.is_exact and has_clear_work and request.is_terse and changes[0].doc.family != "code"
    records = grouped(everything, lambda change: change.node.record.unit)
    slips = [
        change
        for change in slips
        if len(records[change.node.record.unit]) == 1
        if (is_plain and change.kind is Kind.LOST and not request.asking(Action.SIMPLIFY, Action.REMOVE))
        or (change.is_slip and _trades_facts(change))
        or (is_plain and change.is_slip and not request.asking(Action.EDIT, Action.REWRITE) and _trades_words(change))
    ]
    if len(slips) > _LONE or (len(slips) == len(everything) and not is_rearranged):
        return set()
    lone = {change for change in slips if not _is_part_of_the_work(step, change)}
    for change in lone:
        is_incidental = step.is_broad and not _is_a_figure_in_content(change)
        is_tuning = change.doc.family == "code" and any(node.is_test for node in change.node.lineage())
        change.is_doubtful = is_incidental or is_tuning or not request.is_terse or len(step.files) > FEW_FILES
    return lone


def _is_a_figure_in_content(change: Change) -> bool:
    return change.doc.family != "code" and change.role is not Role.COMMENT and change.is_respelling


def _is_small_loss(change: Change) -> bool:
    return (
        change.kind is Kind.LOST
        and change.role is Role.FIELD
        and (not change.node.is_bound or change.node.record.is_listed)
    )


def _trades_facts(change: Change) -> bool:
    """One figure for another, or a negation or sign that came or went. "1st" for "first" is only wording."""
    words = change.old_words + change.new_words
    are_figures = all(any(map(str.isdigit, word)) for word in words) or NUMBER_WORDS.issuperset(words)
    is_denial = not DENIALS.isdisjoint(folded(words))
    return change.is_fact and ((are_figures and bool(change.old_words)) or change.flips_sign or is_denial)


def _trades_words(change: Change) -> bool:
    is_small = change.is_respelling or folded(change.old_words + change.new_words) <= GRAMMAR
    return bool(change.old_words and change.new_words) and not is_small


def is_routine(change: Change) -> bool:
    """A hash that was computed again, or a version that went up: such values move with any work."""
    old, new = change.old_text, change.new_text
    if all(re.fullmatch(r"v?\d{1,9}(?:\.\d{1,9}){2,}", text) for text in (old, new)):
        was, now = ([int(part) for part in text.lstrip("v").split(".")] for text in (old, new))
        return now > was
    return all(re.fullmatch(r"[0-9a-f]{20,}", text) for text in (old, new)) and not change.is_respelling


def _is_part_of_the_work(step: Step, change: Change) -> bool:
    """The instruction has the value, or a telling word from its line; or it is a version, which moves with any work."""
    request = step.request
    text, (start, end) = change.doc.text, change.old_span
    lead, trail = text[max(0, start - 80) : end].rpartition("\n")[2], text[end : end + 80].partition("\n")[0]
    if is_routine(change) or re.search(_VERSION, lead):
        return True
    others = [other for other in step.by_path[change.doc.path] if other.node is not change.node]
    spent = folded([word for other in others if other.is_insertion for word in other.new_words])
    spent |= {name.casefold() for other in others if other.node.is_definition and (name := other.node.unit.name)}
    if not (request.asked - spent).isdisjoint(folded(change.old_words + change.new_words) - GRAMMAR):
        return True
    nearby = re.findall(r"\w+", lead)[-6:] + re.findall(r"\w+", trail)[:3]
    telling = [word for word in nearby if text.count(word) <= _RARE]
    holders = [node.unit.name or "" for node in change.node.lineage()]
    topic = request.stems - stems(request.paths) - stems(spent & request.terms)
    return bool(stems([*telling, *holders, change.column or ""]) & topic)


def bends_a_fact(step: Step, change: Change) -> bool:
    """Whether a request about wording alone is answered with another number, or without a negation."""
    request = step.request
    is_wording = request.asking(Action.PROOFREAD, Action.SHORTEN, Action.TRANSLATE) or request.speaks_of("wording")
    if not is_wording or not request.is_terse or step.touches_code:
        return False
    if change.before is None or change.after is None or not change.is_fact:
        return False
    went, came = (
        {word for word in words if word[0].isdigit()} - set(node.words)
        for words, node in ((change.old_words, change.after), (change.new_words, change.before))
    )
    is_one_sided = change.is_slip and not (change.old_words and change.new_words)
    is_denial = is_one_sided and not DENIALS.isdisjoint(folded(change.old_words + change.new_words))
    is_denial = is_denial and not request.asking(Action.TRANSLATE)
    return bool(went and came and not came & request.terms) or is_denial or change.flips_sign
