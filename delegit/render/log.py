"""A log, for a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from delegit.history.log import Entry, Log
from delegit.render.bisect import assurance_lines, commit_fields, range_words
from delegit.render.json import document, finding_fields, report_fields
from delegit.render.terminal import finding_lines
from delegit.render.text import clip, dim, green, percent, red, yellow

if TYPE_CHECKING:
    from delegit.steps.attempts import Attempt

_MOST_FINDINGS = 3
_SUBJECT_WIDTH = 52
_LEFT_OUT = {
    "limit": "Older commits are left out; -n or a RANGE reaches them.",
    "shallow": "This clone is shallow, so older commits are left out: git fetch --unshallow",
}


def log_json(log: Log) -> str:
    commits = [
        commit_fields(entry.commit, entry.record)
        | report_fields(entry.report)
        | {
            "verdict": entry.verdict,
            "reviewed": entry.assurance == "reviewed",
            "cumulative_retention": entry.cumulative,
            "sudden_drop": bool(entry.drop),
            "restored_by": entry.restored_by,
            "attempts": [_attempt_fields(attempt) for attempt in entry.attempts],
        }
        for entry in log.entries
    ]
    return document(
        {
            "base": log.base,
            "head": log.range.tip,
            "cumulative_retention": log.retention,
            "left_out": log.partial,
            "commits": commits,
            "attempts": [_attempt_fields(attempt) for attempt in log.unlanded],
        }
    )


def _attempt_fields(attempt: Attempt) -> dict[str, Any]:
    return {
        "commit": attempt.commit,
        "instruction": attempt.instruction,
        "run": attempt.run,
        "step": attempt.step,
        "attempt": attempt.number,
        "failure": attempt.failure,
        "findings": [finding_fields(finding) for finding in attempt.report.findings] if attempt.report else [],
    }


def summary(log: Log) -> str:
    failed = log.having("fail")
    restored = sum(entry.restored_by is not None for entry in failed)
    tally = [f"{len(failed):,} failed" if failed else "none failed"]
    tally += [f"{restored:,} restored since"] if restored else []
    tally += [f"{len(unchecked):,} not checked"] if (unchecked := log.having("unchecked")) else []
    covered = range_words(log.range, len(log.entries))
    lines = [f"{covered}: {', '.join(tally)}. Cumulative retention {percent(log.retention)}."]
    lines += assurance_lines([entry.assurance for entry in log.entries], log.reviews)
    if len(failed) > restored:
        start = f" {log.base[:7]} {log.range.tip[:7]}" if log.base else ""
        lines.append(f"{dim('What is still damaged:')} delegit bisect{start}")
    return "\n".join([*lines, *([dim(_LEFT_OUT[log.partial])] if log.partial else [])])


def log_text(log: Log, *, verbose: bool = False) -> str:
    lines = (
        [dim(f"  commit   {'instruction':<{_SUBJECT_WIDTH}}  basis     retention  cumulative")] if log.entries else []
    )
    for entry in log.entries:
        lines += [*_attempt_lines(entry.attempts), _entry_line(entry)]
        findings = entry.report.findings if verbose else entry.report.errors
        lines += [f"  {line}" for line in finding_lines(findings, None if verbose else _MOST_FINDINGS)]
    lines += _attempt_lines(log.unlanded)
    return "\n".join([*lines, *([""] if lines else []), summary(log)])


def _entry_line(entry: Entry) -> str:
    mark = {"pass": green("✓"), "fail": red("✗"), "unchecked": yellow("?")}[entry.verdict]
    step = f"{entry.record.step}. " if entry.record.step else ""
    subject = clip(step + entry.commit.subject, _SUBJECT_WIDTH)
    retention = "unknown" if entry.verdict == "unchecked" else percent(entry.report.retention)
    is_open = entry.assurance == "neither"
    checked = dim(f"{'open' * (entry.verdict == 'pass'):<8}") if is_open else green(entry.assurance)
    scores = f"{checked}  {retention:>9}  {percent(entry.cumulative):>10}"
    drop = red(f"  ▼ {entry.drop * 100:.1f} points") if entry.drop else ""
    note = dim(f"  {words}") if (words := remark(entry)) else ""
    return f"{mark} {yellow(entry.commit.id[:7])}  {subject:<{_SUBJECT_WIDTH}}  {scores}{drop}{note}"


def remark(entry: Entry) -> str:
    if entry.restored_by:
        return f"restored by {entry.restored_by[:7]}"
    return "accepted" if entry.record.accepted else "repaired" if entry.record.repaired else ""


def _attempt_lines(attempts: Sequence[Attempt]) -> list[str]:
    return [dim(f"· refused  attempt {attempt.name}: {clip(attempt.reason, 90)}") for attempt in attempts]
