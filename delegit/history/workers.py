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
_QUEUED = 2  # commits for each worker, so that none waits for its next

_worker: tuple[Judge, Work[Any]]


def each_commit(judge: Judge, commits: Sequence[Commit], work: Work[T]) -> Iterator[tuple[str, T]]:
    """Each commit's id and result, in any order. `work` and its results must be fit for pickling."""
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
    """Each worker keeps to its own stretch of history, where a commit's base is what it has just parsed."""
    from concurrent.futures import FIRST_COMPLETED, Future, wait
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    terms = judge.repo.root, judge.repo.env, judge.policy, judge.allow, work, gc.get_threshold()[0]
    count = min(_cores(), len(ids))
    workers = [ProcessPoolExecutor(1, get_context("spawn"), _start_worker, terms) for _ in range(count)]
    stretches = [ids[len(ids) * n // count : len(ids) * (n + 1) // count] for n in range(count)]
    running: dict[Future[T], tuple[int, str]] = {}

    def feed(worker: int) -> None:
        if (id := next_commit(stretches, worker)) is not None:
            running[workers[worker].submit(_work, id)] = worker, id

    try:
        for worker in [*range(count)] * _QUEUED:
            feed(worker)
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                worker, id = running.pop(done)
                yield id, done.result()
                feed(worker)
    except BrokenProcessPool:
        raise DelegitError("A process that was judging commits died.", "Try a shorter range.") from None
    finally:
        for each in workers:
            each.shutdown(cancel_futures=True)


def next_commit(stretches: list[list[str]], worker: int) -> str | None:
    """Take the first of a worker's stretch. One that has none left takes over the later half of the longest."""
    if not stretches[worker]:
        longest = max(stretches, key=len)
        stretches[worker], longest[len(longest) // 2 :] = longest[len(longest) // 2 :], []
    return stretches[worker].pop(0) if stretches[worker] else None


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
