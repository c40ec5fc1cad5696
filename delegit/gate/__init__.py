"""The gate: files before, files after, intent and policy in, report out. No git, network, printing or model.

Other packages import from here alone. The names that docs/gate.md lists are the stable ones.
"""

from delegit.gate.allow import Allowance, exact_spec, fingerprint, is_allowed, spec_for
from delegit.gate.changes import Change, Kind
from delegit.gate.drift import Drift, Erosion
from delegit.gate.inputs import EXECUTABLE, REGULAR, SUBMODULE, File, Intent, Repository, Tree
from delegit.gate.match import align, text_key
from delegit.gate.nodes import Node, clip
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
    Patch,
    Report,
    Review,
    specs_of,
)
from delegit.gate.sequences import common_blocks, gaps, longest_rising
from delegit.gate.unit_diff import differences

__all__ = [
    "CONFIG_FILE",
    "DEFAULT_FLOOR",
    "EXECUTABLE",
    "KINDS",
    "REGULAR",
    "SIGNS",
    "SUBMODULE",
    "Allowance",
    "Change",
    "Cleared",
    "Drift",
    "Erosion",
    "Explained",
    "File",
    "FileReport",
    "Finding",
    "Intent",
    "Kind",
    "Node",
    "OpenChange",
    "Patch",
    "Policy",
    "Report",
    "Repository",
    "Review",
    "Rule",
    "Touched",
    "Tree",
    "align",
    "check",
    "clip",
    "common_blocks",
    "differences",
    "exact_spec",
    "exemption",
    "fingerprint",
    "gaps",
    "is_allowed",
    "longest_rising",
    "spec_for",
    "specs_of",
    "text_key",
    "touched_files",
]
