"""Read a Word file as sections, paragraphs and tables, with tracked changes taken as accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from delegit.formats.model import Parsed, Role, Unit
from delegit.formats.office.package import Package, attribute, targets
from delegit.formats.office.rendition import Rendition, check_size, group, one_line

_NOT_SHOWN = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"))  # a Fallback repeats its Choice
_MARKS = {
    **dict.fromkeys(("tab", "ptab", "br", "cr", "p"), " "),
    "noBreakHyphen": "-",
    "footnoteReference": " [footnote] ",
    "endnoteReference": " [endnote] ",
}
_PICTURES = {"blip": "embed", "imagedata": "id"}
_LAYOUT_FIELD = re.compile(r"\s*(?:PAGE|PAGEREF|NUMPAGES|SECTIONPAGES|DATE|TIME|SAVEDATE|PRINTDATE)\b", re.IGNORECASE)
_HEADING = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_MAX_SPAN = 63  # columns that a Word table can have
_ASIDES = {  # by the kind of relation: the name of their section, and the unit of each paragraph
    "header": ("page header", "paragraph", Role.RECORD),
    "footer": ("page footer", "paragraph", Role.RECORD),
    "footnotes": ("footnotes", "footnote", Role.RECORD),
    "endnotes": ("endnotes", "endnote", Role.RECORD),
    "comments": ("comments", "comment", Role.COMMENT),
}


def read(data: bytes) -> tuple[str, Parsed]:
    """The text of a Word file and its units. Raises Unreadable for a broken or oversized archive."""
    package, rendition = Package(data), Rendition()
    body = _Part(package, package.main_part())
    units = _sections(body, _heading_levels(package, targets(body.relations, "styles")), rendition)
    for relation, (name, kind, role) in _ASIDES.items():
        parts = [_Part(package, part) for part in targets(body.relations, relation)]
        # Programs number the headers of a file as they like, and may write the same one several times.
        distinct = {tuple(part.text(block) for block in _inside(part.root, "p")) for part in parts}
        lines = [rendition.line(kind, role, text) for texts in sorted(distinct) for text in texts if text]
        if lines:
            units.append(group("section", name, lines))
    return rendition.finish(units)


class _Part:
    """The body, a header or the footnotes, with the links and pictures that it refers to."""

    def __init__(self, package: Package, name: str) -> None:
        self._package = package
        self._written = 0
        self.root = package.root(name)
        self.relations = package.relations(name)

    def text(self, block: Element) -> str:
        """What a reader sees. Page numbers and today's date are left out, since any save may change them."""
        pieces: list[str] = []
        fields: list[bool] = []  # for each open field, whether it is one of those
        for element in _shown(block):
            if element.tag == "fldChar":
                step = attribute(element, "fldCharType")
                if step == "begin":
                    fields.append(False)
                elif step == "end" and fields:
                    fields.pop()
            elif element.tag == "instrText" and fields:
                fields[-1] |= bool(_LAYOUT_FIELD.match(element.text or ""))
            elif not (fields and fields[-1]):
                pieces.append(self._piece(element))
                self._written += len(pieces[-1])
                check_size(self._written)
        return one_line("".join(pieces))

    def _piece(self, element: Element) -> str:
        if element.tag == "t":
            return element.text or ""
        if element.tag == "hyperlink" and (link := self.relations.get(attribute(element, "id"))):
            return f" <{link.target}>"
        if element.tag in _PICTURES and (link := self.relations.get(attribute(element, _PICTURES[element.tag]))):
            return f" [picture {self._package.checksum(link.target)}] "
        return _MARKS.get(element.tag, "")


def _shown(element: Element) -> Iterator[Element]:
    """The elements that make up the visible text, each after those inside it."""
    for child in element:
        is_layout = child.tag == "fldSimple" and _LAYOUT_FIELD.match(attribute(child, "instr"))
        if child.tag not in _NOT_SHOWN and not is_layout:
            yield from _shown(child)
            yield child


def _inside(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with one of some tags, through content controls and the like."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _inside(child, *tags)


def _sections(body: _Part, levels: dict[str, int], rendition: Rendition) -> list[Unit]:
    units: list[Unit] = []
    open_sections: list[tuple[int, str, list[Unit]]] = [(0, "", units)]

    def close_down_to(level: int) -> None:
        while open_sections[-1][0] >= level:
            _, name, children = open_sections.pop()
            open_sections[-1][2].append(group("section", name, children))

    for block in _inside(body.root, "p", "tbl"):
        if block.tag == "tbl":
            if rows := _rows(body, block, rendition):
                open_sections[-1][2].append(group("table", None, rows))
        elif text := body.text(block):
            if level := _outline_level(block) or levels.get(attribute(block.find("pPr/pStyle"), "val")):
                close_down_to(level)
                open_sections.append((level, text, []))
            open_sections[-1][2].append(rendition.line("heading" if level else "paragraph", Role.RECORD, text))
    close_down_to(1)
    return units


def _rows(body: _Part, table: Element, rendition: Rendition) -> list[Unit]:
    """The first row names the columns if all its cells hold words."""
    rows = [cells for row in _inside(table, "tr") if any(cells := _cells(body, row))]
    has_header = len(rows) > 1 and all(any(letter.isalpha() for letter in cell) for cell in rows[0])
    shared = rendition.table(rows[0] if has_header else ())
    return [rendition.row(shared, cells, header=has_header and not index) for index, cells in enumerate(rows)]


def _cells(body: _Part, row: Element) -> list[str]:
    cells = []
    for cell in _inside(row, "tc"):
        span = attribute(cell.find("tcPr/gridSpan"), "val")
        cells += [body.text(cell)] + [""] * (min(int(span), _MAX_SPAN) - 1 if re.fullmatch("[0-9]{1,3}", span) else 0)
    return cells


def _heading_levels(package: Package, style_parts: list[str]) -> dict[str, int]:
    """The level of each heading style, by its id. Ids are translated; the names of built-in styles are not."""
    levels, bases = {}, {}
    for part in style_parts:
        for style in package.each(part, "style"):
            identifier = attribute(style, "styleId")
            built_in = _HEADING.fullmatch(attribute(style.find("name"), "val"))
            if level := int(built_in[1]) if built_in else _outline_level(style):
                levels[identifier] = level
            elif style.find("pPr/outlineLvl") is None:
                bases[identifier] = attribute(style.find("basedOn"), "val")
    return levels | {identifier: levels[base] for identifier, base in bases.items() if base in levels}


def _outline_level(element: Element) -> int | None:
    level = attribute(element.find("pPr/outlineLvl"), "val")
    return int(level) + 1 if re.fullmatch("[0-8]", level) else None
