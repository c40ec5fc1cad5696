"""Run every sample with every delegate, a few at a time."""

from __future__ import annotations

import hashlib
import re
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue

from delegit.delegates.protocol import Delegate
from delegit.relay.folder import relay_folder
from delegit.relay.results import Arm, Results, SampleResult
from delegit.relay.sample import Sample
from delegit.relay.sample_run import SampleRun
from delegit.review.reviewer import Reviewer
from delegit.steps.plan import DEFAULT_RETRIES, DEFAULT_TIMEOUT, Options

Progress = Callable[[int, int], None]
"""Is told how many round trips are done, and of how many."""


@dataclass(frozen=True, slots=True)
class Relay:
    samples: Sequence[Sample]
    delegates: Sequence[Delegate]
    gates: Sequence[bool] = (True, False)
    round_trips: int = 10
    seed: int = 0
    retries: int = DEFAULT_RETRIES  # with the gate; without it every step has one attempt
    timeout: float | None = DEFAULT_TIMEOUT
    reviewers: Mapping[str, Reviewer] = field(default_factory=dict)  # by the delegate's label; only with the gate

    def run(
        self, home: Path, *, jobs: int = 1, resume: bool = False, keep: bool = False, progress: Progress | None = None
    ) -> Results:
        arms = [(delegate, gate) for delegate in self.delegates for gate in self.gates]
        with relay_folder(home, self._fingerprint(), resume=resume, keep=keep) as folder:
            sample_runs = [self._sample_runs(folder, number, *arm) for number, arm in enumerate(arms, 1)]
            _play([sample_run for row in zip(*sample_runs, strict=True) for sample_run in row], jobs, progress)
        results = (
            Arm(delegate.label, gate, tuple(_result(sample_run, keep) for sample_run in row))
            for (delegate, gate), row in zip(arms, sample_runs, strict=True)
        )
        return Results(self.round_trips, self.seed, tuple(results), folder if keep else None)

    def _sample_runs(self, folder: Path, arm: int, delegate: Delegate, gate: bool) -> list[SampleRun]:
        options = Options(retries=self.retries if gate else 0, timeout=self.timeout, gate=gate, drift=gate)
        sample_runs, reviewer = [], self.reviewers.get(delegate.label) if gate else None
        for number, sample in enumerate(self.samples, 1):
            name = re.sub(r"[^A-Za-z0-9]+", "-", f"{arm} {number} {sample.id[-40:]} {'gated' if gate else 'ungated'}")
            schedule = sample.schedule(self.round_trips, self.seed)
            sample_runs.append(SampleRun(sample, schedule, delegate, options, folder / name, self.seed, reviewer))
        return sample_runs

    def _fingerprint(self) -> str:
        """Equal for two relays if one may carry on where the other stopped."""
        labels = [delegate.label for delegate in self.delegates]
        digest = hashlib.sha256()
        for part in (labels, list(self.gates), self.round_trips, self.seed, self.retries, *self.samples):
            digest.update(ascii(part).encode())
        return digest.hexdigest()[:10]


def _result(sample_run: SampleRun, keep: bool) -> SampleResult:
    return SampleResult(
        sample_run.sample.id, sample_run.sample.domain, tuple(sample_run.trips), sample_run.folder if keep else None
    )


def _play(sample_runs: list[SampleRun], jobs: int, progress: Progress | None) -> None:
    """After an error, round trips under way are finished and saved. After Ctrl-C they are dropped, and not awaited."""
    waiting = deque(sample_runs)
    events: SimpleQueue[BaseException | bool] = SimpleQueue()  # True for a round trip, False for a worker's end
    stopping, interrupted = threading.Event(), threading.Event()

    def work() -> None:
        try:
            while not stopping.is_set() and (sample_run := _take(waiting)):
                with closing(sample_run.play()) as trips:
                    for _ in trips:
                        if not interrupted.is_set():
                            sample_run.save()
                            events.put(True)
                        if stopping.is_set():
                            break
        except BaseException as error:
            stopping.set()
            events.put(error)
        events.put(False)

    done, total = (
        sum(len(sample_run.trips) for sample_run in sample_runs),
        sum(len(sample_run.schedule) for sample_run in sample_runs),
    )
    errors: list[BaseException] = []
    working = min(jobs, len(sample_runs))
    try:
        for _ in range(working):
            threading.Thread(target=work, daemon=True).start()
        while working:
            if progress:
                progress(done, total)
            if isinstance(event := events.get(), BaseException):
                errors.append(event)
            elif event:
                done += 1
            else:
                working -= 1
    finally:
        interrupted.set()
        stopping.set()
    if errors:
        raise errors[0]


def _take(waiting: deque[SampleRun]) -> SampleRun | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
