"""Find dates and times in a text, however they are written."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date
from functools import cache
from typing import NamedTuple

from delegit.formats.model import Document, Span
from delegit.gate.vocabulary import MONTHS

_DAY = 86_400


class Moment(NamedTuple):
    span: Span
    readings: dict[str, float]  # seconds, for each order in which its parts could be meant


@cache
def _pattern() -> re.Pattern[str]:
    month = rf"(?:{'|'.join(MONTHS)})[a-z]*\.?"
    day = r"\d\d?(?:st|nd|rd|th)?"
    dates = (
        rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)|(?:19|20)\d{{6}}"
        rf"|{month} {day},? \d{{4}}|{day}[- ]{month}[-, ]+\d{{4}}"
    )
    clock = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?|(?<=\dT)\d{6}"
    return re.compile(
        rf"(?i)(?<![\w.])(?=\w)(?:(?P<date>{dates})(?!\d))?"
        rf"(?:(?(date)[T ])(?P<time>{clock})(?!\d)Z?(?: ?(?P<half>[ap])\.?m\b)?|(?(date)|(?!)))"
    )


def moments(doc: Document, span: Span) -> list[Moment]:
    found = []
    for match in _pattern().finditer(doc.text, *span):
        seconds = _seconds(match["time"], match["half"]) if match["time"] else 0
        days = _dates(match["date"]) if match["date"] else {"time": 0.0}
        found.append(Moment(match.span(), {order: day + seconds for order, day in days.items()}))
    return found


def numeric_dates(text: str) -> str:
    """The text with "3 May 2025" as 2025-5-3, and "May 2025" as 2025-5."""

    def numeric(found: re.Match[str]) -> str:
        day = found[1] or found[3]
        return f"{found[4]}-{MONTHS.index(found[2].casefold()) + 1}" + (f"-{day}" if day else "")

    return re.sub(rf"(?i)\b(?:(\d\d?) )?({'|'.join(MONTHS)})[a-z]* (?:(\d\d?),? )?(\d{{4}})\b", numeric, text)


def _dates(text: str) -> dict[str, float]:
    parts = re.findall(r"\d+|[A-Za-z]{3,}", text)
    if len(parts) == 1:
        parts = [text[:4], text[4:6], text[6:]]
    numbers = [int(part) if part.isdigit() else MONTHS.index(part[:3].casefold()) + 1 for part in parts]
    orders = ["ymd"] if len(parts[0]) == 4 and parts[0].isdigit() else ["dmy", "mdy"]
    readings = {}
    for order in (order for order in orders if parts[order.index("d")].isdigit()):
        year, month, day = (numbers[order.index(letter)] for letter in "ymd")
        with suppress(ValueError):
            readings[order] = float(date(year + 2000 * (year < 100), month, day).toordinal() * _DAY)
    return readings


def _seconds(text: str, half: str | None) -> float:
    if text.isdigit():
        text = f"{text[:2]}:{text[2:4]}:{text[4:]}"
    parts = [float(part) for part in text.replace(",", ".").split(":")]
    if half:
        parts[0] = parts[0] % 12 + 12 * (half.casefold() == "p")
    seconds = sum(part * 60**power for power, part in enumerate(reversed(parts)))
    return seconds * 60 if len(parts) == 2 and text[-3] == ":" else seconds
