"""Allowances: `[KIND:]PATH[#UNIT]`, or a bare `KIND`, declares changes to be intended.

A UNIT that ends in `@` and a fingerprint stands for one finding. What comes before the `@` is only for people to read.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple
from zlib import crc32

from delegit.errors import DelegitError
from delegit.gate.report import KINDS, Finding
from delegit.paths import matches

_FINGERPRINT = r"#.*@([0-9a-f]{8})$"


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
    """The spec for all of one kind in a unit or a file. It is one printable line, since trailers hold it."""
    path = "".join(char if char.isprintable() else "?" for char in path)
    spec = f"{kind}:{path}" if kind else f"./{path}" if path.partition(":")[0] in KINDS else path
    return f"{spec}#{unit}" if unit and unit.isprintable() else spec


def exact_spec(kind: str, path: str, unit: str | None, content: Iterable[str]) -> str:
    """The spec for one finding alone. `content` is all that tells it from any other."""
    mark = crc32("\0".join((kind, path, *content)).encode(errors="surrogatepass"))
    spec = spec_for(kind, path, unit)
    return f"{spec}{'#' * (spec == spec_for(kind, path, None))}@{mark:08x}"


def fingerprint(spec: str | None) -> str | None:
    found = re.search(_FINGERPRINT, spec or "")
    return found[1] if found else None


def is_allowed(finding: Finding, specs: Iterable[str]) -> bool:
    """Whether some allowances clear a finding."""
    own, places = fingerprint(finding.allow), (finding.path, finding.base_path)
    return finding.allow is not None and any(
        (own and fingerprint(spec) == own) or Allowance.parse(spec).covers(finding.kind, places, finding.unit)
        for spec in specs
    )
