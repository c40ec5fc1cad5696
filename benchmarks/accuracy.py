"""How many of a repository's latest commits does the gate refuse, and how many would a plain threshold?

    python -m benchmarks.accuracy REPOSITORY... [--commits 300] [--show]

Each non-merge commit is judged against its parent, with its message as the instruction. The plain threshold refuses
a commit if a file that the gate reads keeps under 98% of its tokens, with tokens free to move between files.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from delegit.gate import File, Report, check
from delegit.git import Repo
from delegit.git.files import changed_files

FLOOR = 0.98


def tokens(file: File) -> Counter[bytes]:
    return Counter(re.findall(rb"\w+|\S", file.data))


def under_threshold(before: Mapping[str, File], after: Mapping[str, File], report: Report) -> list[str]:
    """The files that a plain token-retention floor would refuse."""
    skipped = {path for file in report.files if file.examined != "read" for path in (file.base_path, file.path)}
    left = Counter()
    for path in after.keys() - skipped:
        left.update(tokens(after[path]))
    counts = {path: tokens(before[path]) for path in before.keys() - skipped}
    return [path for path, had in counts.items() if (had & left).total() < FLOOR * had.total()]


def measure(path: Path, limit: int, show: bool) -> None:
    refused = plainly = 0
    with Repo.open(path) as repo:
        commits = repo.commits("--no-merges", "--min-parents=1", f"--max-count={limit}", "HEAD")
        for commit in commits:
            before, after = changed_files(repo, commit.parents[0], commit.id)
            report = check(before, after, commit.message)
            errors = [error for error in report.errors if error.kind != "unchecked"]
            refused += bool(errors)
            plainly += bool(under_threshold(before, after, report))
            if errors and show:
                print(f"{commit.id[:8]} {commit.subject[:90]}")
                print(*(f"    {e.kind} {e.base_path or e.path}: {e.message[:140]}" for e in errors[:2]), sep="\n")
    print(f"{path}: of {len(commits)} commits the gate refuses {refused}, a plain threshold {plainly}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--show", action="store_true", help="list the refusals, to read them")
    args = parser.parse_args()
    for path in args.repositories:
        measure(path, args.commits, args.show)


if __name__ == "__main__":
    main()
