"""Damage that has whole lines to itself is undone by taking those lines back, byte for byte."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from delegit.diff.patch import Patch
from delegit.diff.sequences import common_blocks, gaps
from delegit.formats.model import Document, Span


def reverted(old: Document, new: Document, patches: Sequence[Patch]) -> str | None:
    """The new text with each run of changed lines that a patch touches taken back. None if one holds honest work."""
    was, now = (re.findall(r"[^\n]*\n|[^\n]+", doc.text) for doc in (old, new))
    old_starts, new_starts = ([0, *accumulate(map(len, lines))] for lines in (was, now))
    lost = sorted((p.base_start, p.base_end) for p in patches if p.base_end > p.base_start)
    made = sorted((p.start, p.end) for p in patches if p.end > p.start)
    parts, at = [], 0
    reached: tuple[set[Span], set[Span]] = set(), set()
    for i, j, k, m in gaps(common_blocks(was, now), len(was), len(now)):
        before, after = (old_starts[i], old_starts[j]), (new_starts[k], new_starts[m])
        in_old, in_new = _touching(lost, before), _touching(made, after)
        if not in_old and not in_new:
            continue
        if _rest(old.text, before, in_old) != _rest(new.text, after, in_new):
            return None
        reached[0].update(in_old)
        reached[1].update(in_new)
        parts += [new.text[at : after[0]], old.text[before[0] : before[1]]]
        at = after[1]
    return "".join([*parts, new.text[at:]]) if reached == (set(lost), set(made)) else None


def _touching(spans: Sequence[Span], within: Span) -> Sequence[Span]:
    first = bisect_right(spans, within[0], key=lambda span: span[1])
    return spans[first : bisect_left(spans, within[1], key=lambda span: span[0])] if within[0] < within[1] else ()


def _rest(text: str, within: Span, holes: Sequence[Span]) -> list[str]:
    """The lines of a span that still have words once the damage is cut out."""
    edges = [within[0], *(min(max(edge, within[0]), within[1]) for hole in holes for edge in hole), within[1]]
    rest = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [line.rstrip(" \t,") for line in rest.split("\n") if re.search(r"\w", line)]
