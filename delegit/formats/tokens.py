"""Cut content into the tokens that the gate compares, the same way for every format."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from delegit.formats.model import FILLER, Document, Span

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u0e00-\u0e7f"  # scripts written without spaces
_PLAIN_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", re.ASCII)
_GROUPED_NUMBER = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?"
_LETTERS = b"abcdfghijklmnopqrstuvwxyzABCDFGHIJKLMNOPQRSTUVWXYZ"  # but for the e of an exponent
_SHAPE = bytes.maketrans(_LETTERS + b"23456789", b"a" * len(_LETTERS) + b"1" * 8)
_SPACE = re.compile(r"\s")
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
    return re.compile(rf"{dotted}|(?:{number})(?!{letter})|\d+\.\d+|{letter}{inner}|[^\s\0]")


def _pattern_for(doc: Document) -> re.Pattern[str]:
    number = r"\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?"
    if doc.decimal_comma:
        number = rf"\d+,\d+|{number}"
    elif doc.family != "code":
        number = rf"(?<![:,.])[1-9]\d{{0,2}}(?:,\d{{3}})+(?:\.\d+)?(?!,?\d)|{number}"
    return _pattern(number, doc.content.isascii())


def _value(written: str, decimal_comma: bool) -> str:
    if not written[0].isdigit():
        return written.replace(FILLER, "")
    if "," in written:
        written = written.replace(",", "." if decimal_comma else "")
    if written.isdigit() or not _PLAIN_NUMBER.fullmatch(written):
        return written.replace(FILLER, "")
    if "e" in written or "E" in written:
        from decimal import Decimal

        written = format(Decimal(written), "f")
    return written.rstrip("0").rstrip(".") if "." in written else written


def tokens(doc: Document, spans: Iterable[Span]) -> list[Token]:
    """The tokens in some spans of a document, with their places."""
    find, content, comma = _pattern_for(doc).finditer, doc.content, doc.decimal_comma
    found = (m for start, end in spans if not content[start:end].isspace() for m in find(content, start, end))
    return [Token(m[0] if m[0].isalpha() else _value(m[0], comma), *m.span()) for m in found]


def values(doc: Document, start: int, end: int) -> list[str]:
    """The values of the tokens in a span: quicker than `tokens`."""
    comma = doc.decimal_comma
    found = _pattern_for(doc).findall(doc.content, start, end)
    return [t if t.isalpha() or t.isdigit() else _value(t, comma) for t in found]


def count(doc: Document, start: int, end: int) -> int:
    """How many tokens a span holds. Words of one shape, such as 2024-03-05 and 1999-07-08, are cut only once."""
    shapes: Counter[bytes] = Counter()
    while start < end:
        stop = gap.start() if (gap := _SPACE.search(doc.content, start + _BATCH, end)) else end
        shapes.update(doc.content[start:stop].encode(errors="surrogatepass").translate(_SHAPE).split())
        start = stop
    cut = _pattern_for(doc).subn
    return sum(times * cut("", shape.decode(errors="surrogatepass"))[1] for shape, times in shapes.items())


def text_values(text: str) -> list[str]:
    """The token values of a loose text, such as an instruction."""
    number = rf"{_GROUPED_NUMBER}(?!,?\d)|{_PLAIN_NUMBER.pattern}"
    return [_value(t, False) for t in _pattern(number, text.isascii()).findall(text)]


def is_word(value: str) -> bool:
    """Whether a token is a word or a number, and not a mark."""
    return value[0].isalnum() or value[0] == "_"


def as_number(value: str) -> float | None:
    return float(value) if value[0].isdigit() and _PLAIN_NUMBER.fullmatch(value) else None
