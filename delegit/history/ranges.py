"""Which commits a search or a log covers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from delegit.errors import DelegitError
from delegit.git import Commit, Repo
from delegit.git.objects import Change
from delegit.paths import matches
from delegit.steps.record import Record

SEARCH_LIMIT = 1000
"""How far back a search goes when nothing says where to start."""


class Range(NamedTuple):
    """The commits that `tip` reaches and `exclude` does not, at most the newest `limit` of them."""

    tip: str
    exclude: tuple[str, ...] = ()
    limit: int | None = None
    run: str | None = None  # the run at whose start it begins

    def commits(self, repo: Repo, *options: str) -> list[Commit]:
        """Parents first."""
        most = [f"--max-count={self.limit}"] if self.limit else []
        return repo.commits(*most, *options, self.tip, *(f"^{id}" for id in self.exclude))

    def whole(self, repo: Repo) -> list[Commit]:
        """Like `commits`, for a search that must not miss any."""
        commits = self.commits(repo)
        if edge := cut_off(repo, commits):
            raise too_shallow(edge[-1])
        return commits

    def leaves_out(self, commits: Sequence[Commit]) -> bool:
        """Whether the limit cut off older commits than these."""
        return len(commits) == self.limit and bool(commits[0].parents)


def since(repo: Repo, good: str | None, bad: str | None, limit: int | None, *, runs: bool = True) -> Range:
    """From GOOD to BAD. Without GOOD: from the start of the latest run if `runs`, or else the last `limit`."""
    tip = repo.commit(bad or "HEAD").id
    if good is not None:
        return Range(tip, (repo.commit(good).id,))
    latest = repo.commits("--max-count=1", "--grep=^Delegit-Run: ", "--basic-regexp", tip) if runs else []
    if not latest or not (run := Record.parse(latest[0].message).run):
        return Range(tip, limit=limit)
    steps = repo.commits("--fixed-strings", f"--grep=Delegit-Run: {run}", latest[0].id) or latest
    return Range(tip, steps[0].parents[:1], run=run)


def covering(repo: Repo, commits: Sequence[Commit]) -> Range:
    """The shortest range up to HEAD that holds some commits."""
    tip = repo.commit("HEAD").id
    for commit in commits:
        if not repo.is_ancestor(commit.id, tip):
            raise DelegitError(f"{commit.id[:7]} is not part of this branch.", "Check out a branch that has it.")
    parents = {parent for commit in commits for parent in commit.parents if repo.find(parent)}
    return Range(tip, tuple(p for p in parents if not any(repo.is_ancestor(commit.id, p) for commit in commits)))


def parse(repo: Repo, text: str) -> Range:
    """`A..B`, `A...B` for B since it left A, or one revision with all that leads to it."""
    old, dots, new = text.partition("..." if "..." in text else "..")
    if not dots:
        return Range(repo.commit(text).id)
    return Range(repo.commit(new or "HEAD").id, (repo.commit(old or "HEAD").id,))


def cut_off(repo: Repo, commits: Sequence[Commit]) -> list[Commit]:
    """The commits whose parents a shallow clone lacks."""
    return [commit for commit in commits if repo.shallow and not all(map(repo.find, commit.parents))]


def too_shallow(commit: Commit) -> DelegitError:
    return DelegitError(
        f"This clone is shallow: its history ends at {commit.id[:7]}, and the damage may be older.",
        f"Fetch the rest with `git fetch --unshallow`, or search only what is here: delegit bisect {commit.id[:7]}",
    )


def changed_paths(repo: Repo, commit: Commit, side: int = 0) -> list[Change]:
    return repo.changes(commit.parents[side] if commit.parents else None, commit.id)


def related_paths(repo: Repo, commits: Sequence[Commit], paths: Sequence[str]) -> set[str]:
    """The changed files that `paths` names, and all that they may have been renamed, split or converted from or to."""
    steps = [changed_paths(repo, commit) for commit in commits if commit.parents]
    names = {change.path for step in steps for change in step if matches(change.path, paths, anchored=True)}
    if commits and not names and not any(matches(path, paths, anchored=True) for path in repo.paths(commits[-1].id)):
        raise DelegitError(f"No file in this range matches '{paths[0]}'.", "Check the path after `--`.")
    for step in reversed(steps):
        if any(change.old is None and change.path in names for change in step):
            names.update(change.path for change in step if change.old is not None)
    for step in steps:
        if any(change.new is None and change.path in names for change in step):
            names.update(change.path for change in step if change.old is None)
    return names
