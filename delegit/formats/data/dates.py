"""Dates and times in a table's cells, which spreadsheets and pandas save in spellings of their own."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, time

from delegit.formats.model import Document, Meaning, Role, Span
from delegit.formats.tokens import values

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MOMENT = (
    r"(?:(?P<a>\d{1,4})(?P<mark>[-/.])(?P<b>\d\d?|[A-Za-z]{3})(?P=mark)(?P<c>\d{1,4})(?:[ T]|$))?"
    r"(?:(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.0+)?)?(?: ?(?P<half>[AP])M)?)?"
)
_ORDERS = ("dmy", "mdy")
_CENTURY = 30  # Excel takes a year of two digits from here on to be in the 1900s

_Cells = dict[str, list[Span]]


def respell_dates(before: Document, after: Document) -> None:
    """Let a column's new dates compare as the old ones that they equal, if all of it has one new spelling."""
    old_columns, found = _columns(before), []
    for name, new in _columns(after).items():
        old = old_columns.get(name, {})
        for written, earlier in _equal(list(old), list(new)).items():
            meant = tuple(values(before, *old[earlier][0]))
            found += [Meaning(*span, meant) for span in new[written]]
    after.meanings = sorted([*after.meanings, *found])


def _columns(doc: Document) -> dict[object, _Cells]:
    """For each column, where each of its dates and times stands."""
    columns: dict[object, _Cells] = {}
    is_moment = re.compile(_MOMENT).fullmatch
    for row in doc.root.walk():
        if row.table and row.role is Role.RECORD:
            for index, (start, end) in enumerate(row.table.cells(row)):
                if start < end and is_moment(written := doc.text[start:end]):
                    name = row.table.columns[index : index + 1] or index
                    columns.setdefault(name, {}).setdefault(written, []).append((start, end))
    return columns


def _equal(old: list[str], new: list[str]) -> dict[str, str]:
    """The old spelling of each new one. Nothing is guessed about an old 03/05/2024, which can be either of two days."""
    was, now = ([parts for cell in side if (parts := re.fullmatch(_MOMENT, cell))] for side in (old, new))
    if len({(parts["mark"], len(parts["a"] or "") > 2, bool(parts["hour"])) for parts in now}) != 1:
        return {}
    orders = [order for order in _ORDERS if all(_moment(parts, order) for parts in was)]
    if any(map(_has_order, was)) and not any(map(_has_order, now)) and len(orders) != 1:
        return {}
    readings = []
    for order in orders:
        known = {_moment(parts, order): parts[0] for parts in was}
        readings.append({parts[0]: known[moment] for parts in now if (moment := _moment(parts, order)) in known})
    kept = set(old)
    return {written: earlier for written, earlier in max(readings, key=len, default={}).items() if written not in kept}


def _has_order(parts: re.Match[str]) -> bool:
    return bool(parts["a"]) and len(parts["a"]) <= 2 and parts["b"].isdigit()


def _moment(parts: re.Match[str], order: str) -> datetime | time | None:
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] == "P")
    with suppress(ValueError):
        if not parts["a"]:
            return time(hour, minute, second)
        order = order if _has_order(parts) else "ymd" if len(parts["a"]) > 2 else "dmy"
        year, month, day = (parts["abc"[order.index(letter)]] for letter in "ymd")
        century = 0 if len(year) > 2 else 1900 if int(year) >= _CENTURY else 2000
        number = int(month) if month.isdigit() else _MONTHS.index(month.lower()) + 1
        return datetime(century + int(year), number, int(day), hour, minute, second)
    return None
