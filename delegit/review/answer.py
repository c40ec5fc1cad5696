"""Read a reviewer's reply, and find what it quotes."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from delegit.delegates.keys import one_line
from delegit.review.sheets import Row

_FAULTS = ("unrequested", "wrong", "incomplete")
_MOST_TRIES = 20


class Ruling(NamedTuple):
    change: int  # 0 for a fault outside the numbered changes
    verdict: str
    quote: str
    reason: str

    @property
    def is_fault(self) -> bool:
        return self.verdict in _FAULTS


def rulings_in(reply: str) -> list[Ruling] | None:
    """Those of the last JSON object that has any, whatever stands around it. None if there is no such object."""
    starts = [found.start() for found in re.finditer(r'\{\s*"', reply[: max(0, reply.rfind('"rulings"') + 1)])]
    for start in reversed(starts[-_MOST_TRIES:]):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            entries = json.JSONDecoder(strict=False).raw_decode(reply, start)[0]["rulings"]
            return [_ruling(entry) for entry in entries]
    return None


def _ruling(entry: dict[str, object]) -> Ruling:
    change, verdict = int(str(entry["change"])), str(entry["verdict"]).strip().lower()
    quote, reason = (text if isinstance(text := entry.get(key), str) else "" for key in ("quote", "reason"))
    return Ruling(change, verdict, quote, one_line(reason))


def quoted_row(quote: str, rows: Iterable[Row], shown: dict[Row, str]) -> Row | None:
    """Where a quotation starts among some rows. Spacing is of no account, nor is a gutter that was copied along."""
    rows = list(rows)
    texts = ["".join(shown[row].split()) for row in rows]
    whole, ends = "".join(texts), list(accumulate(map(len, texts)))
    for form in (quote, re.sub(r"(?m)^\s*(?:\d+\| ?|[-+] )", "", quote)):
        if (wanted := "".join(form.split())) and (start := whole.find(wanted)) >= 0:
            return rows[bisect_right(ends, start)]
    return None
