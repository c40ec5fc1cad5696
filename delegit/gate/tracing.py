"""Follow text that left its unit: to another unit, another file, or a format that no reader knows.

What was followed becomes one CARRIED change, and what is left over becomes remnants: small changes at their own places.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from delegit.formats.model import Document, Role, Span
from delegit.formats.tokens import Token, count, is_word, loose, tokens
from delegit.gate.changes import Change, Kind
from delegit.gate.match import Alignment
from delegit.gate.nodes import Node
from delegit.gate.tiling import Tiling, Word
from delegit.gate.tuning import TUNING

_RUN = 3  # words in a row that show where a passage went
_SLOT = 4  # words that may stand in one another's place between two linked neighbours
_MOST_RUNS = 200
_NEARBY = 16  # words
_MOST_TRADES = 4  # more figures than this out of their order are a new layout


class Passage(NamedTuple):
    node: Node
    words: list[Token]
    change: Change | None = None  # None for a whole file


def traced(alignment: Alignment, changes: list[Change]) -> list[Change]:
    """The same changes, with what only went elsewhere set apart from what is gone or new."""
    if not (reshaped := _reshaped(alignment, changes)):
        return _follow_passages(changes)
    edits = [c for c in changes if c.kind is Kind.EDITED and c.after and (c.doc in reshaped or c.after.doc in reshaped)]
    lost = [c for c in changes if c.kind is Kind.LOST and c.doc in reshaped]
    if any(c.crosses_formats for c in edits) or sum(len(c.old) for c in edits) > sum(len(c.old) for c in lost):
        reshaped = _with_relatives(alignment, reshaped)
        taken = {c for c in changes if any(node and node.doc in reshaped for node in (c.before, c.after))}
        spans = {doc: [(0, len(doc.text))] for doc in reshaped}
    else:
        taken = {c for c in changes if c.kind in (Kind.LOST, Kind.ADDED) and c.doc in reshaped}
        spans = {doc: [] for doc in reshaped}
        for change in taken:
            spans[change.doc] += [change.node.span] if change.whole else change.node.unit.own_spans()
    old, new = (
        [Passage(root, _words(root.doc, sorted(spans[root.doc]))) for root in roots if root.doc in reshaped]
        for roots in (alignment.old_roots, alignment.new_roots)
    )
    return _follow_passages([change for change in changes if change not in taken]) + _follow_files(old, new)


def _words(doc: Document, spans: list[Span]) -> list[Token]:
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


def _reshaped(alignment: Alignment, changes: list[Change]) -> set[Document]:
    """The files whose units did not match up though their values are still there, with the files that have them."""
    went: dict[Document, list[str]] = defaultdict(list)
    came: dict[Document, set[str]] = defaultdict(set)
    sizes: Counter[Document] = Counter()
    for change in changes:
        if change.before:
            went[change.before.doc] += change.old_words
        if change.after:
            came[change.after.doc].update(change.new_words)
            sizes[change.after.doc] += len(change.new_words)
    kept = {root.doc.path for root in alignment.new_roots}
    found: set[Document] = set()
    for root in (root for root in alignment.old_roots if root.doc in went):
        doc, gone = root.doc, went[root.doc]
        others = [other for other in came if other.format != doc.format and doc.path not in kept]
        others += [other for other in came if _are_tables(doc, other) and other not in others]
        if not others or 4 * len(gone) < TUNING.reshaped * count(doc, *root.span):
            continue
        others = [other for other in others if 4 * sizes[other] >= TUNING.reshaped * count(other, 0, len(other.text))]
        rare = {word for word, times in Counter(gone).items() if times <= 2 and not _is_counter(word)}
        homes = [other for other in others if len(rare & came[other]) >= max(2, len(rare) / 20)]
        homes = [home for home in homes if sizes[home] >= TUNING.reshaped * len(Node(home, home.root).words)]
        followed = len(rare & set().union(*(came[home] for home in homes)))
        if followed >= max(4, TUNING.reshaped * len(rare)) and len(gone) >= TUNING.reshaped * len(root.words):
            found |= {doc, *homes}
    return _with_relatives(alignment, found) if found else found


def _are_tables(old: Document, new: Document) -> bool:
    """Data may take another shape within its format, as in a pivot."""
    return old.family == "data" == new.family and (old.format != "generic" or new.format != "generic")


def _is_counter(word: str) -> bool:
    return word.isdigit() and len(word) < 4


def _with_relatives(alignment: Alignment, docs: set[Document]) -> set[Document]:
    links = {(old.doc, new.doc) for old, new in alignment.pairs}
    links |= {(home.doc, alignment.parent[alignment.partner[unit]].doc) for unit, home in alignment.parent.items()}
    while more := {doc for link in links if not docs.isdisjoint(link) for doc in link} - docs:
        docs = docs | more
    return docs


class _Side:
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


def _follow_passages(changes: list[Change]) -> list[Change]:
    """A paragraph was cut in two, or lines were lifted into a helper or a side file."""
    old = _Side([p for change in changes if (p := _passage(change, change.before, change.old, change.new))])
    lists = {change.doc.path for change in changes if change.kind is Kind.LOST and _is_entry(change)}
    offered = (
        _passage(c, c.after, c.new, c.old)
        for c in changes
        if old.passages and not (c.doc.path in lists and _is_entry(c))
    )
    new = _Side([passage for passage in offered if passage])
    if not new.passages:
        return changes
    tiling = Tiling(old.words, new.words)
    tiling.link_runs((12, 5, _RUN))
    _link_short(tiling, old, new)
    carried: dict[Change | None, set[Token]] = defaultdict(set)
    for side, links in ((old, tiling.forward), (new, tiling.backward)):
        for place in links:
            carried[side.passages[side.owners[place]].change].update(side.run([place]))
    moved = {c for c, found in carried.items() if c and len(found) >= TUNING.followed * len(c.old_words + c.new_words)}
    kept = [replace(c, carried=frozenset(carried[c])) if c in carried else c for c in changes if c not in moved]
    return kept + list(_Remnants(tiling, old, new, moved, frozenset(), frozenset()).changes())


def _is_entry(change: Change) -> bool:
    """Whole records of one list that the matcher left apart are two records, however much they have in common."""
    is_record = change.whole and change.doc.family == "data" and change.doc.format != "generic"
    return (is_record and change.node.is_listed) or (change.whole and change.node.unit.kind == "section")


def _passage(change: Change, node: Node | None, run: list[Token], other: list[Token]) -> Passage | None:
    """One side of a change, if it is enough to be traced. A lone value never is: elsewhere it means something else."""
    if node is None or not run or change.column:
        return None
    is_alone = change.fills_lines and not node.is_bound and node.unit.kind not in ("key", "item")
    if len(run) < _RUN and not is_alone:
        return None
    spans = [(run[0].start, run[-1].end)] if change.whole else [(token.start, token.end) for token in run]
    words = _words(node.doc, spans)
    return Passage(node, words, change) if len(words) >= (1 if is_alone else _RUN) else None


def _link_short(tiling: Tiling, old: _Side, new: _Side) -> None:
    """Passages too short for a run to show, or that stand several times, link as wholes."""
    waiting: dict[tuple[Word, ...], list[range]] = defaultdict(list)
    for places in reversed(new.ranges):
        if not any(j in tiling.backward for j in places):
            waiting[tuple(new.words[places.start : places.stop])].append(places)
    for places in old.ranges:
        twins = waiting.get(tuple(old.words[places.start : places.stop]))
        if twins and not any(i in tiling.forward for i in places):
            for i, j in zip(places, twins.pop(), strict=True):
                tiling.forward[i], tiling.backward[j] = j, i


def _follow_files(was: list[Passage], now: list[Passage]) -> list[Change]:
    """Follow each record by its rare values. What every record repeats on one side only is scaffolding."""
    old, new = _Side(was, folded=True), _Side(now, folded=True)
    tiling = Tiling(old.words, new.words)
    tiling.link_runs((12, 5, _RUN, 2, 1), shared_only=True)
    tiling.link_nearby()
    old_frame, new_frame = _scaffolding(old, tiling.forward), _scaffolding(new, tiling.backward)
    _unlink_trades(tiling, old_frame, new_frame)
    swapped = _swapped(tiling, old_frame, new_frame)
    old_frame |= _copies(old.words, new.words, tiling.forward) - {i for i, _ in swapped}
    new_frame |= _copies(new.words, old.words, tiling.backward) - {j for _, j in swapped}
    return list(_Remnants(tiling, old, new, {None}, old_frame, new_frame).changes())


def _scaffolding(side: _Side, links: dict[int, int]) -> frozenset[int]:
    """The places of unlinked words that recur, or that name a key, a column or a tag."""
    free = [i for i, word in enumerate(side.words) if word is not None and i not in links]
    times = Counter(side.words[i] for i in free)
    recurring = {i for i in free if times[side.words[i]] >= TUNING.recurs}
    return frozenset(recurring | {i for i in free if i not in recurring and _is_label(side.node(i), side.run([i])[0])})


def _is_label(node: Node, token: Token) -> bool:
    lead, trail = node.doc.text[max(0, token.start - 2) : token.start], node.doc.text[token.end : token.end + 1]
    is_key = node.unit.kind == "key" and token.end <= node.unit.start + len(node.unit.name or "") + 1
    is_markup = lead.endswith(("\\", "<", "</", "@")) or (trail == "=" and node.doc.format == "xml")
    return (is_key and bool(node.unit.children)) or is_markup or (node.role is Role.HEADER and bool(node.unit.table))


def _swapped(tiling: Tiling, old_frame: frozenset[int], new_frame: frozenset[int]) -> list[tuple[int, int]]:
    """The places where one unlinked word stands in the very place of another."""
    found = []
    for i, word in enumerate(tiling.old):
        if word and i not in tiling.forward and i not in old_frame:
            left, right = _neighbours([i], tiling.forward, old_frame)
            j = tiling.forward[left] + 1 if left is not None and right is not None else None
            while j in new_frame:
                j = j and j + 1
            if (
                j
                and tiling.new[j]
                and j not in tiling.backward
                and (_neighbours([j], tiling.backward, new_frame)[1] == tiling.forward[right or 0])
            ):
                found.append((i, j))
    return found


def _copies(words: list[Word], others: list[Word], links: dict[int, int]) -> set[int]:
    """The places of unlinked words that the other side has close by, as when each row repeats its group's date."""
    found, linked = set(), sorted(links)
    for i, word in enumerate(words):
        if word and i not in links:
            at = bisect_left(linked, i)
            homes = (links[neighbour] for neighbour in linked[max(0, at - 1) : at + 1])
            if any(word in others[max(0, home - _NEARBY) : home + _NEARBY] for home in homes):
                found.add(i)
    return found


def _unlink_trades(tiling: Tiling, old_frame: frozenset[int], new_frame: frozenset[int]) -> None:
    """A figure that arrived, but not after the word that it followed, while another figure stands there."""
    a = [i for i, word in enumerate(tiling.old) if word and i not in old_frame]
    b = [j for j, word in enumerate(tiling.new) if word and j not in new_frame]
    following = dict(pairwise(b))
    trades = []
    for previous, i in pairwise(a):
        j = following.get(tiling.forward.get(previous, -1))
        if j is not None and i in tiling.forward and j in tiling.backward:
            was, now = tiling.old[i] or "", tiling.new[j] or ""
            if was != now and re.sub(r"\d", "0", was) == re.sub(r"\d", "0", now):
                trades.append((i, tiling.backward[j]))
    for pair in trades if len(trades) <= _MOST_TRADES else ():
        for i in pair:
            tiling.unlink(i)


class _Remnants:
    """Turns a tiling into changes, for the passages that `moved` names."""

    def __init__(
        self,
        tiling: Tiling,
        old: _Side,
        new: _Side,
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
        left, right = _neighbours(run, forward, self.old_frame)
        if left is None or right is None or not 0 < forward[right] - forward[left] < _NEARBY:
            return False
        return sum(j not in self.new_frame for j in range(forward[left] + 1, forward[right])) == room

    def _remnants(self) -> Iterator[tuple[Change, bool]]:
        forward, backward = self.tiling.forward, self.tiling.backward
        went, came = self._runs(self.old, forward, self.old_frame), self._runs(self.new, backward, self.new_frame)
        yield from self._near_misses(went, came)
        slots: dict[tuple[int, int], list[int]] = {}
        for run in came:
            for side, neighbour in enumerate(_neighbours(run, backward, self.new_frame)):
                if neighbour is not None and len(run) <= _SLOT:
                    slots[side, backward[neighbour]] = run
        filled: set[int] = set()
        for run in went:
            around = enumerate(_neighbours(run, forward, self.old_frame) if len(run) <= _SLOT else ())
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
                    j
                    for n in linked[max(0, at - 1) : at + 1]
                    for j in range(forward[n] - _NEARBY, forward[n] + _NEARBY)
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

    def _runs(self, side: _Side, links: dict[int, int], frame: frozenset[int]) -> list[list[int]]:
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


def _neighbours(run: list[int], links: dict[int, int], frame: frozenset[int]) -> list[int | None]:
    """The linked words right before and after a run, looking past scaffolding."""
    found = []
    for place, step in ((run[0] - 1, -1), (run[-1] + 1, 1)):
        while place in frame:
            place += step
        found.append(place if place in links else None)
    return found


def _until(side: _Side, place: int, step: int, span: Span) -> Iterator[int]:
    """The places beyond one, as far as they lie in a span."""
    while (place := place + step) >= 0 and (token := side.tokens[place]) and span[0] <= token.start < span[1]:
        yield place


def _span(run: list[Token]) -> Span:
    return run[0].start, run[-1].end
