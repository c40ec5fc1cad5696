"""The trials of one judge, counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from delegit.bench.faults import Kind
from delegit.bench.trials import Outcome, Planted, Trial, Verdict


@dataclass(frozen=True, slots=True)
class Results:
    trials: Sequence[Trial]  # parents first
    reviewer: str | None = None

    @property
    def verdicts(self) -> Counter[Verdict]:
        return Counter(trial.verdict for trial in self.trials)

    def planted(self, kind: Kind | None = None) -> list[Planted]:
        return [t.planted for t in self.trials if t.planted and kind in (None, t.planted.fault.kind)]

    def outcomes(self, kind: Kind | None = None) -> Counter[Outcome]:
        return Counter(planted.outcome for planted in self.planted(kind))

    @property
    def shortfalls(self) -> Counter[str]:
        return Counter(reason for trial in self.trials for reason in trial.shortfalls)

    @property
    def verified_faults(self) -> int:
        return sum(planted.verified for planted in self.planted())
