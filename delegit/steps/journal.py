"""The note of a fast-forward that is under way, and how one that was cut short is taken back.

The user may have worked on since the crash. So a file is taken back only if git provably wrote what it holds.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from delegit.git import Change, Repo
from delegit.git.checkout import pathspecs, stamp
from delegit.git.process import encode
from delegit.git.writer import Writer
from delegit.steps import store

_LANDING, _ABORTING = "landing.json", "aborting.json"  # the state is in the name, since a full disk allows a rename
_LOCK_SECONDS = 10  # a lock file made this soon after the journal is that of the interrupted git


@dataclass(frozen=True, slots=True)
class Journal:
    branch: str | None
    base: str
    commit: str
    stamps: dict[str, list[int] | None]  # of each file to be written, before git began

    def open(self, repo: Repo) -> None:
        store.save(_folder(repo) / _LANDING, asdict(self))

    def close(self, repo: Repo) -> None:
        for name in (_LANDING, _ABORTING):
            (_folder(repo) / name).unlink(missing_ok=True)

    def abort(self, repo: Repo, writer: Writer, *, killed: bool) -> None:
        """Take back what git wrote before it failed a moment ago. Nobody else has had time to write."""
        path = (_folder(repo) / _LANDING).replace(_folder(repo) / _ABORTING)
        if killed:
            _remove_locks(repo, self.branch, path)
        if self._is_at_base(repo):
            written = [change for change in self._touched(repo) if _starts_a_version(repo, change)]
            _roll_back(repo, writer, written, None)
        self.close(repo)

    def _recover(self, repo: Repo, writer: Writer, path: Path) -> list[str]:
        was_cut = _remove_locks(repo, self.branch, path) or path.name == _ABORTING
        if not self._is_at_base(repo) or self._has_landed(repo):
            return []
        touched = self._touched(repo)
        staged = _staged(repo, [change.path for change in touched])
        written = [
            change
            for change in touched
            if staged.get(change.path) in (change.old, change.new)
            and (_is_new_version(repo, change) or (was_cut and _is_half_written(repo, change)))
        ]
        copies = repo.store / "recovered" / time.strftime(f"%Y%m%d-%H%M%S-{self.commit[:7]}", time.gmtime())
        _roll_back(repo, writer, written, copies)
        notices = []
        if written:
            kept = f" What was replaced is kept in {copies}" if copies.exists() else ""
            notices.append(f"A landing was interrupted, and what it wrote is taken back: {_listed(written)}.{kept}")
        if left := [change for change in touched if change not in written]:
            notices.append(
                f"A landing was interrupted. These files changed during or after it, and are left as they are: "
                f"{_listed(left)}. If it was not you, see: git diff HEAD"
            )
        return notices

    def _is_at_base(self, repo: Repo) -> bool:
        is_there = repo.branch() == self.branch and repo.git("rev-parse", "HEAD") == self.base
        return is_there and repo.find(self.commit) is not None

    def _has_landed(self, repo: Repo) -> bool:
        """If so, it was the user who went back to the base."""
        return self.commit in repo.git("rev-list", "--walk-reflogs", "HEAD", "--").split()

    def _touched(self, repo: Repo) -> list[Change]:
        changes = (change for change in repo.changes(self.base, self.commit) if change.path in self.stamps)
        return [change for change in changes if stamp(repo.root / change.path) != self.stamps[change.path]]


def recover(repo: Repo, writer: Writer) -> list[str]:
    """Clear up after a fast-forward that a kill, a full disk or a power cut stopped. Returns what to tell the user."""
    notices = []
    for path in (_folder(repo) / name for name in (_LANDING, _ABORTING)):
        if (journal := store.load_as(Journal, path)) is not None:
            notices += journal._recover(repo, writer, path)
            path.unlink()
    return notices


def _folder(repo: Repo) -> Path:
    return repo.git_dir / "delegit"


def _listed(changes: Sequence[Change]) -> str:
    return ", ".join(change.path for change in changes[:5]) + (f" and {len(changes) - 5} more" if changes[5:] else "")


def _remove_locks(repo: Repo, branch: str | None, journal: Path) -> bool:
    """Whether git had left the index locked, and so was stopped while it wrote files."""
    locks = [repo.git_dir / f"{name}.lock" for name in ("index", "HEAD", "ORIG_HEAD")]
    removed = []
    for lock in [*locks, repo.common_dir / f"{branch}.lock"]:
        with suppress(FileNotFoundError):
            if 0 <= lock.stat().st_mtime - journal.stat().st_mtime < _LOCK_SECONDS:
                lock.unlink()
                removed.append(lock)
    return locks[0] in removed


def _staged(repo: Repo, paths: Sequence[str]) -> dict[str, str]:
    entries = (entry.partition("\t") for entry in repo.records("ls-files", "-z", "--stage", "--", *pathspecs(paths)))
    return {path: head.split()[1] for head, _, path in entries}


def _held(repo: Repo, change: Change) -> bytes | None:
    """None where no file is at the path."""
    file = repo.root / change.path
    return os.fsencode(os.readlink(file)) if file.is_symlink() else file.read_bytes() if file.is_file() else None


def _checked_out(repo: Repo, change: Change, id: str) -> bytes:
    form = ("blob",) if (repo.root / change.path).is_symlink() else ("--filters", f"--path={change.path}")
    return repo.attempt("cat-file", *form, id).stdout


def _is_new_version(repo: Repo, change: Change) -> bool:
    return _held(repo, change) == (_checked_out(repo, change, change.new) if change.new else None)


def _starts_a_version(repo: Repo, change: Change) -> bool:
    held = _held(repo, change)
    return held is None or any(_checked_out(repo, change, id).startswith(held) for id in (change.new, change.old) if id)


def _is_half_written(repo: Repo, change: Change) -> bool:
    """A file that ends with a whole line may be the work of someone who deleted its last lines."""
    return _starts_a_version(repo, change) and not (_held(repo, change) or b"").endswith(b"\n")


def _roll_back(repo: Repo, writer: Writer, changes: Sequence[Change], copies: Path | None) -> None:
    if not changes:
        return
    for change in reversed(changes):
        file = repo.root / change.path
        if _held(repo, change) is None:
            with suppress(OSError):
                file.rmdir()
        elif copies is None:
            file.unlink()
        else:
            (copies / change.path).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, copies / change.path)
    absent = "0" * len(repo.empty_tree)
    ordered = sorted(changes, key=lambda change: change.old is not None)
    entries = "".join(f"{change.old_mode:o} {change.old or absent}\t{change.path}\0" for change in ordered)
    writer.git(repo, "update-index", "-z", "--index-info", stdin=encode(entries))
    paths = "".join(f"{change.path}\0" for change in changes if change.old)
    writer.git(repo, "checkout-index", "--index", "-z", "--stdin", stdin=encode(paths))
