"""Small tools that the readers share: lines, names, comments and the content that the gate compares."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delegit.formats.marks import unmarked
from delegit.formats.model import FILLER, Role, Span, Unit

_NAME_LENGTH = 80


class Line(NamedTuple):
    """A line without its line end, or what is left of one after its leading markers."""

    start: int
    text: str

    @property
    def blank(self) -> bool:
        return not self.text or self.text.isspace()

    @property
    def indent(self) -> int:
        """The width of the leading white space, a tab counting as four."""
        lead = len(self.text) - len(self.text.lstrip(" \t"))
        return lead + 3 * self.text.count("\t", 0, lead)

    @property
    def first(self) -> int:
        """The offset of the first character that is not white space."""
        return self.start + len(self.text) - len(self.text.lstrip())

    @property
    def end(self) -> int:
        """The offset after the last character that is not white space."""
        return self.start + len(self.text.rstrip())

    def after(self, count: int) -> Line:
        return Line(self.start + count, self.text[count:])


def lines_of(text: str, start: int = 0, end: int | None = None) -> list[Line]:
    lines = []
    for line in text[start:end].split("\n"):
        lines.append(Line(start, line))
        start += len(line) + 1
    return lines


def trim(text: str, start: int, end: int) -> Span:
    """A span less the white space at its ends; empty where it holds nothing else."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def blocks(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The runs of lines between blank lines."""
    for match in re.compile(r"\S.*(?>(?:\n[^\S\n]*+\S.*)*)").finditer(text, start, len(text) if end is None else end):
        yield match.start(), match.start() + len(match[0].rstrip())


def label(text: str) -> str | None:
    """A text as a unit's name: on one line and short."""
    return " ".join(unmarked(text[: 4 * _NAME_LENGTH]).split())[:_NAME_LENGTH].rstrip() or None


def add_comment(units: list[Unit], text: str, start: int, end: int) -> None:
    """Append a comment, or extend the last unit if that is a comment with the line above to itself."""
    last = units[-1] if units else None
    if last and last.role is Role.COMMENT:
        gap = text[last.end : start]
        if gap.isspace() and gap.count("\n") == 1 and _starts_line(text, last.start):
            last.end = end
            return
    units.append(Unit("comment", Role.COMMENT, start, end))


def place_comments(units: Sequence[Unit], comments: Sequence[Span], text: str) -> list[Unit]:
    """Put each of some sorted comments into the deepest unit that holds it, or else between the units."""
    placed: list[Unit] = []
    at = 0
    for unit in units:
        while at < len(comments) and comments[at][1] <= unit.start:
            add_comment(placed, text, *comments[at])
            at += 1
        first = at
        while at < len(comments) and comments[at][0] < unit.end:
            at += 1
        if at < len(comments) and trails(text, unit, comments[at][0]):
            unit.end = comments[at][1]
            at += 1
        if inside := [(start, end) for start, end in comments[first:at] if unit.start <= start and end <= unit.end]:
            unit.children = place_comments(unit.children, inside, text)
        placed.append(unit)
    for span in comments[at:]:
        add_comment(placed, text, *span)
    return placed


def trails(text: str, unit: Unit, offset: int) -> bool:
    """Whether an offset follows a unit on its line, with only spaces between. A comment there belongs to it."""
    return offset - unit.end < 200 and not text[unit.end : offset].strip(" \t")


def _starts_line(text: str, offset: int) -> bool:
    """Whether only indentation comes before an offset on its line."""
    before = text[max(offset - 200, 0) : offset].rstrip(" \t")
    return not before or before[-1] == "\n"


class Content:
    """Builds `Parsed.content` from changes made in any order. Of two that overlap, the earlier in the text holds."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._changes: list[tuple[int, int, str]] = []

    def blank(self, start: int, end: int) -> None:
        if end > start:
            self._changes.append((start, end, ""))

    def put(self, start: int, end: int, value: str) -> None:
        """Replace an escape with what it stands for, which is never longer."""
        self._changes.append((start, end, value[: end - start].ljust(end - start, FILLER)))

    def blank_all(self, pattern: str, start: int = 0, end: int | None = None) -> None:
        """Blank each match of a multi-line pattern in a span; where the pattern has groups, only those."""
        compiled = re.compile(pattern, re.MULTILINE)
        groups = range(1, compiled.groups + 1) or range(1)
        for match in compiled.finditer(self.text, start, len(self.text) if end is None else end):
            for group in groups:
                self.blank(*match.span(group))

    def build(self) -> str:
        pieces, at = [], 0
        for start, end, value in sorted(self._changes):
            if start >= at:
                pieces += [self.text[at:start], value or " " * (end - start)]
                at = end
        return "".join(pieces) + self.text[at:]
