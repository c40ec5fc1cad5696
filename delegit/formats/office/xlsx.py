"""Read an Excel file as sheets of rows. A cell is its formula if it has one, and else its value."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from xml.etree.ElementTree import Element

from delegit.formats.model import Parsed, Role, Unit, Unreadable
from delegit.formats.office import sheet_features
from delegit.formats.office.cell_styles import CellStyle, cell_styles
from delegit.formats.office.formulas import column_letters, column_number, shifted, usual_spelling
from delegit.formats.office.package import Package, attribute, targets
from delegit.formats.office.parts import other_parts
from delegit.formats.office.ranges import Layout, Row, placed
from delegit.formats.office.rendition import Feature, Rendition, check_size, group, one_line
from delegit.formats.office.sheet_features import rich_text

_PLACE = re.compile(r"([A-Z]{1,3})[0-9]+")
_TITLE_ROWS = 10  # how far down a header may stand
_ARRAYS = 50  # that spill side by side
_OPENING_WORDS = 3  # of a comment, shown in its cell
_BOOLEANS = {"TRUE": "true", "FALSE": "false"}
_PLAIN = CellStyle()


def read(data: bytes) -> tuple[str, Parsed]:
    """The text of an Excel file and its units. Raises Unreadable for a broken or oversized archive."""
    try:
        return _Workbook(Package(data)).read()
    except (ValueError, LookupError) as error:
        raise Unreadable("a sheet or a cell refers to nothing, or holds no valid value", error_at=0) from error


@dataclass
class _Sheet:
    name: str
    part: str
    is_hidden: bool
    rows: list[Row] = field(default_factory=list)  # those that hold something, each up to its last such cell
    header: Row | None = None
    formatting: dict[tuple[int, str], list[int]] = field(default_factory=dict)  # a column and a setting -> its rows
    arrays: list[tuple[range, range]] = field(default_factory=list)  # the rows and columns that formulas spill into
    others: list[Element] = field(default_factory=list)

    def column_name(self, number: int) -> str:
        names = self.header[1] if self.header else []
        return "".join(names[number - 1 : number]) or f"column {column_letters(number)}"


class _Workbook:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.rendition = Rendition()
        main = package.main_part()
        self.root, self.relations = package.root(main), package.relations(main)
        string_parts = targets(self.relations, "sharedStrings")
        self.strings = [rich_text(item) for part in string_parts for item in package.each(part, "si")]
        self.styles: dict[str, CellStyle] = {}
        for part in targets(self.relations, "styles"):
            self.styles |= cell_styles(package.root(part))
        from_1904 = attribute(self.root.find("workbookPr"), "date1904") in ("1", "true")
        self.epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        self.size = 0
        self.sheets = [self._load(sheet) for sheet in self.root.iterfind("sheets/sheet")]
        self.layouts = {s.name.lower(): Layout(s.rows, s.header[0] if s.header else 0) for s in self.sheets}

    def read(self) -> tuple[str, Parsed]:
        units = [self._sheet(sheet) for sheet in self.sheets]
        defined = sorted((name.get("name", ""), name.text or "") for name in self.root.iter("definedName"))
        if names := [self._name(*pair) for pair in defined if not pair[0].startswith("_xl")]:
            units.append(group("list", "defined names", names))
        return self.rendition.finish(units + self.rendition.features([*self._settings(), *other_parts(self.package)]))

    def _settings(self) -> Iterator[Feature]:
        if attribute(self.root.find("workbookProtection"), "lockStructure") in ("1", "true"):
            yield Feature("protection")
        for part in filter(self.package.has, targets(self.relations, "externalLink")):
            self.package.checksum(part)
            names = {re.split(r"[/\\]", link.target)[-1] for link in self.package.relations(part).values()}
            yield Feature("linked workbook", ", ".join(sorted(names)))

    def _name(self, name: str, meaning: str) -> Unit:
        head = one_line(name) + " = "
        text, content = placed(usual_spelling(one_line(meaning)), "", -1, self.layouts)
        unit = self.rendition.line("name", Role.RECORD, head + text, head + content)
        unit.name = name
        return unit

    def _sheet(self, sheet: _Sheet) -> Unit:
        unit = self.rendition.line("sheet", Role.GROUP, sheet.name)
        attached = list(sheet_features.attached(self.package, sheet.part, sheet.others))
        children = self._table(sheet, attached)
        comments = sorted(each.feature.detail for each in attached if each.feature.kind == "comment")
        children += [self.rendition.line("comment", Role.COMMENT, text) for text in comments]
        features = sheet_features.features(self.package, sheet.part, sheet.others, sheet.column_name)
        features |= {Feature("links", f"in {sheet.column_name(a.column)}") for a in attached if a.feature.name}
        features |= {Feature("hidden sheet")} if sheet.is_hidden else set()
        drawn = sheet_features.drawings(self.package, sheet.part)
        children += self.rendition.features([*features, *drawn, *self._formatting(sheet)])
        unit.name, unit.children, unit.end = sheet.name, children, children[-1].end if children else unit.end
        return unit

    def _formatting(self, sheet: _Sheet) -> Iterator[Feature]:
        """The settings that are used in the header, in totals, and in each column of the records."""
        header, totals = sheet.header[0] if sheet.header else 0, self.layouts[sheet.name.lower()].totals
        used = defaultdict(set)
        for (column, setting), rows in sheet.formatting.items():
            name = sheet.column_name(column)
            for place in {"the header" if row <= header else "totals" if row in totals else name for row in rows}:
                used[place].add(setting)
        return (Feature("formatting", f"of {place}", ", ".join(sorted(used[place]))) for place in used)

    def _table(self, sheet: _Sheet, attached: list[sheet_features.Attached]) -> list[Unit]:
        """A link or a comment is noted in its cell, so that it must move with its row."""
        notes: dict[int, dict[int, str]] = defaultdict(lambda: defaultdict(str))
        for number, column, feature in attached:
            opening = " ".join(feature.detail.split()[:_OPENING_WORDS])
            notes[number][column] += f" {feature._replace(detail=opening)}"
        table = self.rendition.table(sheet.header[1] if sheet.header else ())
        bare: list[Row] = [(number, []) for number in notes.keys() - {number for number, _ in sheet.rows}]
        units = []
        for row in sorted(sheet.rows + bare, key=lambda row: row[0]):
            number, cells = row
            cells = cells + [""] * (max([len(table.columns), *notes.get(number, ())]) - len(cells))
            content = [_BOOLEANS.get(cell, cell) for cell in cells]
            for index, cell in enumerate(cells):
                if cell.startswith("="):
                    cells[index], content[index] = placed(cell, sheet.name, number, self.layouts)
            for column, note in notes.get(number, {}).items():
                cells[column - 1] += note
                content[column - 1] += note
            units.append(self.rendition.row(table, cells, header=row is sheet.header, content=content))
        return units

    def _load(self, entry: Element) -> _Sheet:
        part = self.relations[attribute(entry, "id")].target
        sheet = _Sheet(one_line(entry.get("name", "")), part, entry.get("state", "visible") != "visible")
        shared: dict[str | None, tuple[str, int, int]] = {}
        number = 0
        for element in self.package.each(part, "row", *sheet_features.TAGS):
            if element.tag == "row":
                number = int(element.get("r", number + 1))
                if cells := self._cells(sheet, element, number, shared):
                    sheet.rows.append((number, cells))
            else:
                sheet.others.append(copy(element))
                sheet.others[-1].attrib = dict(element.attrib)
        sheet.header = _header(sheet.rows)
        return sheet

    def _cells(
        self, sheet: _Sheet, row: Element, number: int, shared: dict[str | None, tuple[str, int, int]]
    ) -> list[str]:
        cells: list[str] = []
        column = 0
        for cell in row:
            place = _PLACE.match(cell.get("r", ""))
            column = column_number(place[1]) if place else column + 1
            style = self.styles.get(cell.get("s", "0"), _PLAIN)
            is_result = sheet.arrays and any(number in rows and column in columns for rows, columns in sheet.arrays)
            if (array := cell.find("f")) is not None and array.get("t") == "array":
                sheet.arrays = [a for a in sheet.arrays if a[0].stop > number][-_ARRAYS:] + _area(array.get("ref", ""))
            if text := _formula(cell, number, column, shared) or ("" if is_result else self._value(cell, style)):
                gap = [""] * (column - 1 - len(cells))
                self.size += len(gap) + len(text)
                check_size(self.size)
                cells += *gap, text
                for setting in style.settings:
                    sheet.formatting.setdefault((column, setting), []).append(number)
                if style.number_format and cell.get("t", "n") == "n" and text[0] != "=":
                    sheet.formatting.setdefault((column, f"shown as {style.number_format}"), []).append(number)
        return cells

    def _value(self, cell: Element, style: CellStyle) -> str:
        kind, written = cell.get("t", "n"), (cell.findtext("v") or "").strip()
        if kind == "inlineStr":
            text = rich_text(cell)
        elif not written:
            return ""
        elif kind == "n":
            return self._number(float(written), style)
        elif kind == "b":
            return "TRUE" if written in ("1", "true") else "FALSE"
        elif kind == "d":
            return written.removesuffix("Z").replace("T", " ").removesuffix(" 00:00:00")
        else:
            text = self.strings[int(written)] if kind == "s" else one_line(written)
        return f"'{text}" if text.startswith("=") else text

    def _number(self, value: float, style: CellStyle) -> str:
        """Excel keeps 15 digits, and programs differ in how they write the rest."""
        if style.is_date and 0 <= value < 2_900_000:
            moment = self.epoch + timedelta(seconds=round(value * 86_400))
            return str(moment.time()) if value < 1 else str(moment).removesuffix(" 00:00:00")
        return f"{value:.15g}"


def _area(reference: str) -> list[tuple[range, range]]:
    corners = re.findall(r"([A-Z]{1,3})([0-9]{1,7})", reference)
    if len(corners) != 2:
        return []
    (left, top), (right, bottom) = corners
    return [(range(int(top), int(bottom) + 1), range(column_number(left), column_number(right) + 1))]


def _formula(cell: Element, row: int, column: int, shared: dict[str | None, tuple[str, int, int]]) -> str:
    """A cell's formula, also where it is stored once for a whole range."""
    element = cell.find("f")
    if element is None:
        return ""
    formula = usual_spelling(one_line(element.text or ""))
    if element.get("t") == "shared":
        if formula:
            shared[element.get("si")] = formula, row, column
        else:
            first, first_row, first_column = shared[element.get("si")]
            formula = shifted(first, row - first_row, column - first_column)
    return formula if formula in ("", "TRUE", "FALSE") else f"={formula}"  # LibreOffice saves a boolean as a formula


def _header(rows: list[Row]) -> Row | None:
    """The first row that is more than a title names the columns, if it holds only words."""
    top = rows[:_TITLE_ROWS]
    widths = [sum(map(bool, cells)) for _, cells in top]
    first = next((row for row, width in zip(top, widths, strict=True) if 2 * width > max(widths)), None)
    if first is None or first is rows[-1]:
        return None
    is_label = [not cell.startswith("=") and any(letter.isalpha() for letter in cell) for cell in first[1] if cell]
    return first if all(is_label) else None
