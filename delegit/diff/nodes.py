"""A unit together with its document and its parent."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from delegit.formats.marks import unmarked
from delegit.formats.model import Document, Role, Span, Unit
from delegit.formats.tokens import is_word, values

_NAME_LENGTH = 48
_RUNNING_TEXT = ("p", "para", "li", "listitem", "note", "title", "text")  # tags of a document, not of a list of records
_DOTTED_KINDS = ("key", "item", "docstring")


class Node:
    """Made only for the units that the gate has to look at, since most of a file does not change."""

    __slots__ = ("_children", "_words", "doc", "parent", "unit")

    def __init__(self, doc: Document, unit: Unit, parent: Node | None = None) -> None:
        self.doc, self.unit, self.parent = doc, unit, parent
        self._words: list[str] | None = None
        self._children: dict[Unit, Node] | None = None

    def child(self, unit: Unit) -> Node:
        if self._children is None:
            self._children = {}
        if (node := self._children.get(unit)) is None:
            node = self._children[unit] = Node(self.doc, unit, self)
        return node

    @property
    def role(self) -> Role:
        return self.unit.role

    @property
    def span(self) -> Span:
        return self.unit.start, self.unit.end

    @property
    def text(self) -> str:
        return self.doc.source(self.unit)

    @property
    def words(self) -> list[str]:
        """The words and numbers of the unit and all below it."""
        if self._words is None:
            self._words = [value for value in values(self.doc, *self.span) if is_word(value)]
        return self._words

    def lineage(self) -> Iterator[Node]:
        """This node, its parent, and so on up to the file."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def at(self, offset: int) -> Node:
        """The deepest unit below this one that holds an offset."""
        node = self
        while children := node.unit.children:
            index = bisect_right(children, offset, key=lambda unit: unit.start) - 1
            if index < 0 or children[index].end <= offset:
                break
            node = node.child(children[index])
        return node

    @property
    def record(self) -> Node:
        """The entry that a field is part of; any other unit is its own."""
        if self.role is not Role.FIELD:
            return self
        return next((node for node in self.lineage() if node.role is Role.RECORD), self)

    @property
    def is_bound(self) -> bool:
        """Whether it is a field of a record, and so cannot turn up anywhere else."""
        return self.record is not self

    @property
    def is_definition(self) -> bool:
        named = self.unit.name is not None and self.parent is not None
        return named and self.doc.family == "code" and self.role in (Role.RECORD, Role.GROUP)

    @property
    def is_local(self) -> bool:
        """Whether it is inside a function or another record."""
        return self.parent is not None and any(outer.role is Role.RECORD for outer in self.parent.lineage())

    @property
    def is_listed(self) -> bool:
        """Whether it is one of a list of like records, and not a block of settings such as a step of a workflow."""
        if self.role is not Role.RECORD or self.parent is None:
            return False
        if self.unit.kind == "element" and (self.unit.name or "").partition(" ")[0] in _RUNNING_TEXT:
            return False
        siblings = self.parent.unit.children
        if not self.unit.children or self.unit.children[0].kind != "key":
            return self.unit.table is not None or len(siblings) >= 3
        shapes = Counter(frozenset(key.name for key in unit.children) for unit in siblings[:30])
        return len(siblings) >= 20 or shapes.most_common(1)[0][1] >= max(2, 0.7 * shapes.total())

    @property
    def stands_alone(self) -> bool:
        """Whether it is a thing that people would miss: a file, a section, a record, a definition of some weight."""
        if self.doc.family == "code" and self.parent is not None:
            return self.is_definition and not self.is_local and (self.unit.kind != "variable" or len(self.words) > 30)
        return self.unit.kind in ("section", "file") or (self.doc.family == "data" and self.role is Role.RECORD)

    @property
    def is_test(self) -> bool:
        unit = self.unit
        if unit.kind in ("test", "suite") or not self.is_definition:
            return unit.kind in ("test", "suite")
        is_marked = re.search(r"@Test\b|#\[(?:\w+::)?test\b|\[(?:Fact|Test)\b", self.text[:120]) is not None
        is_named = (unit.name or "").startswith(("test", "Test")) and "test" in self.doc.path.casefold()
        return unit.kind != "variable" and (is_marked or is_named)

    @property
    def label(self) -> str | None:
        """How people call it: "method Parser.feed", "section Install", "row Lebanon"."""
        unit = self.unit
        if self.parent is None:
            return None
        if unit.kind == "docstring" and self.parent.is_definition:
            return f"docstring {self.parent._dotted_name()}"
        if self.is_bound and not any(node.is_definition for node in self.lineage()):
            return f"{self.record.label}, {unit.kind} {self._dotted_name(below=self.record) or self._opening()}"
        if unit.name is not None and (self.is_definition or unit.kind in _DOTTED_KINDS):
            return f"{unit.kind} {self._dotted_name()}"
        if unit.name or unit.table is not None:
            name = "" if unit.role is Role.HEADER and not unit.name else unit.name or self._opening()
            return f"{unit.kind} {clip(name, _NAME_LENGTH)}".rstrip()
        return f"{unit.kind} {self._opening()}".rstrip()

    def _dotted_name(self, below: Node | None = None) -> str:
        names = []
        for node in self.lineage():
            if node is below or node.parent is None:
                break
            if node.unit.name:
                names.append(clip(node.unit.name, _NAME_LENGTH))
        return ".".join(reversed(names))

    def _opening(self) -> str:
        """What stands in for a name: a row's first cell that is not a bare number, or the first words."""
        unit, doc = self.unit, self.doc
        if unit.table is not None and unit.role is Role.RECORD:
            cells = [cell for start, end in unit.table.cells(unit) if (cell := doc.text[start:end].strip())]
            return clip(next((cell for cell in cells[:2] if not cell.isdigit()), cells[0] if cells else ""), 32)
        source = doc.text if doc.family == "code" and unit.role is not Role.COMMENT else doc.content
        words = unmarked(source[unit.start : min(unit.end, unit.start + 400)]).split()
        opening = clip(" ".join(words[:6]) + "…" * (len(words) > 6), 32)
        return f"“{opening}”" if opening else ""


def is_in_literal(doc: Document, offset: int) -> bool:
    index = bisect_right(doc.literals, (offset, len(doc.text))) - 1
    return index >= 0 and offset < doc.literals[index][1]


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters."""
    line = " ".join(text[: length * 8].split())
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"
