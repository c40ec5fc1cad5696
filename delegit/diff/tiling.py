"""Link the words of one text to those of another, wherever they stand: long runs first, then their neighbours."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

Word = str | None
"""None parts two passages, so that no run reaches across."""

_WINDOW = 40  # words: how far from its neighbours a field may land, as when a record's fields are reordered
_SURE = 5  # words: a run this long is no coincidence, even where it stands several times


class Tiling:
    """`forward[i]` is the place in `new` of the word at place i in `old`, and `backward` the reverse."""

    def __init__(self, old: Sequence[Word], new: Sequence[Word]) -> None:
        self.old, self.new = old, new
        self.forward: dict[int, int] = {}
        self.backward: dict[int, int] = {}

    def link_runs(self, lengths: Sequence[int], *, shared_only: bool = False) -> None:
        """Link runs of these lengths that stand once on each side. `shared_only` skips words that one side lacks."""
        skipped = set(self.old) ^ set(self.new) if shared_only else set()
        a, b = (
            [i for i, word in enumerate(side) if word is None or word not in skipped] for side in (self.old, self.new)
        )
        for length in lengths:
            was, now = _runs(self.old, a, self.forward, length), _runs(self.new, b, self.backward, length)
            for run, starts in was.items():
                others = now.get(run, ())
                if len(starts) == 1 == len(others) or (
                    length >= _SURE and length == min(n for n in lengths if n >= _SURE)
                ):
                    for x, y in zip(starts, others, strict=False):
                        if self._is_free(a[x], b[y]):
                            self._extend(a, x, b, y)

    def link_nearby(self) -> None:
        """Link each remaining word to its like beside the place where its neighbours went."""
        places: dict[Word, list[int]] = defaultdict(list)
        for j, word in enumerate(self.new):
            if j not in self.backward and word is not None:
                places[word].append(j)
        linked = sorted(self.forward)
        offers = []
        for i, word in enumerate(self.old):
            if i not in self.forward and word in places:
                at = bisect_left(linked, i)
                for neighbour in linked[max(0, at - 1) : at + 1]:
                    expected = self.forward[neighbour] + i - neighbour
                    n = bisect_left(places[word], expected)
                    costs = (
                        (abs(j - expected) + abs(i - neighbour), i, j) for j in places[word][max(0, n - 2) : n + 2]
                    )
                    offers += [offer for offer in costs if offer[0] <= _WINDOW]
        for _, i, j in sorted(offers):
            if self._is_free(i, j):
                self.forward[i], self.backward[j] = j, i

    def unlink(self, i: int) -> None:
        if i in self.forward:
            del self.backward[self.forward.pop(i)]

    def _is_free(self, i: int, j: int) -> bool:
        return i not in self.forward and j not in self.backward

    def _extend(self, a: list[int], x: int, b: list[int], y: int) -> None:
        for step in (1, -1):
            p, q = (x, y) if step == 1 else (x - 1, y - 1)
            while 0 <= p < len(a) and 0 <= q < len(b) and self._is_free(i := a[p], j := b[q]):
                if self.old[i] is None or self.old[i] != self.new[j]:
                    break
                self.forward[i], self.backward[j] = j, i
                p, q = p + step, q + step


def _runs(
    words: Sequence[Word], places: list[int], taken: dict[int, int], length: int
) -> dict[tuple[Word, ...], list[int]]:
    free = [None if i in taken else words[i] for i in places]
    found: dict[tuple[Word, ...], list[int]] = defaultdict(list)
    for start, run in enumerate(zip(*(free[n:] for n in range(length)), strict=False)):
        if None not in run:
            found[run].append(start)
    return found
