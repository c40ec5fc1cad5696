"""Find the white space that is syntax: where Python's blocks end, and where a shell command's words part."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from delegit.formats.code.parsing import span
from delegit.formats.marks import BOUNDARY, GAP, dedent_mark

_DEFINITIONS = ("function_definition", "class_definition")
_CLAUSES = ("elif_clause", "else_clause", "except_clause", "except_group_clause", "finally_clause", "case_clause")
_STATEMENTS = ("if_statement", "for_statement", "while_statement", "try_statement", "with_statement", "match_statement")
_COMPOUND = frozenset((*_DEFINITIONS, *_CLAUSES, *_STATEMENTS))


def block_marks(root: Node, text: str) -> Iterator[tuple[int, str]]:
    """A mark for the white space before each statement or clause that follows the end of a block.

    The members of a module or class are units, and a token between them would come and go with its neighbours. So
    there BOUNDARY stands in, and tells them from the same statements inside the definition above.
    """
    depth, last = 0, ("", 0)  # the level of the line before; the kind and level of the last member
    stack = [(node, 0, True) for node in reversed(root.named_children)]
    while stack:
        node, level, is_member = stack.pop()
        if node.is_extra:
            continue
        at = span(node)[0] - 1
        if node.type == "decorated_definition":
            node = node.child_by_field_name("definition") or node
        kind = node.type
        is_next_function = is_member and kind == "function_definition" and last == (kind, level)
        if at >= 0 and text[at].isspace():
            if level < depth and not is_next_function:
                yield at, BOUNDARY if is_member else dedent_mark(depth - level)
            elif kind in _DEFINITIONS and not is_member:
                yield at, BOUNDARY
        depth = level
        if is_member:
            last = kind, level
        for part in reversed(node.named_children) if kind in _COMPOUND else ():
            if part.type == "block":
                stack += [(inner, level + 1, kind == "class_definition") for inner in reversed(part.named_children)]
            elif part.type in _CLAUSES:
                stack.append((part, level, False))


def word_gaps(command: Node, text: str) -> Iterator[tuple[int, str]]:
    """A mark between two arguments that would give the same tokens as one: `/ tmp` and `/tmp`."""
    for (_, end), (start, _) in pairwise(map(span, command.named_children)):
        if end < start and text[end].isspace() and not (text[end - 1].isalnum() and text[start].isalnum()):
            yield end, GAP
