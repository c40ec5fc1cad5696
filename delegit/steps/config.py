"""`.delegit.toml`, always as a commit has it, so that a step cannot loosen its own gate."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from delegit.errors import DelegitError
from delegit.gate.policy import CONFIG_FILE, Policy, reject_unknown
from delegit.git import Repo


@dataclass(frozen=True, slots=True)
class RunConfig:
    """The `[run]` table. `check`, `log`, `bisect` and the hooks never act on it."""

    check: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    retries: int | None = None
    timeout: float | None = None


@dataclass(frozen=True, slots=True)
class Config:
    policy: Policy = field(default_factory=Policy)
    run: RunConfig = field(default_factory=RunConfig)
    hooks: Mapping[str, Any] = field(default_factory=dict)  # the `[hooks]` table, which the hooks check themselves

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


@dataclass(frozen=True, slots=True)
class Table:
    """A TOML table whose errors say where they are."""

    values: Mapping[str, Any]
    where: str

    @classmethod
    def parse(cls, data: bytes, where: str) -> Table:
        import tomllib

        try:
            return cls(tomllib.loads(data.decode("utf-8-sig")), where)
        except (ValueError, RecursionError) as error:
            raise DelegitError(f"{where} is not valid TOML: {error}.", "Correct it and try again.") from None

    def only(self, *keys: str) -> None:
        reject_unknown(self.values, keys, self.where)

    def invalid(self, key: str, wanted: str) -> DelegitError:
        return DelegitError(f"{self.where} has a bad value for '{key}'.", f"It must be {wanted}.")

    def table(self, key: str) -> Table:
        if not isinstance(value := self.values.get(key, {}), dict):
            raise self.invalid(key, f"a table headed [{key}]")
        return Table(value, f"[{key}] in {self.where}")

    def tables(self, key: str) -> list[Table]:
        """Those headed `[[key]]`, each known by its number."""
        entries = self.values.get(key)
        if not entries or not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise DelegitError(f"{self.where} has no {key}s.", f"Give each a table headed [[{key}]].")
        return [Table(entry, f"{key.title()} {number} of {self.where}") for number, entry in enumerate(entries, 1)]

    def require_version(self, version: int) -> None:
        if self.values.get("version", version) != version:
            raise self.invalid("version", f"{version} for this release; a newer delegit may read others")

    def text(self, key: str) -> str | None:
        if (value := self.values.get(key)) is not None and not _is_text(value):
            raise self.invalid(key, "text that is not empty")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts, or one alone."""
        value = self.values.get(key, [])
        values = value if isinstance(value, list) else [value]
        if not all(map(_is_text, values)):
            raise self.invalid(key, "text, or a list of texts, none of them empty")
        return tuple(values)

    def choice(self, key: str, choices: tuple[object, ...]) -> Any:
        if (value := self.values.get(key)) is not None and value not in choices:
            raise self.invalid(key, " or ".join(repr(choice).lower() for choice in choices))
        return value

    def count(self, key: str) -> int | None:
        if (value := self.values.get(key)) is not None and (type(value) is not int or value < 0):
            raise self.invalid(key, "a whole number, 0 or more")
        return value

    def seconds(self, key: str) -> float | None:
        if (value := self.values.get(key)) is not None and (type(value) not in (int, float) or not 0 < value < 1e9):
            raise self.invalid(key, "a number of seconds above 0")
        return value


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip()) and "\0" not in value
