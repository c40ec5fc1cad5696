"""What a delegate wrote where git ignores it. No commit carries that, and it goes with the private worktree."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from posixpath import basename

from delegit.git import Repo
from delegit.git.checkout import stamp
from delegit.paths import matches

# What tools make again by themselves, so that nobody misses it.
_CACHES = ("__pycache__", "*.pyc", ".*_cache", ".cache", ".hypothesis", ".coverage", "node_modules", ".venv", ".tox")
_MOST_FILES = 1000  # looked at in one ignored folder
_MOST_BYTES = 1 << 20  # read from one file
_FEWEST_WORDS = 2  # one word of what went, such as a name, may stand in any log


def stamps_in(root: Path, entries: Iterable[str]) -> dict[str, object]:
    """The files at or below some entries of `git status`, but for caches."""
    return {path: stamp(root / path) for entry in entries for path in islice(_files(root, entry), _MOST_FILES)}


def _files(root: Path, entry: str) -> Iterator[str]:
    if matches(entry.rstrip("/"), _CACHES):
        return
    if not entry.endswith("/"):
        yield entry
    for folder, folders, names in os.walk(root / entry):
        folders[:] = sorted(name for name in folders if not matches(name, _CACHES))
        if "CACHEDIR.TAG" in names or "pyvenv.cfg" in names:
            folders.clear()
        else:
            yield from (Path(folder, n).relative_to(root).as_posix() for n in sorted(names) if not matches(n, _CACHES))


def moved_into(repo: Repo, base: str, tree: str, root: Path, ignored: Sequence[str], instruction: str) -> list[str]:
    """Those of the ignored files that took over content which the step removed, so that landing it would lose that."""
    old, new, surviving = set[bytes](), set[bytes](), set[bytes]()
    for change in repo.changes(base, tree):
        was, now = (_blob(repo, id) for id in (change.old, change.new))
        old |= _words(was)
        new |= _words(now)
        surviving.update([was] if now else ())
    if not (removed := old - new):
        return []
    if named := [path for path in ignored if re.search(rf"(?<![\w.-]){re.escape(basename(path))}(?!\w)", instruction)]:
        return named
    contents = ((path, _start_of(root / path)) for path in ignored)
    held = {path: _words(data) & removed for path, data in contents if data not in surviving}  # else it is a backup
    is_moved = len(set().union(*held.values())) >= max(_FEWEST_WORDS, len(removed) / 2)
    return [path for path, words in held.items() if words and is_moved]


def _blob(repo: Repo, id: str | None) -> bytes:
    found = repo.objects.read(id) if id else None
    return (found.data or b"")[:_MOST_BYTES] if found else b""


def _start_of(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(_MOST_BYTES)


def _words(data: bytes) -> set[bytes]:
    return set(re.findall(rb"[\w\x80-\xff]+(?:\.\d+)?", data))
