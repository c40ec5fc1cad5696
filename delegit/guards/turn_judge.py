"""Judge what an agent did between two snapshots, and keep copies of the uncommitted work that it harmed."""

from __future__ import annotations

from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from posixpath import basename
from typing import NamedTuple

from delegit.gate import Finding, Intent, Report
from delegit.git import Repo
from delegit.git.files import changed_files
from delegit.git.search import TreeFiles
from delegit.git.trees import export
from delegit.guards.own_edits import own_edits
from delegit.guards.snapshots import Snapshot
from delegit.review.reviewer import Reviewer, joint_review
from delegit.steps.judge import Judge, judge_files

_MIXED = "the agent's edits cannot be told from those of a merge or rebase"


class Verdict(NamedTuple):
    damage: tuple[Finding, ...] = ()
    unchecked: tuple[Finding, ...] = ()
    discarded: tuple[Finding, ...] = ()  # uncommitted changes that were taken back, whatever the gate makes of that
    copies: Path | None = None  # a folder with the files of these findings that git could not give back
    rest: Report = Report()  # what is open, and the review

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.damage + self.unchecked + self.discarded


def judge_turn(
    repo: Repo,
    start: Snapshot,
    end: Snapshot,
    intent: Intent,
    told: tuple[str, ...] = (),
    reviewer: Reviewer | None = None,
) -> Verdict:
    """Every hook judges a turn here. `told` holds the keys of findings that the user already knows of."""
    own = own_edits(repo, start, end)
    policy = Judge(repo).config(start.tree, end.tree).policy
    errors: dict[str, Finding] = {}
    deleted: list[str] = []
    reports: list[Report] = []
    for edits in own.edits:
        before, after = changed_files(repo, edits.base, edits.tree, edits.changes)
        tree = TreeFiles(repo, edits.tree)
        reports.append(
            report := judge_files(before, after, intent, policy, delegated=True, tree=tree, reviewer=reviewer)
        )
        deleted += [file.base_path for file in report.files if file.base_path and file.status == "deleted"]
        for error in report.errors:
            where = f" (on the branch {edits.branch})" if edits.branch else ""
            errors.setdefault(key_of(error), replace(error, message=error.message + where))
    mixed = [Finding("error", "unchecked", _MIXED, path) for path in own.mixed]
    # The agent's word may excuse a deletion, but git cannot undo this one, so the user hears of it unless they asked.
    uncommitted = _uncommitted(repo, start)
    unasked = {path for path in deleted if path in uncommitted and basename(path) not in intent.instruction}
    gone = own.discarded + sorted(unasked - {error.base_path for error in errors.values()})
    discarded = [Finding("error", "discarded", "its uncommitted changes are gone", path) for path in gone]
    new = [finding for finding in (*errors.values(), *mixed, *discarded) if key_of(finding) not in told]
    verdict = Verdict(
        damage=tuple(finding for finding in new if finding.kind not in ("unchecked", "discarded")),
        unchecked=tuple(finding for finding in new if finding.kind == "unchecked"),
        discarded=tuple(finding for finding in new if finding.kind == "discarded"),
        rest=Report(open=tuple(change for report in reports for change in report.open), review=joint_review(reports)),
    )
    return verdict._replace(copies=_save_copies(repo, start, verdict.damage + verdict.discarded))


def key_of(finding: Finding) -> str:
    """What stays the same while the file around a finding changes."""
    identity = (finding.kind, finding.base_path or finding.path, finding.unit, finding.before, finding.after)
    return sha256(ascii(identity).encode()).hexdigest()[:16]


def _uncommitted(repo: Repo, start: Snapshot) -> set[str]:
    return {change.path for change in repo.changes(start.head, start.tree) if change.new}


def _save_copies(repo: Repo, start: Snapshot, findings: tuple[Finding, ...]) -> Path | None:
    """One finding may stand for many deleted files, so those are all saved."""
    if not findings:
        return None
    named = {finding.base_path or finding.path for finding in findings}
    if not (paths := [path for path in _uncommitted(repo, start) if path in named or not (repo.root / path).exists()]):
        return None
    folder = repo.store / "turns" / f"saved-{start.tree[:10]}"
    folder.mkdir(mode=0o700, exist_ok=True)
    export(repo, start.tree, paths, folder)
    folder.touch()  # its age counts from now
    return folder
