"""Files that delegit keeps: versioned, and written whole or not at all."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from delegit.errors import DelegitError

VERSION = 1


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace a file so that a crash or a full disk leaves the old content or the new. The umask applies to `mode`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, fields: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps({"version": VERSION, **fields}).encode())


def load(path: Path) -> dict[str, Any] | None:
    """What `save` wrote, or None if there is no such file."""
    try:
        fields = json.loads(path.read_bytes())
        version = fields.pop("version")
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise damaged(path) from None
    if version != VERSION:
        raise DelegitError(f"{path} was written by another release of delegit.", "Upgrade delegit, or delete the file.")
    return dict(fields)


def damaged(path: Path) -> DelegitError:
    return DelegitError(f"{path} is damaged.", "Delete it. Your commits do not depend on it.")
