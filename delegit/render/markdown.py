"""A report as GitHub-flavoured Markdown, for a job summary or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from delegit.gate import Finding, Report
from delegit.render.terminal import place, retention_clause
from delegit.render.text import percent, safe

# With these bounds a report of ordinary paths fits in a comment, which holds 65,536 characters.
_MOST_ROWS = 50
_LONGEST_CELL = 300


def report_markdown(report: Report, title: str = "", *, verbose: bool = False) -> str:
    failure = "damage found" if any(error.kind != "unchecked" for error in report.errors) else "NOT checked in full"
    blocks = ["### ✓ delegit: passed" if report.passed else f"### ✗ delegit: {failure}"]
    if title:
        blocks.append(_code(title.strip().partition("\n")[0]))
    if any(file.examined != "read" for file in report.files):
        blocks.append(f"{retention_clause(report).capitalize()}.")
    elif report.files:
        scores = {"Retention": report.retention, "structural": report.structural, "textual": report.textual}
        blocks.append(", ".join(f"{name} {percent(score)}" for name, score in scores.items()) + ".")
    if report.findings:
        blocks.append(_table(("Finding", "Place", "What happened"), [_row(finding) for finding in report.findings]))
    if report.allows:
        blocks.append("Put the content back with `delegit review` or, if it is meant, say so in the commit message:")
        # An indented block, unlike a fenced one, cannot be closed by what it holds.
        blocks.append("\n".join(f"    Delegit-Allow: {safe(spec)}" for spec in report.allows[:_MOST_ROWS]))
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


def _row(finding: Finding) -> tuple[str, ...]:
    kind = f"**{finding.kind}**" if finding.severity == "error" else f"{finding.kind} (warning)"
    return kind, _code(place(finding)), _code(finding.message)


def _table(header: Sequence[str], rows: Sequence[Iterable[str]]) -> str:
    lines = [
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in (header, ["---"] * len(header), *rows[:_MOST_ROWS])
    ]
    if len(rows) > _MOST_ROWS:
        lines += ["", f"And {len(rows) - _MOST_ROWS} more."]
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
