"""From a tree to a commit on the user's branch: the gate, their hooks, their checks, the fast-forward."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from delegit.delegates.keys import redact
from delegit.errors import DelegitError
from delegit.gate import File, Finding, Report
from delegit.git import Repo
from delegit.git.snapshot import edited_tree
from delegit.git.worktree import Refusal
from delegit.steps.record import Record
from delegit.steps.session import Notify, Session

_MOST_ROUNDS = 6  # of replaying on a branch that moves, or committing through a hook that rewrites files

Cause = Literal["gate", "delegate", "unchanged", "round-trip", "hook", "check", "conflict", "trouble"]
"""Why an attempt did not land."""


@dataclass(frozen=True, slots=True)
class Landing:
    """A change on its way. Once it has `commit` it has landed, and once it has `cause` it will not."""

    base: str
    tree: str
    record: Record
    report: Report | None = None
    commit: str | None = None
    cause: Cause | None = None
    failure: str | None = None  # the cause in words, where the report does not give it
    output: str = ""  # of the command that failed
    put_back: tuple[Finding, ...] = ()  # the damage that a repair undid

    @property
    def recorded(self) -> Record:
        """The record with the reviewer's rulings, by which commands with no reviewer reach the same verdict."""
        if self.report is None or (review := self.report.review) is None:
            return replace(self.record, reviewed=None)
        specs = (each.finding.allow for each in review.cleared if each.finding.allow)
        reasons = (f"{review.by}: {each.reason}" for each in review.cleared)
        return replace(
            self.record,
            allow=tuple(dict.fromkeys((*self.record.allow, *specs))),
            reviewer=tuple(dict.fromkeys((*self.record.reviewer, *reasons))),
            reviewed=review.by if self.report.reviewed and self.report.passed else None,
        )

    def refused(self, cause: Cause, failure: str | None = None, output: str = "") -> Landing:
        return replace(self, cause=cause, failure=failure, output=output)


@dataclass(frozen=True, slots=True)
class Terms:
    """What a change must meet."""

    judge: Callable[[str, str, Record], Report]
    checks: tuple[str, ...] = ()
    timeout: float | None = None
    gate: bool = True
    hooks: bool = True
    status: Callable[[str], None] = lambda _: None


def land(session: Session, change: Landing, terms: Terms) -> Landing:
    """Whatever lands has been judged and checked exactly as it lands, on the commit it lands on."""
    repo, workspace = session.repo, session.workspace()
    for _ in range(_MOST_ROUNDS):
        if (tip := session.tip()) != change.base:
            terms.status(f"replaying on {session.target}")
            if (tree := workspace.replay(change.base, change.tree, tip)) is None:
                return change.refused("conflict", f"it conflicts with later commits on {session.target}")
            if tree == repo.tree(tip):
                return change.refused("unchanged", f"{session.target} already holds this change")
            change = replace(change, base=tip, tree=tree, report=None)
        report = change.report or terms.judge(change.base, change.tree, change.record)
        change = replace(change, report=report, record=replace(change.record, retention=float(report.retention)))
        if terms.gate and not report.passed:
            return change.refused("gate")
        terms.status("committing")
        made = workspace.commit(change.base, change.tree, change.recorded.message(), verify=terms.hooks)
        if isinstance(made, Refusal):
            return change.refused("hook", "a commit hook refused it", redact(made.output)[-8000:])
        commit = repo.commit(made)
        if commit.tree == repo.tree(change.base):
            return change.refused("unchanged", "a commit hook took the whole change back")
        if commit.tree != change.tree:
            change = replace(change, tree=commit.tree, report=None)
            continue
        if commit.parents != (change.base,):
            return change.refused("hook", "a commit hook made commits of its own")
        if (kept := Record.parse(commit.message)).is_plain or kept.run != change.record.run:
            return change.refused("hook", "a commit hook removed delegit's trailers from the message")
        for command in terms.checks:
            terms.status(f"checking: {redact(command)}")
            finished = workspace.run(command, terms.timeout)
            if finished.failure:
                return change.refused("check", f"the check `{redact(command)}` {finished.failure}", finished.output)
        if session.advance(change.base, commit.id):
            return replace(change, commit=commit.id)
    raise DelegitError(f"{session.target} keeps moving, or a commit hook changes the files anew each time.")


def land_files(
    repo: Repo, base: str, files: Mapping[str, File | None], record: Record, notify: Notify | None = None
) -> Landing:
    """Land these contents (None removes a file) as one commit. Only a refusal by the gate is returned, not raised."""
    with Session(repo, notify) as session:
        landing = land(session, Landing(base, edited_tree(repo, base, files), record), Terms(session.judge.change))
    if landing.failure:
        raise DelegitError(f"Nothing was changed: {landing.failure}.", landing.output or None)
    return landing
