"""Judge commits on their way into a branch: each against its own message, for the damage still there at the tip."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field, replace
from typing import Literal

from delegit.frozen import Frozen
from delegit.gate import Finding, Report
from delegit.git import Commit, Repo
from delegit.guards.settings import load_settings
from delegit.history.ranges import Range
from delegit.review.reviewer import Reviewer, joint_review
from delegit.steps.judge import Judge

Route = Literal["merge", "squash", "commit", "fast-forward", "push", "range"]


class Ruling(Frozen):
    route: Route
    branch: str  # where the change goes
    base: str | None  # that branch's commit before it
    culprits: tuple[tuple[Commit | None, tuple[Finding, ...]], ...] = ()  # None is the commit about to be made
    unchecked: tuple[Finding, ...] = ()  # files that could not be examined
    skipped: int = 0  # older commits that were not judged
    recorded: tuple[str, ...] = ()  # allowances that were added to the message
    rest: Report = field(default_factory=Report)  # what is open, whether all was proven, and the review

    @property
    def report(self) -> Report:
        """All findings as one report, each naming its commit. It has no scores."""
        named = (
            replace(finding, message=f"{finding.message} (in {commit.id[:7]} {commit.subject})") if commit else finding
            for commit, findings in self.culprits
            for finding in findings
        )
        older = f"Older commits past max_commits in [hooks] were not checked: {self.skipped:,}"
        skipped = [Finding("error", "unchecked", older)] if self.skipped else []
        return replace(self.rest, findings=(*named, *self.unchecked, *skipped))


def judge_incoming(
    repo: Repo,
    route: Route,
    branch: str,
    base: str | None,
    tip: str,
    known: Sequence[str],
    *,
    pending: bool = False,
    allow: Sequence[str] = (),
    reviewer: Reviewer | None = None,
) -> Ruling:
    """Judge what `tip` has and `known` lacks, under the settings of `base`. A `pending` tip is not yet committed."""
    from delegit.history.branches import brought_in
    from delegit.history.summary import named
    from delegit.history.verdicts import judge_all

    settings = load_settings(repo, base, tip)
    limit = settings.max_commits and settings.max_commits + pending
    judge, span = Judge(repo, settings.policy if base else None, allow, reviewer), Range(tip, tuple(known), limit)
    commits = span.whole(repo)
    reports = judge_all(judge, commits)
    search = brought_in(judge, span, reports, erosion=settings.erosion)
    culprits = tuple(
        (None if pending and culprit.commit.id == tip else culprit.commit, culprit.at_tip)
        for culprit in search.culprits
    )
    skipped = 0
    if search.limited:
        excluded = "".join(f"^{id}\n" for id in known).encode()
        skipped = int(repo.git("rev-list", "--count", tip, "--stdin", stdin=excluded)) - search.examined
    unchecked = tuple(dict.fromkeys(finding for _, finding in search.unchecked))
    rest = Report(
        open=tuple(
            c if pending and each.id == tip else named(c, each) for each in commits for c in reports[each.id].open
        ),
        proven=all(report.verified for report in reports.values()),
        review=joint_review([reports[commit.id] for commit in commits]),
    )
    if skipped and rest.review:
        rest = replace(rest, review=replace(rest.review, shortfall="older commits were left out"))
    return Ruling(route, branch, base, culprits, unchecked, skipped, rest=rest)
