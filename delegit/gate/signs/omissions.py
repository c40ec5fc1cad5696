"""What a model leaves behind when it stops short or skips."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from delegit.diff.changes import Change
from delegit.diff.lines import Line
from delegit.diff.nodes import Node, clip
from delegit.diff.patch import Patch
from delegit.formats.model import Document, Role, Unit
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Rulings
from delegit.gate.instruction import Stance, terms_of
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, base_of, error_if, is_in_comment, is_quoted, is_unexplained, unproven, writes
from delegit.gate.vocabulary import PLACEHOLDER_CUES, PLACEHOLDERS

_DOTS = r"(?<!\.)\.{3,4}(?!\.)|…"
_SMALL_LOSS = 3  # words
_NEAR = 4  # lines
_TAILS = (120, 24)  # characters by which the end of the result is found in the base


def cut_off(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """The file is empty, or stops in the middle of a line or a structure of the base."""
    doc, base = file.after, base_of(step, file)
    if doc is None or base is None or (file.before is None and doc.format != base.format):
        return
    lost = [c for c in step.by_path.get(base.path, ()) if c.before and not rulings[c].is_proof and c.missing]
    end, cuts = doc.extent[1], (clause for clause in step.instruction.orders if clause.stance is Stance.REMOVES)
    if not lost or (not end and any(c.names_path(doc.path) and c.objects <= terms_of(doc.path) for c in cuts)):
        return
    text = doc.text[max(0, end - 200) : end]
    tails = (text[-length:].rstrip("\ufffd") for length in _TAILS)
    if (tail := next((tail for tail in tails if tail in base.text), None)) is None:
        return
    at = base.text.rfind(tail) + len(tail) if text else 0
    lost = [change for change in lost if change.old_span[1] >= at]
    stops_in_line = base.text[at : at + 200].partition("\n")[0].strip() and (doc.text[-1:] != "\n" or len(lost) > 1)
    is_cut = not text or stops_in_line or (doc.errors and not base.errors)
    if not lost or not is_cut:
        return
    rest = base.text[at:]
    is_likely = len(tail) > _TAILS[1] or not text or 2 * sum(len(c.missing) for c in lost) > max(20, len(rest.split()))
    if is_likely and rest.strip()[-40:] not in text:
        lines = rest.count("\n")
        message = f"the file is cut off after '{_ending(tail)}'; {lines} more lines stood there"
        fragment = [c for c in unproven(step, file, rulings) if c.new_span[1] >= end and c not in lost]
        patches = [Patch(base.path, at, len(base.text), file.path, end, len(doc.text))] if file.before else None
        yield Sign("truncated", message if text else "the file was emptied", end, lost + fragment, patches)


def _ending(text: str) -> str:
    return "…" + clip(text.rpartition("\n")[2][-40:], 40)


def placeholders(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A remark such as "... rest unchanged" stands where the rest was, or where new content should be."""
    doc, base = file.after, base_of(step, file)
    if doc is None or base is None:
        return
    remarks = [line for line in step.new_lines(file) if _is_placeholder(doc, line)]
    if not remarks or len(remarks) <= sum(_is_placeholder(base, line) for line in step.lost_lines(file) if file.before):
        return  # none, or the base's own, reworded
    losses = _Places(doc, [c for c in step.by_path.get(base.path, ()) if c.before and c.old_words])
    additions = _Places(doc, [change for change in step.by_path.get(file.name, ()) if not change.before])
    for line in remarks:
        is_worded = re.search(PLACEHOLDERS, line.text) is not None
        near = [
            change
            for change in losses.beside(line)
            if (is_worded and change.is_deletion) or not rulings[change].is_proof
        ]
        went, came = sum(len(change.missing) for change in near), sum(len(change.fresh) for change in near)
        own = [change for change in additions.beside(line) if writes(change, line)]
        shown = clip(line.text, 60)
        if went >= _SMALL_LOSS and (is_worded or (went > 3 * came and any(is_unexplained(rulings[c]) for c in near))):
            yield Sign("placeholder", f"'{shown}' stands where {went} words were", line.span[0], near + own)
        elif is_worded and re.search(_DOTS, line.text) and line.text.strip() not in step.instruction.text:
            is_all_the_work = len(step.changes) == 1 and own and own[0].new_text.strip() == line.text.strip()
            severity = error_if(is_all_the_work or (own and all(rulings[change].is_fault for change in own)))
            yield Sign(
                "placeholder", f"'{shown}' stands for content that is not there", line.span[0], own, severity=severity
            )


def _is_placeholder(doc: Document, line: Line) -> bool:
    """Bare dots, or an aside in the usual words; not a sentence or a statement that happens to have them."""
    text = line.text.strip()
    if len(text) > 200 or not any(map(text.casefold().__contains__, PLACEHOLDER_CUES)):
        return False
    if is_quoted(doc, line) or (
        not re.search(rf"^\W{{0,6}}(?:{_DOTS})\W{{0,6}}$", text) and not re.search(PLACEHOLDERS, text)
    ):
        return False
    if is_in_comment(doc, line) or re.match(rf"\W*(?:{_DOTS})(?:\W|$)|\{{?/[/*]", text):
        return True
    return doc.family != "code" and (text[0] in "([<#;%*_" or (len(text.split()) <= 8 and not text[0].islower()))


class _Places:
    """Changes by their site, and by the lines of the result that they cover. None stands for having no place."""

    def __init__(self, doc: Document, changes: list[Change]) -> None:
        self._root, self._changes = Node(doc, doc.root), changes
        self._indexes: dict[Unit | int | None, list[int]] = defaultdict(list)
        for index, change in enumerate(changes):
            first, last = map(doc.line_of, change.new_span)
            lines = range(first, last + 1) if change.place is doc else ()
            for key in (change.site if change.place else None, *lines):
                self._indexes[key].append(index)

    def beside(self, line: Line) -> list[Change]:
        """Those whose place is within a few lines of this one, or in the unit that holds it."""
        number = self._root.doc.line_of(line.span[0])
        holders = (node.unit for node in self._root.at(line.span[1] - 1).lineage() if node.role is not Role.GROUP)
        keys = (None, *holders, *range(number - _NEAR, number + _NEAR + 1))
        return [self._changes[i] for i in sorted({i for key in keys for i in self._indexes.get(key, ())})]
