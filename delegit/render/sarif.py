"""A report as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from delegit.gate import Finding, Report
from delegit.gate.report import KINDS
from delegit.render.text import safe

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def report_sarif(report: Report, title: str = "", *, verbose: bool = False) -> str:
    rules = [{"id": kind, "shortDescription": {"text": meaning}} for kind, meaning in KINDS.items()]
    run = {
        "tool": {"driver": {"name": "delegit", "version": version("delegit"), "rules": rules}},
        "results": [_result(finding) for finding in report.findings],
        "properties": {"verdict": report.verdict},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(finding: Finding) -> dict[str, Any]:
    # Lines are left out of the identity, so that a finding stays the same one while the file around it changes.
    identity = (finding.kind, finding.base_path or finding.path, finding.unit, finding.before, finding.after)
    details = {"unit": finding.unit, "before": finding.before, "after": finding.after, "allow": finding.allow}
    result: dict[str, Any] = {
        "ruleId": finding.kind,
        "ruleIndex": list(KINDS).index(finding.kind),
        "level": finding.severity,
        "message": {"text": _literal(finding.message)},
        "partialFingerprints": {"delegit/v1": sha256(ascii(identity).encode()).hexdigest()},
        "properties": {key: safe(value) for key, value in details.items() if value is not None},
    }
    if finding.path is not None:
        result["locations"] = [_location(finding.path, finding.line)]
    elif finding.base_path is not None:
        result["locations"] = [_location(finding.base_path, finding.base_line)]
    if finding.path is not None and finding.base_path is not None and finding.base_line is not None:
        before = {"id": 1, "message": {"text": "The place before the change."}}
        result["relatedLocations"] = [before | _location(finding.base_path, finding.base_line)]
    return result


def _location(path: str, line: int | None) -> dict[str, Any]:
    artifact = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}


def _literal(text: str) -> str:
    """In a SARIF message `{0}` is a placeholder and `[a](b)` a link."""
    return safe(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")
