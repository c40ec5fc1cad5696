"""The reader of last resort: finds records in any text, in linear time and with a bounded number of units.

A style is chosen once, from the base version where there is one. Each cut then depends only on the lines beside it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple
from zlib import crc32

from delegit.formats.cutting import Content, Line, add_comment, blocks, lines_of, trim
from delegit.formats.limits import MAX_DEPTH, MAX_UNITS, SAMPLE
from delegit.formats.model import Family, Parsed, Role, Span, Unit

_COMMENT = re.compile(r"[ \t]*+(#++(?!\S)|//++|;++(?!\S)|--(?= )|%++(?!\S))")
_CLOSER = re.compile(r"[ \t]*+(?:[)\]}]|\{\s*$|</|(?i:end\w*+(?: \w+){0,2}[;.]?|fi|done|esac)\s*$)")
_KEYWORD = re.compile(r"[^\W\d]\w*|\d+(?= )|[^\w\s]")
_DEFINITION = (
    r"\b(?:def|defp|defn|fn|fun|func|function|sub|proc|class|struct|enum|trait|module|message|type) +([\w.:]+)"
)
_TERMINATORS = ("},", "/>", "~", "'", ";", "。", ". ", "}", "|", ">", ",", " ")
_LONG_LINE = 2_000
_LONG_RECORD = 40  # lines


class _Style(NamedTuple):
    blocks: bool = False  # blank lines separate the records
    keyword: str | None = None  # or this begins each one
    nested: bool = False  # indented lines are records too, and not only continuations
    terminator: str | None = None  # ends the records within a very long line


def read(text: str, family: Family, base: str | None = None) -> Parsed:
    style = _choose_style((base or text)[:SAMPLE], family)
    terminator = style.terminator or _terminator(text)
    if text.count("\n") + (text.count(terminator) if terminator else 0) > MAX_UNITS:
        return Parsed([Unit("lines", Role.RECORD, *span) for span in _chunks(text)])
    content = Content(text)
    if family == "prose":
        units = [Unit("paragraph", Role.RECORD, *span) for span in blocks(text)]
    else:
        units = _by_indentation(text, style, content)
        if style.blocks or style.keyword:
            units = list(_joined(text, units, style.keyword))
    for top in units if terminator or family == "code" else ():
        for unit in list(top.walk()):
            if terminator and not unit.children and unit.end - unit.start > _LONG_LINE:
                unit.role = Role.GROUP
                unit.children = [Unit("record", Role.RECORD, *span) for span in _pieces(text, unit, terminator)]
            elif family == "code" and unit.role is Role.RECORD:
                _name_definition(text, unit)
    return Parsed(units, content.build())


def _choose_style(sample: str, family: Family) -> _Style:
    terminator = _terminator(sample)
    lines = [line for line in sample.split("\n") if line.strip() and not _COMMENT.match(line)]
    heads = [i for i, line in enumerate(lines) if not line[0].isspace() and not _CLOSER.match(line)]
    longest = max(b - a for a, b in pairwise([0, *heads, len(lines)]))
    if family == "code" or longest > _LONG_RECORD:
        return _Style(nested=True, terminator=terminator)
    firsts = [sample[a:b] for a, b in blocks(sample)]
    sizes = [block.count("\n") + 1 for block in firsts]
    if len(sizes) >= 3 and median(sizes) >= 2 and max(sizes) <= 2 * _LONG_RECORD and _open_alike(firsts):
        return _Style(blocks=True, terminator=terminator)
    return _Style(keyword=_leading_keyword([_keyword(lines[i]) for i in heads]), terminator=terminator)


def _keyword(line: str, at: int = 0) -> str:
    match = _KEYWORD.match(line, at)
    return match[0] if match else ""


def _open_alike(texts: list[str]) -> bool:
    """Whether blocks are records of one kind, and not just lines set in groups."""
    openings = Counter("0" if text[0].isdigit() else _keyword(text) for text in texts)
    return openings.most_common(1)[0][1] >= len(texts) * 0.6


def _leading_keyword(keywords: list[str]) -> str | None:
    """The first keyword that recurs to the end at short intervals, never twice running, as `>` does in FASTA."""
    for keyword in filter(None, dict.fromkeys(keywords[:20])):
        places = [i for i, other in enumerate(keywords) if other == keyword]
        gaps = [b - a for a, b in pairwise(places)]
        is_short = len(gaps) >= 2 and min(gaps) >= 2 and median(gaps) <= _LONG_RECORD
        if is_short and max(gaps) <= 3 * median(gaps) >= len(keywords) - places[-1]:
            return keyword
    return None


def _by_indentation(text: str, style: _Style, content: Content) -> list[Unit]:
    """Each line with the lines indented under it and the bracket that closes it."""
    top: list[Unit] = []
    stack: list[tuple[int, Unit, list[Unit]]] = []
    continued = False
    for line in lines_of(text):
        if line.blank:
            continued = False
            continue
        indent, closes = line.indent, bool(_CLOSER.match(line.text))
        while stack and not continued and stack[-1][0] >= indent + closes:
            stack.pop()
        inside = bool(stack) and (continued or closes or not style.nested or len(stack) >= MAX_DEPTH)
        for _, unit, _ in stack:
            unit.end = line.end
        siblings = stack[-1][2] if stack else top
        if marker := _COMMENT.match(line.text):
            content.blank(line.start + marker.start(1), line.start + marker.end(1))
            add_comment(siblings, text, line.first, line.end)
        elif not inside:
            stack.append(_open(line, siblings))
        continued = line.text.endswith("\\")
    return top


def _open(line: Line, siblings: list[Unit]) -> tuple[int, Unit, list[Unit]]:
    children: list[Unit] = []
    siblings.append(Unit("record", Role.RECORD, line.first, line.end, None, children))
    return line.indent, siblings[-1], children


def _joined(text: str, units: Iterable[Unit], keyword: str | None) -> Iterator[Unit]:
    """Join lines into records that begin at a keyword, or else after a blank line."""
    run: list[Unit] = []
    for unit in units:
        if run and (
            _keyword(text, unit.start) == keyword if keyword else text.count("\n", run[-1].end, unit.start) > 1
        ):
            yield _record(run)
            run = []
        run.append(unit)
    if run:
        yield _record(run)


def _record(run: list[Unit]) -> Unit:
    if len(run) == 1:
        return run[0]
    comments = [unit for line in run for unit in line.walk() if unit.role is Role.COMMENT]
    return Unit("record", Role.RECORD, run[0].start, run[-1].end, None, comments)


def _name_definition(text: str, unit: Unit) -> None:
    match = re.search(_DEFINITION, text[unit.start : min(unit.end, unit.start + 120)].partition("\n")[0])
    unit.kind, unit.name = ("definition", match[1].rstrip(".:")) if match else ("statement", None)


def _terminator(text: str) -> str | None:
    """What recurs in a text that is mostly one line."""
    line = max(text[:SAMPLE].split("\n"), key=len)
    if len(line) <= max(_LONG_LINE, min(len(text), SAMPLE) / 2):
        return None
    return next((mark for mark in _TERMINATORS if line.count(mark) * 400 > len(line)), None)


def _pieces(text: str, unit: Unit, terminator: str) -> Iterator[Span]:
    at = unit.start
    while at < unit.end:
        found = text.find(terminator, at, unit.end)
        end = unit.end if found < 0 else found + len(terminator)
        if not text[at:end].isspace():
            yield trim(text, at, end)
        at = end


def _chunks(text: str) -> Iterator[Span]:
    """Runs of some hundred lines, for a text with too many. Their content picks the cuts, so an edit moves few."""
    start = 0
    for end in _chunk_ends(text):
        span = trim(text, start, end)
        if span[0] < span[1]:
            yield span
        start = end


def _chunk_ends(text: str) -> Iterator[int]:
    last = 0
    for piece in re.finditer(r"[^\n,;>]{1,200}+[\n,;>]*+" if text.count("\n") < MAX_UNITS // 100 else r".+\n*", text):
        size = piece.end() - last
        if size > 50_000 or (size > 500 and crc32(piece[0].encode()) % 128 == 0):
            yield (last := piece.end())
    yield len(text)
