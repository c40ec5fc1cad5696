"""What a model leaves behind when it skips, stops short, or talks."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from delegit.formats.model import Document, Role
from delegit.gate.changes import Change
from delegit.gate.lines import Line
from delegit.gate.nodes import Node, clip
from delegit.gate.reading import Touched
from delegit.gate.report import Patch
from delegit.gate.signs.sign import Sign
from delegit.gate.step import Step
from delegit.gate.vocabulary import CHATTER, PLACEHOLDERS, Action

_ELLIPSIS = r"^\W{0,6}(?:\.\.\.|…)\W{0,6}$"
_MARKERS = (
    r"^(?:<{7}|>{7})(?: \S.*)?$|^<{4,} ?(?:SEARCH|ORIGINAL)\b|^>{4,} ?(?:REPLACE|UPDATED)\b|^@@ -\d+(?:,\d+)? \+\d+.* @@"
    r"|^\*\*\* (?:Begin Patch|End Patch|Update File)|^</?(?:new_file|new_code|original_code|file_content|code_block|think)>$"
)
_DIVIDER = r"^={4,}$"
_GUTTER = r"^\s*(\d+)(?:: ?|\t| ?[|→│])"
_FENCED_FORMATS = ("markdown", "mdx", "ipynb", "notebook")
_SMALL_LOSS = 3  # words


def cut_off(step: Step, file: Touched) -> Iterator[Sign]:
    """The file is empty, or stops in the middle of a line of the base."""
    assert file.after is not None
    source = file.before or step.sources.get(file.name)
    text = file.after.text.rstrip()
    losses = [change for change in step.by_path.get(source.path, ()) if change.before] if source else []
    lost = [change for change in losses if change.reason in (None, "open-ended") and change.missing]
    if source is None or not lost:
        return
    if not text and file.before is not None:
        yield Sign(
            "truncated",
            "the file was emptied",
            0,
            lost,
            [Patch(source.path, 0, len(source.text), file.path, 0, len(file.after.text))],
        )
        return
    tail = text[-120:].rstrip("\ufffd")
    at = source.text.rfind(tail) + len(tail)
    rest_of_line = source.text[at : at + 200].partition("\n")[0].strip() if at >= len(tail) else ""
    is_broken = bool(file.after.errors) and not source.errors and at >= len(tail) and bool(source.text[at:].strip())
    lost = [change for change in lost if change.old_span[1] >= at]
    is_unfinished = bool(rest_of_line) and (not file.after.text.endswith("\n") or len(lost) > 1)
    if lost and (is_unfinished or is_broken) and source.text[at:].strip()[-40:] not in text[-200:]:
        lines = source.text.count("\n", at)
        patch = Patch(source.path, at, len(source.text), file.path, len(text), len(file.after.text))
        message = f"the file is cut off after '{clip(text[-40:], 40)}'; {lines} more lines stood there"
        ending = [
            c for c in step.by_path[file.name] if c.reason is None and c.new_span[1] >= len(text) and c not in lost
        ]
        yield Sign("truncated", message, len(text), lost + ending, [patch] if file.before else None)


def placeholders(step: Step, file: Touched) -> Iterator[Sign]:
    """ "... rest unchanged" stands where the rest was. Without a loss beside it, it is only a remark."""
    doc = file.after
    assert doc is not None
    source = file.before or step.sources.get(file.name)
    losses = [c for c in step.by_path.get(source.path, ()) if c.before and c.old_words] if source else []
    if source is None:
        return
    remarks = [
        line
        for line in step.new_lines(file)
        if len(line.text) < 200
        and (re.search(PLACEHOLDERS, line.text) or re.search(_ELLIPSIS, line.text))
        and (_is_remark(doc, line) or not line.text.strip(". …"))
        and not _is_quoted(doc, line)
    ]
    for line in remarks:
        near = _beside(doc, line, losses)
        unasked = [
            c
            for c in near
            if c.reason in (None, "open-ended", "consequential")
            or (len(remarks) == 1 and c.reason == "requested" and re.search(PLACEHOLDERS, line.text))
        ]
        went, came = sum(len(c.missing) for c in unasked), sum(len(c.fresh) for c in unasked)
        is_bare = not re.search(PLACEHOLDERS, line.text)
        if went >= _SMALL_LOSS and (not is_bare or (went > 3 * came and any(c.reason is None for c in near))):
            own = [c for c in step.by_path[file.name] if c.before is None and _overlaps(c, line)]
            yield Sign(
                "placeholder", f"'{clip(line.text, 60)}' stands where {went} words were", line.span[0], unasked + own
            )

        elif not is_bare and re.search(r"\.\.\.|…", line.text) and line.text.strip() not in step.request.text:
            own = [c for c in step.by_path.get(file.name, ()) if c.before is None and _overlaps(c, line)]
            is_work = step.request.is_narrow and step.request.is_terse
            message = f"'{clip(line.text, 60)}' stands for content that is not there"
            yield Sign("placeholder", message, line.span[0], own, severity="error" if is_work else "warning")


def _is_remark(doc: Document, line: Line) -> bool:
    """Whether a line is an aside, and not a sentence or a statement that happens to have such words."""
    text = line.text.strip()
    if Node(doc, doc.root).at(line.span[1] - 1).role is Role.COMMENT or re.match(r"\W*(?:\.\.\.|…)\W|\{?/[/*]", text):
        return True
    return doc.family != "code" and (text[0] in "([<#;%*_" or len(text.split()) <= 8)


def _is_quoted(doc: Document, line: Line) -> bool:
    index = bisect_right(doc.literals, (line.span[1] - 1, len(doc.text))) - 1
    return (
        index >= 0
        and doc.literals[index][1] > line.span[1] - (doc.family == "code") * 3
        and doc.literals[index][0] < line.span[0]
    )


def _overlaps(change: Change, line: Line) -> bool:
    return change.new_span[0] <= line.span[1] and line.span[0] <= change.new_span[1]


def _beside(doc: Document, line: Line, losses: list[Change]) -> list[Change]:
    """The losses whose place is within a few lines of this one, or in the unit that holds it."""
    number = doc.line_of(line.span[0])
    holder = Node(doc, doc.root).at(line.span[1] - 1)
    units = {node.unit for node in holder.lineage() if node.role is not Role.GROUP}
    return [
        change
        for change in losses
        if change.site in units
        or change.place is None
        or (
            change.place is doc and doc.line_of(change.new_span[0]) - 4 <= number <= doc.line_of(change.new_span[1]) + 4
        )
    ]


def leaked(step: Step, file: Touched) -> Iterator[Sign]:
    """Part of the reply, and not of the file: a fence, a greeting, an edit marker, line numbers."""
    doc = file.after
    assert doc is not None
    lines = step.new_lines(file)
    found = list(_leaks(step, file, lines)) if lines else []
    if found:
        what, first = found[0]
        spans = sorted({line.span for _, line in found})
        own = [
            c
            for c in step.by_path.get(file.name, ())
            if c.is_insertion and any(_overlaps(c, line) for _, line in found[:50])
        ]
        patches = [Patch(None, 0, 0, file.path, start, _past_blank_lines(doc, start, end)) for start, end in spans]
        yield Sign(
            "leaked",
            f"{what} got into the file: {clip(first.text, 60)}",
            first.span[0],
            own,
            () if what == "a gutter" else patches,
        )


def _past_blank_lines(doc: Document, start: int, end: int) -> int:
    blank = re.compile(r"\n*" if start == 0 else r"\n?").match(doc.text, end)
    return blank.end() if blank else end


def _leaks(step: Step, file: Touched, lines: list[Line]) -> Iterator[tuple[str, Line]]:
    doc = file.after
    assert doc is not None
    first, last = len(doc.text) - len(doc.text.lstrip()), len(doc.text.rstrip())
    is_patch = file.name.endswith((".patch", ".diff", ".rej"))
    takes_fences = doc.format in _FENCED_FORMATS or (
        doc.family == "prose" and "```" in (file.before.text if file.before else "")
    )
    is_wrapped = doc.text.startswith("```", first) and doc.text.endswith("```", 0, last) and lines[0].span[0] <= first
    is_wrapped = is_wrapped and doc.text.count("```") >= 2 + (file.before.text.count("```") if file.before else 0)
    is_wrapped = is_wrapped and re.match(r"```[\w+-]*\n", doc.text[first : first + 40]) is not None
    for line in lines:
        text, is_edge = line.text.strip(), line.span[0] <= first or line.span[1] >= last
        if (
            text.startswith("```")
            and is_edge
            and is_wrapped
            and (not takes_fences or len(doc.text) > 300 or file.before)
        ):
            yield "a code fence", line
        elif is_edge and re.search(CHATTER, text) and text not in step.request.text:
            yield "chat text", line
        elif text[:1] in "`<>@*=" and not is_patch and not _is_quoted(doc, line):
            holder = Node(doc, doc.root).at(line.span[1] - 1)
            if re.match(_MARKERS, text) or (
                doc.family == "code" and re.match(_DIVIDER, line.text) and holder.role is not Role.COMMENT
            ):
                yield "an edit marker", line
            elif (
                line.text.startswith("```")
                and not takes_fences
                and holder.role is not Role.COMMENT
                and doc.family != "prose"
                and "\n```" not in (file.before.text if file.before else "")
            ):
                yield "a code fence", line
    if not step.request.asking(Action.ADD) or not step.request.speaks_of("numbering"):
        yield from _gutter(file, lines)


def _gutter(file: Touched, lines: list[Line]) -> Iterator[tuple[str, Line]]:
    """Lines of the base, each behind the next number."""
    run: list[Line] = []
    previous = -2
    for line in lines if file.before else ():
        found = re.match(_GUTTER, line.text) if line.text.lstrip()[:1].isdigit() else None
        number = int(found[1][:9]) if found else -2
        run = [*run[-5:], line] if number == previous + 1 else [line]
        previous = number
        if len(run) == 6 and file.before:
            bare = [re.sub(_GUTTER, "", each.text).strip() for each in run]
            if sum(len(text) > 3 and text in file.before.text for text in bare) >= 3:
                yield "a gutter", run[0]
                return
