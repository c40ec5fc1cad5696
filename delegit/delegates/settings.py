"""The user's own config. Endpoints and commands come from here, and never from a repository."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from delegit.errors import DelegitError
from delegit.settings import Table

_TABLES = dict.fromkeys(("request", "agents", "reviewer"), dict)
_KEYS: dict[str, type] = {"version": int, "model": str, "base_url": str, "key_variable": str, **_TABLES}


class Settings(NamedTuple):
    model: str | None = None  # used when no delegate is named
    base_url: str | None = None
    key_variable: str | None = None  # the environment variable that holds the key
    request: Mapping[str, Any] = {}  # added to every chat request
    agents: Mapping[str, Any] = {}
    reviewer: Mapping[str, Any] = {}


def settings_path() -> Path:
    if named := os.environ.get("DELEGIT_USER_CONFIG"):
        return Path(named)
    folder = os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", "")
    return Path(folder if os.path.isabs(folder) else os.path.expanduser("~/.config"), "delegit", "config.toml")


def load_settings() -> Settings:
    path = settings_path()
    if not path.exists() and not os.environ.get("DELEGIT_USER_CONFIG"):
        return Settings()
    table = Table.read(path).typed(_KEYS)
    if table.pop("version", 1) != 1:
        raise DelegitError(f"{path} is written for a newer delegit.", "Upgrade delegit, or set version = 1.")
    return Settings(**table)
