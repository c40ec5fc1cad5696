"""One report for a range that is judged commit by commit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from delegit.gate import Finding, OpenChange, Report
from delegit.git import Commit
from delegit.history.branches import brought_in
from delegit.history.ranges import Range
from delegit.history.verdicts import judge_all
from delegit.review.reviewer import joint_review
from delegit.steps.judge import Judge
from delegit.steps.record import Record, record_of

Item = TypeVar("Item", Finding, OpenChange)


def range_report(judge: Judge, base: str | None, commits: Sequence[Commit]) -> Report:
    """Its errors are those that the hooks would name. Its files and scores are those of the net change."""
    repo, tip = judge.repo, commits[-1].id
    judge = Judge(repo, judge.config(base, tip).policy if base else None, judge.allow, judge.reviewer)
    reports = judge_all(judge, commits, whole=True)
    search = brought_in(judge, Range(tip, (base,) if base else ()), reports)
    errors = [named(finding, culprit.commit) for culprit in search.culprits for finding in culprit.at_tip]
    errors += [named(finding, commit) for commit, finding in search.unchecked]
    notes = [named(replace(f, severity="warning"), note.commit) for note in search.notes for f in note.at_tip]
    lasting = {(each.commit.id, f.allow) for each in (*search.culprits, *search.notes) for f in each.findings}
    for commit in commits:
        for finding in reports[commit.id].findings:
            if finding.severity != "error":
                notes.append(named(finding, commit))
            elif finding.kind != "unchecked" and (commit.id, finding.allow) not in lasting:
                settled = replace(finding, severity="warning", message=f"{finding.message}; settled since")
                notes.append(named(settled, commit))

    # As with `git diff`, what the base did since the two parted shows as taken back. No commit answers for that.
    fork = repo.merge_base(base, tip) if base else None
    behind = {change.path for change in repo.changes(fork, base)}
    doubted = behind.union(*({error.path or "", error.base_path or ""} for error in errors))
    sound = tuple(f"/{change.path}" for change in repo.changes(base, tip) if change.path not in doubted)
    whole = Record.together([record_of(commit) for commit in commits])
    net = judge.alone().change(base, tip, replace(whole, allow=whole.allow + sound))
    errors += [error for error in net.errors if behind & {error.path, error.base_path}]
    worst = [net, *(reports[culprit.commit.id] for culprit in search.culprits if net.retention == 1)]
    return replace(
        net,
        findings=(*errors, *notes),
        explained=tuple(change for commit in commits for change in reports[commit.id].explained),
        retention=min(report.retention for report in worst),
        open=tuple(named(change, commit) for commit in commits for change in reports[commit.id].open),
        proven=not behind and all(reports[commit.id].verified for commit in commits),
        review=joint_review([reports[commit.id] for commit in commits]),
    )


def named(item: Item, commit: Commit) -> Item:
    where = f"{commit.id[:7]} {commit.subject}" if commit.message.strip() else "uncommitted work"
    return replace(item, message=f"{item.message} (in {where})")
