"""Compare two runs of tokens line by line, so that a line which moved or went is seen whole."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from delegit.diff.sequences import common_blocks, equal_items, gaps, longest_rising
from delegit.formats.model import Span
from delegit.formats.tokens import Token, is_word

Gap = tuple[int, int, int, int]
"""Where a run starts and ends in the old tokens, and in the new."""

_POSTINGS = 8  # a token on more lines than this points at none of them
_ALIKE = 0.5  # the share of the shorter line that the longer one must hold


def size(found: Sequence[Gap]) -> int:
    return sum(j - i + m - k for i, j, k, m in found)


def line_starts(text: str, run: Sequence[Token]) -> list[int]:
    """The index of the first token of each line, and the end."""
    breaks = (n for n in range(1, len(run)) if text.find("\n", run[n - 1].end, run[n].start) >= 0)
    return [0, *breaks, len(run)] if run else [0]


def line_diff(
    a: list[str], a_starts: list[int], b: list[str], b_starts: list[int]
) -> tuple[list[list[Gap]], list[Gap]] | None:
    """The gaps of each line that differs, and the lines that changed their order. None for text of one line."""
    old, new = list(pairwise(a_starts)), list(pairwise(b_starts))
    if not old or not new or len(old) == 1 == len(new):
        return None
    was, now = [tuple(a[i:j]) for i, j in old], [tuple(b[i:j]) for i, j in new]
    partner = equal_items(was, now, in_order=True)
    partner |= _similar(was, now, partner)
    order = sorted(partner)
    in_order = {order[n]: partner[order[n]] for n in longest_rising([partner[i] for i in order])}
    partner = {i: j for i, j in partner.items() if i in in_order or any(map(is_word, was[i]))}
    edits = [_within(a, old[i], b, new[j]) for i, j in partner.items() if was[i] != now[j]]
    taken = set(partner.values())
    for i, j, k, m in gaps([(i, j, 1) for i, j in in_order.items()], len(old), len(new)):
        gone, come = [n for n in range(i, j) if n not in partner], [n for n in range(k, m) if n not in taken]
        if gone and len(gone) == len(come) and len(partner) == len(in_order):
            edits += [_within(a, old[x], b, new[y]) for x, y in zip(gone, come, strict=True)]
        else:
            edits += [[(*run, b_starts[k], b_starts[k])] for run in _runs(gone, old)]
            edits += [[(a_starts[i], a_starts[i], *run)] for run in _runs(come, new)]
    return sorted(filter(None, edits)), [(*old[i], *new[j]) for i, j in partner.items() if i not in in_order]


def _within(a: list[str], old: Span, b: list[str], new: Span) -> list[Gap]:
    x, y = a[slice(*old)], b[slice(*new)]
    return [
        (old[0] + i, old[0] + j, new[0] + k, new[0] + m) for i, j, k, m in gaps(common_blocks(x, y), len(x), len(y))
    ]


def _runs(indexes: list[int], lines: list[Span]) -> Iterator[Span]:
    start = 0
    for n, index in enumerate(indexes):
        if n + 1 == len(indexes) or indexes[n + 1] != index + 1:
            yield lines[indexes[start]][0], lines[index][1]
            start = n + 1


def _similar(was: list[tuple[str, ...]], now: list[tuple[str, ...]], same: dict[int, int]) -> dict[int, int]:
    """Pair the other lines by the rare words that they share."""
    taken = set(same.values())
    index: dict[str, list[int]] = defaultdict(list)
    for j, line in enumerate(now):
        for word in set(line) if j not in taken else ():
            index[word].append(j)
    scored = []
    for i, line in enumerate(was):
        votes: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(line) if i not in same else ():
            if is_word(word) and len(postings := index.get(word, ())) <= _POSTINGS:
                for j in postings:
                    votes[j] += 1 / len(postings)
        for j in sorted(votes, key=votes.__getitem__, reverse=True)[:3]:
            shared = (Counter(line) & Counter(now[j])).total()
            if shared >= _ALIKE * min(len(line), len(now[j])):
                scored.append((-votes[j] - 4 * shared / (len(line) + len(now[j])), abs(i - j), i, j))
    pairs: dict[int, int] = {}
    for _, _, i, j in sorted(scored):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs
