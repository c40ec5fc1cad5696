"""Where a relay keeps its repositories and its progress."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.git.worktree import remove_worktrees

_UNFINISHED = "unfinished"  # a file that marks a relay which can be resumed


def default_home() -> Path:
    cache = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME", "")
    return Path(cache if os.path.isabs(cache) else os.path.expanduser("~/.cache"), "delegit", "relay")


@contextmanager
def relay_folder(home: Path, fingerprint: str, *, resume: bool, keep: bool) -> Iterator[Path]:
    """A locked folder, which stays if the relay stops after some progress. Finishing clears its earlier starts."""
    earlier = sorted(marker.parent for marker in home.glob(f"*-{fingerprint}-*/{_UNFINISHED}"))
    if resume and not earlier:
        raise DelegitError(
            "There is no unfinished relay with these files, delegates and options.",
            "Repeat the command as it was, with --resume added; or leave --resume out to start again.",
        )
    if resume:
        folder = earlier[-1]
    else:
        home.mkdir(parents=True, exist_ok=True)
        folder = Path(
            tempfile.mkdtemp(prefix=f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{fingerprint}-", dir=home)
        )
    with ExitStack() as stack:
        try:
            stack.enter_context(_lock(folder))
        except Timeout:
            raise DelegitError("This relay is still running.", "Wait for it, or stop it first.") from None
        (folder / _UNFINISHED).touch()
        try:
            yield folder
        except BaseException:
            if not _has_progress(folder):
                stack.close()
                discard(folder)
            raise
        (folder / _UNFINISHED).unlink()
    for done in {*earlier, folder} - ({folder} if keep else set()):
        with suppress(Timeout):
            with _lock(done):
                (done / _UNFINISHED).unlink(missing_ok=True)
            discard(done)


def discard(folder: Path) -> None:
    """Remove a scratch repository, or a folder of them, with any worktree that an interrupted step left elsewhere."""
    for worktrees in (*folder.glob(".git/worktrees"), *folder.glob("*/.git/worktrees")):
        with suppress(DelegitError, OSError), Repo.open(worktrees.parent.parent) as repo:
            remove_worktrees(repo)
    shutil.rmtree(folder, ignore_errors=True)


def _has_progress(folder: Path) -> bool:
    return any(folder.glob("*.json"))


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / "lock", timeout=0)
