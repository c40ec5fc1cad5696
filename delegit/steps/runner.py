"""One step: attempts by the delegate until one lands or none are left."""

from __future__ import annotations

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from delegit.delegates.keys import one_line, redact
from delegit.delegates.protocol import Delegate, Outcome, Reply, Task
from delegit.errors import DelegitError
from delegit.gate import Drift, Report, Review
from delegit.git import Repo
from delegit.git.snapshot import loose_commit
from delegit.review.reviewer import Reviewer
from delegit.steps.after_refusal import feedback, not_back, repaired
from delegit.steps.attempts import Attempt, conclude, next_number
from delegit.steps.ignored import moved_into
from delegit.steps.judge import Judge
from delegit.steps.land import Landing, Terms, land
from delegit.steps.losses import drift_after, with_drift
from delegit.steps.plan import Options, Step
from delegit.steps.record import Record
from delegit.steps.session import BRANCHES, Session
from delegit.steps.side_effects import OutsideSnapshot, listed

_IGNORED_HINT = "Use a path that git does not ignore, or change .gitignore first."


class Watcher:
    """Is told what happens, as it happens. This one does nothing with it."""

    def status(self, text: str) -> None:
        """What is being waited for now."""

    def notice(self, text: str) -> None:
        """Something that the user should know, whatever the verdict."""

    def retrying(self, attempt: Attempt) -> None:
        """An attempt was refused, and another follows."""


@dataclass(frozen=True, slots=True)
class StepResult:
    number: int
    step: Step
    attempts: tuple[Attempt, ...]
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def last(self) -> Attempt:
        return self.attempts[-1]

    @property
    def landed(self) -> bool:
        return self.last.cause is None

    @property
    def commit(self) -> str | None:
        return self.last.commit if self.landed else None

    def then(self, more: StepResult) -> StepResult:
        """This and a later go at the same step, as one. An attempt that was accepted replaces its refusal."""
        attempts = {attempt.number: attempt for attempt in self.attempts + more.attempts}
        read, written = self.input_tokens + more.input_tokens, self.output_tokens + more.output_tokens
        return StepResult(self.number, self.step, tuple(attempts.values()), read, written)


def new_run_id() -> str:
    """Ids sort by time."""
    return datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")[:-3]


class Runner:
    """Runs steps on the checked-out branch, each from its tip at the time. Use it in a `with`, which holds the lock."""

    def __init__(
        self,
        repo: Repo,
        delegate: Delegate,
        options: Options | None = None,
        *,
        run: str | None = None,
        reviewer: Reviewer | None = None,
        watcher: Watcher | None = None,
    ) -> None:
        self._watcher = watcher or Watcher()
        self.session = Session(repo, self._watcher.notice)
        self.run = run or new_run_id()
        self.options = options or Options()
        self.drift = Drift()
        self.input_tokens = self.output_tokens = 0
        self._repo, self._delegate, self._reviewer = repo, delegate, reviewer
        self._number = 0
        self._outside: OutsideSnapshot | None = None
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        self.session.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.session.__exit__()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def paused(self, seconds: float) -> None:
        """The user had the floor: that time does not count, and what they changed is not the delegate's doing."""
        self._started += seconds
        self._outside = None

    def limit_reached(self) -> str | None:
        most_time, most_tokens = self.options.max_time, self.options.max_tokens
        if most_time is not None and self.seconds >= most_time:
            return f"the time limit of {most_time:g} s"
        if most_tokens is not None and self.input_tokens + self.output_tokens >= most_tokens:
            return f"the limit of {most_tokens:,} tokens"
        return None

    def step(self, step: Step, number: int | None = None, hint: str = "", after: Attempt | None = None) -> StepResult:
        """`hint` goes into every prompt, and not into the commit. `after` is a refused attempt to learn from."""
        self._number = self._number + 1 if number is None else number
        read, written = self.input_tokens, self.output_tokens
        first = next_number(self._repo, self.run, self._number)
        attempts = [self._attempt(step, first, hint, after)]
        while len(attempts) <= self.options.retries and not self.limit_reached():
            if (last := attempts[-1]).cause in (None, "conflict") or last.is_only_unproven:
                break
            self._watcher.retrying(last)
            attempts.append(self._attempt(step, last.number + 1, hint, last))
        return StepResult(self._number, step, tuple(attempts), self.input_tokens - read, self.output_tokens - written)

    def _attempt(self, step: Step, number: int, hint: str, previous: Attempt | None) -> Attempt:
        session, options = self.session, self.options
        base, branch = session.tip(), f"{BRANCHES}{self.run}/{self._number}-{number}"
        session.judge.config(base)  # a mistake in it is told before the delegate is paid
        self._watcher.status("preparing the worktree")
        workspace = session.workspace(options.setup, options.timeout)
        carry_on = previous is not None and options.retry_from == "attempt" and previous.base == base
        with ThreadPoolExecutor(1) as pool:
            looking = None if self._outside else pool.submit(OutsideSnapshot.look, self._repo)
            workspace.start(base, self._repo.tree(previous.commit) if previous and carry_on else None, branch)
            self._outside = looking.result() if looking else self._outside
        self._watcher.status(f"{self._delegate.label} is editing" + (f", attempt {number}" if number > 1 else ""))
        tree, outcome = self._edit(base, step, f"{feedback(previous) if previous else ''}\n{hint}".strip())
        record = Record(
            redact(step.instruction.strip()),
            self.run,
            self._number,
            self._delegate.label,
            scope=step.paths,
            allow=tuple(dict.fromkeys(step.allow + options.allow)),
        )
        change = Landing(base, tree, record)
        try:
            change = self._decide(change, step, outcome, branch, number)
        except (Exception, KeyboardInterrupt) as error:
            raise self._keeping(change, number, error) from None
        if change.commit and change.report:
            self.drift = drift_after(self.drift, change.report, change.record)
            self._outside = self._outside and self._outside.after(self._repo, change.base, change.commit)
        return conclude(self._repo, session.writer, change, number)

    def _edit(self, base: str, step: Step, advice: str) -> tuple[str, Outcome]:
        """Let the delegate edit what the workspace holds."""
        workspace = self.session.workspace()
        files = workspace.files(step.paths)
        if step.paths and not files:
            raise DelegitError(
                f"Step {self._number} has nothing to work on: no committed file is at {', '.join(step.paths)}.",
                "Commit the files, or add them to your sparse checkout. A file to be created needs no path.",
            )
        context = workspace.files(step.context) if step.context else []
        shown = set(context)
        editable = tuple(path for path in files if path not in shown)
        task = Task(step.instruction, workspace.path, editable, step.paths, tuple(context), advice, self._timeout())
        earlier = self._outside.renewed(self._repo) if self._outside else None
        workspace.lend()
        outcome = self._delegate.edit(task)
        self._count(outcome)
        with ThreadPoolExecutor(1) as pool:
            looking = pool.submit(OutsideSnapshot.look, self._repo)
            tree, stranded, ignored = workspace.capture(base, self._delegate.litter)
            self._outside = looking.result()
        for notice in (*outcome.notices, *(self._outside.since(earlier) if earlier else ())):
            self._watcher.notice(notice)
        if stranded and not outcome.failure:
            failure = f"the delegate changed the nested repository {stranded}, and a step cannot carry that"
            outcome = replace(outcome, failure=failure)
        if ignored and not outcome.failure:
            if holders := moved_into(self._repo, base, tree, workspace.path, ignored, step.instruction):
                failure = f"the delegate moved content to {listed(holders)}, which git ignores, so it would be lost"
                return tree, replace(outcome, failure=failure, output=_IGNORED_HINT)
            self._watcher.notice(
                f"Git ignores these files that the delegate wrote, so they are not kept: {listed(ignored)}"
            )
        return tree, outcome

    def _decide(self, change: Landing, step: Step, outcome: Outcome, branch: str, number: int) -> Landing:
        session, options = self.session, self.options
        if outcome.failure:
            return change.refused("delegate", outcome.failure, outcome.output)
        if change.tree == self._repo.tree(change.base):
            return change.refused("unchanged", "the delegate changed nothing", outcome.output)
        try:
            session.judge.config(change.tree)
        except DelegitError as error:  # once landed, it would stop every later step
            return change.refused("delegate", f"the delegate broke the settings: {error.cause}", error.hint or "")
        checks = tuple(dict.fromkeys(step.check + options.check))
        terms = Terms(self._judge, checks, options.timeout, options.gate, status=self._watcher.status)
        self._watcher.status("judging")
        if not options.gate:
            return land(session, change, terms)
        if step.inverse:
            change = self._round_trip(change, step, step.inverse, branch)
            return change if change.cause else land(session, change, terms)
        report = self._judge(change.base, change.tree, change.record)
        change = replace(change, report=report)
        if report.passed:
            return land(session, change, terms)
        refused = change.refused("gate")
        may_repair = report.errors and options.repair and options.retries
        if may_repair and (mended := repaired(session.judge, change, terms)):
            conclude(self._repo, session.writer, refused, number)  # what the delegate really did stays on record
            if (mended := land(session, mended, terms)).commit:
                return mended
        return refused

    def _judge(self, base: str, tree: str, record: Record) -> Report:
        """The reviewer has its say before drift is added, which is not for it to rule on."""
        judge, reviewer = self.session.judge, None if record.round_trip else self._limited_reviewer()
        report = (Judge(self._repo, reviewer=reviewer) if reviewer else judge).change(base, tree, record)
        if report.review:
            self._count(report.review)
        report = replace(report, strict=self.options.strict)
        return with_drift(report, self.drift, record, judge.config(base).policy) if self.options.drift else report

    def _limited_reviewer(self) -> Reviewer | None:
        """The reviewer, held to what is left of the run's time and tokens."""
        if (reviewer := self._reviewer) is None or not self.options.gate:
            return None

        def ask(prompt: str, seconds: float) -> Reply:
            self._watcher.status(f"{reviewer.name} is reviewing")
            return reviewer.ask(prompt, seconds)

        most = self.options.max_tokens
        left = reviewer.max_tokens if most is None else max(0, most - self.input_tokens - self.output_tokens)
        timeout = min(reviewer.timeout, self._timeout() or reviewer.timeout)
        return replace(reviewer, ask=ask, timeout=timeout, max_tokens=min(left, reviewer.max_tokens))

    def _round_trip(self, change: Landing, step: Step, inverse: str, branch: str) -> Landing:
        """The change passes if the inverse brings the base back, and it shows no sign of damage."""
        record = replace(change.record, round_trip=one_line(redact(inverse)))
        report = self._judge(change.base, change.tree, record)
        if not report.passed:
            return replace(change, report=report).refused("gate")
        self._watcher.status("applying the inverse")
        there = loose_commit(self._repo, change.base, change.tree, "Scratch")
        self.session.workspace().start(there, branch=f"{branch}-inverse")
        made = tuple(c.path for c in self._repo.changes(change.base, change.tree) if c.new)
        back, outcome = self._edit(
            there, Step(inverse, step.paths and made and step.paths + made, context=step.context), ""
        )
        if outcome.failure:
            return change.refused("round-trip", f"the inverse failed: {outcome.failure}", outcome.output)
        if difference := not_back(self.session.judge, change.base, back):
            return change.refused("round-trip", "the inverse did not bring the original back", difference)
        return replace(change, record=record, report=report)

    def _keeping(self, change: Landing, number: int, error: BaseException) -> BaseException:
        """Keep the delegate's work when something else stops the step, and say so in the error."""
        self._repo.close()  # a lasting git may have been interrupted in mid-answer; the next use starts a new one
        with suppress(DelegitError, OSError):
            if Record.parse(self._repo.commit("HEAD").message).is_step(self.run, self._number):
                return error  # it came as the step was landing, and that is always finished
            why = error.cause if isinstance(error, DelegitError) else "it was interrupted"
            kept = conclude(self._repo, self.session.writer, change.refused("trouble", why), number)
            if isinstance(error, DelegitError):
                way_on = f"The attempt is kept: delegit show {kept.step}, then delegit accept {kept.step}"
                return DelegitError(error.cause, f"{error.hint} {way_on}" if error.hint else way_on)
        return error

    def _timeout(self) -> float | None:
        most = self.options.max_time
        limits = (self.options.timeout, None if most is None else max(round(most - self.seconds, 1), 0.1))
        return min((limit for limit in limits if limit is not None), default=None)

    def _count(self, used: Outcome | Review) -> None:
        self.input_tokens += used.input_tokens
        self.output_tokens += used.output_tokens
