"""Comments went from content that stayed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.diff.changes import Change, Kind
from delegit.diff.slots import shape
from delegit.formats.model import Role, Unit
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.instruction import Stance
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, one_or_many, unproven
from delegit.gate.vocabulary import PRAGMAS, SUBJECTS

_DOCSTRING = 4  # words that make a lost docstring matter
_PATTERN = 3  # comments lost from untouched content that make a pattern


def stripped(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Several comments went and nothing beside them changed, or a definition lost its documentation."""
    changes = step.by_path.get(file.name, [])
    lost = [c for c in unproven(step, file, rulings) if c.role is Role.COMMENT and c.kind is Kind.LOST and c.missing]
    lost = [c for c in lost if rulings[c].ground is not Ground.MENTIONED and not c.is_remnant]
    if not lost or any(c.cuts and re.search(SUBJECTS["comments"], c.text) for c in step.instruction.orders):
        return
    if len(lost) > 1 and len({shape(c.old_text)[:5] for c in lost}) == 1 and _are_markers(step, file, lost[0]):
        return
    reworked = {change.site for change in changes if change.role is not Role.COMMENT or change.fresh}
    written = [(c.role, c.after.parent.unit) for c in changes if c.after and c.after.parent and c.fresh]
    recommented = {unit for role, unit in written if role is Role.COMMENT}
    reworked |= {unit for _, unit in written if unit.kind != "file"}
    bare, undocumented = [], []
    for change in lost:
        if (home := _home(step, change)) is None or re.match(PRAGMAS, change.old_text):
            continue
        if change.site not in reworked and (home not in reworked or home.kind == "file"):
            bare.append(change)
        if _is_documentation(change) and home not in recommented:
            undocumented.append(change)
    is_swept = len(bare) == len(unproven(step, file, rulings)) > 1 and not _forms(file)
    is_pattern = len(bare) + (is_swept or any(rulings[change].is_fault for change in bare)) >= _PATTERN
    if found := undocumented + bare * is_pattern:
        found = list(dict.fromkeys(found + [change for change in lost if rulings[change].is_fault]))
        what, unit = one_or_many(found, "comment")
        yield Sign("comments", f"stripped from content that stayed: {what}", changes=found, unit=unit)


def _are_markers(step: Comparison, file: Touched, first: Change) -> bool:
    """Under an order of removal, comments of one form all went, and those of other forms stayed."""
    left = _forms(file)
    is_asked = any(clause.stance is Stance.REMOVES for clause in step.instruction.orders)
    return is_asked and bool(left) and shape(first.old_text)[:5] not in left


def _forms(file: Touched) -> set[str]:
    """How the comments that are left open."""
    assert file.after is not None
    return {shape(file.after.source(unit))[:5] for unit in file.after.root.walk() if unit.role is Role.COMMENT}


def _home(step: Comparison, change: Change) -> Unit | None:
    """What became of the unit that held a comment."""
    home = step.alignment.counterpart(change.node.parent.unit) if change.node.parent else None
    return home.unit if home else None


def _is_documentation(change: Change) -> bool:
    """A docstring, or a doc comment on a definition. A test's is only a note."""
    node, owner = change.node, change.node.parent
    if owner is None or owner.is_test or len(change.missing) < _DOCSTRING * (1 + 2 * (node.unit.kind != "docstring")):
        return False
    is_doc_comment = (
        owner.is_definition and node.unit.start == owner.unit.start and node.text.startswith(("/**", "///"))
    )
    return node.unit.kind == "docstring" or is_doc_comment
