"""Shift the cell references in a spreadsheet formula, and tell which of them move with their row."""

from __future__ import annotations

import re

from delegit.formats.model import FILLER

_REFERENCE = re.compile(
    r""""[^"]*"?|'[^']*'?|\[[^\]]*\]?"""  # text, a sheet's name and a table's column hold none
    r"|(?<![\w.$])(?P<reference>\$?[A-Z]{1,3}\$?[0-9]{1,7}|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?[0-9]{1,7}:\$?[0-9]{1,7})"
    r"(?![\w.(!\[])"
)
_COORDINATE = re.compile(r"\$?(?:[A-Z]+|[0-9]+)")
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


def without_row_numbers(formula: str, row: int) -> str:
    """Mask the number of the formula's own row and of the one above, which sorting or adding rows changes."""
    masks = {str(row): " ", str(row - 1): "↑"}

    def mask(coordinate: re.Match[str]) -> str:
        return masks.get(coordinate[0], coordinate[0]).ljust(len(coordinate[0]), FILLER)

    def mask_reference(found: re.Match[str]) -> str:
        return _COORDINATE.sub(mask, found[0]) if found["reference"] else found[0]

    return _REFERENCE.sub(mask_reference, formula)
