"""Install and uninstall the guards. What each change replaced is noted first, so that it can be given back."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.guards import agents, managers, shims
from delegit.guards.agents import AGENTS
from delegit.guards.managers import Owner
from delegit.steps import store


@dataclass(slots=True)
class _Receipt:
    folders: list[str] = field(default_factory=list)  # hooks folders written to; core.hooksPath may change later
    created: list[str] = field(default_factory=list)  # folders that were not there
    merge_options: dict[str, str] = field(default_factory=dict)  # the value added for each branch
    settings: dict[str, str | None] = field(default_factory=dict)  # each agent file's earlier text


class Installer:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._path = repo.store / "hooks.json"
        self._receipt = store.load_as(_Receipt, self._path) or _Receipt()

    def add_hooks(self, hooks: Iterable[str], *, commits: bool = False) -> dict[str, Owner]:
        """Install the hooks that can be, and return the owners of the places that are taken."""
        folder = hooks_folder(self._repo)
        if folder.exists() and not folder.is_dir():
            raise DelegitError(
                f"Hooks are switched off: core.hooksPath is {folder}.", "Unset it: git config --unset core.hooksPath"
            )
        taken = {}
        for hook in hooks:
            if shims.find(folder, hook) != shims.place_for(folder, hook):
                if managers.wiring(self._repo, folder, hook):
                    continue
                if owner := managers.owner_of(self._repo, folder, hook):
                    taken[hook] = owner
                    continue
            if str(folder) not in self._receipt.folders:
                self._receipt.folders.append(str(folder))
                self._prepare(folder)
            shims.put(folder, hook, commits=commits)
        taken.pop("pre-merge-commit", None)  # commit-msg refuses the same merges, a moment later
        return taken

    def forbid_fast_forward(self, branch: str) -> None:
        """Make `git merge` on a branch create a merge commit, which the gate can refuse."""
        if self._repo.attempt("check-ref-format", f"refs/heads/{branch}").returncode:
            raise DelegitError(f"'{branch}' is not a branch name.", "Name one branch, such as main.")
        key = f"branch.{branch}.mergeOptions"
        earlier = self._repo.setting(key) or ""
        if not forbids_fast_forward(earlier):
            # Git uses the last value, so the user's own line can stay as it is.
            self._receipt.merge_options[branch] = value = f"{earlier} --no-ff".strip()
            self._save()
            self._repo.git("config", "--local", "--add", key, value)

    def add_agent(self, name: str) -> None:
        path = self._settings_path(name)
        text = agents.read(path)
        changed = agents.added(AGENTS[name], path, text)
        if not agents.is_installed(AGENTS[name], path):
            self._receipt.settings[str(path)] = text
            self._prepare(path.parent)
        agents.write(path, changed)

    def remove_git_hooks(self) -> list[str]:
        """Undo `add_hooks` and `forbid_fast_forward`, and name what went."""
        folders = dict.fromkeys([hooks_folder(self._repo), *map(Path, self._receipt.folders)])
        removed = [f"the {hook} hook" for folder in folders for hook in shims.remove(folder)]
        for branch, value in self._receipt.merge_options.items():
            key = f"branch.{branch}.mergeOptions"
            if not self._repo.attempt("config", "--local", "--fixed-value", "--unset", key, value).returncode:
                removed.append(f"--no-ff for {branch}")
        self._receipt.folders, self._receipt.merge_options = [], {}
        self._tidy()
        return removed

    def remove_agent(self, name: str) -> list[str]:
        """Undo `add_agent` here and in the other worktrees, and name what went."""
        agent, removed = AGENTS[name], []
        noted = [path for path in map(Path, self._receipt.settings) if path.match(agent.settings)]
        for path in dict.fromkeys([self._repo.root / agent.settings, *noted]):
            original = self._receipt.settings.pop(str(path), None)
            if (text := agents.read(path)) and agents.CALL in text:
                agents.write(path, agents.removed(agent, path, text, original))
                removed.append(f"the turn hook in {path}")
        self._tidy()
        return removed

    def _settings_path(self, name: str) -> Path:
        if self._repo.bare:
            raise DelegitError("There is no work tree here for an agent to edit.", "Run this in a clone.")
        return self._repo.root / AGENTS[name].settings

    def _prepare(self, folder: Path) -> None:
        self._receipt.created += [str(each) for each in (folder, *folder.parents) if not os.path.lexists(each)]
        self._save()

    def _tidy(self) -> None:
        for folder in list(self._receipt.created):
            with suppress(OSError):  # something is still in it
                os.rmdir(folder)
                self._receipt.created.remove(folder)
        if self._receipt.folders or self._receipt.merge_options or self._receipt.settings:
            self._save()
        else:
            self._path.unlink(missing_ok=True)
            with suppress(OSError):
                self._path.parent.rmdir()

    def _save(self) -> None:
        store.save(self._path, asdict(self._receipt))
        if self._receipt.settings:  # they may hold keys
            self._path.chmod(0o600)


def hooks_folder(repo: Repo) -> Path:
    """Where git looks for this worktree's hooks, which `core.hooksPath` may decide."""
    return repo.git_path("hooks").resolve()


def forbids_fast_forward(merge_options: str) -> bool:
    return [word for word in merge_options.split() if word in ("--ff", "--ff-only", "--no-ff")][-1:] == ["--no-ff"]
