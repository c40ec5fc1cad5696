"""Path patterns, as in `.gitignore`, and the paths that an instruction names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache

_EVERYTHING = (".", "./", "**")
_MOST_NAMED = 20


def matches(path: str, patterns: Iterable[str], *, anchored: bool = False) -> bool:
    """Whether the patterns name the path or a folder above it. One without a slash matches at any depth.

    `anchored` patterns are paths from the root, such as a scope, and a `!` before one excludes nothing.
    """
    found = False
    for pattern in patterns:
        if not found:
            found = _names(path, pattern, anchored)
        elif pattern.startswith("!") and not anchored:
            found = not _names(path, pattern[1:], anchored)
    return found


def named_paths(text: str, folders: Sequence[str]) -> list[str]:
    """What the file names in a text may stand for: paths from the root, or from one of some folders."""
    names = list(dict.fromkeys(re.findall(r"\w[\w./-]{0,200}\.[A-Za-z]\w{0,9}\b", text)))[:_MOST_NAMED]
    paths = (posixpath.join(folder, name) for name in names for folder in ("", *folders[:_MOST_NAMED]))
    return [path for path in dict.fromkeys(map(posixpath.normpath, paths)) if not path.startswith("..")]


def _names(path: str, pattern: str, anchored: bool) -> bool:
    if pattern in _EVERYTHING or pattern == path:
        return True
    ending = pattern[max(map(pattern.rfind, "*?]/\\")) + 1 :]  # spares most commands the import of pathspec
    return ending in path and any(regex.search(path) for regex in _compiled(pattern, anchored))


@cache
def _compiled(pattern: str, anchored: bool) -> list[re.Pattern[str]]:
    """Brackets are a class of characters, and also stand for themselves, as in `app/[id]/page.tsx`."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    body = pattern.removeprefix("./").strip("/")
    root = "/" if anchored or "/" in pattern.rstrip("/") else "**/"
    spellings = {re.sub(marks, r"\\\g<0>", body) for marks in (r"[\[\]\\ ]", r"(?<!\\) ")} if body else set()
    found = []
    for glob in (glob for spelling in spellings for glob in _without_inner_stars(spelling)):
        for below in "", "/**":
            try:
                found.append(
                    re.compile(GitIgnoreBasicPattern.pattern_to_regex(root + glob + below)[0] or "", re.DOTALL)
                )
            except (ValueError, re.error):  # such as [z-a], which is then only a name
                break
    return found


def _without_inner_stars(glob: str) -> list[str]:
    """Here `**` crosses folders wherever it stands, as in `data/**.csv`. For git it must be a whole name."""
    inner = re.search(r"(?<=[^/*])\*{2,}|\*{2,}(?=[^/*])", glob)
    if not inner:
        return [glob]
    head, tail = glob[: inner.start()], glob[inner.end() :]
    ways = ["*", "*/**/*", ""] if tail.startswith("/") else ["*", "*/**/*"]
    return [head + way + (rest if way else rest[1:]) for way in ways for rest in _without_inner_stars(tail)]
