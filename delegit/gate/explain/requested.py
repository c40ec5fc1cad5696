"""The instruction names a unit or a value, and asks for that kind of change. A mention is no permission."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.formats.model import Role
from delegit.formats.tokens import is_word, text_values
from delegit.gate.changes import Change, Kind
from delegit.gate.explain.slips import bends_a_fact
from delegit.gate.explain.systematic import is_column_named
from delegit.gate.naming import entries, folded, is_collection
from delegit.gate.nodes import Node
from delegit.gate.request import Clause, Phrase, stems
from delegit.gate.step import Step
from delegit.gate.vocabulary import Action

_SMALL_FIX = 4  # words that a correction of grammar may touch


def values(step: Step) -> Iterator[tuple[Change, str]]:
    """The new value is the one asked for, and stands in the entry that was named."""
    edits = [change for change in step.unexplained(Kind.EDITED) if change.old or change.new]
    for clause in step.request.clauses:
        if not clause.value or clause.action is Action.KEEP:
            continue
        fitting = [c for c in edits if clause.reaches(c.doc.path) and _is_stated(c, clause)]
        if quoted := [change for change in fitting if change.old_words and _went(change) <= clause.terms]:
            sites = {change.site for change in quoted}
            fitting = quoted + [c for c in fitting if c.site in sites and not c.old_words]
        for change in fitting:
            if _is_target(step, clause, change):
                clause.has_found = clause.is_precise = True
                yield change, "asked for this value"
            elif change.is_fact and change.doc.family != "code" and clause.is_precise and len(step.files) == 1:
                change.objection = "the instruction names another entry"
    for change in edits:
        if change.reason is not None:
            change.objection = None


def figures(step: Step) -> Iterator[tuple[Change, str]]:
    """With no verb that says so, "listen on port 9443" asks for the figure that turns up in data or prose."""
    request = step.request
    for clause in request.orders if request.is_terse and len(request.orders) == 1 and len(step.files) == 1 else ():
        edits = (c for c in step.unexplained(Kind.EDITED) if c.is_slip and c.old_words and c.doc.family != "code")
        edits = (change for change in edits if change.role is not Role.COMMENT)
        for change in edits if clause.action in (Action.UNKNOWN, Action.EDIT, Action.REWRITE) else ():
            if change.new_words and change.new_words[0][0].isdigit() and change.new_words[0] in clause.stated:
                clause.action, clause.has_found, clause.is_precise = Action.SET, True, True
                yield change, "asked for this value"


def _pieces(text: str) -> set[str]:
    return folded([value for piece in re.findall(r"\d+(?:\.\d+)?|[^\W\d]+", text) for value in text_values(piece)])


def _went(change: Change) -> set[str]:
    return folded(change.old_words)


def _is_stated(change: Change, clause: Clause) -> bool:
    came = folded(change.new_words)
    if not came and not change.old_words:
        return (change.new_text or change.old_text) in clause.text.split() or (
            change.flips_sign and bool(_number_after(change) & clause.value)
        )
    if not came:
        return _went(change) <= clause.subject.terms
    if came <= clause.terms and came & clause.value:
        return True
    part = _pieces(change.new_text) - _pieces(change.old_text)
    return bool(part) and part <= clause.value


def _number_after(change: Change) -> set[str]:
    """The number whose sign a change is."""
    assert change.after is not None
    start = change.new_span[0]
    return set([value for value in text_values(change.after.doc.content[start : start + 40]) if is_word(value)][:1])


def _is_target(step: Step, clause: Clause, change: Change) -> bool:
    old = _went(change) | _pieces(change.old_text)
    quoted = old if old & clause.subject.terms else set()
    pointer = Phrase(clause.subject.terms - quoted, clause.subject.names - quoted)
    if change.column and change.node.unit.table and change.role is not Role.HEADER:
        named = [name for name in change.node.unit.table.columns if is_column_named(name, clause)]
        if named and change.column not in named and not quoted:
            return False
        pointer = _without(pointer, " ".join(named))
    if not step.base_naming.rivals(pointer) or (quoted and clause.action is Action.RENAME):
        return True
    if _is_in_named(step, pointer, change.node):
        return True
    if step.base_naming.knows(pointer) and clause.nouns:
        return False
    around = stems([*change.node.words, *(node.unit.name or "" for node in change.node.lineage())])
    wanted = stems(pointer.terms)
    return bool(wanted) and (
        wanted <= around or (change.doc.family == "code" and not pointer.names and bool(wanted & around))
    )


def _without(phrase: Phrase, text: str) -> Phrase:
    spent = folded([*text_values(text), *re.findall(r"[^\W_]+", text)])
    return Phrase(phrase.terms - spent, phrase.names - spent)


def _is_in_named(step: Step, phrase: Phrase, node: Node) -> bool:
    """Whether a unit is, or is part of, the entry or the section that a phrase points at."""
    outers = [*entries(node), *(outer for outer in node.lineage() if is_collection(outer))]
    return any(step.base_naming.names(phrase, outer) for outer in outers)


def additions(step: Step) -> Iterator[tuple[Change, str]]:
    """Asked to add. Where one record or one column is asked for and is there, another record is invented."""
    request = step.request
    insertions = [change for change in step.unexplained() if change.is_insertion]
    adds_column = any(change.role is Role.HEADER and change.column and not change.old for change in step.changes)
    for clause in request.asking(Action.ADD, Action.COPY):
        found = [] if clause.is_plural else [change for change in insertions if _is_the_new_entry(change, clause)]
        clause.has_found = bool(insertions)
        clause.is_precise |= bool(found)
        is_all = (found or adds_column) and request.is_terse and len(request.actions) == 1
        sites = {change.site for change in found}
        for change in insertions:
            is_in_record = change.doc.family == "data" and change.node.record.role is Role.RECORD
            is_named = not clause.subject.names.isdisjoint(folded(change.new_words)) and change.kind is Kind.EDITED
            if (
                not is_all
                or change.site in sites
                or is_named
                or change.role is Role.COMMENT
                or (change.kind is Kind.ADDED and not is_in_record)
            ):
                yield change, "asked to add"


def _is_the_new_entry(change: Change, clause: Clause) -> bool:
    """Whether an addition is the very thing that a clause names. In code, that is a definition of that name."""
    if change.doc.family == "code":
        return change.kind is Kind.ADDED and (change.node.unit.name or "").casefold() in clause.subject.names
    is_entry = clause.nouns or clause.anchor.terms or change.doc.family == "data"
    if not is_entry or (change.kind is not Kind.ADDED and not clause.anchor.terms):
        return False
    words = folded(change.new_words)
    return any(phrase.names and phrase.names <= words for phrase in clause.objects)


def moves(step: Step) -> Iterator[tuple[Change, str]]:
    """Asked to put things in another order or place. The headings of new groups come with that."""
    request = step.request
    if request.asking(Action.ORDER, Action.MOVE, Action.SPLIT, Action.MERGE) or request.speaks_of("swap"):
        for change in step.unexplained():
            if change.kind is Kind.MOVED or (change.displaced and not change.missing and not change.fresh):
                yield change, "asked to move or reorder"
            elif change.kind is Kind.ADDED and (not change.whole or change.role in (Role.HEADER, Role.COMMENT)):
                yield change, "it heads a new group"


def corrections(step: Step) -> Iterator[tuple[Change, str]]:
    """Proofreading mends spelling, punctuation and a few words of grammar. It changes no fact."""
    for clause in step.request.asking(Action.PROOFREAD):
        for change in step.unexplained(Kind.EDITED):
            is_text = change.doc.family == "prose" or change.role is Role.COMMENT
            is_small = (
                is_text
                and not _is_in_address(change)
                and max(len(change.old_words), len(change.new_words)) <= _SMALL_FIX
            )
            is_name = all("_" in word for word in change.old_words + change.new_words)
            if (not change.is_fact or (is_name and not change.flips_sign)) and (change.is_respelling or is_small):
                clause.is_precise = True
                yield change, "a correction"


def _is_in_address(change: Change) -> bool:
    """Whether a change touches a URL, a citation or another command, where no grammar applies."""
    start, end = change.old_span
    lead = re.search(r"\S*$", change.doc.text[max(0, start - 200) : start])
    return re.search(r"://|\\[a-z]+\{", (lead[0] if lead else "") + change.doc.text[start:end]) is not None


def edits_to_named(step: Step) -> Iterator[tuple[Change, str]]:
    """Asked to shorten, rewrite or change a unit that is named. Shortening and rewording leave its facts alone."""
    for clause in step.request.asking(
        Action.SHORTEN, Action.SIMPLIFY, Action.REWRITE, Action.EDIT, Action.TRANSLATE, Action.COMPUTE
    ):
        may_cut = clause.action in (Action.SHORTEN, Action.SIMPLIFY, Action.REWRITE)
        subject = clause.subject
        if not subject.terms or (not subject.names and len(step.request.clauses) > 2):
            continue
        for change in step.unexplained():
            if not clause.reaches(change.doc.path) or (change.doc.family == "code" and not may_cut):
                continue
            if change.before is None or (change.is_deletion and not may_cut) or bends_a_fact(step, change):
                continue
            holder = change.node.parent if change.kind is Kind.LOST and "paragraph" not in clause.nouns else change.node
            is_column = change.column is not None and is_column_named(change.column, clause)
            pointer = _without(subject, change.column or "") if is_column else subject
            if (is_column and not step.base_naming.rivals(pointer)) or (holder and _is_in_named(step, pointer, holder)):
                clause.has_found, clause.is_precise = True, clause.points_at_one
                yield change, f"asked to {clause.action.value} it"
