"""Make trees out of the index, the work tree or given files, leaving the user's index alone."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from delegit.errors import DelegitError
from delegit.git.checkout import require_readable
from delegit.git.process import GitError, decode, encode
from delegit.git.repo import Repo

if TYPE_CHECKING:
    from delegit.gate import File

PRIVATE = ("-c", "core.splitIndex=false", "-c", "core.safecrlf=false")


@contextmanager
def quarantine(repo: Repo, lasting: Path | None = None) -> Iterator[Repo]:
    """The same repository, except that new objects go to a temporary folder, or to the `lasting` one."""
    with nullcontext(str(lasting)) if lasting else TemporaryDirectory(prefix="delegit-") as folder:
        os.makedirs(folder, exist_ok=True)
        with repo.writing_to(Path(folder)) as view:
            yield view


def index_tree(repo: Repo) -> str:
    """The id of a tree that holds what is staged."""
    with _index(repo, copy=True) as env:
        try:
            return repo.git(*PRIVATE, "write-tree", "--missing-ok", env=env)
        except GitError:
            if repo.git("ls-files", "--unmerged"):
                raise DelegitError("Some files have unresolved conflicts.", "Resolve and `git add` them.") from None
            raise


def worktree_tree(repo: Repo) -> str:
    """The id of a tree that holds the work tree, untracked files too, as `git add -A` would store it."""
    with _index(repo, copy=True) as env:
        stage_all(repo, env)
        return repo.git(*PRIVATE, "write-tree", "--missing-ok", env=env)


def stage_all(repo: Repo, env: Mapping[str, str] | None = None) -> None:
    """`git add -A`, passing over a nested repository without commits but never over a file."""
    args = (*PRIVATE, "add", "--all", "--sparse", "--ignore-errors", "--no-warn-embedded-repo")
    done = repo.attempt(*args, env=env)
    if done.stderr:
        require_readable(repo, env)
    if done.returncode:
        left = repo.records("ls-files", "-z", "--modified", "--others", "--exclude-standard", env=env)
        if done.returncode != 1 or not all(path.endswith("/") for path in left):
            raise GitError(args, decode(done.stderr).strip())


def edited_tree(repo: Repo, base: str | None, files: Mapping[str, File | None]) -> str:
    """The id of a tree like `base` with these files written, or removed where None."""
    entries = (
        f"0 {'0' * len(repo.empty_tree)}\t{path}\0"
        if file is None
        else f"{file.mode:o} {_store(repo, path, file)}\t{path}\0"
        for path, file in files.items()
    )
    with _index(repo, copy=False) as env:
        repo.git(*PRIVATE, "read-tree", "--no-sparse-checkout", repo.tree(base), env=env)
        repo.git(*PRIVATE, "update-index", "-z", "--index-info", stdin=encode("".join(entries)), env=env)
        return repo.git(*PRIVATE, "write-tree", "--missing-ok", env=env)


def loose_commit(repo: Repo, parent: str, tree: str, message: str) -> str:
    """A commit on no branch. No hook runs and it is not signed."""
    args = ("-c", "i18n.commitEncoding=UTF-8", "commit-tree", "--no-gpg-sign", "-p", parent, tree)
    return repo.git(*args, stdin=message.encode(errors="replace"))


def pending_commit(repo: Repo, parents: Sequence[str], tree: str, message: str) -> str:
    """A commit that is yet to be made, for judging in a quarantine. It needs no identity."""
    nobody = {f"GIT_{role}_{part}": "delegit" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}
    options = [word for parent in parents for word in ("-p", parent)]
    return repo.git("commit-tree", "--no-gpg-sign", *options, tree, stdin=encode(message), env=nobody)


def _store(repo: Repo, path: str, file: File) -> str:
    from delegit.gate import SUBMODULE

    if file.mode == SUBMODULE:
        return file.data.decode()
    # The gate sees files as git stores them, except those of Git LFS, which have to become pointers again.
    in_lfs = (repo.common_dir / "lfs").is_dir() and repo.records("check-attr", "-z", "filter", "--", path)[2] == "lfs"
    return repo.git("hash-object", "-w", "--stdin", f"--path={path}" if in_lfs else "--no-filters", stdin=file.data)


@contextmanager
def _index(repo: Repo, *, copy: bool) -> Iterator[dict[str, str]]:
    if copy and repo.bare:
        raise DelegitError("There is no work tree here.", "Name two commits: delegit check BASE HEAD")
    with TemporaryDirectory(prefix="delegit-") as folder:
        index = Path(folder, "index")
        if copy:
            with suppress(FileNotFoundError):
                shutil.copy2(repo.index_file, index)  # git needs its time to tell which entries to trust
        yield {"GIT_INDEX_FILE": str(index)}
