"""Reports as JSON. The field names are a promise to scripts."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from delegit.gate import Finding, OpenChange, Report, Review

SCHEMA = 1

_FINDING = ("severity", "kind", "message", "path", "line", "base_path", "base_line", "unit", "before", "after", "allow")
_FILE = ("path", "base_path", "status", "examined", "format", "note", "structural", "textual", "retention")
_OPEN = ("message", "path", "line", "base_path", "base_line", "unit", "before", "after", "facts")
_EXPLAINED = ("reason", "message", "path", "line", "unit")


def document(fields: Mapping[str, Any]) -> str:
    """One JSON document with its schema number. It is ASCII, so any file name and any terminal can hold it."""
    return json.dumps({"schema": SCHEMA, **fields}, indent=2)


def finding_fields(finding: Finding) -> dict[str, Any]:
    return _pick(finding, _FINDING)


def open_fields(change: OpenChange) -> dict[str, Any]:
    return _pick(change.clipped(), _OPEN)


def review_fields(review: Review) -> dict[str, Any]:
    cleared = [finding_fields(each.finding) | {"reason": each.reason} for each in review.cleared]
    return _pick(review, ("by", "shortfall", "input_tokens", "output_tokens", "estimated")) | {"cleared": cleared}


def assurance_fields(report: Report) -> dict[str, Any]:
    return _pick(report, ("verified", "reviewed")) | {
        "open": [open_fields(change) for change in report.open],
        "review": report.review and review_fields(report.review),
    }


def report_fields(report: Report, *, verbose: bool = False) -> dict[str, Any]:
    fields = _pick(report, ("verdict", "structural", "textual", "retention"))
    fields["files"] = [_pick(file, _FILE) for file in report.files]
    fields["findings"] = [finding_fields(finding) for finding in report.findings]
    fields |= assurance_fields(report)
    if verbose:
        fields["explained"] = [_pick(change, _EXPLAINED) for change in report.explained]
    return fields


def report_json(report: Report, title: str = "", *, verbose: bool = False) -> str:
    return document(report_fields(report, verbose=verbose))


def _pick(source: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}
