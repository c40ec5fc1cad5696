"""Gather the changes that follow no rule into places: one piece of work, or one accident, is one place."""

from __future__ import annotations

from enum import Enum, auto
from functools import cached_property

from delegit.diff.changes import Change, Kind
from delegit.diff.facts import DENIALS, NUMBER_WORDS
from delegit.formats.model import Role
from delegit.frozen import Frozen
from delegit.gate.grounds import Ground, Rulings
from delegit.tuning import TUNING

_SLIP = 3  # words
_DECLARATIVE = ("make", "hcl", "sql", "dockerfile")
_WEAK = (Ground.NONE, Ground.HINTED)
_IRREGULAR = (*_WEAK, Ground.MENTIONED, Ground.RELATED)


def is_logic(change: Change) -> bool:
    """Whether a change is to a program, where one edit calls for others that no instruction lists."""
    return change.doc.family == "code" and change.doc.format not in _DECLARATIVE


class Form(Enum):
    MOVE = auto()
    ADDITION = auto()  # of whole lines
    DELETION = auto()  # of whole lines
    FACT = auto()
    MARKS = auto()
    CUT = auto()  # within a line
    INSERTION = auto()  # within a line
    WORD = auto()  # one for another
    SLIP = auto()  # a few for a few
    REWRITE = auto()


class Place(Frozen, eq=False):
    changes: list[Change]
    unexplained: list[Change]  # those with no evidence at all
    is_loose: bool  # none has more than a hint

    @cached_property
    def old(self) -> list[str]:
        return [word for change in self.changes for word in change.missing]

    @cached_property
    def new(self) -> list[str]:
        return [word for change in self.changes for word in change.fresh]

    @cached_property
    def form(self) -> Form:
        tests = (
            (Form.MOVE, all(change.kind is Kind.MOVED for change in self.changes)),
            (Form.ADDITION, self.is_addition),
            (Form.DELETION, self.is_deletion),
            (Form.FACT, self.trades_facts),
            (Form.MARKS, not self.old and not self.new),
            (Form.CUT, not self.new),
            (Form.INSERTION, not self.old),
            (Form.WORD, len(self.old) == 1 == len(self.new)),
            (Form.SLIP, self.is_slip),
        )
        return next((form for form, fits in tests if fits), Form.REWRITE)

    @cached_property
    def is_addition(self) -> bool:
        return all(change.is_insertion and change.fills_lines for change in self.changes)

    @cached_property
    def is_deletion(self) -> bool:
        """Whether whole lines went, and nothing came."""
        return bool(self.old) and not self.new and all(change.fills_lines for change in self.changes)

    @cached_property
    def is_slip(self) -> bool:
        """As small as a slip of the pen, or a cut within a line."""
        if self.is_addition or self.is_deletion or len(self.changes) > 2 * _SLIP:
            return False
        is_small = len(self.new) <= _SLIP >= len(self.old) or all(c.is_slip and c.is_fact for c in self.changes)
        return is_small or not self.new

    @property
    def is_rewrite(self) -> bool:
        return not (self.is_addition or self.is_deletion or self.is_slip) and (bool(self.old) or self.is_loose)

    @cached_property
    def trades_facts(self) -> bool:
        """One figure for another, true for false, or a negation that came or went."""
        old, new = self.old, self.new
        if not self.is_slip or len(old) > _SLIP or any(change.kind is not Kind.EDITED for change in self.changes):
            return False
        if all(change.flips_logic or change.flips_sign for change in self.changes):
            return True
        if all({change.old_text, change.new_text} in ({"+", "-"}, {"*", "/"}) for change in self.changes):
            return self.changes[0].doc.family != "prose" and self.changes[0].role is not Role.COMMENT
        if len(old + new) == 1:
            word = (old + new)[0].casefold()
            return word == "not" if is_logic(self.changes[0]) else word in DENIALS
        are_figures = all(any(word[0].isdigit() for word in side) for side in (old, new))
        return len(old) == len(new) and (are_figures or not any(map(NUMBER_WORDS.isdisjoint, (old, new))))


def places_of(changes: list[Change], rulings: Rulings) -> list[Place]:
    irregular = (change for change in changes if rulings[change].ground in _IRREGULAR)
    worded = (c for c in irregular if c.old_words or c.new_words or rulings[c].ground is Ground.NONE or is_logic(c))
    groups: list[list[Change]] = []
    path, reach = "", 0
    for (home, start, end), change in sorted(((position(c), c) for c in worded), key=lambda item: item[0]):
        if home == path and _is_beside(groups[-1][-1], change, start - reach, rulings):
            groups[-1].append(change)
            reach = max(reach, end)
        else:
            groups.append([change])
            path, reach = home, end
    return [place_of(group, rulings) for group in groups]


def place_of(changes: list[Change], rulings: Rulings) -> Place:
    unexplained = [change for change in changes if rulings[change].ground is Ground.NONE]
    return Place(changes, unexplained, all(rulings[change].ground in _WEAK for change in changes))


def position(change: Change) -> tuple[str, int, int]:
    """The lines of the result that a change covers; for one with no place there, those of the base."""
    doc, span = (change.place, change.new_span) if change.place else (change.doc, change.old_span)
    return doc.path, doc.line_of(span[0]), doc.line_of(span[1])


def _is_beside(one: Change, other: Change, lines: int, rulings: Rulings) -> bool:
    """In code, within a few lines. In data and prose, on one line of a record, or one record in place of another."""
    if is_logic(one):
        is_apart = one.node.record is not other.node.record and any(
            change.node.is_definition and (change.whole or lines > 1) for change in (one, other)
        )
        return lines <= TUNING.near and (not is_apart or {one.kind, other.kind} == {Kind.LOST, Kind.ADDED})
    if one.is_deletion and other.is_deletion and one.fills_lines and rulings[one].ground is not rulings[other].ground:
        return False
    is_prose = one.doc.family == "prose"
    if Kind.EDITED not in (one.kind, other.kind):
        return one.site is other.site or lines <= 1 + is_prose
    return (one.after or one.node).record is (other.after or other.node).record and lines <= is_prose
