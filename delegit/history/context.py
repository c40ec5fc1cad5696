"""Show a change in its whole lines, since the reader does not have those versions of the file open."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from delegit.formats.storage import decode
from delegit.gate import Finding
from delegit.git import Commit, Repo
from delegit.steps.secrets import scrubbed

GAP = "⋮"
"""A line of its own between lines that are not neighbours in the file."""

_AROUND = 120  # characters on either side of a change, of a line that is too long to show
_MOST = 4_000  # characters on each side

_Stretch = tuple[str, int, int]


def text_at(repo: Repo, revision: str | None, path: str | None) -> str:
    """A file's text as offsets and line numbers count it. Empty where there is none."""
    decoded = decode(repo.read(revision, path) or b"") if revision and path else None
    return decoded[0] if decoded else ""


def in_context(repo: Repo, commit: Commit, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The places of a merge's findings are in files that git would have made, so those stay as they are."""
    return (
        in_lines(repo, commit.parents[0], commit.id, findings)
        if len(commit.parents) == 1
        else scrubbed(tuple(findings))
    )


def in_lines(repo: Repo, base: str | None, head: str, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings on a change, each with the lines that it touches for its before and after."""
    old, new = (cache(partial(text_at, repo, revision)) for revision in (base, head))

    def shown(finding: Finding) -> Finding:
        was: list[_Stretch] = []
        now: list[_Stretch] = []
        for patch in finding.patches if finding.kind != "masked" else ():
            went = patch.base_path or "", patch.base_start, patch.base_end
            came = patch.path or "", patch.start, patch.end
            if went[2] > len(old(went[0])) or came[2] > len(new(came[0])):  # not text, as with a Word file
                return finding
            if patch.whole and _is_inside_a_line(old, went):  # its place in the result says nothing of that line
                return finding
            was += [went] if went[1] < went[2] or (not patch.whole and _is_changed(old, went, new(came[0]))) else []
            now += [came] if came[1] < came[2] or (not patch.whole and _is_changed(new, came, old(went[0]))) else []
        return replace(finding, before=_excerpt(old, was), after=_excerpt(new, now)) if was or now else finding

    return scrubbed(tuple(map(shown, findings)))


def _lines(text: str, start: int, end: int) -> tuple[int, int]:
    if text[start:end].strip():
        start, end = end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
    stop = text.find("\n", end)
    low, high = text.rfind("\n", 0, start) + 1, stop if stop >= 0 else len(text)
    return low if start - low <= 2 * _AROUND else start - _AROUND, high if high - end <= 2 * _AROUND else end + _AROUND


def _is_inside_a_line(read: Callable[[str], str], stretch: _Stretch) -> bool:
    path, start, end = stretch
    low, high = _lines(read(path), start, end)
    return start < end and any(map(str.isalnum, read(path)[low:start] + read(path)[end:high]))


def _is_changed(read: Callable[[str], str], place: _Stretch, other: str) -> bool:
    """Whether the line at a place, where something was put in or taken out, is missing from the other version."""
    path, start, end = place
    line = read(path)[slice(*_lines(read(path), start, end))].strip()
    return bool(line) and not re.search(rf"(?m)^[ \t]*{re.escape(line)}[ \t]*$", other)


def _excerpt(read: Callable[[str], str], stretches: list[_Stretch]) -> str | None:
    text = f"\n{GAP}\n".join(_passages(read, stretches))
    return (text if len(text) <= _MOST else f"{text[:_MOST]}…") or None


def _passages(read: Callable[[str], str], stretches: list[_Stretch]) -> Iterator[str]:
    joined: list[_Stretch] = []
    for path, start, end in sorted((path, *_lines(read(path), start, end)) for path, start, end in stretches):
        if joined and joined[-1][0] == path and not read(path)[joined[-1][2] : start].strip():
            _, start, last = joined.pop()
            end = max(end, last)
        joined.append((path, start, end))
    for path, start, end in joined:
        text = read(path)
        yield "…" * (text[start - 1 : start] not in "\n") + text[start:end] + "…" * (text[end : end + 1] not in "\n")
