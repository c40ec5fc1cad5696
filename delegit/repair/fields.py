"""The values of a record by name, whatever its format."""

from __future__ import annotations

import re

from delegit.diff.nodes import Node
from delegit.formats.marks import TEXT, unmarked
from delegit.formats.model import Role, Span
from delegit.formats.tokens import is_word, text_values

_MOST_LINES, _MOST_WORDS = 6, 10


def fields(node: Node) -> dict[str, Span]:
    """Where a row's cells or a flat record's values stand, without quotes. Empty for any other unit."""
    unit, content = node.unit, node.doc.content
    if unit.table is not None:
        cells = unit.table.cells(unit)
        names = unit.table.columns if len(set(unit.table.columns)) == len(cells) else map(str, range(len(cells)))
        return {name: _trimmed(content, *cell) for name, cell in zip(names, cells, strict=False)}
    found = {}
    for child in unit.children:
        at = content.find(child.name, child.start, child.end) if child.name else -1
        if child.role is not Role.FIELD or child.children or not child.name or at < 0:
            return {}
        found[child.name] = _trimmed(content, at + len(child.name), child.end)
    return found


def _trimmed(content: str, start: int, end: int) -> Span:
    value = content[start:end].replace(TEXT, " ")
    start += len(value) - len(value.lstrip())
    return start, start + len(value.strip())


def values(node: Node) -> dict[str, str]:
    return {name: unmarked(node.doc.content[start:end]) for name, (start, end) in fields(node).items()}


def words_of(text: str) -> list[str]:
    return [value for value in text_values(text) if is_word(value)]


def traits(node: Node) -> dict[object, str]:
    """What a record might be sorted or grouped by: its name, its text, its fields, or else its words by position."""
    text = node.doc.content[node.unit.start : min(node.unit.end, node.unit.start + 2000)].strip()
    found: dict[object, str] = {("text",): text}
    if node.unit.name is not None:
        found["name",] = node.unit.name
    if node.doc.family == "code":
        return found
    if named := values(node):
        found.update(named)
        found.update(((name, "start"), word[0]) for name, value in named.items() if (word := re.match(r"\w+", value)))
        return found
    for row, line in enumerate(text.split("\n")[:_MOST_LINES]):
        for cut, words in enumerate((line.split(), re.findall(r"\w+(?:\.\d+)?", line))):
            found.update(
                ((row, cut, n), word)
                for n, word in [*enumerate(words[:_MOST_WORDS]), *zip([-1], words[-1:], strict=False)]
            )
    return found
