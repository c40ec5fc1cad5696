"""Run a command so that nothing it starts outlives it, its timeout or delegit itself."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from delegit.delegates.keys import redacted_end
from delegit.git import clean_environment

SHOWN_OUTPUT = 8000  # characters

_KEPT_BYTES = 400_000
_GRACE_SECONDS = 2.0

# Leaves a watcher in the new group, reading a pipe that only delegit writes to, then becomes the command. However
# delegit ends, `kill -9` included, the pipe closes and the watcher kills the group.
_WATCHED = """exec 3<&0 <"$1"; shift
( (trap '' INT TERM HUP; read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & )
exec "$@" 3<&-"""


@dataclass(frozen=True, slots=True)
class Finished:
    """How a command ended."""

    returncode: int
    output: str  # the end of stdout and stderr together, with keys removed
    timed_out_after: float | None = None

    @property
    def failure(self) -> str | None:
        """What went wrong, worded to follow the command's name; None if nothing did."""
        if self.timed_out_after is not None:
            return f"timed out after {self.timed_out_after:g} s"
        if self.returncode < 0:
            return f"was ended by signal {-self.returncode}"
        return f"exited with {self.returncode}" if self.returncode else None


def run(
    command: str | Sequence[str],
    cwd: Path,
    *,
    timeout: float | None = None,
    stdin: Path | None = None,
    stdout: Path | None = None,
    env: Mapping[str, str] | None = None,
    keep: int = SHOWN_OUTPUT,
) -> Finished:
    """Run a string through the shell, a list as it is. `env` is added to the environment, less git's local variables.

    The command has no terminal, so it cannot wait for an answer. Its process group is ended when it exits, when
    the timeout passes, on Ctrl-C and when delegit dies. Where `stdout` names a file, that gets all of it, as it is.
    """
    environment = clean_environment() | {"PWD": str(cwd), **(env or {})}
    reader, writer = os.pipe()
    tail = bytearray()
    collector = threading.Thread(target=_collect, args=(reader, tail), daemon=True)
    collector.start()
    timed_out_after = None
    with ExitStack() as stack:
        stack.callback(os.close, writer)
        out = stack.enter_context(stdout.open("wb")).fileno() if stdout else writer
        child = _start(command, cwd, stdin or Path(os.devnull), out, writer, environment)
        stack.callback(_end, child)
        try:
            child.wait(timeout)
        except subprocess.TimeoutExpired:
            timed_out_after = timeout
    collector.join(_GRACE_SECONDS)  # a daemon that left the group may hold the pipe for ever
    return Finished(child.returncode, redacted_end(bytes(tail).decode(errors="replace"), keep), timed_out_after)


def _collect(reader: int, tail: bytearray) -> None:
    with open(reader, "rb", buffering=0) as pipe:
        while chunk := pipe.read(65536):
            tail += chunk
            del tail[:-_KEPT_BYTES]


if sys.platform == "win32":

    def _start(
        command: str | Sequence[str], cwd: Path, stdin: Path, out: int, err: int, env: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        with stdin.open("rb") as source:
            shell, flags = isinstance(command, str), subprocess.CREATE_NEW_PROCESS_GROUP
            return subprocess.Popen(
                command, shell=shell, cwd=cwd, env=env, stdin=source, stdout=out, stderr=err, creationflags=flags
            )

    def _end(child: subprocess.Popen[bytes]) -> None:
        if child.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True, check=False)
        child.wait()

else:

    def _start(
        command: str | Sequence[str], cwd: Path, stdin: Path, out: int, err: int, env: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        words = ["/bin/sh", "-c", command] if isinstance(command, str) else command
        watched = ["/bin/sh", "-c", _WATCHED, "delegit", str(stdin), *words]
        return subprocess.Popen(
            watched, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=out, stderr=err, start_new_session=True
        )

    def _end(child: subprocess.Popen[bytes]) -> None:
        try:
            if child.poll() is None:
                with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                    os.killpg(child.pid, signal.SIGTERM)
                    child.wait(_GRACE_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            if child.stdin:
                child.stdin.close()
            child.wait()
