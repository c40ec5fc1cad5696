"""Tell content that vanished from content that an open-ended edit rewrote or tidied away."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from delegit.formats.model import Document, Role
from delegit.formats.tokens import Token, is_word, tokens
from delegit.gate.changes import Change, Kind
from delegit.gate.explain.removals import is_place
from delegit.gate.nodes import Node, is_in_literal
from delegit.gate.request import stems
from delegit.gate.step import FEW_FILES, Step, grouped
from delegit.gate.vocabulary import OPEN, Action

_CUTTING = (Action.SHORTEN, Action.DEDUPE, Action.REMOVE, Action.SIMPLIFY)
_RESHAPING = (Action.REWRITE, Action.TRANSLATE, Action.CONVERT, Action.MERGE, Action.SPLIT, Action.MOVE, Action.SET)

# Sizes in words.
_SENTENCE = 8
_LINES = 24
_SMALL = 30
_PARAGRAPH = 60
_LONG = 120

_GUTTED = 0.35  # the share of a unit that an edit in place may come up short by
_HOLLOW = 0.55  # the same for a small definition
_REWRITTEN = 0.35  # so much new text for the old makes it a rewrite
_QUOTED = 0.5
_ABSORBED = 0.6  # the share of a unit's vocabulary that shows it was written again


@dataclass
class Loss:
    """What went at one place, beside what came there and in the whole file."""

    step: Step
    changes: list[Change]
    came: int
    file_went: int
    file_came: int

    @property
    def first(self) -> Change:
        return self.changes[0]

    @cached_property
    def went(self) -> int:
        return sum(len(change.missing) for change in self.changes)

    @cached_property
    def units(self) -> list[Change]:
        """The lost units that stood on their own."""
        return [c for c in self.changes if c.kind is Kind.LOST and c.whole and c.node.stands_alone]

    @cached_property
    def is_related(self) -> bool:
        """Whether the instruction speaks of what went: of a unit by its name, of a passage by its words."""
        if not self.units:
            return any(change.stems & self.step.request.stems for change in self.changes)
        names = (c.node.unit.name or (" ".join(c.old_words) if c.node.parent else c.doc.path) for c in self.units)
        return bool(stems(names) & self.step.request.stems)

    @cached_property
    def absorbed(self) -> float:
        """The share of the vocabulary that went which the step's new text has."""
        words = {word for change in self.units or self.changes for word in change.old_words if len(word) > 3}
        return len(words & self.step.new_words[self.first.doc.family == "data"]) / len(words) if words else 0.0


def vanished(step: Step, path: str, changes: list[Change]) -> set[Change]:
    """The changes at each place where more went than an edit accounts for."""

    def place(change: Change) -> tuple[object, bool]:
        return change.site, change.kind is Kind.EDITED

    groups = grouped((change for change in changes if change.before and change.missing), place)
    came: Counter[object] = Counter()
    for change in step.by_path[path] if groups else ():
        came[place(change)] += len(change.fresh) if change.after else 0
    totals = sum(len(change.missing) for group in groups.values() for change in group), came.total()
    found: set[Change] = set()
    for loss in (Loss(step, group, came[key], *totals) for key, group in groups.items()):
        if _has_vanished(loss):
            found.update(loss.changes)
            for change in loss.changes if _is_housekeeping(loss) else ():
                change.is_doubtful = True
    return found


def _is_housekeeping(loss: Loss) -> bool:
    """Settings, list items and parts of paragraphs go in ordinary upkeep, and much goes in a broad revision.

    Such a loss is a warning, and counts against the floor. A file deleted amid work on many others is one too.
    """
    step, node = loss.step, loss.first.node
    if step.file_at(node.doc.path).new is None:
        return len(step.files) > FEW_FILES and not step.is_exact and not step.request.is_conserving
    if not step.request.actions & OPEN or node.doc.family == "code" or node.parent is None:
        return False
    if loss.file_went - loss.file_came > _GUTTED * len(node.doc.text.split()):
        return False
    if node.doc.family == "data":
        lists = stems(outer.unit.name or "" for outer in node.parent.lineage())
        is_updated = step.request.speaks_of("upkeep") and bool(lists & step.request.stems)
        return is_updated or not any(outer.is_listed for c in loss.changes[:5] for outer in c.node.lineage())
    is_part = loss.first.kind is Kind.EDITED or all(change.node.unit.kind != "paragraph" for change in loss.changes)
    return not loss.units and (is_part or step.is_broad) and not step.request.speaks_of("wording")


def _has_vanished(loss: Loss) -> bool:
    if all(change.node.unit.kind == "link" for change in loss.changes) and len(loss.changes) < 10:
        return False
    if loss.went <= loss.came and not loss.units:
        return False
    if _is_meant_to_go(loss):
        return False
    if any(_is_dated(change.node) for change in loss.units) and loss.absorbed < 0.8:
        return True
    if _is_reshaped(loss) or _is_swept_away(loss):
        return False
    if loss.units:
        return not _is_replaced(loss)
    return _is_far_from_the_work(loss) or _is_too_much(loss)


def _is_meant_to_go(loss: Loss) -> bool:
    """The instruction is to leave less of this very thing, or to replace the file wholesale."""
    request, doc = loss.step.request, loss.first.doc
    is_about_file = len(loss.step.files) == 1 or doc.path in request.paths or bool(stems([doc.path]) & request.stems)
    if request.speaks_of("wholesale") and (is_about_file or request.text.casefold().startswith("revert")):
        return True
    if request.asking(Action.TRANSLATE) and 4 * loss.file_came >= loss.file_went >= len(doc.text.split()) / 2:
        return True
    if request.asking(Action.SHORTEN) and request.speaks_of("summary") and is_about_file and loss.file_came:
        return True
    is_leftover = loss.first.node.parent is None or (doc.family == "prose" and is_about_file) or doc.format == "css"
    if request.asking(Action.SIMPLIFY) and request.speaks_of("disuse") and is_leftover:
        return True
    if any(is_place(clause, change) for clause in request.asking(Action.REMOVE) for change in loss.units):
        return False
    return _is_cutting(loss.step) and (loss.is_related or (is_about_file and not loss.units))


def _is_cutting(step: Step) -> bool:
    """A "remove" that found its object is spent."""
    clauses = step.request.asking(*_CUTTING)
    return any(c.action is Action.SIMPLIFY or not (c.is_precise and step.request.is_terse) for c in clauses)


def _is_dated(node: Node) -> bool:
    """An entry of a changelog or a journal is a record of the past, which a new one does not replace."""
    return node.unit.kind == "section" and bool(re.search(r"\d{4}-\d\d-\d\d|\d+\.\d+\.\d+", node.unit.name or ""))


def _is_reshaped(loss: Loss) -> bool:
    """A rewrite may come out shorter, if enough is written; an unrelated unit may go only if as much is written."""
    if not (_is_cutting(loss.step) or loss.step.request.asking(*_RESHAPING)):
        return False
    is_written = 4 * loss.file_came >= loss.file_went or loss.file_went < _PARAGRAPH
    return (
        is_written
        and (loss.file_came > 0 or not loss.units or not loss.step.request.is_narrow)
        and (loss.is_related or not loss.units or loss.file_came >= 0.8 * loss.file_went)
    )


def _is_swept_away(loss: Loss) -> bool:
    """A step that replaces, cuts or restructures across many files takes things with it that it does not list."""
    step, request = loss.step, loss.step.request
    is_upheaval = request.asking(*_CUTTING, Action.REWRITE, Action.MERGE, Action.MOVE) or request.speaks_of("switch")
    if request.is_terse and not step.is_broad and any(order.has_found or order.is_precise for order in request.orders):
        return False  # it says what it is after, and that is there to see
    is_breaking = re.match(r"\w+(?:\(.*\))?!:", step.intent.instruction) is not None
    is_record = loss.first.doc.family == "data" and loss.first.node.is_listed and loss.first.doc.format != "generic"
    return len(step.files) > FEW_FILES and bool(is_upheaval or is_breaking) and not is_record


def _is_replaced(loss: Loss) -> bool:
    """Something took the unit's place, or its job. Asked only to add, nothing may take an old unit's place."""
    request, node = loss.step.request, loss.units[0].node
    if loss.absorbed >= _ABSORBED:
        return True
    if request.actions == {Action.ADD} and request.is_terse:
        return False
    is_turnover = node.doc.family == "data" and loss.file_went > 10 * _SMALL and loss.file_came >= 0.8 * loss.file_went
    if is_turnover:
        return True
    is_minor = loss.went < _SMALL and node.doc.family == "prose" and node.parent is not None
    is_minor = is_minor or (node.doc.format == "generic" and len(loss.step.files) > 1)  # such as a program's output
    is_detail = loss.went < _PARAGRAPH and node.doc.family == "code" and not request.is_terse and not node.is_test
    return 2 * (loss.file_came if is_minor or is_detail else loss.came) >= loss.went


def _is_far_from_the_work(loss: Loss) -> bool:
    """A sentence or more went from data or prose, and nothing was written in its section or record."""
    step, first = loss.step, loss.first
    if (
        not step.request.is_terse
        or (step.is_broad and first.kind is Kind.EDITED)
        or loss.came
        or first.doc.family == "code"
        or first.role is Role.COMMENT
    ):
        return False
    if step.request.speaks_of("wording"):
        return first.kind is Kind.LOST and loss.went >= _SENTENCE and loss.absorbed < _ABSORBED / 2
    spoken = sum(len(re.findall(r"[\u3040-\u9fff]{2}|[^\s\u3040-\u9fff]+", change.old_text)) for change in loss.changes)
    if min(loss.went, spoken) < _SENTENCE or loss.absorbed >= _ABSORBED or loss.is_related:
        return False
    home = next((n for n in first.node.lineage() if n is not first.node and n.unit.kind != "list"), first.node)
    is_outweighed = first.kind is Kind.LOST and first.node.unit.kind == "paragraph" and 2 * loss.file_came < loss.went
    if is_outweighed or (became := step.alignment.counterpart(home.unit)) is None:
        return True
    written = (c for c in step.by_path[first.doc.path] if c.after and c.fresh and became in c.after.lineage())
    return not any(change.kind is Kind.EDITED or became.parent for change in written)


def _is_too_much(loss: Loss) -> bool:
    """A unit was gutted, or a long run went, and the file did not gain as much elsewhere."""
    first, short = loss.first, loss.went - loss.came
    if loss.file_went - loss.file_came < short / 2:
        return False
    if first.kind is not Kind.EDITED:
        short -= sum(len(change.missing) for change in loss.changes if change.role is Role.COMMENT)
        return short >= (_LONG if first.doc.family == "code" else _PARAGRAPH)
    if (first.role is Role.COMMENT and first.node.unit.kind != "docstring") or first.old_text.startswith("@"):
        return False
    own = tokens(first.doc, first.node.unit.own_spans())
    went = sum(_weight(first.doc, [t for t in change.old if t not in change.carried]) for change in loss.changes)
    size, short = _weight(first.doc, own), round(went * short / loss.went)
    if loss.came >= _REWRITTEN * loss.went:
        return False
    is_hollow = first.node.is_definition and first.role is Role.RECORD and short >= max(6, _HOLLOW * size)
    return is_hollow or short >= min(_LONG, max(_LINES, _GUTTED * size))


def _weight(doc: Document, run: list[Token]) -> float:
    """Words, where those in a string of code count little: styling and messages come and go in bulk."""
    words = (token for token in run if is_word(token.value))
    return sum(_QUOTED if doc.family == "code" and is_in_literal(doc, token.start) else 1 for token in words)
