"""YAML and TOML can nest the same data in several ways: by aliases, merge keys, dotted keys, tables and inline tables.

A value that two versions write in different ways, at the same path, stays a unit of neither.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from delegit.formats.cutting import Content
from delegit.formats.model import Document, Role, Span, Unit
from delegit.formats.tokens import tokens

_QUOTED = r""""(?>(?:[^"\\]|\\.)*)"|'[^']*+'"""
_TOML_KEY = re.compile(rf"\[*+((?>(?:{_QUOTED}|[^]=\n])*))")
_YAML_KEY = re.compile(rf"(?:{_QUOTED}|.*?) *+(?=:(?:[\s,\]}}]|\Z))")
_ANCHOR = re.compile(r"[-:]?\s*+(&[^\s,\]}]++)")
_ALIAS = re.compile(r"[-:]?\s*+\*([^\s,\]}]++)")
_MERGE = "<<"

Path = tuple[str | int, ...]


@dataclass(eq=False)
class _Value:
    """A mapping or a list, by its members; or else a scalar, by its place."""

    doc: Document
    members: dict[str | int, _Value] = field(default_factory=dict)
    spans: Sequence[Span] = ()

    @cached_property
    def digest(self) -> int:
        """Computed once for each, so that aliases of aliases cost nothing."""
        if self.members:
            return hash(frozenset((key, member.digest) for key, member in self.members.items()))
        return hash(tuple(token.value for token in tokens(self.doc, self.spans)))

    def at(self, path: Path) -> _Value | None:
        value: _Value | None = self
        for key in path:
            value = value and value.members.get(key)
        return value


@dataclass(eq=False)
class _Written:
    """One unit as a way to write the value at a path."""

    unit: Unit
    path: Path
    way: tuple[object, ...]  # of it and all units above it
    value: _Value
    aliases: Sequence[str] = ()
    anchor: re.Match[str] | None = None


def drop_restructured(before: Document, after: Document) -> None:
    old, new = _Data(before), _Data(after)
    try:
        same = old.written_otherwise_in(new), new.written_otherwise_in(old)
    except RecursionError:  # aliases of aliases, hundreds deep
        return
    anchors = old.idle_anchors(new, same[0]), new.idle_anchors(old, same[1])
    for doc, units, spans in zip((before, after), same, anchors, strict=True):
        if units or spans:
            content = Content(doc.content)
            gone = spans + [span for unit in units for span in unit.own_spans()]
            for span in gone:
                content.blank(*span)
            starts = {at for start, end in gone for at in range(start, end)} if doc.meanings else set()
            doc.content, doc.meanings = content.build(), [m for m in doc.meanings if m.start not in starts]
            doc.root = _pruned(doc.root, units)


def _pruned(unit: Unit, blank: set[Unit]) -> Unit:
    """A copy, since the reader's units may serve another step too."""
    pairs = ((child, _pruned(child, blank) if child.children else child) for child in unit.children)
    return replace(unit, children=[copy for child, copy in pairs if copy.children or child not in blank])


class _Data:
    def __init__(self, doc: Document) -> None:
        self.doc, self.root = doc, _Value(doc)
        self.written: list[_Written] = []
        self._anchors: dict[str, _Value] = {}
        self._lengths: dict[Path, int] = {}  # of TOML's arrays of tables, so far
        self._members(doc.root, (), ())

    def written_otherwise_in(self, other: _Data) -> set[Unit]:
        ways = {each.way for each in other.written}
        return {each.unit for each in self.written if each.way not in ways and other._has(each)}

    def idle_anchors(self, other: _Data, same: set[Unit]) -> list[Span]:
        """Those that the other version lacks, and that no alias which is still compared refers to."""
        needed = {alias for each in self.written if each.unit not in same for alias in each.aliases}
        shared = {(each.path, each.anchor[1]) for each in other.written if each.anchor}
        anchors = ((each.path, each.anchor) for each in self.written if each.anchor)
        return [a.span(1) for path, a in anchors if a[1][1:] not in needed and (path, a[1]) not in shared]

    def _has(self, theirs: _Written) -> bool:
        if theirs.path[-1] == _MERGE:
            mine = self.root.at(theirs.path[:-1])
            given = mine.members if mine else {}
            merged = theirs.value.members.items()
            return bool(merged) and all(key in given and given[key].digest == v.digest for key, v in merged)
        if (mine := self.root.at(theirs.path)) is None:
            return False
        if theirs.value.members and not theirs.aliases:
            return bool(mine.members)
        return mine.digest == theirs.value.digest

    def _members(self, parent: Unit, path: Path, way: tuple[object, ...]) -> None:
        merges = []
        for index, unit in enumerate(child for child in parent.children if child.role is not Role.COMMENT):
            at, start = self._place(unit, path, index)
            text, is_yaml = self.doc.text, self.doc.format == "yaml"
            is_merge = is_yaml and at[-1] == _MERGE
            alias = _ALIAS.match(text, start, unit.end) if is_yaml else None
            aliases = re.findall(r"\*([^\s,\]}]+)", text[start : unit.end]) if is_merge else [alias[1]] if alias else []
            anchor = _ANCHOR.match(text, start, unit.end) if is_yaml else None
            own_way = (way, unit.kind, text[unit.start] == "[", at, *aliases)
            value = _Value(self.doc) if is_merge else self._make(at, self._anchors.get(alias[1]) if alias else None)
            self.written.append(_Written(unit, at, own_way, value, aliases, anchor))
            if is_merge:
                merges.append(self.written[-1])
                self.written += [_Written(item, at, (own_way, "item"), value) for item in unit.children]
            elif not alias:
                start = anchor.end() if anchor else start
                value.spans = [(max(a, start), b) for a, b in unit.own_spans() if b > start]
                self._members(unit, at, own_way)
            if anchor:
                self._anchors[anchor[1][1:]] = value
        for merge in merges:
            members = self._make(path).members
            for source in filter(None, map(self._anchors.get, merge.aliases)):
                merge.value.members |= {key: each for key, each in source.members.items() if key not in members}
                members |= merge.value.members

    def _make(self, path: Path, value: _Value | None = None) -> _Value:
        """The value at a path, which becomes `value`, or else a new one, if there is none yet."""
        found = self.root
        for depth, key in enumerate(path, 1):
            found = found.members.setdefault(key, value if value and depth == len(path) else _Value(self.doc))
        return found

    def _place(self, unit: Unit, parent: Path, index: int) -> tuple[Path, int]:
        """A unit's path, and where its value starts."""
        text = self.doc.text
        is_table = self.doc.format == "toml" and unit.kind in ("section", "record") and text[unit.start] == "["
        if unit.kind != "key" and not is_table:
            return (*parent, index), unit.start
        key = (_TOML_KEY if self.doc.format == "toml" else _YAML_KEY).match(text, unit.start, unit.end)
        if self.doc.format != "toml" or key is None:
            return (*parent, unit.name or ""), key.end() if key else unit.start
        path: Path = () if is_table else parent
        for name in re.findall(rf"{_QUOTED}|[^\s.]+", key[1]):
            if is_table and path in self._lengths:
                path = (*path, self._lengths[path] - 1)
            path = (*path, name[1:-1] if name[0] in "\"'" else name)
        if is_table and unit.kind == "record":
            self._lengths[path] = self._lengths.get(path, 0) + 1
            path = (*path, self._lengths[path] - 1)
        return path, key.end()
