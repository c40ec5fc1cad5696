"""JSON, JSON Lines, JSON with comments, and Jupyter notebooks. The reader notes a syntax error and reads on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from io import StringIO

from delegit.formats.cutting import Content, add_comment
from delegit.formats.data.tree import element_unit, key_unit, name_records, string_content, unescape
from delegit.formats.limits import check_depth, check_units, note_error
from delegit.formats.marks import EMPTY, spaced
from delegit.formats.model import FILLER, Meaning, Parsed, Role, Unit, Unreadable
from delegit.formats.numbers import as_spelt

_TOKEN = r"""(?x)\s*+(?:
    ( "[^"\\\n]*+(?>(?:\\[\s\S][^"\\\n]*+)*)"
    | (?<![\w\\])'[^'\\\n]*+(?>(?:\\[\s\S][^'\\\n]*+)*)' | [\w$+.-]++ ) (\s*+:)?
  | ([\[{]) | ([\]}]) | (,) | (//.*|/\*[\s\S]*?(?:\*/|\Z)) | (["'].*|\S) | \Z )"""
_SCALAR, _KEY, _OPEN, _CLOSE, _COMMA, _COMMENT, _JUNK = range(1, 8)
_LITERAL = r"-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][-+]?\d++)?|true|false|null|NaN|-?Infinity"
_JSON5_NUMBER = r"[-+]?(?:0[xX][\da-fA-F]+|(?:\d++\.?|\.\d)\d*+(?:[eE][-+]?\d+)?|Infinity)"
_COUNTERS = ("execution_count", "prompt_number", "id")


def read(text: str, base: str | None = None) -> Parsed:
    """Many .json files are read by tools that allow comments, so those are errors only where the base had none."""
    scanner = _Scanner(text, many=False)
    parsed = scanner.run()
    if scanner.extensions and base and _is_strict(base):
        return parsed._replace(errors=sorted([*parsed.errors, scanner.extensions[0]]))
    return parsed


def _is_strict(text: str) -> bool:
    scanner = _Scanner(text, many=False)
    try:
        scanner.run()
    except Unreadable:
        return False
    return not scanner.extensions


def read_relaxed(text: str) -> Parsed:
    return _Scanner(text, many=False).run()


def read_lines(text: str) -> Parsed:
    return _Scanner(text, many=True).run()


def read_notebook(text: str, base: str | None = None) -> Parsed:
    parsed = read(text, base)
    content = Content(parsed.content or text)
    lists = [key for top in parsed.units if top.name in ("cells", "worksheets") for key in top.walk()]
    for cell in (cell for key in lists if key.name == "cells" for cell in key.children if cell.kind == "record"):
        cell.kind, cell.name = "cell", None
        for holder in [cell, *(out for key in cell.children if key.name == "outputs" for out in key.children)]:
            holder.children = _without(holder.children, _COUNTERS, content)
            for key in holder.children:
                if key.name in ("source", "input", "text"):
                    _cut_lines(key, text, content)
    for info in (key for top in parsed.units if top.name == "metadata" for key in top.children):
        if info.name == "language_info":
            info.children = _without(info.children, ("version",), content)
    units, shown = _without(parsed.units, ("nbformat_minor",), content), content.build()
    return parsed._replace(units=units, content=shown, meanings=[m for m in parsed.meanings if shown[m.start] != " "])


def _cut_lines(key: Unit, text: str, content: Content) -> None:
    """A cell's source is a list of lines or one string, and whether its last line is ended means nothing."""
    for item in key.children:
        content.blank(item.start, item.start + 1)
    if not key.children and (string := re.compile(r'"\w+"\s*:\s*"').match(text, key.start, key.end)):
        content.blank(string.end() - 1, string.end())
        lines = list(re.compile(r"((?>(?:[^\\]++|\\[^n])*))(?:\\n)?").finditer(text, string.end(), key.end - 1))[:-1]
        for line in lines:
            content.put(*line.span(), spaced(unescape(line[1])).ljust(len(line[0])))
        key.children = [element_unit(False, *line.span()) for line in lines if line[0]]
    elif content.text[key.end - 1] == EMPTY["]"]:
        content.blank(key.end - 1, key.end)


def _without(keys: Sequence[Unit], names: Sequence[str], content: Content) -> list[Unit]:
    """Drop the keys that Jupyter rewrites whenever it saves."""
    for key in keys:
        if key.name in names:
            content.blank(key.start, key.end)
    return [key for key in keys if key.name not in names]


@dataclass(slots=True)
class _Open:
    """An object or array that has not been closed yet, or the file itself."""

    bracket: str
    start: int
    children: list[Unit] = field(default_factory=list)
    key: tuple[str, int] | None = None  # the name and start of a key that awaits its value
    after_value: bool = False
    comma: int | None = None  # where a comma awaits the next member


class _Scanner:
    def __init__(self, text: str, many: bool) -> None:
        self.text, self.many = text, many
        self.stack = [_Open("", 0)]
        self.errors: list[int] = []
        self.extensions: list[int] = []  # offsets of what JSON5 allows and JSON does not
        self.meanings: list[Meaning] = []
        self.count = 0

    def run(self) -> Parsed:
        out, stack = StringIO(), self.stack
        is_literal = re.compile(_LITERAL).fullmatch
        for match in re.finditer(_TOKEN, self.text):
            kind, top = match.lastindex, stack[-1]
            if kind is None:
                out.write(match[0])
                break
            group = _SCALAR if kind == _KEY else kind
            start, end = match.span(group)
            token, shown = match[group], " "
            if kind <= _KEY:
                shown = token
                if token[0] in "\"'":
                    inner = unescape(token[1:-1])
                    shown = f" {inner} " if kind == _KEY else f"{string_content(inner)} "
                    if "." in inner and "0" in inner:
                        self.meanings += as_spelt(shown, start)
                if token[0] != '"' and (kind == _KEY or not is_literal(token)):
                    self._not_json(token, start, kind == _KEY)
                if kind == _KEY:
                    self._key(top, shown[1:-1].replace(FILLER, "") if token[0] in "\"'" else token, start)
                    shown += match[_KEY][:-1] + " "
                else:
                    self._value(top, False, start, end, ())
            elif kind == _COMMA:
                if not top.after_value or not top.bracket:
                    self._error(start)
                top.after_value, top.comma = False, start
            elif kind == _OPEN:
                stack.append(_Open(token, start))
                check_depth(len(stack))
            elif kind == _CLOSE:
                if top.bracket + token not in ("{}", "[]") or top.key:
                    self._error(start)
                shown = " " if top.after_value or top.comma is not None else EMPTY[token]
                self._close(end)
            elif kind == _COMMENT:
                shown = self._comment(top, token, start)
            else:
                self._error(start)
                shown = token
            out.write(self.text[match.start() : start] + shown)
        return self._finish(out.getvalue())

    def _finish(self, content: str) -> Parsed:
        end = len(self.text.rstrip())
        if len(self.stack) > 1:
            self._error(end - 1)
        while len(self.stack) > 1:
            self._close(end)
        units = self.stack[0].children
        values = [unit for unit in units if unit.role is not Role.COMMENT]
        if not self.many and len(values) == 1 and self.text[values[0].start] in "[{":
            at = units.index(values[0])
            units[at : at + 1] = values[0].children
        name_records(units, content)
        return Parsed(units, content, sorted(self.errors), meanings=self.meanings)

    def _error(self, offset: int) -> None:
        """One error a line: what follows it there is most often its echo."""
        if not self.errors or self.text.find("\n", self.errors[-1], min(offset, self.errors[-1] + 500)) >= 0:
            note_error(self.errors, offset)

    def _not_json(self, token: str, start: int, is_key: bool) -> None:
        if is_key or token[0] == "'" or re.fullmatch(_JSON5_NUMBER, token):
            self.extensions.append(start)
        else:
            self._error(start)

    def _key(self, top: _Open, name: str, start: int) -> None:
        if top.bracket != "{" or top.key or top.after_value:
            self._error(start)
        top.key, top.after_value, top.comma = (name, start), False, None

    def _value(self, top: _Open, is_object: bool, start: int, end: int, children: Sequence[Unit]) -> None:
        if top.key:
            top.children.append(key_unit(*top.key, end, children))
        else:
            next_line = not top.bracket and (self.many or self.text[start - 1 : start + 1] == "\n{")
            if top.bracket == "{" or (top.after_value and not next_line):
                self._error(start)
            top.children.append(element_unit(is_object or not top.bracket, start, end, children))
        top.key, top.after_value, top.comma = None, True, None
        self.count += 1
        check_units(self.count)

    def _close(self, end: int) -> None:
        if len(self.stack) > 1:
            closed = self.stack.pop()
            if closed.comma is not None:
                self.extensions.append(closed.comma)
            self._value(self.stack[-1], closed.bracket == "{", closed.start, end, closed.children)

    def _comment(self, top: _Open, token: str, start: int) -> str:
        self.extensions.append(start)
        if not top.key:
            add_comment(top.children, self.text, start, start + len(token.rstrip()))
        return re.sub(r"(?m)\A/[/*]+|\*/\Z|^[ \t]*+\*(?!/)", lambda m: " " * len(m[0]), token)
