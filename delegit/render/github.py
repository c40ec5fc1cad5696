"""A report as GitHub Actions workflow commands, which become annotations on the pull request."""

from __future__ import annotations

from delegit.gate import Finding, Report
from delegit.render.text import safe


def report_github(report: Report, title: str = "", *, verbose: bool = False) -> str:
    errors = len(report.errors)
    closing = f"delegit: {report.verdict} (errors: {errors}, warnings: {len(report.findings) - errors})"
    return "\n".join([*map(_annotation, report.findings), closing])


def _annotation(finding: Finding) -> str:
    path, line = (finding.path, finding.line) if finding.path else (finding.base_path, finding.base_line)
    properties = {"title": f"delegit: {finding.kind}", "file": path, "line": line}
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items() if value)
    message = _data(finding.message)
    if finding.severity == "error" and finding.allow:
        message += "%0A" + _data(f"If this is meant, add the trailer Delegit-Allow: {finding.allow}")
    return f"::{finding.severity} {listed}::{message}"


def _data(text: str) -> str:
    """One line, so that nothing in a file can start a command of its own."""
    return safe(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
