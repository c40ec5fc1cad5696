"""Commits, messages and trailers in, a report out. Every command judges here, so all reach the same verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from delegit import gate
from delegit.errors import DelegitError
from delegit.gate import Intent, Policy, Report
from delegit.gate.allow import Allowance
from delegit.gate.policy import CONFIG_FILE
from delegit.gate.report import KINDS, SIGNS
from delegit.git import Commit, Repo
from delegit.git.files import Files, changed_files
from delegit.git.search import TreeFiles
from delegit.steps import secrets
from delegit.steps.config import Config
from delegit.steps.record import Record
from delegit.steps.settings import settings_findings


def intent_of(record: Record) -> Intent:
    """What a record asks of the gate. No allowance reaches a protected path; the gate sees to that."""
    allow = record.allow
    if record.accepted or record.undo:
        allow += ("**", "settings")
    elif record.round_trip:
        allow += tuple(kind for kind in KINDS if kind not in SIGNS)
    return Intent(record.instruction, allow, record.scope)


def judge_files(
    before: Files,
    after: Files,
    intent: Intent | str,
    policy: Policy,
    *,
    delegated: bool = False,
    tree: TreeFiles | None = None,
) -> Report:
    """The gate's report, with any change to the gate's own settings added, and with no secret in it."""
    intent = Intent(intent) if isinstance(intent, str) else intent
    report = gate.check(before, after, intent, policy, tree)
    if unsealed := secrets.unsealed(intent.allow, report):
        report = gate.check(before, after, replace(intent, allow=intent.allow + unsealed), policy, tree)
    if changed := settings_findings(before, after, intent.allow, policy, delegated=delegated):
        findings = sorted((*changed, *report.findings), key=lambda finding: finding.severity != "error")
        report = replace(report, findings=tuple(findings))
    return secrets.scrubbed(report)


class Judge:
    """A base is a commit id, a tree id, or None for nothing at all."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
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

    def change(self, base: str | None, head: str, record: Record, policy: Policy | None = None) -> Report:
        """Judge the difference between two commits or trees as one step, by default under the base's policy."""
        policy = policy or self.config(base, head).policy
        before, after = changed_files(self.repo, base, head)
        tree = TreeFiles(self.repo, head)
        return judge_files(before, after, intent_of(record), policy, delegated=record.run is not None, tree=tree)

    def commit(self, commit: Commit, policy: Policy | None = None) -> Report:
        """Judge a commit against its first parent and its own message; a merge, against the messages it brings in."""
        base = self.repo.commit(commit.parents[0]).id if commit.parents else None
        if len(commit.parents) > 1:
            return self.range(base, commit.id, self.between(base, commit), policy=policy)
        return self.change(base, commit.id, Record.parse(commit.message), policy)

    def between(self, base: str | None, head: Commit) -> list[Commit]:
        """The commits of `base..head`, parents first."""
        if head.id == base:
            return []
        if head.parents == ((base,) if base else ()):
            return [head]
        return self.repo.commits(head.id, *([f"^{base}"] if base else []))

    def range(
        self,
        base: str | None,
        head: str,
        commits: Sequence[Commit],
        instruction: str | None = None,
        allow: Sequence[str] = (),
        policy: Policy | None = None,
    ) -> Report:
        """Judge the net change from `base` to `head`, a commit or tree, by the commits that led there.

        `instruction` replaces their messages. Their trailers count either way.
        """
        records = [Record.parse(commit.message) for commit in commits]
        alone = len(commits) == 1 and commits[0].parents[:1] == ((base,) if base else ())
        if alone and commits[0].tree == self.repo.tree(head):
            whole, records = records[0], []
        else:
            narrowed = (self._narrowed(commit, record, policy) for commit, record in zip(commits, records, strict=True))
            whole = Record.together(list(narrowed))
        whole = replace(
            whole, instruction=whole.instruction if instruction is None else instruction, allow=(*whole.allow, *allow)
        )
        report = self.change(base, head, whole, policy)
        if report.passed or all(record.is_plain for record in records):
            return report
        settled = tuple(f"/{path}" for path in self._settled(base, head, commits, policy))
        return self.change(base, head, replace(whole, allow=whole.allow + settled), policy) if settled else report

    def _narrowed(self, commit: Commit, record: Record, policy: Policy | None) -> Record:
        """A step's allowances cut down to what they cleared, so that they do not excuse other commits of a range."""
        allowances = [Allowance.parse(spec) for spec in intent_of(record).allow]
        if not allowances or not (record.run or record.undo) or len(commit.parents) != 1:
            return record
        errors = self.change(commit.parents[0], commit.id, Record(record.instruction), policy).errors
        cleared = (
            error
            for error in errors
            if error.allow in record.allow
            or any(each.covers(error.kind, (error.path, error.base_path), error.unit) for each in allowances)
        )
        return replace(record, allow=tuple(error.allow for error in cleared if error.allow))

    def _settled(self, base: str | None, head: str, commits: Sequence[Commit], policy: Policy | None) -> list[str]:
        """The files that got from base to head through nothing but commits that pass by their own record.

        Steps that passed one by one, or were accepted, must not fail for being looked at together.
        """
        net = self.repo.changes(base, head)
        sound = {change.path: {change.old} for change in net}
        touched: list[set[str]] = []
        for commit in commits:
            if len(commit.parents) == 1:
                changes = self.repo.changes(commit.parents[0], commit.id)
                touched.append({change.path for change in changes})
                if self.commit(commit, policy).passed:
                    for change in changes:
                        if change.old in sound.get(change.path, ()):
                            sound[change.path].add(change.new)
                else:
                    net += [change._replace(new="") for change in changes if change.path not in sound]
        doubtful = {change.path for change in net if change.new not in sound.get(change.path, ())}
        for paths in reversed(touched):  # content may have travelled from one file into a doubtful one
            if paths & doubtful:
                doubtful |= paths
        return [path for path in sound if path not in doubtful]
