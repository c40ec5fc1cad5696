"""Read, match, trace, weigh the evidence, inspect, score."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from delegit.diff.changes import Change, Kind
from delegit.diff.match import align
from delegit.diff.tracing import traced
from delegit.diff.unit_diff import differences
from delegit.gate.allow import is_allowed, spec_for
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.drift import Erosion
from delegit.gate.evidence import weigh
from delegit.gate.evidence.mentions import told_apart
from delegit.gate.exports import export_faults
from delegit.gate.findings import Fault, faults, severity_of
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.inputs import GivenFiles, Intent, Repository, Tree
from delegit.gate.instruction import Stance, parse
from delegit.gate.open_changes import open_changes
from delegit.gate.policy import Policy
from delegit.gate.reading import Touched, touched_files
from delegit.gate.report import Explained, FileReport, Finding, Reason, Report, Status
from delegit.gate.score import Tally, tally, tokens_lost

_LISTED = 20  # explained changes with one reason in one file that are listed singly


def check(
    before: Tree,
    after: Tree,
    intent: Intent | str = "",
    policy: Policy | None = None,
    repository: Repository | None = None,
) -> Report:
    """Judge every change between two trees. A plain string stands for an instruction."""
    intent = Intent(intent) if isinstance(intent, str) else intent
    step = compare(before, after, intent, policy or Policy(), repository or GivenFiles(after))
    rulings = weigh(step)
    found = faults(step, rulings, export_faults(step, partial(_trial, step)))
    standing = [fault for fault in found if not fault.is_allowed]
    faulty = {change for fault in standing for change in fault.changes}
    allowed = {change for fault in found if fault.is_allowed for change in fault.changes} - faulty
    passing = [change for change in step.changes if change not in faulty]
    unproven = open_changes(step, rulings, [c for c in passing if c not in allowed and not rulings[c].is_proof])
    eroding = _eroding(step, rulings, [change for change in passing if change not in allowed])
    tallies = {f: tally(f.before, step.by_path.get(f.name, ()), faulty, eroding) for f in step.files if f.before}
    findings = [fault.finding for fault in standing] + list(_under_floor(step, standing, tallies))
    findings.sort(key=lambda f: (f.severity != "error", f.base_path or f.path or "", f.base_line or f.line or 0))
    total = sum(tallies.values(), Tally())
    return Report(
        tuple(_file_report(file, tallies.get(file, Tally())) for file in step.files),
        tuple(findings),
        tuple(_explained(passing, rulings, allowed)),
        total.structural,
        total.textual,
        total.retention,
        step.moved_units.total(),
        max(step.moved_units, key=step.moved_units.__getitem__, default="unit"),
        unproven,
        proven=not unproven and not found,
    )


def compare(before: Tree, after: Tree, intent: Intent, policy: Policy, repository: Repository) -> Comparison:
    files = touched_files(before, after, policy)
    old, new = [f.before for f in files if f.before], [f.after for f in files if f.after]
    touched = cache(lambda: " ".join(f"{doc.path} {doc.text}" for doc in old + new).casefold())
    instruction = parse(intent.instruction).less_small_talk(touched)
    alignment = align(old, new, told_apart(instruction), across_formats=False)
    changes = traced(alignment, differences(alignment))
    return Comparison(files, alignment, changes, instruction, intent, policy, repository)


def _trial(step: Comparison, before: Tree, after: Tree) -> tuple[Comparison, list[Fault]]:
    """The faults of other files under the same instruction."""
    policy = replace(step.policy, protect=(), append_only=())  # no file has really gone
    trial = compare(before, after, Intent(step.intent.instruction), policy, GivenFiles(after))
    return trial, faults(trial, weigh(trial))


def _eroding(step: Comparison, rulings: Rulings, passing: list[Change]) -> set[Change]:
    """The open changes whose net loss counts as drift: those that no order of removal speaks for."""
    grounds = {Ground.NONE, Ground.HINTED, Ground.RELATED}
    if not any(clause.stance is Stance.REMOVES for clause in step.instruction.orders):
        grounds.add(Ground.RULE)
    return {change for change in passing if rulings[change].ground in grounds and not change.is_reshaped}


def _under_floor(step: Comparison, found: list[Fault], tallies: dict[Touched, Tally]) -> Iterator[Finding]:
    """Warnings about a file that stays add up. Errors are left out, since they fail the step already."""
    doubted = (c for fault in found if fault.finding.severity == "warning" for c in fault.changes if c.before)
    by_path = grouped(doubted, lambda change: change.doc.path)
    for file, counts in tallies.items():
        loss = Erosion(counts.tokens, sum(map(tokens_lost, by_path.get(file.name, ()))))
        floor = step.policy.floor_for(file.name)
        if file.new and loss.is_under(floor) and step.policy.rule_for(file.name).severity.get("retention") != "off":
            finding = Finding(
                severity_of(step, "retention", file.name, "error"),
                "retention",
                f"unexplained changes leave {loss.retention:.1%} of the file, under the floor of {floor:.0%}",
                path=file.path,
                base_path=file.base_path,
                allow=spec_for("retention", file.name, None),
            )
            if not is_allowed(finding, step.intent.allow):
                yield finding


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


def _explained(passing: list[Change], rulings: Rulings, allowed: set[Change]) -> Iterator[Explained]:
    def key(change: Change) -> tuple[str, Reason, str]:
        ground, why, _ = rulings[change]
        if change in allowed or ground.reason is None:
            return change.doc.path, "declared", "allowed"
        return change.doc.path, ground.reason, why or "nothing speaks against it"

    listed = (change for change in passing if rulings[change].ground is not Ground.LAYOUT)
    for (path, reason, why), changes in grouped(listed, key).items():
        if len(changes) > _LISTED:
            yield Explained(reason, f"{len(changes)} changes: {why}", path, _line(changes[0]))
            continue
        for change in changes:
            what = change.describe() if change.kind is Kind.EDITED else change.kind.value
            yield Explained(reason, f"{change.label or 'the file'}: {what} ({why})", path, _line(change), change.label)


def _line(change: Change) -> int:
    return change.base_line or change.doc.line_of(change.new_span[0])
