"""Something was left standing where all its like were changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.diff.changes import Kind
from delegit.diff.nodes import clip
from delegit.diff.tables import cells_of
from delegit.formats.tokens import as_number
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.datetimes import moments
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, error_if
from delegit.tuning import TUNING

_COMPUTED = ("multiplied", "shifted")


def rate_not_applied(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A rate was applied to all of a column but a few cells, or to all times but one."""
    doc = file.after
    assert doc is not None
    changes = [change for change in step.by_path.get(file.name, ()) if change.kind is Kind.EDITED]
    computed = [c for c in changes if rulings[c].why.startswith(_COMPUTED) and rulings[c].ground is not Ground.HINTED]
    for name, done in grouped(computed, lambda change: change.column).items():
        row, why = done[0].after, rulings[done[0]].why.removesuffix(" throughout")
        assert row is not None
        if row.parent is None or row.unit.table is None or name not in row.unit.table.columns:
            lines = {doc.line_of(change.new_span[0]) for change in done}
            times = [m.span for m in moments(doc, (0, len(doc.text))) if doc.line_of(m.span[0]) in lines]
            spans = sorted(change.new_span for change in changes) if len(times) < 2_000 else [(0, len(doc.text))]
            missed = [(a, b) for a, b in times if not any(a <= end and start <= b for start, end in spans)]
            missed = [span for span in missed if re.search(r"[1-9]", re.sub(r"[.,]\d+$", "", doc.text[slice(*span)]))]
            if len(missed) == 1 and len(times) > 2 * len(lines) - 1 > TUNING.recurs:
                yield Sign("altered", f"still {doc.text[slice(*missed[0])]}; the other times were {why}", missed[0][0])
            continue
        index, touched = row.unit.table.columns.index(name), {c.site for c in changes if c.column == name}
        smallest = min(as_number(c.old_words[0]) or 0 for c in done if c.old_words)
        rest = (u for u in row.parent.unit.children if u not in touched and u in step.alignment.partner)
        cells = ((unit, "".join(cells_of(doc, unit)[index : index + 1]).lstrip("-").replace(",", ".")) for unit in rest)
        left = [(unit, cell) for unit, cell in cells if cell and (as_number(cell) or 0) >= smallest > 0]
        for unit, cell in left if len(left) <= max(len(done) >= 5, len(done) / 20) else ():
            label = f"{row.parent.child(unit).label}, column {name}"
            yield Sign("altered", f"{label}: still {cell}; the other values were {why}", unit.start, unit=label)


def rename_not_finished(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A name was replaced nearly everywhere, and still stands on a few old lines."""
    doc, base = file.after, file.before
    assert doc is not None
    edits = (c for c in step.by_path.get(file.name, ()) if c.kind is Kind.EDITED and c.new_words and c.old_words)
    asked = (change for change in edits if rulings[change].ground is Ground.DICTATED and not change.is_fact)
    for old, done in grouped(asked, lambda change: change.old_text).items():
        clause = next((c for c in step.instruction.orders if old in c.text), None)
        if clause is None or base is None or old not in doc.text:
            continue
        phrases = (phrase for phrase in sorted(clause.phrases) if " " in phrase and old.casefold() in phrase.split())
        name = next((f"(?i:{re.escape(phrase)})" for phrase in phrases), re.escape(old))
        lines = re.finditer(rf"(?m)^.*?(?<!\w){name}(?!\w).*", doc.text)
        if left := [line for line in lines if line[0] in base.text]:
            is_sure = not clause.stated.isdisjoint(("everywhere", "throughout")) and len(left) <= len(done)
            is_sure = is_sure or (doc.family != "code" and "rename" in clause.verbs and len(done) >= 2 * len(left))
            message = (
                f"{old} was replaced in {len(done)} places and still stands in {len(left)}: {clip(left[0][0], 60)}"
            )
            if is_sure or len(left) < len(done) / 2:
                yield Sign("altered", message, left[0].start(), unit=old, severity=error_if(is_sure))
