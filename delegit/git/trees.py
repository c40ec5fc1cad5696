"""Make trees out of other trees, in an index of their own. No merge driver or hook runs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISREG
from tempfile import TemporaryDirectory
from typing import NamedTuple

from delegit.git.merging import Conflict, merge_texts
from delegit.git.objects import Change
from delegit.git.process import encode
from delegit.git.repo import Repo
from delegit.git.snapshot import PRIVATE


class Entry(NamedTuple):
    """A file of a tree. Where there is none, the mode is 0 and the id None."""

    mode: int
    id: str | None


class Merged(NamedTuple):
    tree: str
    conflicts: frozenset[str] = frozenset()


def sides(change: Change) -> tuple[Entry, Entry]:
    return Entry(change.old_mode, change.old), Entry(change.new_mode, change.new)


def merge_trees(repo: Repo, ours: str | None, base: str | None, theirs: str | None) -> Merged:
    """A three-way merge, path by path, in which `ours` wins each conflict."""
    ours, base, theirs = map(repo.tree, (ours, base, theirs))
    if base in (ours, theirs):
        return Merged(theirs if base == ours else ours)
    our_changes = {change.path: sides(change)[1] for change in repo.changes(base, ours)}
    entries, conflicts = {}, set()
    for change in repo.changes(base, theirs):
        was, their = sides(change)
        entries[change.path], clean = merge_entries(repo, our_changes.get(change.path, was), was, their)
        if not clean:
            conflicts.add(change.path)
    return Merged(with_entries(repo, ours, entries), frozenset(conflicts))


def merge_entries(repo: Repo, ours: Entry, base: Entry, theirs: Entry) -> tuple[Entry, bool]:
    """The merged file, with our side of each conflict, and whether it had none."""
    if ours == base or theirs in (ours, base):
        return theirs if ours == base else ours, True
    our_text, base_text, their_text = (content(repo, entry) for entry in (ours, base, theirs))
    if our_text is None or their_text is None:
        return ours, False
    if (pieces := merge_texts(repo, our_text, base_text or b"", their_text)) is None:
        return ours, False
    text = b"".join(piece.ours if isinstance(piece, Conflict) else piece for piece in pieces)
    id = repo.git("hash-object", "-w", "--stdin", "--no-filters", stdin=text)
    return Entry(theirs.mode if ours.mode == base.mode else ours.mode, id), len(pieces) == 1


def content(repo: Repo, entry: Entry) -> bytes | None:
    """None unless it is a plain file that can be read."""
    blob = repo.objects.read(entry.id) if entry.id and S_ISREG(entry.mode) else None
    return blob.data if blob else None


def with_entries(repo: Repo, tree: str, entries: Mapping[str, Entry]) -> str:
    absent = "0" * len(tree)
    return _updated(repo, tree, ["--index-info"], [f"{e.mode:o} {e.id or absent}\t{p}" for p, e in entries.items()])


def with_files(repo: Repo, tree: str, paths: Collection[str]) -> str:
    """The tree with these files as they are in the work tree, even where git ignores them."""
    return _updated(repo, tree, ["--add", "--replace", "--stdin"], paths)


def export(repo: Repo, tree: str, paths: Collection[str], folder: Path) -> None:
    """Write some files of a tree into a folder, as a checkout would."""
    with _index_of(repo, tree) as env:
        options = ("--force", f"--prefix={folder.as_posix()}/", "-z", "--stdin")
        repo.git(*PRIVATE, "checkout-index", *options, stdin=_records(paths), env=env)


def _updated(repo: Repo, tree: str, options: list[str], lines: Collection[str]) -> str:
    if not lines:
        return tree
    with _index_of(repo, tree) as env:
        repo.git(*PRIVATE, "update-index", "-z", *options, stdin=_records(lines), env=env)
        return repo.git(*PRIVATE, "write-tree", "--missing-ok", env=env)


def _records(lines: Collection[str]) -> bytes:
    return encode("".join(f"{line}\0" for line in lines))


@contextmanager
def _index_of(repo: Repo, tree: str) -> Iterator[dict[str, str]]:
    with TemporaryDirectory(prefix="delegit-") as folder:
        env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        repo.git(*PRIVATE, "read-tree", "--no-sparse-checkout", tree, env=env)
        yield env
