"""Does bisect name a real damaged commit from before it, when looking from some commits later?

python -m benchmarks.history_real LISTING.tsv CLONES [--before 3] [--after 5]

The listing has the columns repo, commit, label and path; CLONES holds a clone named owner+name for each repo.
Whether the damage is still there is settled without delegit, by lines: see `still_there`.
"""

from __future__ import annotations

import argparse
import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory


def git(folder: Path, *args: str) -> str:
    return subprocess.run(["git", "-C", folder, *args], capture_output=True, text=True, errors="replace").stdout


def later_commit(clone: Path, commit: str, distance: int) -> str | None:
    """A descendant that is exactly so many commits further on, or else the furthest one short of that."""
    tips = git(clone, "for-each-ref", "--format=%(objectname)", "--contains", commit).split()
    ref = next((tip for tip in tips if tip != commit), commit)
    line = git(clone, "rev-list", "--ancestry-path", "--topo-order", "--reverse", f"{commit}..{ref}").split()[:distance]
    near = [id for id in line if int(git(clone, "rev-list", "--count", f"{commit}..{id}")) <= distance]
    return near[-1] if near else None


def still_there(clone: Path, commit: str, bad: str, path: str) -> bool:
    """The file exists, most lines that the commit removed were never back, and most that it added always stayed."""

    def lines(revision: str) -> Counter[str]:
        return Counter(filter(None, map(str.strip, git(clone, "show", f"{revision}:{path}").split("\n"))))

    old, new = lines(f"{commit}~"), lines(commit)
    removed, added = old - new, new - old
    for later in map(lines, git(clone, "rev-list", "--ancestry-path", f"{commit}..{bad}").split()):
        is_back = (removed & (later - new)).total() > removed.total() / 2
        if is_back or (added & (new - later)).total() > added.total() / 2:
            return False
    return bool(git(clone, "ls-tree", bad, "--", path))


def examine(clone: Path, row: dict[str, str], before: int, after: int) -> str:
    commit, path = row["commit"], row["path"]
    if (bad := later_commit(clone, commit, after)) is None:
        return "no later commit"
    if not still_there(clone, commit, bad, path):
        return "mended or overwritten soon after"
    good = git(clone, "rev-list", "--first-parent", f"--max-count={before}", f"{commit}~").split()[-1]
    command = [sys.executable, "-m", "delegit", "bisect", good, bad, "--json", "--", path]
    answer = json.loads(subprocess.run(command, cwd=clone, capture_output=True, text=True).stdout)
    named = [culprit["commit"] for culprit in answer.get("culprits", ())]
    return "NOT NAMED" if commit not in named else "named alone" if len(named) == 1 else "named with others"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--before", type=int, default=3, help="GOOD is this many commits before the damage")
    parser.add_argument("--after", type=int, default=5, help="BAD is up to this many commits after it")
    args = parser.parse_args()
    rows = csv.DictReader(args.listing.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    results: Counter[str] = Counter()
    with TemporaryDirectory() as scratch:
        for row in (row for row in rows if row["label"] == "damaged"):
            name = row["repo"].replace("/", "+")
            clone = Path(scratch, name)
            if not clone.exists():  # a clone of its own, so that the given one is only read
                heads = (head for pattern in ("HEAD", "*/HEAD") for head in (args.clones / name).glob(pattern))
                git(Path(scratch), "clone", "--quiet", "--mirror", "--shared", str(next(heads).parent.resolve()), name)
            results[result := examine(clone, row, args.before, args.after)] += 1
            print(row["repo"], row["commit"][:10], row["path"], result, sep="  ", flush=True)
    print(*(f"{number:4}  {result}" for result, number in results.most_common()), sep="\n")
    return 1 if results["NOT NAMED"] else 0


if __name__ == "__main__":
    sys.exit(main())
