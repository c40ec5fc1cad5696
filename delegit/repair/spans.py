"""Spans of text: sets of them, and how one is followed through an edit of the unit that holds it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from operator import itemgetter
from typing import NamedTuple

from delegit.diff.sequences import common_blocks
from delegit.formats.model import Span

_TOKEN = re.compile(r"\w+(?:\.\d+)*|\S")


def cut(text: str) -> list[str]:
    return _TOKEN.findall(text)


class Regions:
    """Stretches of several files."""

    def __init__(self) -> None:
        self._spans: dict[str | None, list[Span]] = defaultdict(list)  # in order, and apart

    def add(self, path: str | None, start: int, end: int) -> None:
        spans = self._spans[path]
        first, stop = bisect_left(spans, start, key=itemgetter(1)), bisect_right(spans, end, key=itemgetter(0))
        edges = [start, end, *(edge for span in spans[first:stop] for edge in span)]
        spans[first:stop] = [(min(edges), max(edges))]

    def meets(self, path: str | None, start: int, end: int) -> bool:
        spans = self._spans[path]
        at = bisect_right(spans, start, key=itemgetter(1))
        return at < len(spans) and spans[at][0] < end

    def covers(self, path: str | None, start: int, end: int) -> bool:
        spans = self._spans[path]
        at = bisect_left(spans, end, key=itemgetter(1))
        return at < len(spans) and spans[at][0] <= start


class Followed(NamedTuple):
    start: int
    end: int
    intact: bool  # otherwise the span is all that the edit wrote in and around it


class Revision:
    """Two versions of a stretch of text, compared as written and not as the gate reads them."""

    def __init__(self, old: str, was: Span, new: str, now: Span) -> None:
        self._old, self._new, self._was, self._now = old, new, was, now
        self._a, self._b = list(_TOKEN.finditer(old, *was)), list(_TOKEN.finditer(new, *now))
        blocks = common_blocks([token[0] for token in self._a], [token[0] for token in self._b])
        self._kept = {i + n: j + n for i, j, size in blocks for n in range(size)}
        self._kept |= {-1: -1, len(self._a): len(self._b)}

    def follow(self, start: int, end: int) -> Followed:
        a, b, kept = self._a, self._b, self._kept
        first = bisect_right(a, start, key=lambda token: token.end())
        stop = max(first, bisect_left(a, end, key=lambda token: token.start()))
        left = kept[next(i for i in range(first - 1, -2, -1) if i in kept)]
        right = kept[next(i for i in range(stop, len(a) + 1) if i in kept)]
        low, high = self._space(b, left + 1, self._now)[0], self._space(b, right, self._now)[1]
        if first == stop:
            if right != left + 1:
                return Followed(low, high, False)
            before, after = self._space(a, first, self._was)
            low = min(high, low + max(0, start - before))
            return Followed(low, max(low, high - max(0, after - end)), first - 1 in kept and stop in kept)
        if any(kept.get(i) != kept.get(first, -2) + i - first for i in range(first, stop)):
            return Followed(low, high, False)
        head, tail = kept[first], kept[stop - 1]
        low = max(self._space(b, head, self._now)[0], b[head].start() + start - a[first].start())
        return Followed(low, min(self._space(b, tail + 1, self._now)[1], b[tail].end() + end - a[stop - 1].end()), True)

    @staticmethod
    def _space(tokens: list[re.Match[str]], index: int, within: Span) -> Span:
        """The white space before a token."""
        return tokens[index - 1].end() if index else within[0], tokens[index].start() if index < len(
            tokens
        ) else within[1]
