"""The values of YAML's and TOML's scalars. Strings are decoded at their written length, padded with FILLER."""

from __future__ import annotations

import re

from delegit.formats.model import FILLER

# NO and ON are left out: in capitals they are a country and a province far more often than booleans.
_WORDS = {
    **dict.fromkeys(("true", "True", "TRUE", "yes", "Yes", "YES", "on", "On"), "true"),
    **dict.fromkeys(("false", "False", "FALSE", "no", "No", "off", "Off", "OFF"), "false"),
    **dict.fromkeys(("null", "Null", "NULL", "~"), "null"),
}
_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(0|[1-9][\d_]*+|)(?:\.([\d_]*+))?([eE][-+]?\d{1,3})?")
_OTHER_BASE = r"0x[\da-fA-F][\da-fA-F_]{0,64}|0o[0-7][0-7_]{0,64}|0b[01][01_]{0,128}"
_TIMESTAMP = r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(\.\d*[1-9])?\.?0* ?(?:([Zz]|[-+]00:?00)|([-+]\d\d:\d\d))?"
_PHONE_DIGITS = 7  # from here on, a plus before a whole number is part of it


def usual_spelling(written: str) -> str | None:
    """One spelling for all of an unquoted number, boolean, null or time. None for text."""
    if written in _WORDS:
        return _WORDS[written]
    if written[0].isalpha():
        return None
    if number := _DECIMAL.fullmatch(written):
        sign, whole, fraction, exponent = number.groups("")
        sign = "" if sign == "+" and (fraction or len(whole) < _PHONE_DIGITS) else sign
        return f"{sign}{whole or 0}{'.' * bool(fraction)}{fraction}{exponent}".replace("_", "")
    if written[0] == "0" and re.fullmatch(_OTHER_BASE, written):
        return str(int(written.replace("_", ""), 0))
    if ":" in written and (time := re.fullmatch(_TIMESTAMP, written)):
        return f"{time[1]}T{time[2]}{time[3] or ''}{'Z' if time[4] else time[5] or ''}"
    return None


def folded(written: str, *, escapes: bool = False) -> str:
    """A YAML scalar in which one line break is a space, and each further one is a line break."""
    if "\n" not in written:
        return written

    def fold(found: re.Match[str]) -> str:
        breaks = found[0].count("\n")
        if not breaks:
            return found[0]
        return ("\n" * (breaks - 1) or ("" if found[0][0] == "\\" else " ")).ljust(len(found[0]), FILLER)

    return re.sub((r"\\\n[ \t\n]*+|\\.|" if escapes else "") + r"[ \t\n]++", fold, written)


def block_value(body: str, *, folds: bool, stated: int | None) -> str:
    """The lines of a YAML block scalar, less the indentation that they share or that its header states.

    Lines that are indented further are never folded.
    """
    indent = min(map(len, re.findall(r"(?m)^ *+(?=.)", body)), default=0)
    indent = indent if stated is None else min(indent, stated)
    value = re.sub(rf"(?m)^ {{0,{indent}}}", lambda found: FILLER * len(found[0]), body)
    if not folds:
        return value

    def fold(found: re.Match[str]) -> str:
        return found[1] + ("\n" * (found[2].count("\n") - 1) or " ").ljust(len(found[2]), FILLER)

    return re.sub(r"(?m)^(\0*+[^ \t\n].*+)(\n(?>(?:\0*+\n)*))(?=\0*+[^ \t\n])", fold, value)
