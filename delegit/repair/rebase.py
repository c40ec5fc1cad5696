"""Carry mends through a later step, so that each still points at its damage, or is known to be needless."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property, cmp_to_key, partial

from delegit.diff.nodes import Node
from delegit.formats.model import Role
from delegit.gate import Finding
from delegit.repair import adapting
from delegit.repair.edit import TreeEdit
from delegit.repair.faults import lasts
from delegit.repair.fields import fields, traits, words_of
from delegit.repair.mends import (
    Alteration,
    Extra,
    FileFault,
    Loss,
    Mend,
    Obstacle,
    Unclear,
    depth,
    gap,
    holder,
    indent,
)
from delegit.repair.placing import Place, Siblings
from delegit.repair.returning import BACK, Arrivals
from delegit.repair.rules import Order
from delegit.repair.spans import Followed, Regions, Revision, cut

_PARTLY_BACK = 0.3
_REWORDED = "reworded most of the file, and would have reworded this too"


class Rebaser:
    """Takes the mends of a step's base to its result."""

    def __init__(self, step: TreeEdit) -> None:
        self.step = step
        self._arrivals = Arrivals(step)
        self._siblings_of = cache(partial(Siblings, step))
        self._rewrite = cache(lambda parent, kind: adapting.Rewrite.of(self._siblings_of(parent), kind, step))
        self._texts = cache(lambda parent: Counter(map(parent.doc.source, parent.unit.children)))
        self._revisions: dict[tuple[Node, str | None], Revision] = {}
        self._healed_base, self._healed_result = Regions(), Regions()  # where the step undid earlier damage
        self._healed_faults: set[tuple[str, str]] = set()
        self._came_back: dict[tuple[Node, int], Node] = {}  # by the gap in the base that it had left
        self._sorted_by: dict[int, tuple[Order, Node]] = {}

    @cached_property
    def _replacements(self) -> adapting.Replacements:
        return adapting.Replacements(self.step)

    def carry(self, mends: Iterable[Mend], fresh: Iterable[Mend] = ()) -> list[Mend]:
        """The mends that are still needed. `fresh` ones, for the step's own damage, already stand in its result."""
        ordered = sorted(mends, key=lambda mend: (mend.path, mend.start, mend.rank))
        carried = [moved for mend in ordered if (moved := self._carried(mend)) is not None]
        ranked = [replace(mend, rank=rank) for rank, mend in enumerate(self._in_order(carried))]
        return [*ranked, *map(self._checked, fresh)]

    def is_healing(self, finding: Finding) -> bool:
        """Whether what the gate took for damage only undoes earlier damage. Valid after `carry`."""
        if not finding.patches:
            return (finding.kind, finding.path or "") in self._healed_faults
        return all(
            self._healed_base.meets(patch.base_path, patch.base_start - 1, patch.base_end + 1)
            or self._healed_result.meets(patch.path, patch.start, patch.end)
            for patch in finding.patches
        )

    def _carried(self, mend: Mend) -> Mend | None:
        step = self.step
        if isinstance(mend, FileFault):
            return self._fault(mend)
        if mend.buried:
            return self._dug_up(mend)
        if (file := step.was.get(mend.path)) is None:
            return mend
        if (root := step.old_roots.get(mend.path)) is not None:
            if isinstance(mend, Loss):
                return self._loss(mend, root)
            node = holder(root, mend.start, mend.end)
            return self._extra(mend, node) if isinstance(mend, Extra) else self._alteration(mend, node)
        if file.path is None:
            return None
        moved = replace(mend, path=file.path)
        return moved if file.same_bytes else self._blocked(moved, "changed its file, which could not be read")

    def _checked(self, mend: Mend) -> Mend:
        """Text cannot simply come back if the step would have replaced something in it."""
        if isinstance(mend, Alteration) and self._replacements.reach(mend.right):
            return self._blocked(replace(mend, is_dated=True), "replaced some words everywhere, and this text has them")
        return mend

    def _blocked(self, mend: Mend, reason: str | None) -> Mend:
        return mend if mend.obstacle or not reason else replace(mend, obstacle=Obstacle(self.step.name, reason))

    def _fault(self, fault: FileFault) -> Mend | None:
        step = self.step
        path = step.successor(fault.path) if fault.path in step.was else fault.path
        if path is None:
            return None
        if (file := step.now.get(path)) is None or file.new is None:
            return fault
        if lasts(moved := replace(fault, path=path), file.new, step.policy):
            return moved
        self._healed_faults.add((fault.finding.kind, path))
        return None

    def _loss(self, loss: Loss, root: Node) -> Mend | None:
        parent, index = gap(root, loss)
        siblings, is_new = self._siblings_of(parent), loss.origin == self.step.name
        place = siblings.place(loss.lost, index)
        share = 0.0 if is_new else self._returned(loss.lost, place, (parent, index))
        if share >= BACK or (not is_new and siblings.filters_out(loss.lost)):
            return None
        if place is None:
            return self._bury(loss, parent)
        if ahead := self._came_back.get((parent, index)):  # the losses at one gap are carried in their order
            place = siblings.behind(place, ahead)
        lost, doubt = loss.lost, place.doubt
        if doubt and place.is_parent_known and _stands_anywhere(lost):
            loss, doubt = replace(loss, is_guessed=True), None
        if share >= _PARTLY_BACK and not _stands_anywhere(lost):  # code repeats itself, and the name is not back
            doubt = doubt or "brought a part of it back"
        try:
            lost = self._adapted(lost, siblings, is_new)
            is_dated = lost is not loss.lost
        except Unclear as unclear:
            doubt, is_dated = doubt or str(unclear), True
        loss = replace(loss, is_dated=loss.is_dated or is_dated)
        at = self._offset(place, parent, loss.start)
        home = place.parent
        moved = self._blocked(
            replace(loss, lost=lost, path=home.doc.path, start=at, end=at, depth=depth(home), leads=not place.at), doubt
        )
        if place.order:
            self._sorted_by[id(moved)] = place.order, loss.lost
        return moved

    def _adapted(self, lost: Node, siblings: Siblings, is_new: bool) -> Node:
        """What the step would have made of a lost unit. Raises Unclear where that cannot be known."""
        if rewrite := self._rewrite(siblings.parent, lost.unit.kind):
            return rewrite.applied(lost)
        if self._replacements.reach(lost.text):
            # The step that removes a definition points its callers elsewhere, and that is no rename.
            return self._replacements.applied(lost, keep=lost.unit.name if is_new and lost.is_definition else None)
        if siblings.parent.doc.path in self._reworded:
            raise Unclear(_REWORDED)
        if siblings.edits_its_like(lost):
            raise Unclear("changed all records like it, and would have changed it too")
        return lost

    @cached_property
    def _reworded(self) -> set[str]:
        """The prose files in which most words gave way to others, as in a translation."""
        step = self.step
        gone, come = Counter[str](), 0
        for change in step.changes:
            if change.doc.family == "prose" and not (change.before and step.damaged(change.doc.path, *change.old_span)):
                gone[change.doc.path] += len(change.old_words)
                come += len(change.new_words)
        return {path for path, n in gone.items() if n and 2 * come >= n and 2 * n >= len(step.old_roots[path].words)}

    def _offset(self, place: Place, parent: Node, start: int) -> int:
        home = place.parent.unit
        if home.children:
            return home.children[place.at - 1].end if place.at else home.children[0].start
        followed = self._follow(parent, place.parent, start, start)
        return min(max(followed.start if followed else 0, home.start), home.end)

    def _returned(self, lost: Node, place: Place | None, gap: tuple[Node, int]) -> float:
        found = self._arrivals.claim(lost, place.parent if place else None)
        if found is not None:
            self._healed_result.add(found.doc.path, *found.span)
            self._came_back[gap] = found
            return 1.0
        is_record = lost.role is not Role.GROUP and (lost.doc.family == "data" or lost.unit.table is not None)
        return 0.0 if is_record else self._arrivals.share(lost.words)

    def _in_order(self, mends: list[Mend]) -> list[Mend]:
        """Lost units that a sort brings to one place are sorted among themselves too."""
        sorted_in = [mend for mend in mends if id(mend) in self._sorted_by]

        def compare(one: Mend, other: Mend) -> int:
            (order, a), (same, b) = self._sorted_by[id(one)], self._sorted_by[id(other)]
            here, there = (one.path, one.start), (other.path, other.start)
            return (here > there) - (here < there) or (order.compare(traits(a), traits(b)) if order == same else 0)

        return [mend for mend in mends if id(mend) not in self._sorted_by] + sorted(sorted_in, key=cmp_to_key(compare))

    def _bury(self, mend: Loss | Alteration, node: Node) -> Mend | None:
        """Its unit is gone. If that was meant, the damage went with it; if not, it waits for the unit's return."""
        if not self.step.damaged(mend.path, *node.span):
            return None
        outer = [node for node in node.lineage() if self.step.twin(node) is None][-1]
        start, end = (offset - outer.unit.start for offset in (mend.start, mend.end))
        return replace(mend, start=start, end=end, buried=(self.step.name, outer.text))

    def _dug_up(self, mend: Loss | Alteration | Extra) -> Mend | None:
        assert mend.buried is not None
        right = mend.lost.text if isinstance(mend, Loss) else _context(mend) if isinstance(mend, Alteration) else ""
        old = self.step.old_roots.get(mend.path)
        for path, root in self.step.new_roots.items():
            if (at := root.doc.text.find(mend.buried[1])) >= 0:
                return replace(mend, path=path, start=at + mend.start, end=at + mend.end, buried=None)
            if right in root.doc.text and not (old and right in old.doc.text):
                return None
        return replace(mend, path=self.step.successor(mend.path) or mend.path) if mend.path in self.step.was else mend

    def _follow(self, node: Node, twin: Node, start: int, end: int) -> Followed | None:
        """Where a span inside a unit is in its twin. None if its field was dropped."""
        if node.text == twin.text:
            shift = twin.unit.start - node.unit.start
            return Followed(start + shift, end + shift, True)
        was, now, name = node.span, twin.span, None
        if (old := fields(node)) and (new := fields(twin)):
            name = next((name for name, (a, b) in old.items() if a <= start and end <= b), None)
            if name is not None and name in new:
                was, now = old[name], new[name]
            elif name is not None and new.keys() < old.keys():
                return None
        if (node, name) not in self._revisions:
            self._revisions[node, name] = Revision(node.doc.text, was, twin.doc.text, now)
        return self._revisions[node, name].follow(start, end)

    def _extra(self, extra: Extra, node: Node) -> Mend | None:
        is_copy = extra.finding.kind == "duplicated"
        if is_copy and (removed := self._arrivals.claim_removed(node)):
            self._healed_base.add(removed.doc.path, *removed.span)
            return None
        twin = self.step.twin(node)
        if twin and (followed := self._follow(node, twin, extra.start, extra.end)):
            if followed.intact and node.doc.format == twin.doc.format:
                return replace(extra, path=twin.doc.path, start=followed.start, end=followed.end)
            if node.span == (extra.start, extra.end):
                moved = replace(extra, path=twin.doc.path, start=twin.unit.start, end=twin.unit.end)
                if not is_copy:
                    return self._blocked(replace(moved, reworked_by=self.step.name), "edited it")
                if twin.parent and self._texts(twin.parent)[twin.text] > 1:
                    return moved
        self._healed_base.add(extra.path, extra.start, extra.end)
        return None

    def _alteration(self, mend: Alteration, node: Node) -> Mend | None:
        node = node if self.step.twin(node) else node.record
        twin = self.step.twin(node)
        if twin is None and (words := words_of(mend.right)):
            return None if self._arrivals.share(words) >= BACK else self._bury(mend, node)
        followed = self._follow(node, twin, mend.start, mend.end) if twin else None
        if twin is None or followed is None or self._is_right_again(mend, twin, followed):
            self._healed_base.add(mend.path, mend.start, mend.end)
            return None
        moved = replace(mend, path=twin.doc.path, start=followed.start, end=followed.end)
        if not followed.intact:
            return self._overwritten(mend, moved, node, twin)
        if "\n" in mend.right and indent(node) != indent(twin):
            return self._blocked(moved, "changed the indentation around it")
        if mend.path in self._reworded and any(word.isalpha() for word in words_of(mend.right)):
            return self._blocked(moved, _REWORDED)
        converted = twin.doc.format != node.doc.format and not adapting.is_plain(mend.right)
        return self._blocked(self._checked(moved), f"converted it to {twin.doc.format}" if converted else None)

    def _is_right_again(self, mend: Alteration, twin: Node, followed: Followed) -> bool:
        now = twin.doc.text[followed.start : followed.end]
        right_share, now_share = (self._arrivals.share(words_of(text)) for text in (mend.right, now))
        if now == mend.right or (right_share >= BACK and (followed.intact or now_share < BACK)):
            return True
        right, there = ("\0".join(["", *cut(text), ""]) for text in (mend.right, now))
        return not followed.intact and (right in there or not mend.right.strip())

    def _overwritten(self, mend: Alteration, moved: Mend, node: Node, twin: Node) -> Mend | None:
        """A wrong value that is set anew is no longer damage. One that is damaged again, or computed with, still is."""
        if self.step.damaged(mend.path, mend.start, mend.end):
            text = twin.doc.text[moved.start : moved.end]
            lead, tail = (
                0 if mend.right != mend.right.strip() else len(text) - len(rest)
                for rest in (text.lstrip(), text.rstrip())
            )
            return replace(moved, start=moved.start + lead, end=max(moved.start + lead, moved.end - tail))
        record = node.record
        if record.parent and self._rewrite(record.parent, record.unit.kind):
            return self._blocked(moved, "changed all such values, the wrong one too")
        wrong = node.doc.text[mend.start : mend.end]
        is_loss = len(words_of(mend.right)) > 2 * len(words_of(wrong))
        return (
            self._blocked(replace(moved, reworked_by=self.step.name), "rewrote the text at its place")
            if is_loss
            else None
        )


def _stands_anywhere(node: Node) -> bool:
    """A function, a method, a class or an import means the same before or after a new sibling."""
    return node.role is Role.IMPORT or (node.is_definition and node.unit.kind != "variable" and not node.is_local)


def _context(mend: Alteration) -> str:
    """The lines that held the right text."""
    text, (start, end) = mend.source.text, mend.was
    return text[text.rfind("\n", 0, start) + 1 : end] + text[end:].partition("\n")[0]
