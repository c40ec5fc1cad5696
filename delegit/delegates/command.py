"""The `--exec` delegate: any command."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from delegit.delegates import process
from delegit.delegates.keys import one_line
from delegit.delegates.prompts import prompt
from delegit.delegates.protocol import Outcome, Reply, Task
from delegit.errors import DelegitError

_CANNOT_START = (126, 127)  # the shell's statuses for a program that is not executable, or not there


def run_with_prompt(
    command: Callable[[Path], str | Sequence[str]],
    task: Task,
    env: Mapping[str, str] | None = None,
    keep: int = process.SHOWN_OUTPUT,
) -> process.Finished:
    """Run a command, made from the path of the prompt's file. That lies outside the worktree, so is never committed.

    delegit's own hooks are quiet inside it, since the step is judged as a whole afterwards.
    """
    with TemporaryDirectory(prefix="delegit-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "prompt.txt")
        path.write_bytes(prompt("command.txt", task=task).encode(errors="replace"))
        variables = {"DELEGIT_PROMPT_FILE": str(path), "DELEGIT_HOOKS": "off", **(env or {})}
        return process.run(command(path), task.worktree, timeout=task.timeout, stdin=path, env=variables, keep=keep)


def ask_outside(
    command: Callable[[Path], str | Sequence[str]], question: str, timeout: float | None, env: Mapping[str, str]
) -> tuple[process.Finished, str]:
    """Run a command in an empty folder, with a question on stdin. Gives how it ended, and all of its stdout."""
    with TemporaryDirectory(prefix="delegit-", ignore_cleanup_errors=True) as folder:
        asked, answered, empty = (Path(folder, part) for part in ("prompt.txt", "answer.txt", "empty"))
        asked.write_bytes(question.encode(errors="replace"))
        empty.mkdir()
        variables = {"DELEGIT_PROMPT_FILE": str(asked), "DELEGIT_HOOKS": "off", **env}
        finished = process.run(command(asked), empty, timeout=timeout, stdin=asked, stdout=answered, env=variables)
        return finished, answered.read_text(encoding="utf-8-sig", errors="replace")


def ask_command(command: str, question: str, timeout: float | None = None) -> Reply:
    """Raises DelegitError if the command cannot start."""
    finished, printed = ask_outside(lambda _: command, question, timeout, {})
    last_line = one_line(finished.output.rpartition("\n")[2])
    if finished.returncode in _CANNOT_START:
        hint = "It runs in an empty folder, so give a script by its full path."
        raise DelegitError(f"The command could not start ({last_line}).", hint)
    failure = finished.failure or (None if printed.strip() else "gave no answer")
    return Reply(failure=f"it {failure}" + f" ({last_line})" * bool(last_line)) if failure else Reply(printed)


@dataclass(frozen=True, slots=True)
class CommandDelegate:
    command: str
    litter: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return one_line(f"exec {self.command}")

    def edit(self, task: Task) -> Outcome:
        finished = run_with_prompt(lambda _: self.command, task)
        if finished.returncode in _CANNOT_START:
            last_line = finished.output.rpartition("\n")[2]
            raise DelegitError(
                f"The --exec command could not start: {one_line(last_line or self.command)}",
                "It runs at the top of a fresh worktree, so give an untracked script by its full path.",
            )
        return Outcome(finished.failure and f"the command {finished.failure}", finished.output)
