"""Judge many commits: from the cache, in this process, or on all cores."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from delegit.errors import DelegitError
from delegit.gate import Finding, Policy, Report
from delegit.git import Commit, Repo
from delegit.history.cache import Cache, decode, encode
from delegit.history.merges import Comparison, combined, resolution
from delegit.steps.judge import Judge, intent_of
from delegit.steps.record import Record

Progress = Callable[[str], None]

_TRIAL_SECONDS = 0.25  # work done alone, to learn how long the rest will take
_WORKERS_PAY_FROM_SECONDS = 1.0
_MOST_PER_BATCH = 16

_worker: tuple[Judge, Policy | None]


def judge_all(
    repo: Repo, commits: Sequence[Commit], policy: Policy | None = None, progress: Progress | None = None
) -> dict[str, Report]:
    """A report for each commit, by id. What was judged before an interrupt is kept for the next time."""
    cache = Cache(repo, policy)
    known = {commit.id: report for commit in commits if (report := cache.get(commit.id))}
    fresh: dict[str, Report] = {}
    try:
        for id, report in _judged(repo, [commit for commit in commits if commit.id not in known], policy):
            fresh[id] = report
            if progress:
                progress(f"Judging commit {len(known) + len(fresh):,} of {len(commits):,}")
    finally:
        cache.save(fresh)
    return known | fresh


def record_of(commit: Commit) -> Record:
    try:
        return Record.parse(commit.message)
    except DelegitError:  # its report says why
        return Record(commit.message)


def merge_comparisons(judge: Judge, merge: Commit, policy: Policy | None) -> list[Comparison]:
    policy = policy or judge.config(merge.parents[0], merge.id).policy
    return resolution(judge.repo, merge, intent_of(Record.parse(merge.message)), policy)


def _verdict(judge: Judge, commit: Commit, policy: Policy | None) -> Report:
    """One commit that cannot be judged, such as one with a broken policy, does not end the search."""
    try:
        return (
            combined(merge_comparisons(judge, commit, policy))
            if len(commit.parents) > 1
            else judge.commit(commit, policy)
        )
    except DelegitError as error:
        return Report(findings=(Finding("error", "unchecked", error.cause),))


def _judged(repo: Repo, commits: list[Commit], policy: Policy | None) -> Iterator[tuple[str, Report]]:
    judge, began = Judge(repo), time.monotonic()
    for done, commit in enumerate(commits):
        spent, left = time.monotonic() - began, len(commits) - done
        if spent > _TRIAL_SECONDS and spent * left > _WORKERS_PAY_FROM_SECONDS * done and min(left, _cores()) > 1:
            yield from _in_parallel(repo, [commit.id for commit in commits[done:]], policy)
            return
        yield commit.id, _verdict(judge, commit, policy)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(repo: Repo, ids: list[str], policy: Policy | None) -> Iterator[tuple[str, Report]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    workers = min(_cores(), len(ids), 61)  # the most that Windows allows
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (repo.root, repo.env, policy))
    try:
        batch = max(1, min(_MOST_PER_BATCH, len(ids) // (workers * 8)))
        yield from zip(ids, map(decode, pool.map(_work, ids, chunksize=batch)), strict=True)
    except BrokenProcessPool:
        raise DelegitError("A process that was judging commits died.", "Try a shorter range.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(root: Path, env: Mapping[str, str], policy: Policy | None) -> None:
    import signal
    import threading

    global _worker
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and without a traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = Judge(Repo(root, env)), policy


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(id: str) -> str:
    judge, policy = _worker
    return encode(_verdict(judge, judge.repo.commit(id), policy))
