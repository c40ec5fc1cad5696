"""A work tree and its branches at one moment. Pass a repository whose new objects go to a private folder."""

from __future__ import annotations

from delegit.frozen import Frozen
from delegit.git import Repo
from delegit.git.snapshot import worktree_tree
from delegit.git.trees import with_files

_PICKED = ("REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class Snapshot(Frozen):
    tree: str  # untracked files included
    head: str | None
    moves: int  # the length of HEAD's reflog
    branches: tuple[str, ...] | None = None  # their tips; None where an earlier release took the snapshot
    merging: tuple[str, ...] = ()  # the paths that an unfinished merge or rebase touches


def take_snapshot(repo: Repo, earlier: Snapshot | None = None) -> Snapshot:
    """Files of an `earlier` snapshot stay in view, even if git has been told to ignore them since."""
    tree, head = worktree_tree(repo), repo.find("HEAD")
    # `git add` passes over a file that is marked assume-unchanged (a small letter here) or skip-worktree.
    listed = repo.records("ls-files", "-z", "-v")
    hidden = [line[2:] for line in listed if line[0].islower() or line[0] == "S"]
    if earlier:
        hidden += [change.path for change in repo.changes(earlier.tree, tree) if change.new is None]
    tree = with_files(repo, tree, [path for path in hidden if _is_file(repo, path)])
    merging = _merging(repo, {line[2:] for line in listed if line[0] in "Mm"})
    branches = tuple(sorted(set(repo.refs("refs/heads/").values())))
    return Snapshot(tree, head.id if head else None, len(reflog(repo)), branches, merging)


def reflog(repo: Repo) -> list[tuple[str, str]]:
    """Where HEAD has been and why, oldest first."""
    if repo.find("HEAD") is None:
        return []
    entries = repo.records("log", "--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs", "HEAD", "--")
    return [entry.partition(" ")[::2] for entry in reversed(entries)]


def _is_file(repo: Repo, path: str) -> bool:
    place = repo.root / path
    return place.is_file() and place.parent.resolve() == place.parent


def _merging(repo: Repo, unmerged: set[str]) -> tuple[str, ...]:
    spans = []
    if merged := repo.find("MERGE_HEAD"):
        spans.append((repo.merge_base("HEAD", merged.id), merged.id))
    rebasing = any(repo.git_dir.glob("rebase-*/"))  # REBASE_HEAD can outlast its rebase
    for name in _PICKED[0 if rebasing else 1 :]:
        if picked := repo.find(name):
            spans.append((next(iter(picked.parents), None), picked.id))
    return tuple(sorted(unmerged | {change.path for span in spans for change in repo.changes(*span)}))
