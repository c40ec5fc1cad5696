"""Everything that an explanation or a sign of damage may look at."""

from __future__ import annotations

import re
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
from delegit.gate.naming import Naming, folded
from delegit.gate.nodes import Node
from delegit.gate.policy import Policy
from delegit.gate.reading import Touched
from delegit.gate.request import Request
from delegit.gate.vocabulary import DENIALS, GRAMMAR, Action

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

    def settle(self) -> None:
        """Let the change correct the reading: "update X to ..." states no value unless that value turns up."""
        for clause in self.request.asking(Action.SET):
            edits = (change for change in self.changes if change.kind is Kind.EDITED and len(change.new) <= 30)
            if not any(clause.value & folded(re.findall(r"[\w.]+", c.new_text) + c.new_words) - GRAMMAR for c in edits):
                if not any(term[0].isdigit() for term in clause.value):
                    clause.action = Action.EDIT

    def kept_path(self, base_path: str) -> str | None:
        return base_path if base_path in self._paths else None

    @cached_property
    def _paths(self) -> set[str | None]:
        return {file.path for file in self.files}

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
    def moved_units(self) -> int:
        """Records that changed file or place and nothing else."""
        partner, parent = self.alignment.partner, self.alignment.parent
        changed = {new.unit for _, new in self.alignment.pairs}
        arrived = (unit for home in self._arrivals for unit in home.unit.children if unit not in changed)
        return sum(change.kind is Kind.MOVED for change in self.changes) + sum(
            unit.role is Role.RECORD and unit in partner and parent[partner[unit]].doc.path != parent[unit].doc.path
            for unit in arrived
        )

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

    def base_counts(self, pattern: str) -> set[str]:
        return {found for root in self.alignment.old_roots for found in re.findall(pattern, root.doc.text)}

    @cached_property
    def requested_words(self) -> set[str]:
        return {word for change in self.changes if change.reason == "requested" for word in change.old_words}

    @cached_property
    def _result_words(self) -> set[str]:
        return {word for root in self.alignment.new_roots if root.doc.family == "code" for word in root.words}

    def is_still_used(self, definition: Node) -> bool:
        return definition.unit.name in self._result_words

    def is_echoed(self, change: Change) -> bool:
        """Whether most of the words that went still stand in the file."""
        after = next((root for root in self.alignment.new_roots if root.doc.path == change.doc.path), None)
        left = folded(after.words) if after else set()
        return sum(word.casefold() in left for word in change.old_words) >= 0.7 * len(change.old_words)

    def bends_a_fact(self, change: Change) -> bool:
        """Whether a request about wording alone is answered with another number, or without a negation."""
        request = self.request
        is_wording = request.asking(Action.PROOFREAD, Action.SHORTEN, Action.TRANSLATE) or request.speaks_of("wording")
        if not is_wording or len(request.clauses) > 2 or change.doc.family == "code" or not change.is_fact:
            return False
        if change.before is None or change.after is None:
            return False
        went, came = (
            {word for word in words if word[0].isdigit()} - set(node.words)
            for words, node in ((change.old_words, change.after), (change.new_words, change.before))
        )
        is_denial = (
            change.is_slip and not request.asking(Action.TRANSLATE) and not (change.old_words and change.new_words)
        )
        is_denial = is_denial and not DENIALS.isdisjoint(folded(change.old_words + change.new_words))
        return bool(went and came and not came & request.terms) or is_denial or change.flips_sign

    @cached_property
    def base_naming(self) -> Naming:
        return Naming(self.alignment.old_roots)

    @cached_property
    def result_naming(self) -> Naming:
        return Naming(self.alignment.new_roots)
