"""The lines that one version of a text has and another lacks."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from delegit.formats.model import Span


class Line(NamedTuple):
    text: str
    span: Span


def surplus_lines(text: str, other: str) -> list[Line]:
    """The lines of `text` that stand there more often than in `other`. Blank lines do not count."""
    lines = text.split("\n")
    had = _line_counts(other).get
    surplus = {line for line, count in Counter(lines).items() if count > had(line, 0) and line.strip()}
    found, at = [], 0
    for line in lines if surplus else ():
        if line in surplus:
            found.append(Line(line, (at, at + len(line))))
        at += len(line) + 1
    return found


@lru_cache(maxsize=1)  # every part of a split is compared with the same source
def _line_counts(text: str) -> Counter[str]:
    return Counter(text.split("\n"))
