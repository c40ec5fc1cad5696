"""Does bisect name exactly the planted commits, and does restore give the files that the honest edits alone would?

python -m benchmarks.histories [--count 200] [--first 0] [--keep DIR]
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.history.examining import examine
from tests.history.maker import History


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
