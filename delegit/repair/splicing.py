"""Apply mends to one text, with the separators that its units need: line ends, blank lines, commas."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role, Span
from delegit.repair.mends import Alteration, Extra, Loss, gap, holder, position

_SEPARATORS = " \t\n,"


class _Side(NamedTuple):
    """What is on one side of a unit, or of the place for one."""

    space: str
    sibling: bool  # whether a sibling comes next, and not a bracket, a heading or the end of the file
    text: str  # a little of what comes next, to know it again


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edits_for(doc: Document, mends: Sequence[Loss | Alteration | Extra]) -> list[Edit]:
    """In order, and apart. Of two mends for the same text, the one listed first wins."""
    root = Node(doc, doc.root)
    edits: list[Edit] = []
    for mend in mends:
        if isinstance(mend, Alteration):
            at = bisect_right(edits, (mend.start, mend.end), key=lambda edit: edit[:2])
            if not any(start < mend.end and mend.start < end for start, end, _ in edits[max(0, at - 1) : at + 1]):
                edits.insert(at, Edit(mend.start, mend.end, mend.right))
    units = sorted((m for m in mends if not isinstance(m, Alteration)), key=lambda mend: (mend.start, mend.rank))
    edits += [Edit(*_rewritten(root, cluster)) for cluster in _clusters(doc.text, units)]
    apart: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if edit.end >= (at := apart[-1].end if apart else 0):
            apart.append(edit._replace(start=max(edit.start, at)))
    return apart


def spliced(text: str, edits: Sequence[Edit]) -> str:
    parts, at = [], 0
    for edit in edits:
        parts += [text[at : edit.start], edit.text]
        at = edit.end
    return "".join([*parts, text[at:]])


def _clusters(text: str, mends: Sequence[Loss | Extra]) -> Iterator[list[Loss | Extra]]:
    """Mends with nothing but separators between them share those, so they are applied as one."""
    cluster: list[Loss | Extra] = []
    end = 0
    for mend in mends:
        if cluster and text[end : mend.start].strip(_SEPARATORS):
            yield cluster
            cluster = []
        cluster.append(mend)
        end = max(end, mend.end)
    if cluster:
        yield cluster


def _sides(parent: Node, start: int, end: int) -> tuple[_Side, _Side]:
    text, children = parent.doc.text, parent.unit.children
    before, after = (
        bisect_right(children, start, key=lambda u: u.end),
        bisect_left(children, end, key=lambda u: u.start),
    )
    low, high = children[before - 1].end if before else None, children[after].start if after < len(children) else None
    left, right = start, end
    while left > (low or 0) and text[left - 1] in _SEPARATORS:
        left -= 1
    while right < (len(text) if high is None else high) and text[right] in _SEPARATORS:
        right += 1
    return (
        _Side(text[left:start], left == low, text[max(0, left - 30) : left].rpartition("\n")[2]),
        _Side(text[end:right], right == high, text[right : right + 30].partition("\n")[0]),
    )


def _original_sides(node: Node) -> tuple[_Side, _Side]:
    assert node.parent is not None
    return _sides(node.parent, *node.span)


def _rewritten(root: Node, cluster: Sequence[Loss | Extra]) -> tuple[int, int, str]:
    losses = [mend for mend in cluster if isinstance(mend, Loss)]
    # What ends a unit comes first, innermost first; then what stands before the next one's first child.
    losses.sort(key=lambda loss: (1 if loss.leads and gap(root, loss)[0].unit.children else -loss.depth, loss.rank))
    start, end = cluster[0].start, max(mend.end for mend in cluster)
    parent = gap(root, losses[-1])[0] if losses else _parent(root, (start, end))
    left, right = _sides(parent, start, end)
    span = start - len(left.space), end + len(right.space)
    space = left.space + right.space if start == end else _remaining(left, right)
    if not losses:
        return *span, space
    body, (was_left, was_right) = losses[0].lost.text, _original_sides(losses[0].lost)
    usual = next(filter(None, (_usual_space(loss.lost) for loss in losses)), space)
    for loss in losses[1:]:
        before, after = _original_sides(loss.lost)
        body += _after(body, before.space if before.sibling else was_right.space if was_right.sibling else usual, root)
        body += loss.lost.text
        was_right = after
    lead = _after(left.text, _space(left, was_left, space, usual, right), root)
    return *span, lead + body + _after(body, _space(right, was_right, space, usual, left), root)


def _after(text: str, space: str, root: Node) -> str:
    """In code, an entry owns its comma, and so needs no other."""
    return space.replace(",", "") if root.doc.family == "code" and text.endswith(",") else space


def _parent(root: Node, span: Span) -> Node:
    node = holder(root, *span)
    return next((n for n in node.lineage() if n.span != span), root)


def _remaining(left: _Side, right: _Side) -> str:
    """The one space that stays where units go."""
    if not left.text or not right.text:
        return right.space[:1] if left.text else left.space
    if left.sibling != right.sibling:
        return right.space if left.sibling else left.space
    return max(right.space, left.space, key=lambda space: space.count("\n"))


def _space(now: _Side, was: _Side, space: str, usual: str, opposite: _Side) -> str:
    """The space on one side: as it was beside the same neighbour, else as siblings have it, else as the edge has it."""
    if now.sibling == was.sibling and (now.text == was.text or (now.sibling and not opposite.sibling)):
        return was.space
    if now.sibling:
        return space if opposite.sibling else usual
    return space if opposite.sibling or now.text else was.space[:1]


def _usual_space(node: Node) -> str:
    assert node.parent is not None
    siblings, at = node.parent.unit.children, position(node)
    pairs = (siblings[n : n + 2] for n in (at - 1, at) if 0 <= n < len(siblings) - 1)
    spaces = (node.doc.text[a.end : b.start] for a, b in pairs if a.role is not Role.HEADER or len(siblings) == 2)
    return next((space for space in spaces if not space.strip(_SEPARATORS)), "")
