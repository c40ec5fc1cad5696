"""Whether a step brought lost content back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from delegit.diff.changes import Kind
from delegit.diff.match import text_key
from delegit.diff.nodes import Node
from delegit.formats.model import Role
from delegit.repair.edit import TreeEdit
from delegit.repair.fields import values

BACK = 0.8
"""The share of a passage that has to be there again."""

_RUN = 3
_TELLING = 6  # fewer words than this could turn up anywhere by chance


def _runs(words: Sequence[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[n:] for n in range(_RUN)), strict=False))


class Passages:
    """Some texts, as their runs of words."""

    def __init__(self, texts: Iterable[Sequence[str]]) -> None:
        self._runs = set[tuple[str, ...]]().union(*map(_runs, texts))

    def share(self, words: Sequence[str]) -> float:
        """How much of another text they hold."""
        runs = _runs(words)
        return len(runs & self._runs) / len(runs) if len(words) >= _TELLING else 0.0


class Arrivals:
    """What is new in the result of a step, and what is gone from it."""

    def __init__(self, step: TreeEdit) -> None:
        self._step = step
        self._claimed: set[Node] = set()  # each unit heals one fault

    @cached_property
    def _units(self) -> list[Node]:
        added = [change.after for change in self._step.changes if change.kind is Kind.ADDED and change.after]
        for node in added:
            if node.role is Role.GROUP or node.is_definition:
                added += [node.child(unit) for unit in node.unit.children if unit not in self._step.alignment.partner]
        return list(dict.fromkeys(added))

    @cached_property
    def _by_word(self) -> dict[str, list[Node]]:
        index: dict[str, list[Node]] = {}
        # A record that comes back just as a similar one goes looks like an edit of that one.
        edited = [c.after.record for c in self._step.changes if c.before and c.after and c.doc.family == "data"]
        for node in dict.fromkeys([*self._units, *(node for node in edited if node.role is Role.RECORD)]):
            for word in set(node.words) or ("",):
                index.setdefault(word, []).append(node)
        return index

    @cached_property
    def _by_name(self) -> dict[tuple[str, str | None], Node]:
        return {(node.unit.kind, node.unit.name): node for node in self._units if node.unit.name is not None}

    @cached_property
    def _passages(self) -> Passages:
        return Passages([[word for change in self._step.changes for word in change.new_words]])

    def share(self, words: Sequence[str]) -> float:
        """How much of a passage is among the new text."""
        return self._passages.share(words)

    @cached_property
    def _removed(self) -> dict[str, list[Node]]:
        removed: dict[str, list[Node]] = {}
        for change in self._step.changes:
            if change.kind is Kind.LOST and change.whole:
                removed.setdefault(text_key(change.doc, change.node.unit), []).append(change.node)
        return removed

    def claim_removed(self, copy: Node) -> Node | None:
        """A removed unit with the same text. Either of two copies may be the one that goes."""
        same = self._removed.get(text_key(copy.doc, copy.unit))
        return same.pop() if same else None

    def claim(self, lost: Node, home: Node | None) -> Node | None:
        found = next((node for node in self._candidates(lost, home) if node not in self._claimed), None)
        self._claimed.update([found] if found else ())
        return found

    def _candidates(self, lost: Node, home: Node | None) -> Iterator[Node]:
        """The new units that have all the lost one's words, or its name. `home` is where it would stand."""
        is_record = lost.role is Role.RECORD and (lost.doc.family == "data" or lost.unit.table is not None)
        words = Counter(lost.words)
        if named := values(lost):  # a row holds no keys, so a converted record is known by its values
            words -= Counter(word for name in named for word in name.split() if lost.unit.table is None)
        rarest = min(words or ("",), key=lambda word: len(self._by_word.get(word, ())))
        for node in self._by_word.get(rarest, ()):
            near = is_record or len(lost.words) >= _TELLING or node.parent is home
            if near and words <= Counter(node.words) and len(node.words) <= 2 * len(lost.words) + 2 * len(named):
                yield node
        namesake = self._by_name.get((lost.unit.kind, lost.unit.name))
        is_near = namesake and home and (namesake.parent is home or (lost.is_definition and namesake.doc is home.doc))
        if namesake and is_near and (lost.role is not Role.GROUP or lost.is_definition) and _has_own_name(lost):
            yield namesake


def _has_own_name(node: Node) -> bool:
    return node.parent is not None and sum(u.name == node.unit.name for u in node.parent.unit.children) == 1
