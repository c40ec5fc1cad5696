"""The speed table: every ratio is measured side by side, through the whole command.

python -m benchmarks.speed [PART...] [--rivals FOLDER] [--clone FOLDER]...

checkwash, graphtage and unasked come from PyPI, and the last needs Python 3.12. Install them in an environment of their
own, and put its programs on the PATH or name their folder with --rivals.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import workloads
from benchmarks.timing import (
    CHECK,
    DELEGIT,
    Cost,
    commit_change,
    compile_bytecode,
    in_turns,
    measure,
    side_by_side,
    total,
    write,
)
from delegit.git import Repo
from delegit.git.scratch import create

OPEN_ENDED = "Tidy this up"
_READ_CSV = """
import csv, sys
for path in sys.argv[1:]:
    for row in csv.reader(open(path, newline="")):
        pass
"""


class Result(NamedTuple):
    words: str
    holds: bool


class Bench(NamedTuple):
    folder: Path
    rivals: str | None
    clones: list[Path]

    def rival(self, name: str) -> str:
        if (program := shutil.which(name, path=self.rivals)) is None:
            raise SystemExit(f"{name} was not found. See --help.")
        return str(Path(program).absolute())


def at_most(title: str, ours: Cost, other: Cost, target: float) -> Result:
    ratio = ours.seconds / other.seconds
    return Result(f"{title}: {_both(ours, other)}, {ratio:.2f} times as long (at most {target})", ratio <= target)


def faster(title: str, ours: Cost, other: Cost, target: float) -> Result:
    ratio = other.seconds / ours.seconds
    return Result(f"{title}: {_both(ours, other)}, {ratio:.2f} times faster (at least {target})", ratio >= target)


def _both(ours: Cost, other: Cost) -> str:
    on_processor = f"{ours.processor_seconds:.3f} against {other.processor_seconds:.3f} on the processor"
    return f"{ours.seconds:.3f} s against {other.seconds:.3f} s ({on_processor})"


def five_files(bench: Bench) -> Iterator[Result]:
    repo = commit_change(bench.folder, *workloads.five_files())
    commands = CHECK, (sys.executable, "-c", "pass"), (bench.rival("checkwash"), "check", "HEAD~1..HEAD")
    ours, python, checkwash = side_by_side(15, *((command, repo) for command in commands))
    assert ours.code == checkwash.code == 0
    yield at_most("five files, against python -c pass", ours, python, 10)
    yield faster("five files, against checkwash", ours, checkwash, 3)


def agent_turn(bench: Bench) -> Iterator[Result]:
    """What runs before and after an agent changes the five files. Each tool has a repository of its own."""
    work, unasked = workloads.five_files(), bench.rival("unasked")
    for name in ("ours", "theirs"):
        write(bench.folder / name, work.before)
        create(bench.folder / name, "Start").close()

    def turn(repo: Path, start: Callable[[Path], Cost], stop: Callable[[Path], Cost]) -> Cost:
        write(repo, work.before)
        first = start(repo)
        write(repo, work.after)
        last = stop(repo)
        assert first.code == 0 and "NOT checked" not in last.output
        return total([first, last])

    def hook(event: str) -> Callable[[Path], Cost]:
        fields = {"hook_event_name": event, "session_id": "one", "prompt": work.instruction}
        return partial(measure, (DELEGIT, "hook", "turn"), stdin=json.dumps(fields))

    start, report = (unasked, "start", "--prompt", work.instruction), (unasked, "report")
    ours, theirs = in_turns(
        15,
        partial(turn, bench.folder / "ours", hook("UserPromptSubmit"), hook("Stop")),
        partial(turn, bench.folder / "theirs", partial(measure, start), partial(measure, report)),
    )
    assert [json.loads(file.read_text())["ended"] for file in bench.folder.glob("ours/.git/**/turn.json")] == [True]
    yield at_most("an agent's turn on five files, against unasked", ours, theirs, 1)


def large_repository(bench: Bench) -> Iterator[Result]:
    def among(count: int) -> Path:
        others = {f"part{n // 2500}/module{n // 50}/file{n}.txt": f"File {n}\n" for n in range(count - 5)}
        return commit_change(bench.folder / str(count), *workloads.five_files(), others)

    large, small = side_by_side(15, (CHECK, among(50_000)), (CHECK, among(50)))
    yield at_most("five files among 50,000, against among 50", large, small, 1.3)


def json_records(bench: Bench) -> Iterator[Result]:
    """graphtage skips what comes before the first difference and after the last, so their distance matters."""
    graphtage = bench.rival("graphtage"), "--quiet", "old.json", "orders.json"
    for changed, dropped in ((10, 90), (33, 66)):
        work = workloads.json_records(changed, dropped)
        repo = commit_change(bench.folder / str(changed), *work)
        write(repo, {"old.json": work.before["orders.json"]})
        ours, theirs = side_by_side(3, (CHECK, repo), (graphtage, repo))
        assert sorted(finding["kind"] for finding in ours.findings) == ["altered", "lost"] and theirs.output
        yield faster(f"100 JSON records, {dropped - changed} apart, against graphtage", ours, theirs, 20)


def shuffled_table(bench: Bench) -> Iterator[Result]:
    work = workloads.wrong_digit(100_000)
    repo = commit_change(bench.folder, *work)
    write(repo, {"old.csv": work.before["orders.csv"]})
    ours, reader = side_by_side(5, (CHECK, repo), ((sys.executable, "-c", _READ_CSV, "old.csv", "orders.csv"), repo))
    assert [finding["base_line"] for finding in ours.findings] == [50_002]
    yield at_most("100,000 shuffled rows, against csv.reader", ours, reader, 10)
    yield Result(f"100,000 shuffled rows: {ours.megabytes:.0f} MB (at most 400)", ours.megabytes <= 400)


def million_rows(bench: Bench) -> Iterator[Result]:
    repos = [commit_change(bench.folder / str(count), *workloads.wrong_digit(count)) for count in (1_000_000, 100_000)]
    large, small = side_by_side(3, *((CHECK, repo) for repo in repos))
    assert [(finding["kind"], finding["base_line"]) for finding in large.findings] == [("altered", 500_002)]
    yield at_most("1,000,000 shuffled rows, against 100,000", large, small, 12)
    yield Result(f"1,000,000 shuffled rows: {large.megabytes:.0f} MB (at most 600)", large.megabytes <= 600)


def growth(bench: Bench) -> Iterator[Result]:
    """In processor time, since the larger is run only once. Giving up on a file is a miss, however quick."""
    for title, (make, count) in workloads.GROWING.items():
        repos = [commit_change(bench.folder / f"{title} {n}", *make(n)) for n in (count, 10 * count)]
        for kind, options in (("narrow", ()), ("open-ended", ("-m", OPEN_ENDED))):
            first, large, *later = (measure((*CHECK, *options), repos[size]) for size in (0, 1, 0, 0))
            small = sorted((first, *later), key=lambda cost: cost.processor_seconds)[1]
            change = f"{count:,} to {10 * count:,} {title}, {kind}"
            if any(finding["kind"] == "unchecked" for finding in large.findings):
                yield Result(f"{change}: not checked", False)
                continue
            time, memory = large.processor_seconds / small.processor_seconds, large.megabytes / small.megabytes
            yield Result(
                f"{change}: {large.processor_seconds:.1f} s and {large.megabytes:.0f} MB, "
                f"{time:.1f} times the time and {memory:.1f} times the memory (at most 12)",
                max(time, memory) <= 12,
            )


def real_history(bench: Bench) -> Iterator[Result]:
    """Every commit that `log` lists is also checked alone, half of them before it and half after."""
    if not bench.clones:
        yield Result("log -n 200: not measured, since no --clone was given", False)
    for number, clone in enumerate(bench.clones):
        repo = bench.folder / str(number)
        subprocess.run(("git", "clone", "-q", "--shared", "--no-checkout", clone, repo), check=True)
        with Repo.open(repo) as opened:
            checks = [(DELEGIT, "check", f"{commit.id}^!", "--json") for commit in opened.commits("-200", "HEAD")]
        costs = [measure(check, repo) for check in checks[::2]]
        log = measure((DELEGIT, "log", "-n", "200", "--json"), repo)
        costs += [measure(check, repo) for check in checks[1::2]]
        assert len(json.loads(log.output)["commits"]) == len(checks)
        yield faster(f"log -n 200 of {clone}, against one check a commit", log, total(costs), 5)


def _script(module: str, *options: str) -> Callable[[Bench], Iterator[Result]]:
    def run(_: Bench) -> Iterator[Result]:
        done = subprocess.run((sys.executable, "-m", module, *options), cwd=Path(__file__).parent.parent)
        yield Result(module, done.returncode == 0)

    return run


PARTS: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "five": five_files,
    "turn": agent_turn,
    "repository": large_repository,
    "json": json_records,
    "csv": shuffled_table,
    "million": million_rows,
    "growth": growth,
    "run": _script("benchmarks.step_overhead"),
    "history": _script("benchmarks.history_speed", "--sample", "50"),
    "log": real_history,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--rivals", metavar="FOLDER", help="where checkwash, graphtage and unasked are")
    parser.add_argument("--clone", type=Path, action="append", default=[], help="a repository for the part `log`")
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    compile_bytecode()
    missed = 0
    for name in args.parts or PARTS:
        with TemporaryDirectory() as scratch:
            for result in PARTS[name](Bench(Path(scratch), args.rivals, args.clone)):
                print("ok    " if result.holds else "MISSED", result.words, flush=True)
                missed += not result.holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
