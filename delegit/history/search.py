"""What a search of history answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal, NamedTuple

from delegit.gate import Finding, Review
from delegit.git import Commit, Repo
from delegit.history.context import in_context
from delegit.history.ranges import Range
from delegit.steps.record import Record, record_of

Assurance = Literal["verified", "reviewed", "neither"]


class Weight(IntEnum):
    """How strongly a finding speaks for damage, the strongest first."""

    USED = 0  # what was lost is still used
    BROKEN = 1
    MISSING = 2
    CHANGED = 3
    DOUBTFUL = 4


class Evidence(NamedTuple):
    weight: Weight
    why: str


@dataclass(frozen=True, slots=True)
class Culprit:
    """A commit, and those of its errors that are still there at the tip."""

    commit: Commit
    record: Record
    findings: tuple[Finding, ...]
    at_tip: tuple[Finding, ...]  # the same findings, with the path and line that their place has now
    evidence: tuple[Evidence, ...] = ()  # for each finding, once the search is ranked
    restores: Literal["all", "some"] | None = None  # how much of it `restore` would put back, where that was tried

    @classmethod
    def of(cls, commit: Commit, pairs: Iterable[tuple[Finding, Finding]]) -> Culprit:
        findings, at_tip = zip(*pairs, strict=True)
        return cls(commit, record_of(commit), findings, at_tip)

    @property
    def weight(self) -> Weight:
        return min((each.weight for each in self.evidence), default=Weight.MISSING)

    def only(self, findings: Iterable[Finding]) -> Culprit | None:
        """With just these very findings. None if it has none of them."""
        wanted = {id(finding) for finding in findings}
        pairs = [pair for pair in zip(self.findings, self.at_tip, strict=True) if id(pair[0]) in wanted]
        return Culprit.of(self.commit, pairs) if pairs else None


@dataclass(frozen=True, slots=True)
class Search:
    range: Range
    culprits: tuple[Culprit, ...]  # oldest first
    examined: int
    unchecked: tuple[tuple[Commit, Finding], ...] = ()
    limited: bool = False  # older commits were left out
    text: Literal["lost", "present", "absent"] | None = None  # what became of the text that was looked for
    holders: tuple[str, ...] = ()  # the files that hold that text at the tip
    notes: tuple[Culprit, ...] = ()  # what is worth knowing, and blames no one
    doubtful: tuple[Culprit, ...] = ()  # the gate refuses these too, but history suggests that they were meant
    assurance: tuple[tuple[str, Assurance], ...] = ()  # of each commit that was judged
    reviews: tuple[Review, ...] = ()

    def in_context(self, repo: Repo) -> Search:
        culprits, doubtful = (
            tuple(replace(c, findings=in_context(repo, c.commit, c.findings)) for c in group)
            for group in (self.culprits, self.doubtful)
        )
        return replace(self, culprits=culprits, doubtful=doubtful)

    @property
    def by_rank(self) -> list[Culprit]:
        return sorted(self.culprits, key=lambda culprit: culprit.weight)

    @property
    def first_bad(self) -> str | None:
        return self.culprits[0].commit.id if self.culprits else None
