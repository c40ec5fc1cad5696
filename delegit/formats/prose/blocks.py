"""What the line-based markups share: paragraphs, lists and indented blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from delegit.formats.cutting import Content, Line
from delegit.formats.limits import check_depth
from delegit.formats.marks import BOUNDARY, indentation_marks
from delegit.formats.model import Parsed, Role, Span, Unit
from delegit.formats.prose.outline import Outline

Lines = Sequence[Line]
Rule = Callable[[Lines, int, Outline], int | None]
"""Reads one kind of block at a line into the outline and gives the next line, or None if it is not that kind."""


class BlockReader:
    """Tries each rule at each block's first line. A container strips its markers and reads its lines afresh."""

    bullet = r"[ \t]*+(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$)"

    def __init__(self, text: str) -> None:
        self.text = text
        self.content = Content(text)
        self.errors: list[int] = []
        self.literals: list[Span] = []
        self.depth = 0
        self.lists = 0  # how many are open
        self.match_bullet = re.compile(self.bullet).match

    def rules(self) -> Sequence[Rule]:
        return [self.list_]

    def interrupts(self, lines: Lines, at: int) -> bool:
        """Whether a line ends the paragraph above it without a blank line between."""
        return False

    def parse(self, lines: Lines) -> Parsed:
        units = self.blocks(lines)
        return Parsed(units, self.content.build(), self.errors, sorted(self.literals))

    def blocks(self, lines: Lines) -> list[Unit]:
        self.depth += 1
        check_depth(self.depth)
        outline, at, rules = Outline(), 0, self.rules()
        while at < len(lines):
            if lines[at].blank:
                at += 1
            else:
                ends = (rule(lines, at, outline) for rule in rules)
                at = next(filter(None, ends), None) or self.paragraph(lines, at, outline)
        self.depth -= 1
        return outline.units

    def paragraph_end(self, lines: Lines, at: int) -> int:
        end = at + 1
        while end < len(lines) and not lines[end].blank and not self.interrupts(lines, end):
            end += 1
        return end

    def paragraph(self, lines: Lines, at: int, outline: Outline) -> int:
        end = self.paragraph_end(lines, at)
        outline.add(spanning("paragraph", Role.RECORD, lines[at:end]))
        return end

    def code(self, lines: Lines, outline: Outline) -> None:
        unit = spanning("code block", Role.RECORD, lines)
        self.literals.append((unit.start, unit.end))
        filled = [line for line in lines if not line.blank]
        for line, mark in zip(filled, indentation_marks(line.indent for line in filled), strict=True):
            if mark and self.text[line.first - 1].isspace():
                self.content.put(line.first - 1, line.first, mark)
        outline.add(unit)

    def list_(self, lines: Lines, at: int, outline: Outline) -> int | None:
        items: list[Unit] = []
        while at < len(lines) and (bullet := self.match_bullet(lines[at].text)):
            end = self._item_end(lines, at)
            first, width = lines[at].first, lines[at].start + bullet.end() - lines[at].first
            self.content.put(first, first + width, (BOUNDARY * self.lists).ljust(width))
            self.lists += 1
            inner = self.blocks([lines[at].after(bullet.end()), *dedent(lines[at + 1 : end], bullet.end())])
            self.lists -= 1
            item = spanning("item", Role.RECORD, lines[at:end])
            item.children = inner[1:] if inner and inner[0].kind == "paragraph" else inner
            items.append(item)
            at = next_filled(lines, end)
        if not items:
            return None
        outline.add(Unit("list", Role.GROUP, items[0].start, items[-1].end, None, items))
        return at

    def _item_end(self, lines: Lines, at: int) -> int:
        """An item takes the lines indented under it, and unindented ones that carry on its paragraph."""
        indent, end = lines[at].indent + 1, at + 1
        while (end := indented_end(lines, end, indent)) < len(lines):
            if lines[end].blank or self.match_bullet(lines[end].text) or self.interrupts(lines, end):
                break
            end += 1
        return end


def spanning(kind: str, role: Role, lines: Lines, name: str | None = None) -> Unit:
    """A unit over some lines, of which the first is not blank."""
    last = next(line for line in reversed(lines) if not line.blank)
    return Unit(kind, role, lines[0].first, last.end, name)


def next_filled(lines: Lines, at: int) -> int:
    while at < len(lines) and lines[at].blank:
        at += 1
    return at


def indented_end(lines: Lines, at: int, indent: int) -> int:
    """The end of the run of lines that are indented further than `indent`, less trailing blank ones."""
    while (filled := next_filled(lines, at)) < len(lines) and lines[filled].indent > indent:
        at = filled + 1
    return at


def dedent(lines: Lines, width: int) -> list[Line]:
    return [line.after(1 if line.text[:1] == "\t" else min(width, line.first - line.start)) for line in lines]
