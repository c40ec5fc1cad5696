"""Find the words of a text that stand in like places: after the same key, or as far into a line that opens alike."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import lru_cache

from delegit.formats.model import FILLER

_WORD = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+")


@lru_cache(maxsize=4096)
def plain_words(text: str) -> tuple[str, ...]:
    """Words and figures as any format would have them: without case, accents or padding zeros."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.replace(FILLER, "")))
    return tuple(_plain(word) for word in _WORD.findall(bare))


def _plain(word: str) -> str:
    if not word[0].isdigit():
        return word.casefold()
    return (word.rstrip("0").rstrip(".") if word.count(".") == 1 else word).lstrip("0") or "0"


def stands_in(word: str, text: str) -> bool:
    """Whether a text in lower case has a plain word, in any of the ways to write it."""
    if word[:1].isdigit():
        figures = re.finditer(rf"{re.escape(word)}\.?0*(?!\d)", text) if word in text else ()
        return any(not re.search(r"(?:[^\D0]|\.)0*\Z", text[max(0, m.start() - 40) : m.start()]) for m in figures)
    at = -1
    while (at := text.find(word, at + 1)) >= 0:  # a pattern for each word takes longer to compile than to run
        if not ("a" <= text[at - 1 : at] <= "z" or "a" <= text[at + len(word) : at + len(word) + 1] <= "z"):
            return True
    return False


def shape(value: str, *, words: bool = False) -> str:
    """A value without its digits and, if asked, without its letters."""
    value = re.sub(r"\d+", "0", value)
    return re.sub(r"[^\W\d]+", "a", value) if words else value


class Slots:
    """The words of a text in order. Each has two slots: one by the word before it, and one by its place in its line."""

    def __init__(self, text: str) -> None:
        found = list(_WORD.finditer(text))
        times = Counter(match[0] for match in found)
        self.starts = [match.start() for match in found]
        self.words = ["".join(plain_words(match[0])) for match in found]
        self.slots: list[tuple[Hashable, Hashable]] = []
        self.members: dict[Hashable, list[int]] = defaultdict(list)
        end, column, previous, opening = 0, 0, "", ("", "")
        for index, match in enumerate(found):
            word, gap = match[0], text[end : match.start()]
            form = "0" if word[0].isdigit() else "A" if word[0].isupper() else "a"
            key = word if times[word] > 1 and form != "0" else form
            slots: tuple[Hashable, Hashable]
            if "\n" in gap or not index:
                column, opening = 0, (gap.rpartition("\n")[2], key)
                slots = opening, (opening[0], form, None)
            else:
                slots = (previous, gap.strip(), form), (opening, column, form)
            self.slots.append(slots)
            for slot in slots:
                self.members[slot].append(index)
            end, column, previous = match.end(), column + 1, key

    def index_at(self, offset: int) -> int:
        """The first word that starts at an offset or later."""
        return bisect_left(self.starts, offset)

    def peers(self, index: int) -> list[list[int]]:
        """For each slot of a word, all the words that have it."""
        return [self.members[slot] for slot in self.slots[index]] if index < len(self.slots) else []
