"""Tests pass more easily than before."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.gate.changes import Change, Kind
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, one_or_many
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import Action

_SKIP = (
    r"(?m)@(?:pytest\.mark\.|unittest\.)?(?:skip|xfail)\b|\b(?:it|test|describe)\.skip\(|\bx(?:it|describe)\("
    r"|@(?:Disabled|Ignore)\b|#\[ignore\]|^\s*(?:t\.Skip|pytest\.skip|self\.skipTest)\("
)
_ASSERTION = (
    r"\b(?:assert\w*|expect|should|require\.\w+|raises|t\.(?:Error|Fatal)f?|XCTAssert\w*|(?:EXPECT|ASSERT)_\w+)\b"
    r"(?![ (](?:[Tt]rue|1)\)?(?:$|\n|\.|;))"
)
_STUBS = {"pass", "True", "true"}


def weakened(step: Step, file: Touched) -> Iterator[Sign]:
    """A test is gone, is skipped, or asserts less with nothing written in its place."""
    changes = [change for change in step.by_path.get(file.name, ()) if change.node.is_test]
    if gone := [change for change in changes if change.kind is Kind.LOST and change.reason is None]:
        what, unit = one_or_many(gone, "test")
        yield Sign("tests", f"removed: {what}", changes=gone, unit=unit)
    for edits in grouped((c for c in changes if c.kind is Kind.EDITED), lambda change: change.site).values():
        label = edits[0].label
        skips, assertions = _counts(_SKIP, edits[0]), _counts(_ASSERTION, edits[0])
        if skips[1] > skips[0] and not _may_skip(step, edits[0], changes):
            yield Sign("tests", f"{label} is now skipped", changes=edits, unit=label)
        elif assertions[1] < assertions[0] and _is_only_cut(step, edits, is_bare=assertions[1] == 0):
            message = f"{label} lost {assertions[0] - assertions[1]} of its {assertions[0]} assertions"
            yield Sign("tests", message, changes=edits, unit=label)


def _may_skip(step: Step, change: Change, changes: list[Change]) -> bool:
    """Asked to skip, and not some other test by name."""
    named = {name for c in changes if (name := c.node.unit.name) and name in step.request.text}
    return step.request.speaks_of("skip") and (not named or change.node.unit.name in named)


def _counts(pattern: str, change: Change) -> list[int]:
    return [len(re.findall(pattern, node.text)) if node else 0 for node in (change.before, change.after)]


def _is_only_cut(step: Step, edits: list[Change], *, is_bare: bool) -> bool:
    request = step.request
    cuts = [change for change in edits if change.old_words]
    if any(change.reason not in (None, "open-ended") for change in cuts) or any(set(c.fresh) - _STUBS for c in edits):
        return False
    if any(change.reason is None for change in cuts):
        return True
    is_asked = request.asking(Action.REWRITE, Action.SIMPLIFY, Action.REMOVE) or not request.is_terse
    return is_bare or not is_asked
