"""Notice what changed outside the private worktree while a delegate worked.

The user may have made such a change themselves, so it is reported and never undone.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from delegit.git import Repo
from delegit.git.checkout import stamp, status
from delegit.steps.session import BRANCHES, branch_name


class OutsideSnapshot(NamedTuple):
    branch: str | None
    tip: str
    files: dict[str, object]
    settings: dict[str, object]
    refs: dict[str, object]

    @classmethod
    def look(cls, repo: Repo) -> OutsideSnapshot:
        """Uses no lasting git, so another thread may be using the repository."""
        files = _stamps(repo, status(repo))
        places = [repo.common_dir / "config", repo.git_dir / "config.worktree", Path.home() / ".gitconfig"]
        settings: dict[str, object] = {str(path): path.read_bytes() for path in places if path.is_file()}
        settings |= {str(path): stamp(path) for path in (repo.common_dir / "hooks").glob("*")}
        branch, named = repo.branch(), repo.refs("refs/heads/", "refs/tags/", "refs/stash")
        refs: dict[str, object] = {n: id for n, id in named.items() if n != branch and not n.startswith(BRANCHES)}
        return cls(branch, repo.git("rev-parse", "HEAD"), files, settings, refs)

    def renewed(self, repo: Repo) -> OutsideSnapshot:
        """The same files as they are now. One of them may be the log that delegit's own output goes to."""
        return self._replace(files=_stamps(repo, self.files))

    def after(self, repo: Repo, base: str, commit: str) -> OutsideSnapshot | None:
        """What a look would find once a step has landed. None where only a new look can tell."""
        ignores_differently = any(change.path.endswith(".gitignore") for change in repo.changes(base, commit))
        return None if ignores_differently or base != self.tip else self._replace(tip=commit)

    def since(self, earlier: OutsideSnapshot) -> list[str]:
        notices = []
        if self.branch == earlier.branch and self.tip != earlier.tip:
            old, new = earlier.tip[:10], self.tip[:10]
            notices.append(
                f"{branch_name(self.branch)} moved from {old} to {new} outside the step, so the gate has not judged "
                f"that. If it was not you, the delegate did it: delegit check {old} {new}"
            )
        if paths := _differing(earlier.files, self.files):
            notices.append(
                f"Your checkout changed during the step: {listed(paths)}. "
                "If it was not you, the delegate wrote outside its worktree: git status"
            )
        if paths := _differing(earlier.settings, self.settings):
            notices.append(
                f"Your git config or hooks changed during the step: {listed(paths)}. "
                "If it was not you, the delegate wrote outside its worktree."
            )
        if self.branch == earlier.branch and (names := _differing(earlier.refs, self.refs)):
            were = [f"{n} (was {str(earlier.refs[n])[:10]})" if n in earlier.refs else f"{n} (new)" for n in names]
            notices.append(
                f"Other refs changed during the step: {listed(were)}. If it was not you, the delegate did it."
            )
        return notices


def _stamps(repo: Repo, paths: Iterable[str]) -> dict[str, object]:
    return {path: "folder" if path.endswith("/") else stamp(repo.root / path) or "gone" for path in paths}


def _differing(old: dict[str, object], new: dict[str, object]) -> list[str]:
    return sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name))


def listed(paths: list[str]) -> str:
    first, rest = paths[:5], paths[5:]
    return ", ".join(first) + (f" and {len(rest)} more" if rest else "")
