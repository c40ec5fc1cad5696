"""Follow the values of a file that took another shape: another format, a pivot, a nesting."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import pairwise

from delegit.diff.alignment import Alignment
from delegit.diff.changes import Change, line_around
from delegit.diff.nodes import Node
from delegit.diff.remnants import NEARBY, RUN, Passage, Remnants, Side, neighbours
from delegit.diff.slots import shape
from delegit.diff.tiling import Tiling, Word
from delegit.formats.model import Document, Role
from delegit.formats.tokens import Token, count
from delegit.tuning import TUNING

_MOST_TRADES = 4  # more figures than this out of their order are a new layout


def reshaped_files(alignment: Alignment, changes: list[Change]) -> set[Document]:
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
    return with_relatives(alignment, found) if found else found


def _are_tables(old: Document, new: Document) -> bool:
    """Data may take another shape within its format, as in a pivot."""
    return old.family == "data" == new.family and (old.format != "generic" or new.format != "generic")


def _is_counter(word: str) -> bool:
    return word.isdigit() and len(word) < 4


def with_relatives(alignment: Alignment, docs: set[Document]) -> set[Document]:
    links = {(old.doc, new.doc) for old, new in alignment.pairs}
    links |= {(home.doc, alignment.parent[alignment.partner[unit]].doc) for unit, home in alignment.parent.items()}
    while more := {doc for link in links if not docs.isdisjoint(link) for doc in link} - docs:
        docs = docs | more
    return docs


def follow_files(was: list[Passage], now: list[Passage]) -> list[Change]:
    """Follow each record by its rare values. What every record repeats on one side only is scaffolding."""
    old, new = Side(was, folded=True), Side(now, folded=True)
    tiling = Tiling(old.words, new.words)
    tiling.link_runs((12, 5, RUN, 2, 1), shared_only=True)
    tiling.link_nearby()
    old_frame, new_frame = _scaffolding(old, tiling.forward), _scaffolding(new, tiling.backward)
    swapped = _unlink_trades(tiling, old, old_frame, new_frame)
    swapped += _swapped(tiling, old_frame, new_frame)
    old_frame |= _copies(old.words, new.words, tiling.forward) - {i for i, _ in swapped}
    new_frame |= _copies(new.words, old.words, tiling.backward) - {j for _, j in swapped}
    return list(Remnants(tiling, old, new, {None}, old_frame, new_frame).changes())


def _scaffolding(side: Side, links: dict[int, int]) -> frozenset[int]:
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
            left, right = neighbours([i], tiling.forward, old_frame)
            j = tiling.forward[left] + 1 if left is not None and right is not None else None
            while j in new_frame:
                j = j and j + 1
            if (
                j
                and tiling.new[j]
                and j not in tiling.backward
                and (neighbours([j], tiling.backward, new_frame)[1] == tiling.forward[right or 0])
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
            if any(word in others[max(0, home - NEARBY) : home + NEARBY] for home in homes):
                found.add(i)
    return found


def _unlink_trades(
    tiling: Tiling, old: Side, old_frame: frozenset[int], new_frame: frozenset[int]
) -> list[tuple[int, int]]:
    """A figure that arrived, but not after the word that it followed, while another figure stands there.

    Where the figures at that place of other lines did the same, it is the new layout.
    """
    a = [i for i, word in enumerate(tiling.old) if word and i not in old_frame]
    b = [j for j, word in enumerate(tiling.new) if word and j not in new_frame]
    following = dict(pairwise(b))
    trades: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    kept: Counter[Hashable] = Counter()
    for previous, i in pairwise(a):
        j = following.get(tiling.forward.get(previous, -1))
        if j is not None and i in tiling.forward and j in tiling.backward:
            was, now = tiling.old[i] or "", tiling.new[j] or ""
            if was == now and _is_figure(was):
                kept[_slot(old, i)] += 1
            elif _is_figure(was) and _is_figure(now):
                trades[_slot(old, i)].append((i, tiling.backward[j]))
    odd = [pair for slot, pairs in trades.items() if len(pairs) == 1 < kept[slot] for pair in pairs]
    links = [(i, tiling.forward[i]) for i in sorted({i for pair in odd for i in pair}) if len(odd) <= _MOST_TRADES]
    for i, _ in links:
        tiling.unlink(i)
    return links


def _is_figure(word: str) -> bool:
    return word.lstrip("-")[0].isdigit()


def _slot(side: Side, place: int) -> Hashable:
    """How the line of a word opens, and how many words stand before it there."""
    doc, token = side.passages[side.owners[place]].node.doc, side.tokens[place]
    assert token is not None
    lead = re.findall(r"[\w.]+", line_around(doc.text, token.start, token.end)[0])
    return doc, len(lead), shape(lead[0], words=len(lead) > 1) if lead else ""
