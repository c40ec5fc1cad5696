"""The culprits of a search, for a terminal and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from delegit.git import Commit
from delegit.history.ranges import Range
from delegit.history.search import Culprit, Search
from delegit.render.excerpts import excerpt_lines
from delegit.render.json import document, finding_fields
from delegit.render.terminal import finding_lines
from delegit.render.text import bold, clip, count, dim, green, quoted, red, safe, yellow
from delegit.steps.record import Record

_MOST_FINDINGS = 5
_MOST_LINES = 4
_WIDTH = 110


def day(commit: Commit) -> str:
    try:
        return datetime.fromtimestamp(commit.time, UTC).strftime("%Y-%m-%d")
    except (OverflowError, ValueError, OSError):
        return ""


def byline(commit: Commit, record: Record) -> str:
    """Who made a commit, and when. It is not yet safe to print."""
    step = f"step {record.step} of run {record.run}" if record.run and record.step else None
    return " · ".join(filter(None, (record.delegate or commit.author, step, day(commit))))


def commit_fields(commit: Commit, record: Record) -> dict[str, Any]:
    return {
        "commit": commit.id,
        "instruction": record.instruction,
        "delegate": record.delegate,
        "run": record.run,
        "step": record.step,
        "author": commit.author,
        "time": commit.time,
    }


def culprit_fields(culprit: Culprit) -> dict[str, Any]:
    findings = [
        finding_fields(finding) | {"current_path": now.path, "current_line": now.line}
        for finding, now in zip(culprit.findings, culprit.at_tip, strict=True)
    ]
    return commit_fields(culprit.commit, culprit.record) | {"findings": findings}


def search_json(search: Search) -> str:
    return document(
        {
            "first_bad": search.first_bad,
            "culprits": [culprit_fields(culprit) for culprit in search.culprits],
            "notes": [culprit_fields(note) for note in search.notes],
            "good": next(iter(search.range.exclude), None),
            "bad": search.range.tip,
            "examined": search.examined,
            "limited": search.limited,
            "unchecked": [{"commit": commit.id, **finding_fields(finding)} for commit, finding in search.unchecked],
            "text": search.text,
        }
    )


def range_words(span: Range, commits: int) -> str:
    if span.run:
        return f"{count(commits, 'commit')} since the start of run {safe(span.run)}"
    return count(commits, "commit") + (f" since {span.exclude[0][:7]}" if span.exclude else "")


def search_text(search: Search, paths: Sequence[str] = (), text: str | None = None, *, verbose: bool = False) -> str:
    searched = range_words(search.range, search.examined)
    lines = [line for culprit in search.culprits for line in (*_culprit_lines(culprit, verbose), "")]
    if search.text == "present":
        lines.append(f"{green('✓')} That text is still there, in {clip(', '.join(search.holders), _WIDTH)}.")
        lines.append(dim("  If a copy is missing from another file, name that file after `--`."))
    elif search.text == "absent":
        lines.append(f"{yellow('?')} That text is in no version of the files, over {searched}.")
        lines.append(dim("  Check its spelling and capitals, give fewer words, or start from an older commit."))
    elif search.first_bad:
        lines.append(
            f"First bad commit: {bold(search.first_bad[:7])}. {count(len(search.culprits), 'culprit')} in {searched}."
        )
        lines.append(f"{dim('Put it back:')} delegit restore {_restore_arguments(search, paths, text)}")
    else:
        lines.append(f"{yellow('?') if search.unchecked else green('✓')} No lasting damage found in {searched}.")
    for note in search.notes[: None if verbose else _MOST_FINDINGS]:
        lines += [dim(f"Note: {note.commit.id[:7]} {safe(f.path or '')}: {safe(f.message)}") for f in note.at_tip]
    for commit, finding in search.unchecked[: None if verbose else _MOST_FINDINGS]:
        lines.append(yellow(f"Not checked: {commit.id[:7]} {safe(finding.path or '')} {safe(finding.message)}"))
    if search.limited:
        lines.append(dim("Older commits were not searched. Name a GOOD commit to go further back."))
    return "\n".join(lines)


def _restore_arguments(search: Search, paths: Sequence[str], text: str | None) -> str:
    if text is not None:
        words = ["--text", text]
    elif len(search.culprits) > _MOST_FINDINGS and search.range.exclude:
        words = ["--since", search.range.exclude[0][:7]]
    else:
        words = [culprit.commit.id[:7] for culprit in search.culprits[:_MOST_FINDINGS]]
    return " ".join(map(quoted, [*words, *(["--", *paths] if paths else [])]))


def _culprit_lines(culprit: Culprit, verbose: bool) -> list[str]:
    commit, record = culprit.commit, culprit.record
    lines = [f"{red('✗')} {yellow(commit.id[:7])}  {bold(clip(record.instruction or commit.subject, _WIDTH - 10))}"]
    lines.append(dim(f"  {safe(byline(commit, record))}"))
    shown = culprit.findings if verbose else culprit.findings[:_MOST_FINDINGS]
    for finding, now, line in zip(shown, culprit.at_tip, finding_lines(shown, None), strict=False):
        elsewhere = now.path and now.path not in (finding.path, finding.base_path)
        lines.append(line + (dim(f" (its place is now in {safe(now.path or '')})") if elsewhere else ""))
        lines += excerpt_lines(finding, None if verbose else _MOST_LINES)
    if hidden := len(culprit.findings) - len(shown):
        lines.append(dim(f"  … and {hidden:,} more; -v lists them"))
    return lines
