"""Drift within a run."""

from __future__ import annotations

from dataclasses import replace

from delegit.gate import Drift, Finding, Policy, Report
from delegit.gate.allow import Allowance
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


def with_drift(report: Report, drift: Drift, record: Record, policy: Policy) -> Report:
    """The report, with a finding for each file that this step would take under the floor of the run."""
    failing = {path for error in report.errors for path in (error.path, error.base_path)}
    errors: list[Finding] = []
    warnings: list[Finding] = []
    for finding in drift_after(drift, report, record).crossed(drift, policy):
        level = policy.rule_for(finding.path or "").severity.get(finding.kind, "error")
        if finding.path not in failing and level != "off":
            (errors if level == "error" else warnings).append(replace(finding, severity=level))
    return replace(report, findings=(*errors, *report.findings, *warnings))
