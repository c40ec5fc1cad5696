"""Commits, messages and trailers in, a report out. Every command judges here, so all reach the same verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from delegit import gate
from delegit.errors import DelegitError
from delegit.formats.recent import Recent
from delegit.gate import CONFIG_FILE, Intent, Policy, Report
from delegit.git import Commit, Repo
from delegit.git.files import Files, changed_files
from delegit.git.search import TreeFiles
from delegit.review.reviewer import Reviewer
from delegit.steps.config import Config
from delegit.steps.record import NOT_SIGNS, Record
from delegit.steps.secrets import scrubbed
from delegit.steps.settings import settings_findings

if TYPE_CHECKING:
    from delegit.steps.resolution import Comparison


def intent_of(record: Record) -> Intent:
    """What a record asks of the gate. No allowance reaches a protected path; the gate sees to that."""
    allow = record.allow
    if record.accepted or record.undo:
        allow += ("**", "settings")
    elif record.round_trip:
        allow += NOT_SIGNS
    return Intent(record.instruction, allow, record.scope)


def judge_files(
    before: Files,
    after: Files,
    intent: Intent | str,
    policy: Policy,
    *,
    delegated: bool = False,
    tree: TreeFiles | None = None,
    reviewer: Reviewer | None = None,
) -> Report:
    """The gate's report, with any change to the gate's own settings, any reviewer's rulings, and no secret in it."""
    asked = Intent(intent) if isinstance(intent, str) else intent

    def judged(cleared: tuple[str, ...] = ()) -> Report:
        report = gate.check(before, after, replace(asked, allow=asked.allow + cleared), policy, tree)
        if changed := settings_findings(before, after, asked.allow, policy, delegated=delegated):
            findings = sorted((*changed, *report.findings), key=lambda finding: finding.severity != "error")
            report = replace(report, findings=tuple(findings))
        return scrubbed(report)

    return reviewer.review(judged(), before, after, asked, policy, tree, judged) if reviewer else judged()


class Judge:
    """A base is a commit id, a tree id, or None for nothing at all.

    `policy` stands in for that of each base, and `allow` is added to each record.
    """

    def __init__(
        self, repo: Repo, policy: Policy | None = None, allow: Sequence[str] = (), reviewer: Reviewer | None = None
    ) -> None:
        self.repo, self.policy, self.allow, self.reviewer = repo, policy, tuple(allow), reviewer
        self.recent = Recent()  # for those who judge one commit after the other
        self._configs: dict[bytes | None, Config] = {}

    def config(self, base: str | None, head: str | None = None) -> Config:
        """The base's settings. Where they are broken those of `head` stand in, so that the mending can pass."""
        data = self.repo.require(base, CONFIG_FILE) if base else None
        if data not in self._configs:
            try:
                self._configs[data] = Config.parse(data)
            except DelegitError:
                if head is None:
                    raise
                return self.config(head)
        return self._configs[data]

    def policy_of(self, commit: Commit) -> Policy:
        """The policy that a commit is held to. Where that is broken, the commit's report says so."""
        try:
            return self.policy or self.config(next(iter(commit.parents), None), commit.id).policy
        except DelegitError:
            return Policy()

    def alone(self) -> Judge:
        """The same judge with no reviewer, for comparisons that are no verdict on a change."""
        return Judge(self.repo, self.policy, self.allow) if self.reviewer else self

    def allowing(self, record: Record) -> Record:
        return replace(record, allow=record.allow + self.allow) if self.allow else record

    def change(self, base: str | None, head: str, record: Record, policy: Policy | None = None) -> Report:
        """Judge the difference between two commits or trees as one step, by default under the base's policy."""
        return self._files(base, head, record, *changed_files(self.repo, base, head), policy)

    def commit(self, commit: Commit) -> Report:
        """A commit's own verdict: its change against its message. A merge answers only for its resolution."""
        if len(commit.parents) > 1:
            from delegit.steps.resolution import combined

            return combined(self.resolution(commit))
        base = self.repo.commit(commit.parents[0]).id if commit.parents else None
        return self.change(base, commit.id, Record.parse(commit.message))

    def resolution(self, merge: Commit) -> list[Comparison]:
        from delegit.steps.resolution import resolution

        record = Record.parse(merge.message)
        return resolution(self.repo, merge, partial(self._files, merge.parents[0], merge.id, record))

    def _files(
        self, base: str | None, head: str, record: Record, before: Files, after: Files, policy: Policy | None = None
    ) -> Report:
        """Every verdict on a commit or a tree comes from here."""
        policy = policy or self.policy or self.config(base, head).policy
        intent, tree = intent_of(self.allowing(record)), TreeFiles(self.repo, head)
        return judge_files(
            before, after, intent, policy, delegated=record.run is not None, tree=tree, reviewer=self.reviewer
        )
