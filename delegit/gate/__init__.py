"""The gate: files before, files after, intent and policy in, report out. No git, network, printing or model."""

from delegit.gate.drift import Drift
from delegit.gate.inputs import File, Intent, Repository, Tree
from delegit.gate.pipeline import check
from delegit.gate.policy import Policy, Rule
from delegit.gate.report import Explained, FileReport, Finding, OpenChange, Patch, Report

__all__ = [
    "Drift",
    "Explained",
    "File",
    "FileReport",
    "Finding",
    "Intent",
    "OpenChange",
    "Patch",
    "Policy",
    "Report",
    "Repository",
    "Rule",
    "Tree",
    "check",
]
