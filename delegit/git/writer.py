"""Run the gits that write, so that no crash of delegit can cut one short."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Mapping
from subprocess import CompletedProcess
from tempfile import TemporaryFile
from typing import Any

from delegit.git import process
from delegit.git.process import GitError, decode
from delegit.git.repo import Repo

_PATIENCE_SECONDS = 30
_QUIET = ("-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "submodule.recurse=false")
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


class Writer:
    """A git that is killed leaves lock files behind, and perhaps half a checkout.

    So each git here has its own session, out of reach of Ctrl-C and of a kill of delegit's process group, and holds
    a lock while it lives. The next Writer waits for that lock. Only one may exist for a repository at a time.
    """

    def __init__(self, repo: Repo) -> None:
        path = repo.store / "writing"
        if sys.platform == "win32":
            self._held = path.open("ab")
            self._apart: dict[str, Any] = {"creationflags": 0x200}  # CREATE_NEW_PROCESS_GROUP
        else:
            import fcntl

            deadline = time.monotonic() + _PATIENCE_SECONDS
            self._held = path.open("ab")
            while True:
                try:
                    fcntl.flock(self._held, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(0.02)
                    if time.monotonic() > deadline:  # the holder is a daemon that some hook started
                        self._held.close()
                        path.unlink()
                        self._held = path.open("ab")
            self._apart = {"start_new_session": True, "pass_fds": [self._held.fileno()]}
        self._path = path

    def close(self) -> None:
        self._held.close()
        self._path.unlink(missing_ok=True)

    def attempt(
        self,
        repo: Repo,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        finish: bool = False,
        terminal: bool = False,
    ) -> CompletedProcess[bytes]:
        """Both outputs come as `stdout`. With `finish`, Ctrl-C waits for it; with `terminal`, it can ask for a PIN."""
        environment = {**repo.env, "DELEGIT_HOOKS": "off", **(env or {})}
        with TemporaryFile() as given, TemporaryFile() as said:  # pipes would break if delegit died
            given.write(stdin)
            given.seek(0)
            streams = {"stdin": given, "stdout": said, "stderr": said}
            child = process.start(
                (*_QUIET, *args), repo.root, environment, **streams, **({} if terminal else self._apart)
            )
            try:
                child.wait()
            except BaseException:
                if not finish:
                    child.terminate()
                child.wait()
                raise
            said.seek(0)
            return CompletedProcess(args, child.returncode, said.read(), b"")

    def git(self, repo: Repo, *args: str, stdin: bytes = b"") -> None:
        """Do some of delegit's own housekeeping, for which the user's hooks do not run."""
        done = self.attempt(repo, *NO_HOOKS, *args, stdin=stdin)
        if done.returncode:
            raise GitError(args, decode(done.stdout).strip())

    def update_refs(self, repo: Repo, refs: Mapping[str, str | None]) -> None:
        """Set refs, or delete them where None, all or none."""
        lines = (f"delete {name}\n" if id is None else f"update {name} {id}\n" for name, id in refs.items())
        if refs:
            self.git(repo, "update-ref", "--stdin", stdin=process.encode("".join(lines)))
