"""The private worktree, made fit to work in: included files, set-up, and nothing committed that should not be."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from delegit.delegates import process
from delegit.errors import DelegitError
from delegit.gate.inputs import SUBMODULE
from delegit.gate.paths import matches
from delegit.git import Repo
from delegit.git.checkout import status
from delegit.git.process import encode
from delegit.git.snapshot import loose_commit
from delegit.git.worktree import Refusal, Worktree, submodules
from delegit.git.writer import Writer

INCLUDE_FILE = ".worktreeinclude"


class Workspace:
    def __init__(self, repo: Repo, writer: Writer, base: str) -> None:
        self._repo = repo
        self._worktree = Worktree(repo, writer, base)
        self._furniture: frozenset[str] = frozenset()  # what was included or set up: it stays, and is never committed
        self._staged: tuple[str, str] | None = None  # the base and tree that are known to be held

    @property
    def path(self) -> Path:
        return self._worktree.path

    def close(self) -> None:
        self._worktree.close()

    def furnish(self, base: str, setup: Sequence[str], timeout: float | None) -> None:
        included = self._included()
        if not included and not setup:
            return
        self.start(base)
        for path in included:
            target = self.path / path
            if not target.exists() and target.parent.resolve().is_relative_to(self.path):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self._repo.root / path, target, follow_symlinks=False)
        for command in setup:
            finished = process.run(command, self.path, timeout=timeout)
            if finished.failure:
                cause = f"The setup command `{command}` {finished.failure}.\n{finished.output[-1000:]}"
                raise DelegitError(cause.strip(), "It runs at the top of a fresh worktree, before the first step.")
        found = status(self._worktree.repo)
        self._furniture, self._staged = frozenset(path for path in found if found[path] in ("??", "!!")), None

    def _included(self) -> list[str]:
        """The user's ignored files that their `.worktreeinclude` names."""
        if not (self._repo.root / INCLUDE_FILE).is_file():
            return []
        named = self._repo.records("ls-files", "-z", "--others", "--ignored", f"--exclude-from={INCLUDE_FILE}")
        files = encode("".join(f"./{path}\0" for path in named if not path.endswith("/")))
        ignored = self._repo.git("check-ignore", "-z", "--stdin", stdin=files, ok=(0, 1))
        return [path.removeprefix("./") for path in ignored.split("\0")[:-1]]

    def start(self, base: str, tree: str | None = None, branch: str | None = None) -> None:
        """Stand on `base`, holding its files or those of `tree`, with nothing left of earlier attempts."""
        tree = tree or self._repo.tree(base)
        self._worktree.point(base, branch)
        self._worktree.hold(tree, self._furniture)
        self._staged = (base, tree)

    def lend(self) -> list[str]:
        """Hand the worktree to a delegate. Returns its tracked files."""
        self._staged = None
        self._worktree.remember_index()
        return self._worktree.files()

    def capture(self, base: str, litter: Sequence[str]) -> str:
        """The tree that a delegate made."""
        tree = self._worktree.capture()
        new = (change.path for change in self._repo.changes(base, tree) if change.old is None)
        if unwanted := [path for path in new if matches(path, litter) or self._is_furniture(path)]:
            tree = self._worktree.unstage(unwanted)
        self._staged = (base, tree)
        return tree

    def _is_furniture(self, path: str) -> bool:
        return path in self._furniture or any(f"{up}/" in self._furniture for up in PurePosixPath(path).parents)

    def stranded(self, base: str, tree: str) -> str | None:
        """A submodule or nested repository with work that exists only in this worktree, so cannot land."""
        for change in self._repo.changes(base, tree):
            if change.new and change.new_mode == SUBMODULE:
                if not (self._repo.root / change.path / ".git").exists():
                    return change.path
                with Repo.open(self._repo.root / change.path) as theirs:
                    if theirs.find(change.new) is None:
                        return change.path
        inner = submodules(self._worktree.repo)
        found = status(self._worktree.repo, inner) if inner else {}
        return next((path for path in inner if found.get(path, "  ")[1] != " "), None)

    def commit(self, base: str, tree: str, message: str, *, verify: bool = True) -> str | Refusal:
        if self._staged != (base, tree):
            self.start(base, tree)
        self._staged = None
        return self._worktree.commit(message, verify=verify)

    def replay(self, base: str, tree: str, onto: str) -> str | None:
        """The tree that the same change gives on another commit. None on a conflict."""
        self.start(onto)
        self._staged = None
        return self._worktree.replay(loose_commit(self._repo, base, tree, "Replay"))
