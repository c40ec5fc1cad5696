"""The one small protocol behind which every delegate sits."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Task:
    """One attempt at one step."""

    instruction: str
    worktree: Path
    files: tuple[str, ...]  # the tracked files in scope, relative to the worktree
    scope: tuple[str, ...] = ()  # the paths as the user gave them; empty for the whole repository
    context: tuple[str, ...] = ()  # files to show that are not to be edited
    feedback: str = ""  # why the last attempt was refused
    timeout: float | None = None  # seconds


@dataclass(frozen=True, slots=True)
class Outcome:
    """How an attempt ended. The edit itself is in the worktree."""

    failure: str | None = None  # a bad reply, a non-zero exit or a timeout: the attempt is refused and may be retried
    output: str = ""  # the end of what the delegate said, with keys removed
    input_tokens: int = 0
    output_tokens: int = 0
    notices: tuple[str, ...] = ()  # what the user should know whatever the verdict, a line each


@dataclass(frozen=True, slots=True)
class Reply:
    """An answer to a question. With a `failure`, the text is only fit to be shown."""

    text: str = ""
    failure: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0


class Delegate(Protocol):
    @property
    def label(self) -> str:
        """One line for the `Delegit-Delegate` trailer. It never holds a key."""

    @property
    def litter(self) -> tuple[str, ...]:
        """Patterns of new files that the delegate leaves behind and that are never committed."""

    def edit(self, task: Task) -> Outcome:
        """Edit the worktree. Raises DelegitError where no attempt can work: no key, no endpoint, no program."""
