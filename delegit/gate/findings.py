"""Word what is left unexplained, and the signs of damage, as findings: one for each fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from delegit.gate.allow import spec_for
from delegit.gate.changes import Change, Kind
from delegit.gate.nodes import clip
from delegit.gate.reading import Touched
from delegit.gate.report import Finding, Severity
from delegit.gate.signs import inspect
from delegit.gate.signs.sign import Sign
from delegit.gate.step import Step, grouped

_SEPARATE = 3  # more lost or added units than this in a row are one fault
_COLUMN = 10  # more cells than this gone from one column are one fault
_QUOTED = 2_000  # characters of before and after
_BREAKING = ("truncated", "placeholder", "leaked", "duplicated", "encoding", "escapes")


class Fault(NamedTuple):
    finding: Finding
    changes: Sequence[Change]


def faults(step: Step) -> list[Fault]:
    found: list[Fault] = []
    claimed: set[Change] = set()
    for file in step.files:
        kinds: set[str] = set()
        for sign in inspect(step, file):
            changes = [change for change in sign.changes if change not in claimed]
            is_repeat = sign.changes and not changes and sign.kind not in ("protected", "scope")
            if is_repeat or (sign.is_symptom and not kinds.isdisjoint(_BREAKING)):
                continue
            kinds.add(sign.kind)
            claimed.update(changes)
            if sign.kind != "protected" and step.is_allowed(sign.kind, (file.base_path, file.path), sign.unit):
                for change in changes:
                    change.reason, change.why = "declared", "allowed"
            else:
                found.append(Fault(_from_sign(step, file, sign), changes))
                for change in changes:
                    change.reason = None
    rest = [change for change in step.changes if change.reason is None and change not in claimed]
    return found + [Fault(_from_changes(step, changes), changes) for changes in _by_fault(rest)]


def severity_of(step: Step, kind: str, path: str, default: Severity) -> Severity:
    level = step.policy.rule_for(path).severity.get(kind, default) if step.policy.rules else default
    return "error" if level == "error" else "warning"


def _from_sign(step: Step, file: Touched, sign: Sign) -> Finding:
    first = next((change for change in sign.changes if change.before), None)
    at = sign.at if sign.at is not None else next((c.new_span[0] for c in sign.changes if c.place is file.after), None)
    is_secret = sign.kind == "masked"
    return Finding(
        severity_of(step, sign.kind, file.name, sign.severity),
        sign.kind,
        sign.message,
        path=file.path,
        line=file.after.line_of(at) if file.after and at is not None else None,
        base_path=first.doc.path if first else file.base_path,
        base_line=first.base_line if first else None,
        unit=sign.unit,
        before=None if is_secret else _quote([change.old_text for change in sign.changes[:50]]),
        after=_quote([change.new_text for change in sign.changes[:50]]),
        allow=None if sign.kind == "protected" else spec_for(sign.kind, file.base_path or file.name, sign.unit),
        patches=tuple(sign.patches if sign.patches is not None else (p for c in sign.changes for p in c.patches)),
    )


def _by_fault(changes: list[Change]) -> Iterator[list[Change]]:
    """The edits to one record are one fault, and so is a run of lost units, or a lost column."""
    emptied = Counter((change.doc, change.field) for change in changes if change.field and change.is_deletion)

    def key(change: Change) -> Hashable:
        if change.field and change.is_deletion and emptied[change.doc, change.field] > _COLUMN:
            return "column", change.doc, change.field
        if change.kind is Kind.EDITED or change.node.is_bound:
            record = change.node.record
            became = change.after.record.unit if change.after else None
            return "record", record.unit if change.before else became
        return change.kind, change.doc, change.site if change.kind is not Kind.MOVED else None

    for group in grouped(changes, key).values():
        is_run = group[0].kind is not Kind.EDITED and not group[0].node.is_bound
        yield from ([change] for change in group) if is_run and len(group) <= _SEPARATE else [group]


def _from_changes(step: Step, changes: list[Change]) -> Finding:
    first = changes[0]
    kinds = {change.fault for change in changes}
    kind = first.fault if len(kinds) == 1 else "altered"
    records = list(dict.fromkeys(change.node.record for change in changes[:200]))
    unit = first.label if len({change.label for change in changes[:20]}) == 1 else records[0].label
    path = first.doc.path
    if len(records) > 1:
        message, unit = _several(changes), None
    elif first.kind is Kind.EDITED or len(changes) > 1:
        details = [c.describe() if c.label == unit else f"{c.field or c.label}: {c.describe()}" for c in changes[:3]]
        more = f"; and {len(changes) - 3} more" * (len(changes) > 3)
        message = f"{unit + ': ' if unit else ''}{'; '.join(details)}{more}"
    else:
        message = f"{unit or 'the file'}{_excerpt(first)}: {_fate(step, first)}"
    if objection := next((change.objection for change in changes if change.objection), None):
        message += f" ({objection})"
    return Finding(
        severity_of(step, kind, path, "warning" if all(change.is_doubtful for change in changes) else "error"),
        kind,
        message,
        path=first.place.path if first.place and (first.after or first.place.path == path) else step.file_at(path).path,
        line=first.place.line_of(first.new[0].start if first.new else first.new_span[0])
        if first.place and first.after
        else None,
        base_path=path if first.before else None,
        base_line=first.base_line,
        unit=unit or first.label,
        before=_quote([change.old_text for change in changes[:50]]),
        after=_quote([change.new_text for change in changes[:50]]),
        allow=spec_for(kind, path, unit) if len(kinds) == 1 else spec_for(None, path, unit),
        patches=tuple(patch for change in changes for patch in change.patches),
    )


def _excerpt(change: Change) -> str:
    """A record's name may be shared by many, so show more of it."""
    node = change.node
    if node.doc.family != "data" or node.parent is None or node.role.value != "record" or node.unit.name is not None:
        return ""
    return f" ({clip(node.text, 60)})" if node.unit.table is not None else ""


def _fate(step: Step, change: Change) -> str:
    if change.kind is Kind.MOVED:
        return f"moved to line {change.place.line_of(change.new_span[0])}" if change.place else "moved"
    if change.kind is Kind.ADDED:
        return "was not in the base"
    if change.node.parent is None:
        return "deleted"
    is_spread = step.file_at(change.doc.path).path is None and step.has_new_files
    return "in none of the new files" if is_spread else "gone"


def _several(changes: list[Change]) -> str:
    first = changes[0]
    if first.field and first.is_deletion and (first.column or first.node.is_bound):
        return f"{'column' if first.column else 'key'} {first.field}: gone from {len(changes)} records"
    verb = {Kind.LOST: "gone", Kind.ADDED: "not in the base"}.get(first.kind, "moved")
    names = [change.label or "the file" for change in changes[:5]]
    more = f", and {len(changes) - 5} more up to {changes[-1].label}" * (len(changes) > 5)
    return f"{len(changes)} units {verb}: {', '.join(names)}{more}"


def _quote(texts: list[str]) -> str | None:
    text = "\n".join(text[: _QUOTED + 1] for text in texts if text)
    return (text if len(text) <= _QUOTED else text[:_QUOTED] + "…") or None
