"""The decision table: the outcome that each kind of evidence gives a change. The first row that applies wins."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from delegit.diff.changes import Change
from delegit.gate.report import Reason


class Outcome(Enum):
    PROVEN = "proven"
    FAULT = "fault"
    OPEN = "open"


class Ground(Enum):
    """`reason` is how a report lists a change that passes on this ground. Signs and allowances come before all."""

    LAYOUT = 1, Outcome.PROVEN, "consequential"
    CONSERVED = 2, Outcome.PROVEN, "carried"
    FORBIDDEN = 3, Outcome.FAULT, None
    DICTATED = 4, Outcome.PROVEN, "requested"
    EXCEPTION = 5, Outcome.FAULT, None
    ASKED_RULE = 6, Outcome.PROVEN, "systematic"
    FOLLOWS = 7, Outcome.PROVEN, "consequential"
    STRAY = 8, Outcome.FAULT, None
    RULE = 9, Outcome.OPEN, "open-ended"
    MENTIONED = 10, Outcome.OPEN, "open-ended"
    STILL_USED = 11, Outcome.FAULT, None
    RELATED = 12, Outcome.OPEN, "open-ended"
    UNCONSERVED = 13, Outcome.FAULT, None
    HINTED = 14, Outcome.OPEN, "open-ended"
    VANISHED = 15, Outcome.FAULT, None
    NONE = 16, Outcome.OPEN, "open-ended"

    def __init__(self, rank: int, outcome: Outcome, reason: Reason | None) -> None:
        self.rank, self.outcome, self.reason = rank, outcome, reason


class Evidence(NamedTuple):
    ground: Ground
    why: str = ""
    is_computed: bool = False  # the new value was worked out, and not only found to be like others

    @property
    def is_proof(self) -> bool:
        return self.ground.outcome is Outcome.PROVEN

    @property
    def is_fault(self) -> bool:
        return self.ground.outcome is Outcome.FAULT


Found = Iterator[tuple[Change, Evidence]]
Rulings = Mapping[Change, Evidence]


def decide(changes: Iterable[Change], found: Iterable[tuple[Change, Evidence]]) -> dict[Change, Evidence]:
    """For each change, the evidence that stands highest in the table. The order of finding plays no part."""
    rulings = dict.fromkeys(changes, Evidence(Ground.NONE))
    for change, evidence in found:
        held = rulings[change]
        if (evidence.ground.rank, evidence.why) < (held.ground.rank, held.why):
            rulings[change] = evidence
    return rulings
