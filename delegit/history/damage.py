"""Name the commits whose damage is still there.

Damage is not monotonic: content is lost, restored and lost again. So every commit is judged, and each error is
followed to the tip.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from delegit.gate import Finding, Policy, Report
from delegit.gate.paths import matches
from delegit.git import Commit, Repo
from delegit.history.context import text_at
from delegit.history.erosion import eroded, is_allowed
from delegit.history.following import Follower
from delegit.history.ranges import Range, changed_paths, related_paths
from delegit.history.search import Culprit, Search
from delegit.history.verdicts import Progress, judge_all, record_of
from delegit.repair.mends import FileFault, Loss, Mend


def find_damage(
    repo: Repo,
    tip: str,
    exclude: Sequence[str],
    *,
    paths: Sequence[str] = (),
    policy: Policy | None = None,
    limit: int | None = None,
    progress: Progress | None = None,
) -> Search:
    """Search the commits that `tip` reaches and `exclude` does not. It needs no work tree and changes no ref."""
    return trace(repo, Range(tip, tuple(exclude), limit), paths, policy, progress)[0]


def trace(
    repo: Repo, span: Range, paths: Sequence[str] = (), policy: Policy | None = None, progress: Progress | None = None
) -> tuple[Search, list[Mend]]:
    """The culprits, and the mends that would undo their damage at the tip."""
    commits = judged = span.whole(repo)
    if paths:
        names = related_paths(repo, commits, paths)
        judged = [c for c in commits if len(c.parents) > 1 or any(ch.path in names for ch in changed_paths(repo, c))]
    reports = judge_all(repo, judged, policy, progress)
    follower = Follower(repo, policy)

    def is_wanted(finding: Finding, path: str | None) -> bool:
        places = filter(None, (path, finding.path, finding.base_path))
        return not paths or any(matches(place, paths, anchored=True) for place in places)

    mends = [mend for mend in follower.mends(commits, reports, progress) if is_wanted(mend.finding, mend.path)]
    found = _located(repo, span.tip, mends)
    for id, finding, path in _erosion(repo, commits, reports, follower):
        if is_wanted(finding, path):
            found[id].append((finding, replace(finding, path=path)))
    culprits = tuple(
        Culprit(commit, record_of(commit), *zip(*found[commit.id], strict=True))
        for commit in commits
        if found[commit.id]
    )
    unchecked = tuple(
        (commit, error)
        for commit in judged
        for error in reports[commit.id].errors
        if error.kind == "unchecked" and (error.path is None or is_wanted(error, None))
    )
    return Search(span, culprits, len(commits), unchecked, span.leaves_out(commits)), mends


def _located(repo: Repo, tip: str, mends: Sequence[Mend]) -> dict[str, list[tuple[Finding, Finding]]]:
    """By commit: each finding as it was made, and with its place at the tip."""
    text = cache(partial(text_at, repo, tip))
    found: dict[str, list[tuple[Finding, Finding]]] = defaultdict(list)
    for mend in {id(mend.finding): mend for mend in reversed(mends)}.values():
        line = None
        if not isinstance(mend, FileFault) and not mend.buried:
            below = isinstance(mend, Loss) and not mend.leads  # it stands at the end of the unit above
            line = text(mend.path).count("\n", 0, min(mend.start + below, len(text(mend.path)) - 1)) + 1
        found[mend.origin].append((mend.finding, replace(mend.finding, path=mend.path, line=line)))
    for pairs in found.values():
        pairs.sort(key=lambda pair: (pair[0].base_path or pair[0].path or "", pair[0].base_line or pair[0].line or 0))
    return found


def _erosion(
    repo: Repo, commits: Sequence[Commit], reports: Mapping[str, Report], follower: Follower
) -> list[tuple[str, Finding, str]]:
    """Like other damage, it is let through by an allowance on a later merge or empty commit."""
    crossed = eroded(((commit, reports[commit.id]) for commit in commits if commit.id in reports), follower.policy)
    for commit in commits if crossed else ():
        if (allow := record_of(commit).allow) and (len(commit.parents) > 1 or not changed_paths(repo, commit)):
            crossed = [
                (id, finding, path)
                for id, finding, path in crossed
                if not (is_allowed(finding, allow, path) and repo.is_ancestor(id, commit.id))
            ]
    return crossed
