"""The right to change a repository, held by one command at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.git.checkout import require_identity, require_settled
from delegit.git.writer import Writer
from delegit.steps.forward import fast_forward
from delegit.steps.journal import recover
from delegit.steps.judge import Judge
from delegit.steps.workspace import Workspace

BRANCHES = "refs/heads/delegit/"
RUN_ID = r"\d{8}-\d{6}-\d{3}"


Notify = Callable[[str], None]


@contextmanager
def exclusive(repo: Repo, notify: Notify | None = None) -> Iterator[Writer]:
    """Take the repository's lock, which the system frees however delegit ends, and clear up after any crash."""
    from filelock import FileLock, Timeout

    repo.store.mkdir(exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(repo.store / "lock", timeout=0.5))
        except Timeout:
            hint = "Wait for it to finish, or stop it with Ctrl-C."
            raise DelegitError("Another delegit run is in progress in this repository.", hint) from None
        writer = Writer(repo)
        stack.callback(writer.close)
        for notice in recover(repo, writer):
            if notify:
                notify(notice)
        stack.callback(_drop_branches, repo, writer)
        yield writer


def _drop_branches(repo: Repo, writer: Writer) -> None:
    """Throwaway branches go, those of a crashed run too. A branch that the user named `delegit/...` stays."""
    with suppress(DelegitError, OSError):
        ours = (name for name in repo.refs(BRANCHES) if re.fullmatch(rf"{BRANCHES}{RUN_ID}/\d+-\d+(-inverse)?", name))
        writer.update_refs(repo, dict.fromkeys(ours))


class Session:
    """Lands commits on the branch that was checked out when it began, or on a detached HEAD."""

    def __init__(self, repo: Repo, notify: Notify | None = None) -> None:
        require_checkout(repo)
        require_identity(repo)
        self.repo, self.judge = repo, Judge(repo)
        self.branch = repo.branch()
        self._notify, self._stack = notify, ExitStack()
        self._workspace: Workspace | None = None

    def __enter__(self) -> Self:
        self.writer = self._stack.enter_context(exclusive(self.repo, self._notify))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def target(self) -> str:
        return branch_name(self.branch)

    def tip(self) -> str:
        if (now := self.repo.branch()) != self.branch:
            cause = f"The checkout switched from {self.target} to {branch_name(now)} meanwhile."
            raise DelegitError(cause, f"Switch back to {self.target}.")
        return self.repo.git("rev-parse", "--verify", "HEAD")

    def workspace(self, setup: Sequence[str] | None = None, timeout: float | None = None) -> Workspace:
        """Made on first use. By default it is set up only if a commit hook may need that."""
        if self._workspace is None:
            base = self.tip()
            if setup is None:
                needed = (self.repo.git_path("hooks") / "pre-commit").exists()
                setup = self.judge.config(base).run.setup if needed else ()
            workspace = Workspace(self.repo, self.writer, base)
            self._stack.callback(workspace.close)
            workspace.furnish(base, setup, timeout)
            self._workspace = workspace
        return self._workspace

    def advance(self, base: str, commit: str) -> bool:
        """Fast-forward from `base` to `commit`. False if the branch is no longer at `base`."""
        require_settled(self.repo)
        if self.tip() != base:
            return False
        fast_forward(self.repo, self.writer, base, commit)
        return True


def require_checkout(repo: Repo) -> None:
    if repo.bare:
        raise DelegitError("There is no work tree here.", "Run this in a checkout of the repository.")
    repo.commit("HEAD")
    require_settled(repo)


def branch_name(ref: str | None) -> str:
    return ref.removeprefix("refs/heads/") if ref else "the detached HEAD"
