"""Comments went from content that stayed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.formats.model import Role, Unit
from delegit.gate.changes import Change, Kind
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, one_or_many, open_changes
from delegit.gate.step import Step
from delegit.gate.vocabulary import PRAGMAS, Action

_DOCSTRING = 4  # words that make a lost docstring matter
_PATTERN = 3  # comments lost from untouched content that make a pattern


def stripped(step: Step, file: Touched) -> Iterator[Sign]:
    """Several comments went and nothing beside them changed, or a definition lost its documentation."""
    request, changes = step.request, step.by_path.get(file.name, [])
    lost = [c for c in open_changes(step, file) if c.role is Role.COMMENT and c.kind is Kind.LOST and c.missing]
    if not lost or (request.speaks_of("comments") and request.actions != {Action.ADD}):
        return
    reworked = {change.site for change in changes if change.role is not Role.COMMENT or change.fresh}
    written = [(c.role, c.after.parent.unit) for c in changes if c.after and c.after.parent and c.fresh]
    recommented = {unit for role, unit in written if role is Role.COMMENT}
    reworked |= {unit for _, unit in written if unit.kind != "file"}
    bare, undocumented = [], []
    for change in lost:
        if (home := _home(step, change)) is None or (change.reason and re.match(PRAGMAS, change.old_text)):
            continue
        if change.site not in reworked and (home not in reworked or home.kind == "file"):
            bare.append(change)
        is_aside = change.node.unit.kind != "docstring" and not request.is_terse
        if _is_documentation(change) and home not in recommented and not is_aside:
            undocumented.append(change)
    if found := undocumented + bare * (len(bare) + any(c.reason is None for c in bare) >= _PATTERN):
        found = list(dict.fromkeys(found + [change for change in lost if change.reason is None]))
        what, unit = one_or_many(found, "comment")
        yield Sign("comments", f"stripped from content that stayed: {what}", changes=found, unit=unit)


def _home(step: Step, change: Change) -> Unit | None:
    """What became of the unit that held a comment."""
    home = step.alignment.counterpart(change.node.parent.unit) if change.node.parent else None
    return home.unit if home else None


def _is_documentation(change: Change) -> bool:
    """A docstring, or a doc comment on a definition. A test's is only a note."""
    node, owner = change.node, change.node.parent
    if owner is None or owner.is_test or len(change.missing) < _DOCSTRING:
        return False
    is_doc_comment = (
        owner.is_definition and node.unit.start == owner.unit.start and node.text.startswith(("/**", "///"))
    )
    return node.unit.kind == "docstring" or is_doc_comment
