"""Where a lost unit would stand after a step, had it been there: beside its neighbours, or by the step's own rule.

A file may have lost thousands of units, so whatever looks at all siblings is worked out once.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from delegit.diff.match import text_key
from delegit.diff.nodes import Node
from delegit.diff.sequences import longest_rising
from delegit.formats.model import Role
from delegit.formats.tokens import text_values
from delegit.repair.edit import TreeEdit
from delegit.repair.fields import traits, values
from delegit.repair.mends import Unclear, position
from delegit.repair.rules import FEWEST_SORTED, Order, Rule, Traits, orders

_FEWEST_FILTERED = 3
_MOST_STRAYS = 2  # so many units may move on their own, without a rule
_CROWDED = "put new content just where it belongs, so it could go before or after that"
_SORTING = re.compile(r"(?i)\W*(?:re-?)?(?:sort|order|alphabeti[sz]e)")
_BESIDE = re.compile(r"(?i)\b(?:(after|below|beneath)|before|above)\b(.*)")


class Place(NamedTuple):
    parent: Node
    at: int  # the index among its children
    order: Order | None = None  # what settles the sequence of lost units that share the place
    doubt: str | None = None  # why this is only a guess
    is_parent_known: bool = True  # so that the doubt is about the order alone


class _Home(NamedTuple):
    """The siblings that went to one unit of the result, by their old indexes."""

    members: list[int]  # in their new order
    steady: list[int]  # those that kept their order, a header included
    strays: int
    orders: list[Order]  # that explain the new order


class _Origin(NamedTuple):
    """The siblings that a lost unit first had."""

    starts: dict[str, int]  # by their text
    orders: list[Order]


class Siblings:
    """The children of one unit of the base, and what a step did with them."""

    def __init__(self, step: TreeEdit, parent: Node) -> None:
        self.step, self.parent = step, parent
        self.old = [parent.child(unit) for unit in parent.unit.children]
        self.twins = {i: twin for i, node in enumerate(self.old) if (twin := step.twin(node)) and twin.parent}
        self._fates = {i: t.parent for i, t in self.twins.items() if t.parent and self.old[i].role is not Role.HEADER}
        self._stayed = list(self._fates)
        self._members: dict[Node, list[int]] = defaultdict(list)
        for i, home in self._fates.items():
            self._members[home].append(i)
        self._homes: dict[Node, _Home] = {}
        self._origins: dict[tuple[Node, str], _Origin] = {}
        self._newcomers: dict[tuple[Node, int, int], list[Node]] = {}

    def place(self, lost: Node, index: int) -> Place | None:
        """For a unit that belonged before the child at `index`. None where nothing is left for it to stand in."""
        doubt = None
        try:
            parent = self._parent_for(lost, index)
        except Unclear as unclear:
            parent, doubt = max(self._members, key=lambda home: len(self._members[home])), str(unclear)
        if parent is None:
            return None
        place = self._sorted_in(parent, lost, index) or self._between(parent, lost, index)
        return place._replace(doubt=doubt or place.doubt, is_parent_known=doubt is None)

    def behind(self, place: Place, ahead: Node) -> Place:
        """A place, given that the unit which stood just before the lost one has come back."""
        if ahead.parent is not place.parent or place.order:
            return place
        at = position(ahead) + 1
        following = place.parent.unit.children[at : at + 1]
        is_clear = place.doubt == _CROWDED and all(
            any(t.unit is unit for t in self.twins.values()) for unit in following
        )
        return place._replace(at=max(place.at, at), doubt=None if is_clear else place.doubt)

    def filters_out(self, lost: Node) -> bool:
        """Whether the step rightly removed all records of some sort, and this is one of them."""
        return self._filter is not None and self._filter.fates(traits(lost)) == {True}

    def edits_its_like(self, lost: Node) -> bool:
        """Whether the step rightly edited all records of some sort, and this is one of them."""
        return self._edit_rule is not None and True in self._edit_rule.fates(traits(lost))

    @cached_property
    def _edit_rule(self) -> Rule[bool] | None:
        path = self.parent.doc.path
        sound = [i for i in self._fates if not self.step.damaged(path, *self.old[i].span)]
        edited = {i for i in sound if self.old[i].text != self.twins[i].text}
        if len(edited) < 2 or not values(self.old[min(edited)]):
            return None
        return Rule([(self._traits[i], i in edited) for i in sound])

    def is_in_place(self, node: Node) -> bool:
        """Whether a child stands where the rule of a split or a sort puts it, or among neighbours that stayed."""
        index = position(node)
        if (parent := self._fates.get(index)) is None:
            return True
        if len(self._members) > 1 and not self._is_in_part(index, parent):
            return False
        home = self._home_at(parent)
        at = bisect_left(home.steady, index)
        return bool(home.orders) or (home.strays <= _MOST_STRAYS and home.steady[at : at + 1] == [index])

    def _is_in_part(self, index: int, part: Node) -> bool:
        try:
            return self._parent_for(self.old[index], index) is part
        except Unclear:
            return False

    def _home_at(self, parent: Node) -> _Home:
        if parent not in self._homes:
            self._homes[parent] = self._home(parent)
        return self._homes[parent]

    @cached_property
    def _traits(self) -> list[Traits]:
        return [traits(node) for node in self.old]

    @cached_property
    def _rightly_gone(self) -> list[bool]:
        path = self.parent.doc.path
        return [i not in self.twins and not self.step.damaged(path, *node.span) for i, node in enumerate(self.old)]

    @cached_property
    def _gone_before(self) -> list[int]:
        return [0, *accumulate(map(int, self._rightly_gone))]

    @cached_property
    def _filter(self) -> Rule[bool] | None:
        gone = [i for i, node in enumerate(self.old) if self._rightly_gone[i] and node.role is Role.RECORD]
        if len(gone) < _FEWEST_FILTERED or self.parent.doc.family != "data":
            return None
        return Rule([(self._traits[i], i not in self._fates) for i in (*self._fates, *gone)])

    @cached_property
    def _split(self) -> tuple[Rule[Node], bool]:
        """The rule of a split, and whether it cut the siblings into stretches."""
        stretches = sum(1 for _ in groupby(self._fates.values()))
        return Rule([(self._traits[i], home) for i, home in self._fates.items()]), stretches <= len(self._members) + 1

    def _parent_for(self, lost: Node, index: int) -> Node | None:
        main = self.step.twin(self.parent)
        if len(self._members) <= 1:
            return next(iter(self._members), main)
        rule, is_in_stretches = self._split
        if len(ruled := rule.fates(traits(lost))) == 1:
            return ruled.pop()
        left = len(self._fates) - (len(self._members.get(main, ())) if main else 0)
        if left <= min(_MOST_STRAYS, len(self._fates) / 4):
            return main
        beside = {self._fates[i] for i in _around(self._stayed, index) if i is not None}
        if not ruled and len(beside) == 1 and is_in_stretches:
            return beside.pop()
        raise Unclear("split its neighbours up, and no rule shows which part it belongs in")

    def _home(self, parent: Node) -> _Home:
        there = [i for i, twin in self.twins.items() if twin.parent is parent]
        steady = [there[n] for n in longest_rising([self.twins[i].unit.start for i in there])]
        members = sorted(self._members.get(parent, ()), key=lambda i: self.twins[i].unit.start)
        swapped = [(i, j) for i, j in pairwise(members) if i > j]
        if not swapped and not _SORTING.match(self.step.instruction):  # only what is lost may have been out of order
            return _Home(members, steady, 0, [])
        found = list(orders([self._traits[i] for i in members]))
        stable = [order for order in found if all(order.compare(self._traits[i], self._traits[j]) for i, j in swapped)]
        return _Home(members, steady, len(there) - len(steady), stable or found)

    def _sorted_in(self, parent: Node, lost: Node, index: int) -> Place | None:
        """After a sort, which is taken to be stable. All traits that explain the new order must agree on the place."""
        members, _, _, found = self._home_at(parent)
        mine, counts = traits(lost) if found else {}, {}

        def follows(order: Order, i: int) -> bool:
            return (order.compare(self._traits[i], mine) or i - index + 0.5) > 0

        for order in found:
            try:
                counts[bisect_left(members, True, key=partial(follows, order))] = order
            except (KeyError, ValueError):
                continue
        if not counts:
            return None
        count, order = counts.popitem()
        at = position(self.twins[members[count - 1]]) + 1 if count else position(self.twins[members[0]])
        return Place(parent, at, order, "sorted its neighbours, and more than one place fits it" if counts else None)

    def _between(self, parent: Node, lost: Node, index: int) -> Place:
        """Between its nearest neighbours that stayed, among whatever came in between them."""
        home, children = self._home_at(parent), parent.unit.children
        left, right = _around(home.steady, index)
        low = 0 if left is None else position(self.twins[left]) + 1
        high = len(children) if right is None else position(self.twins[right])
        low += low < high and children[low].role is Role.HEADER and lost.role is not Role.HEADER
        if home.strays > _MOST_STRAYS:
            return Place(parent, low, doubt="reordered its neighbours by no rule that shows where it goes")
        if (parent, low, high) not in self._newcomers:
            nodes = map(parent.child, children[low:high])
            self._newcomers[parent, low, high] = [node for node in nodes if not self.step.is_debris(node)]
        come = self._newcomers[parent, low, high]
        count = self._preceding(lost, index, come, left, right) if come else 0
        doubt = _CROWDED if count is None else None
        return Place(parent, position(come[count - 1]) + 1 if count else low, doubt=doubt)

    def _preceding(self, lost: Node, index: int, come: list[Node], left: int | None, right: int | None) -> int | None:
        """How many of the new units at its place go before a lost one."""
        first, here, last = (
            self._gone_before[i] for i in (left or 0, index, len(self.old) if right is None else right)
        )
        if last - first == len(come):  # they stand in for neighbours that were rewritten
            return here - first
        neighbours = [None if i is None else self.old[i] for i in (left, right)]
        around = [self.twins[i] for i in (left, right) if i is not None and self.old[i].role is lost.role]
        count = self._as_told(lost, neighbours, len(come))
        if count is None and (count := self._as_before(lost, come, around)) is None:
            if any(node.unit in self.step.alignment.partner for node in come):  # merged in, by a rule of their own
                return None
            if right is None:  # what comes later is added at the end, or else at the very start
                is_amid_losses = lost.doc is self.parent.doc and len(self.old) - (left or 0) > 2
                return None if is_amid_losses else 0
            is_first = left is None or self.old[left].role is Role.HEADER
            return len(come) if is_first and lost.doc is not self.parent.doc else None
        return count

    @cached_property
    def _told(self) -> tuple[bool, Counter[str]]:
        """Whether the instruction says "after" and not "before", and how many siblings have each word that follows."""
        told = _BESIDE.search(self.step.instruction)
        words = set(text_values(told[2])) if told else set()
        spread = Counter(dict.fromkeys(words, 0))
        spread.update(word for node in (self.old if told else ()) for word in words.intersection(node.words))
        return bool(told and told[1]), spread

    def _as_told(self, lost: Node, neighbours: Sequence[Node | None], come: int) -> int | None:
        is_after, spread = self._told
        anchors = (neighbours[0], lost) if is_after else (lost, neighbours[1])
        for node, count in zip(anchors, (come, 0), strict=True):
            if node and any(spread.get(word) == int(node.parent is self.parent) for word in node.words):
                return count
        return None

    def _as_before(self, lost: Node, come: Sequence[Node], around: Sequence[Node]) -> int | None:
        """By the siblings that it first had: the new units are some of those, or keep up the order of those."""
        assert lost.parent is not None
        if (key := (lost.parent, lost.unit.kind)) not in self._origins:
            self._origins[key] = _origin(*key)
        starts, found = self._origins[key]
        if all(text_key(node.doc, node.unit) in starts for node in come):
            return sum(starts[text_key(node.doc, node.unit)] < lost.unit.start for node in come)
        counts = set()
        for order in found:
            now = map(traits, sorted([*come, *around], key=lambda node: node.unit.start))
            try:
                sides = [order.compare(traits(node), traits(lost)) for node in come]
                if 0 not in sides and all(order.compare(*pair) <= 0 for pair in pairwise(now)):
                    counts.add(sides.count(-1))
            except (KeyError, ValueError):
                continue
        return counts.pop() if len(counts) == 1 else None


def _around(indexes: Sequence[int], index: int) -> tuple[int | None, int | None]:
    """Of some rising indexes, the last one before a place and the first one after it."""
    at = bisect_left(indexes, index)
    return indexes[at - 1] if at else None, indexes[at] if at < len(indexes) else None


def _origin(parent: Node, kind: str) -> _Origin:
    siblings = [parent.child(unit) for unit in parent.unit.children if unit.kind == kind]
    records = [traits(node) for node in siblings]
    return _Origin(
        {text_key(node.doc, node.unit): node.unit.start for node in siblings},
        [order for order in orders(records) if len({record[order.trait] for record in records}) > FEWEST_SORTED],
    )
