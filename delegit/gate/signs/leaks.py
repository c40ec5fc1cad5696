"""Part of a model's reply, and not of the file: a fence, a greeting, an edit marker, line numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from delegit.diff.lines import Line
from delegit.diff.nodes import clip
from delegit.diff.patch import Patch
from delegit.formats.model import Document
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, is_in_comment, is_quoted, writes
from delegit.gate.vocabulary import CHATTER

_FENCE = "```"
_MARKERS = (
    r"(?:<{7}|>{7})(?: \S.*)?$|<{4,} ?(?:SEARCH|ORIGINAL)\b|>{4,} ?(?:REPLACE|UPDATED)\b|@@ -\d+(?:,\d+)? \+\d+.* @@"
    r"|\*\*\* (?:Begin Patch|End Patch|Update File)"
    r"|</?(?:new_file|new_code|original_code|file_content|code_block|think)>$"
)
_GUTTER = r"^\s*(\d{1,9})(?:: ?|\t| ?[|→│])"
_GUTTER_LINES = 6
_QUOTED_FILE = 300  # characters; a shorter new Markdown file may well be one code block

Finder = Callable[[Document, str, list[Line]], list[Line]]
"""Given the result, the text of the base and the new lines, the lines that leaked."""


def leaked(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """All that leaked into one file is one fault."""
    doc = file.after
    if doc is None or doc.extracted or not (lines := step.new_lines(file)):
        return
    base = file.before.text if file.before else ""
    finders = [
        (what, find)
        for what, find in _FINDERS
        if find is not _gutter or not step.instruction.asks_for("numbering", file.name)
    ]
    found = [(what, line) for what, find in finders for line in find(doc, base, lines)]
    if found := [(what, line) for what, line in found if line.text.strip() not in step.instruction.text]:
        what, first = found[0]
        changes = step.by_path.get(file.name, ())
        own = [
            c for c in changes if c.is_insertion and (what == "a gutter" or any(writes(c, x) for _, x in found[:50]))
        ]
        if doc.family == "prose" and what == "a code fence":  # which makes one code block of every section
            own = [change for change in changes if not rulings[change].is_proof]
        patches = [_removal(doc, line) for line in sorted({line for _, line in found}, key=lambda line: line.span)]
        message = f"{what} got into the file: {clip(first.text, 60)}"
        yield Sign("leaked", message, first.span[0], own, () if what == "a gutter" else patches)


def _removal(doc: Document, line: Line) -> Patch:
    start, end = line.span
    ends = re.compile(r"\n?" if start else r"\n*").match(doc.text, end)
    return Patch(None, 0, 0, doc.path, start, ends.end() if ends else end)


def _edges(doc: Document, lines: list[Line]) -> list[Line]:
    """Those of the lines that open or close the file."""
    ends = dict.fromkeys((lines[0], lines[-1]))
    return [line for line in ends if line.span[0] <= doc.extent[0] or line.span[1] >= doc.extent[1]]


def _chat(doc: Document, base: str, lines: list[Line]) -> list[Line]:
    return [line for line in _edges(doc, lines) if re.search(CHATTER, line.text.strip())]


def _fences(doc: Document, base: str, lines: list[Line]) -> list[Line]:
    """In prose, a fence around the whole file. Elsewhere, any fence outside a string or a comment."""
    fences = [line for line in lines if line.text.startswith(_FENCE)]
    if not fences:
        return []
    if doc.family != "prose":
        is_usual = f"\n{_FENCE}" in base
        return [] if is_usual else [x for x in fences if not is_quoted(doc, x) and not is_in_comment(doc, x)]
    edges = _edges(doc, fences)
    is_wrapped = len(edges) == 2 and re.fullmatch(r"```[\w+-]*", edges[0].text.strip())
    is_new = doc.text.count(_FENCE) >= base.count(_FENCE) + 2
    return edges if is_wrapped and is_new and (base or len(doc.text) > _QUOTED_FILE) else []


def _markers(doc: Document, base: str, lines: list[Line]) -> list[Line]:
    if doc.path.endswith((".patch", ".diff", ".rej")):
        return []
    marked = [line for line in lines if line.text.lstrip()[:1] in "<>@*=" and not is_quoted(doc, line)]
    found = [line for line in marked if re.match(_MARKERS, line.text.strip())]
    dividers = (line for line in marked if (found or doc.family == "code") and re.fullmatch(r"={4,}", line.text))
    return found + [line for line in dividers if not is_in_comment(doc, line) and line.text not in base]


def _gutter(doc: Document, base: str, lines: list[Line]) -> list[Line]:
    """Lines of the base, each behind the next number."""
    run: list[Line] = []
    previous = -2
    for line in lines[:2000] if base else ():
        found = re.match(_GUTTER, line.text) if line.text.lstrip()[:1].isdigit() else None
        number = int(found[1]) if found else -2
        run = [*run, line] if number == previous + 1 else [line]
        previous = number
        if len(run) == _GUTTER_LINES:
            bare = (re.sub(_GUTTER, "", each.text).strip() for each in run)
            if 2 * sum(len(text) > 3 and text in base for text in bare) >= _GUTTER_LINES and run[0].text not in base:
                return run[:1]
    return []


_FINDERS: tuple[tuple[str, Finder], ...] = (
    ("chat text", _chat),
    ("a code fence", _fences),
    ("an edit marker", _markers),
    ("a gutter", _gutter),
)
