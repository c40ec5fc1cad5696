"""Path patterns, as in `.gitignore`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@cache
def _compiled(pattern: str, anchored: bool) -> re.Pattern[str]:
    body = pattern.removeprefix("./").strip("/")
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", body)
    anywhere = "" if anchored or "/" in pattern.rstrip("/") else "(?:.*/)?"
    return re.compile(anywhere + "".join(_WILDCARDS.get(p) or re.escape(p) for p in parts) + "(?:/.*)?", re.DOTALL)


def matches(path: str, patterns: Iterable[str], *, anchored: bool = False) -> bool:
    """Whether a pattern names the path or a folder above it. One without a slash matches at any depth."""
    possible = (p for p in patterns if p == "." or _ending(p) in path)
    return any(p in (".", "./") or _compiled(p, anchored).fullmatch(path) for p in possible)


def _ending(pattern: str) -> str:
    """What a path must hold for a pattern to be worth compiling."""
    return pattern[max(map(pattern.rfind, "*?/")) + 1 :]
