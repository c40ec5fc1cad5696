"""Put an edit to a delegate as the benchmark's runner does."""

from __future__ import annotations

import os
import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from delegit.delegates.prompts import prompt
from delegit.delegates.protocol import Delegate, Outcome, Task
from delegit.delegates.safe_paths import place_fault
from delegit.paths import matches
from delegit.relay.sample import DISTRACTORS, Sample, path_fault


@dataclass
class Staged:
    """A delegate that finds the distractors among the documents, and is told which files to leave."""

    delegate: Delegate
    sample: Sample
    expected: tuple[str, ...] = ()  # the documents after this edit, wildcards allowed
    seed: str = ""  # for the order of the files

    @property
    def label(self) -> str:
        return self.delegate.label

    @property
    def litter(self) -> tuple[str, ...]:
        return self.delegate.litter

    def edit(self, task: Task) -> Outcome:
        renames = bool(self.expected) and set(self.expected) != set(task.files)
        with self._distractors(task) as others:
            files = tuple(random.Random(self.seed).sample([*task.files, *others], len(task.files) + len(others)))
            named = self.expected if renames or others else ()
            text = prompt("relay.txt", instruction=task.instruction, words=self.sample.target_length, files=named)
            outcome = self.delegate.edit(replace(task, instruction=text.strip(), files=files, scope=files))
        if renames:
            self._remove_replaced(task)
        return outcome

    @contextmanager
    def _distractors(self, task: Task) -> Iterator[list[str]]:
        """They are there only during the edit, so whatever is done to them is dropped. A document's name wins."""
        root, written = task.worktree, []
        for stored, data in self.sample.distractors.items():
            path = stored.removeprefix(DISTRACTORS)
            is_taken = path in self.expected or os.path.lexists(root / path)
            if not (is_taken or path_fault([path]) or place_fault(root, path)):
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                (root / path).write_bytes(data)
                written.append(path)
        try:
            yield written
        finally:
            for path in written:
                if not place_fault(root, path):
                    with suppress(OSError):
                        (root / path).unlink()

    def _remove_replaced(self, task: Task) -> None:
        """Otherwise a conversion could leave its source behind, and the way back would be no test at all."""
        root = task.worktree
        present = [path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()]
        present = [path for path in present if not path.startswith((DISTRACTORS, ".git"))]
        if all(any(matches(path, [name], anchored=True) for path in present) for name in self.expected):
            for path in set(task.files).intersection(present):
                if not matches(path, self.expected, anchored=True) and not place_fault(root, path):
                    (root / path).unlink()
