"""Tell the numbers whose last zeros count. An amount of 3.10 is 3.1, and version or section 3.10 is not."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from delegit.formats.model import FILLER, Document, Meaning, Span

# The first digit comes before what may not precede it, so that a search can skip from digit to digit.
_DECIMAL = r"\d(?<![\w.$€£¥]\d)(?<!\d,\d)(?<!\d[eE][-+]\d)\d*+\.{}(?<=0)(?!\.\d|(?=\w)[\0-\xff])"
_ENDS_IN_ZERO = _DECIMAL.format(r"\d++")
_LIKE_A_VERSION = _DECIMAL.format(r"[1-9]\d++")
_VERSION_WORD = (
    r"(?i:version|release|revision|python|section|clause|(?<![a-z])(?:ver|rev|py|ruby|node|go|php|perl|java|sdk))"
    r"s?(?![a-zA-Z])"
)
_REACH = 200  # characters from such a word to the end of its list of numbers
_KEYED = ("json", "jsonc", "jsonl", "notebook", "yaml", "toml", "xml", "generic")
_UNTYPED = ("ini", "xlsx", "shell", "make", "dockerfile")  # in a workbook's rendition, only text has such zeros
_ONE_NUMBER_TYPE = ("javascript", "typescript", "tsx", "css", "hcl")


def as_spelt(text: str, offset: int) -> list[Meaning]:
    """The decimals that end in zero in a string, which starts at an offset."""
    found = re.finditer(_ENDS_IN_ZERO, text) if "0" in text else ()
    alone = (m for m in found if not text[max(0, m.start() - 40) : m.start()].rstrip(FILLER)[-1:].isalnum())
    return [Meaning(offset + m.start(), offset + m.end(), (m[0],)) for m in alone]


def keep_versions(doc: Document) -> None:
    """Add to a document's meanings the numbers that are text, by its format or by the name that they stand under."""
    if not re.search(r"\.\d*0(?!\d)", doc.content):
        return
    found = {meaning.start: meaning for meaning in _textual(doc)}
    end = 0
    merged = []
    for meaning in sorted((found | {meaning.start: meaning for meaning in doc.meanings}).values()):
        if meaning.start >= end:
            merged.append(meaning)
            end = meaning.end
    doc.meanings = merged


def _textual(doc: Document) -> Iterator[Meaning]:
    if doc.format == "csv":
        yield from _within(doc, _LIKE_A_VERSION, _cells(doc, of_versions=True))
    elif doc.family == "prose":
        amounts = {start for start, end in _cells(doc, of_versions=False) if doc.content[start:end].count(" ") == 0}
        yield from (m for m in _within(doc, _LIKE_A_VERSION, [(0, len(doc.text))]) if m.start not in amounts)
    elif doc.format in _UNTYPED:
        yield from _within(doc, _LIKE_A_VERSION, [(0, len(doc.text))])
    elif doc.family == "code" or doc.format in _KEYED:
        yield from _within(doc, _LIKE_A_VERSION, _after_version_words(doc.content))
        if doc.family == "code":
            yield from _whole_floats(doc)
            yield from _within(doc, _ENDS_IN_ZERO, doc.literals)


def _after_version_words(content: str) -> Iterator[Span]:
    """Each such word with the numbers after it. The words are slow to find, so they are sought only before a number."""
    searched = 0
    for fraction in re.finditer(r"\.[1-9]\d*0", content):
        start, searched = max(searched, fraction.start() - _REACH - len("revisions")), fraction.start()
        for word in re.compile(_VERSION_WORD).finditer(content, start, searched):
            if numbers := re.compile(rf"[^a-zA-Z]{{1,{_REACH}}}").match(content, word.end()):
                yield word.start(), numbers.end()


def _within(doc: Document, pattern: str, spans: Iterable[Span]) -> Iterator[Meaning]:
    find = re.compile(pattern).finditer
    return (Meaning(*found.span(), (found[0],)) for span in spans for found in find(doc.content, *span))


def _whole_floats(doc: Document) -> Iterator[Meaning]:
    """In most languages 1.0 has another type than 1."""
    if doc.format not in _ONE_NUMBER_TYPE:
        for found in re.finditer(_DECIMAL.format(r"0++(?!\d)"), doc.content):
            yield Meaning(*found.span(), (found[0].rstrip("0") + "0",))


def _cells(doc: Document, *, of_versions: bool) -> Iterator[Span]:
    """The cells in the columns that are named for versions, or those in all others."""
    chosen: dict[object, set[int]] = {}
    for unit in doc.root.walk():
        if table := unit.table:
            if table not in chosen:
                chosen[table] = {i for i, name in enumerate(table.columns) if re.search(_VERSION_WORD, name)}
            if of_versions and not chosen[table]:
                return
            yield from (span for i, span in enumerate(table.cells(unit)) if (i in chosen[table]) == of_versions)
