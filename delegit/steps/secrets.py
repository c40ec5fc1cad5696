"""Keep secrets out of reports and allowances, which end up in commit messages, stored state and CI logs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from delegit.delegates.keys import scrubber
from delegit.gate import fingerprint

Value = TypeVar("Value")

_VERBATIM = frozenset(("path", "base_path", "patches", "kind", "severity", "files"))  # code looks things up by these


def scrubbed(value: Value) -> Value:
    """A report, some findings or any part of one, with `<key>` in the place of each secret."""
    result: Value = _scrubbed(value, scrubber())
    return result


def _scrubbed(value: Any, scrub: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return scrub(value)
    if type(value) in (tuple, list):
        return type(value)(_scrubbed(item, scrub) for item in value)
    names = [field.name for field in fields(value)] if is_dataclass(value) else getattr(value, "_fields", ())
    changed = {}
    for name in names:
        if name not in _VERBATIM and (old := getattr(value, name)):
            new = scrubbed_allowance(old, scrub) if name == "allow" else _scrubbed(old, scrub)
            if new != old:
                changed[name] = new
    if not changed:
        return value
    return value._replace(**changed) if hasattr(value, "_replace") else replace(value, **changed)


def scrubbed_allowance(spec: str, scrub: Callable[[str], str] | None = None) -> str:
    """Only the unit's name is scrubbed. An exact allowance still works, by its fingerprint."""
    place, mark, name = spec.partition("#")
    name, at, last = name.rpartition("@") if fingerprint(spec) else (name, "", "")
    return f"{place}{mark}{(scrub or scrubber())(name)}{at}{last}"
