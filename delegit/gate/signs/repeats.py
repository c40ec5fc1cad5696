"""Something stands twice, or was left standing where all its like were changed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from delegit.formats.model import Document, Role
from delegit.formats.tokens import as_number, text_values
from delegit.gate.changes import Change, Kind
from delegit.gate.match import text_key
from delegit.gate.naming import folded
from delegit.gate.nodes import Node, clip
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, base_of, error_if
from delegit.gate.step import Step, grouped
from delegit.gate.tables import cells_of
from delegit.gate.vocabulary import Action

_LONG = {"prose": 40, "data": 40, "code": 150}  # words that no one repeats on purpose
_ENTRY = 6  # words that make an entry more than a stock line


def duplicated(step: Step, file: Touched) -> Iterator[Sign]:
    """An entry or a block was added that the file already has."""
    doc = file.after
    assert doc is not None
    added = [c for c in step.by_path.get(file.name, ()) if c.is_insertion and c.reason != "consequential"]
    if not added or step.request.asking(Action.COPY) or (base := base_of(step, file)) is None:
        return
    twins = _Twins(step, doc, base)
    for changes in grouped(added, lambda change: change.site).values():
        copies = [change for change in changes if twins.is_copy(change)]
        words = sum(len(change.new_words) for change in copies)
        is_all = len(copies) == len(changes)
        is_unasked = is_all and any(change.reason is None for change in copies)
        is_unasked = is_unasked or ((is_all or doc.family == "data") and _is_beside_the_point(step, copies))
        is_entry = any(twins.must_be_unique(change) for change in copies)
        if doc.family == "data" and step.request.asking(Action.TRANSLATE) and not is_entry:
            continue  # a translation repeats the code and the names in its source
        if copies and (is_unasked or is_entry or words >= _LONG[doc.family] * (1 if is_all else 3)):
            more = f", with {len(copies) - 1} more" * (len(copies) > 1)
            label = copies[0].label if copies[0].kind is Kind.ADDED else f"a passage of {copies[0].label or 'the file'}"
            yield Sign("duplicated", f"{label} now stands twice{more}", changes=copies, unit=copies[0].label)


def _is_beside_the_point(step: Step, copies: list[Change]) -> bool:
    """One named thing was to be added, it was, and this is not it."""
    clauses = step.request.clauses
    if len(clauses) != 1 or not clauses[0].points_at_one or not clauses[0].has_found:
        return False
    names = {name for phrase in clauses[0].objects for name in phrase.names}
    is_there = any(names & {w.casefold() for w in c.new_words} for c in step.changes if c.is_insertion)
    return is_there and not any(word.casefold() in names for change in copies for word in change.new_words)


class _Twins:
    def __init__(self, step: Step, doc: Document, base: Document) -> None:
        self.step, self.doc, self.base = step, doc, base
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
        if change.reason is None and change.whole and self.base.path != self.doc.path and node.text in self.base.text:
            return True
        if node.unit.table is not None or len(change.new_words) < _ENTRY or node.is_bound:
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


def rate_not_applied(step: Step, file: Touched) -> Iterator[Sign]:
    """A rate was applied to all of a column but a few cells."""
    doc = file.after
    assert doc is not None
    changes = [change for change in step.by_path.get(file.name, ()) if change.kind is Kind.EDITED]
    computed = [c for c in changes if c.column and c.why.startswith(("multiplied", "shifted"))]
    for name, done in grouped(computed, lambda change: change.column).items():
        row = done[0].after
        assert row is not None and row.parent is not None
        if row.unit.table is None or name not in row.unit.table.columns:
            continue
        index, touched = row.unit.table.columns.index(name), {c.site for c in changes if c.column == name}
        smallest = min(as_number(c.old_words[0]) or 0 for c in done)
        rest = (u for u in row.parent.unit.children if u not in touched and u in step.alignment.partner)
        cells = ((unit, "".join(cells_of(doc, unit)[index : index + 1]).lstrip("-").replace(",", ".")) for unit in rest)
        missed = [(unit, cell) for unit, cell in cells if cell and (as_number(cell) or 0) >= smallest > 0]
        for unit, cell in missed if len(missed) <= len(done) / 20 else ():
            label = f"{row.parent.child(unit).label}, column {name}"
            yield Sign("altered", f"{label}: still {cell}; the other values were {done[0].why}", unit.start, unit=label)


def rename_not_finished(step: Step, file: Touched) -> Iterator[Sign]:
    """A name was replaced nearly everywhere, and still stands on a few old lines."""
    doc, request = file.after, step.request
    assert doc is not None
    clauses = request.asking(Action.RENAME, *[Action.SET] * request.speaks_of("everywhere"))
    asked = (c for c in step.by_path.get(file.name, ()) if c.reason == "requested" and c.hunk and c.new and c.old_words)
    for old, done in grouped(asked if clauses and request.is_terse else (), lambda change: change.old_text).items():
        clause = next((c for c in clauses if old in c.text and folded(done[0].old_words).isdisjoint(c.value)), None)
        if clause is None or clause.place.terms or file.before is None:
            continue
        lines = re.finditer(rf"(?m)^.*?(?<!\w){re.escape(old)}(?!\w).*", doc.text) if old in doc.text else ()
        left = [m for m in lines if m[0] in file.before.text and clause.subject.names <= folded(text_values(m[0]))]
        if left and len(left) < len(done):
            message = (
                f"{old} was replaced in {len(done)} places and still stands in {len(left)}: {clip(left[0][0], 60)}"
            )
            is_sure = request.speaks_of("everywhere") or (doc.family != "code" and len(done) >= 2 * len(left))
            yield Sign("altered", message, left[0].start(), unit=old, severity=error_if(is_sure))
