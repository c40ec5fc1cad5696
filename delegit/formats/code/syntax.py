"""Tell what a node declares, and under which name, from its language's table."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from delegit.formats.code.languages import LANGUAGES, Language
from delegit.formats.code.parsing import span

MAX_NAME = 120
_CALLEE = re.compile(
    r"(?:RSpec\.)?(\w+)(\.describe)?(?:\.(?:only|skip|todo|each|concurrent|serial|failing|\w+If))*(?![\w.])"
)


class Declared(NamedTuple):
    """What a statement turns out to be, once its wrappers are off."""

    kind: str
    node: Node
    name: str | None
    value: Node | None = None  # what a variable holds, or the function passed to a test


class Syntax:
    """A language's table, arranged for look-ups."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.kinds = {node_type: kind for kind, types in language.units.items() for node_type in types.split()}
        self.callees = {callee: kind for kind, names in language.callees.items() for callee in names.split()}
        self.names = {node_type: places.split() for node_type, places in language.names.items()}
        self.headed = frozenset(language.headed.split())
        self.wrappers = frozenset(language.wrappers.split())
        self.prefixes = frozenset(language.prefixes.split())
        self.bodies = frozenset(language.bodies.split())
        self.lambdas = frozenset(language.lambdas.split())
        self.maps = frozenset(language.maps.split())
        self.calls = frozenset(language.calls.split())
        self.comments = frozenset(language.comments.split())
        self.strings = frozenset(language.strings.split())
        self.declaring = self.wrappers | self.calls | self.kinds.keys()
        self.marks = re.compile(language.marks)

    def unwrap(self, node: Node) -> list[Node]:
        """The declarations inside a node's wrappers: one as a rule, several for Go's `const (...)`."""
        found = [node]
        while len(found) == 1 and found[0].type in self.wrappers:
            inner = [child for child in found[0].named_children if child.type in self.declaring]
            if not inner:
                break
            found = inner
        return found

    def declared(self, node: Node, text: str) -> Declared | None:
        """What a node without wrappers declares, if anything."""
        if node.type in self.calls:
            return self._declared_by_call(node, text)
        kind = self.kinds.get(node.type)
        if kind is None:
            return None
        value = None
        if kind in ("variable", "key"):
            value = node.child_by_field_name("value") or node.child_by_field_name("right")
        if value is not None and kind == "variable":
            if value.type in self.lambdas:
                kind = "function"
            elif (called := value.child_by_field_name("object") or value).type in self.calls:
                call = self._declared_by_call(called, text)
                if call and call.kind == "import":
                    return call._replace(node=node)
        return Declared(kind, node, self._name(node, text), value)

    def body(self, node: Node) -> Node | None:
        """The child that lists a node's members."""
        return next((child for child in reversed(node.named_children) if child.type in self.bodies), None)

    def _declared_by_call(self, call: Node, text: str) -> Declared | None:
        """Tests, suites and imports that are written as calls: `it("adds", ...)`, `require("fs")`."""
        start, end = span(call)
        callee = _CALLEE.match(text, start, end)
        kind = callee and self.callees.get("describe" if callee[2] else callee[1])
        if not kind:
            return None
        listed = call.child_by_field_name("arguments")
        arguments = [child for child in listed.named_children if not child.is_extra] if listed else []
        if not arguments:
            return None
        if kind == "import":
            return Declared(kind, call, self._label(arguments[0], text))
        function = next((node for node in arguments[1:] if node.type in self.lambdas), None)
        function = function or call.child_by_field_name("block")
        return Declared(kind, call, self._label(arguments[0], text), function) if function else None

    def _name(self, node: Node, text: str) -> str | None:
        if node.type in self.headed:
            start, end = span(node)
            return _tidy(text[start:end].partition("{")[0].replace('"', ""))
        places = self.names.get(node.type, ["name"])
        while places:
            inner = next((child for place in places if (child := _child(node, place))), None)
            if inner is None:
                return None
            node, places = inner, self.names.get(inner.type, [])
        return self._label(node, text)

    def _label(self, node: Node, text: str) -> str | None:
        start, end = span(node)
        label = text[start : min(end, start + 4 * MAX_NAME)]
        if len(label) > 1 and label[0] + label[-1] in ('""', "''", "``", "<>"):
            label = label[1:-1]
        return _tidy(label)


@cache
def syntax_of(language_name: str) -> Syntax:
    return Syntax(next(language for language in LANGUAGES if language.name == language_name))


def _child(node: Node, place: str) -> Node | None:
    return node.child_by_field_name(place) or next((child for child in node.children if child.type == place), None)


def _tidy(name: str) -> str | None:
    return " ".join(name.split())[:MAX_NAME] or None
