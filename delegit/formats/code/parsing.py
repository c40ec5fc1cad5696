"""Run tree-sitter within bounds, so that no text can crash or stall it.

The bounds count work and not time: the same text is always parsed, or always refused.
"""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Point

from delegit.formats.model import Span, Unreadable

MAX_CHARACTERS = 8_000_000
MAX_INDENT_LEVELS = {"python": 300, "yaml": 120}

_CHUNK = 1024  # bytes handed to the lexer at a time
_INDENT = {"python": r"\n(?:[ \t\f\r]|\\\r?\n)*", "yaml": r"(?:\A|[\n\r])(?:[ \t]|[-?:](?=\s))*"}


def parse(grammar: str, text: str) -> Node:
    """The syntax tree of a text. `grammar` names a wheel, such as "yaml", or one of its dialects: "typescript.tsx".

    Raises Unreadable past a limit. Take a node's place in the text from `span`.
    """
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"longer than {MAX_CHARACTERS:,} characters")
    if grammar in _INDENT and len(set(re.findall(_INDENT[grammar], text))) > MAX_INDENT_LEVELS[grammar]:
        raise Unreadable(f"more than {MAX_INDENT_LEVELS[grammar]} levels of indentation")
    source = _two_bytes_each(text)
    reads, steps = 1000 + len(source) // 16, 1000 + len(text) // 10

    def read(offset: int, _point: Point) -> bytes:
        nonlocal reads
        reads -= 1
        return source[offset : offset + _CHUNK] if reads > 0 else b""

    def should_stop(_offset: int, _recovering: bool) -> bool:
        nonlocal steps
        steps -= 1
        return steps <= 0

    try:
        tree = Parser(_language(grammar)).parse(read, encoding="utf16le", progress_callback=should_stop)
    except ValueError:
        tree = None
    if tree is None or reads <= 0:
        raise Unreadable("too tangled to parse")
    return tree.root_node


def span(node: Node) -> Span:
    """Where a node lies in the text, in characters."""
    return node.start_byte >> 1, node.end_byte >> 1


def error_offsets(root: Node) -> list[int]:
    """Where the syntax is broken: one offset for each outermost error and each missing token."""
    found, stack = set(), [root] if root.has_error else []
    while stack:
        node = stack.pop()
        inner = [] if node.is_error else [child for child in node.children if child.has_error]
        if inner:
            stack.extend(inner)
        else:
            found.add(span(node)[0])
    return sorted(found)


@cache
def _language(grammar: str) -> Language:
    wheel, _, dialect = grammar.partition(".")
    return Language(getattr(import_module(f"tree_sitter_{wheel}"), f"language_{dialect}" if dialect else "language")())


def _two_bytes_each(text: str) -> bytes:
    """UTF-16 in which a letter stands in for whatever needs a surrogate, so that offsets need no table."""
    source = text.encode("utf-16-le", "replace")
    if len(source) == 2 * len(text):
        return source
    return re.sub("[^\0-\uffff]", "\u4e00", text).encode("utf-16-le", "replace")
