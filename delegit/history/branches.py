"""What a branch would do to the one that it left. The hooks and `check` ask this; `bisect` asks what was ever lost."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from delegit.diff.changes import Kind
from delegit.diff.patch import Patch
from delegit.gate import Finding, Report
from delegit.git import Commit
from delegit.git.files import changed_files
from delegit.history.damage import trace
from delegit.history.ranges import Range
from delegit.history.search import Culprit, Search
from delegit.history.uses import undefined_uses
from delegit.repair.edit import TreeEdit
from delegit.repair.mends import units_in
from delegit.steps.judge import Judge

_REWORK = ("lost", "altered", "moved", "tests", "comments")


def brought_in(
    judge: Judge, span: Range, reports: Mapping[str, Report] | None = None, *, erosion: bool = False
) -> Search:
    """The damage that lasts to the tip. Where the branch only reworked code or files of its own, that is a note."""
    search = trace(judge, span, reports=reports, erosion=erosion)[0]
    culprits: list[Culprit | None] = []
    notes: list[Culprit | None] = [*search.notes]
    for culprit in search.culprits:
        rework = [*filter(_Additions(judge, culprit.commit, span).hold, culprit.findings)]
        culprits.append(culprit.only(finding for finding in culprit.findings if finding not in rework))
        notes.append(culprit.only(rework))
    return replace(search, culprits=tuple(filter(None, culprits)), notes=tuple(filter(None, notes)))


class _Additions:
    """What a branch had added by the time of one of its commits, and does not use at its tip."""

    def __init__(self, judge: Judge, commit: Commit, span: Range) -> None:
        self._judge, self._commit, self._span = judge, commit, span

    def hold(self, finding: Finding) -> bool:
        if finding.kind not in _REWORK or not finding.patches or len(self._commit.parents) != 1:
            return False
        return all(self._holds(patch, is_deleted=finding.path is None) for patch in finding.patches)

    def _holds(self, patch: Patch, *, is_deleted: bool) -> bool:
        path, step = patch.base_path or "", self._step
        if step is None or (root := step.new_roots.get(path)) is None:
            return False
        if root.doc.family != "code" and not (is_deleted and step.now[path].old is None):
            return False
        start, end = patch.base_start, patch.base_end
        rest = list(root.doc.text[start:end])
        for change in step.changes:
            if change.place is root.doc and (change.kind is Kind.ADDED or change.is_insertion):
                low, high = (min(max(edge, start), end) - start for edge in change.new_span)
                rest[low:high] = " " * (high - low)
        if start == end or any(map(str.isalnum, rest)):
            return False
        names = [
            node.unit.name or "" for node in units_in(root, start, end) if node.is_definition and not node.is_local
        ]
        names += [PurePosixPath(path).stem] * is_deleted
        return not undefined_uses(self._judge.repo, self._span.tip, filter(None, names))

    @cached_property
    def _step(self) -> TreeEdit | None:
        """From where the branch left, to just before the commit."""
        repo, parent = self._judge.repo, self._commit.parents[0]
        fork = repo.git("merge-base", parent, *self._span.exclude, ok=(0, 1)) if self._span.exclude else None
        return (
            TreeEdit(parent, *changed_files(repo, fork, parent), self._judge.policy_of(self._commit)) if fork else None
        )
