"""A lock for the turn hook. Importing filelock takes longer than a snapshot, so it serves only where flock does not."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from delegit.errors import DelegitError

_PAUSE = 0.05  # seconds between tries


@contextmanager
def locked(path: Path, seconds: float) -> Iterator[None]:
    """Wait some seconds at most for other processes to leave the same block."""
    file = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if _flock(file, time.monotonic() + seconds):
            yield
            return
    finally:
        os.close(file)
    from filelock import FileLock

    with FileLock(f"{path}.portable", timeout=seconds):
        yield


def _flock(file: int, deadline: float) -> bool:
    """False where the system or the file system has no such locks."""
    if sys.platform == "win32":
        return False
    import fcntl

    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise DelegitError("Another call of the hook is still at work in this session.") from None
            time.sleep(_PAUSE)
        except OSError:
            return False
        else:
            return True
