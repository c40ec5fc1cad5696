"""Files that delegit keeps: versioned, and written whole or not at all."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from delegit.errors import DelegitError

VERSION = 1

State = TypeVar("State")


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


def save(path: Path, values: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps({"version": VERSION, **values}).encode())


def load(path: Path) -> dict[str, Any] | None:
    """What `save` wrote, or None if there is no such file."""
    try:
        values = json.loads(path.read_bytes())
        version = values.pop("version")
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise damaged(path) from None
    if version != VERSION:
        raise DelegitError(f"{path} was written by another release of delegit.", "Upgrade delegit, or delete the file.")
    return dict(values)


def load_as(kind: type[State], path: Path) -> State | None:
    """Like `load`, as a dataclass."""
    values = load(path)
    return None if values is None else build(kind, values, path)


def build(kind: type[State], values: object, path: Path) -> State:
    """A dataclass from the JSON of a file. Keys that it has no field for are passed over; a wrong type is damage."""
    try:
        state: State = _typed(values, kind)
    except (TypeError, ValueError):
        raise damaged(path) from None
    return state


def _typed(value: Any, hint: Any) -> Any:
    """A value from JSON as the type that is hinted, with tuples for lists and records for objects where it says so."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return None if value is None and type(None) in parts else _typed(value, parts[0])
    if is_dataclass(hint) and isinstance(hint, type) and isinstance(value, dict):
        hints = _hints(hint)
        return hint(**{f.name: _typed(value[f.name], hints[f.name]) for f in fields(hint) if f.name in value})
    if hasattr(hint, "_fields") and isinstance(value, list):
        return hint(*map(_typed, value, _hints(hint).values()))
    if origin is dict and isinstance(value, dict):
        return {key: _typed(item, parts[1]) for key, item in value.items()}
    if origin in (list, tuple) and isinstance(value, list | tuple):
        return origin(_typed(item, parts[0]) for item in value)
    if value in parts if origin is Literal else type(value) is hint or (hint is float and type(value) is int):
        return value
    raise TypeError(hint)


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def damaged(path: Path) -> DelegitError:
    return DelegitError(f"{path} is damaged.", "Delete it. Your commits do not depend on it.")
