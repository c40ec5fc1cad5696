"""What can be done with an attempt short of making another: repair it, prove it by a round trip, or explain it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from delegit.gate import Finding, Policy, Report
from delegit.git.files import changed_files
from delegit.git.snapshot import edited_tree
from delegit.steps.attempts import Attempt
from delegit.steps.judge import Judge
from delegit.steps.land import Landing, Terms
from delegit.steps.record import Record

_MOST_IN_FEEDBACK = 20
_CONSERVING = Record("Reformat the files.")


def repaired(judge: Judge, change: Landing, terms: Terms) -> Landing | None:
    """The change with its damage put back, if that passes, raises no new warning and leaves some of the edit."""
    from delegit.repair import repair

    assert change.report is not None
    repo = judge.repo
    before, after = changed_files(repo, change.base, change.tree)
    files = repair(before, after, change.report, judge.config(change.base).policy, change.record.instruction)
    if not files or (tree := edited_tree(repo, change.tree, files)) == repo.tree(change.base):
        return None
    faults = Counter(f"{error.kind} in {error.base_path or error.path}" for error in change.report.errors)
    record = replace(change.record, repaired=", ".join(f"{n} {fault}" for fault, n in faults.most_common(10)))
    report = terms.judge(change.base, tree, record)
    doubts = {(finding.kind, finding.message) for finding in change.report.findings}
    sound = report.passed and all((finding.kind, finding.message) in doubts for finding in report.findings)
    return Landing(change.base, tree, record, report, put_back=change.report.errors) if sound else None


def not_back(judge: Judge, base: str, back: str) -> str | None:
    """How the result of an inverse differs from the base, layout aside. None if the base came back."""
    changes = judge.repo.changes(base, back)
    lines = [f"{c.path}: {'missing' if c.old else 'left over'}" for c in changes if None in (c.old, c.new)]
    for old, new in ((base, back), (back, base)) if changes and not lines else ():
        report = judge.change(old, new, _CONSERVING, Policy())  # what is invented one way is lost the other way
        differing = (f for f in report.files if f.examined != "read" or min(f.structural, f.textual) < 1)
        if lines := finding_texts(report) or [f"{file.path}: its content differs" for file in differing]:
            break
    return "\n".join(lines) or None


def feedback(attempt: Attempt) -> str:
    """Why an attempt was refused, for the next prompt."""
    lines = finding_texts(attempt.report) if attempt.report else []
    if attempt.failure:
        lines.append(f"- {attempt.failure}")
    if attempt.output and attempt.cause in ("check", "hook", "round-trip"):
        lines.append(attempt.output[-4000:])
    return "\n".join(lines)


def finding_texts(report: Report) -> list[str]:
    errors = report.errors
    more = [f"- and {len(errors) - _MOST_IN_FEEDBACK} more"] if len(errors) > _MOST_IN_FEEDBACK else []
    return [_text(error) for error in errors[:_MOST_IN_FEEDBACK]] + more


def _text(finding: Finding) -> str:
    path, line = (finding.base_path, finding.base_line) if finding.base_path else (finding.path, finding.line)
    return f"- {finding.kind}, {path}{f' line {line}' if line else ''}: {finding.message}"
