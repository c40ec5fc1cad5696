"""Each commit's verdict, and how much is left of the files since the start of a range."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from delegit.gate import Drift, Report, Review
from delegit.git import Commit, Repo
from delegit.history.context import in_context
from delegit.history.ranges import Range, cut_off
from delegit.history.search import Assurance
from delegit.history.verdicts import Progress, assurance, verdicts
from delegit.steps.judge import Judge
from delegit.steps.record import Record, record_of

if TYPE_CHECKING:
    from delegit.steps.attempts import Attempt

SUDDEN_DROP = 0.01
"""A fall of cumulative retention in one step: half of what the floor allows a whole run."""


@dataclass(frozen=True, slots=True)
class Entry:
    commit: Commit
    record: Record
    report: Report
    cumulative: float
    drop: float  # how far cumulative retention fell here, if that was sudden; otherwise 0
    restored_by: str | None  # the later commit that mended this one's damage
    attempts: tuple[Attempt, ...]  # those that were refused before this step landed

    @property
    def assurance(self) -> Assurance:
        return assurance(self.commit, self.report)

    @property
    def verdict(self) -> Literal["pass", "fail", "unchecked"]:
        errors = self.report.errors
        return "unchecked" if errors and all(error.kind == "unchecked" for error in errors) else self.report.verdict


@dataclass(frozen=True, slots=True)
class Log:
    range: Range
    entries: tuple[Entry, ...]  # parents first
    unlanded: tuple[Attempt, ...]  # refused attempts at steps that never landed
    partial: Literal["limit", "shallow"] | None  # why older commits were left out

    @property
    def retention(self) -> float:
        return self.entries[-1].cumulative if self.entries else 1.0

    @property
    def base(self) -> str | None:
        return next(iter(self.entries[0].commit.parents), None) if self.entries else None

    def in_context(self, repo: Repo) -> Log:
        reports = (replace(e.report, findings=in_context(repo, e.commit, e.report.findings)) for e in self.entries)
        return replace(self, entries=tuple(replace(e, report=r) for e, r in zip(self.entries, reports, strict=True)))

    @property
    def reviews(self) -> list[Review]:
        return [entry.report.review for entry in self.entries if entry.report.review]

    def having(self, verdict: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.verdict == verdict]


def read_log(judge: Judge, span: Range, author: str | None = None, progress: Progress | None = None) -> Log:
    repo = judge.repo
    commits = span.commits(repo, *(("--regexp-ignore-case", f"--author={author}") if author else ()))
    at_limit = span.leaves_out(commits)
    edge = cut_off(repo, commits)
    commits = [commit for commit in commits if commit not in edge]
    reports = verdicts(judge, commits, progress)
    records = [record_of(commit) for commit in commits]
    curve = _cumulative(commits, records, reports)
    restored = {id: commit.id for commit, record in zip(commits, records, strict=True) for id in _mended_by(record)}
    refused = _refused(repo, span, records)
    entries = tuple(
        Entry(
            commit,
            record,
            reports[commit.id],
            now,
            before - now if before - now >= SUDDEN_DROP else 0.0,
            restored.get(commit.id) if not reports[commit.id].passed else None,
            tuple(refused.pop((record.run, record.step), ())),
        )
        for commit, record, before, now in zip(commits, records, [1.0, *curve], curve, strict=False)
    )
    unlanded = tuple(attempt for attempts in refused.values() for attempt in attempts)
    return Log(span, entries, unlanded, "shallow" if edge else "limit" if at_limit else None)


def _mended_by(record: Record) -> tuple[str, ...]:
    return (*record.restore, record.undo) if record.undo else record.restore


def _refused(repo: Repo, span: Range, records: Sequence[Record]) -> dict[tuple[str | None, int | None], list[Attempt]]:
    """The refused attempts of the runs in a range, by run and step. A run may have landed nothing at all."""
    if not repo.refs("refs/delegit/"):
        return {}
    from delegit.steps.attempts import list_attempts

    runs = {record.run for record in records}
    steps: dict[tuple[str | None, int | None], list[Attempt]] = {}
    for attempt in list_attempts(repo):
        if attempt.run in runs or attempt.base == span.tip:
            steps.setdefault((attempt.run, attempt.step), []).append(attempt)
    return steps


def _cumulative(commits: Sequence[Commit], records: Sequence[Record], reports: dict[str, Report]) -> list[float]:
    """Drift after each commit, as a share of all the files that the range touches.

    Once a commit has been restored or undone, its losses no longer count.
    """
    counted: dict[str, Report] = {}
    drift, lost = Drift(), []
    for commit, record in zip(commits, records, strict=True):
        counted[commit.id] = reports[commit.id]
        if mended := [id for id in _mended_by(record) if id in counted]:
            for id in mended:
                counted[id] = _without(counted[id], unexplained=0)
            for id in (*mended, commit.id) if record.undo else ():  # each takes away what the other added
                counted[id] = _without(counted[id], eroded=0)
            drift = Drift()
            for report in counted.values():
                drift = drift.after(report)
        else:
            drift = drift.after(reports[commit.id])
        lost.append(sum(file.lost for file in drift.files.values()))
    size = max(1, *lost, sum(file.size for file in drift.files.values()))
    return [1 - tokens / size for tokens in lost]


def _without(report: Report, **losses: Any) -> Report:
    return replace(report, files=tuple(replace(file, **losses) for file in report.files))
