"""Write the plain text that stands for an Office file, and its units, a line at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from delegit.formats.cutting import label
from delegit.formats.model import Parsed, Role, Span, Table, Unit, Unreadable

MAX_CHARACTERS = 50_000_000

_ONE_LINE = str.maketrans(dict.fromkeys("\0\t\n\r\v\f\x85\u2028\u2029", " "))


def one_line(text: str) -> str:
    return text.translate(_ONE_LINE).strip()


class Feature(NamedTuple):
    """Something that a file holds besides its text, such as a link or a chart. It is a unit, so its loss shows."""

    kind: str
    name: str | None = None
    detail: str = ""

    def __str__(self) -> str:
        if self.kind == "link":
            return one_line(f"<{self.name}>")
        head = " ".join(filter(None, (self.kind, self.name)))
        return one_line(f"[{head}: {self.detail}]" if self.detail else f"[{head}]")


Piece = str | Feature


def flattened(pieces: Iterable[Piece]) -> str:
    return one_line("".join(piece if isinstance(piece, str) else f" {piece} " for piece in pieces))


class Rendition:
    """Holds one paragraph or row on each line, with a tab between cells."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._content: list[str] = []
        self._length = 0
        self._text = ""

    def line(self, kind: str, role: Role, text: str, content: str | None = None) -> Unit:
        start = self._length
        self._length += len(text) + 1
        check_size(self._length)
        self._lines.append(text)
        self._content.append(text if content is None else content)
        return Unit(kind, role, start, start + len(text))

    def paragraph(self, kind: str, role: Role, pieces: Iterable[Piece]) -> Unit:
        """A line of text, with a field for each feature in it."""
        parts: list[str] = []
        fields, at = [], self._length
        for piece in pieces:
            text = piece.translate(_ONE_LINE) if isinstance(piece, str) else f" {piece} "
            if not parts or parts[-1].endswith(" "):
                text = text.lstrip()
            if isinstance(piece, Feature):
                start = at + text.startswith(" ")
                fields.append(Unit(piece.kind, Role.FIELD, start, at + len(text) - 1, label(piece.name or "")))
            if text:
                parts.append(text)
                at += len(text)
        unit = self.line(kind, role, "".join(parts).rstrip())
        unit.children = fields or ()
        return unit

    def features(self, features: Iterable[Feature]) -> list[Unit]:
        """A line for each, in an order that does not depend on the program that saved them."""
        units = []
        for feature in sorted(features, key=str):
            units.append(self.line(feature.kind, Role.RECORD, str(feature)))
            units[-1].name = label(feature.name or "")
        return units

    def table(self, columns: Sequence[str]) -> Table:
        return Table(tuple(columns), self._cells)

    def row(self, table: Table, cells: Sequence[str], *, header: bool, content: Sequence[str] | None = None) -> Unit:
        kind, role = ("header", Role.HEADER) if header else ("row", Role.RECORD)
        unit = self.line(kind, role, "\t".join(cells), "\t".join(content) if content else None)
        unit.table = table
        return unit

    def finish(self, units: Sequence[Unit]) -> tuple[str, Parsed]:
        self._text = "".join(f"{line}\n" for line in self._lines)
        content = None if self._content == self._lines else "".join(f"{line}\n" for line in self._content)
        self._lines, self._content = [], []
        return self._text, Parsed(units, content)

    def _cells(self, row: Unit) -> list[Span]:
        spans, at = [], row.start
        for cell in self._text[row.start : row.end].split("\t"):
            spans.append((at, at + len(cell)))
            at += len(cell) + 1
        return spans


def group(kind: str, name: str | None, children: Sequence[Unit]) -> Unit:
    return Unit(kind, Role.GROUP, children[0].start, children[-1].end, name, children)


def check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(f"its text is longer than {MAX_CHARACTERS:,} characters")


def link_address(address: str, anchor: str) -> str:
    """One spelling for a link's target. Programs differ in what they escape, and in a slash after a host."""
    address, _, fragment = unquote(address).partition("#")
    address = address.removesuffix("/") if address.count("/") == 3 and "://" in address else address
    return f"{address}#{anchor or fragment}".removesuffix("#")
