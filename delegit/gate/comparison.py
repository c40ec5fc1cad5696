"""A step as the gate sees it: the files, how their units match, the changes, and what was asked."""

from __future__ import annotations

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import islice
from typing import TypeVar

from delegit.diff.alignment import Alignment
from delegit.diff.changes import Change, Kind
from delegit.diff.lines import Line, surplus_lines
from delegit.diff.nodes import Node
from delegit.formats.model import FILLER, Document, Role
from delegit.formats.tokens import as_number
from delegit.frozen import Frozen
from delegit.gate.inputs import Intent, Repository
from delegit.gate.instruction import Instruction
from delegit.gate.policy import Policy
from delegit.gate.reading import Touched
from delegit.tuning import TUNING

Key = TypeVar("Key", bound=Hashable)


def grouped(changes: Iterable[Change], key: Callable[[Change], Key]) -> dict[Key, list[Change]]:
    groups: dict[Key, list[Change]] = defaultdict(list)
    for change in changes:
        groups[key(change)].append(change)
    return dict(groups)


class Comparison(Frozen, eq=False):
    files: list[Touched]
    alignment: Alignment
    changes: list[Change]
    instruction: Instruction
    intent: Intent
    policy: Policy
    repository: Repository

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
        for change in self.changes:
            if change.kind is Kind.CARRIED and change.after and change.after.doc.path != change.doc.path:
                given[change.after.doc.path][change.doc] += 1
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

    def family(self, change: Change) -> str:
        """Names the files that content passed between, such as a file and its parts. Most files are alone in theirs."""
        return self._families[change.doc.path]

    def family_of(self, doc: Document) -> str:
        return self._families[doc.path]

    @cached_property
    def _families(self) -> dict[str, str]:
        links = {(old.doc.path, new.doc.path) for old, new in self.alignment.pairs}
        links |= {(home.doc.path, source.path) for home, counts in self._arrivals.items() for source in counts}
        links |= {(c.before.doc.path, c.after.doc.path) for c in self.changes if c.before and c.after}
        members = {path: {path} for path in self._files}
        for one, other in links:
            if members[one] is not members[other]:
                members |= dict.fromkeys(joined := members[one] | members[other], joined)
        return {path: min(family) for path, family in members.items()}

    @cached_property
    def rearranged(self) -> set[str]:
        """The families whose entries were sorted, dealt out, renamed or laid out anew: work, though it is no change."""
        paths = {old.doc.path for old, _ in self.alignment.pairs if self._is_shuffled(old)}
        for home, counts in self._arrivals.items():
            is_part = self.file_at(home.doc.path).old is None or any(self.file_at(d.path).new is None for d in counts)
            paths |= {home.doc.path} if is_part or counts.total() > 1 else set()
        paths |= {old.doc.path for old, new in self.alignment.pairs if not old.parent and old.doc.path != new.doc.path}
        paths |= {change.doc.path for change in self.changes if change.is_reshaped}
        paths |= {file.name for file in self.files if file.before and file.after and self._is_laid_out_anew(file)}
        return {self._families[path] for path in paths}

    def _is_shuffled(self, parent: Node) -> bool:
        places = self.alignment.new_places(parent.unit)
        is_all_the_work = len(self.changes) <= TUNING.slips
        return sum(map(operator.gt, places, places[1:])) > (0 if is_all_the_work else len(places) // 10)

    def _is_laid_out_anew(self, file: Touched) -> bool:
        changes = (c for c in self.by_path.get(file.name, ()) if c.old_words or c.new_words)
        edited = sum(change.new_text.count("\n") + 1 for change in changes)
        assert file.after is not None
        return len(self.new_lines(file)) > 2 * edited + max(2, file.after.text.count("\n") / 10)

    def occurrences(self, doc: Document, term: str, most: int = 50) -> int:
        """How often a folded word or figure stands in a document, counted up to a limit."""
        return len(self.places_of(doc, term, most))

    def places_of(self, doc: Document, term: str, most: int = 50) -> list[int]:
        if (doc, term, most) not in self._places:
            edge = r"[^\W_]" if term.isascii() or term[0] < "\u0e00" else "[a-z0-9]"
            zeros = "" if as_number(term) is None else "0*" if "." in term else r"(?:\.0+)?"
            pattern = rf"{re.escape(term)}(?<!{edge}.{{{len(term)}}}){zeros}(?!{edge})"
            found = re.finditer(pattern, self.lowered(doc)) if term in self.lowered(doc) else ()
            self._places[doc, term, most] = [match.start() for match in islice(found, most)]
        return self._places[doc, term, most]

    def lowered(self, doc: Document) -> str:
        if doc not in self._folded:
            self._folded[doc] = (
                doc.text.lower() if FILLER not in doc.content else doc.content.lower().replace(FILLER, "")
            )
        return self._folded[doc]

    def survives(self, doc: Document, phrase: str) -> bool:
        """Whether a phrase in lower case still stands in what became of a file."""
        results = (r.doc for r in self.alignment.new_roots if self.family_of(r.doc) == self.family_of(doc))
        return any(phrase in self.lowered(result) for result in results)

    @cached_property
    def _places(self) -> dict[tuple[Document, str, int], list[int]]:
        return {}

    @cached_property
    def _folded(self) -> dict[Document, str]:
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
            old, new = file.before or self.sources.get(file.name), file.after
            self._lines[file, is_base] = surplus_lines(old, new) if is_base else surplus_lines(new, old)
        return self._lines[file, is_base]

    @cached_property
    def has_new_files(self) -> bool:
        return any(file.old is None for file in self.files)
