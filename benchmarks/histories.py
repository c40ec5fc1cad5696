"""Does bisect name exactly the planted commits, and does restore give the files that the honest edits alone would?

python -m benchmarks.histories [--count 200] [--first 0] [--keep DIR]
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from click.testing import CliRunner

from benchmarks.history_maker import History
from delegit.cli.main import main as delegit


@dataclass
class Outcome:
    missed: set[str]
    blamed: set[str]  # wrongly
    wrong_files: list[str]  # they differ from the honest result, and restore gave no reason
    faults: int
    reasons: list[str]  # one for each fault that restore declined

    @property
    def is_right(self) -> bool:
        return not (self.missed or self.blamed or self.wrong_files)


def examine(history: History, folder: Path) -> Outcome:
    history.write(folder)
    named = {culprit["commit"] for culprit in ask(folder, "bisect", history.root)["culprits"]}
    restored = ask(folder, "restore", "--since", history.root, "--partial")
    findings = [(culprit["commit"], finding) for culprit in restored["culprits"] for finding in culprit["findings"]]
    declined = {(item["commit"], item["finding"]["message"]) for item in restored["blocked"]}
    excused = {finding["current_path"] for id, finding in findings if (id, finding["message"]) in declined}
    wrong = [p for p, text in history.ideal.items() if p not in excused and (folder / p).read_text() != text]
    reasons = [item["reason"].partition(" ")[2] for item in restored["blocked"]]
    return Outcome(history.culprits - named, named - history.culprits, wrong, len(findings), reasons)


def ask(folder: Path, *args: str) -> dict[str, Any]:
    """Delegit's JSON answer. It runs in this process, since starting it would take most of the time."""
    with chdir(folder):
        result = CliRunner().invoke(delegit, [*args, "--json"], catch_exceptions=False)
    if result.exit_code > 1:
        raise SystemExit(f"delegit {' '.join(args)} failed in {folder}: {result.stderr}")
    return json.loads(result.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--keep", type=Path, help="leave the repositories here")
    args = parser.parse_args()
    totals: Counter[str] = Counter()
    shapes: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for seed in range(args.first, args.first + args.count):
        history = History(seed)
        with TemporaryDirectory() as scratch:
            folder = (args.keep or Path(scratch)) / f"seed-{seed}"
            outcome = examine(history, folder)
        if not outcome.is_right:
            missed, blamed = ([id[:7] for id in ids] for ids in (outcome.missed, outcome.blamed))
            print(f"seed {seed}: missed {missed}, wrongly blamed {blamed}, wrong {outcome.wrong_files}", flush=True)
        shapes += history.shapes
        reasons.update(outcome.reasons)
        totals["histories"] += 1
        totals["commits"] += history.count
        totals["planted culprits"] += len(history.culprits)
        totals["culprits missed"] += len(outcome.missed)
        totals["commits wrongly blamed"] += len(outcome.blamed)
        totals["histories where bisect is exact"] += not (outcome.missed or outcome.blamed)
        totals["histories where restore is exact or says why not"] += not outcome.wrong_files
        totals["faults found"] += outcome.faults
        totals["faults that restore declined"] += len(outcome.reasons)
        totals["wrong"] += not outcome.is_right
    wrong = totals.pop("wrong")
    for title, counts in (("Results", totals), ("Shapes", shapes), ("Reasons for declining", reasons)):
        print(title, *(f"{number:8,}  {name}" for name, number in counts.items()), sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
