"""Judge each commit as it is, and again with a fault planted in it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Literal

from delegit.bench.planting import Fault, plant
from delegit.delegates.protocol import Reply
from delegit.gate import Finding, OpenChange, Report
from delegit.git import Commit, Repo
from delegit.git.files import changed_files
from delegit.git.snapshot import quarantine
from delegit.git.trees import Entry, with_entries
from delegit.history.ranges import Range, cut_off
from delegit.history.verdicts import Progress, verdicts
from delegit.history.workers import each_commit
from delegit.review.reviewer import Reviewer
from delegit.steps.judge import Judge
from delegit.steps.record import Record

Verdict = Literal["verified", "reviewed", "open", "refused", "unchecked"]
Outcome = Literal["stopped", "open", "silent"]


@dataclass(frozen=True, slots=True)
class Planted:
    fault: Fault
    outcome: Outcome
    errors: tuple[Finding, ...]  # the new ones in its file
    verified: bool  # the commit passed as verified with the fault in it


@dataclass(frozen=True, slots=True)
class Trial:
    commit: Commit
    verdict: Verdict
    errors: tuple[Finding, ...]
    planted: Planted | None  # None where the commit has no place for a fault
    shortfalls: tuple[str, ...] = ()  # why the reviewer did not read all, without the fault or with it


def replayable(repo: Repo, span: Range, author: str | None = None) -> list[Commit]:
    """The commits of a range that have one parent, which this clone holds."""
    by_author = ("--regexp-ignore-case", f"--author={author}") if author else ()
    commits = span.commits(repo, "--no-merges", "--min-parents=1", *by_author)
    edge = cut_off(repo, commits)
    return [commit for commit in commits if commit not in edge]


def run_trials(judge: Judge, commits: Sequence[Commit], seed: int, progress: Progress) -> list[Trial]:
    """One seed gives a commit the same fault, whatever the range."""
    reports = verdicts(judge, commits, progress, whole=True)
    targets = {
        id: [file.path for file in report.files if file.path and (file.status, file.examined) == ("modified", "read")]
        for id, report in reports.items()
    }
    twins = each_commit(judge, commits, partial(_judge_with_fault, targets=targets, seed=seed))
    by_id = {commit.id: commit for commit in commits}
    trials: dict[str, Trial] = {}
    for id, twin in twins:
        report = reports[id]
        reviews = (each.review for each in (report, twin and twin[1]) if each)
        shortfalls = tuple(review.shortfall for review in reviews if review and review.shortfall)
        trials[id] = Trial(by_id[id], _verdict(report), report.errors, twin and _planted(report, *twin), shortfalls)
        progress(f"Planting a fault in commit {len(trials):,} of {len(commits):,}")
    return [trials[id] for id in by_id]


def most_calls(judge: Judge, reviewer: Reviewer, commits: Sequence[Commit], seed: int, progress: Progress) -> int:
    """How often `run_trials` may ask the reviewer. It is rehearsed with one that only counts."""
    calls = 0

    def count(prompt: str, seconds: float) -> Reply:
        nonlocal calls
        calls += 1
        return Reply(failure="not asked")

    counter = replace(reviewer, ask=count, timeout=math.inf, replies={})
    run_trials(Judge(judge.repo, judge.policy, judge.allow, counter), commits, seed, progress)
    return calls


def _judge_with_fault(
    judge: Judge, commit: Commit, targets: Mapping[str, Sequence[str]], seed: int
) -> tuple[Fault, Report] | None:
    """The faulty version is a real tree, kept outside the repository, so it is judged exactly as a commit is."""
    repo, base = judge.repo, commit.parents[0]
    if not (paths := set(targets[commit.id])):
        return None
    before, after = changed_files(repo, base, commit.id, [c for c in repo.changes(base, commit.id) if c.path in paths])
    files = {path: (before[path].data, file.data) for path, file in after.items()}
    if not (planted := plant(files, judge.policy_of(commit), Random(f"{seed} {commit.id}"))):
        return None
    (fault, data), record = planted, Record.parse(commit.message)
    with quarantine(repo) as view:
        blob = view.git("hash-object", "-w", "--stdin", "--no-filters", stdin=data)
        tree = with_entries(view, view.tree(commit.id), {fault.path: Entry(after[fault.path].mode, blob)})
        return fault, Judge(view, judge.policy, judge.allow, judge.reviewer).change(base, tree, record)


def _verdict(report: Report) -> Verdict:
    if report.errors:
        return "unchecked" if all(error.kind == "unchecked" for error in report.errors) else "refused"
    return "verified" if report.verified else "reviewed" if report.reviewed else "open"


def _planted(report: Report, fault: Fault, twin: Report) -> Planted:
    """Only what is new, and in the fault's file, is owed to the fault. What a reviewer read is open no more."""
    cleared = [each.finding for each in report.review.cleared] if report.review else []
    known = {_identity(entry) for entry in (*_listed(report), *cleared)}
    new = [e for e in _listed(twin) if fault.path in (e.path, e.base_path) and _identity(e) not in known]
    errors = tuple(e for e in new if isinstance(e, Finding) and e.severity == "error" and e.kind != "unchecked")
    outcome: Outcome = "stopped" if errors else "open" if new and not twin.reviewed else "silent"
    return Planted(fault, outcome, errors, twin.verified)


def _listed(report: Report) -> list[Finding | OpenChange]:
    return [*report.findings, *report.open]


def _identity(entry: Finding | OpenChange) -> tuple[str | None, ...]:
    """Without line numbers, since a dropped unit shifts those below it."""
    kind = entry.kind if isinstance(entry, Finding) else None
    return kind, entry.path, entry.base_path, entry.unit, entry.before, entry.after
