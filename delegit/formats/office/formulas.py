"""Shift the cell references in a spreadsheet formula, and give it one spelling."""

from __future__ import annotations

import re

_REFERENCE = re.compile(
    r""""[^"]*"?|'[^']*'?|\[[^\]]*\]?"""  # text, a sheet's name and a table's column hold none
    r"|(?<![\w.$])(?P<reference>\$?[A-Z]{1,3}\$?[0-9]{1,7}|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?[0-9]{1,7}:\$?[0-9]{1,7})"
    r"(?![\w.(!\[])"
)
_COORDINATE = re.compile(r"\$?(?:[A-Z]+|[0-9]+)")
_SPELLING = (
    r"""'(\w+)'(?=!)|("[^"]*"?|'[^']*'?|\[[^\]]*\]?)|(?<![\w.])([\w.]++)(?=[!\[])"""
    r"|(?<![\w.])(?:(?i:true|false)(?:\(\))?(?![\w.])|[\w.]++(?=\((?!\)))|[a-z]{1,3}\$?\d++(?![\w.]))"
)
_LETTERS = 26


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    number = 0
    for letter in letters:
        number = number * _LETTERS + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    letters = ""
    while number > 0:
        number, letter = divmod(number - 1, _LETTERS)
        letters = chr(ord("A") + letter) + letters
    return letters


def shifted(formula: str, rows: int, columns: int) -> str:
    """A formula as it reads when it is copied some rows down and some columns to the right."""

    def shift(coordinate: re.Match[str]) -> str:
        written = coordinate[0]
        if written.startswith("$"):
            return written
        return str(int(written) + rows) if written.isdigit() else column_letters(column_number(written) + columns)

    return _REFERENCE.sub(lambda found: _COORDINATE.sub(shift, found[0]) if found["reference"] else found[0], formula)


def usual_spelling(formula: str) -> str:
    """Programs differ in letter case, in quotes around a sheet's name, and in brackets after TRUE and FALSE."""

    def respelt(found: re.Match[str]) -> str:
        return found[1] or found[2] or found[3] or found[0].upper().removesuffix("()")

    return re.sub(_SPELLING, respelt, re.sub(r"_xl(?:fn|ws|pm)\.", "", formula) if "_xl" in formula else formula)


def columns_only(formula: str) -> str:
    """A reference without its rows, which come and go."""
    return _REFERENCE.sub(lambda m: re.sub(r"[$\d]", "", m[0]) if m["reference"] else m[0], usual_spelling(formula))
