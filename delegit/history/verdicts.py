"""Judge many commits: from the cache, in this process, or on all cores."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from delegit.errors import DelegitError
from delegit.gate import Finding, Policy, Report
from delegit.git import Commit, Repo
from delegit.history.cache import Cache, brief
from delegit.history.erosion import earlier_steps, in_runs
from delegit.history.search import Assurance
from delegit.steps.judge import Judge
from delegit.steps.losses import with_findings
from delegit.steps.record import record_of

Progress = Callable[[str], None]

_TRIAL_SECONDS = 0.25  # work done alone, to learn how long the rest will take
_WORKERS_PAY_FROM_SECONDS = 1.0
_MOST_PER_BATCH = 16

_worker: tuple[Judge, bool]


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
        for id, report in _judged(judge, [commit for commit in commits if commit.id not in known], whole):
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
        return judge.commit(commit) if whole else brief(judge.commit(commit))
    except DelegitError as error:
        return Report(findings=(Finding("error", "unchecked", error.cause),))


def _judged(judge: Judge, commits: list[Commit], whole: bool) -> Iterator[tuple[str, Report]]:
    began = time.monotonic()
    for done, commit in enumerate(commits):
        spent, left = time.monotonic() - began, len(commits) - done
        is_slow = spent > _TRIAL_SECONDS and spent * left > _WORKERS_PAY_FROM_SECONDS * done
        if is_slow and min(left, _cores()) > 1 and not judge.reviewer:
            yield from _in_parallel(judge, [commit.id for commit in commits[done:]], whole)
            return
        yield commit.id, _verdict(judge, commit, whole)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(judge: Judge, ids: list[str], whole: bool) -> Iterator[tuple[str, Report]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    workers = min(_cores(), len(ids), 61)  # the most that Windows allows
    terms = judge.repo.root, judge.repo.env, judge.policy, judge.allow, whole
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, terms)
    try:
        batch = max(1, min(_MOST_PER_BATCH, len(ids) // (workers * 8)))
        yield from zip(ids, pool.map(_work, ids, chunksize=batch), strict=True)
    except BrokenProcessPool:
        raise DelegitError("A process that was judging commits died.", "Try a shorter range.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(root: Path, env: Mapping[str, str], policy: Policy | None, allow: Sequence[str], whole: bool) -> None:
    import signal
    import threading

    global _worker
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and without a traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = Judge(Repo(root, env), policy, allow), whole


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(id: str) -> Report:
    judge, whole = _worker
    return _verdict(judge, judge.repo.commit(id), whole)
