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
    r"(?:RSpec\.)?(\w+|\.)(\.describe)?(?:\.(?:only|skip|todo|each|concurrent|serial|failing|\w+If))*(?=[\s(`<])"
)


class Declared(NamedTuple):
    """What a statement turns out to be, once its wrappers are off."""

    kind: str
    node: Node
    name: str | None
    value: Node | None = None  # what a variable holds, or the function passed to a test
    member_only: bool = False  # inside a function it is no unit


class Syntax:
    """A language's table, arranged for look-ups."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.kinds = {node_type: kind for kind, types in language.units.items() for node_type in types.split()}
        self.callees = {callee: kind for kind, names in language.callees.items() for callee in names.split()}
        self.names = {each: places.split() for types, places in language.names.items() for each in types.split()}
        self.variants = language.variants
        self.headed = frozenset(language.headed.split())
        self.wrappers = frozenset(language.wrappers.split())
        self.prefixes = frozenset(language.prefixes.split())
        self.bodies = frozenset(language.bodies.split())
        self.need_body = frozenset(language.need_body.split())
        self.frames = frozenset(language.frames.split())
        self.lambdas = frozenset(language.lambdas.split())
        self.maps = frozenset(language.maps.split())
        self.calls = frozenset(language.calls.split())
        self.comments = frozenset(language.comments.split())
        self.strings = frozenset(language.strings.split())
        self.declaring = self.wrappers | self.calls | self.kinds.keys()
        members_only = ("key",) if self.lambdas else ("key", "variable")
        self.nestable = self.declaring - {node_type for node_type, kind in self.kinds.items() if kind in members_only}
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
        if kind is None or (node.type in self.need_body and not self.body(node)):
            return None
        path = self._path_to_name(node)
        name = self._heading(node, text) if node.type in self.headed else self._label(path[-1], text) if path else None
        declared = Declared(kind, node, name)
        if kind in ("variable", "key"):
            declared = self._with_value(declared, text)
        if variants := self.variants.get(node.type):
            for part in (*node.children, *path):
                if part.type in variants:
                    declared = declared._replace(kind=variants[part.type])
        return declared

    def body(self, node: Node) -> Node | None:
        """The child that lists a node's members."""
        return next((child for child in reversed(node.named_children) if child.type in self.bodies), None)

    def _with_value(self, binding: Declared, text: str) -> Declared:
        """A variable is a function, an import or a class if that is all it holds."""
        node = binding.node
        value = next((child for field in ("value", "right") if (child := node.child_by_field_name(field))), None)
        value = value or _child(node, "-1")
        if value is not None and binding.kind == "variable":
            if value.type in self.lambdas:
                return binding._replace(kind="function")
            inner = value.child_by_field_name("object") or value
            if inner.type in self.calls or (binding.name is None and inner.type in self.need_body):
                held = self.declared(inner, text)
                if held and (held.kind == "import" or binding.name is None):
                    return held
        return binding._replace(value=value, member_only=True)

    def _declared_by_call(self, call: Node, text: str) -> Declared | None:
        """Tests, suites and imports that are written as calls: `it("adds", ...)`, `require("fs")`."""
        start, end = span(call)
        callee = _CALLEE.match(text, start, end)
        kind = callee and self.callees.get("describe" if callee[2] else callee[1])
        if not kind:
            return None
        listed = call.child_by_field_name("arguments")
        arguments = listed.named_children if listed else call.children_by_field_name("argument")
        arguments = [argument for argument in arguments if not argument.is_extra]
        if not arguments:
            return None
        if kind == "import":
            return Declared(kind, call, self._label(arguments[0], text))
        function = next((node for node in arguments[1:] if node.type in self.lambdas), None)
        function = function or call.child_by_field_name("block")
        return Declared(kind, call, self._label(arguments[0], text), function) if function else None

    def _path_to_name(self, node: Node) -> list[Node]:
        """The nodes from below a declaration down to its name; none if it has no name."""
        path: list[Node] = []
        places = self.names.get(node.type, ["name"])
        while places:
            inner = next((child for place in places if (child := _child(node, place))), None)
            if inner is None:
                return path
            path.append(inner)
            node, places = inner, self.names.get(inner.type, [])
        return path or [node]

    def _heading(self, node: Node, text: str) -> str | None:
        start, end = span(node)
        return _tidy(text[start : min(end, start + 4 * MAX_NAME)].partition("{")[0].replace('"', "").rstrip(";"))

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
    if place in ("0", "-1"):
        named = [child for child in node.named_children if not child.is_extra]
        return named[int(place)] if named else None
    return node.child_by_field_name(place) or next((child for child in node.children if child.type == place), None)


def _tidy(name: str) -> str | None:
    return " ".join(name.split())[:MAX_NAME] or None
