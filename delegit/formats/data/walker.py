"""What the YAML and TOML readers share: a walk over a syntax tree that blanks syntax and gathers comments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from delegit.formats.code.parsing import error_offsets, parse, span
from delegit.formats.cutting import Content, place_comments, trim
from delegit.formats.data.tree import element_unit, key_unit, name_records, unescape
from delegit.formats.limits import check_depth
from delegit.formats.model import FILLER, Parsed, Span, Unit, Unreadable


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
    strings: tuple[str, ...] = ()

    def __init__(self, text: str) -> None:
        self.text = text
        self.content = Content(text)
        self.comments: list[Span] = []

    def tree(self) -> Node:
        root = parse(self.grammar, self.text)
        if root.has_error:
            raise Unreadable(f"not valid {self.grammar.upper()}", min(error_offsets(root)[0], len(self.text) - 1))
        return root

    def finish(self, units: Sequence[Unit]) -> Parsed:
        content = self.content.build()
        name_records(units, content)
        return Parsed(place_comments(units, sorted(self.comments), self.text), content)

    def visit(self, node: Node, depth: int = 0) -> Value:
        kind, (start, end) = node.type, span(node)
        if kind == "comment":
            self.comments.append(trim(self.text, start, end))
            self.content.blank(start, end - len(self.text[start:end].lstrip("#")))
            return Value()
        if kind in self.strings:
            return Value((), self.string(node))
        if not node.child_count:
            if not node.is_named:
                self.content.blank(start, end)
            return Value((), end)
        check_depth(depth)
        children = node.children
        depth += kind in self.objects or kind in self.arrays or kind == children[0].type  # as a dotted key does
        values = [self.visit(child, depth) for child in children]
        end = max(value.end for value in values)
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

    def string(self, node: Node) -> int:
        """Blank a string's quotes, decode its escapes, and give its end."""
        start, end = span(node)
        written = self.text[start:end]
        width = 3 if self.grammar == "toml" and written[:3] in ('"""', "'''") else 1
        inner = written[width:-width]
        if written[0] == '"':
            inner = unescape(inner)
        elif self.grammar == "yaml":
            inner = inner.replace("''", "'" + FILLER)
        self.content.put(start, end, " " * width + inner + " " * width)
        return end
