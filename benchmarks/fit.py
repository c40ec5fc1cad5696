"""Fit the gate's cut-offs on labelled cases.

    python -m benchmarks.fit CASES.jsonl [--only NAME] [--write]

Each line is a case: `instruction`, `base` and `result` as {path: text}, and `fault`, which is null for an honest edit.
Each cut-off in turn is tried one step down and one step up, with the others at their best so far. A value is kept only
if it lowers the cost, in which a false alarm weighs three misses. Run it again after `--write` to go a step further.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import delegit

PACKAGE = Path(delegit.__file__).parent
TUNING = Path("tuning.json")
FALSE_ALARM = 3  # misses
STEP = 0.15  # of the present value

# The gate reads its cut-offs on import, so each trial is a fresh process that imports a copy of the package.
JUDGE = """
import json, sys
from delegit.gate import check
for case in json.load(sys.stdin):
    base, result = ({path: text.encode() for path, text in case[side].items()} for side in ("base", "result"))
    print(check(base, result, case["instruction"]).verdict)
"""


class Score(NamedTuple):
    passed: int
    honest: int
    stopped: int
    faulty: int

    @property
    def cost(self) -> int:
        return FALSE_ALARM * (self.honest - self.passed) + self.faulty - self.stopped

    def __str__(self) -> str:
        return f"passed {self.passed}/{self.honest}  stopped {self.stopped}/{self.faulty}  cost {self.cost}"


def read_cases(path: Path) -> list[dict]:
    cases = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                case = json.loads(line)
                cases.append({key: case[key] for key in ("instruction", "base", "result", "fault")})
                cases[-1]["weight"] = case.get("weight", 1)
        except (ValueError, KeyError, TypeError):
            sys.exit(f"{path}:{number}: expected a JSON object with instruction, base, result and fault")
    if {case["fault"] is None for case in cases} != {True, False}:
        sys.exit(f"{path}: fitting takes both honest and faulty cases")
    return cases


def neighbours(value: float) -> list[float]:
    if isinstance(value, int):
        step = max(1, round(STEP * value))
        return [near for near in (value - step, value + step) if near >= 0]
    steps = (round(value * (1 + sign * STEP), 2) for sign in (-1, 1))
    return [near for near in steps if near <= 1]


def store(package: Path, values: dict[str, float]) -> None:
    (package / TUNING).write_text(json.dumps(values, indent=2) + "\n")


def trial(copy: Path, values: dict[str, float], cases: list[dict]) -> Score:
    store(copy, values)
    verdicts = subprocess.check_output(
        [sys.executable, "-c", JUDGE], input=json.dumps(cases), text=True, cwd=copy.parent
    )
    results = list(zip(cases, verdicts.split(), strict=True))
    honest = [verdict for case, verdict in results if case["fault"] is None]
    faulty = [verdict for case, verdict in results if case["fault"] is not None]
    return Score(honest.count("pass"), len(honest), faulty.count("fail"), len(faulty))


def fit(values: dict[str, float], names: list[str], cases: list[dict]) -> tuple[dict[str, float], Score]:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(PACKAGE, Path(folder, PACKAGE.name))
        best = trial(copy, values, cases)
        print(f"{'as it is':28}{best}", flush=True)
        for name in names:
            present = values[name]
            for value in neighbours(present):
                score = trial(copy, values | {name: value}, cases)
                print(f"{f'{name} {present} -> {value}':28}{score}", flush=True)
                if score.cost < best.cost:
                    values, best = values | {name: value}, score
    return values, best


def main() -> None:
    present = json.loads((PACKAGE / TUNING).read_bytes())
    names = [name for name in present if name not in ("stray", "points")]  # which `fit_points` fits
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", action="append", choices=names, metavar="NAME", help="a cut-off to try; repeatable")
    parser.add_argument("--write", action="store_true", help="store the best values in tuning.json")
    args = parser.parse_args()
    if not args.cases.is_file():
        parser.error(f"{args.cases} is not a file")
    values, score = fit(present, args.only or names, read_cases(args.cases))
    changed = [f"{name} {value}" for name, value in values.items() if value != present[name]]
    print(f"{'best':28}{score}  with {', '.join(changed) or 'the present values'}")
    if args.write and changed:
        store(PACKAGE, values)
        print(f"wrote {PACKAGE / TUNING}")


if __name__ == "__main__":
    main()
