"""Bounds on a reader's time and memory. Past one, the generic reader stands in and the report says so."""

from delegit.formats.model import Unreadable

MAX_CHARACTERS = 64 * 1024 * 1024  # as many as the largest file that is read has bytes
MAX_UNITS = 1_100_000  # also bounds the number of lines, above the 1,048,576 that a spreadsheet can save
MAX_DEPTH = 100
MAX_LINE = 1_000_000  # in formats that are read line by line
MAX_ERRORS = 100  # syntax errors, after which the text is not in the format at all
SAMPLE = 32_000  # characters looked at to guess a format, a dialect or a style


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(f"nested more than {MAX_DEPTH} deep")


def check_units(count: int) -> None:
    if count > MAX_UNITS:
        raise Unreadable(f"more than {MAX_UNITS:,} units")


def has_long_line(text: str) -> bool:
    start = 0
    while len(text) - start > MAX_LINE:
        if not (start := text.rfind("\n", start, start + MAX_LINE + 1) + 1):
            return True
    return False


def note_error(errors: list[int], offset: int) -> None:
    """Record a syntax error that the reader can read past, unless there are too many."""
    errors.append(offset)
    if len(errors) > MAX_ERRORS:
        raise Unreadable(f"more than {MAX_ERRORS} syntax errors", errors[0])
