"""What a commit message says about its step: the instruction, and trailers for all else that decided it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from delegit.delegates.keys import redact
from delegit.errors import DelegitError
from delegit.steps.secrets import scrubbed, sealed

VERSION = "1"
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
    "Round-Trip": "round_trip",
    "Repaired": "repaired",
    "Accepted": "accepted",
    "Undo": "undo",
    "Restore": "restore",
}
_FIELDS = {f"{_PREFIX}{key}".lower(): name for key, name in _TRAILERS.items()}
_WORDED = ("delegate", "reviewer", "round_trip", "repaired", "accepted")
_REPEATED = ("scope", "allow", "reviewer", "restore")


@dataclass(frozen=True, slots=True)
class Record:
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

    @property
    def is_plain(self) -> bool:
        return self == Record(self.instruction)

    def is_step(self, run: str, step: int) -> bool:
        return (self.run, self.step) == (run, step)

    def message(self) -> str:
        """The commit message. Its last paragraph is always delegit's, so an instruction cannot forge a trailer."""
        text = redact(self.instruction.strip()) or "(no instruction)"
        opening = " ".join(text.partition("\n\n")[0].split())
        if len(opening) > _SUBJECT_WIDTH:
            text = f"{opening[:_SUBJECT_WIDTH].rsplit(' ', 1)[0]}…\n\n{text}"
        lines = [f"{_PREFIX}Version: {VERSION}"]
        for key, name in _TRAILERS.items():
            values = getattr(self, name) if name in _REPEATED else [getattr(self, name)]
            values = [*map(sealed, values)] if name == "allow" else scrubbed(values) if name in _WORDED else values
            lines += [f"{_PREFIX}{key}: {_written(value)}" for value in values if value is not None]
        return text + "\n\n" + "\n".join(lines) + "\n"

    @classmethod
    def together(cls, records: Sequence[Record]) -> Record:
        """Several steps as one. What waives a whole step, as an undo does, does not carry over."""
        texts = dict.fromkeys(record.instruction for record in records if not record.undo)
        return cls("\n\n".join(texts), allow=tuple(dict.fromkeys(spec for r in records for spec in r.allow)))

    @classmethod
    def parse(cls, message: str) -> Record:
        message = message.replace("\r\n", "\n").strip()
        if squashed := _squashed(message):
            return cls.together([cls.parse(part) for part in squashed])
        text, lines = _split(message)
        found: dict[str, Any] = {}
        for line in lines:
            key, _, value = line.partition(":")
            key, value = key.lower(), _read(value.strip())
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
        subject, _, body = text.partition("\n\n")
        shortened = subject.endswith("…") and " ".join(body.split()).startswith(subject[:-1])
        return cls(body if shortened else text, **found)


def _squashed(message: str) -> list[str]:
    """The messages that `git merge --squash` quotes, oldest first, and what the user wrote below them."""
    if not message.startswith("Squashed commit of the following:") or f"\n\n{_PREFIX}Version:" in message:
        return []
    entries = re.split(r"(?m)^commit [0-9a-f]{40,}.*\n(?:\S.*\n)*", message)[1:]
    quoted = ["\n".join(line[4:] for line in entry.split("\n") if not line[:4].strip()) for entry in entries]
    added = [line for entry in entries for line in entry.split("\n") if line.startswith(_PREFIX)]
    return [*reversed(quoted), *(["Squash\n\n" + "\n".join(added)] if added else [])]


def _split(message: str) -> tuple[str, list[str]]:
    """The instruction and the trailer lines. Hooks may have added lines below delegit's own."""
    text, mark, rest = message.rpartition(f"\n\n{_PREFIX}Version:")
    if mark:
        return text.strip(), (mark + rest).split("\n")
    paragraphs = re.split(r"\n\s*\n", message)
    if len(paragraphs) > 1 and paragraphs[-1].startswith("# Conflicts:"):
        paragraphs.pop()
    trailers: list[str] = []
    while len(paragraphs) > 1 and _is_trailers(lines := paragraphs[-1].split("\n")):
        trailers[:0] = lines
        paragraphs.pop()
    return "\n\n".join(paragraphs), trailers


def _is_trailers(lines: list[str]) -> bool:
    """`Signed-off-by: A` is a trailer, and `Note: remove the cache` alone is part of the instruction."""
    keys = [line.partition(":")[0] for line in lines if re.match(r"[A-Za-z][\w-]*:(?!//)", line)]
    return any(key.lower() in _FIELDS for key in keys) or (
        len(keys) == len(lines) and any(re.fullmatch(r"(?i).*-(by|id|on|to)", key) for key in keys)
    )


def _written(value: str | int | float) -> str:
    if not isinstance(value, str):
        return f"{value:.4f}" if isinstance(value, float) else str(value)
    return value if value.isprintable() and value == value.strip() and value[:1] != '"' else json.dumps(value)


def _read(value: str) -> str:
    try:
        return str(json.loads(value)) if value.startswith('"') else value
    except ValueError:
        return value
