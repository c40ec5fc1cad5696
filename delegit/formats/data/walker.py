"""What the YAML and TOML readers share: a walk over a syntax tree that blanks syntax and gathers comments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from delegit.formats.code.parsing import error_offsets, parse, span
from delegit.formats.cutting import Content, place_comments, trim
from delegit.formats.data.scalars import usual_spelling
from delegit.formats.data.tree import element_unit, key_unit, name_records, string_content, unescape
from delegit.formats.limits import check_depth
from delegit.formats.marks import EMPTY
from delegit.formats.model import FILLER, Meaning, Parsed, Span, Unit, Unreadable
from delegit.formats.numbers import as_spelt
from delegit.formats.tokens import typed_values


class Value(NamedTuple):
    """What a node comes to. `end` leaves out the comments and blank lines that a grammar hangs on a node's tail."""

    units: Sequence[Unit] = ()
    end: int = 0
    is_object: bool = False


class Walker:
    """Subclasses name their grammar's node types."""

    grammar = ""
    pairs: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    arrays: tuple[str, ...] = ()
    scalars: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()  # as a rule, these hold one node and add nothing to it
    opaque: tuple[str, ...] = ()  # compared as they are written

    def __init__(self, text: str) -> None:
        self.text = text
        self.content = Content(text)
        self.comments: list[Span] = []
        self.meanings: list[Meaning] = []

    def tree(self, source: str) -> Node:
        """`source` is the text, or another as long that the grammar reads better."""
        root = parse(self.grammar, source)
        if root.has_error:
            raise Unreadable(f"not valid {self.grammar.upper()}", min(error_offsets(root)[0], len(self.text) - 1))
        return root

    def finish(self, units: Sequence[Unit]) -> Parsed:
        content = self.content.build()
        name_records(units, content)
        return Parsed(place_comments(units, sorted(self.comments), self.text), content, meanings=sorted(self.meanings))

    def visit(self, node: Node, depth: int = 0, *, is_key: bool = False) -> Value:
        kind, (start, end) = node.type, span(node)
        if kind == "comment":
            self.comments.append(trim(self.text, start, end))
            self.content.blank(start, end - len(self.text[start:end].lstrip("#")))
            return Value()
        if kind in self.scalars:
            return Value((), self.scalar(node, is_key))
        if kind in self.opaque:
            return Value((), end)
        if not node.child_count:
            if self._closes_empty(node):
                self.content.put(start, end, EMPTY[kind])
            elif not node.is_named:
                self.content.blank(start, end)
            return Value((), end)
        check_depth(depth)
        children = node.children
        if len(children) == 1 and kind in self.wrappers:
            return self.visit(children[0], depth, is_key=is_key)
        depth += kind in self.objects or kind in self.arrays or kind == children[0].type  # as a dotted key does
        key = children[0] if kind in self.pairs else None
        values = [self.visit(child, depth, is_key=is_key or child is key) for child in children]
        end = max(value.end for value in values)
        if key is not None and self.text[end - 1] == ":" and children[-1].type == ":":
            self.meanings.append(Meaning(end - 1, end, ("null",)))
        if kind in self.arrays:
            elements = [
                (span(child)[0], v) for child, v in zip(children, values, strict=True) if child.is_named and v.end
            ]
            return Value([element_unit(v.is_object, at, v.end, v.units) for at, v in elements], end)
        units = [unit for value in values for unit in value.units]
        if kind in self.pairs:
            return Value([key_unit(self.name(children[0]), start, end, units or ())], end, True)
        return Value(units, end, kind in self.objects or any(value.is_object for value in values))

    def name(self, key: Node) -> str:
        written = self.text[slice(*span(key))]
        if len(written) > 1 and written[0] == written[-1] in "\"'":
            return unescape(written[1:-1]).replace(FILLER, "") if written[0] == '"' else written[1:-1]
        return written

    def _closes_empty(self, node: Node) -> bool:
        if node.type not in ("]", "}"):
            return False
        before = node.prev_sibling
        while before is not None and before.type == "comment":
            before = before.prev_sibling
        return before is not None and before.type in ("[", "{")

    def scalar(self, node: Node, is_key: bool) -> int:
        """Put a scalar's value in the content, and give its end."""
        raise NotImplementedError

    def string(self, start: int, end: int, value: str, is_key: bool) -> None:
        """`value` is decoded, and starts one character into the span."""
        shown = (f" {value}" if is_key else string_content(value)).ljust(end - start)
        self.content.put(start, end, shown)
        self.meanings += as_spelt(shown, start)

    def typed(self, start: int, end: int) -> bool:
        """Whether a span is a number, a boolean, a null or a time. If so, it compares by its value."""
        written = self.text[start:end]
        if (usual := usual_spelling(written)) not in (None, written):
            self.meanings.append(Meaning(start, end, typed_values(usual or "")))
        return usual is not None
