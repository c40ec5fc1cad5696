"""Undo the damage of some commits in today's files, and keep all later work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from delegit.errors import DelegitError
from delegit.gate import File, Finding, Policy, Report, specs_of
from delegit.git import Repo
from delegit.git.files import Files, changed_files, load
from delegit.git.patch import patch
from delegit.git.snapshot import edited_tree, quarantine
from delegit.history.damage import trace
from delegit.history.evidence import ranked
from delegit.history.following import Follower
from delegit.history.ranges import Range, covering
from delegit.history.search import Culprit, Search
from delegit.history.text import find_text
from delegit.history.units import UnitSearch
from delegit.history.verdicts import Progress, judge_all
from delegit.repair.applying import apply
from delegit.repair.edit import TreeEdit
from delegit.repair.mends import Mend, Obstacle
from delegit.repair.planning import advance, damage_in
from delegit.steps.judge import Judge
from delegit.steps.land import land_files
from delegit.steps.record import Record
from delegit.steps.session import Notify

_NEVER_MEANT = {"syntax", "duplicated", "undefined", "placeholder", "leaked", "protected", "unchecked"}
"""Undoing damage is a change like any other to the gate, but is no excuse for these."""

_MOST_LISTED = 20
_PROTECTED = "changed a protected path, which delegit may not change back"
_SETTINGS = "changed what delegit checks, which only you may change back"
_ERODED = "is one of many edits that each lost a little, and none of them can be undone apart from its work"


@dataclass(frozen=True, slots=True)
class Blocked:
    """A piece of damage that cannot be undone, and why."""

    commit: str
    finding: Finding
    obstacle: Obstacle


@dataclass(frozen=True, slots=True)
class Restoration:
    tip: str
    culprits: tuple[Culprit, ...]
    files: dict[str, File | None]
    blocked: tuple[Blocked, ...]
    record: Record
    patch: str = ""
    report: Report | None = None  # the gate's, on the restoring change
    commit: str | None = None  # once it has landed

    def is_ready(self, *, partial: bool = False) -> bool:
        return self.report is not None and self.report.passed and (partial or not self.blocked)


def plan(
    repo: Repo,
    span: Range,
    only: Collection[str] = (),
    paths: Sequence[str] = (),
    text: str | None = None,
    allow: Sequence[str] = (),
    progress: Progress | None = None,
    unit: str | None = None,
) -> Restoration:
    """What restoring would do. Nothing is written."""
    if unit is not None:
        culprits, mends = UnitSearch(repo, span, unit, only, paths, progress).find()
    elif text is None:
        search, mends = trace(Judge(repo), span, paths, progress=progress)
        search = search if only else ranked(repo, search, mends)  # what is only in doubt has to be named
        if search.doubtful and not search.culprits:
            hint = "`delegit bisect` lists them. Name those to restore."
            raise DelegitError(f"No commit did clear damage, and {len(search.doubtful):,} are in doubt.", hint)
        culprits = tuple(culprit for culprit in search.culprits if not only or culprit.commit.id in only)
    else:
        culprits, mends = _for_text(repo, span, text, paths, progress)
    return planned(repo, span.tip, culprits, mends, allow, complete=not paths and text is None and unit is None)


def with_restores(judge: Judge, search: Search, mends: Sequence[Mend]) -> Search:
    """Try `restore` for each culprit. The search and the mends are those of `trace`, so no history is read again.

    `restore` takes no reviewer, so it is no use for a commit whose findings a reviewer has changed.
    """
    repo, commits = judge.repo, [culprit.commit for culprit in search.culprits if judge.reviewer]
    alone, ruled = judge_all(judge.alone(), commits), judge_all(judge, commits)
    overruled = {id for id in alone if set(alone[id].allows) != set(ruled[id].allows)}

    def tried(culprit: Culprit) -> Culprit:
        findings = {id(finding) for finding in culprit.findings}
        if culprit.commit.id in overruled or all(mend.obstacle for mend in mends if id(mend.finding) in findings):
            return culprit
        restoration = planned(repo, search.range.tip, (culprit,), mends, (), complete=True)
        is_ready = restoration.is_ready(partial=True)
        return replace(culprit, restores=None if not is_ready else "some" if restoration.blocked else "all")

    return replace(search, culprits=tuple(map(tried, search.culprits)))


def planned(
    repo: Repo, tip: str, culprits: tuple[Culprit, ...], mends: Sequence[Mend], allow: Sequence[str], *, complete: bool
) -> Restoration:
    findings = {id(finding) for culprit in culprits for finding in culprit.findings}
    mends = [
        replace(mend, obstacle=Obstacle(mend.origin, _PROTECTED)) if mend.finding.kind == "protected" else mend
        for mend in mends
        if id(mend.finding) in findings
    ]
    files, stuck = _applied(repo, tip, mends)
    blocked = {id(mend.finding): Blocked(mend.origin, mend.finding, mend.obstacle) for mend in stuck if mend.obstacle}
    mendable = {id(mend.finding) for mend in mends}
    for culprit in culprits:
        for finding in (finding for finding in culprit.findings if id(finding) not in mendable):
            why = _SETTINGS if finding.kind == "settings" else _ERODED
            blocked[id(finding)] = Blocked(culprit.commit.id, finding, Obstacle(culprit.commit.id, why))
    record = _record(culprits, blocked.keys(), complete=complete)
    restoration = Restoration(tip, culprits, files, tuple(blocked.values()), replace(record, allow=tuple(allow)))
    return _judged(repo, restoration) if files else restoration


def land(repo: Repo, restoration: Restoration, notify: Notify | None = None) -> Restoration:
    landing = land_files(repo, restoration.tip, restoration.files, restoration.record, notify)
    return replace(restoration, report=landing.report, commit=landing.commit)


def _for_text(
    repo: Repo, span: Range, text: str, paths: Sequence[str], progress: Progress | None
) -> tuple[tuple[Culprit, ...], list[Mend]]:
    """Whatever took the text away counts as damage here, even if it was asked for."""
    search = find_text(repo, span, text, paths)
    if search.text == "absent":
        raise DelegitError("No version of the files holds that text.", "Check its spelling, or give fewer words.")
    if not search.culprits:
        return (), []
    (culprit,), judge = search.culprits, Judge(repo)
    commit, (finding,) = culprit.commit, culprit.findings
    if len(commit.parents) > 1:
        raise DelegitError(f"The merge {commit.id[:7]} lost that text.", f"Try: delegit restore {commit.id[:7]}")
    where = finding.patches[0]
    step = TreeEdit(commit.id, *changed_files(repo, commit.parents[0], commit.id), judge.policy_of(commit))
    patches = tuple(
        patch
        for change in step.changes
        for patch in change.patches
        if patch.base_path == where.base_path
        and patch.base_start < where.base_end
        and where.base_start < patch.base_end
    )
    finding = replace(finding, patches=patches)
    commits = covering(repo, [commit]).whole(repo)
    reports = judge_all(judge, commits, progress=progress) | {commit.id: Report(findings=(finding,))}
    return (replace(culprit, findings=(finding,)),), Follower(judge).mends(commits, reports, progress)


def _applied(repo: Repo, tip: str, mends: Sequence[Mend]) -> tuple[dict[str, File | None], list[Mend]]:
    """Damage inside a unit that was lost later can be undone once that unit is back, so there may be more rounds."""
    wanted = {mend.path for mend in mends}
    entries = (change for change in repo.changes(None, tip) if change.path in wanted)
    today: Files = {change.path: load(repo, change.new, change.new_mode) for change in entries if change.new}
    policy: Policy = Judge(repo).config(tip).policy
    files: dict[str, File | None] = {}
    blocked: list[Mend] = []
    while True:
        changed, stuck = apply(today, mends, policy)
        files |= changed
        final = {id(mend.finding) for mend in mends if mend.obstacle}
        mends = [mend for mend in mends if changed and mend.buried and id(mend.finding) not in final]
        blocked += [mend for mend in stuck if not (mends and mend.buried) or id(mend.finding) in final]
        if not mends:
            return files, blocked
        mended = {path: file for path, file in (today | changed).items() if file is not None}
        mends, today = advance(TreeEdit(tip, today, mended, policy), mends), mended


def _record(culprits: Sequence[Culprit], blocked: Collection[int], *, complete: bool) -> Record:
    """A culprit is named in a trailer only if all its damage is undone, since that settles it for later searches."""
    done = [(c.commit.id, finding) for c in culprits for finding in c.findings if id(finding) not in blocked]
    counts = Counter(id for id, _ in done)
    names = ", ".join(id[:7] for id in counts) if len(counts) <= 4 else f"{len(counts)} commits"
    lines = [f"{id[:7]} {f.base_path or f.path}: {' '.join(f.message.split())}" for id, f in done[:_MOST_LISTED]]
    lines += [f"and {len(done) - _MOST_LISTED} more"] if len(done) > _MOST_LISTED else []
    whole = tuple(c.commit.id for c in culprits if complete and counts[c.commit.id] == len(c.findings))
    return Record("\n".join([f"Restore what {names} damaged", "", *lines]), restore=whole)


def _judged(repo: Repo, restoration: Restoration) -> Restoration:
    """The gate knows no history, so each value that goes back is declared in a trailer."""
    tip, record = restoration.tip, restoration.record
    with quarantine(repo) as view:
        tree, judge = edited_tree(view, tip, restoration.files), Judge(view)
        report = judge.change(tip, tree, record)
        if meant := specs_of(error for error in damage_in(report) if error.kind not in _NEVER_MEANT):
            record = replace(record, allow=(*record.allow, *meant))
            report = judge.change(tip, tree, record)
        return replace(restoration, record=record, patch=patch(view, tip, tree), report=report)
