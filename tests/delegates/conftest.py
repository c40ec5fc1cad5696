import os

import pytest

from delegit.delegates.protocol import Task
from tests.delegates.loopback import Loopback


@pytest.fixture(autouse=True)
def user_config(sealed, monkeypatch):
    """The user's own config, empty, in an environment with no proxy."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    path = sealed / "config.toml"
    path.touch()
    monkeypatch.setenv("DELEGIT_USER_CONFIG", str(path))
    return path


@pytest.fixture
def server():
    loopback = Loopback()
    yield loopback
    loopback.stop()


@pytest.fixture
def task_for(tmp_path):
    """Write files into a worktree, and make a task that has them all in scope."""

    def make(contents, instruction="Set tea to 4", **fields):
        worktree = tmp_path / "worktree"
        worktree.mkdir(exist_ok=True)
        for name, content in contents.items():
            (worktree / name).parent.mkdir(parents=True, exist_ok=True)
            (worktree / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Task(instruction, worktree, **{"files": tuple(contents), **fields})

    return make
