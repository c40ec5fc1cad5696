"""Steps, attempts and runs, for a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from delegit.delegates.keys import redact
from delegit.gate import Finding, Report
from delegit.render.json import finding_fields, report_fields
from delegit.render.terminal import (
    MOST_FINDINGS,
    allow_options,
    doubt_lines,
    finding_lines,
    headline,
    moved_sentence,
    place,
    scores_clause,
)
from delegit.render.text import bold, clip, count, dim, percent, quoted, red, safe, yellow
from delegit.steps.attempts import Attempt
from delegit.steps.conductor import Summary
from delegit.steps.job import Job
from delegit.steps.record import Record
from delegit.steps.runner import StepResult
from delegit.steps.session import branch_name

_OUTPUT_LINES = 8
_MOST_PUT_BACK = 50
_NO_REPORT: dict[str, Any] = {"files": [], "findings": [], "open": [], "verified": False, "reviewed": False}


def retry_line(attempt: Attempt) -> str:
    reason = clip(attempt.reason, 100)
    return yellow("↻ ") + dim(f"step {attempt.step}  attempt {attempt.number} refused, trying again: {reason}")


def verdict_lines(attempt: Attempt, *, whole: bool = False) -> list[str]:
    """The headline, and all that was found."""
    lines = [headline(f"step {attempt.step}  {attempt.instruction}", attempt.report, attempt.cause is None)]
    if report := attempt.report:
        lines += finding_lines(report.findings, None if whole else MOST_FINDINGS) + doubt_lines(report, whole=whole)
    return lines + failure_lines(attempt.failure, attempt.output, whole=whole) + record_lines(_untold(attempt))


def _untold(attempt: Attempt) -> Record:
    """The record, less the rulings that the report shows in full."""
    is_told = attempt.report and attempt.report.review
    return replace(attempt.record, reviewer=(), reviewed=None) if is_told else attempt.record


def failure_lines(failure: str | None, output: str, *, whole: bool = False) -> list[str]:
    lines = [f"  {red(safe(failure[0].upper() + failure[1:].removesuffix('.') + '.'))}"] if failure else []
    said = output.splitlines()
    return lines + [
        dim(f"    {safe(line) if whole else clip(line, 160)}") for line in said[0 if whole else -_OUTPUT_LINES :]
    ]


def record_lines(record: Record) -> list[str]:
    notes = [("repaired", record.repaired), ("round trip", record.round_trip), ("accepted", record.accepted)]
    notes += [("reviewed by", record.reviewed)] + [("reviewer", ruling) for ruling in record.reviewer]
    return [f"  {yellow(label)}  {safe(text)}" for label, text in notes if text]


def put_back_lines(attempt: Attempt) -> list[str]:
    """What a repair changed in the delegate's work, and how to have that work as it was made."""
    if not attempt.put_back:
        return []
    name, rest = f"{attempt.run}/{attempt.name}", attempt.put_back[_MOST_PUT_BACK:]
    lines = [f"    {place(finding)}  {_undone(finding)}" for finding in attempt.put_back[:_MOST_PUT_BACK]]
    lines += [dim(f"    … and {len(rest):,} more: delegit show {name}")] if rest else []
    return [*lines, f"  {dim('For the version that the delegate made:')} delegit accept {name}"]


def _undone(finding: Finding) -> str:
    before, after = (clip(" ".join((text or "").split()), 80) for text in (finding.before, finding.after))
    if finding.kind == "altered" and before and after:
        return f"put back {before} in place of {after}" + (f" ({safe(finding.unit)})" if finding.unit else "")
    if finding.kind == "lost" and before and finding.unit and not finding.message[0].isdigit():
        return f"put back {safe(finding.unit)}: {before}"
    return f"undid {finding.kind}: {safe(finding.message)}"


def attempt_text(attempt: Attempt, target: str, *, untouched: bool = True, brief: bool = False) -> str:
    """How a step ended. `brief` leaves out what the summary of a plan will say."""
    lines = verdict_lines(attempt)
    moved, target = moved_sentence(attempt.report) if attempt.report else "", safe(target)
    if attempt.cause is None:
        lines += put_back_lines(attempt)
        scores = scores_clause(attempt.report) if attempt.report else ""
        closing = f"  {moved}Landed on {target} as {attempt.commit[:7]}." + f"  {dim(scores)}" * bool(scores)
        return "\n".join(lines if brief else [*lines, closing])
    lines.append(f"  {moved}{f'{target} is untouched.' if untouched else 'The step did not land.'}")
    return "\n".join(lines + ways_on(attempt, str(attempt.step)))


def ways_on(attempt: Attempt, name: str, *, look: bool = True) -> list[str]:
    if attempt.cause == "unchanged":
        return []
    offers, more = [f"{dim('Look:')} delegit show {name}"] * look, ""
    offers += [f"{dim('Choose:')} delegit review {name}"] * (attempt.cause == "gate")
    if attempt.cause == "conflict":
        more = f"Run the step again, or resolve it by hand: git cherry-pick {attempt.commit[:12]}"
    elif attempt.report and not all(error.allow for error in attempt.report.errors):
        more = "Nothing can waive a protected path: change the file, or .delegit.toml, yourself."
    elif attempt.cause != "delegate":
        offers.append(f"{dim('Keep it anyway:')} delegit accept {name}{' --no-verify' * (attempt.cause == 'hook')}")
        if attempt.report and (options := allow_options(attempt.report)):
            more = f"{dim('Or declare it next time:')} {options}"
    return [f"  {line}" for line in ("    ".join(offers), more) if line]


def attempts_text(attempts: Sequence[Attempt]) -> str:
    lines, run = [], None
    for attempt in attempts:
        if attempt.run != run:
            lines.append(bold(f"run {(run := attempt.run)}  {clip(attempt.record.delegate or '', 60)}"))
        lines.append(f"  {attempt.name:<6}{clip(attempt.instruction, 40):<40}  {dim(clip(attempt.reason, 100))}")
    return "\n".join(lines) or "There are no refused attempts."


def usage(summary: Summary) -> str:
    read, written = summary.input_tokens, summary.output_tokens
    return f"{read + written:,} tokens ({read:,} in, {written:,} out)" if read or written else ""


def summary_text(summary: Summary) -> str:
    """The close of a plan."""
    job, results = summary.job, summary.results.values()
    landed = [result.last.record for result in results if result.landed]
    reports = [result.last.report for result in results if result.landed and result.last.report]
    tallies = {
        "verified": sum(report.verified for report in reports),
        "reviewed": sum(report.reviewed for report in reports),
        "not verified": sum(not (report.verified or report.reviewed) for report in reports),
        "retried": sum(len(result.attempts) > 1 for result in results),
        "repaired": sum(bool(record.repaired) for record in landed),
        "accepted": sum(bool(record.accepted) for record in landed),
        "skipped": len(job.skipped),
    }
    how = ", ".join(f"{number} {word}" for word, number in tallies.items() if number)
    first = f"{len(summary.commits)} of {count(len(job.steps), 'step')} landed on {safe(branch_name(job.branch))}"
    costs = [f"Retention since the start {percent(summary.retention)}", f"{summary.seconds:,.1f} s", usage(summary)]
    lines = ["", bold(first) + (f" ({how})." if how else "."), f"{'; '.join(filter(None, costs))}."]
    if summary.limit:
        lines.append(f"Stopped at {summary.limit}.")
    if not job.finished:
        lines.append(f"{dim('Carry on:')} delegit run --resume")
    return "\n".join(lines)


def plan_text(job: Job, done: Sequence[int], unknown: Sequence[str]) -> str:
    """What a run would do."""
    options = job.options
    lines = [bold(f"{count(len(job.steps), 'step')} on {safe(branch_name(job.branch))}")]
    for role, spec in (("editor", job.delegate), ("reviewer", job.reviewer)):
        lines += [f"  {dim(role.ljust(7))}  {safe(redact(f'{spec.kind} {spec.name}'))}"] if spec else []
    lines += [
        f"  {dim(name.ljust(7))}  {safe(redact(text))}"
        for name in ("setup", "check", "allow")
        for text in getattr(options, name)
    ]
    for number, step in enumerate(job.steps, 1):
        lines.append(f"{number:>3}  {safe(redact(step.instruction))}{dim('  (done)') * (number in done)}")
        paths = " ".join(quoted(path) + " (not there yet)" * (path in unknown) for path in step.paths)
        details = [("paths", paths), *(("allow", spec) for spec in step.allow), *(("check", c) for c in step.check)]
        lines += [
            f"       {dim(name.ljust(7))}  {safe(redact(text))}"
            for name, text in (*details, ("inverse", step.inverse))
            if text
        ]
    tries = count(options.retries + 1, "attempt")
    return "\n".join([*lines, f"Up to {tries} for each step. This was a dry run, so nothing was run or changed."])


def attempt_fields(attempt: Attempt) -> dict[str, Any]:
    record = attempt.record
    fields = {
        "run": attempt.run,
        "step": attempt.step,
        "attempt": attempt.number,
        "instruction": attempt.instruction,
        "delegate": record.delegate,
        "landed": attempt.cause is None,
        "base": attempt.base,
        "commit": attempt.commit,
        "ref": attempt.ref if attempt.cause or attempt.put_back else None,
        "cause": attempt.cause,
        "failure": attempt.failure,
        "output": attempt.output or None,
        "repaired": record.repaired,
        "put_back": [finding_fields(finding) for finding in attempt.put_back],
        "reviewer": record.reviewer,
        "accepted": record.accepted,
    }
    scores = report_fields(attempt.report or Report())
    return fields | (scores if attempt.report else dict.fromkeys(scores) | _NO_REPORT)


def run_fields(summary: Summary, notices: Sequence[str] = ()) -> dict[str, Any]:
    job = summary.job
    return {
        "run": job.run,
        "verdict": "pass" if summary.passed else "fail",
        "branch": job.branch and branch_name(job.branch),
        "start": job.start,
        "stopped": summary.stopped,
        "retention": summary.retention,
        "input_tokens": summary.input_tokens,
        "output_tokens": summary.output_tokens,
        "seconds": round(summary.seconds, 3),
        "notices": list(notices),
        "steps": [_step_fields(summary, n, summary.results.get(n)) for n in range(1, len(job.steps) + 1)],
    }


def _step_fields(summary: Summary, number: int, result: StepResult | None) -> dict[str, Any]:
    commit = summary.commits.get(number)
    unlanded = "skipped" if number in summary.job.skipped else "refused" if result else "pending"
    return {
        "step": number,
        "instruction": redact(summary.job.steps[number - 1].instruction),
        "status": "landed" if commit else unlanded,
        "commit": commit,
        "attempts": [attempt_fields(attempt) for attempt in (result.attempts if result else ())],
    }
