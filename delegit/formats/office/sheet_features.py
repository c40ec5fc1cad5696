"""What a worksheet holds besides its cells."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from delegit.formats.office.drawings import sheet_drawing
from delegit.formats.office.formulas import column_number, columns_only
from delegit.formats.office.package import Package, attribute, targets
from delegit.formats.office.rendition import Feature, link_address, one_line

TAGS = (
    *("hyperlink", "dataValidation", "conditionalFormatting", "mergeCell", "sparkline", "col"),
    *("autoFilter", "sheetProtection", "headerFooter", "legacyDrawingHF"),
)
_PLACE = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_POSITIONS = {"superscript": "^", "subscript": "_"}
_TRUE = ("1", "true")


class Attached(NamedTuple):
    """A comment or a link, which belongs to one cell."""

    row: int
    column: int
    feature: Feature


def attached(package: Package, part: str, elements: list[Element]) -> Iterator[Attached]:
    """The links, then the comments. A thread of comments is also stored as a plain one, for older programs."""
    relations = package.relations(part)
    for link in (element for element in elements if element.tag == "hyperlink"):
        relation = relations.get(attribute(link, "id"))
        address = link_address(relation.target if relation else "", link.get("location", "").replace("'", ""))
        yield from _at(link, Feature("link", address))
    for notes in targets(relations, "comments"):
        for note in package.each(notes, "comment"):
            if text := " ".join(rich_text(note).split()):
                yield from _at(note, Feature("comment", None, text))


def _at(element: Element, feature: Feature) -> Iterator[Attached]:
    if place := _PLACE.match(element.get("ref", "")):
        yield Attached(int(place[2]), column_number(place[1]), feature)


def features(package: Package, part: str, elements: list[Element], name_of: Callable[[int], str]) -> set[Feature]:
    """Rules are named by their columns, since rows come and go. `name_of` gives a column's name from its number."""

    def columns(references: str) -> str:
        numbers: set[int] = set()
        for cells in references.split():
            ends = [column_number(letters) for letters in re.findall("[A-Z]{1,3}", cells)]
            numbers.update(ends if not ends or ends[-1] - ends[0] > 50 else range(ends[0], ends[-1] + 1))
        return ", ".join(map(name_of, sorted(numbers)))

    found = {feature for element in elements for feature in _described(element, columns, name_of)}
    for relation in package.relations(part).values():
        if relation.kind in ("table", "pivotTable") and package.has(relation.target):
            root = package.root(relation.target)
            found.add(Feature("named table", root.get("name")) if relation.kind == "table" else Feature("pivot table"))
        elif relation.kind == "threadedComment":
            package.checksum(relation.target)
            found.add(Feature("comment threads"))
    return found


def drawings(package: Package, part: str) -> Iterator[Feature]:
    for drawing in filter(package.has, targets(package.relations(part), "drawing")):
        yield from sheet_drawing(package, drawing)


def _described(element: Element, columns: Callable[[str], str], name_of: Callable[[int], str]) -> Iterator[Feature]:
    tag, cells = element.tag, element.get("sqref") or element.findtext("sqref") or element.get("ref", "")
    if tag == "dataValidation" and (kind := element.get("type", "none")) != "none":
        operator = "" if kind in ("list", "custom") else element.get("operator", "between")
        limits = ["formula1", "formula2"] if operator.endswith("etween") else ["formula1"]
        rule = [kind, operator, *(_formula(element.find(limit)) for limit in limits)]
        yield Feature("validation", f"of {columns(cells)}", " ".join(filter(None, rule)))
    elif tag == "conditionalFormatting":
        for each in element.iter("cfRule"):
            rule = [each.get("type", "")]
            if rule[0] in ("cellIs", "expression"):
                rule += [
                    each.get("operator", "") * (rule[0] == "cellIs"),
                    *(_formula(f) for f in each if f.tag[0] == "f"),
                ]
            yield Feature("conditional format", f"of {columns(cells)}", " ".join(filter(None, rule)))
    elif tag == "mergeCell":
        yield Feature("merged cells", f"in {columns(cells)}")
    elif tag == "sparkline":
        yield Feature("sparklines", f"in {columns(cells)}")
    elif tag == "col" and element.get("hidden") in _TRUE:
        yield Feature("hidden column", name_of(int(element.get("min", 1))))
    elif tag == "autoFilter":
        yield Feature("filter")
    elif tag == "sheetProtection" and element.get("sheet") in _TRUE:
        yield Feature("protection")
    elif tag == "legacyDrawingHF":
        yield Feature("picture", "in the page header")
    elif tag == "headerFooter":
        for margin in element:
            if text := " ".join(re.sub(r'&"[^"]*"|&K\w{6}|&\d+|&[A-Z]', " ", margin.text or "").split()):
                yield from [Feature("page header or footer", None, text)] if text != "Page" else ()


def _formula(element: Element | None) -> str:
    written = "".join(element.itertext()).strip() if element is not None else ""
    return columns_only(written)


def rich_text(element: Element) -> str:
    """A string of one or several runs, without its phonetic guide."""
    phonetic = {piece for guide in element.iter("rPh") for piece in guide}
    for run in element.iter("r"):
        if (sign := _POSITIONS.get(attribute(run.find("rPr/vertAlign"), "val"))) and (
            piece := run.find("t")
        ) is not None:
            piece.text = f"{sign}({piece.text or ''})"
    text = "".join(piece.text or "" for piece in element.iter("t") if piece not in phonetic)
    return one_line(_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text))
