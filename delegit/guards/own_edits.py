"""Tell an agent's own edits from what its git commands brought in.

The baseline is the snapshot plus other people's commits. It is found by taking the agent's commits out of the last
HEAD, and merging what then differs from the first HEAD into the snapshot. So the user's uncommitted work stays in the
baseline, and the agent's commits stay out of it however they were rebased, merged or picked.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from delegit.git import Change, Repo
from delegit.git.trees import Entry, content, merge_entries, merge_trees, sides, with_entries
from delegit.guards.snapshots import Snapshot, reflog

# How a commit came about, as the reflog says it before the colon.
_WRITTEN = re.compile(r"(commit|commit \((amend|initial)\)|am):")
_RESOLVED = re.compile(r"commit \((cherry-pick|rebase)\):|[^:]*\(continue\):")
_REPLAYED = re.compile(r"(cherry-pick|revert|[^:]*\((pick|reword|edit|squash|fixup)\)):")


class Edits(NamedTuple):
    base: str
    tree: str
    changes: list[Change]
    branch: str | None = None  # where they are, if that is not the work tree


class OwnEdits(NamedTuple):
    edits: list[Edits]
    mixed: list[str]  # files in which the agent's edits cannot be told from those of a merge
    discarded: list[str]  # files whose uncommitted changes were all taken back


class _Written(NamedTuple):
    """Commits of the agent's, in a row."""

    old: str | None
    new: str


def own_edits(repo: Repo, start: Snapshot, end: Snapshot) -> OwnEdits:
    moves = [(start.head or "", ""), *(reflog(repo)[start.moves : end.moves] if end.moves > start.moves else ())]
    written, mixed = _written(repo, start, end, moves)
    mixed |= {*start.merging, *end.merging}
    theirs = _without(repo, end.head, written)
    committed = {change.path: sides(change)[0] for change in repo.changes(start.head, start.tree)}
    landed = {change.path for change in repo.changes(theirs, end.head)}

    edits, parked = [], set()
    for branch, tip in _left_behind(repo, end, written).items():
        clean = _without(repo, tip, written)
        touched = {change.path for change in repo.changes(clean, tip)}
        base = merge_trees(repo, start.tree, start.head, clean).tree
        edits.append(Edits(base, tip, [c for c in repo.changes(base, tip) if c.path in touched - mixed], branch))
        parked |= touched - landed
    # Uncommitted work that went into such a branch is not missing from the work tree.
    snapshot = with_entries(repo, start.tree, {path: committed[path] for path in parked & committed.keys()})

    base = merge_trees(repo, snapshot, start.head, theirs).tree
    direct = {change.path: change for change in repo.changes(snapshot, end.tree)}
    changes = repo.changes(base, end.tree)
    if any(why.startswith("reset:") and old != new for (old, _), (new, why) in pairwise(moves)):
        # The reflog does not say whether a reset touched the files.
        nearer = (min(c, direct[c.path], key=lambda c: _distance(repo, c)) for c in changes if c.path in direct)
        changes = list(nearer)
    edits.insert(0, Edits(base, end.tree, [change for change in changes if change.path not in mixed]))
    discarded = [
        path
        for path, change in direct.items()
        if path in committed and path not in mixed and _is_taken_back(repo, committed[path], change)
    ]
    return OwnEdits(edits, sorted(mixed & direct.keys()), discarded)


def _written(
    repo: Repo, start: Snapshot, end: Snapshot, moves: list[tuple[str, str]]
) -> tuple[list[_Written], set[str]]:
    """What the agent committed, oldest first, and the files in which it resolved conflicts."""
    written, known = [], set()
    mixed: set[str] = set()
    for (old, _), (new, why) in pairwise(moves):
        if _WRITTEN.match(why):
            written.append(_Written(old if "(initial)" not in why else None, new))
        elif why.startswith("commit (merge):"):
            other = repo.commit(new).parents[-1]
            automatic = merge_trees(repo, old, repo.merge_base(old, other), other)
            written.append(_Written(automatic.tree, new))
            mixed |= automatic.conflicts
        elif _RESOLVED.match(why):
            mixed |= {change.path for change in repo.changes(old, new)}
        elif not _REPLAYED.match(why):
            continue
        known.add(new)
    elsewhere = (repo.commit(id) for id in _new_commits(repo, start, end) if id not in known)
    written += [_Written(next(iter(commit.parents), None), commit.id) for commit in elsewhere]
    runs: list[_Written] = []
    for each in written:
        runs.append(_Written(runs.pop().old, each.new) if runs and runs[-1].new == each.old else each)
    return runs, mixed


def _new_commits(repo: Repo, start: Snapshot, end: Snapshot) -> list[str]:
    """Those that were neither here before nor fetched: made in another worktree, say, or with the reflog off."""
    if end.head in (None, start.head) or start.branches is None:
        return []
    fetched = repo.find("FETCH_HEAD")
    known = filter(None, (start.head, fetched and fetched.id, *start.branches))
    lines = "".join(f"{line}\n" for line in (end.head, *(f"^{id}" for id in known)))
    options = ("--topo-order", "--reverse", "--no-merges", "--ignore-missing", "--stdin")
    return repo.git("rev-list", *options, "--not", "--remotes", "--tags", stdin=lines.encode()).split()


def _without(repo: Repo, head: str | None, written: list[_Written]) -> str:
    """Taking out a change that is not there changes nothing, so none has to be traced to its copies."""
    tree = repo.tree(head)
    for old, new in reversed(written):
        tree = merge_trees(repo, old, new, tree).tree
    return tree


def _left_behind(repo: Repo, end: Snapshot, written: list[_Written]) -> dict[str, str]:
    """The branches that hold commits of the agent's which HEAD lacks, and their tips."""
    lacking = [f"--contains={new}" for _, new in written if not (end.head and repo.is_ancestor(new, end.head))]
    branches = repo.refs(*lacking, "refs/heads/") if lacking else {}
    return {name.removeprefix("refs/heads/"): tip for name, tip in branches.items() if tip in (end.branches or ())}


def _distance(repo: Repo, change: Change) -> int:
    old, new = (Counter((content(repo, entry) or b"").splitlines()) for entry in sides(change))
    return (old - new).total() + (new - old).total()


def _is_taken_back(repo: Repo, committed: Entry, change: Change) -> bool:
    """Whether undoing the uncommitted changes of a file would now do nothing. A file that is gone is for the gate."""
    was, now = sides(change)
    return bool(committed.id and was.id and now.id) and merge_entries(repo, now, was, committed) == (now, True)
