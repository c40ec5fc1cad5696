"""The live view of a run, and its checkpoints."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import ExitStack

import click

from delegit.cli.output import progress, say, warn
from delegit.git import Repo
from delegit.git.patch import patch
from delegit.render.patch import patch_text
from delegit.render.steps import attempt_text, retry_line
from delegit.render.text import clip
from delegit.steps.attempts import Attempt
from delegit.steps.conductor import Answer, Host
from delegit.steps.job import Job
from delegit.steps.plan import Step
from delegit.steps.runner import StepResult
from delegit.steps.session import branch_name


def is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


class LiveView(Host):
    """Each step's verdict is printed as it comes, above a spinner. With `aside`, stdout is left for JSON."""

    def __init__(self, repo: Repo, job: Job, *, aside: bool) -> None:
        self.notices: list[str] = []
        self._repo, self._job, self._aside = repo, job, aside
        self._spinner = ExitStack()
        self._update: Callable[[str], None] | None = None
        self._title = ""
        self._earlier_notices = 0

    def close(self) -> None:
        self._spinner.close()
        self._update = None

    def _say(self, text: str, *, err: bool = False) -> None:
        self.close()
        say(text, err=err or self._aside)

    def started(self, number: int, step: Step) -> None:
        self._title = f"step {number}" + (f" of {len(self._job.steps)}" if self._job.is_plan else "")
        self._earlier_notices = len(self.notices)

    def status(self, text: str) -> None:
        text = clip(f"{self._title}: {text}", 66)
        if self._update is None:
            self._update = self._spinner.enter_context(progress(text))
        self._update(text)

    def notice(self, text: str) -> None:
        self.notices.append(text)
        self.close()
        warn(text)

    def retrying(self, attempt: Attempt) -> None:
        self._say(retry_line(attempt))

    def ended(self, result: StepResult) -> None:
        untouched = len(self.notices) == self._earlier_notices and not self._job.landed
        self._say(
            attempt_text(result.last, branch_name(self._job.branch), untouched=untouched, brief=self._job.is_plan)
        )

    def at_refusal(self, attempt: Attempt) -> Answer:
        if not is_attended():
            return super().at_refusal(attempt)
        choice = self._choose(attempt.base, attempt.commit, "accept", "retry", "skip", "quit")
        if choice == "retry":
            return Answer("retry", click.prompt("Hint for the delegate", default="", show_default=False, err=True))
        return Answer("accept" if choice == "accept" else "skip" if choice == "skip" else "stop")

    def at_pause(self, since: str) -> Answer:
        if is_attended() and self._choose(since, "HEAD", "continue", "quit") == "quit":
            return Answer("stop")
        return Answer("continue")

    def _choose(self, old: str, new: str, *choices: str) -> str:
        self.close()
        choices = ("view", *choices)
        question = "  ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices)
        while True:
            typed = click.prompt(question, err=True).strip().lower().replace("stop", "quit")
            chosen = next((choice for choice in choices if typed and choice.startswith(typed)), None)
            if chosen == "view":
                self._say(patch_text(patch(self._repo, old, new)), err=True)
            elif chosen:
                return chosen
