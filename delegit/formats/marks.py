"""The characters that stand in a document's content for white space with a meaning, and for a value's type.

None is a word. All but GAP survive `str.split`, so two units whose content differs only in white space mean the same.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

SPACE, TAB, BREAK, OTHER_SPACE = SPACING = "␣⇥↵⍽"  # inside a string; a run of them is one token
GAP = "\x1f"  # one space beside punctuation in a string: white space to `str.split`, and the token SPACE
TEXT = "‟"  # before a string that would otherwise read as a number, a boolean or nothing
LAST_BREAK = "⏎"  # before a string that ends in a line break
EMPTY = {"]": "⌷", "}": "⌸"}  # in place of the bracket that closes an array or object with nothing in it
INDENT = "⇨"  # before a line that is indented further, where nothing else opens its block
DEDENTS = "⇤⇇⬱⇚⭅⇦⇐⟸"  # before a line that follows the end of one block, of two, and so on
BOUNDARY = "\u2063"  # no token: it only makes the content differ where the same tokens are cut into other units
MARKS = SPACING + TEXT + LAST_BREAK + "".join(EMPTY.values()) + INDENT + DEDENTS + BOUNDARY

_MARK_OF = {" ": SPACE, "\t": TAB, "\n": BREAK, "\0": ""}
_UNMARKED = str.maketrans(dict.fromkeys(MARKS + GAP, " ") | {TAB: "\t", BREAK: "\n", "\0": ""})
_NOT_ONE_SPACE = ("  ", *"\t\n\v\f\r\x1c\x1d\x1e\x1f")  # all other white space in ASCII
_NOT_BETWEEN_WORDS = re.compile(r"[\s\0](?:(?<!\w )|(?!\w))[\s\0]*+")


def unmarked(content: str) -> str:
    """Content as plain text, for names and messages."""
    return content if content.isascii() and content.isprintable() else content.translate(_UNMARKED)


def spaced(value: str) -> str:
    """A string's value with its white space marked, at the same length. One space between two words needs no mark."""
    return value if value.isalnum() else _NOT_BETWEEN_WORDS.sub(_marked_run, value)


def _marked_run(run: re.Match[str]) -> str:
    written, value, (start, end) = run[0], run.string, run.span()
    meant = written.replace("\0", "")
    if not meant:
        return written
    if meant == " " and start and end < len(value):
        between_words = all(char.isalnum() or char == "_" for char in (value[start - 1], value[end]))
        return (" " if between_words else GAP).ljust(len(written), "\0")
    return "".join(_MARK_OF.get(char, OTHER_SPACE) for char in meant).ljust(len(written), "\0")


def spaced_cells(cells: str, edges: str) -> str:
    """As `spaced`, for many cells at once. `edges` part them, and white space beside those is only padding."""
    if not any(space in cells for space in " \t\n\xa0" if space not in edges):
        return cells
    solid = rf"[^\s{edges}]"
    blank = rf"[^\S{edges}]"
    if not cells.isascii() or any(space in cells for space in _NOT_ONE_SPACE if space not in edges):
        cells = re.sub(
            rf"{blank}(?:(?<! )|(?={blank}))(?<={solid}[\s\S]){blank}*+(?={solid})",
            lambda run: "".join(_MARK_OF.get(char, OTHER_SPACE) for char in run[0]),
            cells,
        )
    return re.sub(rf" (?:(?<!\w )|(?!\w))(?<={solid} )(?={solid})", GAP, cells)


def dedent_mark(blocks: int) -> str:
    return DEDENTS[min(blocks, len(DEDENTS)) - 1]


def indentation_marks(indents: Iterable[int]) -> Iterator[str]:
    """For each line, a mark if it opens or closes blocks. The width of a step of indentation plays no part."""
    levels: list[int] = []
    for indent in indents:
        closed = 0
        while levels and levels[-1] > indent:
            levels.pop()
            closed += 1
        opens = not levels or levels[-1] < indent
        yield dedent_mark(closed) if closed else INDENT if opens and levels else ""
        if opens:
            levels.append(indent)


def with_indentation(content: str) -> str:
    """Mark the blocks of a text whose indentation has a meaning, and which no grammar could read."""
    starts = re.compile(r"(?m)^[ \t]*+(?=\S)")
    marks = indentation_marks(len(line[0]) for line in starts.finditer(content))
    return starts.sub(lambda line: line[0][:-1] + mark if (mark := next(marks)) and line[0] else line[0], content)
