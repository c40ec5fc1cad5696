"""Cut a text by a layout's rules, or by a record pattern that the user declared."""

from __future__ import annotations

import re
from functools import cache

from delegit.formats.cutting import Content, add_comment, label, trails, trim
from delegit.formats.limits import check_units
from delegit.formats.model import Parsed, Role, Unit, Unreadable
from delegit.formats.records.layout import LINE, LONG_STRING, STRING, Layout, Rule
from delegit.formats.records.table import LAYOUTS

_NAME_REACH = 1_500
_END_REACH = 100
_COMMENT_MARKS = r"(?:^[ \t]*+|\A)(?:/\*++|%\{|\*++(?!/))|\*/|%\}"


def read(text: str, name: str) -> Parsed:
    layout = LAYOUTS[name]
    cutter = _Cutter(text, layout)
    units = cutter.cut((*layout.rules, LINE), 0, len(text))
    _mark_frame(units)
    for pattern in layout.blank:
        cutter.content.blank_all(pattern)
    for pattern, value in layout.replace:
        for match in re.finditer(pattern, text, re.MULTILINE):
            cutter.content.put(*match.span(), value)
    if layout.braces and _unbalanced(text, layout):
        cutter.errors.append(len(text.rstrip()) - 1)
    return Parsed(units, cutter.content.build(), sorted(set(cutter.errors)))


def read_declared(text: str, pattern: str) -> Parsed:
    """Each match is a record, named by the pattern's group `name` if it has one. Other lines are records too."""
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise Unreadable(f"the record pattern is not valid: {error}") from None
    cutter, units, at = _Cutter(text, Layout("", "", ())), [], 0
    for match in compiled.finditer(text):
        start, end = trim(text, *match.span())
        if start < end:
            units += cutter.cut((LINE,), at, start)
            units.append(Unit("record", Role.RECORD, start, end, label(match.groupdict().get("name") or "")))
            check_units(len(units))
            at = end
    units += cutter.cut((LINE,), at, len(text))
    _mark_frame(units)
    return Parsed(units)


def _mark_frame(units: list[Unit]) -> None:
    """Loose lines before the first record and after the last frame the records."""
    records = [i for i, unit in enumerate(units) if unit.role is Role.RECORD and unit.kind not in ("line", "segment")]
    for unit in [*units[: records[0]], *units[records[-1] + 1 :]] if records else ():
        if unit.role is Role.RECORD:
            unit.role = Role.HEADER


def _unbalanced(text: str, layout: Layout) -> bool:
    skipped = rf"{LONG_STRING}|(?:{layout.comment}).*" if layout.inline else rf"^(?:{layout.comment}).*"
    bare = re.sub(rf"\\.|{skipped}", "", text, flags=re.MULTILINE)
    return bare.count("{") != bare.count("}")


@cache
def _any_of(rules: tuple[Rule, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"({rule.pattern})" for rule in rules), re.MULTILINE)


class _Cutter:
    def __init__(self, text: str, layout: Layout) -> None:
        self.text, self.layout = text, layout
        self.content = Content(text)
        self.errors: list[int] = []
        self.count = 0
        marker = f"(?:{layout.comment})"
        self.own_line: tuple[Rule, ...] = ()
        self.trailing: tuple[Rule, ...] = ()
        if layout.comment:
            run = rf"^[ \t]*+{marker}.*+(?>(?:\n[ \t]*+{marker}.*+)*)"
            self.own_line = (Rule("comment", run, role=Role.COMMENT),)
        if layout.inline:
            self.trailing = (Rule("", STRING), Rule("comment", rf"{marker}.*+", role=Role.COMMENT))
        self.find_marker = re.compile(marker, re.MULTILINE).search

    def cut(self, rules: tuple[Rule, ...], start: int, end: int) -> list[Unit]:
        rules = (*self.own_line, *self.trailing[1:], *rules)
        units: list[Unit] = []
        for match in _any_of(rules).finditer(self.text, start, end):
            rule, span = rules[(match.lastindex or 1) - 1], trim(self.text, *match.span())
            if not rule.kind or span[0] == span[1]:
                continue
            if rule.role is Role.COMMENT:
                self._blank_markers(rule, *span)
                self._add_comment(units, *span)
            else:
                units.append(self._unit(rule, *span))
            self.count += 1
            check_units(self.count)
        return units

    def _add_comment(self, units: list[Unit], start: int, end: int) -> None:
        if units and units[-1].role is not Role.COMMENT and trails(self.text, units[-1], start):
            units[-1].children = [*units[-1].children, Unit("comment", Role.COMMENT, start, end)]
            units[-1].end = end
        else:
            add_comment(units, self.text, start, end)

    def _unit(self, rule: Rule, start: int, end: int) -> Unit:
        unit = Unit(rule.kind, rule.role, start, end, self._name(rule, start, end) if rule.name else None)
        if rule.ends:
            tail = max(start, end - _END_REACH)
            if terminator := re.search(rf"(?:{rule.ends})\Z", self.text[tail:end], re.MULTILINE):
                end = tail + terminator.start() if rule.role is Role.GROUP else end
            else:
                self.errors.append(end - 1)
        if rule.role is Role.GROUP:
            below = self.text.find("\n", start, end)
            unit.children = self.cut((*rule.inner, LINE), below, end) if below >= 0 else ()
        elif rule.inner or (self.layout.comment and self.find_marker(self.text, start + 1, end)):
            unit.children = self.cut((*self.trailing[:1], *rule.inner), start, end)
        return unit

    def _name(self, rule: Rule, start: int, end: int) -> str | None:
        opening = self.text[start : min(end, start + _NAME_REACH)]
        patterns = (rule.name,) if isinstance(rule.name, str) else rule.name
        matches = [re.search(pattern, opening, re.MULTILINE) for pattern in patterns]
        return label(" ".join(part for match in matches if match for part in match.groups() if part))

    def _blank_markers(self, rule: Rule, start: int, end: int) -> None:
        to_line_end = rule in self.own_line or rule in self.trailing
        marks = rf"^[ \t]*+(?>(?:{self.layout.comment})+)" if to_line_end else _COMMENT_MARKS
        for mark in re.finditer(marks, self.text[start:end], re.MULTILINE):
            self.content.blank(start + mark.start(), start + mark.end())
