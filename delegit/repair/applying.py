"""Apply mends to files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from delegit.formats.model import Document
from delegit.formats.registry import read
from delegit.gate import File, Patch, Policy, Report, Tree
from delegit.gate.report import SIGNS
from delegit.repair.faults import without
from delegit.repair.lines import reverted
from delegit.repair.mends import Alteration, Extra, FileFault, Loss, Mend, Obstacle, Unclear
from delegit.repair.planning import advance, damage_in
from delegit.repair.saving import saved
from delegit.repair.splicing import spliced
from delegit.repair.step import Step

_NOT_TEXT = "damaged a file that cannot be written back as text"


class Mended(NamedTuple):
    files: dict[str, File | None]  # to write, or to delete where None
    blocked: list[Mend]  # each with its obstacle


def repair(before: Tree, after: Tree, report: Report, policy: Policy | None = None) -> dict[str, File | None] | None:
    """The files of a refused result that have to change so that only its damage is undone. Judge them again.

    None where the damage cannot be separated from the edit.
    """
    policy, errors = policy or Policy(), damage_in(report)
    if not errors or len(errors) < len(report.errors):
        return None
    result = {path: file if isinstance(file, File) else File(file) for path, file in after.items()}
    step = Step("the edit", before, after, policy, errors)
    mends = advance(step)
    exact = _by_lines(step, {mend.path for mend in mends if mend.is_dated})
    is_reshaped = any(file.old is None for file in step.now.values())
    if is_reshaped and any(isinstance(mend, FileFault) and mend.new is None for mend in mends):
        return None  # the content of the deleted file may have been meant for a new one
    left = [mend for mend in mends if isinstance(mend, FileFault) or mend.path not in exact]
    files, blocked = apply(result | exact, left, policy)
    return None if blocked else exact | files or None


def _by_lines(step: Step, dated: Collection[str]) -> dict[str, File]:
    """Placeholders, cuts and fences take no heed of units, so there whole lines are taken back where that is enough."""
    patches: dict[str, list[Patch]] = defaultdict(list)
    for patch in (patch for error in step.errors for patch in error.patches):
        for path in {patch.base_path, patch.path} - {None}:
            patches[path or ""].append(patch)
    files = {}
    for path in {error.path for error in step.errors if error.path and error.kind in SIGNS}.difference(dated):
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
    file = _written(doc, file, spliced(doc, mends))
    result = parsed(file.data, doc)
    if result is None or (result.errors and not doc.errors):
        raise Unclear("left a file whose syntax would break if the damage alone were undone")
    return file
