"""Refuse the texts on which a grammar would crash or stall inside one step, where nothing can interrupt it.

Some grammars keep their state in 1,024 bytes and write past the end when it outgrows them.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from delegit.formats.model import Unreadable

_MAX_CHAIN = 1000


class _Hazard(NamedTuple):
    measure: Callable[[str], int]
    limit: int
    what: str


def check(grammar: str, text: str) -> None:
    """Raise Unreadable if a text is past a limit of its grammar."""
    hazard = _HAZARDS.get(grammar)
    if hazard and hazard.measure(text) > hazard.limit:
        raise Unreadable(f"more than {hazard.limit:,} {hazard.what}")


def _python_levels(text: str) -> int:
    """Each open block needs an indentation of its own."""
    return len(set(re.findall(r"[\n\r\f](?:[ \t\f\r]|\\\r?\n)*", text)))


def _yaml_levels(text: str) -> int:
    """Each column holds at most two open blocks, and `- - -` opens several on one line."""
    columns = set()
    for start in set(re.findall(r"(?:\A\ufeff?|[\n\r])((?:[ \t]|[-?:](?=\s|\Z))*)", text)):
        columns |= {len(start), *(column for column, mark in enumerate(start) if mark in "-?:")}
    return len(columns)


def _ruby_state(text: str) -> int:
    """The most bytes that open heredocs, and the interpolations around them, take up at once."""
    if "<<" not in text:
        return 0
    heredocs: Counter[str] = Counter()
    size = nested = most = 0
    for found in re.finditer(r"""<<[-~]?(?:(\w+)|(["'`])(.*?)(?:\2|$))|#\{|\}|^[ \t]*(\w+)$""", text, re.MULTILINE):
        if found[0].startswith("<<"):
            word = found[1] or found[3]
            heredocs[word] += 1
            size += 4 + len(word)
        elif found[4] is None:
            nested = nested + 1 if found[0] == "#{" else max(nested - 1, 0)
        elif heredocs[found[4]]:
            heredocs[found[4]] -= 1
            size -= 4 + len(found[4])
        most = max(most, size and size + 5 * nested)
    return most


def _longest_chain(links: str, ends: str, text: str) -> int:
    """Recovering from an error takes time that grows with the square of an ambiguous chain before it."""
    statements = (statement for statement in re.split(ends, text) if len(statement) > _MAX_CHAIN)
    return max((sum(map(statement.count, links)) for statement in statements), default=0)


_STATEMENT_END = r"[;{}]|,\n|\n[ \t]*[*#/]"  # or that of a list's entry, a comment line or a directive
_ANGLE_BRACKETS = _Hazard(partial(_longest_chain, "<>", _STATEMENT_END), _MAX_CHAIN, "angle brackets in one statement")
_HAZARDS = {
    "python": _Hazard(_python_levels, 300, "levels of indentation"),
    "yaml": _Hazard(_yaml_levels, 120, "levels of indentation"),
    "ruby": _Hazard(_ruby_state, 250, "bytes of heredoc markers open at once"),
    **dict.fromkeys(("c", "cpp", "java"), _ANGLE_BRACKETS),
    "bash": _Hazard(partial(_longest_chain, "|", r"(?<![|\\\s])[ \t]*\n"), _MAX_CHAIN, "`|` in one command"),
}
