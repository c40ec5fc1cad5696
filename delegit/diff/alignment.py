"""The result of matching."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from delegit.diff.nodes import Node
from delegit.diff.rows import UNMATCHED, Places, unmatched
from delegit.formats.model import Document, Rows, Unit


class Alignment:
    """Which unit became which. A unit that is matched and in no pair is unchanged, with all below it.

    An unchanged row of a long table enters `partner` and `parent` at the moment that it becomes a unit.
    """

    def __init__(self, old_roots: list[Node], new_roots: list[Node]) -> None:
        self.old_roots, self.new_roots = old_roots, new_roots
        self.pairs: list[tuple[Node, Node]] = []  # matched, and not the same
        self.partner: dict[Unit, Unit] = {}  # in both directions
        self.parent: dict[Unit, Node] = {}  # of each matched unit but the roots
        self.leftovers: dict[Unit, list[int]] = {}  # what `unsettled` knows
        self._roots = {root.unit: root for root in (*old_roots, *new_roots)}
        self._tables: dict[Unit, tuple[Rows, Places]] = {}

    def link_rows(self, table: Node, rows: Rows, others: Rows, places: Places) -> list[Unit]:
        """Match the rows of a table with those of its counterpart, and give back the rest."""
        self._tables[table.unit], self.leftovers[table.unit] = (others, places), list(unmatched(places))
        partner, parent = self.partner, self.parent  # the rows may outlive the alignment, so they must not hold it

        def link(index: int, row: Unit) -> None:
            if places[index] != UNMATCHED:
                partner[row], parent[row] = others[places[index]], table

        rows.watch(self, link)
        return [rows[index] for index in self.leftovers[table.unit]]

    def new_places(self, parent: Unit) -> Sequence[int]:
        """Where the counterparts of a unit's children start, in the order of the children."""
        if parent not in self._tables:
            return [unit.start for unit in map(self.partner.get, parent.children) if unit]
        others, places = self._tables[parent]
        starts = array("i", map(others.starts.__getitem__, places))
        for index in self.leftovers[parent]:
            starts[index] = other.start if (other := self.partner.get(parent.children[index])) else UNMATCHED
        return array("i", filter(UNMATCHED.__ne__, starts))

    def unsettled(self, parent: Unit) -> Sequence[int]:
        """The indexes of a unit's children, but for those known to stand unchanged in its counterpart."""
        return self.leftovers.get(parent, range(len(parent.children)))

    def unmatched_runs(self, parent: Unit) -> list[list[int]]:
        """The indexes of a unit's unmatched children, in runs of neighbours."""
        runs: list[list[int]] = []
        for index in self.unsettled(parent):
            if parent.children[index] not in self.partner:
                if not runs or runs[-1][-1] < index - 1:
                    runs.append([])
                runs[-1].append(index)
        return runs

    def counterpart(self, unit: Unit) -> Node | None:
        """What a matched unit became, or was."""
        if (other := self.partner.get(unit)) is None:
            return None
        if other in self.parent:
            return self.parent[other].child(other)
        return self._roots[other]

    def counterparts(self) -> dict[Unit, tuple[Document, Unit]]:
        """For every base unit that survives, at any depth, the document and unit that it became."""
        found: dict[Unit, tuple[Document, Unit]] = {}
        differing = {old.unit for old, _ in self.pairs}
        for unit in (unit for root in self.old_roots for unit in root.unit.walk()):
            if unit not in found and (node := self.counterpart(unit)) is not None:
                below = [(unit, node.unit)] if unit in differing else zip(unit.walk(), node.unit.walk(), strict=False)
                found.update((old, (node.doc, new)) for old, new in below)
        return found
