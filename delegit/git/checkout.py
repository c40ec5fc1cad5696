"""Look at a checkout without changing it."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from delegit.errors import DelegitError
from delegit.git.process import GitError, decode
from delegit.git.repo import Repo

UNFINISHED = {
    "MERGE_HEAD": ("merge", "git merge --abort"),
    "rebase-merge": ("rebase", "git rebase --abort"),
    "rebase-apply": ("rebase or git am", "git rebase --abort or git am --abort"),
    "CHERRY_PICK_HEAD": ("cherry-pick", "git cherry-pick --abort"),
    "REVERT_HEAD": ("revert", "git revert --abort"),
    "BISECT_LOG": ("bisect", "git bisect reset"),
}
"""What git keeps in its directory while an operation waits for the user."""

_MOST_PATHSPECS = 50


def require_settled(repo: Repo) -> None:
    for name, (operation, way_out) in UNFINISHED.items():
        # A reftable repository keeps some of these as refs and not as files.
        if (repo.git_dir / name).exists() or (name.endswith("_HEAD") and repo.find(name)):
            raise DelegitError(f"A {operation} is in progress.", f"Finish it, or give it up with {way_out}.")


def require_identity(repo: Repo) -> None:
    if any(repo.attempt("var", f"GIT_{role}_IDENT").returncode for role in ("AUTHOR", "COMMITTER")):
        raise DelegitError(
            "git has no identity to make commits with.",
            'Set one: git config --global user.name "Your Name" && git config --global user.email you@example.com',
        )


def status(repo: Repo, paths: Collection[str] = (), *, whole: bool = False) -> dict[str, str]:
    """All that differs from HEAD, with git's two letters: `??` untracked, `!!` ignored (a folder ends in `/`).

    Given paths, the answer may hold others as well. With `whole`, a folder that cannot be read is an error.
    """
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
    done = repo.attempt("status", *options, "--", *pathspecs(paths))
    if done.returncode:
        raise GitError(["status"], decode(done.stderr).strip())
    if whole and done.stderr:
        require_readable(repo)
    return {entry[3:]: entry[:2] for entry in decode(done.stdout).split("\0")[:-1]}


def require_readable(repo: Repo, env: Mapping[str, str] | None = None) -> None:
    """Git only warns of a folder that it cannot read, and takes the files in it to be unchanged."""
    tracked = repo.records("ls-files", "-z", env=env)
    others = repo.records("ls-files", "-z", "--others", "--directory", "--exclude-standard", env=env)
    folders = {parent for path in tracked for parent in Path(path).parents}
    for top in (repo.root / path for path in others if path.endswith("/")):
        below = [Path(folder, name) for folder, names, _ in os.walk(top) for name in names]
        folders.update(folder.relative_to(repo.root) for folder in (top, *below))
    for folder in sorted(folders):
        try:
            os.listdir(os.path.join(repo.root, folder, "."))  # with the dot, it also has to be entered
        except PermissionError:
            if repo.attempt("check-ignore", "-q", f"./{folder.as_posix()}/", env=env).returncode:
                cause = f"The folder {folder.as_posix()} cannot be read, so what changed in it is unknown."
                raise DelegitError(cause, "Make it readable, or have git ignore it if it is not tracked.") from None
        except (FileNotFoundError, NotADirectoryError):
            continue


def pathspecs(paths: Collection[str]) -> list[str]:
    """Arguments that narrow a command to these paths. None at all where they are too many to be of help."""
    return [f":(literal){path}" for path in paths] if len(paths) <= _MOST_PATHSPECS else []


def in_the_way(repo: Repo, paths: Collection[str]) -> list[str]:
    """Those of the paths at which, or above or below which, the checkout holds something uncommitted."""
    found = status(repo, paths)
    folders = {parent.as_posix() for entry in found for parent in Path(entry).parents}
    return [
        path
        for path in paths
        if path in found
        or (path in folders and not (repo.root / path / ".git").exists())
        or any(parent.as_posix() in found for parent in Path(path).parents)
        or (any(f"{p.as_posix()}/" in found for p in (Path(path), *Path(path).parents)) and stamp(repo.root / path))
    ]


def stamp(path: Path) -> list[int] | None:
    """Something that changes whenever the file is written. None if there is no such file."""
    try:
        stat = path.lstat()
    except OSError:
        return None
    return [stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_mode]
