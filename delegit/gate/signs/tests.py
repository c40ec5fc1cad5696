"""Tests pass more easily than before."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.diff.changes import Change, Kind
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, error_if, is_unexplained, one_or_many

_SKIP = (
    r"(?m)@(?:pytest\.mark\.|unittest\.)?(?:skip|xfail)\b|\b(?:it|test|describe)\.skip\(|\bx(?:it|describe)\("
    r"|@(?:Disabled|Ignore)\b|#\[ignore\]|^\s*(?:t\.Skip|pytest\.skip|self\.skipTest)\("
)
_ASSERTION = (
    r"\b(?:assert\w*|expect|should|require\.\w+|raises|t\.(?:Error|Fatal)f?|XCTAssert\w*|(?:EXPECT|ASSERT)_\w+)\b"
    r"(?![ (](?:[Tt]rue|1)\)?(?:$|\n|\.|;))"
)
_STUBS = {"pass", "True", "true"}


def weakened(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A test is gone, is skipped, or asserts less with nothing written in its place."""
    changes = [change for change in step.by_path.get(file.name, ()) if change.node.is_test]
    if gone := [change for change in changes if change.kind is Kind.LOST and rulings[change].is_fault]:
        what, unit = one_or_many(gone, "test")
        yield Sign("tests", f"removed: {what}", changes=gone, unit=unit)
    for edits in grouped((c for c in changes if c.kind is Kind.EDITED), lambda change: change.site).values():
        label = edits[0].label
        skips, assertions = _counts(_SKIP, edits[0]), _counts(_ASSERTION, edits[0])
        if skips[1] > skips[0] and not _may_skip(step, file, edits[0], changes):
            yield Sign("tests", f"{label} is now skipped", changes=edits, unit=label)
        elif assertions[1] < assertions[0] and _is_only_cut(edits, rulings, is_bare=assertions[1] == 0):
            message = f"{label} lost {assertions[0] - assertions[1]} of its {assertions[0]} assertions"
            is_sure = not assertions[1] or any(rulings[change].is_fault for change in edits)
            yield Sign("tests", message, changes=edits, unit=label, severity=error_if(is_sure))


def _may_skip(step: Comparison, file: Touched, change: Change, changes: list[Change]) -> bool:
    """Asked to skip, and not some other test by name."""
    named = {name for c in changes if (name := c.node.unit.name) and name in step.instruction.text}
    return step.instruction.asks_for("skip", file.name) and (not named or change.node.unit.name in named)


def _counts(pattern: str, change: Change) -> list[int]:
    return [len(re.findall(pattern, node.text)) if node else 0 for node in (change.before, change.after)]


def _is_only_cut(edits: list[Change], rulings: Rulings, *, is_bare: bool) -> bool:
    cuts = [rulings[change] for change in edits if change.old_words]
    if any(set(change.fresh) - _STUBS for change in edits) or not all(map(is_unexplained, cuts)):
        return False
    return is_bare or len(cuts) == len(edits)
