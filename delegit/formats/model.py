"""What every reader produces: a tree of units over a text."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import accumulate, chain, compress, islice, repeat
from operator import add, gt, sub
from typing import Literal, NamedTuple, overload
from weakref import WeakKeyDictionary

from delegit.formats.marks import MARKS

Span = tuple[int, int]
Family = Literal["code", "data", "prose"]

FILLER = "\0"
"""Pads a decoded escape to its written length in `Parsed.content`."""

_TEXT_KINDS = ("file", "sheet", "section", "heading", "paragraph", "table", "header", "row")
_BATCH = 500_000  # characters that are cut into lines at a time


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
        yield self
        stack = [iter(self.children)]
        while stack:
            for unit in stack[-1]:
                yield unit
                if unit.children:
                    stack.append(iter(unit.children))
                    break
            else:
                stack.pop()

    def size(self) -> int:
        """How many units it is, with all below it."""
        if isinstance(self.children, Rows):
            return 1 + len(self.children)
        return 1 + sum([child.size() if child.children else 1 for child in self.children])

    def own_spans(self) -> list[Span]:
        """The parts of the span that no child covers, but for most line ends between `Rows`."""
        if isinstance(self.children, Rows):
            return list(self.children.gaps)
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


class Rows(Sequence[Unit]):
    """The rows of a table, kept as offsets. A row becomes a unit when it is first asked for, and stays that unit.

    A unit takes more memory than the text of its row, and few rows of a long table are ever looked at.
    """

    def __init__(self, text: str, table: Table, starts: Sequence[int], ends: Sequence[int]) -> None:
        self.text, self.table, self.starts, self.ends = text, table, starts, ends
        self.places: WeakKeyDictionary[Rows, Sequence[int]] = WeakKeyDictionary()  # of its rows in other tables
        self._units: dict[int, Unit] = {}
        self._watchers: WeakKeyDictionary[object, Callable[[int, Unit], None]] = WeakKeyDictionary()

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, index: int) -> Unit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Unit]: ...
    def __getitem__(self, index: int | slice) -> Unit | list[Unit]:
        chosen = range(len(self.starts))[index]
        return self._unit(chosen) if isinstance(chosen, int) else list(map(self._unit, chosen))

    def __iter__(self) -> Iterator[Unit]:
        return map(self._units.__getitem__ if len(self._units) == len(self) else self._unit, range(len(self)))

    def _unit(self, index: int) -> Unit:
        if (unit := self._units.get(index)) is None:
            unit = Unit("row", Role.RECORD, self.starts[index], self.ends[index], None, (), self.table)
            self._units[index] = unit
            for watcher in self._watchers.values() if self._watchers else ():
                watcher(index, unit)
        return unit

    @property
    def made(self) -> Iterable[Unit]:
        """The rows that are units by now."""
        return self._units.values()

    def watch(self, owner: object, watcher: Callable[[int, Unit], None]) -> None:
        """Call a function with each row that is a unit, and with each that becomes one as long as `owner` lives."""
        self._watchers[owner] = watcher
        for index, unit in list(self._units.items()):
            watcher(index, unit)

    def texts(self, indexes: Iterable[int]) -> list[str]:
        text, starts, ends = self.text, self.starts, self.ends
        return [text[starts[index] : ends[index]] for index in indexes]

    @cached_property
    def gaps(self) -> list[Span]:
        """What lies between the rows. Of the bare line ends, only the first and the last are listed."""
        is_wide = map(gt, map(sub, islice(self.starts, 1, None), self.ends), repeat(1))
        listed = {0, len(self) - 2, *compress(range(len(self)), is_wide)} if len(self) > 1 else ()
        return [(self.ends[index], self.starts[index + 1]) for index in sorted(listed)]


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
    def _line_starts(self) -> Sequence[int]:
        return array("i", accumulate(map(add, map(len, split_lines(self.text)), repeat(1)), initial=0))

    @cached_property
    def is_ascii(self) -> bool:
        """Whether the content is ASCII, but for the readers' own marks."""
        if self.content.isascii():
            return True
        others = len(self.content) - len(self.content.encode("ascii", "ignore"))
        return others == sum(map(self.content.count, MARKS))

    @cached_property
    def extent(self) -> Span:
        """The text less the white space at its ends."""
        filled = re.match(r"(?s)\s*+(.*\S)", self.text)
        return filled.span(1) if filled else (0, 0)

    @cached_property
    def unit_count(self) -> int:
        return self.root.size() - 1

    def line_of(self, offset: int) -> int:
        """The line, counted from 1, that holds an offset."""
        return bisect_right(self._line_starts, min(offset, max(len(self.text) - 1, 0)))

    def start_of(self, line: int) -> int:
        """The offset at which a line, counted from 1, starts."""
        return self._line_starts[min(line, len(self._line_starts)) - 1]

    def is_feature(self, unit: Unit) -> bool:
        """Whether a unit is something that an Office file holds besides its text, which no rewording removes."""
        return self.extracted and unit.kind not in _TEXT_KINDS

    def source(self, unit: Unit) -> str:
        return self.text[unit.start : unit.end]


def split_lines(text: str) -> Iterator[str]:
    """The lines that `split` would give, without holding all of them at once."""

    def batches() -> Iterator[list[str]]:
        start = 0
        while (end := text.find("\n", start + _BATCH)) >= 0:
            yield text[start:end].split("\n")
            start = end + 1
        yield text[start:].split("\n")

    return chain.from_iterable(batches())
