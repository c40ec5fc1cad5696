"""Apply mends to files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from delegit.diff.patch import Patch
from delegit.formats.model import Document
from delegit.formats.registry import read
from delegit.gate import SIGNS, File, Policy, Report, Tree
from delegit.repair.certainty import require_certain
from delegit.repair.edit import TreeEdit
from delegit.repair.faults import without
from delegit.repair.lines import reverted
from delegit.repair.mends import Alteration, Extra, FileFault, Loss, Mend, Obstacle, Unclear
from delegit.repair.planning import advance, damage_in
from delegit.repair.saving import saved
from delegit.repair.splicing import edits_for, spliced
from delegit.repair.verifying import verify

_NOT_TEXT = "damaged a file that cannot be written back as text"


class Mended(NamedTuple):
    files: dict[str, File | None]  # to write, or to delete where None
    blocked: list[Mend]  # each with its obstacle


def repair(
    before: Tree, after: Tree, report: Report, policy: Policy | None = None, instruction: str = ""
) -> dict[str, File | None] | None:
    """The files of a refused result that have to change so that only its damage is undone. Judge them again.

    None unless every error is certainly unrequested, and the right result is certain too.
    """
    try:
        return certain_repair(before, after, report, policy or Policy(), instruction)
    except Unclear:
        return None


def certain_repair(
    before: Tree, after: Tree, report: Report, policy: Policy, instruction: str
) -> dict[str, File | None]:
    """Like `repair`, but raises Unclear with what the step did that leaves it in doubt."""
    errors = damage_in(report)
    warnings = [finding for finding in report.findings if finding.severity != "error"]
    undone = errors + warnings * any(error.kind == "retention" for error in errors)
    if len(errors) < len(report.errors) or not all(finding.certain for finding in undone):
        raise Unclear("made a change that may have been asked for")
    result = {path: file if isinstance(file, File) else File(file) for path, file in after.items()}
    step = TreeEdit("the edit", before, after, policy, errors, instruction)
    mends = advance(step)
    guessed = {mend.path for mend in mends if isinstance(mend, Loss) and mend.is_guessed}
    signs = {error.path for error in errors if error.path and error.kind in SIGNS}
    exact = by_lines(step, signs - {mend.path for mend in mends if mend.is_dated})
    if guessed - exact.keys():
        raise Unclear("left the order of the lost and the new definitions open")
    deleted = {mend.path for mend in mends if isinstance(mend, FileFault) and mend.new is None}
    if deleted and (step.was.keys() ^ step.now.keys()) - deleted:
        raise Unclear("deleted a file whose content may have been meant for another")
    left = [mend for mend in mends if isinstance(mend, FileFault) or mend.path not in exact]
    changed, blocked = apply(result | exact, left, policy)
    if blocked or not (files := exact | changed):
        raise Unclear(next((m.obstacle.reason for m in blocked if m.obstacle), "did no damage that has a place"))
    repaired = {path: file for path, file in (result | files).items() if file is not None}
    require_certain(step, TreeEdit("the repair", before, repaired, policy, instruction=instruction))
    return files


def by_lines(step: TreeEdit, paths: Collection[str]) -> dict[str, File]:
    """Placeholders, cuts and fences take no heed of units, so there whole lines are taken back where that is enough."""
    patches: dict[str, list[Patch]] = defaultdict(list)
    for patch in (patch for error in step.errors for patch in error.patches):
        for path in {patch.base_path, patch.path} - {None}:
            patches[path or ""].append(patch)
    files = {}
    for path in paths:
        file, group = step.now.get(path), patches[path]
        if not (file and file.new and file.before and file.after):
            continue
        stays = all({patch.base_path, patch.path} <= {path, None} for patch in group)
        if group and stays and (text := reverted(file.before, file.after, group)) is not None:
            with suppress(Unclear):
                files[path] = _written(file.after, file.new, text)
    return files


def _written(doc: Document, file: File, text: str) -> File:
    """Bytes that could not be decoded are not in the text, so it can be saved only if none of them has to stay."""
    is_cured = "\ufffd" in doc.text and "\ufffd" not in text
    if doc.extracted or not (is_cured or saved(doc.text, doc.storage, file.data) == file.data):
        raise Unclear(_NOT_TEXT)
    return replace(file, data=saved(text, doc.storage, file.data))


def apply(files: Mapping[str, File], mends: Sequence[Mend], policy: Policy) -> Mended:
    """`files` holds each path that a mend names, if it exists. Give the mends for older damage first."""
    by_path: dict[str, list[Mend]] = defaultdict(list)
    blocked: list[Mend] = []
    stuck = {
        id(mend.finding): mend.obstacle for mend in mends if mend.obstacle
    }  # a fault is undone whole or not at all
    for mend in mends:
        mend = replace(mend, obstacle=stuck.get(id(mend.finding)))
        if mend.buried and not mend.obstacle:
            mend = replace(
                mend, obstacle=Obstacle(mend.buried[0], "lost the text around it, which has to come back first")
            )
        (blocked if mend.obstacle else by_path[mend.path]).append(mend)
    changed: dict[str, File | None] = {}
    for path, group in by_path.items():
        file = files.get(path)
        try:
            if in_text := [mend for mend in group if not isinstance(mend, FileFault)]:
                file = _mended(path, file, in_text, policy)
            for fault in reversed([mend for mend in group if isinstance(mend, FileFault)]):
                file = without(fault, file)
        except Unclear as unclear:
            blocked += [replace(mend, obstacle=Obstacle(mend.origin, str(unclear))) for mend in group]
            continue
        if file != files.get(path):
            changed[path] = file
    return Mended(changed, blocked)


def _mended(path: str, file: File | None, mends: list[Loss | Alteration | Extra], policy: Policy) -> File:
    rule = policy.rule_for(path)

    def parsed(data: bytes, like: Document | None = None) -> Document | None:
        return read(path, data, format=rule.format, record=rule.record, like=like)

    doc = parsed(file.data) if file and not file.unread else None
    if file is None or doc is None:
        raise Unclear(_NOT_TEXT)
    edits = edits_for(doc, mends)
    file = _written(doc, file, spliced(doc.text, edits))
    if (result := parsed(file.data, doc)) is None:
        raise Unclear(_NOT_TEXT)
    verify(doc, result, edits, mends)
    return file
