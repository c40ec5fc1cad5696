"""What a commit message says about its step: the instruction, and trailers for all else that decided it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from delegit.delegates.keys import redact
from delegit.errors import DelegitError
from delegit.frozen import Frozen
from delegit.gate import KINDS, SIGNS
from delegit.git import Commit
from delegit.git.trailers import trailers
from delegit.steps.secrets import scrubbed, scrubbed_allowance
from delegit.steps.squashes import squashed

VERSION = "1"
NOT_SIGNS = tuple(kind for kind in KINDS if kind not in SIGNS)
"""What a round trip clears."""

_SUBJECT_WIDTH = 72
_PREFIX = "Delegit-"
_TRAILERS = {
    "Run": "run",
    "Step": "step",
    "Delegate": "delegate",
    "Retention": "retention",
    "Scope": "scope",
    "Allow": "allow",
    "Reviewer": "reviewer",
    "Reviewed": "reviewed",
    "Round-Trip": "round_trip",
    "Repaired": "repaired",
    "Accepted": "accepted",
    "Undo": "undo",
    "Restore": "restore",
}
_FIELDS = {f"{_PREFIX}{key}".lower(): name for key, name in _TRAILERS.items()}
_KEYS = ("delegit-version", *_FIELDS)
_SCISSORS = r"(?m)^\S -{24} >8 -{24}$"
_WORDED = ("delegate", "reviewer", "reviewed", "round_trip", "repaired", "accepted")
_REPEATED = ("scope", "allow", "reviewer", "restore")


class Record(Frozen):
    """Any commit has one. That of a commit made without delegit holds its message as the instruction."""

    instruction: str = ""
    run: str | None = None
    step: int | None = None
    delegate: str | None = None
    retention: float | None = None
    scope: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    reviewer: tuple[str, ...] = ()  # its rulings; what they cleared is in `allow`
    round_trip: str | None = None  # the inverse instruction, which brought the base back
    repaired: str | None = None  # what was put back
    accepted: str | None = None  # who landed it against the verdict, and over what
    undo: str | None = None  # the commit that this one takes back
    restore: tuple[str, ...] = ()  # the commits whose damage this one mends
    reviewed: str | None = None  # the reviewer that caught its decoy, read all that was open, and passed it

    @property
    def is_plain(self) -> bool:
        return self == Record(self.instruction)

    def is_step(self, run: str, step: int) -> bool:
        return (self.run, self.step) == (run, step)

    def message(self) -> str:
        """The commit message. Its last paragraph is always delegit's, so an instruction cannot forge a trailer."""
        lines = [f"{_PREFIX}Version: {VERSION}"]
        for key, name in _TRAILERS.items():
            values = getattr(self, name) if name in _REPEATED else [getattr(self, name)]
            values = scrubbed(values) if name in _WORDED else values
            values = [*map(scrubbed_allowance, values)] if name == "allow" else values
            lines += [f"{_PREFIX}{key}: {_written(value)}" for value in values if value is not None]
        text = redact(self.instruction.strip()) or "(no instruction)"
        message = text + "\n\n" + "\n".join(lines) + "\n"
        opening = " ".join(text.partition("\n\n")[0].split())
        if len(opening) > _SUBJECT_WIDTH:
            return f"{opening[:_SUBJECT_WIDTH].rsplit(' ', 1)[0]}…\n\n{message}"
        return f"{opening}…\n\n{message}" if squashed(message) else message  # a repeated subject marks a single step

    @classmethod
    def together(cls, records: Sequence[Record]) -> Record:
        """Several commits as one. A step that was undone says nothing, and what waives a whole step is dropped."""
        undone = {record.instruction.rpartition("\n")[2] for record in records if record.undo}
        steps = [r for r in records if not r.undo and not (r.run and takes_back("", r) in undone)]
        allow = [spec for step in steps for spec in step.allow]
        allow += [f"{kind}:/{path}" for s in steps if s.round_trip for path in s.scope for kind in NOT_SIGNS]
        texts = dict.fromkeys(step.instruction for step in steps if step.instruction)
        return cls("\n\n".join(texts), allow=tuple(dict.fromkeys(allow)))

    @classmethod
    def parse(cls, message: str) -> Record:
        message = message.replace("\r\n", "\n").strip()
        if _unshortened(message) == message and (parts := squashed(message)):
            return cls.together([cls._single(part.strip()) for part in parts])
        return cls._single(message)

    @classmethod
    def _single(cls, message: str) -> Record:
        text, pairs = _split(message)
        found: dict[str, Any] = {}
        for key, written in pairs:
            value = _read(written)
            if key == "delegit-version" and value != VERSION:
                raise DelegitError(
                    f"A commit has delegit trailers of version {value}.", "Upgrade delegit to read them."
                )
            if (name := _FIELDS.get(key)) and value.strip():
                found[name] = (*found.get(name, ()), value) if name in _REPEATED else value
        for name, kind in (("step", int), ("retention", float)):
            try:
                found[name] = kind(found[name])
            except (KeyError, ValueError):
                found[name] = None
        return cls(_unshortened(text), **found)


@lru_cache(4096)
def record_of(commit: Commit) -> Record:
    """Like `Record.parse`, for views of history, where the commit's report says if its trailers cannot be read."""
    try:
        return Record.parse(commit.message)
    except DelegitError:
        return Record(commit.message)


def takes_back(commit: str, record: Record) -> str:
    """The last line of an undo's instruction. It names a step by its number, which outlives a rebase."""
    return f"This takes back {f'step {record.step} of run {record.run}' if record.run else commit}."


def _unshortened(text: str) -> str:
    subject, _, body = text.partition("\n\n")
    return body if subject.endswith("…") and " ".join(body.split()).startswith(subject[:-1]) else text


def _split(message: str) -> tuple[str, list[tuple[str, str]]]:
    """The instruction and the trailers. Hooks may have added paragraphs below delegit's own, and git its comments."""
    text, mark, rest = message.rpartition(f"\n\n{_PREFIX}Version:")
    if mark:
        paragraphs = re.split(r"\n\s*\n", (mark + rest).strip())
        return text.strip(), [pair for paragraph in paragraphs for pair in _trailers(paragraph)]
    paragraphs = re.split(r"\n\s*\n", re.split(_SCISSORS, message)[0].strip())
    end = len(paragraphs)
    while end > 1 and all(line.startswith("#") for line in paragraphs[end - 1].split("\n")):
        end -= 1
    pairs: list[tuple[str, str]] = []
    while end > 1 and (more := _trailers(paragraphs[end - 1])):
        pairs[:0], end = more, end - 1
    is_merge = paragraphs[end:] and paragraphs[end].startswith("# Conflicts:")
    return "\n\n".join(paragraphs[:end] if pairs or is_merge else paragraphs), pairs


def _trailers(paragraph: str) -> list[tuple[str, str]]:
    """`Signed-off-by: A` is a trailer, and `Note: remove the cache` alone is part of the instruction."""
    if re.search(rf"(?im)^{_PREFIX}[\w-]+[ \t]*:", paragraph):
        pairs = trailers(paragraph, _KEYS)
        return pairs if any(key in _KEYS for key, _ in pairs) else []
    keys = [re.match(r"([A-Za-z][\w-]*):(?!//)|", line) for line in paragraph.split("\n")]
    names = [key[1].lower() for key in keys if key and key[1]]
    is_credit = len(names) == len(keys) and any(name.endswith(("-by", "-id", "-on", "-to")) for name in names)
    return [(name, "") for name in names] if is_credit else []


def _written(value: str | int | float) -> str:
    if not isinstance(value, str):
        return f"{value:.4f}" if isinstance(value, float) else str(value)
    return value if value.isprintable() and value == value.strip() and value[:1] != '"' else json.dumps(value)


def _read(value: str) -> str:
    try:
        return str(json.loads(value)) if value.startswith('"') else value
    except ValueError:
        return value
