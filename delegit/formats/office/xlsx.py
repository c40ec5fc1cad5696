"""Read an Excel file as sheets of rows. A cell is its formula if it has one, and else its value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element

from delegit.formats.model import Parsed, Role, Unit, Unreadable
from delegit.formats.office.formulas import column_number, shifted, without_row_numbers
from delegit.formats.office.package import Package, attribute, targets
from delegit.formats.office.rendition import Rendition, check_size, group, one_line

_PLACE = re.compile(r"([A-Z]{1,3})[0-9]+")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_DATE_FORMAT_IDS = frozenset(map(str, (*range(14, 23), *range(27, 37), 45, 47, *range(50, 59))))
_NOT_FORMAT_CODES = re.compile(r'"[^"]*"?|\[[^\]]*\]?|[\\_*].')
_TITLE_ROWS = 10  # how far down a header may stand

_Row = tuple[int, list[str]]


def read(data: bytes) -> tuple[str, Parsed]:
    """The text of an Excel file and its units. Raises Unreadable for a broken or oversized archive."""
    try:
        return _Workbook(Package(data)).read()
    except (ValueError, LookupError) as error:
        raise Unreadable("a sheet or a cell refers to nothing, or holds no valid value", error_at=0) from error


class _Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.rendition = Rendition()
        main = package.main_part()
        self.root, self.relations = package.root(main), package.relations(main)
        string_parts = targets(self.relations, "sharedStrings")
        self.strings = [_text(item) for part in string_parts for item in package.each(part, "si")]
        self.date_styles = {s for part in targets(self.relations, "styles") for s in _date_styles(package.root(part))}
        from_1904 = attribute(self.root.find("workbookPr"), "date1904") in ("1", "true")
        self.epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        self.size = 0

    def read(self) -> tuple[str, Parsed]:
        units = [self._sheet(sheet) for sheet in self.root.iterfind("sheets/sheet")]
        defined = sorted((name.get("name", ""), name.text or "") for name in self.root.iter("definedName"))
        names = [self._named("name", Role.RECORD, *pair) for pair in defined if not pair[0].startswith("_xlnm.")]
        if names:
            units.append(group("list", "defined names", names))
        return self.rendition.finish(units)

    def _sheet(self, sheet: Element) -> Unit:
        name, part = one_line(sheet.get("name", "")), self.relations[attribute(sheet, "id")].target
        unit = self.rendition.line("sheet", Role.GROUP, name)
        children = self._table(list(self._rows(part)))
        for notes in targets(self.package.relations(part), "comments"):
            texts = sorted(_text(note) for note in self.package.each(notes, "text"))
            children += [self.rendition.line("comment", Role.COMMENT, text) for text in texts if text]
        unit.name, unit.children, unit.end = name, children, children[-1].end if children else unit.end
        return unit

    def _named(self, kind: str, role: Role, name: str, meaning: str) -> Unit:
        unit = self.rendition.line(kind, role, one_line(f"{name} = {meaning}"))
        unit.name = name
        return unit

    def _table(self, rows: list[_Row]) -> list[Unit]:
        header = _header(rows)
        table = self.rendition.table(header[1] if header else ())
        units = []
        for row in rows:
            number, cells = row
            cells = cells + [""] * (len(table.columns) - len(cells))
            content = [without_row_numbers(cell, number) if cell.startswith("=") else cell for cell in cells]
            units.append(self.rendition.row(table, cells, header=row is header, content=content))
        return units

    def _rows(self, part: str) -> Iterator[_Row]:
        """The rows that hold something, each up to its last such cell."""
        shared: dict[str | None, tuple[str, int, int]] = {}
        number = 0
        for row in self.package.each(part, "row"):
            number, column = int(row.get("r", number + 1)), 0
            cells: list[str] = []
            for cell in row:
                place = _PLACE.match(cell.get("r", ""))
                column = column_number(place[1]) if place else column + 1
                if text := _formula(cell, number, column, shared) or self._value(cell):
                    gap = [""] * (column - 1 - len(cells))
                    self.size += len(gap) + len(text)
                    check_size(self.size)
                    cells += *gap, text
            if cells:
                yield number, cells

    def _value(self, cell: Element) -> str:
        kind, written = cell.get("t", "n"), (cell.findtext("v") or "").strip()
        if kind == "inlineStr":
            text = _text(cell)
        elif not written:
            return ""
        elif kind == "n":
            return self._number(float(written), cell.get("s", "0"))
        elif kind == "b":
            return "TRUE" if written in ("1", "true") else "FALSE"
        elif kind == "d":
            return written.removesuffix("Z").replace("T", " ").removesuffix(" 00:00:00")
        else:
            text = self.strings[int(written)] if kind == "s" else one_line(written)
        return f"'{text}" if text.startswith("=") else text

    def _number(self, value: float, style: str) -> str:
        """Excel keeps 15 digits, and programs differ in how they write the rest."""
        if style in self.date_styles and 0 <= value < 2_900_000:
            moment = self.epoch + timedelta(seconds=round(value * 86_400))
            return str(moment.time()) if value < 1 else str(moment).removesuffix(" 00:00:00")
        return f"{value:.15g}"


def _formula(cell: Element, row: int, column: int, shared: dict[str | None, tuple[str, int, int]]) -> str:
    """A cell's formula, also where it is stored once for a whole range."""
    element = cell.find("f")
    if element is None:
        return ""
    formula = one_line(element.text or "").replace("_xlfn.", "")
    if element.get("t") == "shared":
        if formula:
            shared[element.get("si")] = formula, row, column
        else:
            first, first_row, first_column = shared[element.get("si")]
            formula = shifted(first, row - first_row, column - first_column)
    return formula and f"={formula}"


def _text(element: Element) -> str:
    """A string of one or several runs, without its phonetic guide."""
    phonetic = {piece for guide in element.iter("rPh") for piece in guide}
    text = "".join(piece.text or "" for piece in element.iter("t") if piece not in phonetic)
    return one_line(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text))


def _date_styles(styles: Element) -> Iterator[str]:
    """The numbers of the cell styles that show a number as a date or a time."""
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("numFmts/numFmt")}
    dates = {key for key, code in codes.items() if re.search("[ymdhs]", _NOT_FORMAT_CODES.sub("", code).lower())}
    dates |= _DATE_FORMAT_IDS - codes.keys()
    return (str(index) for index, style in enumerate(styles.iterfind("cellXfs/xf")) if style.get("numFmtId") in dates)


def _header(rows: list[_Row]) -> _Row | None:
    """The first row that is more than a title names the columns, if it holds only words."""
    top = rows[:_TITLE_ROWS]
    widths = [sum(map(bool, cells)) for _, cells in top]
    first = next((row for row, width in zip(top, widths, strict=True) if 2 * width > max(widths)), None)
    if first is None or first is rows[-1]:
        return None
    is_label = [not cell.startswith("=") and any(letter.isalpha() for letter in cell) for cell in first[1] if cell]
    return first if all(is_label) else None
