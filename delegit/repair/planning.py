"""Turn the findings on a step into mends."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from delegit.diff.nodes import Node
from delegit.diff.patch import Patch
from delegit.gate import Finding, Report
from delegit.repair.edit import TreeEdit
from delegit.repair.faults import STORAGE_KINDS, WHOLE_FILE_KINDS
from delegit.repair.mends import Alteration, Extra, FileFault, Loss, Mend, depth, units_in
from delegit.repair.rebase import Rebaser

_OF_THE_FILE = (*STORAGE_KINDS, *WHOLE_FILE_KINDS, "mode")


def damage_in(report: Report) -> list[Finding]:
    """The errors. A file that fell under its floor did so by its warnings, so that error takes their patches."""
    return [
        replace(
            error,
            patches=tuple(
                p for f in report.findings if f.severity == "warning" and _same_file(f, error) for p in f.patches
            ),
        )
        if error.kind == "retention" and not error.patches
        else error
        for error in report.errors
        if error.kind not in ("unchecked", "settings")
    ]


def _same_file(one: Finding, other: Finding) -> bool:
    return bool({one.path, one.base_path} & {other.path, other.base_path} - {None})


def advance(step: TreeEdit, earlier: Sequence[Mend] = ()) -> list[Mend]:
    """All mends that a step's result needs: earlier ones that are still due, and those for its own damage."""
    carrier = Rebaser(step)
    losses: list[Mend] = []
    others: list[Mend] = []
    for mend in _planned(step, step.errors):
        (losses if isinstance(mend, Loss) else others).append(mend)
    mends = carrier.carry([*earlier, *losses], others)
    healing = {id(error) for error in step.errors if carrier.is_healing(error)}
    return [mend for mend in mends if id(mend.finding) not in healing]


def _planned(step: TreeEdit, errors: Sequence[Finding]) -> Iterator[Mend]:
    """Losses stand in the base, to be carried through the step like any other; the rest stand in the result."""
    whole = [error for error in errors if error.kind in WHOLE_FILE_KINDS]
    placed = [error for error in errors if error.patches]
    seen: set[Patch] = set()
    for error in errors:
        if error.kind in WHOLE_FILE_KINDS or (not error.patches and error.kind in _OF_THE_FILE):
            yield from _file_fault(step, error)
        elif any(_same_file(error, other) for other in whole):
            continue
        elif error.patches:
            patches = [p for p in dict.fromkeys(_before_children(step, p) for p in error.patches) if p not in seen]
            seen.update(patches)
            yield from _from_patches(step, error, patches)
        elif not any(_same_file(error, other) for other in placed):  # otherwise it follows from those
            yield from _file_fault(step, error)


def _before_children(step: TreeEdit, patch: Patch) -> Patch:
    """A lost heading or opening line belongs just before what it led, wherever that stands now."""
    old = step.old_roots.get(patch.base_path or "")
    if old is None or patch.whole or patch.start < patch.end:
        return patch
    node = old.at(patch.base_start)
    leads = node.unit.children and (node.unit.start, node.unit.children[0].start) == patch[1:3]
    twin = step.twin(node.child(node.unit.children[0])) if leads and step.twin(node) is None else None
    return patch._replace(path=twin.doc.path, start=twin.unit.start, end=twin.unit.start) if twin else patch


def _file_fault(step: TreeEdit, finding: Finding) -> Iterator[Mend]:
    was, now = step.was.get(finding.base_path or finding.path or ""), step.now.get(finding.path or "")
    if file := now or was:
        old, new = was.old if was else None, now.new if now else None
        if old is None and finding.kind in STORAGE_KINDS:  # a new file is held to the one that it was made from
            suffix = file.name.rpartition(".")[2]
            old = next((f.old for f in step.was.values() if f.before and f.name.endswith(suffix)), None)
        yield FileFault(finding=finding, origin=step.name, path=file.name, old=old, new=new)
    if was and now and was.base_path != now.path and finding.kind in WHOLE_FILE_KINDS:
        yield FileFault(finding=finding, origin=step.name, path=now.name, old=None, new=was.old)


def _from_patches(step: TreeEdit, finding: Finding, patches: Iterable[Patch]) -> Iterator[Mend]:
    deleted = set()
    for patch in patches:
        old, new = step.old_roots.get(patch.base_path or ""), step.new_roots.get(patch.path or "")
        file = step.was.get(patch.base_path or "")
        if file and file.path is None and file.name not in deleted and (old is None or _is_all_gone(step, old)):
            deleted.add(file.name)
            yield FileFault(finding=finding, origin=step.name, path=file.name, old=file.old, new=None)
        if patch.base_path in deleted:
            continue
        lost = list(units_in(old, patch.base_start, patch.base_end)) if old else []
        if patch.whole and (not old or _cover(old, lost, patch.base_start, patch.base_end)):
            for node in lost:
                yield _loss(step, finding, node)
            if new and patch.end > patch.start:
                extras = list(units_in(new, patch.start, patch.end))
                spans = [node.span for node in extras] if _cover(new, extras, patch.start, patch.end) else [patch[4:6]]
                for start, end in spans:
                    yield Extra(finding=finding, origin=step.name, path=new.doc.path, start=start, end=end)
        elif new:
            source, was = (old.doc, (patch.base_start, patch.base_end)) if old else (new.doc, (0, 0))
            yield Alteration(
                finding=finding,
                origin=step.name,
                path=new.doc.path,
                start=patch.start,
                end=patch.end,
                source=source,
                was=was,
            )
        else:
            yield from _file_fault(step, finding)


def _is_all_gone(step: TreeEdit, root: Node) -> bool:
    return not any(unit in step.alignment.partner for unit in root.unit.walk())


def _cover(root: Node, nodes: Sequence[Node], start: int, end: int) -> bool:
    """Whether some units are all the content of a span."""
    edges = [start, *(edge for node in nodes for edge in node.span), end]
    return not any(root.doc.content[a:b].strip(" \t\n,") for a, b in zip(edges[::2], edges[1::2], strict=True))


def _loss(step: TreeEdit, finding: Finding, node: Node) -> Loss:
    at = node.unit.start
    return Loss(
        finding=finding,
        origin=step.name,
        path=node.doc.path,
        start=at,
        end=at,
        rank=sys.maxsize,
        lost=node,
        source=node,
        depth=depth(node) - 1,
        leads=True,
    )
