"""reStructuredText: sections, directives, literal blocks, lists and tables."""

from __future__ import annotations

import re
from collections.abc import Sequence

from delegit.formats.cutting import label, lines_of
from delegit.formats.model import Parsed, Role, Unit
from delegit.formats.prose.blocks import BlockReader, Lines, Rule, dedent, indented_end, next_filled, spanning
from delegit.formats.prose.outline import Outline

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,}+\s*+$")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]++\| +)?([\w.+-]++(?>(?::[\w.+-]++)*))::(.*)")
_TARGET = re.compile(r"\.\. +(?:_([^:]*+):|\[([^\]]++)\])")
_BORDER = re.compile(r"\+[-=][-=+]*+\s*+$|=++(?>(?: ++=++)+)\s*+$")
_CODE = ("code", "code-block", "sourcecode", "doctest", "testcode", "ipython", "math", "raw", "parsed-literal")


def read(text: str) -> Parsed:
    return _Rst(text).parse(lines_of(text))


class _Rst(BlockReader):
    bullet = r"(?:[-*+•]|\(?(?:\d{1,4}|#)[.)])[ \t]+"

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.levels: dict[tuple[str, bool], int] = {}  # a style's level is its rank in order of first use

    def rules(self) -> Sequence[Rule]:
        return [self.heading, self.indented, self.explicit, self.table, self.doctest, self.list_]

    def heading(self, lines: Lines, at: int, outline: Outline) -> int | None:
        overlined = bool(_ADORNMENT.match(lines[at].text))
        title, last = at + overlined, at + overlined + 1
        under = _ADORNMENT.match(lines[last].text) if last < len(lines) and not lines[title].blank else None
        if overlined and (under or title == len(lines) or lines[title].blank):
            self.content.blank(lines[at].start, lines[at].end)
        if not under:
            return at + 1 if overlined and (title == len(lines) or lines[title].blank) else None
        self.content.blank(lines[last].start, lines[last].end)
        level = self.levels.setdefault((under[1], overlined), len(self.levels) + 1)
        outline.heading(level, lines[title].text, lines[at].first, lines[last].end)
        return last + 1

    def indented(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not lines[at].indent:
            return None
        end = indented_end(lines, at, 0)
        above = next((lines[i].text for i in range(at - 1, -1, -1) if not lines[i].blank), "")
        if above.rstrip().endswith("::"):
            self.code(lines[at:end], outline)
        else:
            for unit in self._body(lines[at:end]):
                outline.add(unit)
        return end

    def explicit(self, lines: Lines, at: int, outline: Outline) -> int | None:
        text = lines[at].text
        if text.rstrip() != ".." and not text.startswith(".. "):
            return None
        end = indented_end(lines, at + 1, 0)
        if directive := _DIRECTIVE.match(text):
            if directive[1] in _CODE:
                self.code(lines[at:end], outline)
                return end
            unit = spanning("directive", Role.RECORD, lines[at:end], label(" ".join(directive.groups())))
            unit.children = self._body(lines[self.paragraph_end(lines[at:end], 0) + at : end])
        elif target := _TARGET.match(text):
            unit = spanning("footnote" if target[2] else "link", Role.RECORD, lines[at:end], target[1] or target[2])
        else:
            unit = spanning("comment", Role.COMMENT, lines[at:end])
            self.content.blank(unit.start, unit.start + 2)
        outline.add(unit)
        return end

    def table(self, lines: Lines, at: int, outline: Outline) -> int | None:
        """Cells can span lines and columns, so a table is cut by line. Its borders are layout."""
        if not _BORDER.match(lines[at].text):
            return None
        end, rows = self.paragraph_end(lines, at), []
        for line in lines[at:end]:
            if _BORDER.match(line.text):
                self.content.blank(line.start, line.end)
            else:
                self.content.blank_all(r"\|", line.start, line.end)
                rows.append(Unit("line", Role.RECORD, line.first, line.end))
        outline.add(Unit("grid", Role.GROUP, lines[at].first, lines[end - 1].end, None, rows))
        return end

    def doctest(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not lines[at].text.startswith(">>>"):
            return None
        end = self.paragraph_end(lines, at)
        self.code(lines[at:end], outline)
        return end

    def _body(self, lines: Lines) -> list[Unit]:
        if next_filled(lines, 0) == len(lines):
            return []
        return self.blocks(dedent(lines, min(line.indent for line in lines if not line.blank)))
