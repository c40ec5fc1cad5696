"""Name the commits whose damage is still there.

Damage is not monotonic: content is lost, restored and lost again. So every commit is judged, and each error is
followed to the tip.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from delegit.gate import Finding, Policy, Report
from delegit.git import Commit, Repo
from delegit.git.files import changed_files
from delegit.history.context import text_at
from delegit.history.erosion import Eroded, earlier_steps, eroded
from delegit.history.following import Follower, clears, reaching_back
from delegit.history.ranges import Range, changed_paths, related_paths
from delegit.history.search import Culprit, Search
from delegit.history.verdicts import Progress, assurance, judge_all
from delegit.paths import matches
from delegit.repair.mends import FileFault, Loss, Mend
from delegit.steps.judge import Judge
from delegit.steps.record import record_of
from delegit.steps.settings import settings_findings

Found = dict[str, list[tuple[Finding, Finding]]]
"""By commit: each finding as it was made, and with its place at the tip."""


def trace(
    judge: Judge,
    span: Range,
    paths: Sequence[str] = (),
    progress: Progress | None = None,
    *,
    erosion: bool = False,
    reports: Mapping[str, Report] | None = None,
) -> tuple[Search, list[Mend]]:
    """The culprits, and the mends that would undo their damage at the tip. It needs no work tree and changes no ref.

    With `erosion`, slow erosion outside runs makes culprits too. `reports` are those of `judge_all`, if at hand.
    """
    repo = judge.repo
    commits = judged = span.whole(repo)
    if paths:
        names = related_paths(repo, commits, paths)
        judged = [c for c in commits if len(c.parents) > 1 or any(ch.path in names for ch in changed_paths(repo, c))]
    reports = reports or judge_all(judge, judged, progress)

    def is_wanted(finding: Finding, path: str | None) -> bool:
        places = filter(None, (path, finding.path, finding.base_path))
        return not paths or any(matches(place, paths, anchored=True) for place in places)

    mends = [mend for mend in Follower(judge).mends(commits, reports, progress) if is_wanted(mend.finding, mend.path)]
    found = _located(repo, span.tip, mends)
    noted: Found = defaultdict(list)
    for id, finding, path, in_run in _erosion(judge, judged, commits, reports):
        if is_wanted(finding, path):
            is_error = finding.severity == "error" and (in_run or erosion)
            (found if is_error else noted)[id].append((finding, replace(finding, path=path)))
    for commit, finding in _settings(repo, span.tip, judged, commits, reports):
        if is_wanted(finding, None):
            found[commit.id].append((finding, finding))
    unchecked = tuple(
        (commit, error)
        for commit in judged
        for error in reports[commit.id].errors
        if error.kind == "unchecked" and (error.path is None or is_wanted(error, None))
    )
    culprits, notes = (tuple(Culprit.of(c, group[c.id]) for c in commits if group[c.id]) for group in (found, noted))
    search = Search(span, culprits, len(commits), unchecked, span.leaves_out(commits), notes=notes)
    marks = tuple((commit.id, assurance(commit, reports[commit.id])) for commit in judged)
    reviews = tuple(review for commit in judged if (review := reports[commit.id].review))
    return replace(search, assurance=marks, reviews=reviews), mends


def _located(repo: Repo, tip: str, mends: Sequence[Mend]) -> Found:
    text = cache(partial(text_at, repo, tip))
    found: Found = defaultdict(list)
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
    judge: Judge, judged: Sequence[Commit], commits: Sequence[Commit], reports: Mapping[str, Report]
) -> list[Eroded]:
    earlier = earlier_steps(judge.repo, judged, reports)
    under = eroded(judge, [*earlier, *judged], {**reports, **judge_all(judge.alone(), earlier)}, len(earlier))
    return [each for each in under if not _is_allowed_later(judge.repo, commits, each.commit, each.finding, each.path)]


def _settings(
    repo: Repo, tip: str, judged: Sequence[Commit], commits: Sequence[Commit], reports: Mapping[str, Report]
) -> Iterator[tuple[Commit, Finding]]:
    """A change that loosens the gate lasts while the tip is looser than what came before it."""
    for commit in judged:
        for error in (error for error in reports[commit.id].errors if error.kind == "settings"):
            path = error.path or error.base_path or ""
            base = next(iter(commit.parents), None)
            files = changed_files(repo, base, tip, [c for c in repo.changes(base, tip) if c.path == path])
            since = settings_findings(*files, (), Policy(), delegated=record_of(commit).run is not None)
            if Report(findings=tuple(since)).errors and not _is_allowed_later(repo, commits, commit.id, error, path):
                yield commit, error


def _is_allowed_later(repo: Repo, commits: Sequence[Commit], origin: str, finding: Finding, path: str) -> bool:
    allowing = (c for c in commits if (allow := reaching_back(repo, c)) and clears(allow, finding, path))
    return any(commit.id != origin and repo.is_ancestor(origin, commit.id) for commit in allowing)
