"""The private worktree, made fit to work in: included files, set-up, and nothing committed that should not be."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from delegit.delegates import process
from delegit.errors import DelegitError
from delegit.gate import SUBMODULE
from delegit.git import Change, Repo
from delegit.git.checkout import status
from delegit.git.process import encode
from delegit.git.snapshot import loose_commit
from delegit.git.worktree import Refusal, Worktree, submodules
from delegit.git.writer import Writer
from delegit.paths import matches
from delegit.steps.ignored import stamps_in

INCLUDE_FILE = ".worktreeinclude"


class Capture(NamedTuple):
    """What a delegate made."""

    tree: str
    stranded: str | None  # a submodule or nested repository with work that exists only here, so cannot land
    ignored: list[str]  # files that it wrote and git ignores, caches aside


class Workspace:
    def __init__(self, repo: Repo, writer: Writer, base: str) -> None:
        self._repo = repo
        self._worktree = Worktree(repo, writer, base)
        self._furniture: frozenset[str] = frozenset()  # what was included or set up: it stays, and is never committed
        # Looking at every file is most of a step's cost in a large repository, so what is known is remembered.
        self._held: str | None = None  # the tree that the index and the tracked files hold
        self._littered = False
        self._lent: dict[str, object] = {}  # the furniture as the delegate got it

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
            finished = self.run(command, timeout)
            if finished.failure:
                cause = f"The setup command `{command}` {finished.failure}.\n{finished.output[-1000:]}"
                raise DelegitError(cause.strip(), "It runs at the top of a fresh worktree, before the first step.")
        found = status(self._worktree.repo)
        self._furniture = frozenset(path for path in found if found[path] in ("??", "!!"))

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
        if self._held != tree:
            self._worktree.hold(tree)
        if self._held != tree or self._littered:
            self._worktree.sweep(self._furniture)
        self._held, self._littered = tree, False

    def run(self, command: str, timeout: float | None) -> process.Finished:
        self._held = None
        return process.run(command, self.path, timeout=timeout, env={"DELEGIT_HOOKS": "off"})

    def files(self, patterns: Sequence[str]) -> list[str]:
        """The tracked files that the patterns name, or all."""
        found = self._worktree.files(() if any("*" in each or "?" in each for each in patterns) else patterns)
        return [path for path in found if matches(path, patterns, anchored=True)] if patterns else found

    def lend(self) -> None:
        """Hand the worktree to a delegate, until `capture`."""
        self._held = None
        self._lent = stamps_in(self.path, self._furniture)
        self._worktree.remember_index()

    def capture(self, base: str, litter: Sequence[str]) -> Capture:
        tree, found = self._worktree.capture()
        changes = self._repo.changes(base, tree)
        new = (change.path for change in changes if change.old is None)
        if unwanted := {path for path in new if matches(path, litter) or self._is_furniture(path)}:
            tree = self._worktree.unstage(unwanted)
        stranded = self._stranded(change for change in changes if change.path not in unwanted)
        others = (path for path, state in found.items() if state == "!!" or path in unwanted or path.endswith("/"))
        self._held, self._littered = None if stranded else tree, not all(map(self._is_furniture, others))
        loose = stamps_in(self.path, self._furniture.union(path for path in found if found[path] == "!!"))
        ignored = [path for path in sorted(loose) if loose[path] != self._lent.get(path) and not matches(path, litter)]
        return Capture(tree, stranded, ignored)

    def _is_furniture(self, path: str) -> bool:
        return path in self._furniture or any(f"{up}/" in self._furniture for up in PurePosixPath(path).parents)

    def _stranded(self, changes: Iterable[Change]) -> str | None:
        for change in changes:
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
        """Afterwards the worktree stands on the commit."""
        self.start(base, tree)
        if self._worktree.has_ceremony():
            self._held = None
            return self._worktree.commit(message, verify=verify)
        commit = loose_commit(self._repo, base, tree, message)  # the same commit, without a look at every file
        self._worktree.point(commit)
        return commit

    def replay(self, base: str, tree: str, onto: str) -> str | None:
        """The tree that the same change gives on another commit. None on a conflict."""
        self.start(onto)
        self._held = None
        return self._worktree.replay(loose_commit(self._repo, base, tree, "Replay"))
