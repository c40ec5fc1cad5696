"""Take back the changes that a person chose. Unlike a repair, this need not be certain that they were unrequested."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from delegit.gate import File, Finding, Policy
from delegit.repair.applying import apply, by_lines
from delegit.repair.edit import TreeEdit
from delegit.repair.mends import FileFault, Mend, Unclear
from delegit.repair.planning import advance

OPEN = "open"
"""The kind of a finding that stands for an open change."""


def reverted_files(
    before: Mapping[str, File],
    after: Mapping[str, File],
    chosen: Sequence[Finding],
    others: Sequence[Finding],
    policy: Policy,
    *,
    is_reordered: bool,
) -> dict[str, File | None]:
    """The files to write, or to delete where None. `others` stay as they are. Raises Unclear.

    Whole lines go back byte for byte where they hold nothing else. After a sort or a split that is the wrong place, so
    there units go where the step would have put them.
    """
    stay = {path for finding in others for path in (finding.path, finding.base_path)}
    files: dict[str, File | None] = {}
    placed = []
    for finding in chosen:
        is_new = finding.path not in before and not finding.base_path and finding.path not in stay
        if finding.path and is_new and finding.kind == OPEN and before.keys() <= after.keys() and not is_reordered:
            files[finding.path] = None
        elif finding.kind in (OPEN, "settings") and not finding.patches:
            files |= _whole_file(finding, before, after, stay)
        else:
            placed.append(finding)
    step = TreeEdit("the edit", before, after, policy, placed := [f for f in placed if f.path not in files])
    mends = advance(step)
    paths = {finding.path for finding in placed if finding.path and (not is_reordered or finding.kind == OPEN)}
    exact = by_lines(step, paths - {mend.path for mend in mends if mend.is_dated and mend.finding.kind != OPEN})
    left = [mend for mend in mends if isinstance(mend, FileFault) or mend.path not in exact]
    changed, blocked = apply({**after, **exact}, left, policy)
    for mend in blocked:
        raise Unclear(mend.obstacle.reason if mend.obstacle else "left its place in doubt")
    files |= exact | changed
    for finding in chosen:
        if files.keys().isdisjoint({finding.path, finding.base_path, *_homes(finding, mends)}):
            raise Unclear(f"changed nothing in {finding.path or finding.base_path} that can be taken back alone")
    return files


def _homes(finding: Finding, mends: Sequence[Mend]) -> list[str]:
    return [mend.path for mend in mends if mend.finding is finding]


def _whole_file(
    change: Finding, before: Mapping[str, File], after: Mapping[str, File], stay: set[str | None]
) -> dict[str, File | None]:
    """For a file that was not compared, that holds settings, or whose mode changed."""
    if change.before or change.after or change.line or change.base_line:
        raise Unclear("carried this text to another place or format, and that has no way back")
    old, new = before.get(change.base_path or ""), after.get(change.path or "")
    if old and old.unread:
        raise Unclear(f"cannot be undone, since {old.unread}")
    if old and new and change.path and old.mode != new.mode and change.message == "its mode changed":
        return {change.path: replace(new, mode=old.mode)}
    if stay & {change.path, change.base_path} - {None}:
        raise Unclear("changed the file as a whole, and another change to it is to stay")
    return {path: file for path, file in ((change.path, None), (change.base_path, old)) if path}
