"""Kill a run at random moments. Each time, check that nothing is lost and that it resumes to the same final tree.

Usage: python -m benchmarks.kills [KILLS [SEED]]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.steps.kills import kill_runs

if __name__ == "__main__":
    count, seed = (*map(int, sys.argv[1:]), *(200, 1)[len(sys.argv) - 1 :])
    with TemporaryDirectory() as scratch:
        ways, moments = kill_runs(Path(scratch), count, seed)
    print(f"{ways.total()} kills lost nothing, and each resumed to the same commits' trees")
    print("by way:", ", ".join(f"{way}: {n}" for way, n in ways.most_common()))
    print("by steps landed at the time:", ", ".join(f"{steps}: {n}" for steps, n in sorted(moments.items())))
