"""The rules that a step can be seen to follow: the key it sorted by, the trait it split or filtered by."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

FEWEST_SORTED = 4  # fewer records are in order too often by chance

Traits = dict[object, str]
Fate = TypeVar("Fate")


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
    if len(records) < FEWEST_SORTED:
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


class Rule(Generic[Fate]):
    """The traits that settle what became of each of some records."""

    def __init__(self, records: Sequence[tuple[Traits, Fate]]) -> None:
        self._fates: dict[tuple[object, str | None], Fate] = {}
        for trait in records[0][0] if records else ():
            groups: dict[str | None, Counter[Fate]] = defaultdict(Counter)
            for record, fate in records:
                groups[record.get(trait)][fate] += 1
            if len(groups) <= len(records) / 2 and all(len(group) == 1 for group in groups.values()):
                self._fates |= {(trait, v): next(iter(group)) for v, group in groups.items() if group.total() > 1}

    def fates(self, record: Traits) -> set[Fate]:
        """What they say of one more record."""
        return {self._fates[entry] for entry in record.items() if entry in self._fates}
