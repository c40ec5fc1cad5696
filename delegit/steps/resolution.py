"""Judge a merge by what its resolution did, and not by the commits that it brings in."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from delegit.gate import SIGNS, File, Finding, Report
from delegit.git import Commit, Repo
from delegit.git.files import Files, load
from delegit.git.merging import Conflict, merge_texts, renames
from delegit.git.objects import Change
from delegit.review.reviewer import joint_review

Entry = tuple[str, int] | None  # a blob and its mode
Pieces = Sequence[bytes | Conflict]

_ALIKE = 85  # how alike, out of 100, a text is to the one it was made from


class Comparison(NamedTuple):
    before: Files
    after: Files
    report: Report


class _Versions(NamedTuple):
    ours: Entry
    others: list[tuple[Entry, Entry]]  # for each further parent that changed the file: its base and its own version


def resolution(repo: Repo, merge: Commit, judge: Callable[[Files, Files], Report]) -> list[Comparison]:
    """The merge against what git would have made alone: once for each side, where there were conflicts."""
    after: Files = {}
    sides: tuple[Files, Files] = {}, {}
    conflicted: dict[str, Pieces] = {}
    for path, (versions, result) in _touched(repo, merge).items():
        expected = _merged(repo, versions)
        if expected in (result, []):
            continue
        if result is not None:
            after[path] = load(repo, *result)
        if isinstance(expected, tuple):
            sides[0][path] = load(repo, *expected)
        elif expected is not None:
            mode = (result or versions.ours or ("", 0))[1]
            sides[0][path] = File(_taking(expected, 0), mode)
            if len(expected) > 1:
                conflicted[path] = expected
                sides[1][path] = File(_taking(expected, 1), mode)
    comparisons = []
    for side, before in enumerate(sides[: 2 if conflicted else 1]):
        seen = {path: file for path, file in after.items() if not side or path in conflicted}
        report = judge(before, seen)
        findings = tuple(f for f in report.findings if _is_damage(f, side, conflicted, after))
        comparisons.append(Comparison(before, seen, _narrowed(report, findings)))
    return comparisons


def combined(comparisons: Sequence[Comparison]) -> Report:
    """One report for a merge: the scores of its worse side, and the findings of both."""
    findings = [finding for comparison in comparisons for finding in comparison.report.findings]
    worse = min((comparison.report for comparison in comparisons), key=lambda report: report.retention)
    findings.sort(key=lambda finding: finding.severity != "error")
    unproven = tuple(dict.fromkeys(change for comparison in comparisons for change in comparison.report.open))
    proven, review = all(c.report.proven for c in comparisons), joint_review([c.report for c in comparisons])
    return replace(worse, findings=tuple(findings), open=unproven, proven=proven, review=review)


def _entries(change: Change) -> tuple[Entry, Entry]:
    return (change.old, change.old_mode) if change.old else None, (change.new, change.new_mode) if change.new else None


def _touched(repo: Repo, merge: Commit) -> dict[str, tuple[_Versions, Entry]]:
    """Each path that the merge changed or should have changed: its versions in the parents, and in the merge."""
    first = merge.parents[0]
    landed = {change.path: _entries(change) for change in repo.changes(first, merge.id)}
    ours = {path: old for path, (old, _) in landed.items()}
    others: dict[str, list[tuple[Entry, Entry]]] = defaultdict(list)
    reshaped: set[str] = set()
    for parent in merge.parents[1:]:
        base = repo.merge_base(first, parent)
        mine, theirs = ({c.path: _entries(c) for c in repo.changes(base, tip)} for tip in (first, parent))
        for path, (old, _) in theirs.items():
            ours.setdefault(path, mine[path][1] if path in mine else old)
        for tip, deleting, editing in ((first, mine, theirs), (parent, theirs, mine)):
            gone = [path for path, (_, new) in deleting.items() if new is None and editing.get(path, (None, None))[1]]
            moved = renames(repo, base, tip) if gone else {}
            for path in gone:
                reshaped.add(path)
                if path not in moved:  # split or converted: the other side's edits were carried over by hand
                    reshaped.update(name for name, (old, _) in deleting.items() if old is None)
                else:
                    old, edited = editing[path]
                    ours.setdefault(moved[path], deleting[moved[path]][1])
                    others[moved[path]].append((old, edited))
        for path, versions in theirs.items():
            others[path].insert(0, versions)
    return {
        path: (_Versions(entry, others[path]), landed[path][1] if path in landed else entry)
        for path, entry in ours.items()
        if path not in reshaped
    }


def _merged(repo: Repo, versions: _Versions) -> Entry | list[bytes | Conflict]:
    """What git makes of a file: an entry, or pieces of text. No pieces where the choice was between whole files."""
    entry, pieces = versions.ours, None
    for base, theirs in versions.others:
        if pieces is None and entry in (base, theirs):
            entry = theirs
            continue
        if entry is None or theirs is None:
            return []
        files = [load(repo, *version) if version else File(b"") for version in (entry, base, theirs)]
        ours = _taking(pieces, 0) if pieces else files[0].data
        if any(file.unread for file in files) or not (pieces := merge_texts(repo, ours, files[1].data, files[2].data)):
            return []
    return pieces or entry


def _choice(piece: bytes | Conflict, side: int) -> bytes:
    """Where both sides only added, both additions are expected."""
    if not isinstance(piece, Conflict):
        return piece
    return (piece.theirs if side else piece.ours) if piece.base else piece.ours + piece.theirs


def _taking(pieces: Pieces, side: int) -> bytes:
    return b"".join(_choice(piece, side) for piece in pieces)


def _conflict_at(pieces: Pieces, side: int, line: int) -> Conflict | None:
    for piece in pieces:
        line -= _choice(piece, side).count(b"\n")
        if line <= 0:
            return piece if isinstance(piece, Conflict) else None
    return None


def _is_damage(finding: Finding, side: int, conflicted: dict[str, Pieces], after: Files) -> bool:
    """Choosing between two edits of the same thing is a merge's job. Dropping what only one side did is not."""
    if finding.kind == "invented":  # a resolution may write what it needs, and put back what a side lost
        return False
    pieces = conflicted.get(finding.base_path or finding.path or "", ())
    conflict = _conflict_at(pieces, side, finding.base_line) if finding.base_line else None
    if conflict is None:
        return side == 0 and not (pieces and finding.kind == "retention")
    if finding.kind == "lost":
        return _is_dropped(finding, side, conflict)
    if finding.kind == "altered" and finding.path in after and finding.line:
        return after[finding.path].data.split(b"\n")[finding.line - 1] in conflict.base.split(b"\n")
    return side == 0 and finding.kind in SIGNS


def _is_dropped(loss: Finding, side: int, conflict: Conflict) -> bool:
    """Whether lost content had no rival: the other side neither removed it nor wrote its own version of it."""
    from rapidfuzz.fuzz import partial_ratio

    ours, base, theirs = (text.decode(errors="replace").replace("\r", "") for text in conflict)
    text, name = loss.before or "", (loss.unit or "").partition(" ")[2]
    if base:
        return side == 0 if text in (ours if side else theirs) else partial_ratio(text, base) < _ALIKE
    is_named_twice = bool(name) and all(re.search(rf"\b{re.escape(name)}\b", added) for added in (ours, theirs))
    return (
        side == 0
        and not is_named_twice
        and (bool(name) or min(partial_ratio(text, t) for t in (ours, theirs)) < _ALIKE)
    )


def _narrowed(report: Report, findings: tuple[Finding, ...]) -> Report:
    """A choice between two sides loses nothing, so only files with findings keep their scores."""
    named = {path for finding in findings for path in (finding.path, finding.base_path) if path}
    files = tuple(
        file if {file.path, file.base_path} & named else replace(file, retention=1.0, unexplained=0, eroded=0)
        for file in report.files
    )
    return replace(report, files=files, findings=findings, retention=report.retention if findings else 1.0)
