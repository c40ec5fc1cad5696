"""A report as GitHub Actions workflow commands, which become annotations on the pull request."""

from __future__ import annotations

from delegit.gate import Finding, OpenChange, Report
from delegit.render.assurance import assurance, by_weight, described
from delegit.render.text import safe

_MOST_NOTICES = 9  # GitHub shows ten for one step, and the last is the result


def report_github(report: Report, title: str = "", *, verbose: bool = False) -> str:
    errors = len(report.errors)
    closing = f"delegit: {report.verdict} (errors: {errors}, warnings: {len(report.findings) - errors})"
    lines = [*map(_annotation, report.findings), *map(_notice, by_weight(report.open)[:_MOST_NOTICES])]
    if report.review and report.review.shortfall:
        lines.append(_command("warning", "not reviewed", None, None, _data(report.review.shortfall)))
    if not errors and (report.files or not report.verified):
        lines.append(_command("notice" if report.passed else "error", "result", None, None, _data(assurance(report))))
    return "\n".join([*lines, closing])


def _annotation(finding: Finding) -> str:
    path, line = (finding.path, finding.line) if finding.path else (finding.base_path, finding.base_line)
    message = _data(finding.message)
    if finding.severity == "error" and finding.allow:
        message += "%0A" + _data(f"If this is meant, add the trailer Delegit-Allow: {finding.allow}")
    return _command(finding.severity, finding.kind, path, line, message)


def _notice(change: OpenChange) -> str:
    path, line = (change.path, change.line) if change.path else (change.base_path, change.base_line)
    return _command("notice", "open", path, line, _data(described(change)))


def _command(level: str, title: str, path: str | None, line: int | None, message: str) -> str:
    properties = {"title": f"delegit: {title}", "file": path, "line": line}
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items() if value)
    return f"::{level} {listed}::{message}"


def _data(text: str) -> str:
    """One line, so that nothing in a file can start a command of its own."""
    return safe(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
