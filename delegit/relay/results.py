"""What a relay found: for each round trip, each sample, and each delegate with or without the gate."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

from delegit.relay.score import Score

READY = 0.98
CATASTROPHIC = 0.80
SUDDEN_DROP = 0.10
_ROUNDING = 1e-9

Verdict = Literal["ready", "stalled", "degraded", "catastrophic"]


@dataclass(frozen=True, slots=True)
class RoundTrip:
    instruction: str
    score: Score
    commit: str  # where the branch stood afterwards
    steps_tried: int
    steps_landed: int
    input_tokens: int
    output_tokens: int
    setback: str | None = None  # why a step did not land


class Drop(NamedTuple):
    round_trip: int  # counted from 1
    size: float


class _Totals:
    """What adds up in the same way over one sample's round trips and over many samples'."""

    @property
    def trips(self) -> tuple[RoundTrip, ...]:
        raise NotImplementedError

    def total(self, field: str) -> int:
        return sum(getattr(trip, field) for trip in self.trips)

    @property
    def landed_share(self) -> float:
        return self.total("steps_landed") / self.total("steps_tried")

    @property
    def completed(self) -> int:
        """Round trips in which both steps landed."""
        return sum(trip.steps_landed == 2 for trip in self.trips)


@dataclass(frozen=True)
class SampleResult(_Totals):
    sample_id: str
    domain: str
    round_trips: tuple[RoundTrip, ...]
    repository: Path | None = None  # where it was kept

    @property
    def trips(self) -> tuple[RoundTrip, ...]:
        return self.round_trips

    @property
    def scores(self) -> list[float]:
        return [trip.score.value for trip in self.trips]

    @property
    def deletion(self) -> float:
        return self.trips[-1].score.deletion

    @property
    def corruption(self) -> float:
        return self.trips[-1].score.corruption

    @property
    def drops(self) -> list[Drop]:
        falls = (Drop(n, before - after) for n, (before, after) in enumerate(pairwise([1.0, *self.scores]), 1))
        return [fall for fall in falls if fall.size >= SUDDEN_DROP - _ROUNDING]

    @property
    def verdict(self) -> Verdict:
        """Documents that are whole because little was done to them are stalled, not ready."""
        if self.scores[-1] >= READY - _ROUNDING:
            return "ready" if 2 * self.completed >= len(self.trips) else "stalled"
        return "catastrophic" if self.scores[-1] <= CATASTROPHIC + _ROUNDING else "degraded"


@dataclass(frozen=True)
class Arm(_Totals):
    """One delegate on all samples, with the gate or without. Its scores are means in which every sample weighs one."""

    delegate: str
    gate: bool
    samples: tuple[SampleResult, ...]

    @property
    def name(self) -> str:
        return f"{self.delegate}, {'gated' if self.gate else 'ungated'}"

    @property
    def trips(self) -> tuple[RoundTrip, ...]:
        return tuple(trip for sample in self.samples for trip in sample.trips)

    @property
    def scores(self) -> list[float]:
        return [fmean(column) for column in zip(*(sample.scores for sample in self.samples), strict=True)]

    @property
    def deletion(self) -> float:
        return fmean(sample.deletion for sample in self.samples)

    @property
    def corruption(self) -> float:
        return fmean(sample.corruption for sample in self.samples)

    @property
    def drop_count(self) -> int:
        return sum(len(sample.drops) for sample in self.samples)

    def count(self, verdict: Verdict) -> int:
        return sum(sample.verdict == verdict for sample in self.samples)


@dataclass(frozen=True)
class Results:
    round_trips: int
    seed: int
    arms: tuple[Arm, ...]
    kept: Path | None = None
