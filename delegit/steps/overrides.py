"""Where the user has the last word: accept a refused attempt, undo a landed step, clear what is left over."""

from __future__ import annotations

import re
import shutil
import time
from contextlib import nullcontext
from dataclasses import replace
from typing import NamedTuple

from delegit.delegates.keys import one_line
from delegit.errors import DelegitError
from delegit.gate import Report
from delegit.git import Commit, Repo
from delegit.git.worktree import remove_worktrees
from delegit.steps.attempts import (
    Attempt,
    conclude,
    drop_attempts,
    find_attempt,
    list_attempts,
    next_number,
    no_such_attempt,
)
from delegit.steps.judge import Judge
from delegit.steps.land import Landing, Terms, land
from delegit.steps.record import Record, takes_back
from delegit.steps.session import Notify, Session, exclusive

_REVERTS = "This reverts commit "  # as `git revert` writes it in every language


def recorded(repo: Repo, *selection: str) -> list[tuple[Commit, Record]]:
    """The commits that delegit made, of those that `git rev-list` selects, parents first."""
    commits = repo.commits("--basic-regexp", "--grep=^Delegit-Version:", *selection)
    return [(commit, Record.parse(commit.message)) for commit in commits]


def standing(repo: Repo, *selection: str) -> list[tuple[Commit, Record]]:
    """Like `recorded`, without undos and what they or `git revert` took back.

    A step that was undone is known by its number after a rebase too.
    """
    steps, undone = [], set[str]()
    for commit, record in reversed(recorded(repo, f"--grep=^{_REVERTS}", *selection)):
        if commit.id in undone or takes_back(commit.id, record) in undone:
            undone.discard(takes_back(commit.id, record))
        elif record.undo:
            undone |= {record.undo, record.instruction.rpartition("\n")[2]}
        elif "\nDelegit-Version:" in commit.message:
            steps.append((commit, record))
        else:
            named = re.findall(rf"(?m)^{_REVERTS}([0-9a-f]{{7,}})", commit.message)
            undone.update(reverted.id for reverted in map(repo.find, named) if reverted)
    return steps[::-1]


def find_step(repo: Repo, name: str | None) -> Attempt:
    """A refused attempt. Or a landed step, where the name fits no refusal of its run or a later one."""
    attempt = find_attempt(repo, name)
    if attempt is None or name == str(attempt.step):
        named = repo.find(name) if name and not name.isdigit() else None
        for commit, record in reversed(
            recorded(repo, "--max-count=1000", named.id if named else repo.commit("HEAD").id)
        ):
            fits = name in (None, str(record.step), f"{record.run}/{record.step}") or commit == named
            if fits and record.run and record.step and commit.parents and not (attempt and attempt.run >= record.run):
                report = Judge(repo).commit(commit)
                return Attempt(record.run, record.step, 1, record, commit.parents[0], commit.id, report)
    if attempt is None:
        raise no_such_attempt(name)
    return attempt


def accept(session: Session, attempt: Attempt, *, hooks: bool = True) -> Attempt:
    """Land an attempt with its findings on record as allowed. What a replay newly breaks is not accepted unseen.

    Where a repair of it has landed, the new commit takes that repair back.
    """
    repo = session.repo
    tree = repo.tree(attempt.commit)
    if tree == repo.tree(attempt.base):
        raise DelegitError(f"Attempt {attempt.name} changed nothing, so there is nothing to accept.")
    for commit, record in reversed(standing(repo, "HEAD", f"^{attempt.base}")):
        if record.is_step(attempt.run, attempt.step):
            if not record.repaired or attempt.number + 1 != next_number(repo, attempt.run, attempt.step):
                cause = f"Step {attempt.step} of that run has landed already, as {commit.id[:7]}."
                raise DelegitError(cause, f"To land this attempt in its place, first: delegit undo {commit.id[:7]}")
            attempt, tree = replace(attempt, base=commit.id, report=None), _unrepaired(session, attempt, commit)
            break
    report = attempt.report or session.judge.change(attempt.base, tree, attempt.record)
    overridden = list(dict.fromkeys(error.kind for error in report.errors))
    overridden += [attempt.failure] if attempt.failure and attempt.cause not in ("conflict", "trouble") else []
    overridden += ["--strict"] * attempt.is_only_unproven
    overridden += [] if hooks else ["commit hooks"]
    who = repo.git("var", "GIT_COMMITTER_IDENT").partition(" <")[0]
    record = replace(
        attempt.record,
        allow=tuple(dict.fromkeys(attempt.record.allow + report.allows)),
        accepted=one_line(f"by {who}, over: {', '.join(overridden)}") if overridden else None,
    )

    def judge(base: str, tree: str, record: Record) -> Report:
        return session.judge.change(base, tree, replace(record, accepted=None))

    landing = land(session, Landing(attempt.base, tree, record), Terms(judge, hooks=hooks))
    if landing.commit:
        drop_attempts(repo, session.writer, [attempt])
        return conclude(repo, session.writer, landing, attempt.number)
    if landing.cause == "gate" and landing.base != attempt.base:
        refused = replace(landing, record=replace(record, accepted=None))
        return conclude(repo, session.writer, refused, next_number(repo, attempt.run, attempt.step))
    return replace(attempt, report=landing.report, cause=landing.cause, failure=landing.failure, output=landing.output)


def _unrepaired(session: Session, attempt: Attempt, repaired: Commit) -> str:
    """The tree that the commit of a repaired step would have had without the repair."""
    tree: str | None = session.repo.tree(attempt.commit)
    if tree and repaired.parents[0] != attempt.base:
        tree = session.workspace().replay(attempt.base, tree, repaired.parents[0])
    if tree is None:
        hint = f"Resolve it by hand: delegit undo {repaired.id[:7]}, then git cherry-pick {attempt.commit[:12]}"
        raise DelegitError(f"Attempt {attempt.name} conflicts with commits that were made while it ran.", hint)
    return tree


def undo(session: Session, revision: str | None = None, *, hooks: bool = True) -> tuple[Commit, Landing]:
    """Take a step back with a new commit, so that nothing is lost and no history is rewritten."""
    repo = session.repo
    if revision is not None:
        commit = repo.commit(revision)
        if len(commit.parents) != 1 or not repo.is_ancestor(commit.id, "HEAD"):
            raise DelegitError(f"'{revision}' is not a step on {session.target}.", "`delegit log` lists the steps.")
        return commit, _take_back(session, commit, hooks)
    for commit, _ in reversed(standing(repo, "--no-merges", "--max-count=1000", "HEAD")):
        landing = _take_back(session, commit, hooks)
        if landing.cause != "unchanged" or landing.report:  # otherwise it had been taken back by hand
            return commit, landing
    raise DelegitError(f"{session.target} has no step to undo.", "To take back another commit: git revert COMMIT")


def _take_back(session: Session, commit: Commit, hooks: bool) -> Landing:
    subject = Record.parse(commit.message).instruction.partition("\n")[0]
    record = Record(f"Undo: {subject}\n\n{takes_back(commit.id, Record.parse(commit.message))}", undo=commit.id)
    change = Landing(commit.id, session.repo.tree(commit.parents[0]), record)
    return land(session, change, Terms(session.judge.change, hooks=hooks))


class Cleared(NamedTuple):
    attempts: list[Attempt]
    kept: int
    worktrees: int


def collect_garbage(
    repo: Repo, older_than_days: float, *, dry_run: bool = False, notify: Notify | None = None
) -> Cleared:
    """A dry run does not take the lock, since that clears up after a crash."""
    with nullcontext() if dry_run else exclusive(repo, notify) as writer:
        attempts = list_attempts(repo)
        limit = time.time() - older_than_days * 86400
        old = [attempt for attempt in attempts if not older_than_days or repo.commit(attempt.commit).time < limit]
        if writer:
            drop_attempts(repo, writer, old)
            shutil.rmtree(repo.store / "verdicts", ignore_errors=True)  # the cache of `log` and `bisect`
        return Cleared(old, len(attempts) - len(old), remove_worktrees(repo, dry_run=dry_run))
