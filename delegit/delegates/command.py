"""The `--exec` delegate: any command."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from delegit.delegates import process
from delegit.delegates.prompts import prompt
from delegit.delegates.protocol import Outcome, Task, one_line
from delegit.errors import DelegitError

_CANNOT_START = (126, 127)  # the shell's statuses for a program that is not executable, or not there


@contextmanager
def prompt_file(text: str) -> Iterator[Path]:
    """A private file outside the worktree, so that it cannot be committed."""
    with TemporaryDirectory(prefix="delegit-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "prompt.txt")
        path.write_bytes(text.encode(errors="replace"))
        yield path


@dataclass(frozen=True, slots=True)
class CommandDelegate:
    command: str
    litter: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return one_line(f"exec {self.command}")

    def edit(self, task: Task) -> Outcome:
        with prompt_file(prompt("command.txt", task=task)) as path:
            env = {"DELEGIT_PROMPT_FILE": str(path)}
            finished = process.run(self.command, task.worktree, timeout=task.timeout, stdin=path, env=env)
        if finished.returncode in _CANNOT_START:
            raise DelegitError(
                f"The --exec command could not start: {one_line(finished.output.rpartition(chr(10))[2])}",
                "It runs at the top of a fresh worktree, so give an untracked script by its full path.",
            )
        return Outcome(finished.failure and f"the command {finished.failure}", finished.output)
