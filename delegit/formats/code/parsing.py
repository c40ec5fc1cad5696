"""Run tree-sitter within bounds, so that no text can crash or stall it.

The bounds count work, so the same text is always parsed, or always refused. The one exception is recovery from
thousands of errors in a row, whose cost grows with their square and cannot be counted from outside: a cap on
processor time, far above what any program needs, ends that.
"""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from time import monotonic, thread_time
from types import ModuleType

from tree_sitter import Language, Node, Parser, Point

from delegit.formats.code import hazards
from delegit.formats.model import Span, Unreadable

MAX_CHARACTERS = 4_000_000

# Real code needs up to 11 chunks and 25 steps (of 100 parser actions each) for every 1,000 characters.
_CHUNK = 1024  # bytes handed to the lexer at a time
_CHARACTERS_PER_CHUNK = 20
_CHARACTERS_PER_STEP = 10
_SPARE_CHUNKS = 1000
_SPARE_STEPS = 15_000
_MAX_STEPS = 60_000
_RECOVERY_COST = 60  # how many steps one spent on recovering from an error counts for
_SPARE_SECONDS = 2.0
_CHARACTERS_PER_SECOND = 200_000


def parse(grammar: str, text: str) -> Node:
    """The syntax tree of a text. `grammar` names a wheel, such as "yaml", or one of its dialects: "typescript.tsx".

    Raises Unreadable past a limit. Take a node's place in the text from `span`.
    """
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"longer than {MAX_CHARACTERS:,} characters")
    hazards.check(grammar, text)
    source = _two_bytes_each(text)
    reads = _SPARE_CHUNKS + len(text) // _CHARACTERS_PER_CHUNK
    steps = min(_SPARE_STEPS + len(text) // _CHARACTERS_PER_STEP, _MAX_STEPS)
    seconds = _SPARE_SECONDS + len(text) / _CHARACTERS_PER_SECOND
    on_clock, on_processor = monotonic() + seconds, thread_time() + seconds  # the clock is quicker to read

    def read(offset: int, _point: Point) -> bytes:
        nonlocal reads
        reads -= 1
        return source[offset : offset + _CHUNK] if reads > 0 else b""

    def should_stop(_offset: int, recovering: bool) -> bool:
        nonlocal steps
        steps -= _RECOVERY_COST if recovering else 1
        return steps <= 0 or (monotonic() > on_clock and thread_time() > on_processor)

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
    return Language(getattr(_binding(f"tree_sitter_{wheel}"), f"language_{dialect}" if dialect else "language")())


def _binding(package: str) -> ModuleType:
    """A grammar's compiled module, without the package around it, which is slow to import."""
    found = find_spec(package)
    spec = found and PathFinder.find_spec(f"{package}._binding", found.submodule_search_locations)
    if not (spec and spec.loader):
        return import_module(package)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _two_bytes_each(text: str) -> bytes:
    """UTF-16 in which a letter stands in for whatever needs a surrogate, so that offsets need no table."""
    source = text.encode("utf-16-le", "replace")
    if len(source) == 2 * len(text):
        return source
    return re.sub("[^\0-\uffff]", "\u4e00", text).encode("utf-16-le", "replace")
