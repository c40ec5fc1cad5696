"""A log as one HTML page: the retention curve, a heat map of files by step, and each before and after."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from delegit.gate import DEFAULT_FLOOR
from delegit.history.log import Entry, Log
from delegit.render.bisect import byline, range_words
from delegit.render.excerpts import compared
from delegit.render.log import remark
from delegit.render.page import Mark, Series, curve, render_page
from delegit.render.terminal import place
from delegit.render.text import percent

_MOST_ROWS = 25
_MOST_COLUMNS = 100
_MOST_FINDINGS = 40
_HEAVY_LOSS = 0.9
_LEVELS = ("passed", "small losses", "failed", "failed, under 90% left")


class Cell(NamedTuple):
    level: int
    retention: float
    number: int  # of the worst step among those that the cell stands for


def log_page(log: Log, project: str) -> str:
    numbered = list(enumerate(log.entries, 1))
    marks = {
        number: Mark(f"Step {number}: {entry.commit.subject}, {percent(entry.cumulative)} left", f"#step-{number}")
        for number, entry in numbered
        if entry.verdict == "fail" or entry.drop
    }
    series = Series("cumulative retention", [1.0, *(entry.cumulative for entry in log.entries)], marks)
    width = -(-len(numbered) // _MOST_COLUMNS) or 1
    rows = _heat(log.entries, width)
    return render_page(
        "log.html",
        log=log,
        project=project,
        range=range_words(log.range, len(numbered)),
        entries=numbered,
        detailed={number for number, entry in numbered if entry.report.findings or entry.drop or entry.attempts},
        curve=curve([series], f"Cumulative retention over {len(numbered)} steps, ending at {percent(log.retention)}"),
        floor=DEFAULT_FLOOR,
        rows=rows[:_MOST_ROWS],
        more_rows=max(0, len(rows) - _MOST_ROWS),
        columns=range(1, len(numbered) + 1, width),
        width=width,
        levels=_LEVELS,
        most_findings=_MOST_FINDINGS,
        byline=byline,
        place=place,
        remark=remark,
        compared=compared,
    )


def _heat(entries: Sequence[Entry], width: int) -> list[tuple[str, dict[int, Cell]]]:
    """Each file's cells by column, the worst files first. A column is `width` steps. A renamed file is one row."""
    rows: dict[str, dict[int, Cell]] = {}
    for index, entry in enumerate(entries):
        failed = Counter(path for error in entry.report.errors for path in (error.path, error.base_path) if path)
        for file in entry.report.files:
            name = file.path or file.base_path or ""
            cells = rows[name] = rows.pop(file.base_path or name, {})
            if failed[name] or failed[file.base_path or ""]:
                level = 2 if file.retention >= _HEAVY_LOSS else 3
            else:
                level = int(file.retention < 1 or file.eroded > 0)
            cell = Cell(level, file.retention, index + 1)
            cells[index // width] = max(cells.get(index // width, cell), cell, key=lambda c: (c.level, -c.retention))
    return sorted(rows.items(), key=lambda row: (-max(c.level for c in row[1].values()), -len(row[1]), row[0]))
