"""Word one part as a prompt. The same part always gives the same prompt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from random import Random

from delegit.delegates.prompts import prompt
from delegit.gate import Explained, Report
from delegit.review.decoy import Decoy, plant
from delegit.review.items import Item, cost
from delegit.review.parts import context
from delegit.review.sheets import Row, Sheets

_MOST_PATTERNS = 15
_MOST_FILES = 30
_REPEATED = 1_500  # characters; a larger change is given by its line numbers
_COMPARED = 6_000  # characters; of a change up to this size, the words that differ are listed
_MOST_DIFFERENCES = 12
_LONGEST_INSTRUCTION = 20_000


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    items: dict[int, Item]  # by the number that each has in the prompt
    shown: dict[Row, str]
    decoy: Decoy


def question(
    part: list[Item], taken: set[Row], sheets: Sheets, report: Report, instruction: str, scrub: Callable[[str], str]
) -> Question:
    seed = "\0".join((instruction, *(row.text for item in part for row in item.rows)))
    decoy = plant(part, taken, sheets, scrub, Random(seed.encode(errors="replace")))
    items = [*part, decoy.item, *([decoy.control] if decoy.control else [])]
    items.sort(key=lambda item: (item.after or item.anchors or item.before)[0].place)
    rows = list(context(items, sheets))
    results = {row.sheet.path for row in rows if row.sheet.version == "after"}
    rows.sort(key=lambda row: (row.sheet.path in results, row.place))
    shown = {row: _one_line(decoy.text if row == decoy.row else scrub(row.text)) for row in rows}
    text = prompt(
        "reviewer.txt",
        instruction=[_one_line(line) for line in _ends(scrub(instruction.strip())).splitlines()],
        files=_files(report, decoy),
        patterns=_patterns(report, "carried", "requested", "systematic", "consequential"),
        allowed=_patterns(report, "declared"),
        listings=list(_listings(shown)),
        changes=[_change(item, shown) for item in items],
        has_renditions=any(row.sheet.is_rendition for row in rows),
        has_pieces=any(item.is_piece for item in part),
    )
    return Question(text, dict(enumerate(items, 1)), shown, decoy)


def _one_line(text: str, width: int | None = None) -> str:
    """Nothing from a file may start a line of the prompt, or it could pass for a part of that."""
    text = text if width is None or len(text) <= width else f"{text[:width]}…"
    return re.sub(r"[\0-\x08\n-\x1f\x85\u2028\u2029\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


def _ends(text: str) -> str:
    half = _LONGEST_INSTRUCTION // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n[…]\n{text[-half:]}"


def _files(report: Report, decoy: Decoy) -> list[str]:
    files = {
        file.path or file.base_path or "": f"renamed from {file.base_path}" if file.status == "renamed" else file.status
        for file in report.files
    }
    files.setdefault(decoy.row.sheet.path, "modified")
    lines = [_one_line(f"{path}: {status}", 200) for path, status in sorted(files.items())]
    return lines[:_MOST_FILES] + [f"and {len(lines) - _MOST_FILES} more"] * (len(lines) > _MOST_FILES)


def _patterns(report: Report, *reasons: str) -> list[str]:
    """One line for each rule, with an example."""
    groups: dict[tuple[str, str], list[Explained]] = defaultdict(list)
    for change in report.explained:
        if change.reason in reasons:
            why = change.message if change.reason == "declared" else change.message.rpartition(" (")[2]
            groups[change.path, why].append(change)
    lines = [
        _one_line(f"{path}: {like[0].message}", 200) + f", and {len(like) - 1} like it" * (len(like) > 1)
        for (path, _), like in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0]))
    ]
    if report.moved and "carried" in reasons:
        lines.insert(0, f"{report.moved} units moved to another place or file, with their content unchanged")
    return lines[:_MOST_PATTERNS] + [f"and {len(lines) - _MOST_PATTERNS} more"] * (len(lines) > _MOST_PATTERNS)


def _listings(shown: dict[Row, str]) -> Iterator[dict[str, object]]:
    for sheet, group in groupby(shown, lambda row: row.sheet):
        rows, lines, last = list(group), [], -1
        for row in rows:
            lines += ["..."] * (row.number > last + 1) + [f"{row.line}| {shown[row]}"]
            last = row.number
        lines += ["..."] * (last + 1 < len(sheet.spans))
        extent = "whole" if len(rows) == len(sheet.spans) else f"excerpts of {sheet.lines[-1]} lines"
        yield {"title": f"{sheet.version.upper()} {_one_line(sheet.path)} ({extent})", "lines": lines}


def _change(item: Item, shown: dict[Row, str]) -> dict[str, object]:
    old, new = ([shown[row] for row in rows] for rows in (item.before, item.after))
    return {
        "before": _where(item.before) or "nothing",
        "after": _where(item.after) or "nothing",
        "lines": [f"- {t}" for t in old] + [f"+ {t}" for t in new] if cost(item.rows) <= _REPEATED else [],
        "differences": _differences(" ".join(old), " ".join(new)) if cost(item.rows) <= _COMPARED else "",
        "suspicion": item.suspicion and _one_line(item.suspicion, 400),
        "is_piece": item.is_piece,
    }


def _where(rows: Iterable[Row]) -> str:
    places = []
    for sheet, group in groupby(rows, lambda row: row.sheet):
        runs: list[list[Row]] = []
        for row in group:
            if runs and not any(Row(sheet, n).text.strip() for n in range(runs[-1][-1].number + 1, row.number)):
                runs[-1].append(row)
            else:
                runs.append([row])
        spans = (f"{run[0].line}" + f"-{run[-1].line}" * (run[-1].line != run[0].line) for run in runs)
        places.append(f"{_one_line(sheet.path)}:{','.join(spans)}")
    return " and ".join(places)


def _differences(before: str, after: str) -> str:
    """The words that differ, where those are few: one changed word in a paragraph is easy to read over."""
    old, new = before.split(), after.split()
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    found = [(old[i:j], new[k:m]) for tag, i, j, k, m in matcher.get_opcodes() if tag != "equal"]
    if min(len(old), len(new)) < 12 or len(found) > _MOST_DIFFERENCES or matcher.ratio() < 0.5:
        return ""
    return "; ".join(" → ".join(f"[{_one_line(' '.join(words), 120)}]" for words in pair) for pair in found)
