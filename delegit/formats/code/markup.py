"""Read HTML as prose: blocks of text inside containers, closed the way a browser closes them.

Browsers accept any text, so there are no syntax errors to report, and no grammar is needed to find them.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from html import unescape

from delegit.formats.code.nesting import MAX_DEPTH, too_deep
from delegit.formats.model import FILLER, Parsed, Role, Span, Table, Unit

_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)|<[!?][^>]*>?"""
    r"""|<(?P<closing>/?)(?P<tag>[a-zA-Z][^\s/>]*)(?:[^>=]+|=\s*"[^"]*"?|=\s*'[^']*'?|=)*>?""",
    re.DOTALL,
)
_TAG_SYNTAX = re.compile(r"""=(\s*)(?:"([^"]*)"|'([^']*)')|=(?:[^\s>"']*)|[<>/]""")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
_ID = re.compile(r"""\sid\s*=\s*["']?([^\s"'>]+)""", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_KINDS = {
    "paragraph": "p",
    "item": "li dt dd option",
    "heading": "h1 h2 h3 h4 h5 h6 title caption figcaption summary legend",
    "row": "tr",
    "table": "table",
    "list": "ul ol dl menu select",
    "section": "section article",
    "element": "html head body main div nav aside header footer address blockquote center details dialog fieldset"
    " figure form hgroup noscript template thead tbody tfoot td th pre script style textarea svg meta link base hr",
}
_KIND_OF = {tag: kind for kind, tags in _KINDS.items() for tag in tags.split()}
_VOID = _tags("meta link base hr")
_RAW = _tags("script style textarea")
_CELLS = _tags("td th")
_ROW_GROUPS = _tags("thead tbody tfoot")
_RECORDS = _tags("p li dt dd tr figure pre svg")  # stand alone even when they hold blocks
_INSIDE_PARAGRAPH = _tags("script style textarea svg select option template noscript title")
_SCOPES = _tags("table ul ol dl menu select template")  # an omitted end tag is not looked for beyond these
_ENDED_BY = {
    "li": _tags("li"),
    "option": _tags("option"),
    "body": _tags("head"),
    "tr": _CELLS | {"tr", "caption"},
    **dict.fromkeys(("dt", "dd"), _tags("dt dd")),
    **dict.fromkeys(_CELLS, _CELLS),
    **dict.fromkeys(_ROW_GROUPS, _ROW_GROUPS | _CELLS | {"tr", "caption"}),
}


@dataclass(slots=True)
class _Element:
    """A block whose end has not come yet."""

    tag: str
    start: int
    inside: int  # where its start tag ends
    children: list[Unit] = field(default_factory=list)
    cells: list[Span] = field(default_factory=list)
    has_data_cell: bool = False
    table: Table | None = None


def read(text: str) -> Parsed:
    """The blocks of an HTML text. Raises Unreadable when they nest too deep."""
    content, markup = _scan(text)
    return _Builder(text, content).build(markup)


def _scan(text: str) -> tuple[str, list[re.Match[str]]]:
    """The content of a page, and the tags and comments that shape it."""
    parts, markup, at = [], [], 0
    while found := _MARKUP.search(text, at):
        tag = (found["tag"] or "").lower()
        parts += [_decoded(text[at : found.start()]), _masked(found, tag)]
        at = found.end()
        if not tag or tag in _KIND_OF:
            markup.append(found)
        if tag in _RAW and not found["closing"] and not found[0].endswith("/>"):
            end_tag = re.compile(f"</{tag}", re.IGNORECASE | re.ASCII).search(text, at)
            at = end_tag.start() if end_tag else len(text)
            parts.append(text[found.end() : at])
    return "".join(parts) + _decoded(text[at:]), markup


def _masked(found: re.Match[str], tag: str) -> str:
    written = found[0]
    if written.startswith("<!--"):
        return f"    {written[4:].removesuffix('-->')}".ljust(len(written))
    if found["closing"]:
        return " " * len(written)
    if tag in _CELLS or tag == "tr":  # they are a table's separators
        written = written[1 + len(tag) :].rjust(len(written))
    return _decoded(_TAG_SYNTAX.sub(_without_syntax, written))


def _without_syntax(found: re.Match[str]) -> str:
    value = found[2] or found[3] or ""
    return f" {found[0][1:]}" if found[1] is None else f"{value} ".rjust(len(found[0]))


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: _character(entity[0]), text) if "&" in text else text


def _character(entity: str) -> str:
    return unescape(entity).ljust(len(entity), FILLER)


class _Builder:
    def __init__(self, text: str, content: str) -> None:
        self.text = text
        self.content = content
        self.open = [_Element("", 0, 0)]
        self.literals: list[Span] = []
        self.cells: dict[int, list[Span]] = {}  # by the start of their row

    def build(self, markup: list[re.Match[str]]) -> Parsed:
        for found in markup:
            tag = (found["tag"] or "").lower()
            if not tag:
                kind, role = ("comment", Role.COMMENT) if found[0].startswith("<!--") else ("doctype", Role.HEADER)
                self.open[-1].children.append(Unit(kind, role, *self._trimmed(*found.span())))
            elif found["closing"]:
                self._end_tag(tag, *found.span())
            else:
                self._start_tag(tag, *found.span())
        self._close_from(1, len(self.text))
        return Parsed(self._with_loose_text(self.open[0], len(self.text)), self.content, literals=self.literals)

    def _start_tag(self, tag: str, start: int, end: int) -> None:
        if self.open[-1].tag == "p" and tag not in _INSIDE_PARAGRAPH:
            self._close(start, start)
        if ended := _ENDED_BY.get(tag):
            for depth in reversed(range(len(self.open))):
                if self.open[depth].tag in _SCOPES:
                    break
                if self.open[depth].tag in ended:
                    self._close_from(depth, start)
        self.open.append(_Element(tag, start, end))
        if len(self.open) > MAX_DEPTH:
            raise too_deep()
        if tag in _VOID or self.text.endswith("/>", start, end):
            self._close(end, end)

    def _end_tag(self, tag: str, start: int, end: int) -> None:
        for depth in reversed(range(len(self.open))):
            if self.open[depth].tag == tag:
                self._close_from(depth + 1, start)
                self._close(start, end)
                return

    def _close_from(self, depth: int, at: int) -> None:
        while len(self.open) > depth:
            self._close(at, at)

    def _close(self, inside_end: int, end: int) -> None:
        element = self.open.pop()
        tag, parent = element.tag, self.open[-1]
        if tag in _CELLS and parent.tag == "tr":
            parent.children += element.children
            parent.cells.append((element.inside, inside_end))
            parent.has_data_cell |= tag == "td"
            return
        if tag in _RAW or tag == "pre":
            while self.literals and self.literals[-1][0] > element.start:
                self.literals.pop()
            self.literals.append((element.inside, inside_end))
        start, end = self._trimmed(element.start, end)
        unit = Unit(_KIND_OF[tag], Role.RECORD, start, end, self._name(element, inside_end), element.children)
        if tag not in _RECORDS and any(child.role is not Role.COMMENT for child in element.children):
            unit.role, unit.children = Role.GROUP, self._with_loose_text(element, inside_end)
        elif element.cells and not element.children:
            self._join_table(unit, element)
        parent.children.append(unit)

    def _name(self, element: _Element, inside_end: int) -> str | None:
        if _KIND_OF[element.tag] == "heading":
            return self._words((element.inside, inside_end))[:120] or None
        identifier = _ID.search(self.text, element.start, element.inside)
        return identifier[1] if identifier and element.tag != "tr" else None

    def _join_table(self, row: Unit, element: _Element) -> None:
        """A first row of nothing but `th` cells names the columns."""
        owner = next((parent for parent in reversed(self.open) if parent.tag == "table"), None)
        if owner is None:
            return
        if owner.table is None:
            cells = self.cells
            columns = () if element.has_data_cell else tuple(map(self._words, element.cells))
            owner.table = Table(columns, lambda unit: cells[unit.start])
            if columns:
                row.kind, row.role = "header", Role.HEADER
        row.table = owner.table
        self.cells[row.start] = [self._trimmed(*cell) for cell in element.cells]

    def _with_loose_text(self, element: _Element, inside_end: int) -> list[Unit]:
        """The children of a container, and a paragraph for each stretch of text between them."""
        units, at = [], element.inside
        for child in (*element.children, None):
            start, end = self._trimmed(at, child.start if child else inside_end)
            if self.content[start:end].strip():
                units.append(Unit("paragraph", Role.RECORD, start, end))
            if child:
                units.append(child)
                at = child.end
        return units

    def _words(self, span: Span) -> str:
        return " ".join(unescape(_TAG.sub("", self.text[span[0] : span[1]])).split())

    def _trimmed(self, start: int, end: int) -> Span:
        written = self.text[start:end].lstrip()
        return end - len(written), end - len(written) + len(written.rstrip())
