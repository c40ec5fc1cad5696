"""What a search of history answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from delegit.gate import Finding
from delegit.git import Commit, Repo
from delegit.history.context import in_context
from delegit.history.ranges import Range
from delegit.steps.record import Record
from delegit.steps.secrets import scrubbed


@dataclass(frozen=True, slots=True)
class Culprit:
    """A commit, and those of its errors that are still there at the tip."""

    commit: Commit
    record: Record
    findings: tuple[Finding, ...]
    at_tip: tuple[Finding, ...]  # the same findings, with the path and line that their place has now

    def only(self, findings: Iterable[Finding]) -> Culprit | None:
        """With just these very findings. None if it has none of them."""
        wanted = {id(finding) for finding in findings}
        pairs = [pair for pair in zip(self.findings, self.at_tip, strict=True) if id(pair[0]) in wanted]
        return Culprit(self.commit, self.record, *zip(*pairs, strict=True)) if pairs else None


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

    def in_context(self, repo: Repo) -> Search:
        culprits = (replace(c, findings=scrubbed(in_context(repo, c.commit, c.findings))) for c in self.culprits)
        return replace(self, culprits=tuple(culprits))

    @property
    def first_bad(self) -> str | None:
        return self.culprits[0].commit.id if self.culprits else None
