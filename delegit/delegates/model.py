"""The `--model` delegate: show a model the files, and apply its reply."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from delegit.delegates.apply import apply
from delegit.delegates.chat import Chat
from delegit.delegates.keys import one_line, redacted_end
from delegit.delegates.process import SHOWN_OUTPUT
from delegit.delegates.prompts import prompt
from delegit.delegates.protocol import Outcome, Task
from delegit.delegates.reply import BadReply, parse, show, show_path
from delegit.delegates.safe_paths import place_fault
from delegit.delegates.text import text_of
from delegit.errors import DelegitError

_MOST_CHARACTERS = 2_000_000  # about half a million tokens
_LARGEST_FILE = 8 * _MOST_CHARACTERS


@dataclass(frozen=True, slots=True)
class ModelDelegate:
    chat: Chat
    litter: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return one_line(f"model {self.chat.model}")

    def edit(self, task: Task) -> Outcome:
        example = prompt("example-question.txt"), prompt("example-answer.txt")
        reply = self.chat.complete(prompt("editor.txt"), _question(task), timeout=task.timeout, examples=[example])
        failure = reply.failure
        if failure is None:
            try:
                apply(parse(reply.text), task)
            except BadReply as bad:
                failure = one_line(f"the reply was not applied: {bad}")
        return Outcome(failure, redacted_end(reply.text, SHOWN_OUTPUT), reply.input_tokens, reply.output_tokens)


def _question(task: Task) -> str:
    context = set(task.context)
    files, unshown = _shown(task.worktree, (path for path in task.files if path not in context))
    reference, _ = _shown(task.worktree, task.context)
    return prompt("edit.txt", task=task, files=files, unshown=unshown, reference=reference)


def _shown(root: Path, paths: Iterable[str]) -> tuple[list[str], list[str]]:
    """The text files in full, and the names of the others. Links are not followed, so nothing outside is sent."""
    files, unshown, size = [], [], 0
    for path in paths:
        place = root / path
        if place_fault(root, path) or not place.is_file():
            continue
        text = text_of(place.read_bytes()) if place.stat().st_size <= _LARGEST_FILE else None
        if text is None:
            unshown.append(show_path(path))
            continue
        size += len(text)
        if size > _MOST_CHARACTERS:
            raise DelegitError(
                f"The files in scope hold more than {_MOST_CHARACTERS:,} characters, too many to show a model.",
                "Name the files to edit after the instruction, or use an --agent, which finds them itself.",
            )
        files.append(show(path, text))
    return files, unshown
