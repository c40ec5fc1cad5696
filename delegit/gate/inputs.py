"""What the gate is given, besides the policy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

REGULAR, EXECUTABLE, LINK, SUBMODULE = 0o100644, 0o100755, 0o120000, 0o160000


@dataclass(frozen=True, slots=True)
class File:
    """One version of a file. A link holds its target and a submodule its commit id."""

    data: bytes
    mode: int = REGULAR
    generated: bool = False  # marked `linguist-generated` in the base's attributes
    unread: str | None = None  # why `data` only identifies the content: too large, or a missing object


Tree = Mapping[str, File | bytes]
"""Files by their `/`-separated path. Files that did not change may be left out of both trees."""


@dataclass(frozen=True, slots=True)
class Intent:
    """What the change was meant to do."""

    instruction: str = ""
    allow: tuple[str, ...] = ()  # specs, as for `--allow`
    scope: tuple[str, ...] = ()  # files, folders or patterns; if given, the only existing files that may change
    claim: str = ""  # what the delegate says of its own work; it excuses only the units that it names
