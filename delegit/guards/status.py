"""Which ways into a repository are guarded, as read from the hooks and settings that are really there."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.guards import agents, managers, shims
from delegit.guards.agents import AGENTS
from delegit.guards.install import forbids_fast_forward, hooks_folder
from delegit.guards.settings import load_settings

_INSTALL = "delegit hook install"


class Route(NamedTuple):
    id: str
    title: str
    covered: bool
    detail: str  # what happens to damage, or how to cover the route


class Status(NamedTuple):
    folder: Path
    routes: list[Route]
    notes: list[str]


def status(repo: Repo) -> Status:
    folder = hooks_folder(repo)
    live = {hook: found for hook in shims.HOOKS if (found := _call(repo, folder, hook)) is not None}

    def route(id: str, title: str, covered: bool, option: str = "", effect: str = "damage is refused") -> Route:
        return Route(id, title, covered, effect if covered else f"{_INSTALL} {option}".strip())

    routes = [route("receive", "pushes to here", "pre-receive" in live, "--pre-receive")]
    if not repo.bare:
        commit, gated = "commit-msg" in live, _gated_branches(repo)
        forward, refused = "damage is reported afterwards, with the undo command", f"damage is refused on {gated}"
        routes[:0] = [
            route("merge", "clean merges and pulls", commit or "pre-merge-commit" in live),
            route("resolution", "conflicted merges, squashes", commit),
            route("fast-forward", "fast-forwards", "post-merge" in live, effect=forward),
            route("no-ff", "fast-forwards, beforehand", commit and bool(gated), "--no-ff BRANCH", refused),
            route("commit", "ordinary commits", "--commits" in live.get("commit-msg", ""), "--commits"),
            route("push", "pushes from here", "pre-push" in live, "--pre-push"),
        ]
        routes += [_agent_route(repo, name) for name in AGENTS]
    return Status(folder, routes, _notes(repo, folder, bool(live)))


def _call(repo: Repo, folder: Path, hook: str) -> str | None:
    """The options with which git's running this hook reaches delegit. None if it does not."""
    if shims.is_live(folder, hook):
        return "--commits" if shims.judges_commits(shims.place_for(folder, hook)) else ""
    return managers.wiring(repo, folder, hook)


def _gated_branches(repo: Repo) -> str:
    found = repo.git("config", "-z", "--get-regexp", r"^branch\..*\.mergeoptions$", ok=(0, 1)).split("\0")[:-1]
    options = dict(entry.partition("\n")[::2] for entry in found)
    keys = (key for key, value in options.items() if forbids_fast_forward(value))
    return ", ".join(key.removeprefix("branch.").removesuffix(".mergeoptions") for key in keys)


def _agent_route(repo: Repo, name: str) -> Route:
    agent = AGENTS[name]
    try:
        covered = agents.is_installed(agent, repo.root / agent.settings)
        detail = (
            f"damage is sent back once{agent.note and ', '}{agent.note}" if covered else f"{_INSTALL} --agent {name}"
        )
    except DelegitError:
        covered, detail = False, f"unknown: {agent.settings} cannot be read as plain JSON settings"
    return Route(name, f"{agent.title} turns", covered, detail)


def _notes(repo: Repo, folder: Path, installed: bool) -> list[str]:
    notes = []
    if chained := [hook for hook in shims.HOOKS if shims.find(folder, hook) and shims.is_chained(folder, hook)]:
        notes.append(f"Your own {', '.join(chained)} still runs first, from {shims.twin(folder)}.")
    scope, _, path = repo.git("config", "--show-scope", "--get", "core.hooksPath", ok=(0, 1)).partition("\t")
    if installed and path and not Path(path).expanduser().is_absolute():
        notes.append("core.hooksPath is relative, so each linked worktree needs an install of its own.")
    elif installed and scope in ("global", "system"):
        notes.append(f"core.hooksPath is {scope}, so these hooks guard every repository that uses it.")
    if _gated_branches(repo) and repo.setting("pull.ff") in ("only", "true"):
        notes.append("pull.ff overrides --no-ff, so a pull can still fast-forward.")
    try:
        load_settings(repo, head.id if (head := repo.find("HEAD")) else None)
    except DelegitError as error:
        notes.append(f"The hooks cannot check anything until this is mended: {error.cause} {error.hint or ''}".strip())
    return notes
