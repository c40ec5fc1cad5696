"""Turn the links between two sequences of words into changes: what was carried, and what is left over."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import Node
from delegit.diff.tiling import Tiling, Word
from delegit.formats.model import Document, Role, Span
from delegit.formats.tokens import Token, is_word, loose, tokens

RUN = 3  # words in a row that show where a passage went
_SLOT = 4  # words that may stand in one another's place between two linked neighbours
_MOST_RUNS = 200
NEARBY = 16  # words


class Passage(NamedTuple):
    node: Node
    words: list[Token]
    change: Change | None = None  # None for a whole file


def words_in(doc: Document, spans: list[Span]) -> list[Token]:
    """Marks belong to a format, except for the minus of a number."""
    found, content = [], doc.content
    for token in tokens(doc, spans):
        if token.value[0].isdigit() and re.search(r"\d:$", content[max(0, token.start - 2) : token.start]):
            parts = re.compile(r"\d+").finditer(content, token.start, token.end)  # formats differ on a time's comma
            found += [Token(part[0], *part.span()) for part in parts]
        elif is_word(token.value):
            token = token._replace(value=loose([token.value])[0]) if token.value[0].isdigit() else token
            at = token.start
            is_negative = token.value[0].isdigit() and re.search(r"(?<![\w-])-[$€£]?$", content[max(0, at - 3) : at])
            found.append(token._replace(value=f"-{token.value}") if is_negative else token)
    return found


class Side:
    """Passages as one sequence of words."""

    def __init__(self, passages: Sequence[Passage], *, folded: bool = False) -> None:
        self.passages = passages
        self.tokens: list[Token | None] = []
        self.owners: list[int] = []
        self.ranges: list[range] = []
        for index, passage in enumerate(passages):
            self.ranges.append(range(len(self.tokens), len(self.tokens) + len(passage.words)))
            self.tokens += [*passage.words, None]
            self.owners += [index] * (len(passage.words) + 1)
        self.words: list[Word] = [token and (token.value.lower() if folded else token.value) for token in self.tokens]

    def run(self, places: Sequence[int]) -> list[Token]:
        return [token._replace(value=token.value.lstrip("-")) for i in places if (token := self.tokens[i])]

    def node(self, place: int) -> Node:
        token = self.tokens[place]
        assert token is not None
        return self.passages[self.owners[place]].node.at(token.start)


class Remnants:
    """Turns a tiling into changes, for the passages that `moved` names."""

    def __init__(
        self,
        tiling: Tiling,
        old: Side,
        new: Side,
        moved: set[Change] | set[None],
        old_frame: frozenset[int],
        new_frame: frozenset[int],
    ) -> None:
        self.tiling, self.old, self.new, self.moved = tiling, old, new, moved
        self.old_frame, self.new_frame = old_frame, new_frame

    def changes(self) -> Iterator[Change]:
        is_reshaped = None in self.moved
        for change, is_tight in self._remnants():
            yield replace(change, is_remnant=True, is_reshaped=is_reshaped, is_tight=is_tight)
        yield from self._carried()

    def _is_tight(self, run: list[int], room: int) -> bool:
        """Whether the neighbours of a run of the base are as close as ever, with room for so many words between."""
        forward = self.tiling.forward
        left, right = neighbours(run, forward, self.old_frame)
        if left is None or right is None or not 0 < forward[right] - forward[left] < NEARBY:
            return False
        return sum(j not in self.new_frame for j in range(forward[left] + 1, forward[right])) == room

    def _remnants(self) -> Iterator[tuple[Change, bool]]:
        forward, backward = self.tiling.forward, self.tiling.backward
        went, came = self._runs(self.old, forward, self.old_frame), self._runs(self.new, backward, self.new_frame)
        yield from self._near_misses(went, came)
        slots: dict[tuple[int, int], list[int]] = {}
        for run in came:
            for side, neighbour in enumerate(neighbours(run, backward, self.new_frame)):
                if neighbour is not None and len(run) <= _SLOT:
                    slots[side, backward[neighbour]] = run
        filled: set[int] = set()
        for run in went:
            around = enumerate(neighbours(run, forward, self.old_frame) if len(run) <= _SLOT else ())
            others = (slots.get((side, -1 if neighbour is None else neighbour)) for side, neighbour in around)
            if other := next((other for other in others if other and other[0] not in filled), None):
                filled.add(other[0])
                yield self._edit(run, other), self._is_tight(run, len(other))
            else:
                yield from ((change, self._is_tight(run, 0)) for change in self._one_sided(run, is_base=True))
        for run in came:
            if run[0] not in filled:
                yield from ((change, False) for change in self._one_sided(run, is_base=False))

    def _near_misses(self, went: list[list[int]], came: list[list[int]]) -> Iterator[tuple[Change, bool]]:
        """Values that arrived close by with a slip in them. They are taken out of their runs."""
        from rapidfuzz.distance import DamerauLevenshtein

        old, new, forward = self.old.words, self.new.words, self.tiling.forward
        if None not in self.moved or len(went) > _MOST_RUNS:
            return
        holder, linked, known = {j: run for run in came for j in run}, sorted(forward), set(old)
        for run in went:
            for i in list(run) if len(run) <= _SLOT else ():
                at, word = bisect_left(linked, i), old[i] or ""
                near = (
                    j for n in linked[max(0, at - 1) : at + 1] for j in range(forward[n] - NEARBY, forward[n] + NEARBY)
                )
                limit = 1 if word[-1].isdigit() else min(2, len(word) // 2)
                offers = (j for j in near if j in holder and new[j] not in known and len(word) > 2)
                if (
                    j := next((j for j in offers if DamerauLevenshtein.distance(word, new[j] or "") <= limit), None)
                ) is not None:
                    run.remove(i)
                    holder.pop(j).remove(j)
                    yield self._edit([i], [j]), True
        went[:], came[:] = filter(None, went), filter(None, came)

    def _runs(self, side: Side, links: dict[int, int], frame: frozenset[int]) -> list[list[int]]:
        """Each run of unlinked words, without its scaffolding."""
        found = []
        for passage, places in zip(side.passages, side.ranges, strict=True):
            if passage.change in self.moved:
                runs = (list(run) for is_linked, run in groupby(places, links.__contains__) if not is_linked)
                found += [content for run in runs if (content := [i for i in run if i not in frame])]
        return found

    def _edit(self, went: list[int], came: list[int]) -> Change:
        before, after, a, b = self.old.node(went[0]), self.new.node(came[0]), self.old.run(went), self.new.run(came)
        signs = [[Token("-", t.start - 1, t.start)] * (w or "").startswith("-") for t, w in ((a[0], self.old.words[went[0]]), (b[0], self.new.words[came[0]]))]  # fmt: skip # noqa: E501
        hunk = (signs[0] + a, signs[1] + b)
        return Change(Kind.EDITED, before, after, after.unit, _span(a), _span(b), after.doc, hunk=hunk)

    def _one_sided(self, run: list[int], *, is_base: bool) -> Iterator[Change]:
        """One change for each record that the run reaches into. A record of which nothing was followed is whole."""
        side, other = (self.old, self.new) if is_base else (self.new, self.old)
        links = self.tiling.forward if is_base else self.tiling.backward
        near = next((i for reach in range(1, 200) for i in (run[0] - reach, run[-1] + reach) if i in links), None)
        home = other.node(links[near]) if near is not None else None
        at = other.run([links[near]])[0].end if near is not None else 0
        for node, group in groupby(run, lambda place: side.node(place).record):
            places = list(group)
            words = side.run(places)
            beside = (i for step, end in ((-1, places[0]), (1, places[-1])) for i in _until(side, end, step, node.span))
            whole = node.role is not Role.GROUP and not any(i in links or i not in self._frame(is_base) for i in beside)
            inner = node if whole or len(places) > _SLOT else side.node(places[0])
            if home is None or whole:
                site, doc = (home or node).unit, home.doc if home else None
                yield (
                    Change(Kind.LOST, node, None, site, node.span, (at, at), doc, whole=True, hunk=(words, []))
                    if is_base
                    else Change(Kind.ADDED, None, node, site, (0, 0), node.span, node.doc, whole=True, hunk=([], words))
                )
            elif is_base:
                yield Change(Kind.EDITED, inner, home, home.unit, _span(words), (at, at), home.doc, hunk=(words, []))
            else:
                yield Change(Kind.EDITED, home, inner, inner.unit, (at, at), _span(words), inner.doc, hunk=([], words))

    def _frame(self, is_base: bool) -> frozenset[int]:
        return self.old_frame if is_base else self.new_frame

    def _carried(self) -> Iterator[Change]:
        """One change for each pair of passages that share words."""
        shared: dict[tuple[int, int], list[int]] = defaultdict(list)
        for i, j in sorted(self.tiling.forward.items()):
            shared[self.old.owners[i], self.new.owners[j]].append(i)
        for (a, b), places in shared.items():
            source, target = self.old.passages[a], self.new.passages[b]
            if source.change in self.moved or target.change in self.moved:
                was, now = self.old.run(places), self.new.run(sorted(self.tiling.forward[i] for i in places))
                spans = _extent(source, was), _extent(target, now)
                yield Change(
                    Kind.CARRIED,
                    source.node,
                    target.node,
                    target.node.unit,
                    *spans,
                    target.node.doc,
                    carried=frozenset(was),
                )


def _extent(passage: Passage, shared: list[Token]) -> Span:
    """The span of some words, and of the marks around them where they open or close the passage."""
    change = passage.change
    if change is None:
        return passage.node.span
    run = change.old if change.before is passage.node else change.new
    start = run[0].start if shared[0].start == passage.words[0].start else shared[0].start
    return start, run[-1].end if shared[-1].end == passage.words[-1].end else shared[-1].end


def neighbours(run: list[int], links: dict[int, int], frame: frozenset[int]) -> list[int | None]:
    """The linked words right before and after a run, looking past scaffolding."""
    found = []
    for place, step in ((run[0] - 1, -1), (run[-1] + 1, 1)):
        while place in frame:
            place += step
        found.append(place if place in links else None)
    return found


def _until(side: Side, place: int, step: int, span: Span) -> Iterator[int]:
    """The places beyond one, as far as they lie in a span."""
    while (place := place + step) >= 0 and (token := side.tokens[place]) and span[0] <= token.start < span[1]:
        yield place


def _span(run: list[Token]) -> Span:
    return run[0].start, run[-1].end
