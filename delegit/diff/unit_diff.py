"""Turn an alignment into changes."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.diff.alignment import Alignment
from delegit.diff.changes import Change, Kind
from delegit.diff.hunks import hunks, in_place
from delegit.diff.match import is_flat
from delegit.diff.nodes import Node
from delegit.diff.sequences import longest_rising
from delegit.diff.tables import cells_of
from delegit.formats.model import Document, Role, Unit

_ROWS = 50  # that are looked at to tell whether a column moved with its header


def differences(alignment: Alignment) -> list[Change]:
    """Every change, in the order of the files and of the places in them."""
    changes: list[Change] = []
    for old, new in alignment.pairs:
        changes += in_place(old, new) if _is_relabelled(alignment, old, new) else hunks(old, new)
        if not is_flat(old, new):
            changes += _unmatched_children(alignment, old, new, is_base=True)
            changes += _unmatched_children(alignment, new, new, is_base=False)
            changes += _reordered(alignment, old, new)
    for is_base, roots in ((True, alignment.old_roots), (False, alignment.new_roots)):
        for root in roots:
            if root.unit not in alignment.partner:
                changes += _unmatched(alignment, root, root.unit, None, 0, is_base=is_base)
    changes.sort(key=lambda change: (change.doc.path, (change.old_span if change.before else change.new_span)[0]))
    return changes


def _is_relabelled(alignment: Alignment, old: Node, new: Node) -> bool:
    """Whether a table's headers changed places over rows that did not."""
    was, now = old.unit.table, new.unit.table
    if old.role is not Role.HEADER or not (was and now and old.parent) or sorted(was.columns) != sorted(now.columns):
        return False
    traded = [index for index, (a, b) in enumerate(zip(was.columns, now.columns, strict=True)) if a != b]
    for row in old.parent.unit.children[1:_ROWS] if traded else ():
        if row.table and (after := alignment.counterpart(row)):
            cells = cells_of(old.doc, row)
            if cells == cells_of(after.doc, after.unit) and len({*(cells[i] for i in traded if i < len(cells))}) > 1:
                return True
    return False


def _unmatched_children(alignment: Alignment, parent: Node, home: Node | None, *, is_base: bool) -> Iterator[Change]:
    """`home` is the parent's counterpart in the result. A lost child belongs after its last surviving neighbour."""
    children = parent.unit.children
    site, at = (home or parent).unit, 0
    place: Document | None = None
    for run in alignment.unmatched_runs(parent.unit):
        if run[0]:
            neighbour = alignment.counterpart(children[run[0] - 1]) if is_base else parent.child(children[run[0] - 1])
            assert neighbour is not None
            site, place, at = neighbour.unit, neighbour.doc, neighbour.unit.end
        elif home is not None:
            place, at = home.doc, home.unit.children[0].start if home.unit.children else _inner_start(parent, home)
        for index in run:
            yield from _unmatched(alignment, parent.child(children[index]), site, place, at, is_base=is_base)


def _inner_start(old: Node, new: Node) -> int:
    """Where a first child belongs in a unit that has none left: after the text that preceded it."""
    return min(new.unit.end, new.unit.start + old.unit.children[0].start - old.unit.start)


def _unmatched(
    alignment: Alignment, node: Node, site: Unit, place: Document | None, at: int, *, is_base: bool
) -> Iterator[Change]:
    """One change for a unit of which nothing was matched; else one for its own text, and its children's."""
    whole = not any(unit in alignment.partner for unit in node.unit.walk())
    whole = whole and not (node.parent is None and is_base and _is_a_part(alignment, node))
    spans = [node.span] if whole else node.unit.own_spans()
    if any(node.doc.content[start:end].strip() for start, end in spans):
        if is_base:
            yield Change(Kind.LOST, node, None, site, spans[0], (at, at), place, whole=whole)
        else:
            yield Change(Kind.ADDED, None, node, site, (0, 0), spans[0], node.doc, whole=whole)
    if not whole:
        yield from _unmatched_children(alignment, node, None, is_base=is_base)


def _is_a_part(alignment: Alignment, root: Node) -> bool:
    """Whether a file that went opens like another that was merged, so that its own entries should have come along."""
    opening = root.doc.text.partition("\n")[0]
    paths = {new.doc.path for new in alignment.new_roots}
    if len(alignment.old_roots) > 50 or root.doc.family != "data" or len(opening) < 4:
        return False
    merged = (
        other for other in alignment.old_roots if other.doc.path not in paths and other.doc.text.startswith(opening)
    )
    return any(unit in alignment.partner for other in merged for unit in other.unit.children)


def _reordered(alignment: Alignment, old: Node, new: Node) -> Iterator[Change]:
    """Children that changed their order where order counts, or that left for another entry which was there before."""
    if not old.unit.children:
        return
    partner, parent = alignment.partner, alignment.parent
    strayed = []
    for unit in (old.unit.children[index] for index in alignment.unsettled(old.unit)):
        home = parent.get(partner[unit]) if unit in partner else None
        if home and home is not new and home.unit in partner and _is_a_move(alignment, old.child(unit), home):
            strayed.append(unit)
    is_array = old.unit.children[0].kind == "item" or (old.unit.kind == "key" and old.role is Role.GROUP)
    if is_array or (old.doc.ordered and old.doc.format == new.doc.format):
        ordered = (unit for unit in old.unit.children if unit in partner and _order_counts(old.doc, unit))
        stayed = [unit for unit in ordered if parent.get(partner[unit]) is new]
        in_order = set(longest_rising([partner[unit].start for unit in stayed]))
        strayed += [unit for index, unit in enumerate(stayed) if index not in in_order]
    moved, at = set(strayed), new.unit.children[0].start if new.unit.children else new.unit.end
    for unit in old.unit.children if moved else ():
        if unit in moved and (after := alignment.counterpart(unit)):
            node = old.child(unit)
            yield Change(Kind.MOVED, node, after, after.unit, node.span, after.span, after.doc, at, whole=True)
        elif unit in partner and parent.get(partner[unit]) is new:
            at = partner[unit].end


def _order_counts(doc: Document, unit: Unit) -> bool:
    if doc.family == "code":
        return unit.kind == "statement"
    return unit.role not in (Role.COMMENT, Role.HEADER) and unit.kind != "key"


def _is_a_move(alignment: Alignment, node: Node, home: Node) -> bool:
    """Changing files, or levels because a heading came or went, is no move within a document."""
    assert node.parent is not None
    was = alignment.counterpart(home.unit)
    related = was is None or was in node.lineage() or node.parent in was.lineage()
    is_nested = node.unit.kind in ("key", "item") and was is not None
    return node.doc.path == home.doc.path and (is_nested or not related) and node.role is not Role.COMMENT
