"""Read, match, explain, inspect, score."""

from __future__ import annotations

from delegit.gate.inputs import Intent, Tree
from delegit.gate.policy import Policy
from delegit.gate.report import Report


def check(before: Tree, after: Tree, intent: Intent | str = "", policy: Policy | None = None) -> Report:
    """Account for every change between two trees."""
    raise NotImplementedError
