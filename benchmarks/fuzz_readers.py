"""Fuzz the text readers: python benchmarks/fuzz_readers.py [--seconds 120] [--seed 1]

Damaged samples must read without an exception and keep the invariants of the unit tree. Samples with one piece
repeated to 2, 16 and 128 kB must take time in step with their size. Exits 1 if any does not.
"""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from delegit.formats.registry import read
from tests.formats.fuzzing import SAMPLES, check_document, mutate, stretch

SIZES = (2_000, 16_000, 128_000)


def seconds_to_read(name, head, piece, tail, size):
    data = head + piece * (size // len(piece)) + tail
    started = time.process_time()
    gc.disable()
    read("file", data, format=None if name == "generic" else name)
    gc.enable()
    return time.process_time() - started


def try_stretched(name, rng):
    parts = stretch(SAMPLES[name].read_bytes(), rng)
    before = seconds_to_read(name, *parts, SIZES[0])
    for size in SIZES[1:]:
        now = seconds_to_read(name, *parts, size)
        if now < (10 if size < SIZES[-1] else 24) * before or now < size / 5e6:
            return None
        before = now
    return f"takes {now:.1f} s on {parts[1]!r} repeated after {parts[0][-30:]!r}"


def try_damaged(name, rng):
    path = SAMPLES[name]
    data = mutate(path.read_bytes(), rng)
    try:
        like = read(path.name, path.read_bytes()) if rng.random() < 0.5 else None
        if doc := read(path.name, data, format=rng.choice([None, None, name, "generic"]), like=like):
            check_document(doc)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"{error!r} at {Path(frame.filename).name}:{frame.lineno} on {data[:700]!r}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="processor time to spend")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng, failures, tried, spent = Random(options.seed), Counter(), Counter(), Counter()
    while time.process_time() < options.seconds:
        name, started = rng.choice(list(SAMPLES)), time.process_time()
        trial = try_damaged if spent[try_damaged] * 2 < spent[try_stretched] else try_stretched
        if failure := trial(name, rng):
            failures[name, trial] += 1
            if failures[name, trial] <= 3:
                print(f"{name}: {failure}", flush=True)
        tried[trial] += 1
        spent[trial] += time.process_time() - started
    print(f"{tried[try_damaged]} damaged and {tried[try_stretched]} stretched files, {failures.total()} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
