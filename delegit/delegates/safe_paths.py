"""Paths that came from a model or a data file, and must stay inside a folder and out of `.git`."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from pathlib import Path

_LONGEST_NAME = 255
_LONGEST_PATH = 900
_WINDOWS_TRAP = r'(?i).*[<>:"|?*].*|.*[. ]|(con|prn|aux|nul|com\d|lpt\d)(\..*)?'


def name_fault(path: str) -> str | None:
    """Why a relative path cannot be used on some file system, worded to follow it; None if it can."""
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in path) or "\\" in path:
        return "holds a backslash or a control character"
    if path.startswith("/") or re.match(r"[A-Za-z]:", path):
        return "is absolute"
    for part in path.split("/"):
        if not part.strip(". "):
            return "is not a plain path inside the repository"
        if _is_git(part):
            return "lies in .git"
        if len(part.encode()) > _LONGEST_NAME or len(path.encode()) > _LONGEST_PATH:
            return "is too long"
        if sys.platform == "win32" and re.fullmatch(_WINDOWS_TRAP, part):
            return "is not a name that Windows can store"
    return None


def _is_git(part: str) -> bool:
    """macOS passes over invisible characters in a name; Windows over last dots, spaces and a `:stream`."""
    visible = "".join(character for character in part if unicodedata.category(character) != "Cf")
    return visible.partition(":")[0].rstrip(". ").casefold() in (".git", "git~1")


def place_fault(root: Path, path: str) -> str | None:
    """Why the disk makes a path unsafe: a link, or another repository, lies on the way to it."""
    place = Path(os.path.realpath(root))
    for part in path.split("/"):
        place /= part
        if place.is_symlink() or os.path.normcase(place) != os.path.normcase(os.path.realpath(place)):
            return "is a link or lies behind one"
        if os.path.lexists(place / ".git"):
            return "lies in a submodule"
    return None


def folded(path: str) -> str:
    """Equal for paths that name one file on macOS or Windows."""
    return unicodedata.normalize("NFC", path).casefold()
