"""Read the paragraphs of one part of a Word file: their text, what stands in it, and how it looks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from xml.etree.ElementTree import Element
from zlib import crc32

from delegit.formats.office import symbols
from delegit.formats.office.drawings import referred
from delegit.formats.office.package import Package, attribute, is_on
from delegit.formats.office.rendition import Feature, Piece, check_size, link_address
from delegit.formats.office.word_styles import Look, Styles, described, own_look

NOT_SHOWN = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"))  # a Fallback repeats its Choice
_CHARACTERS = {**dict.fromkeys(("tab", "ptab", "br", "cr"), " "), "noBreakHyphen": "-"}
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_TRACKED = {"ins": "insertion", "moveTo": "insertion", "del": "deletion", "moveFrom": "deletion"}
_SELF_UPDATING = {"PAGE", "PAGEREF", "NUMPAGES", "SECTIONPAGES", "DATE", "TIME", "SAVEDATE", "PRINTDATE"}
_IN_THE_TEXT = {"superscript": ("^(", ")"), "subscript": ("_(", ")")}
_EAST_ASIAN = re.compile("[^\0-\u2e7f]")
_LONGEST_CODE = 100  # characters of a field's code that are shown; a citation's runs to thousands


class Run(NamedTuple):
    text: str
    look: Look


class Tracked(NamedTuple):
    kind: str
    author: str
    text: str


_Found = Run | Tracked | Feature


class Part:
    """The body, a header or the footnotes. Paragraphs must be read in order, since a field can span several."""

    def __init__(self, package: Package, name: str, styles: Styles) -> None:
        self._package, self._styles = package, styles
        self._written = 0
        self._fields: list[list[str]] = []  # the code of each open field, so far
        self.root = package.root(name)
        self.relations = package.relations(name)
        self.notes: list[tuple[str, str]] = []  # the kind and id of those referred to

    def read(self, paragraph: Element) -> tuple[list[Piece], set[str]]:
        """What a reader sees, with tracked changes as if accepted; and its formatting, if it has text."""
        style = self._styles.of_paragraph(paragraph)
        base = self._styles.base(style)
        found = list(self._inside(paragraph, base))
        runs = [run for run in found if isinstance(run, Run) and run.text.strip()]
        pieces = list(_pieces(found))
        self._written += sum(len(str(piece)) for piece in pieces)
        check_size(self._written)
        if not runs:
            return pieces, set()
        self._styles.use(style)
        look = own_look(paragraph.find("pPr"))
        if listed := self._styles.list_kind(base | look):
            look = {"aligned": look["aligned"]} if "aligned" in look else {}  # a list brings its own indents
        look.pop("list", None)
        settings = {*described(look, base), *(setting for run in runs for setting in _settings(run, base))}
        settings |= {self._styles.name(style), listed}
        return pieces, settings - {""}

    def _inside(self, parent: Element, look: Look) -> Iterator[_Found]:
        for element in parent:
            tag = element.tag
            if tag in _TRACKED:
                text = "".join(e.text or "" for e in element.iter() if e.tag in ("t", "delText"))
                yield from self._inside(element, look) if tag not in NOT_SHOWN else ()
                yield Tracked(_TRACKED[tag], attribute(element, "author"), text)
            elif tag == "r":
                style = self._styles.look(attribute(element.find("rPr/rStyle"), "val"))
                yield from self._inside(element, look | style | own_look(element.find("rPr")))
            elif tag == "t" or tag == "sym" or tag in _CHARACTERS:
                if not (self._fields and _name_of("".join(self._fields[-1])) in _SELF_UPDATING):
                    yield _run(element, look)
            elif tag in ("fldChar", "instrText", "fldSimple"):
                yield from self._field(element, look)
            elif tag == "oMath":
                yield Feature("equation", None, "".join(symbols.equation(element).split()))
            elif tag == "txbxContent":
                yield Feature("text box", None, " ".join(map(self._plain, outermost(element, "p"))).strip())
            elif tag not in NOT_SHOWN:
                yield from self._inside(element, look) if len(element) else ()
                if feature := self._feature(element):
                    yield feature

    def _plain(self, paragraph: Element) -> str:
        return "".join(map(str, _pieces(list(self._inside(paragraph, {})))))

    def _field(self, element: Element, look: Look) -> Iterator[_Found]:
        step = attribute(element, "fldCharType")
        if element.tag == "fldSimple":
            self._fields.append([attribute(element, "instr")])
            yield from self._inside(element, look)
        elif step == "begin":
            self._fields.append([])
            if (box := element.find("ffData/checkBox")) is not None:
                state = box.find("checked")
                yield Run("☒" if is_on(box.find("default") if state is None else state) else "☐", {})
        elif element.tag == "instrText" and self._fields:
            self._fields[-1].append(element.text or "")
        if (step == "end" or element.tag == "fldSimple") and self._fields:
            yield from _field_feature("".join(self._fields.pop()))

    def _feature(self, element: Element) -> Feature | None:
        tag = element.tag
        if tag in _NOTES:
            self.notes.append((_NOTES[tag], attribute(element, "id")))
            return Feature(_NOTES[tag])
        if tag == "hyperlink":
            link = self.relations.get(attribute(element, "id"))
            return _link(link.target if link else "", attribute(element, "anchor"))
        if tag == "bookmarkStart":
            name = attribute(element, "name")
            return Feature("bookmark", name) if name[:1] != "_" or name.startswith("_Ref") else None
        if tag == "sdt" and element.find("sdtPr/checkbox") is not None:
            return Feature("check box")
        if tag == "wsp" and element.find("txbx") is None:
            return Feature("shape")
        if tag == "OLEObject":
            return Feature("embedded object")
        return referred(self._package, self.relations, element, cached=True)


def outermost(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with one of some tags, through content controls and the like."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in NOT_SHOWN:
            yield from outermost(child, *tags)


def _run(element: Element, look: Look) -> Run:
    if element.tag == "sym":
        return Run(symbols.symbol(element), look | {"font": "Symbol"})
    return Run(symbols.in_font(_CHARACTERS.get(element.tag) or element.text or "", look.get("font", "")), look)


def _settings(run: Run, base: Look) -> list[str]:
    """A font that only supplies a symbol or a script is no formatting, and neither is what the text shows."""
    left_out = {"position", "hidden", "list"}
    if not _EAST_ASIAN.search(run.text) or not any(map(str.isalpha, run.text)):
        left_out.add("Asian font")
    if run.look.get("font") == "Symbol" or not any(char.isalnum() and char < "\u2e80" for char in run.text):
        left_out.add("font")
    return described({name: value for name, value in run.look.items() if name not in left_out}, base)


def _pieces(found: list[_Found]) -> Iterator[Piece]:
    """Join the runs, which programs cut as they like. Tracked changes come last."""

    def manner(item: Run | Feature) -> str | None:
        if isinstance(item, Feature):
            return None
        return "hidden" if item.look.get("hidden") else item.look.get("position", "")

    for how, items in groupby((item for item in found if not isinstance(item, Tracked)), manner):
        if how is None:
            yield from (item for item in items if isinstance(item, Feature))
        elif text := "".join(item.text for item in items if isinstance(item, Run)):
            opening, closing = _IN_THE_TEXT.get(how, ("", "")) if text.strip() else ("", "")
            yield (
                Feature("hidden text", None, text.strip())
                if how == "hidden" and text.strip()
                else opening + text + closing
            )
    changes = sorted((item for item in found if isinstance(item, Tracked)), key=lambda change: change[:2])
    for (kind, author), some in groupby(changes, lambda change: change[:2]):
        if text := "".join(change.text for change in some).strip():
            yield Feature(f"tracked {kind}", f"by {author}" if author else None, text)


def _name_of(code: str) -> str:
    return "".join(code.split(maxsplit=1)[:1]).upper()


def _field_feature(code: str) -> Iterator[Feature]:
    """A link is the same as a field or as an element. Of other fields, the switches are only looks."""
    name = _name_of(code)
    words = [quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', code)][1:]
    if name == "HYPERLINK":
        anchor = "".join(words[words.index("\\l") + 1 :][:1]) if "\\l" in words else ""
        if link := _link(words[0] if words and words[0][:1] != "\\" else "", anchor):
            yield link
    elif name == "FORMCHECKBOX":
        yield Feature("check box")
    elif name in _SELF_UPDATING or name == "TOC":
        yield from [Feature("field", name)] if name != "PAGEREF" else ()
    elif name:
        detail = " ".join(code.split()[1:]) if name == "ADDIN" else " ".join(words).partition("\\")[0].strip()
        if len(detail) > _LONGEST_CODE:
            detail = f"{detail.split()[0][:_LONGEST_CODE]} x{crc32(detail.encode()):08x}"
        yield Feature("citation" if re.search("CITATION|EN.CITE|_ITEM", code[:40]) else "field", name, detail)


def _link(address: str, anchor: str) -> Feature | None:
    """A table of contents makes its own links anew."""
    if not address and (not anchor or anchor.startswith(("_Toc", "__RefHeading"))):
        return None
    return Feature("link", link_address(address, anchor))
