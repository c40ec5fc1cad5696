"""The user's own config. Endpoints and commands come from here, and never from a repository."""

from __future__ import annotations

import os
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from delegit.errors import DelegitError
from delegit.gate.policy import reject_unknown

_KEYS = {"version": int, "model": str, "base_url": str, "key_variable": str, "request": dict, "agents": dict}
_TYPE_NAMES = {
    int: "a whole number",
    str: "a string",
    dict: "a table",
    list: "a list of strings",
    bool: "true or false",
}


@dataclass(frozen=True, slots=True)
class Settings:
    model: str | None = None  # used when no delegate is named
    base_url: str | None = None
    key_variable: str | None = None  # the environment variable that holds the key
    request: Mapping[str, Any] = field(default_factory=dict)  # added to every chat request
    agents: Mapping[str, Any] = field(default_factory=dict)


def settings_path() -> Path:
    if named := os.environ.get("DELEGIT_USER_CONFIG"):
        return Path(named)
    folder = os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", "")
    return Path(folder if os.path.isabs(folder) else os.path.expanduser("~/.config"), "delegit", "config.toml")


def load_settings() -> Settings:
    path = settings_path()
    if not path.exists() and not os.environ.get("DELEGIT_USER_CONFIG"):
        return Settings()
    table = checked(read_toml(path), _KEYS, str(path))
    if table.pop("version", 1) != 1:
        raise DelegitError(f"{path} is written for a newer delegit.", "Upgrade delegit, or set version = 1.")
    return Settings(**table)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise DelegitError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    except ValueError as error:
        raise DelegitError(f"{path} is not valid TOML: {error}.", "Correct the file.") from error


def checked(table: object, keys: Mapping[str, type], place: str) -> dict[str, Any]:
    """A copy of a TOML table, once every key in it is known and has its type. Lists hold strings."""
    if not isinstance(table, dict):
        raise DelegitError(f"{place} must be a table.", f"Its keys are {', '.join(keys)}.")
    reject_unknown(table, keys, place)
    for key, value in table.items():
        if type(value) is not keys[key] or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
            raise DelegitError(f"{place}: {key} must be {_TYPE_NAMES[keys[key]]}.", "Correct the file.")
    return dict(table)
