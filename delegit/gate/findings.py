"""Word the signs of damage, and the changes that evidence speaks against, as findings: one for each fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import clip
from delegit.gate.allow import Allowance, exact_spec, is_allowed
from delegit.gate.certainty import is_fulfilled
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.reading import Touched
from delegit.gate.report import SIGNS, Finding, Severity
from delegit.gate.signs import inspect
from delegit.gate.signs.sign import Sign

_SEPARATE = 3  # more lost or added units than this in a row are one fault
_COLUMN = 10  # more cells than this gone from one column, or losses in one file, are one fault
_QUOTED = 2_000  # characters of before and after
_BREAKING = ("truncated", "placeholder", "leaked", "duplicated", "encoding", "escapes")


class Fault(NamedTuple):
    finding: Finding
    changes: Sequence[Change]
    is_allowed: bool = False


def faults(step: Comparison, rulings: Rulings, more: Iterable[tuple[Touched, Sign]] = ()) -> list[Fault]:
    """A sign comes before all other evidence, and takes the changes that are part of it."""
    found: list[Fault] = []
    claimed: set[Change] = set()
    for file in step.files:
        kinds: set[str] = set()
        for sign in inspect(step, file, rulings):
            changes = [change for change in sign.changes if change not in claimed]
            is_repeat = sign.changes and not changes and sign.kind not in ("protected", "scope")
            if not is_repeat and not (sign.is_symptom and not kinds.isdisjoint(_BREAKING)):
                kinds.add(sign.kind)
                claimed.update(changes)
                found.append(Fault(_from_sign(step, file, sign), changes))
    found += [Fault(_from_sign(step, file, sign), ()) for file, sign in more]
    allowances = [Allowance.parse(spec) for spec in step.intent.allow]
    rest = (change for change in step.changes if rulings[change].is_fault and change not in claimed)
    by_cover = grouped(rest, lambda c: any(a.covers(c.fault, _paths(c), c.label) for a in allowances))
    for is_covered, changes in by_cover.items():
        found += [Fault(_from_changes(step, group, rulings), group, is_covered) for group in _by_fault(changes)]
    is_done = bool(found) and is_fulfilled(step, rulings)
    seen: Counter[str | None] = Counter()
    return [_settled(step, fault, seen, is_done) for fault in found]


def _paths(change: Change) -> list[str]:
    return [node.doc.path for node in (change.before, change.after) if node]


def _settled(step: Comparison, fault: Fault, seen: Counter[str | None], is_done: bool) -> Fault:
    """Give a finding its own allowance, and say whether the user has declared it to be intended."""
    finding = fault.finding
    path = finding.base_path or finding.path or ""
    if finding.kind != "protected":
        content = [text for c in fault.changes for text in (c.label or "", c.old_text, c.new_text)] or [finding.message]
        seen[key := exact_spec(finding.kind, path, None, content)] += 1
        finding = replace(finding, allow=exact_spec(finding.kind, path, finding.unit, [*content, str(seen[key])]))
    is_off = bool(step.policy.rules) and step.policy.rule_for(finding.path or path).severity.get(finding.kind) == "off"
    finding = replace(finding, certain=finding.kind in SIGNS or is_done)
    return Fault(finding, fault.changes, fault.is_allowed or is_off or is_allowed(finding, step.intent.allow))


def severity_of(step: Comparison, kind: str, path: str, default: Severity) -> Severity:
    level = step.policy.rule_for(path).severity.get(kind, default) if step.policy.rules else default
    return "error" if level == "error" else "warning"


def _from_sign(step: Comparison, file: Touched, sign: Sign) -> Finding:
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
        patches=tuple(sign.patches if sign.patches is not None else (p for c in sign.changes for p in c.patches)),
    )


def _by_fault(changes: list[Change]) -> Iterator[list[Change]]:
    """The edits to one record are one fault, and so is a run of lost units, or a lost column."""
    emptied = Counter((change.doc, change.field) for change in changes if change.field and change.is_deletion)
    scattered = Counter(doc for doc, _ in {(c.doc, c.site) for c in changes if c.kind is Kind.LOST})

    def key(change: Change) -> Hashable:
        if change.field and change.is_deletion and emptied[change.doc, change.field] > _COLUMN:
            return "column", change.doc, change.field
        if change.kind is Kind.LOST and not change.node.is_bound and scattered[change.doc] > _COLUMN:
            return "scattered", change.doc
        if change.kind is Kind.EDITED or change.node.is_bound:
            record = change.node.record
            became = change.after.record.unit if change.after else None
            return "record", record.unit if change.before else became
        return change.kind, change.doc, change.site if change.kind is not Kind.MOVED else None

    for group in grouped(changes, key).values():
        is_run = group[0].kind is not Kind.EDITED and not group[0].node.is_bound
        yield from ([change] for change in group) if is_run and len(group) <= _SEPARATE else [group]


def _from_changes(step: Comparison, changes: list[Change], rulings: Rulings) -> Finding:
    patches = tuple(patch for change in changes for patch in change.patches)
    changes = [change for change in changes if not change.is_indentation] or changes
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
    if (evidence := rulings[first]).why and evidence.ground not in (Ground.STRAY, Ground.UNCONSERVED):
        message += f" ({evidence.why})"
    return Finding(
        severity_of(step, kind, path, "error"),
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
        patches=patches,
    )


def _excerpt(change: Change) -> str:
    """A record's name may be shared by many, so show more of it."""
    node = change.node
    if node.doc.family != "data" or node.parent is None or node.role.value != "record" or node.unit.name is not None:
        return ""
    return f" ({clip(node.text, 60)})" if node.unit.table is not None else ""


def _fate(step: Comparison, change: Change) -> str:
    if change.kind in (Kind.MOVED, Kind.CARRIED):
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
