"""Read commits, blobs and differences between trees, each through one lasting git."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import IO, NamedTuple

from delegit.errors import DelegitError
from delegit.git.process import Pipe, decode, encode

MAX_FILE_BYTES = 64 * 1024 * 1024
"""A larger file is not read, and is reported as not checked."""

MISSING_HINT = "In a partial or shallow clone, fetch it first; otherwise run `git fsck`."


class Object(NamedTuple):
    id: str
    type: str
    data: bytes | None  # None past MAX_FILE_BYTES


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]  # as recorded, so in a shallow clone they may be absent
    author: str
    time: int  # the author's, in seconds since 1970
    message: str

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0]

    @classmethod
    def parse(cls, id: str, data: bytes) -> Commit:
        head, _, body = data.partition(b"\n\n")
        fields = [line.partition(b" ")[::2] for line in head.split(b"\n")]
        last = dict(fields)
        try:
            message = body.decode(decode(last.get(b"encoding", b"utf-8")), "replace")
        except (LookupError, ValueError):
            message = body.decode("utf-8", "replace")
        who, _, when = last.get(b"author", b"").rpartition(b"> ")
        seconds = when.partition(b" ")[0]
        return cls(
            id,
            decode(last[b"tree"]),
            tuple(decode(value) for key, value in fields if key == b"parent"),
            who.partition(b" <")[0].decode("utf-8", "replace"),
            int(seconds) if seconds.isdigit() else 0,
            message,
        )


class Change(NamedTuple):
    """One path that differs. On a side where it is absent, the id is None and the mode 0."""

    path: str
    old_mode: int
    new_mode: int
    old: str | None
    new: str | None


class Objects:
    """Not for sharing between threads."""

    def __init__(self, cwd: Path, env: Mapping[str, str], git_dir: Path) -> None:
        self._cat = Pipe(["cat-file", "--batch"], cwd, env)
        # diff-tree would load the index, whose size is that of the repository, and has no use for it.
        without_index = {**env, "GIT_INDEX_FILE": str(git_dir / "delegit-no-index")}
        self._diff = Pipe(["diff-tree", "--stdin", "-r", "-z", "--ignore-submodules=none"], cwd, without_index)

    def read(self, name: str) -> Object | None:
        """The object that a name stands for, such as an id or `HEAD:README.md`. None if there is none."""
        if "\n" in name or "\0" in name:
            return None
        answer = self._cat.ask(encode(name) + b"\n")
        header = answer.readline().split()
        if header and not header[-1].isdigit():
            return None
        if header:
            id, kind, size = decode(header[0]), decode(header[1]), int(header[2])
            if size > MAX_FILE_BYTES:
                self._cat.close()
                return Object(id, kind, None)
            data = answer.read(size)
            if answer.read(1):
                return Object(id, kind, data)
        self._cat.close()  # git dies on some names, and on objects that are damaged or not yet fetched
        return None

    def changes(self, old_tree: str, new_tree: str) -> list[Change]:
        """Renames are left to the gate, which follows content."""
        # Git echoes the first line, and then the second, which it does not understand and so marks the end.
        answer = self._diff.ask(f"{old_tree} {new_tree}\n.\n".encode())
        fields = _fields(answer) if answer.readline().startswith(old_tree.encode()) else None
        if fields is None:
            self._diff.close()
            raise DelegitError(f"A part of tree {old_tree[:12]} or {new_tree[:12]} is missing.", MISSING_HINT)
        return [_change(entry, path) for entry, path in zip(fields[::2], fields[1::2], strict=True)]

    def close(self) -> None:
        self._cat.close()
        self._diff.close()


def _fields(answer: IO[bytes]) -> list[bytes] | None:
    """Pairs of NUL-ended fields up to the end mark. A path may itself look like that mark."""
    data, ends = bytearray(), 0
    while line := answer.readline():
        data += line
        ends += line.count(b"\0")
        if ends % 2 == 0 and (data == b".\n" or data.endswith(b"\0.\n")):
            return bytes(data).split(b"\0")[:-1]
    return None


def _change(entry: bytes, path: bytes) -> Change:
    old_mode, new_mode, old, new, _ = entry[1:].decode().split()
    modes = int(old_mode, 8), int(new_mode, 8)
    return Change(decode(path), *modes, old if modes[0] else None, new if modes[1] else None)
