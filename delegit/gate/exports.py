"""Hold an export or a split to its source, where that stays as it was and so is no part of the change.

The step is judged once more as if the source had gone. An export harms nothing that was there, and people ask in
endless ways for one that differs. So nothing is proven, a mistyped figure is an error, and other slips are warnings.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from posixpath import dirname

from delegit.diff.changes import Kind
from delegit.diff.copies import exports_of, is_mistyped, is_set_apart, likeliest_source
from delegit.formats.model import Document, Unit
from delegit.formats.registry import read
from delegit.gate.comparison import Comparison
from delegit.gate.findings import Fault
from delegit.gate.inputs import Tree
from delegit.gate.instruction import terms_of
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, error_if
from delegit.gate.vocabulary import EXPORTING
from delegit.paths import named_paths
from delegit.tuning import TUNING

_MOST = 20  # new files and lost records that are looked at
_LARGEST = 300_000  # bytes of a source, which takes seconds to follow; its export may be five times as long
_FIGURE = r"(?<![\w./-])\d[\d.,/-]{0,20}(?![\w.-]{0,40}\.[a-z])"  # but not in a file's name
_KINDS = {"altered": "altered", "lost": "lost", "invented": "invented", "duplicated": "invented"}  # all clearable

Judge = Callable[[Tree, Tree], tuple[Comparison, list[Fault]]]


def export_faults(step: Comparison, judge: Judge) -> Iterator[tuple[Touched, Sign]]:
    docs = [file.after for file in step.files if file.old is None and file.after and file.after.family != "code"]
    path = _source(step, docs) if 0 < sum(len(doc.text) for doc in docs) <= 5 * _LARGEST else None
    data = step.repository.read(path) if path else None
    source = read(path, data) if path and data and len(data) <= _LARGEST else None
    if data and source and source.family != "code" and (parts := exports_of(source, docs)):
        trial, found = judge({source.path: data}, {d.path: new for d in parts if (new := step.file_at(d.path).new)})
        errors = (f for f in found if f.finding.severity == "error" and f.finding.kind in _KINDS and not f.is_allowed)
        gone = {change.node.unit for change in trial.changes if change.kind is Kind.LOST and change.whole}
        slips = [fault for fault in islice(errors, 10 * _MOST) if _counts(trial, fault, gone)]
        times = Counter(fault.finding.kind for fault in slips for _ in {c.node.record for c in fault.changes})
        for finding, changes, _ in (fault for fault in slips if times[fault.finding.kind] <= TUNING.slips):
            file, message = step.file_at(finding.path or parts[0].path), f"{finding.message} (against {source.path})"
            at = file.after.start_of(finding.line) if file.after and finding.line else None
            severity = error_if(len(changes) == 1 and is_mistyped(changes[0]))
            yield file, Sign(_KINDS[finding.kind], message, at, (), (), finding.unit, severity)


def _source(step: Comparison, docs: list[Document]) -> str | None:
    """Where an order names a new file or its format, or speaks of exporting. Several sources may correct each other."""
    orders, touched = step.instruction.orders, {file.name for file in step.files}
    is_named = any(c.names_path(d.path) or d.path.rpartition(".")[2] in c.terms for c in orders for d in docs[:_MOST])
    if not is_named and not any(re.search(EXPORTING, clause.text) for clause in orders):
        return None
    named = named_paths(" ".join(clause.text for clause in orders), [dirname(docs[0].path)])
    kept = [path for path in named if path not in touched and step.repository.read(path)]
    return None if len(kept) > 1 else kept[0] if kept else likeliest_source(docs, step.repository.search, touched)


def _counts(trial: Comparison, fault: Fault, gone: set[Unit]) -> bool:
    """In a list of records: a value for another, a record too many, or records missing that nothing sets apart."""
    changes, instruction = fault.changes, trial.instruction
    if not changes or not all(change.node.record.is_listed for change in changes[:_MOST]):
        return False
    if fault.finding.kind == "altered":
        return all(change.old_words and change.new_words for change in changes)
    if not all(change.whole and change.node.is_listed and change.doc.format != "generic" for change in changes[:_MOST]):
        return False
    is_choice = [file.format for file in trial.files if file.new] == [changes[0].doc.format]
    is_choice = is_choice or re.search(_FIGURE, instruction.text) is not None  # which may be a bound
    lost = [change.node for change in changes[:_MOST] if change.kind is Kind.LOST]
    return not any(is_choice or is_set_apart(record, gone, terms_of(instruction.text)) for record in lost)
