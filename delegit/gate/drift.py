"""Loss summed over many steps, so that small losses cannot add up unnoticed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from delegit.frozen import Frozen
from delegit.gate.policy import Policy
from delegit.gate.report import Finding, Report

ALLOWANCE = 40
"""Tokens that a file may lose beyond its floor, so that one warning does not fail a short file."""


class Erosion(NamedTuple):
    """One file's losses so far, in tokens."""

    size: int = 0  # the most it has held
    unexplained: int = 0
    eroded: int = 0

    @property
    def lost(self) -> int:
        return min(self.size, self.unexplained + self.eroded)

    @property
    def retention(self) -> float:
        return 1 - self.lost / self.size if self.size else 1.0

    def is_under(self, floor: float) -> bool:
        return self.lost > (1 - floor) * self.size + ALLOWANCE


class Drift(Frozen):
    """Unexplained loss, and net loss under open-ended instructions, since the start of a run or range."""

    files: Mapping[str, Erosion] = field(default_factory=dict)

    def after(self, report: Report) -> Drift:
        """The drift once one more step has landed. Growth makes up for earlier erosion, and is not saved up."""
        files = dict(self.files)
        for file in report.files:
            if file.base_path is not None:
                old = files.pop(file.base_path, Erosion())
                files[file.path or file.base_path] = Erosion(
                    max(old.size, file.tokens), old.unexplained + file.unexplained, max(0, old.eroded + file.eroded)
                )
        return Drift(files)

    @property
    def retention(self) -> float:
        size = sum(file.size for file in self.files.values())
        return 1 - sum(file.lost for file in self.files.values()) / size if size else 1.0

    def crossed(self, earlier: Drift, policy: Policy) -> tuple[Finding, ...]:
        """An error for each file that is under its floor and has lost more since `earlier`."""
        return tuple(
            Finding(
                "error",
                "retention",
                f"small losses add up: {file.retention:.1%} is left, under the floor of {floor:.0%}",
                path=path,
                base_path=path,
                allow=f"retention:{path}",
            )
            for path, file in self.files.items()
            if file.is_under(floor := policy.floor_for(path)) and file.lost > earlier.files.get(path, Erosion()).lost
        )
