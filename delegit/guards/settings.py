"""The `[hooks]` table of `.delegit.toml`."""

from __future__ import annotations

from fnmatch import fnmatchcase

from delegit.frozen import Frozen
from delegit.gate import CONFIG_FILE, Policy
from delegit.git import Repo
from delegit.settings import Table
from delegit.steps.judge import Judge

_MAX_COMMITS = 300


class Settings(Frozen):
    policy: Policy
    branches: tuple[str, ...]  # those that the push hooks guard
    max_commits: int | None  # how many of the newest incoming commits are judged
    erosion: bool  # whether slow erosion outside runs is refused too

    def guards(self, branch: str) -> bool:
        return any(fnmatchcase(branch, pattern) for pattern in self.branches)


def load_settings(repo: Repo, base: str | None, tip: str | None = None) -> Settings:
    """The settings of the branch that a change goes into. Where they are broken, the change's own may mend them."""
    config = Judge(repo).config(base, tip)
    table = Table(config.hooks, f"[hooks] in {CONFIG_FILE}")
    table.only("branches", "max_commits", "erosion")
    most = table.count("max_commits")
    limit = _MAX_COMMITS if most is None else most or None
    return Settings(config.policy, table.texts("branches") or ("*",), limit, bool(table.switch("erosion")))
