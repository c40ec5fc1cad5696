"""A report as GitHub-flavoured Markdown, for a job summary or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from delegit.gate import Finding, Report
from delegit.render.assurance import STRICT, assurance, by_weight, described, review_text
from delegit.render.terminal import open_place, place, retention_clause
from delegit.render.text import percent, safe

# With these bounds a report of ordinary paths fits in a comment, which holds 65,536 characters.
_MOST_ROWS = 50
_MOST_OPEN = 20
_LONGEST_CELL = 300


def report_markdown(report: Report, title: str = "", *, verbose: bool = False) -> str:
    blocks = [f"### {'✓' if report.passed else '✗'} delegit: {_outcome(report)}"]
    if title:
        blocks.append(_code(title.strip().partition("\n")[0]))
    if not report.errors and (report.files or not report.verified):
        blocks.append(_code(assurance(report)) + f" {STRICT}" * (not report.passed))
    if any(file.examined != "read" for file in report.files):
        blocks.append(f"{retention_clause(report).capitalize()}.")
    elif report.files:
        scores = {"Retention": report.retention, "structural": report.structural, "textual": report.textual}
        caveat = " Retention counts open changes as kept." * bool(report.open)
        blocks.append(", ".join(f"{name} {percent(score)}" for name, score in scores.items()) + f".{caveat}")
    if report.findings:
        blocks.append(_table(("Finding", "Place", "What happened"), [_row(finding) for finding in report.findings]))
    if report.allows:
        blocks.append("Put the content back with `delegit review` or, if it is meant, say so in the commit message:")
        # An indented block, unlike a fenced one, cannot be closed by what it holds.
        blocks.append("\n".join(f"    Delegit-Allow: {safe(spec)}" for spec in report.allows[:_MOST_ROWS]))
    blocks += _doubts(report)
    if verbose and report.explained:
        changes = [(change.reason, _code(change.path), _code(change.message)) for change in report.explained]
        blocks.append(_table(("Passed as", "Place", "What happened"), changes))
    if report.files:
        rows = [
            (
                _code(file.path or file.base_path or ""),
                file.status,
                percent(file.retention) if file.examined == "read" else f"not read: {file.examined}",
                _code(file.note or ""),
            )
            for file in sorted(report.files, key=lambda file: file.retention)
        ]
        table = _table(("File", "Change", "Retention", "Note"), rows)
        blocks.append(f"<details><summary>Files ({len(rows)})</summary>\n\n{table}\n\n</details>")
    return "\n\n".join(blocks)


def _outcome(report: Report) -> str:
    if report.errors:
        return "damage found" if any(error.kind != "unchecked" for error in report.errors) else "NOT checked in full"
    how = "verified" if report.verified else "reviewed" if report.reviewed else "not verified"
    return f"passed, {how}" if report.passed else how


def _doubts(report: Report) -> list[str]:
    blocks = []
    if report.open:
        rows = [(_code(open_place(change)), _code(described(change))) for change in by_weight(report.open)]
        blocks.append(_table(("Open: not proven by the gate", "What changed"), rows, _MOST_OPEN))
    if review := report.review:
        if cleared := [(_code(place(c.finding)), _code(c.finding.message), _code(c.reason)) for c in review.cleared]:
            blocks.append(_table(("Cleared by the reviewer", "Finding", "Its reason"), cleared, _MOST_OPEN))
        lead = "Reviewed" if report.reviewed else "NOT reviewed"
        blocks.append(f"{lead} by {_code(review.by)}. {_code(review_text(review))}".strip())
    return blocks


def _row(finding: Finding) -> tuple[str, ...]:
    kind = f"**{finding.kind}**" if finding.severity == "error" else f"{finding.kind} (warning)"
    return kind, _code(place(finding)), _code(finding.message)


def _table(header: Sequence[str], rows: Sequence[Iterable[str]], most: int = _MOST_ROWS) -> str:
    lines = [
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in (header, ["---"] * len(header), *rows[:most])
    ]
    if len(rows) > most:
        lines += ["", f"And {len(rows) - most} more."]
    return "\n".join(lines)


def _code(text: str) -> str:
    """A code span: the one place where text cannot become a link, a mention or HTML."""
    if not text:
        return ""
    text = safe(text)
    if len(text) > _LONGEST_CELL:
        text = text[:_LONGEST_CELL] + "…"
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"
