"""The lines that one version of a text has and another lacks."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from delegit.diff.rows import unshared
from delegit.formats.model import Document, Span, split_lines


class Line(NamedTuple):
    text: str
    span: Span


def surplus_lines(doc: Document | None, other: Document | None) -> list[Line]:
    """The lines of `doc` that stand there more often than in `other`. Blank lines do not count."""
    mine, theirs = unshared(doc, other)
    had = _line_counts(theirs).get
    surplus = {line for line, count in Counter(split_lines(mine)).items() if count > had(line, 0) and line.strip()}
    found, at = [], 0
    for line in split_lines(doc.text) if doc and surplus else ():
        if line in surplus:
            found.append(Line(line, (at, at + len(line))))
        at += len(line) + 1
    return found


@lru_cache(maxsize=1)  # every part of a split is compared with the same source
def _line_counts(text: str) -> Counter[str]:
    return Counter(split_lines(text))
