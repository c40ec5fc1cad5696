"""Cut content into the tokens that the gate compares, the same way for every format.

Within one format, two spans have equal token values when they mean the same. Formats differ in what they can say, so
compare values across formats after `loose`, or take their tokens from `comparable`.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from delegit.formats.marks import BOUNDARY, GAP, MARKS, SPACE, SPACING
from delegit.formats.model import FILLER, Document, Meaning, Span

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u0e00-\u0e7f"  # scripts written without spaces
_PLAIN_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?"
_LETTERS = b"abcdfghijklmnopqrstuvwxyzABCDFGHIJKLMNOPQRSTUVWXYZ"  # but for the e of an exponent
_SHAPE = bytes.maketrans(_LETTERS + b"23456789", b"a" * len(_LETTERS) + b"1" * 8)
_SPACE = re.compile(r"\s")
_FLOAT_NOISE = r"\d+\.\d*(?:0{6}|9{6})\d{1,2}"
_FLOAT_DIGITS = 15  # that a double keeps
_TYPED = {"json", "jsonc", "jsonl", "yaml", "toml"}
_BATCH = 50_000  # characters


class Token(NamedTuple):
    """A word, a number or one mark. Equal numbers have equal values, however they are written."""

    value: str
    start: int
    end: int


@cache
def _pattern(number: str, ascii_only: bool) -> re.Pattern[str]:
    letter = r"\w" if ascii_only else rf"[^\W{_UNSPACED}]"
    inner = r"[\w\0]*" if ascii_only else rf"(?:{letter}|[\0\u0300-\u036f])*"
    dotted = r"\d+(?:\.\d+){2,}"
    mark = rf"[{SPACING}]+|[^\s\0{BOUNDARY}]|{GAP}"
    return re.compile(rf"{dotted}|(?:{number})(?!{letter})|\d+\.\d+|{letter}{inner}|{mark}")


def _pattern_for(doc: Document) -> re.Pattern[str]:
    number = r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?"
    if doc.decimal_comma:
        number = rf"\d+,\d+|{number}"
    elif doc.family != "code":
        number = rf"(?<![:,.])[1-9]\d{{0,2}}(?:,\d{{3}})+(?:\.\d+)?(?!,?\d)|{number}"
    return _pattern(number, doc.is_ascii)


@lru_cache(maxsize=4096)
def _value(written: str, decimal_comma: bool) -> str:
    if not written[0].isdigit():
        return SPACE if written == GAP else written.replace(FILLER, "")
    if "," in written:
        written = written.replace(",", "." if decimal_comma else "")
    if written.isdigit() or not _PLAIN_NUMBER.fullmatch(written):
        return written.replace(FILLER, "")
    if "e" in written or "E" in written:
        from decimal import Decimal

        written = format(Decimal(written), "f")
    if len(written) > _FLOAT_DIGITS + 2 and re.fullmatch(_FLOAT_NOISE, written[:40]):
        written = _without_noise(written)
    return written.rstrip("0").rstrip(".") if "." in written else written


def _without_noise(written: str) -> str:
    """0.30000000000000004 is how a program that computes in binary writes 0.3."""
    from decimal import Context

    is_double = repr(float(written)) == written
    return format(Context(_FLOAT_DIGITS).create_decimal(written), "f") if is_double else written


def tokens(doc: Document, spans: Iterable[Span]) -> list[Token]:
    """The tokens in some spans of a document, with their places. Those of one `Meaning` all have its place."""
    found: list[Token] = []
    for start, end in spans:
        for meaning in _meanings(doc, start, end) if doc.meanings else ():
            found += _as_written(doc, start, meaning.start)
            found += [Token(value, meaning.start, meaning.end) for value in meaning.values]
            start = meaning.end
        found += _as_written(doc, start, end)
    return found


def _meanings(doc: Document, start: int, end: int) -> Sequence[Meaning]:
    """Those that lie within a span."""
    if not doc.meanings:
        return ()
    first = bisect_left(doc.meanings, start, key=itemgetter(0))
    return doc.meanings[first : bisect_right(doc.meanings, end, first, key=itemgetter(1))]


def _as_written(doc: Document, start: int, end: int) -> list[Token]:
    if not doc.content[start:end].strip(" \n"):
        return []
    found, comma = _pattern_for(doc).finditer(doc.content, start, end), doc.decimal_comma
    make = tuple.__new__  # a third quicker than the class's own constructor
    return [make(Token, (t if (t := m[0]).isalpha() else _value(t, comma), m.start(), m.end())) for m in found]


def values(doc: Document, start: int, end: int) -> list[str]:
    """The values of the tokens in a span: quicker than `tokens`."""
    if _meanings(doc, start, end):
        return [token.value for token in tokens(doc, [(start, end)])]
    comma = doc.decimal_comma
    found = _pattern_for(doc).findall(doc.content, start, end)
    return [t if t.isalpha() or t.isdigit() else _value(t, comma) for t in found]


def count(doc: Document, start: int, end: int) -> int:
    """How many tokens a span holds. Words of one shape, such as 2024-03-05 and 1999-07-08, are cut only once."""
    cut = _pattern_for(doc).subn
    meant = sum(len(m.values) - cut("", doc.content[m.start : m.end])[1] for m in _meanings(doc, start, end))
    shapes: Counter[bytes] = Counter()
    while start < end:
        stop = gap.start() if (gap := _SPACE.search(doc.content, start + _BATCH, end)) else end
        shapes.update(doc.content[start:stop].encode(errors="surrogatepass").translate(_SHAPE).split())
        start = stop
    by_times: dict[int, list[bytes]] = defaultdict(list)
    for shape, times in shapes.items():
        by_times[times].append(shape)
    texts = ((times, b" ".join(alike).decode(errors="surrogatepass")) for times, alike in by_times.items())
    return meant + sum(times * cut("", text)[1] for times, text in texts)


def text_values(text: str) -> list[str]:
    """The token values of a loose text, such as an instruction. Compare them with a document's after `loose`."""
    number = rf"{_GROUPED_NUMBER}(?!,?\d)|{_PLAIN_NUMBER.pattern}"
    return [_value(t, False) for t in _pattern(number, text.isascii()).findall(text)]


def typed_values(text: str) -> tuple[str, ...]:
    """The token values of a typed value in its usual spelling."""
    return tuple(_value(t, False) for t in _pattern(_PLAIN_NUMBER.pattern, True).findall(text))


def loose(found: Iterable[str]) -> list[str]:
    """Token values as any format can say them: without marks for spacing, blocks and types, and 3.10 as 3.1."""
    return [_value(value, False) for value in found if value[0] not in MARKS]


def comparable(doc: Document, spans: Iterable[Span], other: Document) -> list[Token]:
    """The tokens in some spans, for comparing with another document: `loose` if that cannot say the same things."""
    found = tokens(doc, spans)
    if _say_the_same(doc, other):
        return found
    return [Token(_value(value, False), start, end) for value, start, end in found if value[0] not in MARKS]


def comparable_values(doc: Document, span: Span, other: Document) -> list[str]:
    """The values of what `comparable` gives, and quicker."""
    found = values(doc, *span)
    return found if _say_the_same(doc, other) else loose(found)


def _say_the_same(doc: Document, other: Document) -> bool:
    return doc.format == other.format or {doc.format, other.format} <= _TYPED or doc.family == other.family == "code"


def is_word(value: str) -> bool:
    """Whether a token is a word or a number, and not a mark."""
    return value[0].isalnum() or value[0] == "_"


def as_number(value: str) -> float | None:
    return float(value) if value[0].isdigit() and _PLAIN_NUMBER.fullmatch(value) else None
