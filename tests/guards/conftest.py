import os
import subprocess

import pytest

from tests.guards.books import BOOKS, NOTES


@pytest.fixture(autouse=True)
def bytecode(monkeypatch):
    """Each hook starts a Python, which should not have to compile delegit again."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


@pytest.fixture
def shop(repo):
    repo.commit("Start the shop", {"books.csv": BOOKS, "notes.md": NOTES})
    return repo


@pytest.fixture
def guarded(shop):
    assert shop.delegit("hook", "install").code == 0
    return shop


@pytest.fixture
def shell():
    """Run a command line as a user would paste it, with an editor that changes nothing."""

    def run(repo, command, stdin="", **env):
        env = os.environ | {"GIT_EDITOR": "true"} | {name: str(value) for name, value in env.items()}
        return subprocess.run(command, shell=True, cwd=repo.path, env=env, input=stdin, capture_output=True, text=True)

    return run
