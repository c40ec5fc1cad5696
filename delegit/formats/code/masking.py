"""Blank comment markers, give strings one kind of quote, and decode escapes, keeping every offset."""

from __future__ import annotations

import re

from delegit.formats.marks import spaced
from delegit.formats.model import FILLER, Span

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
        self._verbatim: list[tuple[int, int, bool]] = []

    def content(self) -> str:
        parts: list[str] = []
        at = 0
        for start, replacement in sorted(self._edits):
            if start >= at:
                parts += self._text[at:start], replacement
                at = start + len(replacement)
        decoded, parts, at = "".join(parts) + self._text[at:], [], 0
        for start, end, dedents in sorted(self._verbatim):
            if start >= at:
                parts += decoded[at:start], spaced(_dedented(decoded[start:end]) if dedents else decoded[start:end])
                at = end
        return "".join(parts) + decoded[at:]

    def mark(self, at: int, mark: str) -> None:
        self._edits.append((at, mark))

    def verbatim(self, start: int, end: int, *, dedents: bool = False) -> None:
        """White space counts in a span. Where it `dedents`, the indentation that its lines share does not."""
        if end > start:
            self._verbatim.append((start, end, dedents))

    def blank(self, start: int, end: int) -> None:
        self._edits.append((start, " " * (end - start)))

    def comment(self, start: int, end: int) -> None:
        if marker := _LINE_MARKER.match(self._text, start, end):
            self.blank(*marker.span())
        else:
            for marker in _BLOCK_MARKERS.finditer(self._text[start:end]):
                self.blank(start + marker.start(), start + marker.end())

    def string(self, start: int, end: int, quote: str = '"') -> Span:
        """Put `quote` for the quotes, and give what they enclose. A prefix such as Python's `f` has a meaning."""
        if opening := _OPENING.match(self._text, start, end):
            closing = opening[2] + opening[1]
            if self._text.endswith(closing, opening.end(), end):
                self._edits.append((opening.start(1), quote.ljust(len(closing), FILLER)))
                self._edits.append((end - len(closing), quote.rjust(len(closing), FILLER)))
                return opening.end(), end - len(closing)
        return start, end

    def escape(self, start: int, end: int) -> None:
        if end - start == 2 and (simple := _SIMPLE.get(self._text[start + 1])):
            self._put(start, end, simple)
        elif written := _CODE_POINT.match(self._text, start):
            self._put(start, written.end(), _decoded([digits for digits in written.groups() if digits]))

    def _put(self, start: int, end: int, meant: str) -> None:
        if meant:
            self._edits.append((start, meant.ljust(end - start, FILLER)))


def _dedented(lines: str) -> str:
    shared = min(map(len, re.findall(r"\n([ \t]*+)(?!\n)", lines)), default=0)
    return re.sub(rf"(?<=\n)[ \t]{{1,{shared}}}", lambda found: FILLER * len(found[0]), lines) if shared else lines


def _decoded(hex_codes: list[str]) -> str:
    """The character for one code point or a surrogate pair; empty where there is none, or it is NUL."""
    try:
        halves = "".join(chr(int(code, 16)) for code in hex_codes)
        return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le").replace("\0", "")
    except (ValueError, OverflowError):
        return ""
