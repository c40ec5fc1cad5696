"""Real repositories, sealed from the machine's own git settings, and the command line called in this process."""

import contextlib
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from delegit.cli.main import main

GITCONFIG = """\
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
[protocol "file"]
allow = always
"""


@pytest.fixture(autouse=True)
def sealed(tmp_path_factory, monkeypatch):
    """An own HOME with a git identity, fixed dates, and no keys or endpoints from outside."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(GITCONFIG)
    for name in list(os.environ):
        outside = name.startswith(("GIT_", "OPENAI_", "AZURE_", "XDG_", "DELEGIT_", "GITHUB_", "CLAUDE_", "CODEX_"))
        if (outside and not name.startswith("DELEGIT_LIVE")) or name in ("NO_COLOR", "FORCE_COLOR", "EMAIL"):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": home,
        "USERPROFILE": home,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": tmp_path_factory.getbasetemp(),
        "GIT_AUTHOR_DATE": "2026-01-01T12:00:00Z",
        "GIT_COMMITTER_DATE": "2026-01-01T12:00:00Z",
        "DELEGIT_DEBUG": "1",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.getbasetemp()))
    return home


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def invoke(*args, cwd=None, input=None):
    with contextlib.chdir(cwd or "."):
        result = CliRunner().invoke(main, [str(arg) for arg in args], input=input, catch_exceptions=False)
    return Result(result.exit_code, result.stdout, result.stderr)


class Sandbox:
    """A repository as a user would handle it."""

    def __init__(self, path):
        self.path = Path(path)

    def git(self, *args, check=True, input=None):
        """Git's output, stripped. With `check=False`, the finished process."""
        done = subprocess.run(
            ["git", *map(str, args)],
            cwd=self.path,
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        if not check:
            return done
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Write text or bytes by path; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def commit(self, message, files=None):
        """Write the files, commit everything, and return the commit's id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "--cleanup=verbatim", "-m", message)
        return self.head

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def message(self, revision="HEAD"):
        return self.git("log", "-1", "--format=%B", revision)

    def script(self, name, body):
        """Write an executable shell script, such as a hook."""
        self.write({name: f"#!/bin/sh\n{body}\n"})
        (self.path / name).chmod(0o755)

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), self.path.parent / name)
        return Sandbox(self.path.parent / name)

    def delegit(self, *args, cwd=".", input=None):
        return invoke(*args, cwd=self.path / cwd, input=input)


@pytest.fixture
def cli():
    """`cli("demo", cwd=...)` gives a Result with `code`, `out`, `err` and `json`."""
    return invoke


@pytest.fixture
def make_repo(tmp_path):
    """`make_repo("name", "--bare")` gives a new, empty repository."""

    def make(name="repo", *options):
        sandbox = Sandbox(tmp_path / name)
        sandbox.path.mkdir()
        sandbox.git("init", "-q", *options)
        return sandbox

    return make


@pytest.fixture
def repo(make_repo):
    """An empty repository on `main`."""
    return make_repo()
