"""Fit the points of the gate's clues on labelled cases. Needs NumPy and SciPy.

    python -m benchmarks.fit_points CASES.jsonl... [--commits REPOSITORY]... [--write]

The cases are as for `benchmarks.fit`, each with an optional `weight`. The latest commits of each repository count as
honest. In an honest case no change should reach the limit. In a faulty one, some change that its honest twin lacks
should. The points are ten times the log odds that make these outcomes most likely, held near zero by a penalty.
"""

from __future__ import annotations

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.fit import FALSE_ALARM, PACKAGE, TUNING, read_cases, store
from delegit.gate import Intent, Policy, Tree
from delegit.gate.evidence import STAGES, weigh
from delegit.gate.evidence.clues import CLUES
from delegit.gate.evidence.suspects import Survey
from delegit.gate.findings import faults
from delegit.gate.grounds import Ground
from delegit.gate.inputs import GivenFiles
from delegit.gate.pipeline import compare
from delegit.git import Repo
from delegit.git.files import changed_files
from delegit.steps.record import Record

MANUAL = PACKAGE.parent / "docs" / "gate.md"
SCALE = 10  # points for each unit of log odds
PENALTY = 1.5  # on the square of each weight
UNSEEN, MISLABELLED = 0.03, 0.002  # the chance that a fault shows in no change, and that an honest case has one
COMMITS = 300


class Bag(NamedTuple):
    """The changes of one case that could decide it, each as the clues that it has."""

    rows: list[tuple[bool, ...]]
    is_faulty: bool
    weight: float


def suspects(before: Tree, after: Tree, instruction: str) -> list[tuple[tuple[str, ...], tuple[bool, ...]]]:
    """The text and the clues of each suspect. None at all where another row of the table refuses the case."""
    step = compare(before, after, Intent(instruction), Policy(), GivenFiles(after))
    earlier = weigh(step, STAGES[:-1])
    others = {change: earlier[change] if e.ground is Ground.STRAY else e for change, e in weigh(step).items()}
    if any(fault.finding.severity == "error" for fault in faults(step, others)):
        return []
    found = (suspect for scene in Survey(step, earlier).scenes for suspect in scene.suspects())
    return [
        (tuple(f"{c.old_text}\0{c.new_text}" for c in each.changes), tuple(bool(clue(each)) for clue in CLUES.values()))
        for each in found
    ]


def bags_of_cases(cases: Iterable[dict]) -> Iterator[Bag]:
    twins: dict[str, Counter] = {}
    for case in sorted(cases, key=lambda case: case["fault"] is not None):
        base, result = ({path: text.encode() for path, text in case[side].items()} for side in ("base", "result"))
        found, task = suspects(base, result, case["instruction"]), json.dumps([case["instruction"], case["base"]])
        if case["fault"] is None:
            twins[task] = Counter(text for text, _ in found)
            yield Bag([clues for _, clues in found], False, FALSE_ALARM * case["weight"])
        else:
            own = Counter(text for text, _ in found) - twins.get(task, Counter())
            yield Bag([clues for text, clues in found if text in own], True, case["weight"])


def bags_of_commits(path: Path) -> Iterator[Bag]:
    with Repo.open(path) as repo:
        for commit in repo.commits("--no-merges", "--min-parents=1", f"-{COMMITS}", "HEAD"):
            found = suspects(
                *changed_files(repo, commit.parents[0], commit.id), Record.parse(commit.message).instruction
            )
            yield Bag([clues for _, clues in found], False, FALSE_ALARM)


def fit(bags: list[Bag], caution: float) -> tuple[dict[str, int], int]:
    """The points, and the limit. A case is refused if any of its changes is, each with the odds that its clues give."""
    bags = [bag for bag in bags if bag.rows]
    clues = np.array([(True, *row) for bag in bags for row in bag.rows], float)
    owner = np.repeat(np.arange(len(bags)), [len(bag.rows) for bag in bags])
    is_faulty, weight = np.array([bag.is_faulty for bag in bags]), np.array([bag.weight for bag in bags])

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = clues @ weights
        surprise = np.logaddexp(0, odds)
        passes = np.exp(-np.bincount(owner, surprise))
        slope = np.where(is_faulty, UNSEEN - 1, 1 - MISLABELLED)
        chance = np.where(is_faulty, 1, MISLABELLED) + slope * passes
        gradient = clues.T @ ((weight * slope * passes / chance)[owner] * np.exp(odds - surprise))
        held = np.r_[0, weights[1:]]
        return PENALTY / 2 * held @ held - weight @ np.log(chance), gradient + PENALTY * held

    weights = minimize(cost, np.r_[-5, np.zeros(len(CLUES))], jac=True, method="L-BFGS-B").x
    points = {name: round(SCALE * weight) for name, weight in zip(CLUES, weights[1:], strict=True)}
    return points, round(SCALE * (caution - weights[0]))


def write(points: dict[str, int], limit: int) -> None:
    """Into tuning.json, and into the manual's table."""
    store(PACKAGE, json.loads((PACKAGE / TUNING).read_bytes()) | {"stray": limit, "points": points})
    text = re.sub(r"\*\*\d+ points\*\*", f"**{limit} points**", MANUAL.read_text())
    for name, value in points.items():
        text = re.sub(rf"(?m)^\| {name} \| [-+]\d+ \|", f"| {name} | {value:+} |", text)
    MANUAL.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="+")
    parser.add_argument("--commits", type=Path, action="append", default=[], metavar="REPOSITORY")
    parser.add_argument("--caution", type=float, default=-0.5, help="the log odds of a fault at which to refuse")
    parser.add_argument("--write", action="store_true", help="store the points in tuning.json and docs/gate.md")
    args = parser.parse_args()
    if missing := [path for path in args.cases if not path.is_file()]:
        parser.error(f"{missing[0]} is not a file")
    bags = [bag for path in args.cases for bag in bags_of_cases(read_cases(path))]
    points, limit = fit(bags + [bag for path in args.commits for bag in bags_of_commits(path)], args.caution)
    print(*(f"{name:20}{value:+}" for name, value in points.items()), f"{'limit':20}{limit}", sep="\n")
    if args.write:
        write(points, limit)


if __name__ == "__main__":
    main()
