"""The gate: files before, files after, intent and policy in, report out. No git, network, printing or model.

Other packages import from here alone. The names that docs/gate.md lists are the stable ones.
"""

from delegit.gate.allow import Allowance, exact_spec, fingerprint, is_allowed, spec_for
from delegit.gate.drift import Drift, Erosion
from delegit.gate.inputs import EXECUTABLE, REGULAR, SUBMODULE, File, Intent, Repository, Tree
from delegit.gate.pipeline import check
from delegit.gate.policy import CONFIG_FILE, DEFAULT_FLOOR, Policy, Rule
from delegit.gate.reading import Touched, exemption, touched_files
from delegit.gate.report import (
    KINDS,
    SIGNS,
    Cleared,
    Explained,
    FileReport,
    Finding,
    OpenChange,
    Report,
    Review,
    specs_of,
)

__all__ = [
    "CONFIG_FILE",
    "DEFAULT_FLOOR",
    "EXECUTABLE",
    "KINDS",
    "REGULAR",
    "SIGNS",
    "SUBMODULE",
    "Allowance",
    "Cleared",
    "Drift",
    "Erosion",
    "Explained",
    "File",
    "FileReport",
    "Finding",
    "Intent",
    "OpenChange",
    "Policy",
    "Report",
    "Repository",
    "Review",
    "Rule",
    "Touched",
    "Tree",
    "check",
    "exact_spec",
    "exemption",
    "fingerprint",
    "is_allowed",
    "spec_for",
    "specs_of",
    "touched_files",
]
