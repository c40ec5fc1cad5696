"""A mention permits a removal only if a word of removal governs it, or the removal is all that the step did."""

from __future__ import annotations

import re
from itertools import takewhile
from posixpath import basename

from delegit.diff.changes import Change, Kind, line_around
from delegit.diff.slots import plain_words, stands_in
from delegit.formats.model import Role
from delegit.formats.tokens import text_values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison
from delegit.gate.evidence.losses import MOST, SHORT, Losses
from delegit.gate.evidence.mentions import folded
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import Clause, Stance, parse, terms_of
from delegit.tuning import TUNING

_CONSUMING = frozenset(("merge", "convert", "turn", "combine", "extract"))
_EDITING = vocabulary.ADDING | {"rename", "correct", "change", "set"}  # which no deletion carries out
_BRACKETED = r"\\?\w*[\[({][^\[\](){}]*[\])}]"


def removals(step: Comparison, rulings: Rulings) -> Found:
    """A clause that names some loss covers no other. One that names none covers what it loosely describes."""
    losses = [c for c in step.changes if _takes_away(c) and not rulings[c].is_proof][:MOST]
    if not losses:
        return
    reader = Losses(step, losses)
    is_all = all(change.is_deletion or rulings[change].is_proof for change in step.changes) and not step.rearranged
    clauses = step.instruction.clauses
    named = {clause: [change for change in losses if reader.is_named(change, clause)] for clause in clauses}
    has_object = any(clause.stance is Stance.REMOVES and changes for clause, changes in named.items())
    has_object = has_object or any(evidence.is_proof and change.is_deletion for change, evidence in rulings.items())
    permitted = {change for clause in clauses if clause.stance is Stance.REMOVES for change in named[clause]}
    renamed = {
        w for c in step.changes[:MOST] if c.new and rulings[c].ground is Ground.DICTATED for w in folded(c.old_words)
    }
    for clause, changes in named.items():
        if clause.stance is Stance.FORBIDS:
            for change in (
                c for c in changes if _is_kept(step, c, clause) and reader.is_named(c, clause, exactly=True)
            ):
                if change not in permitted or not _is_part(change, clause):
                    yield change, Evidence(Ground.FORBIDDEN, "the instruction says to keep it")
        elif clause.verbs & _CONSUMING and not clause.cuts:
            for change in (change for change in changes if reader.is_named(change, clause, exactly=True)):
                if change.node.parent and not clause.names_path(change.doc.path) and not change.node.is_definition:
                    yield change, Evidence(Ground.MENTIONED, "it was to become something else")
        elif clause.cuts or (is_all and not has_object and not clause.verbs & _EDITING):
            is_spent = any(rulings[change].ground is Ground.RULE for change in changes)
            changes = [c for c in changes if not _is_renamed_only(c, clause, renamed)]
            exact = {c for c in changes if c.whole and reader.is_named(c, clause, exactly=True)}
            changes = [c for c in changes if len(exact) != 1 or not _only_resembles(c, next(iter(exact)))]
            if is_void := is_all and clause.verbs == {"replace"}:  # nothing was written in place of a whole unit
                changes = [change for change in changes if not change.whole]
            for change in changes:
                is_exact = clause.stance is Stance.REMOVES and change.is_deletion
                is_exact = is_exact and reader.is_named(change, clause, exactly=True)
                is_sure = (clause.stance is Stance.REMOVES and not (is_spent and change.whole)) or reader.is_named(
                    change, clause, exactly=True
                )
                ground = Ground.DICTATED if is_exact else Ground.MENTIONED if is_sure else Ground.HINTED
                yield change, Evidence(ground, "its removal was asked for")
            if clause.cuts and not is_void and not any(reader.is_named(c, clause, exactly=True) for c in changes):
                for change in (change for change in losses if rulings[change].ground is not Ground.RULE):
                    is_moved = clause.verbs & vocabulary.ARRANGING or (
                        change.kind is Kind.EDITED and "move" in clause.stated
                    )
                    if not is_spent and not is_moved and reader.is_singled_out(change, clause):
                        yield change, Evidence(Ground.MENTIONED, "the instruction describes it")
                    elif reader.is_described(change, clause):
                        yield change, Evidence(Ground.HINTED, "the instruction describes it")
    if not any(named.values()):
        yield from _wrong_target(step, [change for change in losses if rulings[change].ground is Ground.NONE])
    for change in losses:
        if reader.is_used_up(change):
            is_asked = any(change in named[clause] for clause in clauses if clause.stance is Stance.REMOVES)
            is_proof = (is_asked and not reader.is_source(change.doc)) or _only_refers(step, change)
            yield change, Evidence(Ground.DICTATED if is_proof else Ground.MENTIONED, "the file has served")
        elif change.node.parent is None and len(change.old_words) < TUNING.missed / 2 and step.rearranged:
            yield change, Evidence(Ground.RELATED, "the file held next to nothing")
    for clause in (clause for clause in parse(step.intent.claim).orders if clause.cuts):
        claimed = (change for change in losses if reader.is_named(change, clause, exactly=True))
        yield from ((change, Evidence(Ground.MENTIONED, "the delegate says that it was meant")) for change in claimed)


def _is_renamed_only(change: Change, clause: Clause, renamed: set[str]) -> bool:
    """Whether all that a clause names in a lost unit is a word that it has replaced elsewhere."""
    is_unit = change.whole and change.node.parent and change.role is not Role.FIELD
    shared = clause.terms & folded(change.old_words) if is_unit else set()
    return bool(shared) and shared <= renamed


def _only_refers(step: Comparison, change: Change) -> bool:
    """Whether a table that went held nothing but running numbers, paths, and words that the other files still have."""
    rows = [unit for unit in change.node.unit.children if unit.table and unit.role is Role.RECORD]
    if not (change.whole and change.node.parent is None and rows) or len(rows) > MOST:
        return False
    kept = " ".join(f"{f.name} {step.lowered(f.after) if f.after else ''}" for f in step.files).casefold()
    words = (word for row in rows for word in plain_words(change.doc.source(row)))
    is_unchanged = not any(c.kind is Kind.EDITED and c.old_words and not c.old_text.isdigit() for c in step.changes)
    return is_unchanged and all(stands_in(w, kept) or (w.isdigit() and int(w[:9]) <= len(rows)) for w in words)


def _is_kept(step: Comparison, change: Change, clause: Clause) -> bool:
    """Whether a prohibition could be about lines that went. "Keep them in notes.txt" asks for them to leave."""
    is_order = (
        bool(clause.verbs)
        and not change.is_reshaped
        and len(clause.terms) <= SHORT
        and not re.search(r"(?i)\bas an?\b", clause.text)
    )
    is_sent_away = any(file.old is None and basename(file.name) in clause.sentence for file in step.files)
    return is_order and change.fills_lines and change.role is not Role.COMMENT and not is_sent_away


def _only_resembles(change: Change, named: Change) -> bool:
    """Whether a unit is another of the kind that an order names exactly, and neither speaks of the other."""
    is_like = change.whole and (change.node.unit.kind, change.doc) == (named.node.unit.kind, named.doc)
    pairs = (change.node, named.node), (named.node, change.node)
    is_tied = change.doc.family == "code" and any((one.unit.name or "") in other.text for one, other in pairs)
    return is_like and change is not named and not is_tied


def templates(step: Comparison, rulings: Rulings) -> Found:
    """A line or a bracket that opens as a quotation in an order of removal does, as with `[TODO: ...]` or `★`."""
    openings = {
        tuple(takewhile(lambda value: value not in ".…n", text_values(phrase)[:4]))
        for clause in step.instruction.orders
        if clause.stance is Stance.REMOVES
        for phrase in clause.phrases_in(clause.text.casefold(), acted_on=True)
        if not phrase[0].isalnum()
    }
    for change in (change for change in step.changes[:MOST] if change.old and not change.new and openings):
        text = change.old_text.strip()
        if change.fills_lines:
            text = text if change.whole else (line_around(change.doc.text, change.old[0].start, 0)[0] + text).strip()
        values = tuple(value.casefold() for value in text_values(text[:200]))
        is_comment = "\n" not in text and change.role is Role.COMMENT
        is_one = is_comment if change.fills_lines else re.fullmatch(f"(?:{_BRACKETED})+", text)
        if any(
            values == opening or (is_one and len(opening) > 1 and values[: len(opening)] == opening)
            for opening in openings
        ):
            yield change, Evidence(Ground.DICTATED, "it has the form that was to be removed")


def _wrong_target(step: Comparison, losses: list[Change]) -> Found:
    """What was to go is still there, and all that the step did was to remove something else."""
    for clause in step.instruction.orders if len(losses) == len(step.changes) <= TUNING.slips else ():
        for change in losses if clause.stance is Stance.REMOVES and all(c.fills_lines for c in losses) else ():
            named = [
                p
                for p in clause.phrases_in(step.lowered(change.doc), acted_on=True)
                if p not in change.doc.path.lower()
            ]
            if named and all(
                step.lowered(change.doc).count(p) <= TUNING.rare and p not in change.old_text.lower() for p in named
            ):
                yield (
                    change,
                    Evidence(Ground.EXCEPTION, f"the instruction asks to remove {named[0]}, which is still there"),
                )


def landmarks(step: Comparison, rulings: Rulings) -> Found:
    """In "add X after Y", Y has to stay."""
    for clause in step.instruction.using(vocabulary.ADDING):
        if not clause.cuts and re.search(
            r"(?i)\b(?:after|before|below|above|under|beside|between|next to)\b", clause.text
        ):
            for change in (change for change in step.changes[:MOST] if change.old_words):
                text = change.old_text.lower() + (change.node.text.lower() if change.kind is Kind.EDITED else "")
                for phrase in clause.phrases_in(text, acted_on=False):
                    if not step.survives(change.doc, phrase) and phrase not in change.doc.path.lower():
                        yield change, Evidence(Ground.FORBIDDEN, f"the instruction adds something beside {phrase}")


def _takes_away(change: Change) -> bool:
    return change.is_deletion or (change.kind is Kind.EDITED and len(change.old_words) > len(change.new_words) + 2)


def _is_part(change: Change, clause: Clause) -> bool:
    """A prohibition that shares one word of several with a loss may be about something else."""
    return not clause.names or not clause.names <= folded(change.old_words) | terms_of(change.doc.path)
