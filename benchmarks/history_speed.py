"""Time `log` and `bisect --text` over 1,000 commits, side by side with what they replace.

python -m benchmarks.history_speed [--commits 1000] [--sample N]
"""

from __future__ import annotations

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import delegit
from tests.history.maker import History

DELEGIT = (sys.executable, "-m", "delegit")


def run(folder: Path, *command: str) -> tuple[float, str]:
    began = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode > 1:
        raise SystemExit(f"{' '.join(command)} failed: {done.stderr}")
    return time.perf_counter() - began, done.stdout


def compare(title: str, ours: float, theirs: float, target: int) -> bool:
    print(f"{title}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f} times faster (target {target})")
    return theirs / ours >= target


def time_log(folder: Path, root: str, sample: int | None) -> bool:
    def cold() -> float:
        shutil.rmtree(folder / ".git" / "delegit", ignore_errors=True)
        return run(folder, *DELEGIT, "log", f"{root}..")[0]

    commits = run(folder, "git", "rev-list", f"{root}..")[1].split()
    chosen = commits[:: len(commits) // sample] if sample else commits
    each = sum(run(folder, *DELEGIT, "check", f"{id}~", id)[0] for id in chosen) / len(chosen)
    fresh = min(cold() for _ in range(2))
    cached = min(run(folder, *DELEGIT, "log", f"{root}..")[0] for _ in range(3))
    first = compare(f"log, against one check per commit ({len(chosen)} timed)", fresh, each * len(commits), 10)
    return compare("log from its cache, against log without", cached, fresh, 10) and first


def time_text(folder: Path, root: str) -> bool:
    """The text is the name of a record that is there at the start and goes nearest to the middle of the history."""
    names = run(folder, "git", "grep", "-ohE", "[A-Z][a-z]{7}", root, "--", "payments.csv", "books.ledger")[1].split()
    commits = run(folder, "git", "rev-list", f"{root}..")[1].split()
    today = "".join(path.read_text() for path in folder.glob("*.*") if path.is_file())

    def search(name: str) -> tuple[float, str]:
        seconds, answer = run(folder, *DELEGIT, "bisect", root, "--text", name, "--json")
        return seconds, json.loads(answer)["first_bad"]

    gone = [name for name in dict.fromkeys(names) if name not in today][:8]
    name = min(gone, key=lambda name: abs(commits.index(search(name)[1]) - len(commits) / 2))
    ours, culprit = min(search(name) for _ in range(3))
    times = []
    for _ in range(3):
        start = run(folder, "git", "bisect", "start", "main", root)[0]
        times.append(start + run(folder, "git", "bisect", "run", *DELEGIT, "bisect", "--test", root, "--text", name)[0])
        if run(folder, "git", "rev-parse", "refs/bisect/bad")[1].strip() != culprit:
            raise SystemExit("The two searches disagree.")
        run(folder, "git", "bisect", "reset")
    return compare(
        f"bisect --text ({commits.index(culprit)} commits back), against git bisect run", ours, min(times), 3
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=1000)
    parser.add_argument("--sample", type=int, help="time only about this many `check` processes, and scale up")
    args = parser.parse_args()
    compileall.compile_dir(Path(delegit.__file__).parent, quiet=1)
    with TemporaryDirectory() as scratch:
        folder, history = Path(scratch, "history"), History(0, args.commits + 1, damage=0.02)
        history.write(folder)
        print(f"{history.count - 1:,} commits, {os.cpu_count()} cores")
        results = [time_text(folder, history.root), time_log(folder, history.root, args.sample)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
