"""What the gate is given, besides the policy."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

from delegit.frozen import Frozen

REGULAR, EXECUTABLE, LINK, SUBMODULE = 0o100644, 0o100755, 0o120000, 0o160000


class File(Frozen):
    """One version of a file. A link holds its target and a submodule its commit id."""

    data: bytes
    mode: int = REGULAR
    generated: bool = False  # marked `linguist-generated` in the base's attributes
    unread: str | None = None  # why `data` only identifies the content: too large, or a missing object


Tree = Mapping[str, File | bytes]
"""Files by their `/`-separated path. Files that did not change may be left out of both trees."""


class Intent(Frozen):
    """What the change was meant to do."""

    instruction: str = ""
    allow: tuple[str, ...] = ()  # specs, as for `--allow`
    scope: tuple[str, ...] = ()  # files, folders or patterns; if given, the only existing files that may change
    claim: str = ""  # what the delegate says of its own work; it excuses only the units that it names


class Repository(Protocol):
    """A look-up into the files that a step left alone."""

    def search(self, words: Collection[str]) -> Iterable[tuple[str, str]]:
        """The path and the text of each line of the result that holds one of the words."""

    def read(self, path: str) -> bytes | None:
        """A file of the result."""


class GivenFiles(NamedTuple):
    """The repository, as far as the caller's own tree shows it."""

    tree: Tree

    def search(self, words: Collection[str]) -> Iterable[tuple[str, str]]:
        for path in sorted(self.tree):
            text = (self.read(path) or b"").decode(errors="replace")
            if held := [word for word in words if word in text]:
                yield from ((path, line) for line in text.splitlines() if any(word in line for word in held))

    def read(self, path: str) -> bytes | None:
        file = self.tree.get(path)
        return file.data if isinstance(file, File) else file
