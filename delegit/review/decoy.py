"""Plant a fault in what the reviewer is shown, never in the files.

The decoy is a line of the user's own that lost a stretch from the middle of one word to the middle of another. A
changed figure would be subtler, but a loose instruction may ask for one, and no instruction asks for this.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from delegit.resources import resource
from delegit.review.items import Item
from delegit.review.sheets import Row, Sheet, Sheets, words_of
from delegit.settings import Table

_SAMPLE = 150  # rows of each file that are considered
_MOST_FILES = 10
_LEAST_ROWS = 8  # in a smaller change, a decoy would too likely hide a real fault on its line


class Decoy(NamedTuple):
    item: Item
    row: Row
    text: str  # what is shown in the row's place
    stump: str  # the two halves of words that now stand together
    control: Item | None = None  # a line that did not change, which shows whether the reviewer passes anything


def plant(part: list[Item], taken: set[Row], sheets: Sheets, scrub: Callable[[str], str], rng: Random) -> Decoy:
    """`taken` holds the rows of all the step's real changes."""
    usable = [(old, new) for old, new in _pairs(part, taken, sheets, rng) if scrub(new.text) == new.text]
    for old, new in (*usable, *_stock(rng)):
        if not (garbled := _garbled(new, rng)):
            continue
        text, was, stump = garbled
        is_suspect = any(item.suspicion for item in part)
        same = (pair for pair in usable if pair[0].text == pair[1].text and pair[1] != new and pair[0] != old)
        pair = next(same, None) if all(item.suspicion for item in part) else None
        control = Item(None, pair[:1], pair[1:]) if pair else None
        return Decoy(
            Item(None, (old,), (new,), (), f"{was} → {stump}" if is_suspect else None), new, text, stump, control
        )
    raise AssertionError("every stock file has lines to garble")


def _pairs(part: list[Item], taken: set[Row], sheets: Sheets, rng: Random) -> Iterator[tuple[Row, Row]]:
    """An old row and what it became, best first: lines that came through as they were, in the files under review."""
    homes = (row.sheet for item in part for row in (*item.after, *item.anchors) if row.sheet.version == "after")
    others = (sheet for sheet in sheets.values() if sheet.version == "after")
    olds = [sheet for sheet in sheets.values() if sheet.version == "before"]
    large = {row for item in part if len(item.after) >= _LEAST_ROWS and not item.suspicion for row in item.after}
    large -= {row for item in part if len(item.after) < _LEAST_ROWS for row in item.after}
    suspect = {row for item in part if item.suspicion for row in item.rows}
    converted: list[Row] = []
    for sheet in list(dict.fromkeys((*homes, *others)))[:_MOST_FILES]:
        sources = sorted(olds, key=lambda old: old.path != sheet.path)[:_MOST_FILES]
        numbers = rng.sample(range(len(sheet.spans)), min(_SAMPLE, len(sheet.spans)))
        for row in (Row(sheet, number) for number in numbers if len(words_of(Row(sheet, number).text)) > 1):
            if row not in taken and (old := _verbatim(row, sources)) and old not in taken:
                yield old, row
            elif (row in large or row not in taken) and row not in suspect:
                converted.append(row)
    yield from _followed(converted, [row for item in part for row in item.before if row not in suspect], olds)


def _verbatim(row: Row, sources: list[Sheet]) -> Row | None:
    """The one old row with the same text."""
    for sheet in sources:
        if (start := sheet.text.find(row.text)) >= 0:
            old = sheet.row_at(start)
            return old if old.text == row.text and sheet.text.find(row.text, start + 1) < 0 else None
    return None


def _followed(rows: list[Row], before: list[Row], olds: list[Sheet]) -> Iterator[tuple[Row, Row]]:
    """In a conversion: a row whose figures and own words all stand in one old row, so that it is likely honest."""
    before = before + [row for sheet in olds[:_MOST_FILES] if len(sheet.spans) <= _SAMPLE for row in sheet.rows]
    known = {row: set(words_of(row.text)) for row in before}
    uses = Counter(word for row in rows for word in set(words_of(row.text)))
    for row in rows[:_SAMPLE]:
        own = {word for word in words_of(row.text) if uses[word] == 1}
        figures = {word for word in words_of(row.text) if word[0].isdigit()}
        holders = [old for old, words in known.items() if own | figures <= words]
        if len(holders) == 1 and any(len(word) > 4 for word in own):
            yield holders[0], row


def _stock(rng: Random) -> list[tuple[Row, Row]]:
    """Where the step has no line to spare, a made-up file stands among the real ones."""
    path, text = rng.choice(sorted(Table.read(resource("templates/prompts/decoys.toml")).values.items()))
    pairs = list(zip(Sheet(path, "before", text).rows, Sheet(path, "after", text).rows, strict=True))
    return rng.sample(pairs, len(pairs))


def _garbled(row: Row, rng: Random) -> tuple[str, str, str] | None:
    """The row's new text, the stretch that was hit, and what is left of that."""
    text, words = row.text, list(re.finditer(r"\w+", row.text))
    for number in rng.sample(range(len(words)), len(words)):
        first, later = words[number], [word for word in words[number + 1 : number + 5] if len(word[0]) > 1]
        if len(first[0]) >= 6 and first[0][:5].isalpha() and first[0].lower() != first[0].upper() and later:
            last = later[-1]
            stump = first[0][:4] + last[0][len(last[0]) // 2 :]
            if stump.casefold() not in row.sheet.text.casefold():
                return text[: first.start()] + stump + text[last.end() :], text[first.start() : last.end()], stump
    return None
