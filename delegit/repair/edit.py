"""One change between two trees, as mends need to see it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from delegit.diff.changes import Change
from delegit.diff.match import align
from delegit.diff.nodes import Node
from delegit.diff.unit_diff import differences
from delegit.formats.model import Document, Unit
from delegit.gate import Finding, Policy, Tree, touched_files
from delegit.repair.spans import Regions


class TreeEdit:
    """`errors` are the gate's findings on it, which tell its own damage from the work that was meant."""

    def __init__(
        self,
        name: str,
        before: Tree,
        after: Tree,
        policy: Policy,
        errors: Sequence[Finding] = (),
        instruction: str = "",
    ) -> None:
        self.name, self.policy, self.errors, self.instruction = name, policy, errors, instruction
        touched = touched_files(before, after, policy)
        self.was = {file.base_path: file for file in touched if file.base_path is not None}
        self.now = {file.path: file for file in touched if file.path is not None}
        self._lost, self._made, self._gone = Regions(), Regions(), Regions()
        for patch in (patch for error in errors for patch in error.patches):
            self._lost.add(patch.base_path, patch.base_start, patch.base_end)
            self._made.add(patch.path, patch.start, patch.end)
            if patch.whole:
                self._gone.add(patch.base_path, patch.base_start, patch.base_end)
        self.alignment = align(
            (file.before for file in touched if file.before),
            (file.after for file in touched if file.after),
            apart=lambda old, _: self._gone.covers(old.doc.path, *old.span),  # the gate knew the instruction
        )
        self.old_roots = {root.doc.path: root for root in self.alignment.old_roots}
        self.new_roots = {root.doc.path: root for root in self.alignment.new_roots}

    @cached_property
    def changes(self) -> list[Change]:
        return differences(self.alignment)

    @cached_property
    def _counterparts(self) -> dict[Unit, tuple[Document, Unit]]:
        return self.alignment.counterparts()

    def twin(self, node: Node) -> Node | None:
        """What a unit of the base became."""
        if (matched := self.alignment.counterpart(node.unit)) is not None:
            return matched
        if (found := self._counterparts.get(node.unit)) is None:
            return None
        doc, unit = found
        return next((n for n in self.new_roots[doc.path].at(unit.start).lineage() if n.unit is unit), None)

    def successor(self, path: str) -> str | None:
        """The path at which a changed file lives on, if it does."""
        if (same := self.was[path].path) is not None:
            return same
        twin = self.twin(self.old_roots[path]) if path in self.old_roots else None
        return twin.doc.path if twin else None

    def damaged(self, path: str, start: int, end: int) -> bool:
        """Whether the step's own damage touches a span of the base."""
        return self._lost.meets(path, start, end) or self._lost.covers(path, start, end)

    def is_debris(self, node: Node) -> bool:
        """Whether a unit of the result is the step's own damage, such as a placeholder."""
        return self._made.covers(node.doc.path, *node.span)
