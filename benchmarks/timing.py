"""Commit two versions of some files, and measure commands that look at them."""

from __future__ import annotations

import compileall
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import delegit
from delegit.git.scratch import create

Files = Mapping[str, str | bytes]

DELEGIT = shutil.which("delegit", path=Path(sys.executable).parent)
CHECK = (DELEGIT, "check", "HEAD~1", "HEAD", "--json")

# A child starts with the peak memory of its parent, so a small process stands between.
_STOPWATCH = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True)
seconds, used = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
print(json.dumps([seconds, used.ru_utime + used.ru_stime, megabytes, done.returncode, done.stdout]))
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    code: int
    output: str

    @property
    def findings(self) -> list[dict]:
        return json.loads(self.output)["findings"]


def compile_bytecode() -> None:
    """As an installer does. PYTHONDONTWRITEBYTECODE would otherwise have every run compile anew."""
    compileall.compile_dir(Path(delegit.__file__).parent, quiet=1)


def measure(command: Sequence[str], folder: Path, stdin: str = "") -> Cost:
    watch = (sys.executable, "-S", "-c", _STOPWATCH, *command)
    done = subprocess.run(watch, cwd=folder, input=stdin, stdout=subprocess.PIPE, text=True, check=True)
    return Cost(*json.loads(done.stdout))


def total(costs: Sequence[Cost]) -> Cost:
    """Of commands that ran one after the other."""
    seconds, processor_seconds, megabytes, _, _ = zip(*costs, strict=True)
    return costs[-1]._replace(seconds=sum(seconds), processor_seconds=sum(processor_seconds), megabytes=max(megabytes))


def side_by_side(rounds: int, *contenders: tuple[Sequence[str], Path]) -> list[Cost]:
    """The median run of each command. They take turns, so that a busy moment slows all alike."""
    return in_turns(rounds, *(partial(measure, *contender) for contender in contenders))


def in_turns(rounds: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    turns = [[contender() for contender in contenders] for _ in range(rounds)]
    return [sorted(costs)[rounds // 2] for costs in zip(*turns, strict=True)]


def commit_change(folder: Path, before: Files, after: Files, instruction: str, untouched: Files | None = None) -> Path:
    """Make a repository whose last commit turns `before` into `after`."""
    write(folder, {**(untouched or {}), **before})
    with create(folder, "Start") as repo:
        for path in before:
            (folder / path).unlink()
        write(folder, after)
        repo.git("add", "--all")
        repo.git("commit", "-q", "-m", instruction)
    return folder


def write(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
