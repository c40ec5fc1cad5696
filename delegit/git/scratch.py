"""Repositories of delegit's own."""

from __future__ import annotations

from pathlib import Path

from delegit.git import process
from delegit.git.process import GitError, clean_environment, decode
from delegit.git.repo import Repo

_SETTINGS = {
    "user.name": "delegit",
    "user.email": "delegit@localhost",
    "commit.gpgSign": "false",
    "core.autocrlf": "false",
    "core.hooksPath": ".git/hooks",
    "gc.auto": "0",
    "maintenance.auto": "false",
}


def create(folder: Path, message: str) -> Repo:
    """Start a repository on `main`, with the folder's files as its first commit. It needs no git identity."""
    args = ("init", "-q", "--template=", "--initial-branch=main")
    if (done := process.run(args, folder, clean_environment())).returncode:
        raise GitError(args, decode(done.stderr).strip())
    repo = Repo.open(folder)
    for key, value in _SETTINGS.items():
        repo.git("config", key, value)
    repo.git("add", "--all", "--force")
    repo.git("commit", "-q", "--allow-empty", "-m", message)
    return repo
