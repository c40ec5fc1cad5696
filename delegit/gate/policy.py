"""The gate's part of `.delegit.toml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import field
from typing import Any, Literal

from delegit.frozen import Frozen
from delegit.gate.report import KINDS
from delegit.paths import matches
from delegit.settings import Table, reject_unknown

CONFIG_FILE = ".delegit.toml"
CONFIG_VERSION = 1
DEFAULT_FLOOR = 0.98

Level = Literal["error", "warning", "off"]

_SETTINGS = ("floor", "severity")
_PATH_LISTS = ("ignore", "protect", "append_only")


class Rule(Frozen):
    """Settings for the files that `paths` names. Later rules win."""

    paths: tuple[str, ...]
    floor: float | None = None
    severity: Mapping[str, Level] = field(default_factory=dict)
    format: str | None = None
    record: str | None = None  # a regular expression that matches one record
    generated: bool | None = None


class Policy(Frozen):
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
        top = Table(table, CONFIG_FILE)
        top.only("version", *_SETTINGS, *_PATH_LISTS, "rule", *other_keys)
        top.require_version(CONFIG_VERSION)
        entries = table.get("rule", [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise top.invalid("rule", "a list of tables, each headed [[rule]]")
        everywhere = Table({"paths": ["**"]} | {key: table[key] for key in _SETTINGS if key in table}, CONFIG_FILE)
        rules = [everywhere, *(Table(entry, f"A [[rule]] in {CONFIG_FILE}") for entry in entries)]
        ignore, protect, append_only = (_patterns(top, key, []) for key in _PATH_LISTS)
        return cls(ignore, protect, append_only, tuple(map(_rule, rules)))


def _patterns(table: Table, key: str, default: list[str] | None = None) -> tuple[str, ...]:
    value = table.values.get(key, default)
    if not isinstance(value, list) or not all(isinstance(item, str) and item for item in value):
        raise table.invalid(key, 'a list of path patterns, such as ["data/*.csv"]')
    return tuple(value)


def _rule(table: Table) -> Rule:
    table.only("paths", *_SETTINGS, "format", "record", "generated")
    entry, severity = table.values, table.values.get("severity", {})
    if not isinstance(severity, dict) or not all(v in ("error", "warning", "off") for v in severity.values()):
        raise table.invalid("severity", 'a table that gives kinds of finding "error", "warning" or "off"')
    reject_unknown(severity, KINDS.keys() - {"protected"}, f"'severity' in {CONFIG_FILE}", "kind of finding")
    if "format" in entry:
        from delegit.formats.registry import format_names

        reject_unknown([str(entry["format"])], format_names(), table.where, "format")
    if "record" in entry:
        try:
            re.compile(entry["record"])
        except (re.error, TypeError, OverflowError, RecursionError) as error:
            raise table.invalid("record", f"a regular expression ({error})") from None
    floor, generated = table.share("floor"), table.switch("generated")
    return Rule(_patterns(table, "paths"), floor, severity, entry.get("format"), entry.get("record"), generated)
