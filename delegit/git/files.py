"""Changed files, as the gate wants them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from delegit.gate import SUBMODULE, File
from delegit.git.objects import MAX_FILE_BYTES, Change
from delegit.git.process import decode
from delegit.git.repo import Repo
from delegit.paths import matches

Files = dict[str, File]

_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"
_TOO_LARGE = f"it is larger than {MAX_FILE_BYTES // 2**20} MiB"
_GENERATED = "linguist-generated"


def changed_files(
    repo: Repo, old: str | None, new: str | None, changes: Iterable[Change] | None = None
) -> tuple[Files, Files]:
    """Both versions of all that differs between two commits or trees, or of the given changes alone."""
    attributes = _Attributes(repo, old)
    before: Files = {}
    after: Files = {}
    for change in repo.changes(old, new) if changes is None else changes:
        generated = attributes.is_generated(change.path)
        if change.old is not None:
            before[change.path] = load(repo, change.old, change.old_mode, generated)
        if change.new is not None:
            after[change.path] = load(repo, change.new, change.new_mode, generated)
    return before, after


def load(repo: Repo, id: str, mode: int, generated: bool = False) -> File:
    """One entry of a tree. What cannot be read is marked so, and is never fetched."""
    if mode == SUBMODULE:
        return File(id.encode(), mode)
    blob = repo.objects.read(id)
    if blob is None or blob.data is None:
        return File(id.encode(), mode, generated, _TOO_LARGE if blob else "its content is missing from this clone")
    if not blob.data.startswith(_LFS_POINTER) or not (pointer := re.search(rb"oid sha256:([0-9a-f]{64})", blob.data)):
        return File(blob.data, mode, generated)
    name = pointer[1].decode()
    stored = repo.common_dir / "lfs" / "objects" / name[:2] / name[2:4] / name
    if not stored.is_file():
        return File(blob.data, mode, generated, "Git LFS has not fetched it")
    if stored.stat().st_size > MAX_FILE_BYTES:
        return File(blob.data, mode, generated, _TOO_LARGE)
    return File(stored.read_bytes(), mode, generated)


class _Attributes:
    """`linguist-generated` as one commit has it. `check-attr` can read a commit only from git 2.40 on."""

    def __init__(self, repo: Repo, revision: str | None) -> None:
        self._repo, self._revision = repo, revision
        self._rules: dict[PurePosixPath, list[tuple[str, bool]]] = {}

    def is_generated(self, path: str) -> bool:
        file = PurePosixPath(path)
        for folder in file.parents:
            if folder not in self._rules:
                self._rules[folder] = self._read(folder)
            for pattern, value in reversed(self._rules[folder]):
                if matches(str(file.relative_to(folder)), [pattern]):
                    return value
        return False

    def _read(self, folder: PurePosixPath) -> list[tuple[str, bool]]:
        data = self._repo.read(self._revision, str(folder / ".gitattributes")) if self._revision else None
        return generated_marks(data or b"")


def generated_marks(attributes: bytes) -> list[tuple[str, bool]]:
    """The patterns of a `.gitattributes` that set or unset `linguist-generated`, in order."""
    lines = (line.split() for line in decode(attributes).splitlines() if not line.startswith("#"))
    return [
        (words[0], word in (_GENERATED, f"{_GENERATED}=true"))
        for words in lines
        for word in words[1:]
        if word.lstrip("-!").partition("=")[0] == _GENERATED
    ]
