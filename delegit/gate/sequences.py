"""Compare two sequences in time and memory that grow about linearly."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence

from rapidfuzz.distance import LCSseq

Block = tuple[int, int, int]
"""A run of equal items: where it starts in each sequence, and its length."""

_EXACT_CELLS = 16_000_000  # the largest table that the exact algorithm fills
_WINDOW = 2_000


def common_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Block]:
    """The runs that two sequences share, in order."""
    ids: dict[Hashable, int] = {}
    a, b = ([ids.setdefault(item, len(ids)) for item in side] for side in (old, new))
    blocks: list[Block] = []
    _compare(a, b, 0, 0, blocks, anchor=True)
    return blocks


def _compare(a: list[int], b: list[int], i: int, j: int, out: list[Block], *, anchor: bool) -> None:
    if not a or not b:
        return
    if len(a) * len(b) <= _EXACT_CELLS:
        out += [(i + m.a, j + m.b, m.size) for m in LCSseq.editops(a, b).as_matching_blocks() if m.size]
    elif anchor and (anchors := _unique_anchors(a, b)):
        x = y = 0
        for p, q in anchors:
            _compare(a[x:p], b[y:q], i + x, j + y, out, anchor=False)
            out.append((i + p, j + q, 1))
            x, y = p + 1, q + 1
        _compare(a[x:], b[y:], i + x, j + y, out, anchor=False)
    else:
        _compare_in_windows(a, b, i, j, out)


def _unique_anchors(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    """Items that stand once on each side, as far as they keep their order."""
    in_a, in_b = Counter(a), Counter(b)
    place = {item: q for q, item in enumerate(b) if in_b[item] == 1}
    pairs = [(p, place[item]) for p, item in enumerate(a) if in_a[item] == 1 and item in place]
    return [pairs[k] for k in longest_rising([q for _, q in pairs])]


def _compare_in_windows(a: list[int], b: list[int], i: int, j: int, out: list[Block]) -> None:
    """With nothing to anchor on, slide a window and trust the first half of each."""
    x = y = 0
    while x < len(a) and y < len(b):
        found: list[Block] = []
        _compare(a[x : x + _WINDOW], b[y : y + _WINDOW], x, y, found, anchor=False)
        trusted = [block for block in found if block[0] < x + _WINDOW // 2] or found[:1]
        out += [(i + p, j + q, size) for p, q, size in trusted]
        p, q, size = trusted[-1] if trusted else (x, y, _WINDOW)
        x, y = p + size, q + size


def longest_rising(numbers: Sequence[int]) -> list[int]:
    """The indexes of a longest increasing subsequence."""
    tails: list[int] = []
    ends: list[int] = []
    previous = []
    for index, number in enumerate(numbers):
        at = bisect_left(tails, number)
        previous.append(ends[at - 1] if at else -1)
        tails[at : at + 1], ends[at : at + 1] = [number], [index]
    chain, index = [], ends[-1] if ends else -1
    while index >= 0:
        chain.append(index)
        index = previous[index]
    return chain[::-1]


def gaps(blocks: list[Block], old_length: int, new_length: int) -> list[tuple[int, int, int, int]]:
    """What lies between the shared runs: start and end in the old sequence, start and end in the new."""
    found, x, y = [], 0, 0
    for p, q, size in (*blocks, (old_length, new_length, 0)):
        if p > x or q > y:
            found.append((x, p, y, q))
        x, y = p + size, q + size
    return found
