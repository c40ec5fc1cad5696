"""The gate's part of `.delegit.toml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from delegit.errors import DelegitError
from delegit.gate.paths import matches
from delegit.gate.report import KINDS

CONFIG_FILE = ".delegit.toml"
CONFIG_VERSION = 1
DEFAULT_FLOOR = 0.98

Level = Literal["error", "warning", "off"]

_SETTINGS = ("floor", "severity")
_PATH_LISTS = ("ignore", "protect", "append_only")


@dataclass(frozen=True, slots=True)
class Rule:
    """Settings for the files that `paths` names. Later rules win."""

    paths: tuple[str, ...]
    floor: float | None = None
    severity: Mapping[str, Level] = field(default_factory=dict)
    format: str | None = None
    record: str | None = None  # a regular expression that matches one record
    generated: bool | None = None


@dataclass(frozen=True, slots=True)
class Policy:
    ignore: tuple[str, ...] = ()
    protect: tuple[str, ...] = ()
    append_only: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()

    def rule_for(self, path: str) -> Rule:
        """All rules that name a path, merged."""
        merged: dict[str, Any] = {}
        severity: dict[str, Level] = {}
        for rule in self.rules:
            if matches(path, rule.paths):
                settings = {key: getattr(rule, key) for key in ("floor", "format", "record", "generated")}
                merged |= {key: value for key, value in settings.items() if value is not None}
                severity |= rule.severity
        return Rule((path,), severity=severity, **merged)

    def floor_for(self, path: str) -> float:
        floor = self.rule_for(path).floor
        return DEFAULT_FLOOR if floor is None else floor

    @classmethod
    def from_table(cls, table: Mapping[str, Any], other_keys: Collection[str] = ()) -> Policy:
        """Read a parsed `.delegit.toml`. `other_keys` are top-level keys that the caller reads itself."""
        reject_unknown(table, ("version", *_SETTINGS, *_PATH_LISTS, "rule", *other_keys), CONFIG_FILE)
        if table.get("version", CONFIG_VERSION) != CONFIG_VERSION:
            raise _invalid("version", f"{CONFIG_VERSION} for this release; a newer delegit may read others")
        entries = table.get("rule", [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise _invalid("rule", "a list of tables, each headed [[rule]]")
        everywhere = {"paths": ["**"]} | {key: table[key] for key in _SETTINGS if key in table}
        ignore, protect, append_only = (_patterns(table.get(key, []), key) for key in _PATH_LISTS)
        return cls(ignore, protect, append_only, tuple(_rule(entry) for entry in (everywhere, *entries)))


def reject_unknown(keys: Collection[str], known: Collection[str], where: str, noun: str = "key") -> None:
    """Stop at a misspelt key, and suggest the nearest right one."""
    for key in keys:
        if key not in known:
            from difflib import get_close_matches

            near = get_close_matches(key, list(known), 1)
            hint = f"Did you mean '{near[0]}'?" if near else f"Use one of: {', '.join(sorted(known))}."
            raise DelegitError(f"{where} has an unknown {noun} '{key}'.", hint)


def _invalid(key: str, wanted: str) -> DelegitError:
    return DelegitError(f"{CONFIG_FILE} has a bad value for '{key}'.", f"It must be {wanted}.")


def _patterns(value: object, key: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
        raise _invalid(key, 'a list of path patterns, such as ["data/*.csv"]')
    return tuple(value)


def _rule(entry: Mapping[str, Any]) -> Rule:
    reject_unknown(entry, ("paths", *_SETTINGS, "format", "record", "generated"), f"A [[rule]] in {CONFIG_FILE}")
    floor, severity = entry.get("floor"), entry.get("severity", {})
    if floor is not None and (type(floor) not in (int, float) or not 0 <= floor <= 1):
        raise _invalid("floor", "a number from 0 to 1")
    if not isinstance(severity, dict) or not all(v in ("error", "warning", "off") for v in severity.values()):
        raise _invalid("severity", 'a table that gives kinds of finding "error", "warning" or "off"')
    reject_unknown(severity, KINDS.keys() - {"protected"}, f"'severity' in {CONFIG_FILE}", "kind of finding")
    if not isinstance(entry.get("generated", False), bool):
        raise _invalid("generated", "true or false")
    if "format" in entry:
        from delegit.formats.registry import format_names

        reject_unknown([str(entry["format"])], format_names(), f"A [[rule]] in {CONFIG_FILE}", "format")
    if "record" in entry:
        try:
            re.compile(entry["record"])
        except (re.error, TypeError, OverflowError, RecursionError) as error:
            raise _invalid("record", f"a regular expression ({error})") from None
    paths = _patterns(entry.get("paths"), "paths")
    return Rule(paths, floor, severity, entry.get("format"), entry.get("record"), entry.get("generated"))
