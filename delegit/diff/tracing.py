"""Follow text that left its unit: to another unit, another file, or a format that no reader knows.

What was followed becomes one CARRIED change, and what is left over becomes remnants: small changes at their own places.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from delegit.diff.alignment import Alignment
from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import Node
from delegit.diff.remnants import RUN, Passage, Remnants, Side, words_in
from delegit.diff.reshaping import follow_files, reshaped_files, with_relatives
from delegit.diff.tiling import Tiling, Word
from delegit.formats.tokens import Token
from delegit.tuning import TUNING


def traced(alignment: Alignment, changes: list[Change]) -> list[Change]:
    """The same changes, with what only went elsewhere set apart from what is gone or new."""
    if not (reshaped := reshaped_files(alignment, changes)):
        return _follow_passages(changes)
    edits = [c for c in changes if c.kind is Kind.EDITED and c.after and (c.doc in reshaped or c.after.doc in reshaped)]
    lost = [c for c in changes if c.kind is Kind.LOST and c.doc in reshaped]
    added = [c for c in changes if c.kind is Kind.ADDED and c.doc in reshaped]
    is_edited = sum(len(c.old) for c in edits) > sum(len(c.old) for c in lost)
    is_edited = is_edited or sum(len(c.new) for c in edits) > sum(len(c.new) for c in added)
    if is_edited or any(c.crosses_formats for c in edits):
        reshaped = with_relatives(alignment, reshaped)
        taken = {c for c in changes if any(node and node.doc in reshaped for node in (c.before, c.after))}
        spans = {doc: [(0, len(doc.text))] for doc in reshaped}
    else:
        taken = {c for c in changes if c.kind in (Kind.LOST, Kind.ADDED) and c.doc in reshaped}
        spans = {doc: [] for doc in reshaped}
        for change in taken:
            spans[change.doc] += [change.node.span] if change.whole else change.node.unit.own_spans()
    old, new = (
        [Passage(root, words_in(root.doc, sorted(spans[root.doc]))) for root in roots if root.doc in reshaped]
        for roots in (alignment.old_roots, alignment.new_roots)
    )
    return _follow_passages([change for change in changes if change not in taken]) + follow_files(old, new)


def _follow_passages(changes: list[Change]) -> list[Change]:
    """A paragraph was cut in two, or lines were lifted into a helper or a side file."""
    old = Side([p for change in changes if (p := _passage(change, change.before, change.old, change.new))])
    lists = {change.doc.path for change in changes if change.kind is Kind.LOST and _is_entry(change)}
    offered = (
        _passage(c, c.after, c.new, c.old)
        for c in changes
        if old.passages and not (c.doc.path in lists and _is_entry(c))
    )
    new = Side([passage for passage in offered if passage])
    if not new.passages:
        return changes
    tiling = Tiling(old.words, new.words)
    tiling.link_runs((12, 5, RUN))
    _link_short(tiling, old, new)
    carried: dict[Change | None, set[Token]] = defaultdict(set)
    for side, links in ((old, tiling.forward), (new, tiling.backward)):
        for place in links:
            carried[side.passages[side.owners[place]].change].update(side.run([place]))
    moved = {c for c, found in carried.items() if c and len(found) >= TUNING.followed * len(c.old_words + c.new_words)}
    kept = [replace(c, carried=frozenset(carried[c])) if c in carried else c for c in changes if c not in moved]
    return kept + list(Remnants(tiling, old, new, moved, frozenset(), frozenset()).changes())


def _is_entry(change: Change) -> bool:
    """Whole records of one list that the matcher left apart are two records, however much they have in common."""
    is_record = change.whole and change.doc.family == "data" and change.doc.format != "generic"
    return (is_record and change.node.is_listed) or (change.whole and change.node.unit.kind == "section")


def _passage(change: Change, node: Node | None, run: list[Token], other: list[Token]) -> Passage | None:
    """One side of a change, if it is enough to be traced. A lone value never is: elsewhere it means something else."""
    if node is None or not run or change.column:
        return None
    is_alone = change.fills_lines and not node.is_bound and node.unit.kind not in ("key", "item")
    if len(run) < RUN and not is_alone:
        return None
    spans = [(run[0].start, run[-1].end)] if change.whole else [(token.start, token.end) for token in run]
    words = words_in(node.doc, spans)
    return Passage(node, words, change) if len(words) >= (1 if is_alone else RUN) else None


def _link_short(tiling: Tiling, old: Side, new: Side) -> None:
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
