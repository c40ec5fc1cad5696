"""Verdicts already reached, kept under the git directory. Losing or damaging them costs only time."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import delegit
from delegit.diff.patch import Patch
from delegit.gate import FileReport, Finding, OpenChange, Report, Review
from delegit.steps.judge import Judge
from delegit.steps.store import build, write_atomically

VERSION = 2
_MOST_PACKS = 16
_READERS = ("tree_sitter", "pygments", "rapidfuzz")


class Cache:
    """Each save adds one pack, a compressed and checksummed JSON object of commit ids and reports.

    A commit's id settles its files, its message and its parent's policy. A pack's name holds all else that a verdict
    depends on: this format's version, delegit's code, its libraries, and the judge's terms and reviewer.
    """

    def __init__(self, judge: Judge) -> None:
        self._folder, self._read_only = judge.repo.store / "verdicts", judge.repo.read_only
        self._code = f"v{VERSION}-{_code_digest()}-"
        terms = judge.policy, judge.allow, judge.reviewer and judge.reviewer.key
        self._prefix = f"{self._code}{_digest([repr(terms).encode()])}-"
        self._packs = list(self._folder.glob(f"{self._prefix}*"))
        self._entries: dict[str, str] = {}
        for pack in self._packs:
            with suppress(OSError, zlib.error, ValueError, TypeError):
                self._entries.update(json.loads(zlib.decompress(pack.read_bytes())))

    def get(self, commit: str) -> Report | None:
        try:
            return decode(self._entries[commit])
        except (KeyError, ValueError, TypeError):
            return None

    def replies(self, commit: str) -> dict[str, str]:
        """By prompt, what the reviewer has answered of a review that was not complete."""
        return dict(json.loads(self._entries.get(f"{commit} replies", "{}")))

    def save(self, reports: Mapping[str, Report], replies: Mapping[str, Mapping[str, str]] | None = None) -> None:
        """What was not examined or reviewed in full is left out, since a later fetch or call may complete it."""
        new = {id: encode(report) for id, report in reports.items() if _is_final(report)}
        new |= {f"{id} replies": json.dumps(each) for id, each in (replies or {}).items() if each and id not in new}
        if not new or self._read_only:
            return
        self._entries |= new
        gather = len(self._packs) >= _MOST_PACKS
        with suppress(OSError):  # a repository that cannot be written to is still searched
            pack = self._folder / f"{self._prefix}{os.urandom(6).hex()}"
            write_atomically(pack, zlib.compress(json.dumps(self._entries if gather else new).encode(), 1))
            stale = [path for path in self._folder.glob("v*") if not path.name.startswith(self._code)]
            for path in stale + (self._packs if gather else []):
                path.unlink(missing_ok=True)
            self._packs = [pack] if gather else [*self._packs, pack]


def brief(report: Report) -> Report:
    """Without what no view of history shows, and is most of its size: explanations, and most of each open change."""
    unproven = (change.clipped(40) for change in report.open)
    return replace(report, explained=(), open=tuple(unproven))


def encode(report: Report) -> str:
    lists = {name: [_values(item) for item in getattr(report, name)] for name in ("files", "findings", "open")}
    review = report.review and asdict(report.review)
    return json.dumps({name: getattr(report, name) for name in _PLAIN} | lists | {"review": review})


def decode(text: str) -> Report:
    values = json.loads(text)
    for row in values["findings"]:
        row[_PATCHES] = [Patch(*patch) for patch in row[_PATCHES]]
    for name, kind in (("files", FileReport), ("findings", Finding), ("open", OpenChange)):
        values[name] = tuple(kind(*_frozen(row)) for row in values[name])
    return Report(**values | {"review": values["review"] and build(Review, values["review"], Path())})


_PLAIN = ("structural", "textual", "retention", "moved", "moved_kind", "proven")
_PATCHES = [field.name for field in fields(Finding)].index("patches")


def _values(item: FileReport | Finding | OpenChange) -> list[Any]:
    return [getattr(item, field.name) for field in fields(item)]


def _frozen(row: list[Any]) -> list[Any]:
    return [tuple(value) if type(value) is list else value for value in row]


def _is_final(report: Report) -> bool:
    if report.review and not report.reviewed:
        return False
    return all(file.examined != "unchecked" for file in report.files) and all(
        finding.kind != "unchecked" for finding in report.findings
    )


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@cache
def _code_digest() -> str:
    """Library versions are read off folder names, since `importlib.metadata` is slow to import."""
    package = Path(delegit.__file__).parent
    sources = (
        path
        for layer in ("formats", "diff", "gate", "git", "review", "steps", "history")
        for path in (package / layer).rglob("*")
    )
    libraries = sorted(
        path.name
        for folder in sys.path
        for path in Path(folder).glob("*.dist-info")
        if path.name.lower().startswith(_READERS)
    )
    code = [
        path.read_bytes()
        for path in sorted((*sources, package / "tuning.json"))
        if path.is_file() and path.suffix != ".pyc"
    ]
    return _digest([sys.version.encode(), *map(str.encode, libraries), *code])
