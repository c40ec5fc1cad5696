"""The culprits of a search, for a terminal and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from delegit.gate import Review
from delegit.git import Commit
from delegit.history.ranges import Range
from delegit.history.search import Assurance, Culprit, Evidence, Search, Weight
from delegit.render.excerpts import excerpt_lines
from delegit.render.json import document, finding_fields
from delegit.render.terminal import finding_lines
from delegit.render.text import bold, clip, count, dim, green, quoted, red, safe, yellow
from delegit.steps.record import Record

_MOST_FINDINGS = 5
_MOST_DOUBTFUL = 10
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
    for fields, evidence in zip(findings, culprit.evidence, strict=False):
        fields |= {"evidence": evidence.weight.name.lower(), "why": evidence.why}
    return commit_fields(culprit.commit, culprit.record) | {"findings": findings}


def search_json(search: Search) -> str:
    ranks = {culprit.commit.id: rank for rank, culprit in enumerate(search.by_rank, 1)}
    return document(
        {
            "first_bad": search.first_bad,
            "culprits": [
                culprit_fields(c) | {"rank": ranks[c.commit.id], "restores": c.restores} for c in search.culprits
            ],
            "doubtful": [culprit_fields(culprit) for culprit in search.doubtful],
            "notes": [culprit_fields(note) for note in search.notes],
            "assurance": dict(search.assurance),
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


def assurance_lines(marks: Sequence[Assurance], reviews: Sequence[Review]) -> list[str]:
    """How many verdicts rest on what, and where the reviewer fell short."""
    tally = Counter(marks)
    line = f"{tally['verified']:,} verified, {tally['reviewed']:,} reviewed, {tally['neither']:,} neither."
    if tokens := sum(review.input_tokens + review.output_tokens for review in reviews):
        about = "about " * any(review.estimated for review in reviews)
        line += f" The reviews took {about}{tokens:,} tokens when they were made."
    shortfalls = Counter(review.shortfall for review in reviews if review.shortfall).most_common(_MOST_FINDINGS)
    return [dim(line)] * bool(marks) + [
        yellow(f"Not reviewed, {count(n, 'commit')}: {safe(why)}") for why, n in shortfalls
    ]


def search_text(search: Search, paths: Sequence[str] = (), text: str | None = None, *, verbose: bool = False) -> str:
    searched = range_words(search.range, search.examined)
    lines = []
    for culprit in search.by_rank:
        lines += [*_culprit_lines(culprit, verbose), *_way_back(culprit, paths, text), ""]
    lines += _doubtful_lines(search.doubtful, verbose)
    if search.text == "present":
        lines.append(f"{green('✓')} That text is still there, in {clip(', '.join(search.holders), _WIDTH)}.")
        lines.append(dim("  If a copy is missing from another file, name that file after `--`."))
    elif search.text == "absent":
        lines.append(f"{yellow('?')} That text is in no version of the files, over {searched}.")
        lines.append(dim("  Check its spelling and capitals, give fewer words, or start from an older commit."))
    elif search.first_bad:
        tally = count(len(search.culprits), "culprit") + f" and {len(search.doubtful):,} doubtful" * bool(
            search.doubtful
        )
        lines.append(f"First bad commit: {bold(search.first_bad[:7])}. {tally} in {searched}.")
    elif search.doubtful:
        lines.append(f"{yellow('?')} No clear damage, and {len(search.doubtful):,} doubtful, in {searched}.")
    else:
        lines.append(f"{yellow('?') if search.unchecked else green('✓')} No lasting damage found in {searched}.")
    lines += assurance_lines([mark for _, mark in search.assurance], search.reviews)
    if eroded := [finding.path or "" for note in search.notes for finding in note.at_tip]:
        where = safe(", ".join(eroded)) if verbose else clip(", ".join(eroded), 50)
        lines.append(dim(f"Note: small losses add up in {count(len(eroded), 'file')} ({where}). See --erosion."))
    for commit, finding in search.unchecked[: None if verbose else _MOST_FINDINGS]:
        lines.append(yellow(f"Not checked: {commit.id[:7]} {safe(finding.path or '')} {safe(finding.message)}"))
    if search.limited:
        lines.append(dim("Older commits were not searched. Name a GOOD commit to go further back."))
    return "\n".join(lines)


def _way_back(culprit: Culprit, paths: Sequence[str], text: str | None) -> list[str]:
    """A `restore` command is given only once it has been tried."""
    id = culprit.commit.id[:7]
    if culprit.restores is None:
        path = culprit.findings[0].base_path or culprit.findings[0].path
        return [f"  {dim('See it:')} git show {id}{f' -- {quoted(path)}' if path else ''}"]
    is_part = culprit.restores == "some"
    words = [
        *(["--text", text] if text is not None else [id]),
        *["--partial"] * is_part,
        *(["--", *paths] if paths else []),
    ]
    label = "Put back what has a clear place:" if is_part else "Put it back:"
    return [f"  {dim(label)} delegit restore {' '.join(map(quoted, words))}"]


def _doubtful_lines(doubtful: Sequence[Culprit], verbose: bool) -> list[str]:
    if not doubtful:
        return []
    lines = [f"{bold('Doubtful:')} the gate refuses these too, but they may have been meant. --all shows them in full."]
    shown = doubtful[::-1][: None if verbose else _MOST_DOUBTFUL]
    for culprit in shown:
        finding = culprit.findings[0]
        what = clip(f"{finding.kind} {finding.path or finding.base_path}: {finding.message}", 66)
        lines.append(
            f"{yellow('?')} {yellow(culprit.commit.id[:7])}  {clip(culprit.commit.subject, 32):<32}  {dim(what)}"
        )
    if hidden := len(doubtful) - len(shown):
        lines.append(dim(f"  … and {hidden:,} older; -v lists them"))
    return [*lines, ""]


def _culprit_lines(culprit: Culprit, verbose: bool) -> list[str]:
    commit, record = culprit.commit, culprit.record
    lines = [f"{red('✗')} {yellow(commit.id[:7])}  {bold(clip(record.instruction or commit.subject, _WIDTH - 10))}"]
    lines.append(dim(f"  {safe(byline(commit, record))}"))
    evidence = culprit.evidence or [Evidence(Weight.MISSING, "")] * len(culprit.findings)
    rows = sorted(zip(evidence, culprit.findings, culprit.at_tip, strict=True), key=lambda row: row[0].weight)
    shown = rows if verbose else rows[:_MOST_FINDINGS]
    for ((weight, why), finding, now), line in zip(shown, finding_lines([row[1] for row in shown], None), strict=True):
        remarks = [f"its place is now in {now.path}"] * (now.path not in (None, finding.path, finding.base_path))
        remarks += [why] * (weight in (Weight.USED, Weight.DOUBTFUL))
        lines.append(line + (dim(f" ({safe('; '.join(remarks))})") if remarks else ""))
        lines += excerpt_lines(finding, None if verbose else _MOST_LINES)
    if hidden := len(rows) - len(shown):
        lines.append(dim(f"  … and {hidden:,} more; -v lists them"))
    return lines
