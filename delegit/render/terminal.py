"""A report as lines for a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from delegit.gate import Finding, Report
from delegit.render.text import bold, clip, count, dim, green, percent, quoted, red, safe, yellow

MOST_FINDINGS = 12
_MOST_ALLOWS = 6
_TITLE_WIDTH = 60
_PLACE_WIDTH = 32


def headline(title: str, report: Report | None, passed: bool) -> str:
    mark, title = green("✓") if passed else red("✗"), clip(title, _TITLE_WIDTH)
    if report is None or not _compared(report) or _unchecked(report):
        return f"{mark} {bold(title)}"
    scores = f"structural {percent(report.structural)}  textual {percent(report.textual)}"
    return f"{mark} {bold(title.ljust(_TITLE_WIDTH))}  {dim(scores)}"


def _compared(report: Report) -> int:
    return sum(file.examined == "read" for file in report.files)


def _unchecked(report: Report) -> int:
    return sum(file.examined == "unchecked" for file in report.files)


def retention_clause(report: Report) -> str:
    """A score says nothing of the files that were not compared, so it is never shown as if it did."""
    if not (compared := _compared(report)):
        return "no content was compared"
    left_out = len(report.files) - compared
    return f"retention {percent(report.retention)}" + f" in the {count(compared, 'file')} compared" * bool(left_out)


def place(finding: Finding) -> str:
    """Where to look: for a loss the place it had, for all else the place it has."""
    old, new = (finding.base_path, finding.base_line), (finding.path, finding.line)
    path, line = old if finding.base_path and (finding.kind == "lost" or not finding.path) else new
    return _place(path, line)


def _place(path: str | None, line: int | None) -> str:
    return safe(f"{path}:{line}" if line else path or "")


def finding_lines(findings: Sequence[Finding], most: int | None = MOST_FINDINGS) -> list[str]:
    shown = findings if most is None or len(findings) <= most + 1 else findings[:most]
    rows = [(f.kind, place(f), ("" if f.severity == "error" else "warning: ") + f.message) for f in shown]
    lines = [
        f"  {(red if finding.severity == 'error' else yellow)(kind)}  {rest}"
        for finding, (kind, rest) in zip(shown, _columns(rows), strict=True)
    ]
    if len(shown) < len(findings):
        lines.append(dim(f"  … and {len(findings) - len(shown):,} more"))
    return lines


def _columns(rows: Sequence[tuple[str, str, str]]) -> list[tuple[str, str]]:
    first = max((len(row[0]) for row in rows), default=0)
    second = min(_PLACE_WIDTH, max((len(row[1]) for row in rows), default=0))
    return [(kind.ljust(first), f"{where.ljust(second)}  {safe(message)}") for kind, where, message in rows]


def detail_lines(report: Report) -> list[str]:
    """Each change that passed with its reason, then each file with its scores."""
    rows = [(change.reason, _place(change.path, change.line), change.message) for change in report.explained]
    lines = [f"  {green(reason)}  {rest}" for reason, rest in _columns(rows)]
    files = []
    for file in report.files:
        how = f"{file.format}, retention {percent(file.retention)}" if file.examined == "read" else file.examined
        files.append(
            (file.status, safe(file.path or file.base_path or ""), f"{how} ({file.note})" if file.note else how)
        )
    return lines + [dim(f"  {status}  {rest}") for status, rest in _columns(files)]


def allow_options(report: Report) -> str:
    """The shortest `--allow` options that pass a report, ready for a shell. Empty if there are none."""
    specs = report.allows
    if len(specs) > _MOST_ALLOWS:
        specs = tuple(dict.fromkeys(error.kind for error in report.errors if error.allow))
    return " ".join(f"--allow {quoted(spec)}" for spec in specs)


def moved_sentence(report: Report) -> str:
    return f"{count(report.moved, safe(report.moved_kind))} moved unchanged. " if report.moved else ""


def report_text(report: Report, title: str = "", *, verbose: bool = False, review: str = "") -> str:
    """The whole answer of `delegit check`."""
    if not report.files:
        return f"{green('✓')} Nothing changed, so there is nothing to check."
    lines = [headline(title or count(len(report.files), "changed file"), report, report.passed)]
    lines += finding_lines(report.findings, None if verbose else MOST_FINDINGS)
    if verbose:
        lines += detail_lines(report)
    errors, warnings = len(report.errors), len(report.findings) - len(report.errors)
    tally = ", ".join(count(n, noun) for n, noun in ((errors, "error"), (warnings, "warning")) if n) or "No findings"
    summary = f"{tally} in {count(len(report.files), 'file')}; {retention_clause(report)}."
    lines.append(f"  {moved_sentence(report)}{summary}")
    if review and any(error.kind != "unchecked" for error in report.errors):
        lines.append(f"  {dim('Keep or put back each:')} {review}")
    if options := allow_options(report):
        lines.append(f"  {dim('If you meant it:')} {options}")
    return "\n".join(lines)
