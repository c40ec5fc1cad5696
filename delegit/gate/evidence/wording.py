"""Rewording and translation conserve figures, links, placeholders, citation keys, and the keys or cues of a file."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role, Unit
from delegit.formats.registry import read
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_PLACEHOLDER = r"\{\{? ?[\w.]+ ?\}\}?|%(?:\(\w+\)|\d+\$)?[sd]"
_REFERENCE = r"https?://[^\s)>\]\"'}]+[\w/]|\\(?:cite|ref)\w*\{[^}]*\}"
_FIGURE = r"(?<![\w.,])\d[\d.,]*\d|(?<![\w.,])\d"


def conserved(step: Comparison, rulings: Rulings) -> Found:
    """Applies where an order is about the words alone."""
    orders = [clause for clause in step.instruction.orders if re.search(vocabulary.REWORDING, clause.text)]
    if not orders:
        return
    is_proofreading = all(re.search(vocabulary.PROOFREADING, clause.text) for clause in orders)
    edits = (c for c in step.changes if c.kind is Kind.EDITED and c.doc.family != "code" and not c.is_remnant)
    by_unit = grouped(edits, lambda change: change.site)
    broken = [(changes, why) for changes in by_unit.values() if (why := _broken(step, changes[0], is_proofreading))]
    for changes, why in broken if len(broken) <= TUNING.slips else ():
        spoilt = [change for change in changes if why[0] in _around(change)] or changes
        yield from ((change, Evidence(Ground.UNCONSERVED, why[1])) for change in spoilt)
    faulty = {change for changes, _ in broken for change in changes}
    for change in (change for changes in by_unit.values() for change in changes if change not in faulty):
        if is_proofreading and change.is_deletion and len(change.missing) > 2 * TUNING.slips:
            yield change, Evidence(Ground.UNCONSERVED, "proofreading takes out no sentence")
        elif not is_proofreading and not change.is_fact:
            yield change, Evidence(Ground.RELATED, "reworded")
    for change in (change for change in step.changes if change.kind is Kind.ADDED and change.node.parent is None):
        if departure := next(_against_source(step, change.node), None):
            yield change, Evidence(Ground.EXCEPTION, departure)


def _around(change: Change) -> str:
    start, end = change.old_span
    return change.doc.text[max(0, start - 80) : end + 20]


def _broken(step: Comparison, change: Change, is_proofreading: bool) -> tuple[str, str] | None:
    """A value that a reworded unit did not keep, and why that is wrong."""
    assert change.after is not None
    old, new = (" ".join(n.doc.text[a:b] for a, b in n.unit.own_spans()) for n in (change.node, change.after))
    for name, pattern in (("placeholder", _PLACEHOLDER), ("reference", _REFERENCE), ("figure", _FIGURE)):
        went, came = _difference(pattern, old, new)
        went = [value for value in went if name == "placeholder" or value not in change.after.doc.text or came]
        is_lost = name != "figure" and (name == "placeholder" or is_proofreading)
        if went and (came or is_lost) and not any(value in step.instruction.text for value in went + came):
            return went[0], f"new wording keeps its {name}s"
    return None


def _difference(pattern: str, old: str, new: str) -> tuple[list[str], list[str]]:
    """What a pattern finds on one side only. Languages differ in how they write a figure, so only its digits count."""
    was, now = (
        {re.sub(r"(?<=\d)[.,]", "", value): value for value in re.findall(pattern, text)} for text in (old, new)
    )
    return [was[key] for key in was if key not in now], [now[key] for key in now if key not in was]


def _against_source(step: Comparison, root: Node) -> Iterator[str]:
    """How a translation that is a new file departs from the file that the instruction names as its source."""
    doc = root.doc
    named = (path for path in re.findall(r"[\w./-]+\.\w+", step.instruction.text) if path != doc.path)
    for path in (path for path in named if path.rpartition(".")[2] == doc.path.rpartition(".")[2]):
        data = step.repository.read(path)
        if data is None or (source := read(path, data)) is None or source.family == "code":
            continue
        was, now = _entries(source), _entries(doc)
        if source.family == "data" and len(now) < len(was):
            yield f"{path} has {len(was)} entries, and this has {len(now)}"
        is_parallel = source.family == "data" and [unit.name for unit in was] == [unit.name for unit in now]
        texts = [(source.source(a), doc.source(b)) for a, b in zip(was, now, strict=True)] if is_parallel else []
        for old, new in texts or [(source.text, doc.text)]:
            for pattern in (_PLACEHOLDER, _REFERENCE, _FIGURE):
                went, came = _difference(pattern, old, new)
                if went and (pattern != _FIGURE or any(len(a) == len(b) > 1 for a in went for b in came)):
                    yield f"{path} has {went[0]}, and this has {came[0] if came else 'none'} in its place"
        had, has = (Counter(unit.kind for unit in each.root.walk()) for each in (source, doc))
        for kind in (kind for kind in ("section", "paragraph", "item") if had[kind] > has[kind]):
            yield f"{path} has {had[kind]} {kind}s, and this has {has[kind]}"
        return


def _entries(doc: Document) -> list[Unit]:
    return [unit for unit in doc.root.walk() if not unit.children and unit.role in (Role.RECORD, Role.FIELD)]
