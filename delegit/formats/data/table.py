"""CSV and its kin, with any common separator. Rows are found with string methods, and cells only on demand."""

from __future__ import annotations

import re
from array import array
from collections import Counter
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from delegit.formats.cutting import add_comment, trim
from delegit.formats.limits import MAX_LINE, SAMPLE
from delegit.formats.marks import spaced_cells, unmarked
from delegit.formats.model import FILLER, Meaning, Parsed, Role, Rows, Span, Table, Unit
from delegit.formats.tokens import typed_values

_SEPARATORS = "\t;|,"  # on a tie the first wins: a comma is the likeliest to be part of a value
_VALUE = r"[-+$€£]?[\d.,]*\d(?:[eE][-+]?\d+)?%?|\d+[-/.:]\d+[-/.:]\d[\d:TZ.+ -]*"
_THOUSANDS = r"(?<![\w.,])[1-9]\d{0,2}+(?>(?:\.\d{3}){1,2})(?:,\d++)?(?![\w.])"  # 1.040,75 but not 192.168.100.200
_MAX_TITLE_ROWS = 30


class Dialect(NamedTuple):
    separator: str
    width: int  # the usual number of cells
    share: float  # of the sampled rows that have that many


def read(text: str, base: str | None = None) -> Parsed:
    """A table of rows below any title rows and comments."""
    separator = _separator(text, base)
    content, shape, errors = _unquote(text, separator)
    table = Table((), partial(_cells, text, separator))
    edges = array("i", chain.from_iterable(map(re.Match.span, re.finditer(rf'(?m)^[{separator} \t"]*+.+', shape))))
    rows = Rows(text, table, edges[::2], edges[1::2])
    sample = [_values(content, table, row) for row in rows[: _MAX_TITLE_ROWS + 50] if row.start < MAX_LINE]
    titles = _count_titles(sample)
    units: list[Unit] = []
    for row in rows[:titles]:
        if text.startswith("#", row.start):
            add_comment(units, text, row.start, row.end)
        else:
            units.append(Unit("title", Role.HEADER, row.start, row.end))
    rows, sample = Rows(text, table, rows.starts[titles:], rows.ends[titles:]), sample[titles:]
    if rows:
        known = _was_header(text[rows[0].start : rows[0].end], base) if base else None
        if sample and (_is_header([row[:100] for row in sample]) if known is None else known):
            rows[0].kind, rows[0].role, table.columns = "header", Role.HEADER, tuple(sample[0])
        units.append(Unit("table", Role.GROUP, rows[0].start, rows[-1].end, None, rows))
    decimal_comma = _has_decimal_commas(text, separator)
    if decimal_comma is None:
        decimal_comma = _has_decimal_commas(base, separator) if base else None
    if decimal_comma and "." in content:
        content = re.sub(_THOUSANDS, lambda number: number[0].replace(".", "").ljust(len(number[0])), content)
    decimal_comma = separator == ";" if decimal_comma is None else decimal_comma
    bare = re.finditer(rf'\.(?<![^{separator}\n"-]\.)\d++(?![^{separator}\n"])', text)
    fractions = [Meaning(*found.span(), typed_values(f"0{found[0]}")) for found in bare]
    return Parsed(units, content, errors, decimal_comma=decimal_comma, meanings=fractions)


def looks_like(text: str) -> bool:
    """Whether a text with no telling name is a table: a header of short names above rows of the same width."""
    best = max(_dialects(text[:SAMPLE]), key=_merit)
    first = text[:SAMPLE].lstrip("\n").partition("\n")[0]
    names = [name.strip('"') for name in first.split(best.separator)]
    if best.width != len(names) or best.width < 2 or best.share < 0.9:
        return False
    if best.width == 2:
        return all(names) and " " not in first
    tight = all(0 < len(name) < 60 and name[0] not in " #" for name in names[1:-1])
    return tight or all(name.strip().isidentifier() for name in names)


def _quoted(separator: str) -> str:
    """A quoted cell. Elsewhere than around a whole cell, a quote is an ordinary character."""
    return rf'{_opening(separator)}([^"]*+(?>(?:""[^"]*+)*))"(?= *+(?![^{separator}\n]))'


def _opening(separator: str) -> str:
    return rf'"(?:(?<![^{separator}\n]")|(?<=[{separator}] "))'


@lru_cache(maxsize=2)  # a base is asked about again for each file that came of it
def _dialects(sample: str) -> list[Dialect]:
    found = []
    for separator in _SEPARATORS:
        is_quoted = '"' in sample and separator in sample
        lines = (re.sub(_quoted(separator), "x", sample) if is_quoted else sample).split("\n")[:200]
        widths = Counter(line.count(separator) + 1 for line in lines if line.strip() and line[0] != "#")
        width = max(widths, key=lambda w: (w > 1, widths[w], w), default=1)
        found.append(Dialect(separator, width, widths[width] / max(widths.total(), 1)))
    return found


def _merit(dialect: Dialect) -> float:
    return dialect.share * (1 - 0.2 / dialect.width) * (0.85 if dialect.separator == "," else 1) * (dialect.width > 1)


def _separator(text: str, base: str | None) -> str:
    """The likeliest separator. The base's is kept unless another fits far better, as after a conversion."""
    merits = {dialect.separator: _merit(dialect) for dialect in _dialects(text[:SAMPLE])}
    best = max(merits, key=merits.__getitem__)
    if merits[best] < 0.3:
        best = max(",;\t", key=merits.__getitem__)
    earlier = _separator(base, None) if base else best
    return earlier if merits[earlier] >= merits[best] * 0.6 else best


def _unquote(text: str, separator: str) -> tuple[str, str, list[int]]:
    """The content; the text with line ends only between rows; and the offsets of quotes left open."""
    if '"' not in text:
        return _typed(text, separator).replace(separator, " "), text, []
    parts = text.split('"')
    outside = FILLER.join(parts[::2])
    if not _encloses_cells(outside, separator) or len(parts) % 2 == 0:
        parts = re.split(_quoted(separator), text)
        outside = FILLER.join(parts[::2])
    inside, errors = parts[1::2], []
    if separator != "\t" and re.search(_opening(separator), outside):
        masked = re.sub(_quoted(separator), lambda m: "x" * len(m[0]), text)
        errors = [m.start() for m in re.finditer(_opening(separator), masked)]
    shape = text
    if outside.count("\n") != text.count("\n"):
        parts[1::2] = [cell.replace("\n", " ") for cell in inside]
        shape = '"'.join(parts)
    parts[::2] = _typed(outside, separator).replace(separator, " ").split(FILLER)
    inside = _typed(FILLER.join(inside), None).split(FILLER) if inside else []
    parts[1::2] = [cell.replace('""', '"' + FILLER) for cell in inside] if '""' in text else inside
    return " ".join(parts), shape, errors


def _typed(cells: str, separator: str | None) -> str:
    """Some cells with their inner white space marked, and booleans in lower case. FILLER parts quoted cells."""
    edges = f"{FILLER}\n{separator}" if separator else FILLER
    for word in "TRUE", "True", "FALSE", "False":
        if word in cells:
            cells = re.sub(rf"{word}(?<![^{edges}]{word})(?![^{edges}])", word.lower(), cells)
    return spaced_cells(cells, edges)


def _encloses_cells(outside: str, separator: str) -> bool:
    """Whether every pair of quotes, which FILLER stands for, is a whole cell: the usual case, and a quick one."""
    lined = f"\n{outside}\n".replace(separator, "\n")
    return lined.count(FILLER) == lined.count("\n" + FILLER) == lined.count(FILLER + "\n")


def _cells(text: str, separator: str, row: Unit) -> list[Span]:
    spans, at = [], row.start
    line = text[row.start : row.end]
    if '"' not in line:
        for cell in line.split(separator):
            end = at + len(cell)
            spans.append((at, end) if cell == cell.strip() else trim(text, at, end))
            at = end + 1
        return spans
    cell_at = re.compile(rf" ?{_quoted(separator)} *|[^{separator}]*").match
    while at <= row.end and (match := cell_at(text, at, row.end)):
        spans.append(match.span(1) if match[1] is not None else trim(text, *match.span()))
        at = match.end() + 1
    return spans


def _values(content: str, table: Table, row: Unit) -> list[str]:
    return [unmarked(content[start:end]).strip() for start, end in table.cells(row)]


def _count_titles(rows: list[list[str]]) -> int:
    """How many leading rows are comments, or fill far fewer cells than the table below them."""
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) * 3 // 4] if filled else 0
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        comment = row[0].startswith("#") and len(row) != len(rows[-1])
        if not comment and not (filled[index] == 1 < usual - (not row[0]) or filled[index] * 3 <= usual):
            return index
    return 0


def _was_header(row: str, base: str) -> bool | None:
    """A row that the base has is what it was there, however sorting or filtering changed the rows below it."""
    if (first := _first_row(base[:SAMPLE])) is None:
        return None
    if base[first.start : first.end] == row:
        return first.role is Role.HEADER
    return False if base.find(f"\n{row}\n", first.start) >= 0 else None


@lru_cache(maxsize=1)
def _first_row(sample: str) -> Unit | None:
    return next((unit.children[0] for unit in read(sample).units if unit.kind == "table"), None)


def _is_header(rows: list[list[str]]) -> bool:
    """A first row names the columns unless it holds values like those below it. Years can be names."""
    first, body = rows[0], rows[1:]
    values = [cell for cell in first if re.fullmatch(_VALUE, cell[:40])]
    if len(values) > 1 and all(re.fullmatch(r"(?:19|20)\d\d(?:-\d\d){0,2}", cell) for cell in values):
        return values in (sorted(set(values)), sorted(set(values), reverse=True)) and first[0] not in values
    if values:
        return any(
            cell
            and cell not in values
            and body
            and all(re.fullmatch(_VALUE, "".join(row[i : i + 1])[:40]) for row in body)
            for i, cell in enumerate(first)
        )
    repeated = sum(
        bool(cell) and any(row[i : i + 1] == [cell] for row in body if row != first) for i, cell in enumerate(first)
    )
    return repeated * 3 < len(first)


def _has_decimal_commas(text: str, separator: str) -> bool | None:
    """None where the numbers do not tell: 1,234 can be read either way."""
    sample = text[:SAMPLE]
    before, after = ('"', '"') if separator == "," else (rf'(?<![^{separator}\n"])', rf'(?![^{separator}\n"])')
    commas = re.findall(rf"{before}[-+$€£ ]{{0,3}}(?:0,\d+|[\d.]+,(?:\d\d?|\d{{4,}}))[ %€]{{0,2}}{after}", sample)
    points = re.findall(rf'(?<![^{separator}\n"])[-+$]?\d+\.(?:\d\d?|\d{{4,}})(?![^{separator}\n"])', sample)
    return len(commas) > len(points) if commas or points else None
