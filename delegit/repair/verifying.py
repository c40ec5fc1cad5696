"""Read a mended file again, and check that nothing changed but the mended units."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role, Span, Unit
from delegit.repair.mends import Alteration, Extra, Loss, Unclear, depth, gap, indent, position
from delegit.repair.splicing import Edit

_STRAYED = "left a file in which undoing the damage would give other content a new parent"
_MISPLACED = "changed the nesting or layout around it, so it no longer fits there"


class _Offsets:
    """Where the text that some edits leave alone ends up."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self._edits = edits
        self._shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]

    def moved(self, offset: int) -> int | None:
        """For the character at an offset. None if it was replaced."""
        at = bisect_right(self._edits, offset, key=lambda edit: edit.end)
        return None if at < len(self._edits) and self._edits[at].start <= offset else offset + self._shifts[at]

    def touch(self, unit: Unit) -> bool:
        at = bisect_left(self._edits, unit.start, key=lambda edit: edit.end)
        return at < len(self._edits) and self._edits[at].start <= unit.end

    def written(self) -> Iterator[Span]:
        for edit, shift in zip(self._edits, self._shifts, strict=False):
            yield edit.start + shift, edit.start + shift + len(edit.text)


def verify(doc: Document, result: Document, edits: Sequence[Edit], mends: Sequence[Loss | Alteration | Extra]) -> None:
    """Raises Unclear if a unit that stayed has another parent now, or one that came back is not where it belongs."""
    if len(result.errors) > len(doc.errors):
        raise Unclear("left a file whose syntax would break if the damage alone were undone")
    if doc.errors or doc.fallback or result.fallback:  # its units say nothing of its structure
        return
    offsets, old, new = _Offsets(edits), Node(doc, doc.root), Node(result, result.root)
    # A heading or an opening line that comes back takes in what it led, and one that goes lets go of it.
    leaders = {_leader(mend) for mend in mends if not isinstance(mend, Extra)} - {None}
    for node in _kept(old, offsets):
        assert node.parent is not None
        now = _unit_at(new, offsets.moved(node.unit.start), node.unit.kind)
        if now is None or now.parent is None:  # it has become one with its neighbour, as lines of a paragraph do
            continue
        is_led = any((up.unit.kind, up.unit.name) in leaders for up in now.parent.lineage())
        if not is_led and not _is_same_parent(node.parent, now.parent, offsets):
            raise Unclear(_STRAYED)
    _verify_losses([mend for mend in mends if isinstance(mend, Loss)], old, new, offsets, is_led=bool(leaders))


def _leader(mend: Loss | Alteration) -> tuple[str, str | None] | None:
    if isinstance(mend, Loss):
        return None
    start, end = mend.was
    start = end - len(mend.right.lstrip())
    unit = Node(mend.source, mend.source.root).at(start).unit
    return (unit.kind, unit.name) if unit.children and unit.start == start < end < unit.end else None


def _kept(parent: Node, offsets: _Offsets) -> Iterator[Node]:
    """The units whose first character stays, but for those inside a unit that no edit is near."""
    for unit in parent.unit.children:
        if unit.role is not Role.COMMENT and offsets.moved(unit.start) is not None:
            yield parent.child(unit)
        if unit.children and offsets.touch(unit):
            yield from _kept(parent.child(unit), offsets)


def _unit_at(root: Node, start: int | None, kind: str) -> Node | None:
    """The outermost unit of a kind that starts at an offset."""
    around = () if start is None else root.at(start).lineage()
    return next((n for n in reversed([*around]) if n.parent and (n.unit.start, n.unit.kind) == (start, kind)), None)


def _is_same_parent(was: Node, now: Node, offsets: _Offsets) -> bool:
    if was.parent is None or now.parent is None:
        return was.parent is now.parent or offsets.moved(was.unit.start) is None
    start = offsets.moved(was.unit.start)
    is_bare = was.unit.start == was.unit.children[0].start if was.unit.children else False  # as a list is
    return start is None or start == now.unit.start or (is_bare and was.unit.kind == now.unit.kind)


def _verify_losses(losses: Sequence[Loss], old: Node, new: Node, offsets: _Offsets, *, is_led: bool) -> None:
    places: dict[str, list[Node]] = {}
    for start, end in offsets.written() if losses else ():
        for node in _starting_in(new, start, end):
            places.setdefault(node.text, []).append(node)
    for loss in losses:
        home = gap(old, loss)[0]
        found = places.get(loss.lost.text, [])
        # In prose, a unit may become one with its neighbour, or fall to a heading that came back with it.
        is_nested = loss.lost.role is not Role.COMMENT and (home.doc.family != "prose" or bool(found and not is_led))
        is_home = any(node.parent and _is_same_parent(home, node.parent, offsets) for node in found)
        if is_nested and not (is_home and depth(home) == loss.depth):
            raise Unclear(_MISPLACED)
        if found and _is_aligned(loss.lost) and not any(map(_is_aligned, found)):
            raise Unclear(_MISPLACED)


def _starting_in(parent: Node, start: int, end: int) -> Iterator[Node]:
    children = parent.unit.children
    for index in range(bisect_right(children, start, key=lambda unit: unit.end), len(children)):
        if (unit := children[index]).start >= end:
            return
        if unit.start >= start:
            yield parent.child(unit)
        yield from _starting_in(parent.child(unit), start, end)


def _is_aligned(node: Node) -> bool:
    """Whether it is indented like the siblings beside it."""
    assert node.parent is not None
    at = position(node)
    near = (node.parent.child(unit) for unit in node.parent.unit.children[max(0, at - 1) : at + 2])
    return all(a == b for a, b in pairwise(indent(each) for each in near if each.role is node.role))
