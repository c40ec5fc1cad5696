"""LaTeX: the preamble, sections, environments, items, table rows and comments."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from delegit.formats.cutting import lines_of, place_comments, trim
from delegit.formats.model import Parsed, Role, Span, Unit
from delegit.formats.prose.blocks import BlockReader, Lines, Rule, spanning
from delegit.formats.prose.outline import Outline

_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection")
_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|alltt|comment"
_SECTION = re.compile(rf"\s*+\\({'|'.join(_LEVELS)})\*?(?:\[[^\]]*+\])?\{{((?>(?:[^{{}}]++|\{{[^{{}}]*+\}})*))")
_BEGIN = re.compile(r"\s*+\\begin\{([\w*]++)\}")
_ITEM = re.compile(r"\s*+\\(?:bib)?item\b")
_BOUNDARY = re.compile(r"\s*+\\(?:begin\{|end\{|(?:bib)?item\b)")
_PREAMBLE = re.compile(r"\\(?:documentclass|usepackage|RequirePackage|(?:re)?newcommand|(?:begin|end)\{document\})")
_MARKS = (
    rf"\\begin\{{(?P<verbatim>{_VERBATIM})\}}[\s\S]*?(?:\\end\{{(?P=verbatim)\}}|\Z)"
    r"|\\begin\{(?P<begin>[\w*]++)\}|\\end\{(?P<end>[\w*]++)\}|\\(?:url|href)\{[^{}\n]*+|\\.|(?P<comment>%++).*"
)
_WHOLE = r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath|tikzpicture)\*?"
_ROWS = r"(?:tabular[xy]?|longtable|array)\*?"


def read(text: str) -> Parsed:
    reader = _Latex(text)
    parsed = reader.parse(lines_of(text))
    return parsed._replace(units=place_comments(parsed.units, reader.comments, text))


class _Latex(BlockReader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.comments: list[Span] = []
        self.ends: dict[int, int] = {}  # from where an environment begins to where it ends
        opened: dict[str, list[int]] = {}
        for mark in re.finditer(_MARKS, text):
            if mark["verbatim"]:
                self.ends[mark.start()] = mark.end()
            elif mark["begin"]:
                opened.setdefault(mark["begin"], []).append(mark.start())
            elif opened.get(mark["end"]):
                self.ends[opened[mark["end"]].pop()] = mark.end()
            elif mark["comment"]:
                self.content.blank(*mark.span("comment"))
                self.comments.append(trim(text, *mark.span()))

    def rules(self) -> Sequence[Rule]:
        return [self.comment, self.preamble, self.section, self.environment, self.item]

    def interrupts(self, lines: Lines, at: int) -> bool:
        return any(pattern.match(lines[at].text) for pattern in (_BOUNDARY, _SECTION, _PREAMBLE))

    def comment(self, lines: Lines, at: int, outline: Outline) -> int | None:
        """Comments are placed afterwards, since they can stand anywhere."""
        return at + 1 if lines[at].text.lstrip().startswith("%") else None

    def preamble(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not _PREAMBLE.match(lines[at].text):
            return None
        frames = "{document}" in lines[at].text
        end = at + 1 if frames else self.paragraph_end(lines, at)
        if frames:
            outline.close(0)
        outline.add(spanning("preamble", Role.HEADER, lines[at:end]))
        return end

    def section(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not (match := _SECTION.match(lines[at].text)):
            return None
        end = at + 1 + (at + 1 < len(lines) and lines[at + 1].text.lstrip().startswith("\\label"))
        outline.heading(_LEVELS.index(match[1]) + 1, match[2], lines[at].first, lines[end - 1].end)
        return end

    def environment(self, lines: Lines, at: int, outline: Outline) -> int | None:
        match = _BEGIN.match(lines[at].text)
        if not match or lines[at].first not in self.ends:
            return None
        end, name = self._past_environment(lines, at), match[1]
        if re.fullmatch(_VERBATIM, name):
            self.code(lines[at:end], outline)
            return end
        unit, body = spanning("environment", Role.RECORD, lines[at:end], name), lines[at + 1 : end - 1]
        if re.fullmatch(_ROWS, name):
            unit.children = [Unit("line", Role.RECORD, line.first, line.end) for line in body if _has_text(line.text)]
        elif not re.fullmatch(_WHOLE, name):
            unit.children = self.blocks(body)
        if any(child.kind in ("item", "line") for child in unit.children):
            unit.role = Role.GROUP
        outline.add(unit)
        return end

    def item(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not _ITEM.match(lines[at].text):
            return None
        own = end = self.paragraph_end(lines, at)
        while end < len(lines) and not _ITEM.match(lines[end].text):
            end = self._past_environment(lines, end) if lines[end].first in self.ends else end + 1
        unit = spanning("item", Role.RECORD, lines[at:end])
        unit.children = self.blocks(lines[own:end])
        outline.add(unit)
        return end

    def _past_environment(self, lines: Lines, at: int) -> int:
        return bisect_right(lines, self.ends[lines[at].first] - 1, at + 1, key=lambda line: line.start)


def _has_text(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "%")
