"""Pair units by how alike they are, through an index and never all pairs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from delegit.diff.nodes import Node
from delegit.formats.tokens import is_word, values

ALIKE = 0.4
_OPENING = 20_000  # a long unit is known by this many characters
_SAMPLE = 12  # siblings that tell which words every record has
_POSTINGS = 24  # a feature in more units than this points at none of them
_SHORT = 4  # words
_CANDIDATES = 5


class Profile(NamedTuple):
    words: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    key: str | None  # the first word of a record too short for its pairs to tell much


def profile(node: Node, common: frozenset[str] = frozenset()) -> Profile:
    words = _opening_words(node)
    telling = [word for word in words if word not in common] or words
    key = telling[0] if 0 < len(telling) <= _SHORT and node.doc.family == "data" else None
    return Profile(frozenset(telling), frozenset(pairwise(telling)), key)


def _opening_words(node: Node) -> list[str]:
    start, end = node.span
    if end - start <= _OPENING:
        return node.words
    return [value for value in values(node.doc, start, start + _OPENING) if is_word(value)]


def likeness(a: Profile, b: Profile) -> float:
    """From 0 to 1. A text is also like one that holds most of it, as after shortening or extending."""
    words = 2 * len(a.words & b.words) / (len(a.words) + len(b.words) or 1)
    if not a.pairs or not b.pairs:
        return words
    shared, fewest = len(a.pairs & b.pairs), min(len(a.pairs), len(b.pairs))
    score = words / 2 + shared / (len(a.pairs) + len(b.pairs))
    is_one = (fewest >= 4 and shared >= 0.7 * fewest) or (a.key is not None and a.key == b.key)
    return max(score, ALIKE + score / 10) if is_one else score


def common_words(nodes: Iterable[Node]) -> frozenset[str]:
    """Words that most records of a list have, such as keys and tags, and that so say nothing of any one."""
    common: set[str] = set()
    parents = {id(node.parent): node.parent for node in nodes if node.parent and node.doc.family == "data"}
    for parent in islice(parents.values(), _SAMPLE):
        if len(children := parent.unit.children) >= 4:
            sample = children[:: max(1, len(children) // _SAMPLE)]
            counts = Counter(word for unit in sample for word in set(_opening_words(parent.child(unit))))
            common.update(word for word, count in counts.items() if count > 0.75 * len(sample))
    return frozenset(common)


def pair_similar(
    old: Sequence[Node], new: Sequence[Node], affinity: Callable[[Node, Node], float | None]
) -> list[tuple[Node, Node]]:
    """The best pairs first. `affinity` is added to a pair's likeness; None rules the pair out."""
    if not old or not new:
        return []
    common = common_words(old) | common_words(new)
    profiles = [profile(node, common) for node in new]
    index = _index(profiles)
    scored, expected = [], 0
    for i, node in enumerate(old):
        wanted = profile(node, common)
        candidates = _candidates(wanted, index)
        found = [
            (-score, abs(j - expected), i, j)
            for j in {*candidates, *range(max(0, expected - 1), min(expected + 2, len(new)))}
            if (bonus := affinity(node, new[j])) is not None
            and (score := likeness(wanted, profiles[j]) + bonus) >= ALIKE
        ]
        scored += found
        expected = min(found)[3] + 1 if found else expected
    pairs, old_taken, new_taken = [], set(), set()
    for _, _, i, j in sorted(scored):
        if i not in old_taken and j not in new_taken:
            old_taken.add(i)
            new_taken.add(j)
            pairs.append((old[i], new[j]))
    return pairs


def _index(profiles: list[Profile]) -> dict[object, list[int]]:
    """For each word and pair of words, the units that have it, if they are few."""
    index: dict[object, list[int]] = defaultdict(list)
    for j, offered in enumerate(profiles):
        for feature in (*offered.words, *offered.pairs):
            index[feature].append(j)
    for common in [feature for feature, postings in index.items() if len(postings) > _POSTINGS]:
        del index[common]
    return index


def _candidates(wanted: Profile, index: dict[object, list[int]]) -> list[int]:
    """The units that share most with one. The rarer a feature is, the more it counts."""
    votes: dict[int, int] = {}
    for postings in filter(None, map(index.get, (*wanted.words, *wanted.pairs))):
        weight = _POSTINGS // len(postings)
        for j in postings:
            votes[j] = votes.get(j, 0) + weight
    if len(votes) <= _CANDIDATES:
        return list(votes)
    least = sorted(votes.values())[-_CANDIDATES]
    leading = sorted([j for j, count in votes.items() if count >= least])
    return sorted(leading, key=votes.__getitem__, reverse=True)[:_CANDIDATES]


def in_lockstep(old: Node, new: Node) -> bool:
    """Whether most entries of a list changed, each in its place, as when every time or note is shifted."""
    was, now = old.unit.children, new.unit.children
    if len(was) != len(now) or len(was) < 4 or old.doc.family == "prose" or old.doc.format != new.doc.format:
        return False
    indexes = range(0, len(was), 1 + len(was) // 200)
    pairs = [(was[i], now[i]) for i in indexes if old.doc.source(was[i]) != new.doc.source(now[i])]
    if (
        4 * len(pairs) < len(indexes)
        or len(pairs) < 4
        or any(a.kind != b.kind or (a.kind == "key" and a.name != b.name) for a, b in pairs)
    ):
        return False
    a, b = ([_opening_words(node.child(pair[side])) for pair in pairs] for side, node in enumerate((old, new)))
    if sum(len(x) == len(y) for x, y in zip(a, b, strict=True)) < 0.8 * len(pairs) or len(was) > 1_000:
        return False
    times = Counter(word for side in (a, b) for words in side for word in set(words))
    place = {word: n for n, words in enumerate(a) for word in words if times[word] == 2}
    stayed = [place[word] == n for n, words in enumerate(b) for word in words if word in place and len(word) > 3]
    return sum(stayed) >= 0.8 * len(stayed) and 2 * len({*map(tuple, a)} & {*map(tuple, b)}) < len(pairs)
