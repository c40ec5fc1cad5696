"""Take a job through its steps, with its limits and its checkpoints."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from delegit.errors import DelegitError
from delegit.git import Commit, Repo
from delegit.review.reviewer import find_reviewer
from delegit.steps.attempts import Attempt
from delegit.steps.job import Job
from delegit.steps.losses import drift_after
from delegit.steps.overrides import accept, recorded
from delegit.steps.plan import Step
from delegit.steps.record import Record
from delegit.steps.runner import Runner, StepResult, Watcher
from delegit.steps.session import branch_name


class Answer(NamedTuple):
    action: Literal["continue", "accept", "retry", "skip", "stop"]
    hint: str = ""


class Host(Watcher):
    """A watcher that can also be asked. This one is nobody, so it never waits."""

    def started(self, number: int, step: Step) -> None:
        """A step begins."""

    def ended(self, result: StepResult) -> None:
        """A step landed, or its last attempt was refused."""

    def at_refusal(self, attempt: Attempt) -> Answer:
        return Answer("stop")

    def at_pause(self, since: str) -> Answer:
        """`since` is the commit at the last pause."""
        return Answer("continue")


@dataclass(slots=True)
class Summary:
    job: Job
    results: dict[int, StepResult] = field(default_factory=dict)  # of the steps tried this time
    commits: dict[int, str] = field(default_factory=dict)  # of all that landed, before a resume too
    stopped: Literal["refused", "limit", "user"] | None = None
    limit: str | None = None
    retention: float = 1.0  # since the start of the run
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return len(self.commits) == len(self.job.steps)


class Conductor:
    """`summary` is kept up to date, so it also tells how far a run got that ended in an error."""

    def __init__(self, repo: Repo, job: Job, host: Host) -> None:
        self.summary = Summary(job)
        self._repo, self._job, self._host = repo, job, host

    def conduct(self) -> Summary:
        repo, job, summary = self._repo, self._job, self.summary
        if job.finished or job.delegate is None:
            self._landed()
            return summary
        if repo.branch() != job.branch:
            cause = f"That run is on {branch_name(job.branch)}, and the checkout is on {branch_name(repo.branch())}."
            raise DelegitError(cause, "Switch back, then resume.")
        reviewer = find_reviewer(job.reviewer, job.delegate) if job.options.review else None
        if reviewer and job.reviewer and job.reviewer.kind == "model":
            job.reviewer.build()  # a missing key is told before the delegate is paid
        runner = Runner(repo, job.delegate.build(), job.options, run=job.run, reviewer=reviewer, watcher=self._host)
        with runner:
            self._catch_up(runner)
            job.save(repo)
            try:
                self._work(runner)
            except KeyboardInterrupt:
                repo.close()  # its lasting gits were interrupted too
                self._landed()
                raise
            finally:
                summary.retention, summary.seconds = runner.drift.retention, runner.seconds
                summary.input_tokens, summary.output_tokens = runner.input_tokens, runner.output_tokens
            job.finished = summary.stopped is None or not job.is_plan
            job.save(repo)
        return summary

    def _landed(self) -> list[tuple[Commit, Record]]:
        """Learn from the branch which steps have landed, be it just before a crash or through `accept`."""
        job = self._job
        found = [(c, r) for c, r in recorded(self._repo, "HEAD", f"^{job.start}") if r.run == job.run]
        self.summary.commits |= {record.step: commit.id for commit, record in found if record.step}
        return found

    def _catch_up(self, runner: Runner) -> None:
        for commit, record in self._landed():
            runner.drift = drift_after(runner.drift, runner.session.judge.commit(commit), record)
        if gone := [number for number in self._job.landed if number not in self.summary.commits]:
            raise DelegitError(
                f"Step {gone[0]} of this run had landed, and {runner.session.target} no longer shows it.",
                "After a reset or a squash, start a new run with the steps that are still to do.",
            )

    def _work(self, runner: Runner) -> None:
        job, summary = self._job, self.summary
        pending = [n for n in range(1, len(job.steps) + 1) if n not in summary.commits and n not in job.skipped]
        since = runner.session.tip()
        for done, number in enumerate(pending, 1):
            if limit := runner.limit_reached():
                summary.stopped, summary.limit = "limit", limit
                return
            if not self._see_through(runner, number):
                summary.limit = runner.limit_reached()
                summary.stopped = "limit" if summary.limit else "refused"
                return
            job.landed = sorted(summary.commits)
            job.save(self._repo)
            if job.options.pause_every and done % job.options.pause_every == 0 and done < len(pending):
                began, answer = time.monotonic(), self._host.at_pause(since)
                if answer.action == "stop":
                    summary.stopped = "user"
                    return
                runner.paused(time.monotonic() - began)
                since = runner.session.tip()

    def _see_through(self, runner: Runner, number: int) -> bool:
        """Run a step until it lands or is skipped. False if the run stops at it."""
        step, answer = self._job.steps[number - 1], Answer("retry")
        result = StepResult(number, step, ())
        while answer.action in ("retry", "accept"):
            if answer.action == "retry":
                self._host.started(number, step)
                more = runner.step(step, number, answer.hint, result.last if result.attempts else None)
            elif (more := self._accept(runner, result)) is result:
                answer = self._ask(runner, result.last)
                continue
            result = self.summary.results[number] = result.then(more)
            if result.commit:
                self.summary.commits[number] = result.commit
            self._host.ended(result)
            if result.landed:
                return True
            answer = self._ask(runner, result.last)
        if answer.action == "skip":
            self._job.skipped.append(number)
        return answer.action == "skip"

    def _accept(self, runner: Runner, result: StepResult) -> StepResult:
        try:
            attempt = accept(runner.session, result.last)
        except DelegitError as error:
            self._host.notice(f"{error.cause} {error.hint or ''}".strip())
            return result
        runner.paused(0)
        if attempt.cause is None and attempt.report:
            runner.drift = drift_after(runner.drift, attempt.report, attempt.record)
        return replace(result, attempts=(attempt,), input_tokens=0, output_tokens=0)

    def _ask(self, runner: Runner, attempt: Attempt) -> Answer:
        policy = self._job.options.on_refusal
        if policy != "ask":
            return Answer("skip" if policy == "skip" and not runner.limit_reached() else "stop")
        began, answer = time.monotonic(), self._host.at_refusal(attempt)
        runner.paused(time.monotonic() - began)
        return answer
