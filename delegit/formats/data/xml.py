"""XML in any dialect. Character references are decoded; entities that a DTD declares are never expanded."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from io import StringIO

from delegit.formats.cutting import add_comment, label
from delegit.formats.limits import check_depth, check_units, note_error
from delegit.formats.model import FILLER, Parsed, Role, Unit

_MARKUP = r"""(?x)<(?:
    (?P<tag>[^\W\d][\w:.-]*+) (?P<attributes>(?>(?:\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*)) \s*+(?P<open>/?>)
  | /(?P<close>[\w:.-]++)\s*+>
  | (?P<comment>!--[\s\S]*?(?:-->|\Z))
  | (?P<cdata>!\[CDATA\[[\s\S]*?(?:\]\]>|\Z))
  | (?P<declaration>\?[\s\S]*?(?:\?>|\Z) | ![A-Za-z][^\[>]*+(?:\[[\s\S]*?(?:\]\s*+(?=>)|\Z))?>?)
  | (?P<stray>) )"""
_ATTRIBUTE = re.compile(r"""([\w:.-]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_REFERENCE = re.compile(r"&(?:#(\d{1,7});|#x([\da-fA-F]{1,6});|([\w:.-]++);)?")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_NAMING_ATTRIBUTES = ("name", "id", "xml:id", "android:name", "android:id", "key", "include", "tag", "number", "code")
_NAMING_CHILDREN = ("name", "title", "id", "artifactid", "loc")
_DEFAULTS = {"xml", "version", "1.0", "encoding", "utf-8", "standalone", "no"}  # said by a file with no declaration
_MANY = 4


@dataclass(slots=True)
class _Open:
    tag: str
    start: int
    inner: int  # where its content begins
    name: str | None = None
    children: list[Unit] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # of the children that are elements


def read(text: str) -> Parsed:
    return _Scanner(text).run()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.stack = [_Open("", 0, 0)]
        self.errors: list[int] = []

    def run(self) -> Parsed:
        out, at = StringIO(), 0
        for count, match in enumerate(re.finditer(_MARKUP, self.text)):
            check_units(count // 2)
            out.write(self._characters(at, match.start()))
            out.write(self._markup(match))
            at = match.end()
        out.write(self._characters(at, len(self.text)))
        end = len(self.text.rstrip())
        if len(self.stack) > 1:
            note_error(self.errors, end - 1)
        while len(self.stack) > 1:
            self._close(end, end)
        for unit in self.stack[0].children:
            if unit.kind == "element":
                unit.role = Role.GROUP
        return Parsed(self.stack[0].children, out.getvalue(), sorted(self.errors))

    def _characters(self, start: int, end: int) -> str:
        written = self.text[start:end]
        if len(self.stack) == 1 and written.strip():
            note_error(self.errors, end - len(written.lstrip()))
        return self._decoded(written, start)

    def _markup(self, match: re.Match[str]) -> str:
        """Take in one piece of markup, and give its content."""
        kind, written, (start, end) = match.lastgroup, match[0], match.span()
        if kind == "open":
            return self._open(match)
        if kind == "close":
            self._close_named(match["close"], start, end)
            return " " * len(written)
        if kind == "stray" or not written.endswith(">"):
            note_error(self.errors, start)
            return written
        if kind == "comment":
            add_comment(self.stack[-1].children, self.text, start, end)
            return f"    {written[4:-3]}".ljust(len(written))
        if kind == "cdata":
            return f"         {written[9:-3]}".ljust(len(written))
        self.stack[-1].children.append(Unit("declaration", Role.HEADER, start, end))
        shown = re.sub("""[<>?!="']""", " ", written)
        if not shown.startswith("  xml "):
            return shown
        return " " * len(shown) if set(shown.lower().split()) <= _DEFAULTS else shown.encode().lower().decode()

    def _open(self, match: re.Match[str]) -> str:
        element = _Open(match["tag"], *match.span())
        shown = [" ", element.tag]
        if match["attributes"]:
            at, values = match.start("attributes"), {}
            for attribute in _ATTRIBUTE.finditer(self.text, *match.span("attributes")):
                value = values[attribute[1].lower()] = self._decoded(attribute[2][1:-1], attribute.start(2) + 1)
                shown += [self.text[at : attribute.start(2)].replace("=", " "), " ", value, " "]
                at = attribute.end()
            element.name = next((label(values[key]) for key in _NAMING_ATTRIBUTES if key in values), None)
        self.stack.append(element)
        check_depth(len(self.stack))
        if match["open"] == "/>":
            self._close(match.end(), match.end())
        return "".join(shown).ljust(len(match[0]))

    def _close_named(self, tag: str, start: int, end: int) -> None:
        if self.stack[-1].tag != tag:
            note_error(self.errors, start)
            if all(element.tag != tag for element in self.stack):
                return
        while self.stack[-1].tag != tag:
            self._close(start, start)
        self._close(start, end)

    def _close(self, inner_end: int, end: int) -> None:
        element = self.stack.pop()
        parent, role = self.stack[-1], _settle_roles(element)
        if not parent.name and not element.tags and element.tag.rpartition(":")[2].lower() in _NAMING_CHILDREN:
            inner = self.text[element.inner : inner_end].strip().removeprefix("<![CDATA[").removesuffix("]]>")
            parent.name = label(_REFERENCE.sub(_character, inner))
        name = f"{element.tag} {element.name}" if element.name else element.tag
        parent.children.append(Unit("element", role, element.start, end, name, element.children or ()))
        parent.tags.append(element.tag)

    def _decoded(self, written: str, start: int) -> str:
        if "&" not in written:
            return written
        if bare := next((match for match in _REFERENCE.finditer(written) if match[0] == "&"), None):
            note_error(self.errors, start + bare.start())
        return _REFERENCE.sub(_character, written)


def _settle_roles(element: _Open) -> Role:
    """Make records of the leaves whose tag repeats, and give the element's own role."""
    if not element.tags:
        return Role.FIELD
    counts, repeated = Counter(element.tags), 0
    children = [child for child in element.children if child.kind == "element"]
    for tag, child in zip(element.tags, children, strict=True):
        if counts[tag] > 1 and child.role is Role.FIELD:
            child.role = Role.RECORD
        if counts[tag] >= _MANY or child.role is Role.GROUP:
            repeated += child.end - child.start
    size = sum(child.end - child.start for child in children)
    return Role.GROUP if repeated * 2 > size and size > 600 else Role.RECORD


def _character(reference: re.Match[str]) -> str:
    code = int(reference[1]) if reference[1] else int(reference[2], 16) if reference[2] else 0
    valid = 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF
    char = chr(code) if valid else _ENTITIES.get(reference[3] or "", reference[0])
    return char.ljust(len(reference[0]), FILLER)
