"""Cut source code into units along its syntax tree.

The tree is walked directly. Compiling a tree-sitter query takes longer than reading an ordinary file.
"""

from __future__ import annotations

from importlib import import_module

from tree_sitter import Node

from delegit.formats.code.blocks import block_marks, word_gaps
from delegit.formats.code.brackets import unbalanced
from delegit.formats.code.masking import Mask
from delegit.formats.code.nesting import CLASS_KINDS, MAX_DEPTH, nest, too_deep
from delegit.formats.code.parsing import error_offsets, parse, span
from delegit.formats.code.syntax import Declared, Syntax, syntax_of
from delegit.formats.model import Parsed, Role, Span, Unit

_GROUP_KINDS = CLASS_KINDS | {"module", "namespace", "suite", "block", "rule"}
_ROLES = {"import": Role.IMPORT, "key": Role.FIELD}
_ESCAPES = ("escape_sequence", "str_escaped_char")
_INTERPOLATIONS = ("interpolation", "substitution", "expansion", "variable_name", "interpolated_expression")
_CHARACTERS = ("char_literal", "character_literal", "rune_literal")
_MARKUP = ("jsx_text", "text")  # a browser collapses its white space
_VALUE_WRAPPERS = 3  # as in `Object.freeze({...}) as Config`


def read(text: str, language_name: str) -> Parsed:
    """The units of a source text. Raises Unreadable past a limit."""
    syntax = syntax_of(language_name)
    if module := syntax.language.reader:
        parsed: Parsed = import_module(f"{__package__}.{module}").read(text)
        return parsed
    return _Reader(text, syntax).read(parse(syntax.language.grammar, text))


class _Reader:
    """Lists the members of the file and of its classes, then scans all code for what may stand anywhere."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.text = text
        self.syntax = syntax
        self.mask = Mask(text)
        self.units: list[Unit] = []
        self.literals: list[Span] = []
        self.docstrings: set[int] = set()  # by their starts
        self.seen: set[int] = set()  # nodes that have a unit already

    def read(self, root: Node) -> Parsed:
        self._members(root, 0)
        if self.syntax.language.name == "python":
            for at, mark in block_marks(root, self.text):
                self.mask.mark(at, mark)
        self._scan(root)
        errors = self._errors(root)
        return Parsed(nest(self.text, self.units), self.mask.content(), errors, self.literals)

    def _errors(self, root: Node) -> list[int]:
        if not (root.has_error and self.syntax.language.loose):
            return error_offsets(root)
        comments = [(unit.start, unit.end) for unit in self.units if unit.role is Role.COMMENT]
        return unbalanced(self.text, [*comments, *self.literals])

    def _members(self, body: Node, depth: int) -> None:
        """Make a unit of every statement in a file or a class."""
        if depth > MAX_DEPTH:
            raise too_deep()
        bodies = [body]
        while bodies:
            bodies += self._statements(bodies.pop(), depth)

    def _statements(self, body: Node, depth: int) -> list[Node]:
        """Make the units of one body. Returns the bodies in it, such as an `#if`, whose statements are members too."""
        inner = []
        syntax, prefix, unit = self.syntax, None, None
        head = [self._docstring(body), *map(body.child_by_field_name, ("name", "condition", "value"))]
        no_members = {node.id for node in head if node and node.type not in syntax.kinds}
        for node in body.named_children:
            node_type = node.type
            if node_type in syntax.prefixes:
                prefix = prefix or node
            elif node_type in syntax.bodies or node.is_error:
                inner.append(node)
                prefix = unit = None
            elif node.is_extra:
                if unit and node_type in syntax.strings:  # a heredoc follows the statement that opened it
                    unit.end = self._trimmed(node)[1]
            elif not (node.id in no_members or node_type in syntax.frames or node_type in syntax.comments):
                unit = self._declaration(node, depth, member=True)
                if unit is None and (not body.is_error or node_type.endswith("statement")):
                    unit = self._add("statement", Role.RECORD, node, _statement_name(node))
                    self._keys(node.child_by_field_name("value"), depth)
                if unit and prefix:
                    unit.start = span(prefix)[0]
                prefix = None
        return inner

    def _declaration(self, node: Node, depth: int, *, member: bool) -> Unit | None:
        """Make a unit of a definition or an import, with its members."""
        inner = self.syntax.unwrap(node)
        if len(inner) > 1:
            return self._several(node, inner, depth) if member else None
        if inner[0].id in self.seen:
            return None
        declared = self.syntax.declared(inner[0], self.text)
        if declared is None or (declared.member_only and not member):
            return None
        self.seen.update((inner[0].id, declared.node.id))
        unit = self._add(declared.kind, _ROLES.get(declared.kind, Role.RECORD), node, declared.name)
        self._inside(unit, declared, depth + 1)
        return unit

    def _several(self, node: Node, inner: list[Node], depth: int) -> Unit:
        if depth > MAX_DEPTH:
            raise too_deep()
        unit = self._add("statement", Role.RECORD, node)
        parts = [part for child in inner if (part := self._declaration(child, depth + 1, member=True))]
        if parts and all(part.role is Role.IMPORT for part in parts):
            unit.kind, unit.role = "import", Role.IMPORT
        elif parts:
            unit.role = Role.GROUP
        return unit

    def _inside(self, unit: Unit, declared: Declared, depth: int) -> None:
        if declared.kind in _GROUP_KINDS:
            before = len(self.units)
            if body := self.syntax.body(declared.value or declared.node):
                self._members(body, depth)
            if any(member.role is Role.RECORD for member in self.units[before:]):
                unit.role = Role.GROUP
        elif declared.member_only:
            self._keys(declared.value, depth)
        elif self.syntax.language.docstrings and (body := self.syntax.body(declared.node)):
            self._docstring(body)

    def _keys(self, value: Node | None, depth: int) -> None:
        """Make a unit of every entry in a literal map that spans several lines."""
        if depth > MAX_DEPTH:
            raise too_deep()
        literal = value and self._map_in(value)
        for entry in literal.named_children if literal else ():
            if self.syntax.kinds.get(entry.type) == "key" and entry.named_child_count != 1:
                self._declaration(entry, depth, member=True)

    def _map_in(self, value: Node) -> Node | None:
        """The multi-line map that a value is, or is a thin wrapper around."""
        for _ in range(_VALUE_WRAPPERS + 1):
            if value.type in self.syntax.maps:
                return value if _is_multiline(value) else None
            inner = [child for child in value.named_children if _is_multiline(child)]
            if len(inner) != 1 or value.type in self.syntax.lambdas:
                break
            value = inner[0]
        return None

    def _docstring(self, body: Node) -> Node | None:
        if self.syntax.language.docstrings:
            first = next((child for child in body.named_children if not child.is_extra), None)
            if first and first.type == "expression_statement" and [c.type for c in first.children] == ["string"]:
                self.docstrings.add(self._add("docstring", Role.COMMENT, first).start)
                return first
        return None

    def _scan(self, root: Node) -> None:
        """Find comments, strings and nested definitions, entering only nodes that hold one of the language's marks."""
        syntax, text = self.syntax, self.text
        comments, strings, nestable, search = syntax.comments, syntax.strings, syntax.nestable, syntax.marks.search
        stack, next_mark = root.named_children[::-1], -1
        while stack:
            node = stack.pop()
            start, end = node.start_byte >> 1, node.end_byte >> 1
            if next_mark < start:
                mark = search(text, start)
                next_mark = mark.start() if mark else len(text)
            node_type = node.type
            if node_type in comments:
                self._comment(node)
                continue
            if node_type in strings:
                self._string(node, start, end)
            elif node_type == "command" and syntax.language.name == "shell":
                for at, gap in word_gaps(node, text):
                    self.mask.mark(at, gap)
                self._declaration(node, 0, member=False)
            elif node_type in _ESCAPES:
                self.mask.escape(start, end)
            elif next_mark >= end:
                continue
            elif node_type in nestable:
                self._declaration(node, 0, member=False)
            stack += node.named_children[::-1]

    def _comment(self, node: Node) -> None:
        start, end = self._trimmed(node)
        if start == 0 and self.text.startswith("#!"):
            self.units.append(Unit("statement", Role.RECORD, start, end))
        else:
            self.units.append(Unit("comment", Role.COMMENT, start, end))
            self.mask.comment(start, end)

    def _string(self, node: Node, start: int, end: int) -> None:
        """Quotes differ only where that changes the meaning: around a character, or around code to be filled in."""
        if start in self.docstrings:
            self.mask.string(start, end, " ")
        elif node.type not in _MARKUP:
            code = [span(child) for child in node.named_children if child.type.endswith(_INTERPOLATIONS)]
            first, last = self.mask.string(start, end, "`" if code else "'" if node.type in _CHARACTERS else '"')
            edges = [first, *(edge for part in code for edge in part), last]
            for piece in zip(edges[::2], edges[1::2], strict=True):
                self.mask.verbatim(*piece, dedents=self.syntax.language.dedents)
        if start < end and (not self.literals or self.literals[-1][1] <= start):
            self.literals.append((start, end))

    def _add(self, kind: str, role: Role, node: Node, name: str | None = None) -> Unit:
        """A semicolon after a member is part of it. A comma only separates it from the next, so it is not content."""
        start, end = self._trimmed(node)
        separator = self.text[end : end + 1]
        if separator == ",":
            self.mask.blank(end, end + 1)
        unit = Unit(kind, role, start, end + (separator in (",", ";")), name)
        self.units.append(unit)
        return unit

    def _trimmed(self, node: Node) -> Span:
        start, end = span(node)
        while end > start and self.text[end - 1].isspace():
            end -= 1
        while start < end and self.text[start].isspace():
            start += 1
        return start, end


def _statement_name(node: Node) -> str | None:
    """A module has one default export, so that one is the same unit whatever it holds."""
    is_default = node.type == "export_statement" and any(child.type == "default" for child in node.children)
    return "export default" if is_default else None


def _is_multiline(node: Node) -> bool:
    return node.start_point[0] != node.end_point[0]
