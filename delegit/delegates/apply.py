"""Apply a reply's edits to a worktree: all of them, or none."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from delegit.delegates.keys import known_keys
from delegit.delegates.protocol import Task
from delegit.delegates.reply import BadReply, Delete, Edit, Rename, Replace, Write
from delegit.delegates.safe_paths import folded, name_fault, place_fault
from delegit.delegates.text import encoded, replaced, saved, text_of
from delegit.errors import DelegitError
from delegit.formats.model import Storage


class _Content(NamedTuple):
    data: bytes
    mode: int | None = None  # None for a new file


def apply(edits: Iterable[Edit], task: Task) -> None:
    """Raises BadReply before anything is written."""
    draft = _Draft(task)
    for edit in edits:
        draft.add(edit)
    draft.write()


class _Draft:
    """The files that the edits touch, before and after, in memory."""

    def __init__(self, task: Task) -> None:
        self._root = task.worktree
        self._editable = frozenset(task.files) - frozenset(task.context)
        self._before: dict[str, _Content | None] = {}
        self._after: dict[str, _Content | None] = {}
        self._written: dict[str, str] = {}
        self._edited: set[str] = set()

    def add(self, edit: Edit) -> None:
        path, current = edit.path, self._get(edit.path)
        if isinstance(edit, Write):
            if self._written.setdefault(path, edit.text) != edit.text:
                raise BadReply(f"it gives two different texts for {path}")
            if path in self._edited:
                raise BadReply(f"it both edits and rewrites {path}")
            data = saved(path, edit.text, current.data) if current else encoded(path, edit.text, Storage())
            self._put(path, data, current)
            return
        if current is None:
            raise BadReply(f"there is no file {path}")
        match edit:
            case Replace():
                self._edited.add(path)
                text = text_of(current.data)
                self._put(path, saved(path, "" if text is None else replaced(text, edit), current.data), current)
            case Rename():
                if edit.target != path and self._get(edit.target, renamed_from=path) is not None:
                    raise BadReply(f"{path} cannot be renamed to {edit.target}, which exists")
                self._after[path] = None
                self._after[edit.target] = current
            case Delete():
                self._after[path] = None

    def _get(self, path: str, renamed_from: str | None = None) -> _Content | None:
        if path not in self._after:
            fault = (None if path in self._editable else name_fault(path)) or place_fault(self._root, path)
            if fault:
                raise BadReply(f"the path {path!r} {fault}")
            # Where case is ignored, the new spelling of a name finds the old file.
            respelt = renamed_from and folded(renamed_from) == folded(path) and not self._listed(path)
            self._before[path] = self._after[path] = None if respelt else self._read(path)
        return self._after[path]

    def _listed(self, path: str) -> bool:
        place = self._root / path
        return place.parent.is_dir() and place.name in os.listdir(place.parent)

    def _read(self, path: str) -> _Content | None:
        place = self._root / path
        if not place.exists():
            return None
        if not place.is_file():
            raise BadReply(f"{path} is not a file")
        return _Content(place.read_bytes(), stat.S_IMODE(place.stat().st_mode))

    def _put(self, path: str, data: bytes, current: _Content | None) -> None:
        for name, key in known_keys().items():
            if key.encode(errors="replace") in data and not any(
                old and key.encode(errors="replace") in old.data for old in self._before.values()
            ):
                raise BadReply(f"it would write the value of {name} into {path}")
        self._after[path] = _Content(data, current and current.mode)

    def write(self) -> None:
        changed = {path: new for path, new in self._after.items() if new != self._before[path]}
        self._check(changed)
        try:
            self._store(changed)
        except OSError as error:
            with suppress(OSError):
                self._store({path: self._before[path] for path in changed})
            raise DelegitError(
                f"Cannot write {error.filename or 'the edit'}: {error.strerror}.", "Check the disk, and try again."
            ) from error

    def _check(self, changed: dict[str, _Content | None]) -> None:
        for path in changed:
            if self._before[path] is not None and path not in self._editable:
                raise BadReply(f"{path} is not one of the files that this step may change")
        new = [path for path, content in changed.items() if content is not None and self._before[path] is None]
        kept = {folded(path): path for path in self._editable if self._after.get(path, True) is not None}
        for path in new:
            if (other := kept.setdefault(folded(path), path)) != path:
                raise BadReply(f"{path} and {other} would be one file on macOS or Windows")
        for path in new:
            for folder in map(str, PurePosixPath(path).parents):
                if folded(folder) in kept or (folder not in changed and (self._root / folder).is_file()):
                    raise BadReply(f"{path} cannot be made, because {folder} is a file")

    def _store(self, files: dict[str, _Content | None]) -> None:
        """Old files are unlinked and never written into, so a hard link elsewhere keeps its content."""
        for path in files:
            if (self._root / path).is_file():
                (self._root / path).unlink()
        for path, content in files.items():
            if content is not None:
                _create(self._root / path, content)


def _create(place: Path, content: _Content) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    with place.open("xb") as file:
        file.write(content.data)
    if content.mode is not None:
        place.chmod(content.mode)
