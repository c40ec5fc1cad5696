"""Blank comment markers and string delimiters, and decode escapes, keeping every offset."""

from __future__ import annotations

import re

from delegit.formats.model import FILLER

_LINE_MARKER = re.compile(r"//[/!]*|#+!?|--+|<!--")
_BLOCK_MARKERS = re.compile(r"\A/\*+[!/]?|(?<!\*)\*+/\Z|^[ \t]*\*+(?!\*|/\Z)|^=begin|^=end", re.MULTILINE)
_OPENING = re.compile(r"""[A-Za-z@$]{0,3}8?(#*)("{3}|'{3}|["'`])""")
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "\n": FILLER, **{mark: mark for mark in "\\'\"`/$"}}
_CODE_POINT = re.compile(
    r"\\u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w)|\\(?:u\{(\w{1,6})\}|u(\w{4})|U(\w{8})|x(\w\w))", re.ASCII
)


class Mask:
    """Collects replacements, each as long as what it replaces, and applies them all at once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._edits: list[tuple[int, str]] = []

    def content(self) -> str:
        parts: list[str] = []
        at = 0
        for start, replacement in sorted(self._edits):
            if start >= at:
                parts += self._text[at:start], replacement
                at = start + len(replacement)
        return "".join(parts) + self._text[at:]

    def blank(self, start: int, end: int) -> None:
        self._edits.append((start, " " * (end - start)))

    def comment(self, start: int, end: int) -> None:
        if marker := _LINE_MARKER.match(self._text, start, end):
            self.blank(*marker.span())
        else:
            for marker in _BLOCK_MARKERS.finditer(self._text[start:end]):
                self.blank(start + marker.start(), start + marker.end())

    def string(self, start: int, end: int) -> None:
        """Blank the quotes. A prefix such as Python's `f` changes the meaning, so it stays."""
        if opening := _OPENING.match(self._text, start, end):
            closing = opening[2] + opening[1]
            if self._text.endswith(closing, opening.end(), end):
                self.blank(opening.start(1), opening.end())
                self.blank(end - len(closing), end)

    def escape(self, start: int, end: int) -> None:
        if end - start == 2 and (simple := _SIMPLE.get(self._text[start + 1])):
            self._put(start, end, simple)
        elif written := _CODE_POINT.match(self._text, start):
            self._put(start, written.end(), _decoded([digits for digits in written.groups() if digits]))

    def _put(self, start: int, end: int, meant: str) -> None:
        if meant:
            self._edits.append((start, meant.ljust(end - start, FILLER)))


def _decoded(hex_codes: list[str]) -> str:
    """The character for one code point or a surrogate pair; empty where there is none, or it is NUL."""
    try:
        halves = "".join(chr(int(code, 16)) for code in hex_codes)
        return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le").replace("\0", "")
    except (ValueError, OverflowError):
        return ""
