"""The changes that a reviewer rules on, each as the rows that it covers."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from delegit.gate import SIGNS, Finding, OpenChange, Report
from delegit.review.sheets import Row, Sheet, Sheets, Version, words_of

PIECE = 12_000  # characters; a larger change is read in pieces
_GUTTER = 8  # characters that a row costs besides its text
_MOST_MISSES = 200  # lines of one change that are looked for beyond its own file
_SMALL = 12  # rows
_RUN = 20  # rows without a rare word that stay with the row above them


@dataclass(frozen=True, eq=False)
class Item:
    source: Finding | OpenChange | None  # None for one that delegit planted
    before: tuple[Row, ...]
    after: tuple[Row, ...]
    anchors: tuple[Row, ...] = ()  # where lost content would stand, or new content would not
    suspicion: str | None = None  # what the gate holds against it
    is_piece: bool = False

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.before + self.after


def cost(rows: Iterable[Row]) -> int:
    return sum(len(row.text) + _GUTTER for row in rows)


def readable(report: Report) -> list[Finding | OpenChange]:
    """What a reviewer may rule on, with what matters most first. A retention finding only sums up warnings."""
    findings = [f for f in report.findings if f.kind not in SIGNS and f.kind != "retention" and f.allow]
    changes = [change for change in report.open if change.before or change.after]
    return [*findings, *sorted(changes, key=lambda change: (not change.facts, change.before is None))]


def itemised(report: Report, sheets: Sheets) -> list[tuple[Finding | OpenChange, list[Item]]]:
    """Each change with the items that stand for it. An open one on the very lines of a small other one shares that."""
    found = [(source, _items_of(source, sheets)) for source in readable(report)]
    small = [items[0] for _, items in found if len(items) == 1 and len(items[0].rows) <= _SMALL]
    holders: dict[Row, Item] = {}
    for item in sorted(small, key=lambda item: (not item.suspicion, -len(item.rows))):
        holders |= {row: item for row in item.rows if row not in holders}
    for source, items in found:
        if isinstance(source, OpenChange) and len(items) == 1:
            holder = holders.get(items[0].rows[0], items[0])
            items[0] = holder if set(items[0].rows) <= set(holder.rows) else items[0]
    return found


def _items_of(source: Finding | OpenChange, sheets: Sheets) -> list[Item]:
    """One item, or the pieces of a large one. None if the change cannot be found in the files."""
    before: set[Row] = set()
    after: set[Row] = set()
    anchors: set[Row] = set()
    for patch in source.patches:
        old, new = sheets.get((patch.base_path, "before")), sheets.get((patch.path, "after"))
        sides = (old, patch.base_start, patch.base_end), (new, patch.start, patch.end)
        is_whole = patch.whole or any(sheet and _fills_rows(sheet, start, end) for sheet, start, end in sides)
        for rows, (sheet, start, end) in zip((before, after), sides, strict=True):
            if sheet:
                (anchors if start == end and is_whole else rows).update(sheet.rows_over(start, end))
    is_finding = isinstance(source, Finding)
    if not (is_finding and source.patches):
        before |= _located(source.before, (source.base_path, "before"), source.base_line, before, sheets)
        after |= _located(source.after, (source.path, "after"), source.line, after, sheets)
    kept = [tuple(sorted((r for r in rows if r.text.strip()), key=lambda r: r.place)) for rows in (before, after)]
    if not any(kept):
        return []
    suspicion = source.message.removeprefix(f"{source.unit}: " * bool(after)) if is_finding else None
    item = Item(source, kept[0], kept[1], tuple(sorted(anchors, key=lambda row: row.place)[:5]), suspicion)
    return [item] if cost(item.rows) <= PIECE else list(_pieces(item))


def _fills_rows(sheet: Sheet, start: int, end: int) -> bool:
    covered = "".join(row.text for row in sheet.rows_over(start, end))
    return start < end and "".join(covered.split()) == "".join(sheet.text[start:end].split())


def _located(
    text: str | None, key: tuple[str | None, Version], line: int | None, known: set[Row], sheets: Sheets
) -> set[Row]:
    """The rows that hold a quoted text, which starts at a line and may go on in other files."""
    own = sheets.get(key)
    if not text:
        return set()
    if own and text.endswith("…") and text[-20:] not in own.text:  # the gate clipped it
        return set(own.rows)
    others = [sheet for (_, version), sheet in sheets.items() if version == key[1] and sheet is not own]
    have = Counter(row.text.strip() for row in known)
    found: set[Row] = set()
    at, misses = own.row_on(line).start if own else 0, 0
    for wanted in filter(None, (each.strip() for each in text.split("\n"))):
        if have[wanted]:
            have[wanted] -= 1
            continue
        wanted = wanted.partition("<key")[0]  # a report holds no secrets
        if own and wanted and (start := _find(own.text, wanted, at)) >= 0:
            found.update(own.rows_over(start, at := start + len(wanted)))
        elif (misses := misses + 1) > _MOST_MISSES:
            return {row for sheet in (*others, *([own] if own else [])) for row in sheet.rows}
        elif wanted and (home := next((sheet for sheet in (*others, own) if sheet and wanted in sheet.text), None)):
            own, start = home, _find(home.text, wanted, 0)
            others = [sheet for (_, version), sheet in sheets.items() if version == key[1] and sheet is not own]
            found.update(home.rows_over(start, at := start + len(wanted)))
    if not found and not known and own and line:
        found.add(own.row_on(line))
    return found


def _find(text: str, wanted: str, at: int) -> int:
    """On the line at `at`; else preferably where it ends a line, so that `x = 1` is not found in `x = 10`."""
    first = text.find(wanted, at)
    if first < 0 or text.find("\n", at, first) < 0:
        return first
    whole = text.find(wanted + "\n", first, first + PIECE)
    return whole if whole >= 0 else first


def _pieces(item: Item) -> Iterator[Item]:
    """The new rows in order, each with the old rows that share its rare words."""
    homes: dict[int, list[Row]] = defaultdict(list)
    for row, home in zip(item.before, _counterparts(item), strict=True):
        homes[home].append(row)
    before: list[Row] = []
    after: list[Row] = []
    size = 0
    for number in range(max(1, len(item.after))):
        for rows, row in (
            *((after, r) for r in item.after[number : number + 1]),
            *((before, r) for r in homes[number]),
        ):
            if size > (PIECE if rows is after else 2 * PIECE if item.after else PIECE):
                yield _piece(item, before, after)
                before.clear()
                after.clear()
                size = 0
            rows.append(row)
            size += cost([row])
    yield _piece(item, before, after)


def _piece(item: Item, before: list[Row], after: list[Row]) -> Item:
    old = tuple(sorted(before, key=lambda row: row.place))
    return replace(item, before=old, after=tuple(after), anchors=(), is_piece=True)


def _counterparts(item: Item) -> Iterator[int]:
    """For each old row, the number of the new one that it most likely became."""
    holders: dict[str, list[int]] = defaultdict(list)
    for number, row in enumerate(item.after):
        for word in set(words_of(row.text)):
            holders[word].append(number)
    home, since = 0, _RUN
    for number, row in enumerate(item.before):
        votes: dict[int, float] = defaultdict(float)
        for word in dict.fromkeys(words_of(row.text)):
            for holder in held if len(held := holders.get(word, [])) <= _RUN else ():
                votes[holder] += len(word) / len(held)
        if votes:
            home, since = max(votes, key=votes.__getitem__), 0
        elif (since := since + 1) > _RUN:
            home = number * len(item.after) // len(item.before)
        yield home
