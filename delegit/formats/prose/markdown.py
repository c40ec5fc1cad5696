"""Markdown and MDX: CommonMark's blocks, pipe tables, front matter and indented admonitions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from delegit.formats.cutting import Content, lines_of, trim
from delegit.formats.model import Parsed, Role, Span, Table, Unit
from delegit.formats.prose.blocks import BlockReader, Lines, Rule, dedent, indented_end, spanning
from delegit.formats.prose.outline import Outline

_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]|$)")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-{2,})[ \t]*$")
_BREAK = re.compile(r" {0,3}([-*_])(?>(?:[ \t]*+\1){2,})[ \t]*$")
_QUOTE = re.compile(r" {0,3}> ?")
_DEFINITION = re.compile(r" {0,3}\[([^\]]+)\]:(?:\s|$|<|http)")
_INTERRUPTION = re.compile(r" {0,3}(?:>|<!--|(?:[-*+]|1[.)])[ \t]+\S)")
_IDLE_ESCAPE = r"`[^`\n]*+`|\$[^$\n]*+\$|(?<=[^\W_])(\\_)(?=[^\W_])"  # inside a word, _ starts no emphasis
_TABLE_RULE = re.compile(r"(?=.*\|)[ \t|:]*+-[ \t|:-]*+$")


def read(text: str) -> Parsed:
    parsed = _Markdown(text).parse(lines_of(text))
    if "\\_" not in text:
        return parsed
    content, at = Content(parsed.content or text), 0
    for start, end in (*parsed.literals, (len(text), len(text))):
        for found in re.compile(_IDLE_ESCAPE).finditer(text, at, start):
            if found[1]:
                content.put(*found.span(), "_")
        at = end
    return parsed._replace(content=content.build())


class _Markdown(BlockReader):
    def rules(self) -> Sequence[Rule]:
        leaves = [self.front_matter, self.fence, self.indented, self.heading, self.rule, self.comment]
        return [*leaves, self.quote, self.list_, self.table, self.definition, self.admonition]

    def interrupts(self, lines: Lines, at: int) -> bool:
        text = lines[at].text
        if "|" in text and _starts_table(lines, at):
            return True
        return not text[0].isalpha() and any(
            p.match(text) for p in (_INTERRUPTION, _FENCE, _HEADING, _UNDERLINE, _BREAK)
        )

    def front_matter(self, lines: Lines, at: int, outline: Outline) -> int | None:
        mark = lines[at].text.rstrip()
        if lines[at].start or mark not in ("---", "+++"):
            return None
        end = next((i for i in range(1, len(lines)) if lines[i].text.rstrip() in (mark, "...")), None)
        if end is None:
            return None
        unit = spanning("front matter", Role.HEADER, lines[: end + 1])
        keys = re.compile(r"(?m)^([\w.-]++) *+[:=].*(?>(?:\n[ \t-].*)*)").finditer(self.text, 0, lines[end].start - 1)
        unit.children = [Unit("key", Role.FIELD, *trim(self.text, *key.span()), key[1]) for key in keys]
        for line in lines[0], lines[end]:
            self.content.blank(line.start, line.end)
        outline.add(unit)
        return end + 1

    def fence(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not (opening := _FENCE.match(lines[at].text)):
            return None
        mark, deepest = opening[1], lines[at].indent + 3
        for end in range(at + 1, len(lines)):
            text = lines[end].text.strip()
            if text.startswith(mark) and not text.strip(mark[0]) and lines[end].indent <= deepest:
                break
        else:
            end = len(lines)
            if self.depth == 1:  # in a list or a quote, a fence ends with its container
                self.errors.append(lines[at].first)
        self.code(lines[at : end + 1], outline)
        return end + 1

    def indented(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if lines[at].indent < 4 or self.match_bullet(lines[at].text) or lines[at].text.lstrip().startswith("<"):
            return None
        end = indented_end(lines, at, 3)
        self.code(lines[at:end], outline)
        return end

    def heading(self, lines: Lines, at: int, outline: Outline) -> int | None:
        line = lines[at]
        if not (marks := _HEADING.match(line.text)):
            return None
        title = line.text[marks.end() :].rstrip()
        if title.rstrip("#").endswith(" "):
            title = title.rstrip("#")
            self.content.blank(line.start + marks.end() + len(title), line.end)
        self.content.blank(line.first, line.start + marks.end(1))
        outline.heading(len(marks[1]), title, line.first, line.end)
        return at + 1

    def paragraph(self, lines: Lines, at: int, outline: Outline) -> int:
        end = self.paragraph_end(lines, at)
        if end == len(lines) or not _UNDERLINE.match(lines[end].text):
            outline.add(spanning("paragraph", Role.RECORD, lines[at:end]))
            return end
        self.content.blank(lines[end].first, lines[end].end)
        title = " ".join(line.text for line in lines[at:end])
        outline.heading(1 if "=" in lines[end].text else 2, title, lines[at].first, lines[end].end)
        return end + 1

    def rule(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not _BREAK.match(lines[at].text):
            return None
        self.content.blank(lines[at].first, lines[at].end)
        return at + 1

    def comment(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not lines[at].text.lstrip().startswith("<!--"):
            return None
        end = next((i + 1 for i in range(at, len(lines)) if "-->" in lines[i].text), len(lines))
        alone = lines[end - 1].text.rstrip().endswith("-->")
        unit = spanning(*(("comment", Role.COMMENT) if alone else ("paragraph", Role.RECORD)), lines[at:end])
        self.content.blank_all("<!--|-->", unit.start, unit.end)
        outline.add(unit)
        return end

    def quote(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not _QUOTE.match(lines[at].text):
            return None
        inner = []
        while at < len(lines) and not lines[at].blank:
            if marker := _QUOTE.match(lines[at].text):
                self.content.blank(lines[at].first, lines[at].first + 1)
            elif self.interrupts(lines, at):
                break
            inner.append(lines[at].after(marker.end() if marker else 0))
            at += 1
        for unit in self.blocks(inner):
            outline.add(unit)
        return at

    def table(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not _starts_table(lines, at):
            return None
        end = at + 2
        while end < len(lines) and "|" in lines[end].text and not _HEADING.match(lines[end].text):
            end += 1
        table = Table((), partial(_cells, self.text))
        rows = [Unit("row", Role.RECORD, line.first, line.end, None, (), table) for line in lines[at:end]]
        rule = rows.pop(1)
        rows[0].kind, rows[0].role = "header", Role.HEADER
        table.columns = tuple(self.text[a:b].replace("\\|", "|") for a, b in table.cells(rows[0]))
        self.content.blank(rule.start, rule.end)
        for row in rows:
            written = self.text[row.start : row.end]
            self.content.put(row.start, row.end, "|\0".join(part.replace("|", " ") for part in written.split("\\|")))
        outline.add(Unit("table", Role.GROUP, rows[0].start, lines[end - 1].end, None, rows))
        return end

    def definition(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not (match := _DEFINITION.match(lines[at].text)):
            return None
        end = at + 1
        while end < len(lines) and not (lines[end].blank or _DEFINITION.match(lines[end].text)):
            if self.interrupts(lines, end):
                break
            end += 1
        outline.add(spanning("footnote" if match[1][0] == "^" else "link", Role.RECORD, lines[at:end], match[1]))
        return end

    def admonition(self, lines: Lines, at: int, outline: Outline) -> int | None:
        if not lines[at].text.startswith(("!!! ", "??? ", "???+ ", '=== "')):
            return None
        end = indented_end(lines, at + 1, 1)
        unit = spanning("admonition", Role.RECORD, lines[at:end])
        unit.children = self.blocks(dedent(lines[at + 1 : end], 4))
        outline.add(unit)
        return end


def _starts_table(lines: Lines, at: int) -> bool:
    return "|" in lines[at].text and at + 1 < len(lines) and bool(_TABLE_RULE.match(lines[at + 1].text))


def _cells(text: str, row: Unit) -> list[Span]:
    bars = [bar.start() for bar in re.compile(r"(?<!\\)\|").finditer(text, row.start, row.end)]
    edges = sorted({row.start - (text[row.start] != "|"), *bars, row.end - (row.end - 1 in bars[-1:])})
    return [trim(text, edges[i] + 1, edges[i + 1]) for i in range(len(edges) - 1)]
