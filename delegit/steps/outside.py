"""Notice what changed outside the private worktree while a delegate worked.

The user may have made such a change themselves, so it is reported and never undone.
"""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from delegit.git import Repo
from delegit.git.checkout import stamp, status
from delegit.steps.session import branch_name


class Outside(NamedTuple):
    branch: str | None
    tip: str
    files: dict[str, object]
    settings: dict[str, object]

    @classmethod
    def look(cls, repo: Repo) -> Outside:
        """Uses no lasting git, so another thread may be using the repository."""
        files: dict[str, object] = {
            path: (state, None if path.endswith("/") else stamp(repo.root / path))
            for path, state in status(repo).items()
        }
        places = [repo.common_dir / "config", repo.git_dir / "config.worktree", Path.home() / ".gitconfig"]
        settings: dict[str, object] = {str(path): path.read_bytes() for path in places if path.is_file()}
        settings |= {str(path): stamp(path) for path in (repo.common_dir / "hooks").glob("*")}
        return cls(repo.branch(), repo.git("rev-parse", "HEAD"), files, settings)

    def since(self, earlier: Outside) -> list[str]:
        notices = []
        if self.branch == earlier.branch and self.tip != earlier.tip:
            old, new = earlier.tip[:10], self.tip[:10]
            notices.append(
                f"{branch_name(self.branch)} moved from {old} to {new} outside the step, so the gate has not judged "
                f"that. If it was not you, the delegate did it: delegit check {old} {new}"
            )
        if paths := _differing(earlier.files, self.files):
            notices.append(
                f"Your checkout changed during the step: {_listed(paths)}. "
                "If it was not you, the delegate wrote outside its worktree: git status"
            )
        if paths := _differing(earlier.settings, self.settings):
            notices.append(
                f"Your git config or hooks changed during the step: {_listed(paths)}. "
                "If it was not you, the delegate wrote outside its worktree."
            )
        return notices


def _differing(old: dict[str, object], new: dict[str, object]) -> list[str]:
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def _listed(paths: list[str]) -> str:
    first, rest = paths[:5], paths[5:]
    return ", ".join(first) + (f" and {len(rest)} more" if rest else "")
