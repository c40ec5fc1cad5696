"""The fast-forward: the one thing that touches the user's checkout. It happens whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from delegit.errors import DelegitError
from delegit.gate.inputs import SUBMODULE
from delegit.git import Change, GitError, Repo
from delegit.git.checkout import in_the_way, stamp
from delegit.git.process import decode, encode
from delegit.git.writer import Writer
from delegit.steps import store

# Without these, the user's merge settings could overwrite ignored files, stash their work or leave HEAD behind.
_MERGE = ("merge", "-q", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", "--commit")
_LOCK_SECONDS = 10  # a lock file made this soon after the journal is that of the interrupted git

Stamps = Mapping[str, Sequence[int] | None]


def fast_forward(repo: Repo, writer: Writer, base: str, commit: str) -> None:
    """Move HEAD, index and files from `base` to `commit`. Raises DelegitError with all as it was, if it cannot."""
    changes = [change for change in repo.changes(base, commit) if SUBMODULE not in (change.old_mode, change.new_mode)]
    stamps = {change.path: stamp(repo.root / change.path) for change in changes}
    # Git would bring back a file that the user has deleted.
    require_clear(repo, [change.path for change in changes if change.old and stamps[change.path] is None])
    store.save(_journal(repo), {"branch": repo.branch(), "base": base, "commit": commit, "stamps": stamps})
    env = {"GIT_REFLOG_ACTION": "delegit"}
    done = writer.attempt(repo, *_MERGE, "--no-verify-signatures", commit, env=env, finish=True)
    if repo.is_ancestor(commit, "HEAD"):
        _journal(repo).unlink()
        return
    recover(repo, writer, killed=done.returncode < 0)
    require_clear(repo, list(stamps))
    raise GitError(_MERGE, decode(done.stdout).strip())


def require_clear(repo: Repo, paths: Sequence[str]) -> None:
    if blocked := in_the_way(repo, paths) if paths else []:
        more = f" and {len(blocked) - 3} more" if len(blocked) > 3 else ""
        raise DelegitError(
            f"Your uncommitted work in {', '.join(blocked[:3])}{more} is in the way.",
            "Commit it, stash it or move it aside.",
        )


def recover(repo: Repo, writer: Writer, *, killed: bool = True) -> None:
    """Take back what a fast-forward wrote before a full disk or a power cut stopped it, and nothing else."""
    path = _journal(repo)
    journal = store.load(path)
    if journal is None:
        return
    try:
        branch, base, commit, stamps = (journal[key] for key in ("branch", "base", "commit", "stamps"))
    except KeyError:
        raise store.damaged(path) from None
    if killed:
        locks = [repo.git_dir / f"{name}.lock" for name in ("index", "HEAD", "ORIG_HEAD")]
        for lock in [*locks, repo.common_dir / f"{branch}.lock"]:
            with suppress(FileNotFoundError):
                if 0 <= lock.stat().st_mtime - path.stat().st_mtime < _LOCK_SECONDS:
                    lock.unlink()
    if repo.git("rev-parse", "HEAD") == base and repo.find(commit):
        _roll_back(
            repo, writer, [change for change in repo.changes(base, commit) if _was_written(repo, change, stamps)]
        )
    path.unlink()


def _journal(repo: Repo) -> Path:
    return repo.git_dir / "delegit" / "landing.json"


def _was_written(repo: Repo, change: Change, stamps: Stamps) -> bool:
    """Whether the file changed since, and holds only what git was writing: nothing, or a start of either version."""
    file = repo.root / change.path
    now = stamp(file)
    if change.path not in stamps or now == stamps[change.path]:
        return False
    if now is None or (file.is_dir() and not file.is_symlink()):
        return True
    held = os.fsencode(os.readlink(file)) if file.is_symlink() else file.read_bytes()
    form = ("blob",) if file.is_symlink() else ("--filters", f"--path={change.path}")
    return any(repo.attempt("cat-file", *form, id).stdout.startswith(held) for id in (change.new, change.old) if id)


def _roll_back(repo: Repo, writer: Writer, changes: Sequence[Change]) -> None:
    if not changes:
        return
    for change in reversed(changes):
        file = repo.root / change.path
        with suppress(OSError):
            (file.rmdir if file.is_dir() and not file.is_symlink() else file.unlink)()
    absent = "0" * len(repo.empty_tree)
    ordered = sorted(changes, key=lambda change: change.old is not None)
    entries = "".join(f"{change.old_mode:o} {change.old or absent}\t{change.path}\0" for change in ordered)
    writer.git(repo, "update-index", "-z", "--index-info", stdin=encode(entries))
    paths = "".join(f"{change.path}\0" for change in changes if change.old)
    writer.git(repo, "checkout-index", "--index", "-z", "--stdin", stdin=encode(paths))
