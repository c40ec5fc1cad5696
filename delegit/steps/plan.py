"""What a run is to do, and how."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from delegit.errors import DelegitError
from delegit.gate import Allowance
from delegit.settings import Table

VERSION = 1
DEFAULT_RETRIES = 2
DEFAULT_TIMEOUT = 1800.0
ON_REFUSAL = ("stop", "skip", "ask")
RETRY_FROM = ("base", "attempt")


@dataclass(frozen=True, slots=True)
class Step:
    instruction: str
    paths: tuple[str, ...] = ()  # its scope, from the repository's root
    allow: tuple[str, ...] = ()
    check: tuple[str, ...] = ()
    inverse: str | None = None
    context: tuple[str, ...] = ()  # files to show that are not to be edited

    def __post_init__(self) -> None:
        if not self.instruction.strip() or "\0" in self.instruction:
            raise DelegitError("The instruction is empty, or is not text.", "Say what the delegate is to do.")
        for spec in self.allow:
            Allowance.parse(spec)


@dataclass(frozen=True, slots=True)
class Options:
    """What holds for every step."""

    retries: int = DEFAULT_RETRIES
    timeout: float | None = DEFAULT_TIMEOUT  # seconds, for each call of the delegate and for each command
    check: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    repair: bool = True
    retry_from: str = "base"
    gate: bool = True
    review: bool = True
    strict: bool = False  # land only what is verified or reviewed
    drift: bool = False  # hold the whole run to the floor, and not only each step
    max_time: float | None = None
    max_tokens: int | None = None
    on_refusal: str = "stop"
    pause_every: int | None = None

    def __post_init__(self) -> None:
        for spec in self.allow:
            Allowance.parse(spec)

    def overlaid(self, *layers: dict[str, Any]) -> Options:
        """Later layers win, except that lists add up. None says nothing."""
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        for layer in layers:
            for name, value in layer.items():
                if isinstance(value, tuple | list):
                    values[name] = tuple(dict.fromkeys((*values[name], *value)))
                elif value is not None:
                    values[name] = value
        return Options(**values)


@dataclass(frozen=True, slots=True)
class Plan:
    steps: tuple[Step, ...]
    settings: dict[str, Any] = field(default_factory=dict)  # a layer for Options

    @classmethod
    def read(cls, path: Path) -> Plan:
        try:
            table = Table.parse(path.read_bytes(), str(path))
        except OSError as error:
            hint = "`delegit init --plan` writes one to start from."
            raise DelegitError(f"Cannot read the plan {path}: {error.strerror}.", hint) from None
        table.require_version(VERSION)
        settings = {
            **{key: table.texts(key) for key in ("check", "allow", "setup")},
            **{key: table.count(key) for key in ("retries", "max_tokens", "pause_every")},
            **{key: table.seconds(key) for key in ("timeout", "max_time")},
            "repair": table.choice("repair", (True, False)),
            "strict": table.switch("strict"),
            "retry_from": table.choice("retry_from", RETRY_FROM),
            "on_refusal": table.choice("on_refusal", ON_REFUSAL),
        }
        table.only("version", "step", *settings)
        return cls(tuple(map(_step, table.tables("step"))), settings)


def _step(table: Table) -> Step:
    table.only("instruction", "paths", "allow", "check", "inverse", "context")
    if (instruction := table.text("instruction")) is None:
        raise DelegitError(f"{table.where} has no instruction.", 'Add instruction = "...".')
    paths, context = (_from_root(table, key, table.texts(key)) for key in ("paths", "context"))
    return Step(instruction, paths, table.texts("allow"), table.texts("check"), table.text("inverse"), context)


def _from_root(table: Table, key: str, paths: Iterable[str]) -> tuple[str, ...]:
    parsed = [Path(path) for path in paths]
    if any(path.anchor or ".." in path.parts for path in parsed):
        raise table.invalid(key, "paths inside the repository, from its root")
    return tuple(path.as_posix() for path in parsed)
