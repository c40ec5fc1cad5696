"""What every reader produces: a tree of units over a text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from delegit.formats.marks import MARKS

Span = tuple[int, int]
Family = Literal["code", "data", "prose"]

FILLER = "\0"
"""Pads a decoded escape to its written length in `Parsed.content`."""

_TEXT_KINDS = ("file", "sheet", "section", "heading", "paragraph", "table", "header", "row")


class Role(Enum):
    """What a unit is to the gate, whatever its format calls it."""

    GROUP = "group"  # holds units that stand alone: file, section, class, table, list, array of records
    RECORD = "record"  # stands alone: function, statement, paragraph, row, transaction, repeated element
    FIELD = "field"  # means something only inside its parent: key, leaf element
    COMMENT = "comment"  # a run of comment lines, a block comment, a docstring
    IMPORT = "import"  # brings in names: import, include, use, package
    HEADER = "header"  # frames the records, and is repeated when they are split: table header, preamble


@dataclass(slots=True, eq=False)
class Unit:
    """A span of the text. Children lie inside it, in order, and do not overlap; the rest is its own text."""

    kind: str
    role: Role
    start: int
    end: int
    name: str | None = None
    children: Sequence[Unit] = ()
    table: Table | None = None  # on the header and rows of a table

    def walk(self) -> Iterator[Unit]:
        """This unit and all below it, in document order."""
        stack = [self]
        while stack:
            unit = stack.pop()
            yield unit
            if unit.children:
                stack.extend(reversed(unit.children))

    def size(self) -> int:
        """How many units it is, with all below it."""
        return 1 + sum([child.size() if child.children else 1 for child in self.children])

    def own_spans(self) -> list[Span]:
        """The parts of the span that no child covers."""
        spans, at = [], self.start
        for child in self.children:
            if child.start > at:
                spans.append((at, child.start))
            at = child.end
        if at < self.end:
            spans.append((at, self.end))
        return spans


@dataclass(slots=True, eq=False)
class Table:
    """Shared by a table's rows. Cells are cut on demand, since most rows never change."""

    columns: tuple[str, ...]  # empty where the table has no header
    cells: Callable[[Unit], list[Span]]  # one span per cell, empty ones too, without enclosing quotes


class Meaning(NamedTuple):
    """A span that compares as other tokens than those written: YAML's `no` as `false`, a version `3.10` as itself."""

    start: int
    end: int
    values: tuple[str, ...]


class Parsed(NamedTuple):
    """A reader's result.

    `content` is the text, character for character, as the gate compares it: pure syntax (JSON's quotes and
    brackets, a table's separators, comment markers) and bookkeeping (cue numbers, cell counters) are spaces, and
    an escape is the character it stands for, padded with FILLER. White space that has a meaning is one of the
    marks in `marks.py`. None means the text as it is.
    """

    units: Sequence[Unit]
    content: str | None = None
    errors: Sequence[int] = ()  # offsets at which the format's syntax is broken
    literals: Sequence[Span] = ()  # sorted spans that quote other text: string literals, code blocks
    decimal_comma: bool = False
    meanings: Sequence[Meaning] = ()  # sorted, and not overlapping


class Unreadable(Exception):
    """A reader gives up, with a reason for the report, and the generic reader takes over."""

    def __init__(self, reason: str, error_at: int | None = None) -> None:
        super().__init__(reason)
        self.error_at = error_at  # set where the cause is broken syntax and not a limit


class Storage(NamedTuple):
    """How a text was saved."""

    encoding: str = "utf-8"
    bom: bool = False
    newline: Literal["\n", "\r\n", "\r", "mixed", ""] = ""  # empty where the text has no line end
    has_nul: bool = False


@dataclass(eq=False)
class Document:
    """One version of one file. Offsets count characters of `text`, which has no BOM and only LF line ends."""

    path: str
    format: str
    family: Family
    ordered: bool  # whether the order of its records carries meaning
    text: str
    content: str
    root: Unit
    storage: Storage = field(default_factory=Storage)
    errors: Sequence[int] = ()
    literals: Sequence[Span] = ()
    decimal_comma: bool = False
    meanings: Sequence[Meaning] = ()
    fallback: str | None = None  # why the generic reader stood in for the format's own
    extracted: bool = False  # the text is a rendition of a binary file, so it cannot be written back

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    @cached_property
    def is_ascii(self) -> bool:
        """Whether the content is ASCII, but for the readers' own marks."""
        if self.content.isascii():
            return True
        others = len(self.content) - len(self.content.encode("ascii", "ignore"))
        return others == sum(map(self.content.count, MARKS))

    @cached_property
    def unit_count(self) -> int:
        return self.root.size() - 1

    def line_of(self, offset: int) -> int:
        """The line, counted from 1, that holds an offset."""
        return bisect_right(self._line_starts, min(offset, max(len(self.text) - 1, 0)))

    def is_feature(self, unit: Unit) -> bool:
        """Whether a unit is something that an Office file holds besides its text, which no rewording removes."""
        return self.extracted and unit.kind not in _TEXT_KINDS

    def source(self, unit: Unit) -> str:
        return self.text[unit.start : unit.end]
