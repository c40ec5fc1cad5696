"""Count the words that a step took out and put in, wherever it did so. However the units were paired, this holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from delegit.diff.changes import Change
from delegit.diff.slots import plain_words

_BLOB = 10_000  # characters: a longer word is data, and is not cut into letters and figures


class Ledger:
    def __init__(self, changes: Iterable[Change]) -> None:
        self.net: Counter[str] = Counter()  # how much more often each word stands in the results than in the bases
        self.taken: Counter[str] = Counter()  # the number of changes that took each word out
        self.written: Counter[str] = Counter()
        for change in changes:
            old, new = _plain(change.old_words), _plain(change.new_words)
            self.net.subtract(old)
            self.net.update(new)
            self.taken.update(set(old).difference(new))
            self.written.update(set(new).difference(old))


def balance(changes: Sequence[Change]) -> tuple[list[str], list[str]]:
    """The words that some changes took out and those that they put in, less what cancels or was carried."""
    old = Counter(word for change in changes for word in _plain(change.old_words))
    new = Counter(word for change in changes for word in _plain(change.new_words))
    missing = {word for change in changes for word in _plain(change.missing)}
    fresh = {word for change in changes for word in _plain(change.fresh)}
    return [word for word in old - new if word in missing], [word for word in new - old if word in fresh]


def _plain(words: list[str]) -> list[str]:
    return [part for word in words for part in (plain_words(word) if len(word) < _BLOB else (word,))]
