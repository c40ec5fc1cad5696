"""Judge many commits: from the cache, in this process, or on all cores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from delegit.errors import DelegitError
from delegit.gate import Finding, Report
from delegit.git import Commit
from delegit.history.cache import Cache, brief
from delegit.history.erosion import earlier_steps, in_runs
from delegit.history.search import Assurance
from delegit.history.workers import each_commit
from delegit.steps.judge import Judge
from delegit.steps.losses import with_findings
from delegit.steps.record import record_of

Progress = Callable[[str], None]


def verdicts(
    judge: Judge, commits: Sequence[Commit], progress: Progress | None = None, *, whole: bool = False
) -> dict[str, Report]:
    """Like `judge_all`, with the drift of each step's run. It is the verdict that every command gives a commit."""
    reports = judge_all(judge, commits, progress, whole=whole)
    earlier = earlier_steps(judge.repo, commits, reports)
    drift = in_runs(judge, [*earlier, *commits], reports | judge_all(judge.alone(), earlier, progress, whole=whole))
    return {id: with_findings(report, drift.get(id, ())) for id, report in reports.items()}


def judge_all(
    judge: Judge, commits: Sequence[Commit], progress: Progress | None = None, *, whole: bool = False
) -> dict[str, Report]:
    """Each commit's own report, by id. What was judged before an interrupt is kept for the next time.

    Reports are `brief`, unless they are asked for `whole`. Then the cache is left alone.
    """
    if judge.reviewer and not whole:
        return _reviewed(judge, judge.reviewer.replies, commits, progress)
    cache = Cache(judge) if commits and not whole else None
    known = {commit.id: report for commit in commits if cache and (report := cache.get(commit.id))}
    fresh: dict[str, Report] = {}
    try:
        unknown = [commit for commit in commits if commit.id not in known]
        for id, report in each_commit(judge, unknown, partial(_verdict, whole=whole)):
            fresh[id] = report
            if progress:
                progress(f"Judging commit {len(known) + len(fresh):,} of {len(commits):,}")
    finally:
        if cache:
            cache.save(fresh)
    return known | fresh


def _reviewed(
    judge: Judge, replies: dict[str, str], commits: Sequence[Commit], progress: Progress | None
) -> dict[str, Report]:
    """The gate goes first, on all cores. The reviewer then reads what is left, and is not paid twice for anything."""
    reports, cache = judge_all(judge.alone(), commits, progress), Cache(judge)
    unproven = [commit for commit in commits if not reports[commit.id].verified]
    for number, commit in enumerate(unproven, 1):
        if progress:
            progress(f"Reviewing commit {number:,} of {len(unproven):,}")
        if (report := cache.get(commit.id)) is None:
            known = len(replies)
            replies |= cache.replies(commit.id)
            report = _verdict(judge, commit, whole=False)
            cache.save({commit.id: report}, {commit.id: dict(islice(replies.items(), known, None))})
        reports[commit.id] = report
    return reports


def assurance(commit: Commit, report: Report) -> Assurance:
    """What a verdict rests on. A step's trailer stands for the review that it had when it landed."""
    is_reviewed = report.reviewed if report.review else report.passed and record_of(commit).reviewed is not None
    return "verified" if report.verified else "reviewed" if is_reviewed else "neither"


def _verdict(judge: Judge, commit: Commit, whole: bool) -> Report:
    """One commit that cannot be judged, such as one with a broken policy, does not end the search."""
    try:
        with judge.recent.step():
            return judge.commit(commit) if whole else brief(judge.commit(commit))
    except DelegitError as error:
        return Report(findings=(Finding("error", "unchecked", error.cause),))
