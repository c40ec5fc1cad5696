"""Cut SQL into statements by its semicolons, strings and comments, which all dialects share.

A grammar knows one dialect, and finds errors in most real scripts of the others.
"""

from __future__ import annotations

import re

from delegit.formats.code.brackets import unbalanced
from delegit.formats.code.masking import Mask
from delegit.formats.code.nesting import nest
from delegit.formats.model import Parsed, Role, Span, Unit

_QUOTED = r"""(?P<comment>--[^\n]*|^\#[ \t][^\n]*|/\*.*?\*/)|(?P<string>{})|(?P<name>"[^"]*"|`[^`]*`)"""
_DOLLAR_QUOTE = r"(?<![\w$])(?P<tag>\$(?:[A-Za-z_]\w{0,63})?\$).*?(?P=tag)"
_STRINGS = (r"(?<=\W[eE])'(?>(?:[^'\\]|\\.)*)'|(?<!\W[eE])'[^']*'", r"'(?>(?:[^'\\]|\\.)*)'")  # standard, then MySQL's
_UNCLOSED = r"""(?P<unclosed>(?:/\*|['"`]|(?<![\w$])\$(?:[A-Za-z_]\w{0,63})?\$).*)"""
_STRUCTURE = (
    r"(?P<rows>\bFROM\ stdin;\n.*?(?:^\\\.$|\Z))"  # the data of a COPY
    r"|(?P<command>^[ \t]*(?:\\|DELIMITER\b)[^\n]*)"  # for the client, and ended by the line
    r"|(?P<end>;|^[ \t]*(?:GO|/)[ \t]*$)"
)
_CREATED = re.compile(
    r"CREATE\s+(?:\w+\s+){0,4}?(?:TABLE|VIEW|INDEX|FUNCTION|PROCEDURE|TRIGGER|TYPE|SCHEMA|SEQUENCE|EXTENSION|POLICY"
    r"|DOMAIN|ROLE|DATABASE|AGGREGATE|RULE)\s+(?:CONCURRENTLY\s+)?(?>(?:IF\s+NOT\s+EXISTS\s+)?)(?!ON\b)"
    r"""((?:[\w.$]|"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]){1,120})""",
    re.IGNORECASE,
)


def read(text: str) -> Parsed:
    """The statements of a script. Whether a backslash escapes a quote is settled by which reading is sound."""
    standard = _read(text, _STRINGS[0])
    if standard.errors and "\\'" in text:
        return min(standard, _read(text, _STRINGS[1]), key=lambda parsed: len(parsed.errors))
    return standard


def _read(text: str, string: str) -> Parsed:
    quoted = _QUOTED.format(f"{string}|{_DOLLAR_QUOTE}")
    pattern = re.compile(f"{quoted}|{_UNCLOSED}|{_STRUCTURE}", re.DOTALL | re.MULTILINE | re.IGNORECASE)
    mask = Mask(text)
    units: list[Unit] = []
    literals: list[Span] = []
    no_code: list[Span] = []
    errors: list[int] = []
    statement: Unit | None = None  # the one whose end has not come yet

    def extend(start: int, end: int) -> Unit | None:
        written = text[start:end].lstrip()
        if not written:
            return statement
        start = end - len(written)
        if statement is None:
            created = _CREATED.match(text, start)
            units.append(Unit("statement", Role.RECORD, start, end, created and re.sub(r'["`\[\]]', "", created[1])))
        unit = statement or units[-1]
        unit.end = start + len(written.rstrip())
        return unit

    at = 0
    for found in pattern.finditer(text):
        kind, (start, end) = found.lastgroup, found.span()
        statement = extend(at, start if kind == "comment" else end)
        at = end
        if kind != "end":
            no_code.append((start, end))
        if kind == "comment":
            units.append(Unit("comment", Role.COMMENT, start, end))
            mask.comment(start, end)
        elif kind == "string":
            literals.append((start, end))
            inner = mask.string(start, end, "'")
            if text[start] == "'":  # dollar quotes hold a function's code
                mask.verbatim(*inner)
        elif kind == "unclosed":
            errors.append(start)
        elif kind != "name":
            statement = None
    extend(at, len(text))
    return Parsed(nest(text, units), mask.content(), errors or unbalanced(text, no_code), literals)
