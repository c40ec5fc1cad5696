"""The gate's cut-offs. `benchmarks/fit.py` fits the values in `tuning.json` on labelled cases."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple


class Tuning(NamedTuple):
    reshaped: float  # the share of a file that must have left its units before its words are traced instead
    followed: float  # the share of a passage that must turn up elsewhere for it to count as moved
    recurs: int  # like changes that make a pattern
    majority: float  # the share of like things that must follow a rule for the others to be exceptions
    rare: int  # a word that stands more often in a file points at no line of it
    near: int  # lines within which changes are one piece of work
    slips: int  # more small unexplained places than this in a file are the work itself
    rewritten: float  # new words for each lost word that make a loss a rewrite
    absorbed: float  # the share of a lost unit's vocabulary that shows it was written again
    missed: int  # words that make a paragraph or a section worth missing
    gutted: int  # words that may go from one place with nothing written there
    stray: int  # points that make a change a fault
    points: dict[str, int]  # for each clue in `gate/evidence/clues.py`


TUNING = Tuning(**json.loads(Path(__file__).with_suffix(".json").read_bytes()))
