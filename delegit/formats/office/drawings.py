"""Pictures, charts, diagrams and shapes, which Word and Excel store alike."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from delegit.formats.office.formulas import columns_only
from delegit.formats.office.package import Package, Relation, attribute
from delegit.formats.office.rendition import Feature

_REFERS_BY = {"blip": "embed", "imagedata": "id", "chart": "id", "relIds": "dm", "hlinkClick": "id"}


def referred(package: Package, relations: dict[str, Relation], element: Element, *, cached: bool) -> Feature | None:
    """What an element of a drawing refers to. `cached` says that a chart's own copy of its figures is all there is."""
    if element.tag not in _REFERS_BY:
        return None
    link = relations.get(attribute(element, _REFERS_BY[element.tag]) or attribute(element, "link"))
    if link is None:
        return None
    if element.tag == "hlinkClick":
        return Feature("link", link.target)
    if element.tag == "chart" and package.has(link.target):
        return _chart(package.root(link.target), cached)
    if element.tag == "relIds" and package.has(link.target):
        return Feature("diagram", None, _words(package.root(link.target)))
    return Feature("picture", package.checksum(link.target) if package.has(link.target) else link.target)


def sheet_drawing(package: Package, part: str) -> Iterator[Feature]:
    """What floats over a sheet."""
    relations, stack = package.relations(part), [package.root(part)]
    while stack:
        element = stack.pop()
        stack += (child for child in element if child.tag != "Fallback")
        if element.tag in ("sp", "cxnSp"):
            words = _words(element)
            yield Feature("text box", None, words) if words else Feature("shape")
        elif feature := referred(package, relations, element, cached=False):
            yield feature


def _chart(root: Element, cached: bool) -> Feature:
    """Its kinds, titles and series. Programs differ too much in how they write its looks."""
    kinds = sorted({e.tag.removesuffix("Chart") for e in root.iterfind(".//plotArea/*") if e.tag.endswith("Chart")})
    titles = sorted(_words(title) for title in root.iterfind(".//plotArea/*/title"))
    series = []
    for source in root.iterfind(".//ser/*"):
        if source.tag in ("val", "yVal") or (cached and source.tag in ("cat", "tx")):
            formula = source.findtext(".//f")
            figures = (_figure(point.text or "") for point in source.iter("v"))
            series.append(" ".join(figures) if cached or not formula else columns_only(formula))
    title = root.find("chart/title")
    return Feature(
        "chart", _words(title) if title is not None else None, "; ".join(filter(None, kinds + titles + series))
    )


def _figure(written: str) -> str:
    try:
        return f"{float(written):.15g}"
    except ValueError:
        return written


def _words(element: Element) -> str:
    lines = ("".join(piece.text or "" for piece in paragraph.iter("t")) for paragraph in element.iter("p"))
    return " ".join(" ".join(lines).split())
