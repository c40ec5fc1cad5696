"""Time what `delegit run` adds to each step among 50,000 files, beside one `git worktree add`.

Usage: python benchmarks/step_overhead.py [FILES]
"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from delegit.delegates.protocol import Outcome
from delegit.git.scratch import create
from delegit.steps.overrides import collect_garbage
from delegit.steps.plan import Step
from delegit.steps.runner import Runner

STEPS = 10


class Appender:
    """A delegate that takes no time, so that all that is measured is delegit's own."""

    label, litter = "scripted", ()

    def edit(self, task):
        with (task.worktree / "table.csv").open("a") as table:
            table.write(f"{time.time_ns()},new\n")
        return Outcome()


def timed(action, *args):
    began = time.perf_counter()
    result = action(*args)
    return time.perf_counter() - began, result


def main(count):
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "repo")
        for number in range(count):
            folder = root / f"part{number // 2500}" / f"module{number // 50}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"file{number}.txt").write_text(f"File {number}\n" * 20)
        (root / "table.csv").write_text("id,name\n" + "".join(f"{n},item {n}\n" for n in range(50)))
        with create(root, "Start") as repo:
            repo.git("gc", "-q")
            adds, steps = [], []
            with Runner(repo, Appender()) as runner:
                for _ in range(STEPS + 1):
                    seconds, result = timed(runner.step, Step("Add a row", ("table.csv",)))
                    assert result.landed
                    steps.append(seconds)
            for number in range(5):
                other = Path(scratch, f"other{number}")
                adds.append(timed(repo.git, "worktree", "add", "-q", "--detach", str(other))[0])
            collect_garbage(repo, 0)
        return report(adds, steps)  # before the clearing up, which is slow


def report(adds, steps):
    add, step = statistics.median(adds), statistics.median(steps[1:])
    print(f"git worktree add, median of {len(adds)}: {add:.2f} s ({min(adds):.2f} to {max(adds):.2f})")
    print(f"first step: {steps[0]:.2f} s")
    print(f"later steps, median of {STEPS}: {step:.2f} s ({min(steps[1:]):.2f} to {max(steps[1:]):.2f})")
    print(f"ratio: {step / add:.2f} (the target is at most 0.33)")
    return 0 if step <= add / 3 else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 50_000))
