"""Find brackets that do not pair up: the one syntax error that macros and dialects cannot explain."""

from __future__ import annotations

import re
from collections.abc import Iterable

from delegit.formats.model import Span

_BRACKET = re.compile(r"\\.|[()\[\]{}]")
_OPENERS = {")": "(", "]": "[", "}": "{"}


def unbalanced(text: str, no_code: Iterable[Span]) -> list[int]:
    """The offset of the first bracket that closes nothing, or else of the last left open, outside some spans."""
    opened: list[int] = []
    at = 0
    for start, end in (*sorted(no_code), (len(text), len(text))):
        for found in _BRACKET.finditer(text, at, start):
            if found[0] in "([{":
                opened.append(found.start())
            elif found[0] in _OPENERS and not (opened and text[opened.pop()] == _OPENERS[found[0]]):
                return [found.start()]
        at = max(at, end)
    return opened[-1:]
