"""The terms in which a record format is described.

Every pattern is multi-line, and must take time in step with what it consumes: write a short opening, then repeats
that give nothing back, and leave the terminator optional. `ends` then reports a missing terminator as a syntax error.
Repeat a group inside an atomic one, `(?>(?:...)*)`: before Python 3.11.5, a possessive group can match wrongly.
"""

from __future__ import annotations

from typing import NamedTuple

from delegit.formats.model import Family, Role


class Rule(NamedTuple):
    """One kind of unit. Rules are tried in order at each place; one with no kind only passes over its match."""

    kind: str
    pattern: str  # without capturing groups
    name: str | tuple[str, ...] = ()  # the groups that these capture in the unit's start, joined
    role: Role = Role.RECORD
    inner: tuple[Rule, ...] = ()  # sought within the unit; in a group, below its first line
    ends: str = ""


class Layout(NamedTuple):
    """One format. `files` and `sniff` are as in `catalog.Format`."""

    name: str
    files: str
    rules: tuple[Rule, ...]
    comment: str = ""  # the marker of a comment that runs to the line's end
    inline: bool = False  # whether such a comment can follow other text on its line
    ordered: bool = False
    family: Family = "data"
    sniff: str = ""
    blank: tuple[str, ...] = ()  # syntax and bookkeeping; of a pattern with groups, only those
    replace: tuple[tuple[str, str], ...] = ()  # what to compare in place of a pattern's matches
    braces: bool = False  # whether { and } must balance


STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"?'
LONG_STRING = r'"(?>(?:[^"\\]++|\\[\s\S])*)"?'  # may span lines
BLOCK = r"\S.*+(?>(?:\n[^\S\n]*+\S.*+)*)"
INDENTED = r"(?>(?:\n[ \t]++\S.*+)*)"
FIRST_WORD = r"\A(\S+)"
LINE = Rule("line", r"\S.*+")
BRACKET_LINE = Rule("", r"[{}<>][{}<>; \t]*+$")
C_COMMENT = Rule("comment", r"/\*[\s\S]*?(?:\*/|\Z)", role=Role.COMMENT)


def until(stop: str) -> str:
    """The rest of a line, and the lines after it up to one that begins with `stop`."""
    return rf".*+(?>(?:\n(?!{stop}).*+)*)"


def header(pattern: str) -> Rule:
    return Rule("header", pattern, role=Role.HEADER)


def field(kind: str, pattern: str, name: str) -> Rule:
    return Rule(kind, pattern, name, Role.FIELD)


def group(kind: str, pattern: str, name: str, *inner: Rule, ends: str = "") -> Rule:
    return Rule(kind, pattern, name, Role.GROUP, inner, ends)
