"""Where a lost unit would stand after a step, had it been there: beside its neighbours, or by the step's own rule."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from delegit.formats.model import Role
from delegit.formats.tokens import text_values
from delegit.gate.match import text_key
from delegit.gate.nodes import Node
from delegit.gate.sequences import longest_rising
from delegit.repair.fields import traits
from delegit.repair.mends import Unclear, position
from delegit.repair.step import Step

_FEWEST_SORTED = 4  # fewer siblings are in order too often by chance
_FEWEST_FILTERED = 3
_MOST_STRAYS = 2  # so many units may move on their own, without a rule
_BESIDE = re.compile(r"(?i)\b(?:(after|below|beneath)|before|above)\b(.*)")

Traits = dict[object, str]


def _natural(text: str) -> list[tuple[int, str]]:
    return [
        (int(part), "") if part.isdecimal() else (-1, part.casefold()) for part in re.findall(r"\d{1,18}|\D+", text)
    ]


_COLLATIONS: tuple[Callable[[str], Any], ...] = (lambda text: float(text.replace(",", "")), str, str.casefold, _natural)


class Order(NamedTuple):
    """A trait by which some units are sorted."""

    trait: object
    collate: Callable[[str], Any]
    descending: bool

    def key(self, record: Traits) -> Any:
        return self.collate(record[self.trait])

    def compare(self, one: Traits, other: Traits) -> int:
        a, b = self.key(one), self.key(other)
        return int((a > b) - (a < b)) * (-1 if self.descending else 1)


def orders(records: Sequence[Traits]) -> Iterator[Order]:
    if len(records) < _FEWEST_SORTED:
        return
    for trait in records[0]:
        for collate in _COLLATIONS:
            try:
                keys = [collate(record[trait]) for record in records]
            except (KeyError, ValueError):
                continue
            for descending in (False, True):
                if keys[0] != keys[-1] and all(a >= b if descending else a <= b for a, b in pairwise(keys)):
                    yield Order(trait, collate, descending)


class Place(NamedTuple):
    parent: Node
    at: int  # the index among its children
    order: Order | None = None  # what settles the sequence of lost units that share the place
    doubt: str | None = None  # why this is only a guess


class Siblings:
    """The children of one unit of the base, and what a step did with them."""

    def __init__(self, step: Step, parent: Node) -> None:
        self.step, self.parent = step, parent
        self.old = [parent.child(unit) for unit in parent.unit.children]
        self.twins = {i: twin for i, node in enumerate(self.old) if (twin := step.twin(node)) and twin.parent}
        self.homes: dict[Node, list[int]] = defaultdict(list)
        for i, twin in self.twins.items():
            if twin.parent and self.old[i].role is not Role.HEADER:
                self.homes[twin.parent].append(i)
        self._strays: dict[Node, set[int]] = {}
        self._orders: dict[Node, list[Order]] = {}

    def place(self, lost: Node, index: int) -> Place | None:
        """For a unit that belonged before the child at `index`. None where nothing is left for it to stand in."""
        doubt = None
        try:
            home = self._home(lost, index)
        except Unclear as unclear:
            home, doubt = max(self.homes, key=lambda home: len(self.homes[home])), str(unclear)
        if home is None:
            return None
        if home not in self._strays:
            members = self.homes.get(home, [])
            steady = longest_rising([self.twins[i].unit.start for i in members])
            self._strays[home] = set(members) - {members[n] for n in steady}
        place = self._sorted_in(home, lost, index) if self._strays[home] else None
        place = place or self._between(home, lost, index)
        return place._replace(doubt=doubt or place.doubt)

    def filters_out(self, lost: Node) -> bool:
        """Whether the step rightly removed all records of some sort, and this is one of them."""
        gone = [i for i, node in enumerate(self.old) if i not in self.twins and node.role is Role.RECORD]
        gone = [i for i in gone if not self.step.damaged(self.parent.doc.path, *self.old[i].span)]
        if len(gone) < _FEWEST_FILTERED or self.parent.doc.family != "data":
            return False
        kept = {i: False for members in self.homes.values() for i in members}
        return self._by_rule(kept | dict.fromkeys(gone, True), lost) == {True}

    @cached_property
    def _traits(self) -> list[Traits]:
        return [traits(node) for node in self.old]

    def _by_rule(self, fates: dict[int, Any], lost: Node) -> set[Any]:
        """The fates that a lost unit is given by each trait that settles the fates of all its siblings."""
        found: set[Any] = set()
        for trait, value in traits(lost).items():
            groups: dict[str | None, Counter[Any]] = defaultdict(Counter)
            for i, fate in fates.items():
                groups[self._traits[i].get(trait)][fate] += 1
            settles = len(groups) <= len(fates) / 2 and all(len(group) == 1 for group in groups.values())
            if settles and groups[value].total() > 1:
                found.update(groups[value])
        return found

    def _home(self, lost: Node, index: int) -> Node | None:
        if len(self.homes) <= 1:
            return next(iter(self.homes), None) or self.step.twin(self.parent)
        fates = dict(sorted((i, home) for home, members in self.homes.items() for i in members))
        if len(ruled := self._by_rule(fates, lost)) == 1:
            return next(iter(ruled))  # type: ignore[no-any-return]
        main = self.step.twin(self.parent)
        if len(fates) - len(self.homes.get(main or lost, ())) <= min(_MOST_STRAYS, len(fates) / 4):
            return main
        beside = {*[fates[i] for i in fates if i < index][-1:], *[fates[i] for i in fates if i >= index][:1]}
        if not ruled and len(beside) == 1 and sum(1 for _ in groupby(fates.values())) <= len(self.homes) + 1:
            return beside.pop()
        raise Unclear("split its neighbours up, and no rule shows which part it belongs in")

    def _sorted_in(self, home: Node, lost: Node, index: int) -> Place | None:
        """After a sort, which is taken to be stable. All traits that explain the new order must agree on the place."""
        members = sorted(self.homes[home], key=lambda i: self.twins[i].unit.start)
        if home not in self._orders:
            found = list(orders([self._traits[i] for i in members]))
            swapped = [(self._traits[i], self._traits[j]) for i, j in pairwise(members) if i > j]
            self._orders[home] = [order for order in found if all(order.compare(*pair) for pair in swapped)] or found
        mine, counts = traits(lost), {}
        for order in self._orders[home]:
            try:
                counts[sum((order.compare(self._traits[i], mine) or i - index + 0.5) < 0 for i in members)] = order
            except (KeyError, ValueError):
                continue
        if not counts:
            return None
        count, order = counts.popitem()
        at = position(self.twins[members[count - 1]]) + 1 if count else position(self.twins[members[0]])
        return Place(home, at, order, "sorted its neighbours, and more than one place fits it" if counts else None)

    def _between(self, home: Node, lost: Node, index: int) -> Place:
        """Between its nearest neighbours that stayed."""
        strays = self._strays[home]

        def nearest(indexes: range) -> int | None:
            return next(
                (i for i in indexes if i in self.twins and self.twins[i].parent is home and i not in strays), None
            )

        left, right = nearest(range(index - 1, -1, -1)), nearest(range(index, len(self.old)))
        children = home.unit.children
        low = 0 if left is None else position(self.twins[left]) + 1
        high = max(low, len(children) if right is None else position(self.twins[right]))
        low += low < high and children[low].role is Role.HEADER and lost.role is not Role.HEADER
        if len(strays) > _MOST_STRAYS:
            return Place(home, low, doubt="reordered its neighbours by no rule that shows where it goes")
        come = [n for n in range(low, high) if not self.step.is_debris(home.child(children[n]))]
        if not come:
            return Place(home, low)
        before = self._rightly_gone(range(0 if left is None else left + 1, index))
        after = self._rightly_gone(range(index, len(self.old) if right is None else right))
        count = before if before + after == len(come) else self._as_told(lost, left, right, len(come))
        if count is None:
            around = [self.twins[i] for i in (left, right) if i is not None and self.old[i].role is lost.role]
            count = _preceding(lost, [home.child(children[n]) for n in come], around)
        is_first = left is None or self.old[left].role is Role.HEADER
        if count is None and right is None:  # what comes later is added at the end, or else at the very start
            count = 0
        elif count is None and is_first and lost.doc is not self.parent.doc:  # not by the step that lost it
            count = len(come)
        doubt = "put new content just where it belongs, so it could go before or after that" if count is None else None
        return Place(home, come[count - 1] + 1 if count else low, doubt=doubt)

    def _as_told(self, lost: Node, left: int | None, right: int | None, come: int) -> int | None:
        """How many new units go before a lost one, where the instruction puts them after or before a neighbour."""
        if not (told := _BESIDE.search(self.step.instruction)):
            return None
        words = set(text_values(told[2]))
        spread = Counter(word for node in {*self.old, lost} for word in words.intersection(node.words))
        first, second = (left, lost) if told[1] else (lost, right)
        for anchor, count in ((first, come), (second, 0)):
            node = self.old[anchor] if isinstance(anchor, int) else anchor
            if node is not None and any(spread[word] == 1 for word in node.words):
                return count
        return None

    def _rightly_gone(self, indexes: range) -> int:
        path = self.parent.doc.path
        return sum(i not in self.twins and not self.step.damaged(path, *self.old[i].span) for i in indexes)


def _preceding(lost: Node, come: Sequence[Node], around: Sequence[Node]) -> int | None:
    """How many new units go before a lost one, by what its first siblings tell: they are back, or were sorted."""
    assert lost.parent is not None
    siblings = [lost.parent.child(unit) for unit in lost.parent.unit.children if unit.kind == lost.unit.kind]
    earlier = {text_key(node.doc, node.unit): node.unit.start < lost.unit.start for node in siblings}
    if all((key := text_key(node.doc, node.unit)) in earlier and key for node in come):
        return sum(earlier[text_key(node.doc, node.unit)] for node in come)
    mine, others, counts = traits(lost), [traits(node) for node in come], set()
    first = [traits(node) for node in siblings]
    now = [traits(node) for node in sorted([*come, *around], key=lambda node: node.unit.start)]
    for order in orders(first):
        try:
            sides = [order.compare(other, mine) for other in others]
            is_kept = all(order.compare(*pair) <= 0 for pair in pairwise(now))
        except (KeyError, ValueError):
            continue
        if is_kept and 0 not in sides and len({record[order.trait] for record in first}) > _FEWEST_SORTED:
            counts.add(sides.count(-1))
    return counts.pop() if len(counts) == 1 else None
