"""The smallest differences that the gate has to account for."""

from __future__ import annotations

import re
from enum import Enum
from functools import cached_property

from delegit.diff.facts import DENIALS, NUMBER_WORDS, TRUTH_VALUES
from delegit.diff.nodes import Node, clip
from delegit.diff.patch import Patch
from delegit.formats.marks import DEDENTS, INDENT
from delegit.formats.model import Document, Role, Span, Unit
from delegit.formats.tokens import Token, is_word, tokens
from delegit.frozen import Frozen

_COMPARISON = r"[=!]==?|(?<!=)[<>]=?"


class Kind(Enum):
    LOST = "lost"  # a unit with no counterpart
    ADDED = "added"
    EDITED = "edited"  # one run of tokens in a matched unit
    MOVED = "moved"  # within its file, where order counts
    CARRIED = "carried"  # text that was traced to another unit, file or format


class Change(Frozen, eq=False):
    kind: Kind
    before: Node | None
    after: Node | None
    site: Unit  # shared by the changes at one place: in one unit, or between the same two neighbours
    old_span: Span = (0, 0)
    new_span: Span = (0, 0)  # for a loss, the empty span where the unit belongs
    place: Document | None = None  # the document that `new_span` is in
    home: int = 0  # for a move, where in `place` the unit belongs
    column: str | None = None
    whole: bool = False  # a lost or added unit with all below it, and not just its own text
    hunk: tuple[list[Token], list[Token]] | None = None
    carried: frozenset[Token] = frozenset()  # its tokens that turn up on the other side of some change
    is_remnant: bool = False  # what tracing left over of text that went to another place or format
    is_reshaped: bool = False  # and the whole file took another shape, so that marks and keys came and went
    is_tight: bool = False  # and the words on both sides of it are still next to one another

    @cached_property
    def old(self) -> list[Token]:
        return self.hunk[0] if self.hunk else self._tokens(self.before)

    @cached_property
    def new(self) -> list[Token]:
        return self.hunk[1] if self.hunk else self._tokens(self.after)

    def _tokens(self, node: Node | None) -> list[Token]:
        if node is None or self.kind in (Kind.MOVED, Kind.CARRIED):
            return []
        return tokens(node.doc, [node.span] if self.whole else node.unit.own_spans())

    @cached_property
    def old_words(self) -> list[str]:
        return [token.value for token in self.old if is_word(token.value)]

    @cached_property
    def new_words(self) -> list[str]:
        return [token.value for token in self.new if is_word(token.value)]

    @cached_property
    def missing(self) -> list[str]:
        """The words that went and turn up nowhere else. Valid once carried text has been traced."""
        return [token.value for token in self.old if is_word(token.value) and token not in self.carried]

    @cached_property
    def fresh(self) -> list[str]:
        """The words that came from nowhere else."""
        return [token.value for token in self.new if is_word(token.value) and token not in self.carried]

    @property
    def node(self) -> Node:
        node = self.before or self.after
        assert node is not None
        return node

    @property
    def doc(self) -> Document:
        return self.node.doc

    @property
    def role(self) -> Role:
        return self.node.role

    @property
    def old_text(self) -> str:
        if self.before is None or (self.hunk and self.kind is Kind.EDITED):
            return _between(self.before, self.old)
        return self.before.text if self.kind is Kind.LOST else self.doc.text[slice(*self.old_span)]

    @property
    def new_text(self) -> str:
        if self.after is None or (self.hunk and self.kind is Kind.EDITED):
            return _between(self.after, self.new)
        return self.after.text if self.kind is Kind.ADDED else self.after.doc.text[slice(*self.new_span)]

    @property
    def is_deletion(self) -> bool:
        return self.kind is Kind.LOST or (self.kind is Kind.EDITED and not self.new_words and bool(self.old_words))

    @property
    def is_insertion(self) -> bool:
        return self.kind is Kind.ADDED or (self.kind is Kind.EDITED and not self.old_words and bool(self.new_words))

    @property
    def crosses_formats(self) -> bool:
        return self.before is not None and self.after is not None and self.before.doc.format != self.after.doc.format

    @property
    def label(self) -> str | None:
        is_rest = self.kind is Kind.LOST and self.role is Role.GROUP and self.carried
        label = (self.node.at(self._first_missing) if is_rest else self.node).label
        return f"{label}, column {self.column}" if self.column else label

    @property
    def field(self) -> str | None:
        """The column, or the key or tag of a record's field, that the change is in."""
        if self.column is not None or self.role is not Role.FIELD:
            return self.column
        names = (node.unit.name for node in self.node.lineage() if node.role is Role.FIELD)
        return next(filter(None, names), None) if self.node.is_bound else None

    @property
    def flips_sign(self) -> bool:
        """Whether a minus came or went before a number."""
        if self.kind is not Kind.EDITED or len(self.old_words) != len(self.new_words):
            return False
        signs = [
            sum(t.value == "-" and _is_sign(node.doc.content, t) for t in run) if node else 0
            for node, run in ((self.before, self.old), (self.after, self.new))
        ]
        return signs[0] != signs[1]

    @cached_property
    def is_fact(self) -> bool:
        """Whether a number, date, id or negation differs, and not just the wording."""
        if self.flips_sign:
            return True
        facts = [
            sorted("not" if word.casefold() in DENIALS else word for word in words if _is_fact(word, self.doc))
            for words in (self.old_words, self.new_words)
        ]
        return facts[0] != facts[1]

    @property
    def is_slip(self) -> bool:
        """Whether it is as small as a slip of the pen: one word or mark."""
        return self.kind is Kind.EDITED and len(self.old_words) <= 1 >= len(self.new_words) and len(self.new) <= 3

    @property
    def is_indentation(self) -> bool:
        return self.kind is Kind.EDITED and all(token.value in INDENT + DEDENTS for token in (*self.old, *self.new))

    @property
    def is_respelling(self) -> bool:
        """Whether the words differ by no more than a typing mistake or an ending does."""
        from rapidfuzz.distance import DamerauLevenshtein  # slow to import, and seldom needed

        old, new = "".join(self.old_words).casefold(), "".join(self.new_words).casefold()
        return DamerauLevenshtein.distance(old, new, score_cutoff=3) <= max(1, min(3, len(old) // 3))

    @cached_property
    def flips_logic(self) -> bool:
        """Whether true became false, or a comparison another."""
        old, new = ("".join(token.value for token in run).casefold() for run in (self.old[:4], self.new[:4]))
        if self.kind is not Kind.EDITED or self.doc.family == "prose" or self.role is Role.COMMENT:
            return False
        is_operator = set(old + new) <= set("<>=!") and self.doc.family == "code" and self.after is not None
        if is_operator and self.after:
            sides = (self.doc.text, self.old_span), (self.after.doc.text, self.new_span)
            is_operator = all(re.search(_COMPARISON, text[max(0, a - 4) : b + 4]) for text, (a, b) in sides)
        return is_operator or (old != new and old in TRUTH_VALUES and new in TRUTH_VALUES)

    @property
    def fault(self) -> str:
        """The kind of finding that it is if evidence speaks against it."""
        if self.kind in (Kind.MOVED, Kind.CARRIED):
            return "moved"
        is_mostly_gone = self.is_deletion or len(self.old_words) > 3 * max(2, len(self.new_words))
        if self.kind is Kind.EDITED and (self.is_slip or not is_mostly_gone):
            if self.is_deletion and (self.column or self.fills_lines):
                return "lost"
            return "invented" if self.fills_lines else "altered"
        return "invented" if self.kind is Kind.ADDED else "lost"

    @cached_property
    def fills_lines(self) -> bool:
        """Whether whole lines came or went, and not part of one."""
        if self.kind is not Kind.EDITED or (self.old and self.new) or self.column:
            return self.kind in (Kind.LOST, Kind.ADDED)
        node, run = (self.before, self.old) if self.old else (self.after, self.new)
        assert node is not None
        lead, trail = line_around(node.doc.content, run[0].start, run[-1].end)
        return not lead.strip() and not trail.strip()

    @property
    def base_line(self) -> int | None:
        return self.before.doc.line_of(self._first_missing) if self.before else None

    @property
    def _first_missing(self) -> int:
        """Where in the base the loss begins, leaving aside what was carried."""
        traced = self.old if self.hunk or self.carried else ()
        first = next((t for t in traced if t not in self.carried and (is_word(t.value) or not self.carried)), None)
        return first.start if first else self.old_span[0]

    def describe(self) -> str:
        """An edit in a few words. A short one is shown with what clings to it: `$46.56 → $46.65`."""
        if self.kind is not Kind.EDITED:
            return str(self.kind.value)
        if self.is_indentation:
            return "a line is in another block"
        old, new = (_shown(node, run) for node, run in ((self.before, self.old), (self.after, self.new)))
        return f"{old} → {new}" if old and new else f"'{old}' is gone" if old else f"'{new}' was put in"

    @property
    def patches(self) -> list[Patch]:
        base_path, path = self.before.doc.path if self.before else None, self.place.path if self.place else None
        if self.kind is Kind.CARRIED or self.is_remnant or (self.kind is Kind.MOVED and not self.whole):
            return []
        if self.kind is Kind.MOVED:
            back = (self.home, self.home)
            return [Patch(None, 0, 0, path, *self.new_span, True), Patch(base_path, *self.old_span, path, *back, True)]
        return [Patch(base_path, *self.old_span, path, *self.new_span, self.whole)]


def line_around(text: str, start: int, end: int, reach: int = 200) -> tuple[str, str]:
    """What stands before and after a span on its lines."""
    return text[max(0, start - reach) : start].rpartition("\n")[2], text[end : end + reach].partition("\n")[0]


def _is_fact(word: str, doc: Document) -> bool:
    """In code a digit inside a name makes no fact of it, and `None` is a value like any other."""
    if doc.family == "code":
        return word[0].isdigit() or word in ("not", "never")
    return (
        word.casefold() in DENIALS
        or (doc.family == "prose" and word in NUMBER_WORDS)
        or (not word.isalpha() and any(char.isdigit() for char in word))
    )


def _is_sign(content: str, token: Token) -> bool:
    return content[token.end : token.end + 2].lstrip("$€£.")[:1].isdigit() and not content[token.start - 1].isalnum()


def _shown(node: Node | None, run: list[Token]) -> str:
    if node is None or not run:
        return ""
    text, start = node.doc.text, run[0].start
    while start and text[start - 1] in "$€£¥-" and run[0].start - start < 2:
        start -= 1
    return clip(text[start : run[-1].end], 60)


def _between(node: Node | None, run: list[Token]) -> str:
    return node.doc.text[run[0].start : run[-1].end] if node and run else ""
