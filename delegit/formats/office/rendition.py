"""Write the plain text that stands for an Office file, and its units, a line at a time."""

from __future__ import annotations

from collections.abc import Sequence

from delegit.formats.model import Parsed, Role, Span, Table, Unit, Unreadable

MAX_CHARACTERS = 50_000_000

_ONE_LINE = str.maketrans(dict.fromkeys("\0\t\n\r\v\f\x85\u2028\u2029", " "))


def one_line(text: str) -> str:
    return text.translate(_ONE_LINE).strip()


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
