"""The fast-forward: the one thing that touches the user's checkout. It happens whole or not at all."""

from __future__ import annotations

from collections.abc import Sequence

from delegit.errors import DelegitError
from delegit.gate import SUBMODULE
from delegit.git import GitError, Repo
from delegit.git.checkout import in_the_way, stamp
from delegit.git.process import decode
from delegit.git.writer import Writer
from delegit.steps.journal import Journal

# Without these, the user's merge settings could overwrite ignored files, stash their work or leave HEAD behind.
_MERGE = ("merge", "-q", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", "--commit")


def fast_forward(repo: Repo, writer: Writer, base: str, commit: str) -> None:
    """Move HEAD, index and files from `base` to `commit`. Raises DelegitError with all as it was, if it cannot."""
    changes = [change for change in repo.changes(base, commit) if SUBMODULE not in (change.old_mode, change.new_mode)]
    stamps = {change.path: stamp(repo.root / change.path) for change in changes}
    # Git would bring back a file that the user has deleted.
    require_clear(repo, [change.path for change in changes if change.old and stamps[change.path] is None])
    journal = Journal(repo.branch(), base, commit, stamps)
    journal.open(repo)
    try:
        env = {"GIT_REFLOG_ACTION": "delegit"}
        done = writer.attempt(repo, *_MERGE, "--no-verify-signatures", commit, env=env, finish=True)
    finally:  # Ctrl-C waits for git, so the step may have landed even then
        if has_landed := repo.is_ancestor(commit, "HEAD"):
            journal.close(repo)
    if not has_landed:
        journal.abort(repo, writer, killed=done.returncode < 0)
        require_clear(repo, list(stamps))
        raise GitError(_MERGE, decode(done.stdout).strip())


def require_clear(repo: Repo, paths: Sequence[str]) -> None:
    if blocked := in_the_way(repo, paths) if paths else []:
        more = f" and {len(blocked) - 3} more" if len(blocked) > 3 else ""
        raise DelegitError(
            f"Your uncommitted work in {', '.join(blocked[:3])}{more} is in the way.",
            "Commit it, stash it or move it aside.",
        )
