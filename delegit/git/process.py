"""Start git: once for one answer, or for good as a pipe."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from delegit.errors import DelegitError

LOCAL_PATHS = (
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)
LOCAL_VARIABLES = (
    *LOCAL_PATHS,
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_CONFIG",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_REPLACE_REF_BASE",
)
"""What hooks export to tie git to one repository. Settings given through the environment are not among them."""

OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_OPTIONAL_LOCKS": "0"}


class GitError(DelegitError):
    """Git failed. `said` holds its own words."""

    def __init__(self, args: Sequence[str], said: str) -> None:
        name = next((arg for arg in args if not arg.startswith("-") and "=" not in arg), "")
        super().__init__(f"git {name} failed: {said or 'it gave no reason'}")
        self.said = said


def clean_environment() -> dict[str, str]:
    """The environment for a child that must find its repository by its working directory."""
    return {name: value for name, value in os.environ.items() if name not in LOCAL_VARIABLES}


def decode(data: bytes) -> str:
    """Git's bytes as text that encodes back to the same bytes."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def start(args: Sequence[str], cwd: Path, env: Mapping[str, str], **options: Any) -> subprocess.Popen[bytes]:
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    try:
        return subprocess.Popen(["git", *args], cwd=cwd, env=env, **(pipes | options))
    except (FileNotFoundError, NotADirectoryError):
        if not cwd.is_dir():
            raise DelegitError(f"The folder {cwd} does not exist.") from None
        raise DelegitError("git is not on the PATH.", "Install git 2.34 or newer.") from None


def run(
    args: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    with start(args, cwd, env) as process:
        try:
            out, err = process.communicate(stdin)
        except BaseException:
            process.terminate()  # unlike a kill, this lets git remove its lock files
            process.wait()
            raise
    return subprocess.CompletedProcess(args, process.returncode, out, err)


class Pipe:
    """A git that answers one line at a time. It starts on first use, and again after `close`."""

    def __init__(self, args: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
        self._command = (args, cwd, env)
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: bytes) -> IO[bytes]:
        """Send a request. The answer is read from the stream, which ends early if git has died."""
        if self._process is None:
            self._process = start(*self._command, stderr=subprocess.DEVNULL)
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.write(request)
            self._process.stdin.flush()
        return self._process.stdout

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()
