"""Work through many commits: in this process, or on all cores once that pays."""

from __future__ import annotations

import gc
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from delegit.errors import DelegitError
from delegit.gate import Policy
from delegit.git import Commit, Repo
from delegit.steps.judge import Judge

T = TypeVar("T")
Work = Callable[[Judge, Commit], T]

_TRIAL_SECONDS = 0.25  # work done alone, to learn how long the rest will take
_WORKERS_PAY_FROM_SECONDS = 1.0
_MOST_PER_BATCH = 16

_worker: tuple[Judge, Work[Any]]


def each_commit(judge: Judge, commits: Sequence[Commit], work: Work[T]) -> Iterator[tuple[str, T]]:
    """Each commit's id and result, in order. `work` and its results must be fit for pickling."""
    began = time.monotonic()
    for done, commit in enumerate(commits):
        spent, left = time.monotonic() - began, len(commits) - done
        is_slow = spent > _TRIAL_SECONDS and spent * left > _WORKERS_PAY_FROM_SECONDS * done
        if is_slow and min(left, _cores()) > 1 and not judge.reviewer:
            yield from _in_parallel(judge, [commit.id for commit in commits[done:]], work)
            return
        yield commit.id, work(judge, commit)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _in_parallel(judge: Judge, ids: list[str], work: Work[T]) -> Iterator[tuple[str, T]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    workers = min(_cores(), len(ids), 61)  # the most that Windows allows
    terms = judge.repo.root, judge.repo.env, judge.policy, judge.allow, work, gc.get_threshold()[0]
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, terms)
    try:
        batch = max(1, min(_MOST_PER_BATCH, len(ids) // (workers * 8)))
        yield from zip(ids, pool.map(_work, ids, chunksize=batch), strict=True)
    except BrokenProcessPool:
        raise DelegitError("A process that was judging commits died.", "Try a shorter range.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(
    root: Path, env: Mapping[str, str], policy: Policy | None, allow: Sequence[str], work: Work[Any], gc_threshold: int
) -> None:
    import signal
    import threading

    global _worker
    gc.set_threshold(gc_threshold)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and without a traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker = Judge(Repo(root, env), policy, allow), work


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(id: str) -> Any:
    judge, work = _worker
    return work(judge, judge.repo.commit(id))
