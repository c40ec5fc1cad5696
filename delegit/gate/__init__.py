"""The gate: files before, files after, intent and policy in, report out. No git, network, printing or model."""

from delegit.gate.drift import Drift
from delegit.gate.inputs import File, Intent, Tree
from delegit.gate.pipeline import check
from delegit.gate.policy import Policy, Rule
from delegit.gate.report import Explained, FileReport, Finding, Patch, Report

__all__ = [
    "Drift",
    "Explained",
    "File",
    "FileReport",
    "Finding",
    "Intent",
    "Patch",
    "Policy",
    "Report",
    "Rule",
    "Tree",
    "check",
]
