"""Show a changed value within its line, since a reader of history no longer has that version open."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from delegit.formats.storage import decode
from delegit.gate import Finding
from delegit.git import Commit, Repo

_AROUND = 40  # characters on either side


def text_at(repo: Repo, revision: str, path: str | None) -> str:
    """A file's text as offsets and line numbers count it. Empty where there is none."""
    decoded = decode(repo.read(revision, path) or b"") if path else None
    return decoded[0] if decoded else ""


def in_context(repo: Repo, commit: Commit, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The findings on a commit, with each before and after that is part of one line widened."""

    @cache
    def lines(revision: str, path: str | None) -> list[str]:
        return text_at(repo, revision, path).split("\n")

    def widened(text: str | None, revision: str, path: str | None, number: int | None) -> str | None:
        line = "".join(lines(revision, path)[number - 1 : number]) if text and number else ""
        if not text or (at := line.find(text)) < 0:
            return None
        start, end = max(0, at - _AROUND), at + len(text) + _AROUND
        return "…" * (start > 0) + line[start:end].strip() + "…" * (end < len(line))

    def shown(finding: Finding) -> Finding:
        before = widened(finding.before, f"{commit.id}^", finding.base_path, finding.base_line)
        after = before and widened(finding.after, commit.id, finding.path, finding.line)
        return replace(finding, before=before, after=after) if after else finding

    return tuple(shown(finding) if finding.kind == "altered" else finding for finding in findings)
