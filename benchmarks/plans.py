"""Run 20-step plans with a scripted delegate that damages 30% of its attempts, with the gate and without.

Usage: python -m benchmarks.plans [RUNS_PER_DOCUMENT [FIRST_SEED]]

"Intact" owes nothing to the gate. It is the share of lines that stand exactly, and in order, in both the result
and the right result of the steps that landed. One wrong digit costs its whole line.
"""

import random
import re
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from benchmarks.plan_documents import DOCUMENTS
from delegit.delegates.protocol import Outcome
from delegit.git.scratch import create
from delegit.steps.plan import Options, Step
from delegit.steps.runner import Runner

STEPS, DAMAGE_RATE = 20, 0.3
NUMBER = r"\d+(?:[.-]\d+)*"
MODES = {
    "ungated": Options(gate=False, retries=0),
    "gated": Options(drift=True),
}


def damage(records, document, chance, given):
    """Drop records, change a digit or write a placeholder, anywhere: the edited record is not spared.

    A value can only be wrong if it was `given`, in the old text or the instruction, and not the delegate's to choose.
    """
    at, kind = chance.randrange(len(records)), chance.choice(("drop", "wrong value", "placeholder"))
    if kind == "drop":
        del records[at : at + chance.randint(1, 3)]
    elif kind == "placeholder":
        records[at : at + chance.randint(2, 10)] = [document.placeholder]
    else:
        known = set(re.findall(NUMBER, given))
        values = [(n, found) for n, record in enumerate(records) for found in re.finditer(NUMBER, record)]
        at, value = chance.choice([(n, found) for n, found in values if found[0] in known])
        place = chance.choice([value.start() + n for n, char in enumerate(value[0]) if char.isdigit()])
        wrong = chance.choice([digit for digit in "123456789" if digit != records[at][place]])
        records[at] = records[at][:place] + wrong + records[at][place + 1 :]


class Careless:
    """Makes the edit that it is given, and never learns from a refusal."""

    label, litter = "scripted", ()

    def __init__(self, document, chance):
        self.document, self.chance, self.apply = document, chance, None

    def edit(self, task):
        file = task.worktree / self.document.path
        text = file.read_text()
        records = self.apply(self.document.records(text))
        if self.chance.random() < DAMAGE_RATE:
            damage(records, self.document, self.chance, f"{text} {task.instruction}")
        file.write_text(self.document.text(records))
        return Outcome()


class Run(NamedTuple):
    intact: float
    finished: bool
    calls: int
    repairs: int


def intact(text, right):
    lines, right_lines = ([line for line in each.split("\n") if line] for each in (text, right))
    return LCSseq.normalized_similarity(lines, right_lines)


def run_plan(kind, seed, options, steps=STEPS):
    document = kind(random.Random(f"{kind.__name__} {seed}"))
    right, calls, repairs, finished = document.start(), 0, 0, True
    delegate = Careless(document, random.Random(f"damage {kind.__name__} {seed}"))
    with TemporaryDirectory() as scratch:
        file = Path(scratch, document.path)
        file.write_text(document.text(right))
        with create(Path(scratch), "Start") as repo, Runner(repo, delegate, options) as runner:
            for _ in range(steps):
                instruction, delegate.apply = document.edit(right)
                while delegate.apply(right) == right:
                    instruction, delegate.apply = document.edit(right)
                result = runner.step(Step(instruction, (document.path,)))
                calls += len(result.attempts)
                repairs += bool(result.last.record.repaired)
                if options.gate and not result.landed:
                    finished = False
                    break
                right = delegate.apply(right)
        return Run(intact(file.read_text(), document.text(right)), finished, calls, repairs)


def main(count=25, first=0):
    print("| Document | Run | Intact, mean | Intact, worst | Exactly right | Finished | Calls a step | Repairs a run |")
    print("|---|---|---|---|---|---|---|---|")
    for kind in DOCUMENTS:
        for mode, options in MODES.items():
            runs = [run_plan(kind, seed, options) for seed in range(first, first + count)]
            scores = [run.intact for run in runs]
            cells = (
                f"{statistics.mean(scores):.2%}",
                f"{min(scores):.2%}",
                f"{scores.count(1)} of {count}",
                f"{sum(run.finished for run in runs)} of {count}" if options.gate else "",
                f"{statistics.mean(run.calls for run in runs) / STEPS:.2f}",
                f"{statistics.mean(run.repairs for run in runs):.1f}",
            )
            print(f"| {kind.__name__} | {mode} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
