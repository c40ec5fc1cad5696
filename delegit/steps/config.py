"""`.delegit.toml`, always as a commit has it, so that a step cannot loosen its own gate."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from delegit.gate import CONFIG_FILE, Policy
from delegit.git import Repo
from delegit.settings import Table


class RunConfig(NamedTuple):
    """The `[run]` table. `check`, `log`, `bisect` and the hooks never act on it."""

    check: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    retries: int | None = None
    timeout: float | None = None


class Config(NamedTuple):
    policy: Policy = Policy()
    run: RunConfig = RunConfig()
    hooks: Mapping[str, Any] = {}  # the `[hooks]` table, which the hooks check themselves

    @classmethod
    def parse(cls, data: bytes | None) -> Config:
        if data is None:
            return cls()
        table = Table.parse(data, CONFIG_FILE)
        policy = Policy.from_table(table.values, other_keys=("run", "hooks"))
        run = table.table("run")
        run.only("check", "setup", "retries", "timeout")
        settings = RunConfig(run.texts("check"), run.texts("setup"), run.count("retries"), run.seconds("timeout"))
        return cls(policy, settings, table.table("hooks").values)


def load_config(repo: Repo, revision: str | None) -> Config:
    """The settings of a commit or tree. None, the base of a first commit, has the defaults."""
    return Config.parse(repo.require(revision, CONFIG_FILE) if revision else None)
