"""Read, match, explain, inspect, score."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.gate import request
from delegit.gate.allow import spec_for
from delegit.gate.changes import Change, Kind
from delegit.gate.differences import differences
from delegit.gate.drift import Erosion
from delegit.gate.explain import explain
from delegit.gate.findings import Fault, faults, severity_of
from delegit.gate.grounding import ground_actions, ground_names
from delegit.gate.inputs import Intent, Tree
from delegit.gate.match import align
from delegit.gate.naming import told_apart
from delegit.gate.policy import Policy
from delegit.gate.reading import Touched, touched_files
from delegit.gate.report import Explained, FileReport, Finding, Report, Status
from delegit.gate.score import Tally, tally, tokens_lost
from delegit.gate.step import Step, grouped

_LISTED = 20  # explained changes with one reason in one file that are listed singly


def check(before: Tree, after: Tree, intent: Intent | str = "", policy: Policy | None = None) -> Report:
    """Account for every change between two trees. A plain string stands for an instruction."""
    step = explained_step(before, after, Intent(intent) if isinstance(intent, str) else intent, policy or Policy())
    found = faults(step)
    tallies = {file: tally(file.before, step.by_path.get(file.name, ())) for file in step.files if file.before}
    findings = [fault.finding for fault in found] + list(_under_floor(step, found, tallies))
    findings.sort(key=lambda f: (f.severity != "error", f.base_path or f.path or "", f.base_line or f.line or 0))
    total = sum(tallies.values(), Tally())
    return Report(
        tuple(_file_report(file, tallies.get(file, Tally())) for file in step.files),
        tuple(findings),
        tuple(_explained(step)),
        total.structural,
        total.textual,
        total.retention,
        step.moved_units.total(),
        max(step.moved_units, key=step.moved_units.__getitem__, default="unit"),
    )


def explained_step(before: Tree, after: Tree, intent: Intent, policy: Policy) -> Step:
    files = touched_files(before, after, policy)
    old, new = [f.before for f in files if f.before], [f.after for f in files if f.after]
    asked = request.parse(intent.instruction, {path for f in files for path in (f.base_path, f.path) if path})
    ground_names(asked, old, new)
    alignment = align(old, new, told_apart(asked))
    step = Step(files, alignment, differences(alignment), asked, intent, policy)
    ground_actions(step)
    explain(step)
    return step


def _under_floor(step: Step, found: list[Fault], tallies: dict[Touched, Tally]) -> Iterator[Finding]:
    """Warnings about a file that stays add up. Errors are left out, since they fail the step already."""
    doubted = (c for fault in found if fault.finding.severity == "warning" for c in fault.changes if c.before)
    by_path = grouped(doubted, lambda change: change.doc.path)
    for file, counts in tallies.items():
        loss = Erosion(counts.tokens, sum(map(tokens_lost, by_path.get(file.name, ()))))
        floor = step.policy.floor_for(file.name)
        if file.new and loss.is_under(floor) and not step.is_allowed("retention", (file.name,), None):
            yield Finding(
                severity_of(step, "retention", file.name, "error"),
                "retention",
                f"unexplained changes leave {loss.retention:.1%} of the file, under the floor of {floor:.0%}",
                path=file.path,
                base_path=file.base_path,
                allow=spec_for("retention", file.name, None),
            )


def _file_report(file: Touched, counts: Tally) -> FileReport:
    status: Status = "modified" if file.path == file.base_path else "renamed"
    return FileReport(
        file.path,
        file.base_path,
        "added" if file.base_path is None else "deleted" if file.path is None else status,
        file.examined,
        file.format,
        file.note,
        counts.structural,
        counts.textual,
        counts.retention,
        counts.tokens,
        counts.tokens_unexplained,
        counts.eroded,
    )


def _explained(step: Step) -> Iterator[Explained]:
    passed = (change for change in step.changes if change.reason and change.why != "layout")
    for (path, reason, why), changes in grouped(passed, lambda c: (c.doc.path, c.reason, c.why)).items():
        assert reason is not None
        if len(changes) > _LISTED:
            yield Explained(reason, f"{len(changes)} changes: {why}", path, _line(changes[0]))
            continue
        for change in changes:
            what = change.describe() if change.kind is Kind.EDITED else change.kind.value
            yield Explained(reason, f"{change.label or 'the file'}: {what} ({why})", path, _line(change), change.label)


def _line(change: Change) -> int:
    return change.base_line or change.doc.line_of(change.new_span[0])
