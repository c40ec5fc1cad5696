"""Allowances: `[KIND:]PATH[#UNIT]`, or a bare `KIND`, declares changes to be intended."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from delegit.errors import DelegitError
from delegit.gate.paths import matches
from delegit.gate.report import KINDS, Finding

_MOST_PER_FILE = 3  # more specs than this for one file and kind are shown as one


class Allowance(NamedTuple):
    kind: str | None
    target: str

    @classmethod
    def parse(cls, spec: str) -> Allowance:
        if not spec.strip():
            raise DelegitError("An allowance is empty.", "Write [KIND:]PATH[#UNIT], such as lost:app.py#load.")
        kind, _, target = spec.partition(":")
        return cls(kind, target or "**") if kind in KINDS else cls(None, spec)

    def covers(self, kind: str, paths: Iterable[str | None], unit: str | None) -> bool:
        """A unit is named in full ("method Parser.feed") or without its kind, and includes what is inside it."""
        if self.kind not in (None, kind):
            return False
        known = [path for path in paths if path is not None]
        cuts = [(self.target[:i], self.target[i + 1 :]) for i, char in enumerate(self.target) if char == "#"]
        return any(matches(path, [self.target]) for path in known) or any(
            unit is not None and _names(name, unit) and any(matches(path, [pattern or "**"]) for path in known)
            for pattern, name in cuts
        )


def _names(name: str, unit: str) -> bool:
    return any(
        label == name or label.startswith((f"{name}.", f"{name}, ")) or ("*" in name and fnmatchcase(label, name))
        for label in (unit, unit.partition(" ")[2])
    )


def spec_for(kind: str | None, path: str, unit: str | None) -> str:
    """The narrowest spec for one finding. It is one printable line, since trailers hold it."""
    path = "".join(char if char.isprintable() else "?" for char in path)
    spec = f"{kind}:{path}" if kind else f"./{path}" if path.partition(":")[0] in KINDS else path
    return f"{spec}#{unit}" if unit and unit.isprintable() else spec


def shortest(errors: Iterable[Finding]) -> tuple[str, ...]:
    """One spec for each error, or one for a file and kind where those would be many."""
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for error in errors:
        if error.allow is not None:
            kind = Allowance.parse(error.allow).kind
            groups[spec_for(kind, error.base_path or error.path or "**", None)][error.allow] = None
    return tuple(
        spec
        for whole, specs in groups.items()
        for spec in ([whole] if whole in specs or len(specs) > _MOST_PER_FILE else specs)
    )
