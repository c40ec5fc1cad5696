"""Everything that an explanation or a sign of damage may look at."""

from __future__ import annotations

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from delegit.formats.model import Document, Role
from delegit.gate.allow import Allowance
from delegit.gate.changes import Change, Kind
from delegit.gate.inputs import Intent
from delegit.gate.lines import Line, surplus_lines
from delegit.gate.match import Alignment
from delegit.gate.naming import Naming
from delegit.gate.nodes import Node
from delegit.gate.policy import Policy
from delegit.gate.reading import Touched
from delegit.gate.request import Request

FEW_FILES = 3  # a step that touches more is seldom told in full by its instruction
_BROAD = 8

Key = TypeVar("Key", bound=Hashable)


def grouped(changes: Iterable[Change], key: Callable[[Change], Key]) -> dict[Key, list[Change]]:
    groups: dict[Key, list[Change]] = defaultdict(list)
    for change in changes:
        groups[key(change)].append(change)
    return dict(groups)


@dataclass
class Step:
    files: list[Touched]
    alignment: Alignment
    changes: list[Change]
    request: Request
    intent: Intent
    policy: Policy
    written_in: int = 0  # places with new text that only the room left by the instruction explains

    @property
    def is_exact(self) -> bool:
        """Whether the step did as it was told and wrote nothing more, so that what is left is no part of the work."""
        return not self.written_in

    @property
    def is_broad(self) -> bool:
        """Whether the step wrote in so many places that hardly any is far from the work."""
        return self.written_in >= _BROAD

    def unexplained(self, *kinds: Kind) -> list[Change]:
        """The changes that are still open to an explanation."""
        return [c for c in self.changes if c.reason is None and c.objection is None and (not kinds or c.kind in kinds)]

    def is_allowed(self, kind: str, paths: Iterable[str | None], unit: str | None) -> bool:
        """Whether an allowance, or a severity of "off", declares a finding to be intended."""
        known = [path for path in paths if path is not None]
        if self.policy.rules and self.policy.rule_for(known[0]).severity.get(kind) == "off":
            return True
        return any(allowance.covers(kind, known, unit) for allowance in self.allowances)

    @cached_property
    def allowances(self) -> list[Allowance]:
        return [Allowance.parse(spec) for spec in self.intent.allow]

    @cached_property
    def by_path(self) -> dict[str, list[Change]]:
        """Each change under the paths of both its sides."""
        found: dict[str, list[Change]] = defaultdict(list)
        for change in self.changes:
            for path in {node.doc.path for node in (change.before, change.after) if node}:
                found[path].append(change)
        return found

    def file_at(self, path: str) -> Touched:
        """The touched file that has a path, before or after."""
        return self._files[path]

    @cached_property
    def _files(self) -> dict[str, Touched]:
        return {path: file for file in self.files for path in (file.base_path, file.path) if path is not None}

    @cached_property
    def _arrivals(self) -> dict[Node, Counter[Document]]:
        """For each parent in a new or changed file, how many of its children came from which other file."""
        found: dict[Node, Counter[Document]] = defaultdict(Counter)
        partner, parent = self.alignment.partner, self.alignment.parent
        results = {root.doc for root in self.alignment.new_roots}
        for unit, home in parent.items() if len(self.files) > 1 else ():
            if home.doc in results and (was := parent.get(partner[unit])) and was.doc.path != home.doc.path:
                found[home][was.doc] += 1
        return found

    @cached_property
    def sources(self) -> dict[str, Document]:
        """For each file that took in units from others, the one that gave most."""
        given: dict[str, Counter[Document]] = defaultdict(Counter)
        for home, counts in self._arrivals.items():
            given[home.doc.path].update(counts)
        return {path: counts.most_common(1)[0][0] for path, counts in given.items()}

    @cached_property
    def moved_units(self) -> Counter[str]:
        """By kind, the records that changed file or place and nothing else."""
        partner, parent = self.alignment.partner, self.alignment.parent
        changed = {new.unit for _, new in self.alignment.pairs}
        arrived = (u for home in self._arrivals for u in home.unit.children if u in partner and u not in changed)
        kinds = Counter(
            u.kind for u in arrived if u.role is Role.RECORD and parent[partner[u]].doc.path != parent[u].doc.path
        )
        return kinds + Counter(change.node.unit.kind for change in self.changes if change.kind is Kind.MOVED)

    def was_rearranged(self, path: str) -> bool:
        """Whether a file's entries were moved or laid out anew, which is work even where it is no change."""
        file = self.file_at(path)
        if file.path is None or file.base_path is None or path in self._reordered:
            return True
        return len(self.new_lines(file)) > 4 * len(self.by_path[path])

    @cached_property
    def _reordered(self) -> set[str]:
        return {old.doc.path for old, _ in self.alignment.pairs if old.role is Role.GROUP and self.disorder(old)}

    def disorder(self, parent: Node) -> float:
        """The share of a unit's surviving children that now stand before the one they followed."""
        if parent not in self._disorders:
            places = [unit.start for unit in map(self.alignment.partner.get, parent.unit.children) if unit]
            self._disorders[parent] = sum(map(operator.gt, places, places[1:])) / max(1, len(places) - 1)
        return self._disorders[parent]

    @cached_property
    def _disorders(self) -> dict[Node, float]:
        return {}

    @cached_property
    def _lines(self) -> dict[tuple[Touched, bool], list[Line]]:
        return {}

    def new_lines(self, file: Touched) -> list[Line]:
        """The lines of the result that the base, or the file that it came from, did not have."""
        return self._surplus(file, is_base=False)

    def lost_lines(self, file: Touched) -> list[Line]:
        return self._surplus(file, is_base=True)

    def _surplus(self, file: Touched, *, is_base: bool) -> list[Line]:
        if (file, is_base) not in self._lines:
            old, new = (doc.text if doc else "" for doc in (file.before or self.sources.get(file.name), file.after))
            self._lines[file, is_base] = surplus_lines(old, new) if is_base else surplus_lines(new, old)
        return self._lines[file, is_base]

    @cached_property
    def new_words(self) -> dict[bool, set[str]]:
        """The words that were written, by whether that was in a data file."""
        found: dict[bool, set[str]] = {True: set(), False: set()}
        for change in self.changes:
            if change.after:
                found[change.after.doc.family == "data"].update(change.new_words)
        return found

    @cached_property
    def requested_words(self) -> set[str]:
        return {word for change in self.changes if change.reason == "requested" for word in change.old_words}

    @cached_property
    def touches_code(self) -> bool:
        return any(change.doc.family == "code" for change in self.changes)

    @cached_property
    def has_new_files(self) -> bool:
        return any(file.old is None for file in self.files)

    @cached_property
    def base_naming(self) -> Naming:
        return Naming(self.alignment.old_roots)
