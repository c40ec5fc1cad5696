"""Drift: what `run` refuses a step for, and what history says of the same steps later."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from delegit.gate import Allowance, Drift, Finding, Policy, Report
from delegit.steps.judge import intent_of
from delegit.steps.record import Record


def drift_after(drift: Drift, report: Report, record: Record) -> Drift:
    """A file whose loss the step's record allows starts afresh."""
    allowances = [Allowance.parse(spec) for spec in intent_of(record).allow]
    touched = {file.path or file.base_path for file in report.files}
    return Drift(
        {
            path: erosion
            for path, erosion in drift.after(report).files.items()
            if path not in touched or not any(allowance.covers("retention", [path], None) for allowance in allowances)
        }
    )


def drift_findings(report: Report, drift: Drift, record: Record, policy: Policy) -> list[Finding]:
    """A finding for each file that this step would take under the floor, unless the step fails there anyway."""
    failing = {path for error in report.errors for path in (error.path, error.base_path)}
    return [
        replace(finding, severity=level)
        for finding in drift_after(drift, report, record).crossed(drift, policy)
        if (level := policy.rule_for(finding.path or "").severity.get(finding.kind, "error")) != "off"
        and finding.path not in failing
    ]


def with_drift(report: Report, drift: Drift, record: Record, policy: Policy) -> Report:
    return with_findings(report, drift_findings(report, drift, record, policy))


def with_findings(report: Report, findings: Sequence[Finding]) -> Report:
    ordered = sorted((*findings, *report.findings), key=lambda finding: finding.severity != "error")
    return replace(report, findings=tuple(ordered)) if findings else report
