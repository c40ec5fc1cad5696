"""Write files of the work tree so that it can be undone. Git has no copy of uncommitted work, so one is made first."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from stat import S_IFLNK, S_IMODE, S_ISLNK, S_ISREG
from tempfile import TemporaryDirectory
from typing import NamedTuple

from delegit.errors import DelegitError
from delegit.formats.storage import decode
from delegit.gate import File
from delegit.git import Repo
from delegit.git.merging import merge_texts
from delegit.git.trees import export
from delegit.repair.saving import saved
from delegit.steps import store
from delegit.steps.kept import keep_allowances


class Content(NamedTuple):
    """A file as it is on disk. A link holds its target."""

    data: bytes
    mode: int


@dataclass(frozen=True, slots=True)
class _Backup:
    """Beside it, the files `N.old` and `N.new` hold the two versions of the Nth path. A mode of 0 stands for none."""

    paths: tuple[str, ...]
    old_modes: tuple[int, ...]
    new_modes: tuple[int, ...]
    allow: tuple[str, ...]  # what had been kept before


def as_checked_out(repo: Repo, old: str, new: str, files: Mapping[str, File | None]) -> dict[str, Content | None]:
    """The files of the tree `new` as they belong on disk, where they are now those of `old`.

    A checkout applies the user's filters. It would also change line ends that git converts, so those are carried over.
    """
    with TemporaryDirectory(prefix="delegit-") as folder:
        export(repo, new, [path for path, file in files.items() if file], Path(folder))
        fresh = {path: _read(Path(folder, path)) for path in files}
    for path, file in files.items():
        now, made, stored = _read(repo.root / path), fresh[path], repo.read(old, path) or b""
        if file and now and made and S_ISREG(now.mode) and S_ISREG(made.mode):
            data, (was, to_be) = made.data, (decode(now.data), decode(file.data))
            if now.data == stored:
                data = file.data
            elif was and to_be and now.data.replace(b"\r\n", b"\n") == stored:
                data = saved(to_be[0], was[1], now.data)
            fresh[path] = Content(data, made.mode if (now.mode ^ made.mode) & 0o100 else now.mode)
    return fresh


def replace_files(repo: Repo, files: Mapping[str, Content | None], allow: Sequence[str]) -> None:
    old = {path: _read(repo.root / path) for path in files}
    for path in files:
        _require_room(repo, path)
    folder = _folder(repo) / f"{max(_numbers(repo), default=0) + 1}"
    for number, path in enumerate(files):
        for side, content in (("old", old[path]), ("new", files[path])):
            store.write_atomically(folder / f"{number}.{side}", content.data if content else b"", 0o600)
    modes = (tuple(content.mode if content else 0 for content in side.values()) for side in (old, files))
    store.save(folder / "backup.json", asdict(_Backup(tuple(files), next(modes), next(modes), tuple(allow))))
    for path, content in files.items():
        _write(repo.root / path, content)


def undo_last(repo: Repo) -> tuple[str, ...]:
    """Take back the last review of the work tree, keeping edits that were made since. Gives the files."""
    folder = _folder(repo) / f"{max(_numbers(repo), default=0)}"
    if (backup := store.load_as(_Backup, folder / "backup.json")) is None:
        raise DelegitError("No review of uncommitted work is left to undo.", "To take back a step: delegit undo")
    files = {}
    for number, path in enumerate(backup.paths):
        old, new = (
            Content((folder / f"{number}.{side}").read_bytes(), modes[number]) if modes[number] else None
            for side, modes in (("old", backup.old_modes), ("new", backup.new_modes))
        )
        _require_room(repo, path)
        if (now := _read(repo.root / path)) not in (old, new):
            pieces = merge_texts(repo, now.data, new.data, old.data) if now and old and new else None
            if not now or not pieces or len(pieces) > 1 or not isinstance(pieces[0], bytes):
                hint = f"Nothing was changed. As it was before the review, it is in {folder / f'{number}.old'}"
                raise DelegitError(f"{path} has been edited at the same place since.", hint)
            old = now._replace(data=pieces[0])
        files[path] = old
    for path, content in files.items():
        _write(repo.root / path, content)
    keep_allowances(repo, backup.allow)
    shutil.rmtree(folder)
    return backup.paths


def _folder(repo: Repo) -> Path:
    return repo.git_dir / "delegit" / "reviews"


def _numbers(repo: Repo) -> list[int]:
    return [int(file.parent.name) for file in _folder(repo).glob("[0-9]*/backup.json")]


def _require_room(repo: Repo, path: str) -> None:
    file = repo.root / path
    above = (repo.root / folder for folder in Path(path).parents)
    if (file.is_dir() and not file.is_symlink()) or any(each.is_symlink() or each.is_file() for each in above):
        raise DelegitError(f"A folder, file or link is in the way of {path}.", "Nothing was changed. Move it first.")


def _read(path: Path) -> Content | None:
    if path.is_symlink():
        return Content(os.fsencode(os.readlink(path)), S_IFLNK)
    return Content(path.read_bytes(), path.stat().st_mode) if path.is_file() else None


def _write(path: Path, content: Content | None) -> None:
    if content is None or S_ISLNK(content.mode):
        path.unlink(missing_ok=True)
    if content and S_ISLNK(content.mode):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.fsdecode(content.data))
    elif content:
        store.write_atomically(path, content.data, S_IMODE(content.mode))
        path.chmod(S_IMODE(content.mode))
