"""Something stands twice."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from delegit.diff.changes import Change, Kind
from delegit.diff.match import text_key
from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, base_of

_LONG = {"prose": 40, "data": 40, "code": 150}  # words that no one repeats on purpose
_ENTRY = 6  # words that make an entry more than a stock line


def duplicated(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """An entry or a block was added that the file already has."""
    doc = file.after
    assert doc is not None
    added = [
        c
        for c in step.by_path.get(file.name, ())
        if c.is_insertion and rulings[c].ground is not Ground.FOLLOWS and not c.is_remnant
    ]
    if not added or step.instruction.asks_for("copies", file.name) or (base := base_of(step, file)) is None:
        return
    twins = _Twins(step, doc, base, rulings)
    for changes in grouped(added, lambda change: change.site).values():
        copies = [change for change in changes if twins.is_copy(change)]
        words = sum(len(change.new_words) for change in copies)
        is_all = len(copies) == len(changes)
        is_unasked = is_all and any(rulings[change].is_fault for change in copies)
        is_unasked = is_unasked or any(_is_stutter(c) and rulings[c].ground is not Ground.MENTIONED for c in copies)
        is_entry = any(twins.must_be_unique(change) for change in copies)
        if copies and (is_unasked or is_entry or words >= _LONG[doc.family] * (1 if is_all else 3)):
            more = f", with {len(copies) - 1} more" * (len(copies) > 1)
            label = copies[0].label if copies[0].kind is Kind.ADDED else f"a passage of {copies[0].label or 'the file'}"
            yield Sign("duplicated", f"{label} now stands twice{more}", changes=copies, unit=copies[0].label)


def _is_stutter(change: Change) -> bool:
    """Whether new lines of data or prose stand right beside their twin."""
    assert change.after is not None
    doc, lines = change.after.doc, change.new_text.strip()
    start, end = change.new_span
    around = doc.text[max(0, start - len(lines) - 20) : end + len(lines) + 20]
    may_be = doc.family != "code" and around.count(lines) > 1 and change.fills_lines and len(change.new_words) > 1
    return may_be and re.search(rf"(?m)^\s*{re.escape(lines)}[\s,]+{re.escape(lines)},?\s*$", around) is not None


class _Twins:
    def __init__(self, step: Comparison, doc: Document, base: Document, rulings: Rulings) -> None:
        self.step, self.doc, self.base, self.rulings = step, doc, base, rulings
        self._siblings: dict[Node, Counter[str]] = {}
        self._texts: list[str] = []

    def _count_among_siblings(self, node: Node) -> int:
        assert node.parent is not None
        return self._children(node.parent)[text_key(self.doc, node.unit)]

    def _children(self, parent: Node) -> Counter[str]:
        if parent not in self._siblings:
            self._siblings[parent] = Counter(text_key(parent.doc, unit) for unit in parent.unit.children)
        return self._siblings[parent]

    def is_copy(self, change: Change) -> bool:
        node = change.after
        if node is None or not change.new_words or (change.kind is Kind.ADDED and not change.whole):
            return False
        if change.kind is Kind.ADDED and node.parent is not None and self._count_among_siblings(node) > 1:
            return True
        is_unasked = self.rulings[change].is_fault and change.whole
        if is_unasked and self.base.path != self.doc.path and node.text in self.base.text:
            return True
        if change.kind is Kind.EDITED and _is_stutter(change):
            return True
        if node.unit.table is not None or len(change.new_words) < _ENTRY or node.is_bound:
            return False
        if change.kind is Kind.EDITED and self.doc.format == "gettext":  # a translation may keep what its source says
            return False
        if not self._texts:
            self._texts = [" ".join(doc.content.split()) for doc in (self.base, self.doc)]
        text = " ".join(self.doc.content[change.new[0].start : change.new[-1].end].split())
        return text in self._texts[0] and self._texts[1].count(text) > self._texts[0].count(text)

    def must_be_unique(self, change: Change) -> bool:
        """A definition, a key or a section beside its exact twin; or a record, in a file that had no twins."""
        node = change.node
        if change.kind is not Kind.ADDED or node.parent is None or self._count_among_siblings(node) < 2:
            return False
        if (node.is_definition and not node.is_local) or node.unit.kind in ("key", "section"):
            return True
        was = self.step.alignment.counterpart(node.parent.unit)
        had_no_twins = was is None or len(self._children(was)) == len(was.unit.children)
        is_inline = node.unit.kind == "element" and len(change.new_words) < 2 * _ENTRY and not node.unit.children
        is_entry = (
            node.role is Role.RECORD
            and not is_inline
            and self.doc.family != "code"
            and node.unit.kind not in ("code block", "link")
        )
        return is_entry and had_no_twins and (len(change.new_words) >= _ENTRY or not self.doc.ordered)
