"""Merge texts as git would, without writing an object or running a merge driver."""

from __future__ import annotations

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from delegit.git.repo import Repo

_MARKER = 41  # longer than any marker that a file is likely to hold already
_CONFLICT = re.compile(
    rb"^<{%d} ours\r?\n(.*?)^\|{%d} base\r?\n(.*?)^={%d}\r?\n(.*?)^>{%d} theirs\r?\n" % ((_MARKER,) * 4),
    re.DOTALL | re.MULTILINE,
)


class Conflict(NamedTuple):
    ours: bytes
    base: bytes
    theirs: bytes


def merge_texts(repo: Repo, ours: bytes, base: bytes, theirs: bytes) -> list[bytes | Conflict] | None:
    """The merged text in pieces. None for what git cannot merge, such as binary files."""
    with TemporaryDirectory(prefix="delegit-") as folder:
        paths = [Path(folder, name) for name in Conflict._fields]
        for path, data in zip(paths, (ours, base, theirs), strict=True):
            path.write_bytes(data)
        labels = [f"-L{name}" for name in Conflict._fields]
        done = repo.attempt("merge-file", "--stdout", "--diff3", f"--marker-size={_MARKER}", *labels, *map(str, paths))
    if not 0 <= done.returncode <= 127:  # up to there, it counts conflicts
        return None
    parts = _CONFLICT.split(done.stdout)
    pieces: list[bytes | Conflict] = [parts[0]]
    for at in range(1, len(parts), 4):
        pieces += [Conflict(*parts[at : at + 3]), parts[at + 3]]
    return pieces


def renames(repo: Repo, old: str | None, new: str) -> dict[str, str]:
    """Old paths to new ones, as git detects them when it merges."""
    options = ("-r", "-z", "--find-renames", "--diff-filter=R", "--name-status")
    fields = repo.records("diff-tree", *options, repo.tree(old), repo.tree(new))
    return dict(zip(fields[1::3], fields[2::3], strict=True))
