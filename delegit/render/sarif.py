"""A report as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import json
from collections import Counter
from hashlib import sha256
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

from delegit.gate import CONFIG_FILE, KINDS, Finding, Report
from delegit.render.text import safe

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RESULTS = 25_000  # code scanning rejects a run with more
_HELP = "Put the content back. If the change is meant, add the trailer `Delegit-Allow: {kind}:PATH` to a commit."
_OTHER_HELP = {
    "protected": f"Take the change back, or first change `protect` in {CONFIG_FILE} on the base branch.",
    "unchecked": "This part of the change was not checked, and the message says why. Review it yourself.",
}


def report_sarif(report: Report, title: str = "", *, verbose: bool = False) -> str:
    seen: Counter[str] = Counter()
    run = {
        "tool": {"driver": {"name": "delegit", "version": version("delegit"), "rules": list(map(_rule, KINDS))}},
        "results": [_result(finding, seen) for finding in report.findings[:_MOST_RESULTS]],
        "properties": {"verdict": report.verdict, "verified": report.verified, "reviewed": report.reviewed},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(kind: str) -> dict[str, Any]:
    help = _OTHER_HELP.get(kind) or _HELP.format(kind=kind)
    return {
        "id": kind,
        "shortDescription": {"text": KINDS[kind]},
        "fullDescription": {"text": f"{KINDS[kind]} delegit holds each change to the instruction that came with it."},
        "help": {"text": help, "markdown": help},
    }


def _result(finding: Finding, seen: Counter[str]) -> dict[str, Any]:
    # Lines are left out of the identity, so that a finding stays the same one while the file around it changes.
    identity = (finding.kind, finding.base_path or finding.path, finding.unit, finding.before, finding.after)
    digest = sha256(ascii(identity).encode()).hexdigest()
    seen[digest] += 1
    details = {"unit": finding.unit, "before": finding.before, "after": finding.after, "allow": finding.allow}
    result: dict[str, Any] = {
        "ruleId": finding.kind,
        "ruleIndex": list(KINDS).index(finding.kind),
        "level": finding.severity,
        "message": {"text": _literal(finding.message)},
        "partialFingerprints": {"delegit/v1": digest, "primaryLocationLineHash": f"{digest[:16]}:{seen[digest]}"},
        "properties": {key: safe(value) for key, value in details.items() if value is not None},
    }
    if finding.path is not None:
        result["locations"] = [_location(finding.path, finding.line)]
    else:  # code scanning shows no result without a place
        result["locations"] = [_location(finding.base_path or CONFIG_FILE, finding.base_line)]
    if finding.path is not None and finding.base_path is not None and finding.base_line is not None:
        before = {"id": 1, "message": {"text": "The place before the change."}}
        result["relatedLocations"] = [before | _location(finding.base_path, finding.base_line)]
    return result


def _location(path: str, line: int | None) -> dict[str, Any]:
    artifact = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    # Code scanning requires columns, which a finding lacks, so the region is the start of its line.
    region = {"startLine": line or 1, "startColumn": 1, "endLine": line or 1, "endColumn": 2}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _literal(text: str) -> str:
    """In a SARIF message `{0}` is a placeholder and `[a](b)` a link."""
    return safe(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")
