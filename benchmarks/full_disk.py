"""Run a plan on a disk with ever more room, so that it fills at each stage of a run. Then make room and resume.

Usage: python -m benchmarks.full_disk FOLDER [STRIDE]

FOLDER is on a small file system of its own, which gets filled: mount -t tmpfs -o size=3m tmpfs FOLDER
"""

import shutil
import sys
from collections import Counter
from itertools import count
from pathlib import Path

from tests.steps.kills import MINE, STEPS, Trial

BLOCK, SMALL = 4096, 64 * 2**20


def main(disk, stride):
    if shutil.disk_usage(disk).total > SMALL:
        sys.exit(f"{disk} is not on a small file system of its own, so it will not be filled.")
    folder, filler, moments = disk / "trial", disk / "filler", Counter()
    whole = Trial(folder)
    whole.finish()
    expected = whole.trees()
    for blocks in count(0, stride):
        shutil.rmtree(folder)
        trial = Trial(folder)
        filler.write_bytes(bytes(shutil.disk_usage(disk).free - blocks * BLOCK))
        process = trial.start()
        output = process.communicate()[0]
        filler.unlink()
        if process.returncode == 0:
            break
        assert process.returncode in (1, 2) and "Traceback" not in output and "bug in" not in output, output
        trees = trial.trees()
        assert trees == expected[: len(trees)], output
        assert {name: (trial.path / name).read_text() for name in MINE} == MINE, output
        moments[len(trees) - 1] += 1
        moments["with a landing left to mend"] += (trial.path / ".git/delegit/landing.json").exists()
        trial.finish()
        assert trial.verify(expected) == STEPS, output
    assert trial.verify(expected) == STEPS
    shutil.rmtree(folder)
    print(f"{blocks // stride} full disks lost nothing, and each resumed to the same commits' trees")
    print("by steps landed at the time:", dict(moments))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3)
