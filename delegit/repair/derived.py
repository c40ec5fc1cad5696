"""Totals, counts and other content that a step works out from the rest. Where there is any, no repair is certain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import isclose

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import Node
from delegit.formats.model import Role
from delegit.formats.tokens import as_number
from delegit.repair.edit import TreeEdit
from delegit.repair.fields import values, words_of
from delegit.repair.mends import Unclear

_PATTERN = 3  # additions in so many places follow a rule, which may reach the mended unit
_FEWEST_COUNTED = 3  # a smaller figure in new content is a count only by chance


def require_nothing_derived(damaged: TreeEdit, repaired: TreeEdit) -> None:
    """`repaired` holds nothing but the delegate's rightful work. Raises Unclear."""
    told = set(words_of(repaired.instruction))
    counts = {count for _, count in _recounts(damaged) if count >= _FEWEST_COUNTED}
    for change in repaired.changes:
        known = told.union(change.before.record.words if change.before else ())
        figures = _figures(word for word in change.new_words if word not in known)
        if figures and (counts.intersection(figures) or not _is_new_content(change, repaired)):
            raise Unclear(f"worked out a figure in {change.label or change.doc.path}, which may rest on the damage")
    for change in damaged.changes if repaired.changes else ():
        is_undone = change.kind is Kind.EDITED and damaged.damaged(change.doc.path, *change.old_span)
        if is_undone and _follows_the_work(change, repaired):
            raise Unclear(f"changed {change.label}, which may be a count or a total of what else it changed")
    added = [c for c in repaired.changes if c.kind is Kind.ADDED and c.new_words and c.role is not Role.HEADER]
    if len({change.site for change in added}) >= _PATTERN:
        raise Unclear("added something in many places, and may have meant one more")
    if given := set(_figures(told)):
        roots = [*damaged.old_roots.values(), *damaged.new_roots.values()]
        if missing := given.difference(*(_figures(root.words) for root in roots)):
            raise Unclear(f"was given the figure {min(missing):g}, which is not in its result")


def _figures(words: Iterable[str]) -> list[float]:
    return [figure for figure in map(as_number, words) if figure is not None]


def _recounts(step: TreeEdit) -> Iterator[tuple[int, int]]:
    """How many units of a kind stood together, and how many do now, wherever that differs."""
    for old, new in step.alignment.pairs:
        was, now = (Counter(unit.kind for unit in node.unit.children) for node in (old, new))
        yield from ((was[kind], now[kind]) for kind in was | now if was[kind] != now[kind])


def _follows_the_work(change: Change, work: TreeEdit) -> bool:
    """Whether a figure was the count or the total of something that changed, or moved by as much as that did."""
    old, new = _figures(change.old_words), _figures(change.new_words)
    if not old or not new or change.before is None:
        return False
    moves = [float(now - was) for was, now in _recounts(work)]
    for each in work.changes:
        was, now = _figures(each.old_words), _figures(each.new_words)
        moves += [sum(now) - sum(was), *(was + now if each.kind is not Kind.EDITED else ())]
    if any(old[0] == was for was, _ in _recounts(work)) or any(isclose(abs(new[0] - old[0]), abs(m)) for m in moves):
        return True
    return _is_summary(change.before.record)


def _is_new_content(change: Change, step: TreeEdit) -> bool:
    """Whether it adds one more record, sentence or statement, and not a summary of the others."""
    node = change.after
    if node is None or not change.is_insertion or node.doc.path not in step.old_roots:
        return False
    if node.doc.family != "data" and node.unit.table is None:
        return True
    return change.kind is Kind.ADDED and node.role is Role.RECORD and not _is_summary(node)


def _is_summary(record: Node) -> bool:
    if record.parent is None or not (mine := values(record)):
        return False
    others = (unit for unit in record.parent.unit.children if unit is not record.unit and unit.role is Role.RECORD)
    peers = [values(record.parent.child(unit)) for unit in others]
    return len(peers) > 1 and any(_sums_up(mine[name], [peer.get(name, "") for peer in peers]) for name in mine)


def _sums_up(value: str, column: Sequence[str]) -> bool:
    """A total leaves empty a cell that all others fill, or outweighs half of its column."""
    if not value:
        return all(column)
    figure, *others = (next(iter(_figures(words_of(cell))), 0.0) for cell in (value, *column))
    return figure > max(others) > 0 and figure >= sum(others) / 2
