"""The text of the files in rows, which is how a reviewer is shown it."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from delegit.formats.storage import decode
from delegit.gate import Policy, Repository, Tree, touched_files
from delegit.paths import matches, named_paths

Version = Literal["before", "after", "unchanged"]

_ROW = r"(?m)^$|.{1,1500}$|.{750,1500}[ ,;>]|.{1500}"  # a line, or a piece of a long one
_NEAR_ROWS, _NEAR_CHARACTERS = 8, 700  # of context, in each direction
_LARGEST_NAMED = 50_000  # bytes


@dataclass(eq=False)
class Sheet:
    """One version of one file."""

    path: str
    version: Version
    text: str = field(repr=False)
    is_rendition: bool = False  # of a binary file

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in re.finditer(_ROW, self.text.removesuffix("\n"))]

    @cached_property
    def lines(self) -> list[int]:
        """The line that each row is on."""
        found = [1]
        for _, end in self.spans[:-1]:
            found.append(found[-1] + (self.text[end] == "\n"))
        return found

    @property
    def rows(self) -> list[Row]:
        return [Row(self, number) for number in range(len(self.spans))]

    def row_at(self, offset: int) -> Row:
        return Row(self, max(0, bisect_right(self.spans, (offset, len(self.text))) - 1))

    def row_on(self, line: int | None) -> Row:
        return Row(self, min(bisect_right(self.lines, (line or 1) - 1), len(self.spans) - 1))

    def rows_over(self, start: int, end: int) -> list[Row]:
        first, last = self.row_at(start), self.row_at(max(start, end - 1))
        return [Row(self, number) for number in range(first.number, last.number + 1)]


class Row(NamedTuple):
    sheet: Sheet
    number: int

    @property
    def start(self) -> int:
        return self.sheet.spans[self.number][0]

    @property
    def text(self) -> str:
        return self.sheet.text[slice(*self.sheet.spans[self.number])]

    @property
    def line(self) -> int:
        return self.sheet.lines[self.number]

    @property
    def place(self) -> tuple[str, bool, int]:
        """Sorts by file, with the old version first."""
        return self.sheet.path, self.sheet.version == "after", self.number

    def around(self) -> Iterator[Row]:
        """The row with its neighbours, and the file's first row, which may name the columns."""
        yield from (self, Row(self.sheet, 0))
        for step in (-1, 1):
            room = _NEAR_CHARACTERS
            for number in range(self.number + step, self.number + step * (_NEAR_ROWS + 1), step):
                if not 0 <= number < len(self.sheet.spans) or (room := room - len(Row(self.sheet, number).text)) < 0:
                    break
                yield Row(self.sheet, number)


Sheets = dict[tuple[str | None, Version], Sheet]


def read_sheets(before: Tree, after: Tree, policy: Policy) -> Sheets:
    """The files that the gate read, as it read them, so that its offsets hold."""
    found: Sheets = {}
    for file in touched_files(before, after, policy):
        if file.before:
            found[file.before.path, "before"] = Sheet(
                file.before.path, "before", file.before.text, file.before.extracted
            )
        if file.after:
            found[file.after.path, "after"] = Sheet(file.after.path, "after", file.after.text, file.after.extracted)
    return found


def named_sheets(instruction: str, touched: set[str], repository: Repository, policy: Policy) -> Sheets:
    """The unchanged files that the instruction names, such as the source of a translation."""
    found: Sheets = {}
    for path in named_paths(instruction, sorted({posixpath.dirname(path) for path in touched})):
        if path not in touched and not matches(path, policy.ignore):
            data = repository.read(path)
            if data and len(data) <= _LARGEST_NAMED and (decoded := decode(data)):
                found[path, "unchanged"] = Sheet(path, "unchanged", decoded[0])
    return found


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
