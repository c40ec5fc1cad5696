"""Compare two sequences in time and memory that grow about linearly."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import compress, count
from operator import ne

Block = tuple[int, int, int]
"""A run of equal items: where it starts in each sequence, and its length."""

_SIDE = 4_000
_EXACT_CELLS = _SIDE * _SIDE  # the largest table that the exact algorithm fills
_WINDOW = 2_000


def common_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Block]:
    """The runs that two sequences share, in order."""
    ids: dict[Hashable, int] = {}
    a, b = ([ids.setdefault(item, len(ids)) for item in side] for side in (old, new))
    blocks: list[Block] = []
    _compare(a, b, 0, 0, blocks, anchor=True)
    return blocks


def equal_items(old: Sequence[Hashable], new: Sequence[Hashable], *, in_order: bool) -> dict[int, int]:
    """Pair the indexes of equal items, first with first. `in_order` lets the shared runs choose before the rest."""
    same: dict[int, int] = {}
    for i, j, size in common_blocks(old, new) if in_order else ():
        same.update(zip(range(i, i + size), range(j, j + size), strict=True))
    taken = set(same.values())
    first: dict[Hashable, int] = {}
    following = [-1] * len(new)  # chains the free places of each item, which is lighter than a list for each
    for j in reversed(range(len(new))):
        if j not in taken:
            following[j], first[new[j]] = first.get(new[j], -1), j
    for i, item in enumerate(old):
        if i not in same and (j := first.get(item, -1)) >= 0:
            same[i], first[item] = j, following[j]
    return same


def _compare(a: list[int], b: list[int], i: int, j: int, out: list[Block], *, anchor: bool) -> None:
    if not a or not b:
        return
    if len(a) * len(b) <= _EXACT_CELLS:
        out += [(i + p, j + q, size) for p, q, size in _exact_blocks(a, b)]
    elif anchor and (anchors := _unique_anchors(a, b)):
        x = y = 0
        for p, q in anchors:
            _compare(a[x:p], b[y:q], i + x, j + y, out, anchor=False)
            out.append((i + p, j + q, 1))
            x, y = p + 1, q + 1
        _compare(a[x:], b[y:], i + x, j + y, out, anchor=False)
    else:
        _compare_in_windows(a, b, i, j, out)


def _exact_blocks(a: list[int], b: list[int]) -> list[Block]:
    head = _same_start(a, b)
    tail = _same_start(a[head:][::-1], b[head:][::-1])
    blocks = [(0, 0, head)]
    for p, q in _longest_common(a[head : len(a) - tail], b[head : len(b) - tail]):
        x, y, size = blocks[-1]
        if (x + size, y + size) == (head + p, head + q):
            blocks[-1] = x, y, size + 1
        else:
            blocks.append((head + p, head + q, 1))
    return [block for block in (*blocks, (len(a) - tail, len(b) - tail, tail)) if block[2]]


def _same_start(a: list[int], b: list[int]) -> int:
    return next(compress(count(), map(ne, a, b)), min(len(a), len(b)))


def _longest_common(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    """The places of a longest common subsequence.

    After most edits, all that is left of `a` stands in `b` in its old order. Those do without rapidfuzz, whose import
    would take a sixth of a check's time.
    """
    with suppress(ValueError):
        at, kept = -1, set(b)
        return [(p, at := b.index(item, at + 1)) for p, item in enumerate(a) if item in kept]
    from rapidfuzz.distance import LCSseq

    return [(run.a + n, run.b + n) for run in LCSseq.editops(a, b).as_matching_blocks() for n in range(run.size)]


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
