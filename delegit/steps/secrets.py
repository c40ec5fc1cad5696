"""Keep secrets out of reports and allowances, which end up in commit messages, stored state and CI logs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from delegit.delegates.keys import scrubber
from delegit.gate import Report

Value = TypeVar("Value")

_SEAL = "#sha256-"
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
            new = sealed(old, scrub) if name == "allow" else _scrubbed(old, scrub)
            if new != old:
                changed[name] = new
    if not changed:
        return value
    return value._replace(**changed) if hasattr(value, "_replace") else replace(value, **changed)


def sealed(spec: str, scrub: Callable[[str], str] | None = None) -> str:
    """An allowance whose unit is named by a secret, with a digest for that name. Any other stays as it is."""
    place, _, name = spec.partition("#")
    return spec if (scrub or scrubber())(name) == name else f"{place}{_SEAL}{_digest(name)}"


def unsealed(specs: Sequence[str], report: Report) -> tuple[str, ...]:
    """What the sealed ones among some allowances stand for, found among the names in a report that is not scrubbed."""
    wanted = [spec.rpartition(_SEAL)[::2] for spec in specs if _SEAL in spec]
    names = {
        _digest(name): name
        for finding in (report.findings if wanted else ())
        for unit in [finding.unit or ""]
        for name in ((finding.allow or "").partition("#")[2], unit, unit.partition(" ")[2])
    }
    return tuple(f"{place}#{names[digest]}" for place, digest in wanted if digest in names)


def _digest(name: str) -> str:
    from hashlib import sha256

    return sha256(name.encode(errors="replace")).hexdigest()[:16]
