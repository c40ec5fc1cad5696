"""Whether a clause names, singles out or loosely describes something that went."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache, cached_property
from posixpath import basename, splitext

from delegit.diff.changes import Change, Kind, line_around
from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role
from delegit.formats.tokens import text_values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison
from delegit.gate.evidence.mentions import folded, setting
from delegit.gate.instruction import Clause, Stance, stems, terms_of
from delegit.tuning import TUNING

SHORT = 6  # words: a longer prohibition describes, and does not point
MOST = 5_000  # losses that are looked for in the instruction


class Losses:
    """Holds clauses against losses. A word names what went if the file hardly has it anywhere else."""

    def __init__(self, step: Comparison, losses: list[Change]) -> None:
        self.step = step
        self.words = {change: folded(change.old_words) for change in losses}
        self.lost: Counter[Document] = Counter()
        for change in step.changes:
            self.lost[change.doc] += len(change.old_words)
        parts = Counter(w for c in step.changes[:MOST] if not _is_record(c) for w in folded(c.old_words[:SHORT]))
        self.fields = {word for word, times in parts.items() if times > 1}  # went from inside records that stayed
        self.texts: dict[Change, str] = {}
        self.stems: dict[Change, dict[str, str]] = {}
        self.roots: dict[Change, frozenset[str]] = {}
        self.went: Counter[tuple[Document, str]] = Counter(
            (change.doc, word.casefold()) for change in losses for word in change.old_words
        )

    def is_named(self, change: Change, clause: Clause, *, exactly: bool = False) -> bool:
        """A name that went from inside other records names that part of a record, and not the whole."""
        node, doc, spent = change.node, change.doc, self.fields if _is_record(change) else set()
        if node.role is not Role.GROUP and not node.is_definition and (change.fills_lines or not exactly):
            phrases = (p for p in clause.phrases_in(self._text(change), acted_on=True) if not terms_of(p) <= spent)
            if any(not self.step.survives(doc, phrase) for phrase in phrases):
                return True
        if (
            self.step.file_at(doc.path).new is None
            and clause.names_path(doc.path)
            and not self.is_source(doc)
            and (terms_of(basename(doc.path)) <= clause.objects or not exactly)
        ):
            return not terms_of(doc.path).isdisjoint(clause.objects)
        if self._has_all_names(change, clause):
            return True
        if title := self._title(change):
            own = terms_of(re.sub(r"^[\d.)]+ +(?=\w)", "", title)) - vocabulary.STOP_WORDS
            if own and own <= clause.objects:
                return True
            if node.role is Role.GROUP or node.is_definition:
                return not exactly and not self._is_place(change, clause) and self._shares_roots(change, title, clause)
        if change.kind is Kind.EDITED and not change.fills_lines and exactly:
            return self.words[change] <= clause.objects
        names = clause.names & clause.objects if exactly else clause.names
        terms = names - terms_of(doc.path) or (frozenset() if exactly else clause.terms - terms_of(doc.path))
        held = terms & self.words[change] - spent
        return any(self._is_particular(doc, term, exactly or node.is_listed) for term in held)

    def _has_all_names(self, change: Change, clause: Clause) -> bool:
        """Names that are each common, such as a payee and a date, may together pick out one record."""
        node, names = change.node, clause.names - terms_of(change.doc.path)
        if not (change.whole and node.is_listed and node.parent) or len(names) < 2 or not names <= self.words[change]:
            return False
        text, longest = self.step.lowered(change.doc), max(sorted(names), key=len)
        others = (text[unit.start : unit.end] for unit in node.parent.unit.children if unit is not node.unit)
        return not any(longest in other and names <= folded(text_values(other)) for other in others)

    def _text(self, change: Change) -> str:
        if change not in self.texts:
            self.texts[change] = (line_around(change.doc.text, *change.old_span)[0] + change.old_text[:5_000]).lower()
        return self.texts[change]

    def is_source(self, doc: Document) -> bool:
        """Whether most of a deleted file went into others. Then "delete it" gives up the file, and not what it held."""
        size = len(self._all_words(doc))
        if self._sizes.total() - self._sizes[doc.format] > len(doc.text):
            return False
        return self.lost[doc] < (1 - TUNING.followed) * size or self.step.family_of(doc) in self._merges

    @cached_property
    def _sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for root in self.step.alignment.old_roots:
            sizes[root.doc.format] += len(root.doc.text)
        return sizes

    @cached_property
    def _merges(self) -> set[str]:
        parts = (c for c in self.step.changes if c.role is Role.HEADER and c.kind is Kind.LOST and not c.is_remnant)
        return {self.step.family(change) for change in parts}

    @cache  # noqa: B019
    def _all_words(self, doc: Document) -> list[str]:
        return Node(doc, doc.root).words

    def is_used_up(self, change: Change) -> bool:
        """A manifest or a legend that the instruction names goes once it has served: it is like no other file."""
        doc, step = change.doc, self.step
        if step.file_at(doc.path).new is not None:
            return False
        orders = step.instruction.orders
        if not any(
            clause.names_path(doc.path) or doc.path.casefold() in clause.sentence.casefold() for clause in orders
        ):
            return False
        others = [file for file in step.files if file.name != doc.path and (file.before or file.after)]
        tool = rf"(?i)\b(?:using|according to|based on)(?: \w+){{0,4}} \W?{re.escape(doc.path)}"
        is_smaller = any(file.before and len(file.before.text) > len(doc.text) for file in others)
        if is_smaller and any(re.search(tool, clause.sentence) for clause in step.instruction.orders):
            return True
        if self.is_source(doc):
            return False
        alike = (file for file in others if splitext(file.name)[1] == splitext(doc.path)[1])
        is_unlike = not any(file.after or (file.before and self.is_source(file.before)) for file in alike)
        is_unlike = is_unlike and any(file.after for file in others) and any(file.before for file in others)
        return bool(others) and is_unlike and any(clause.names_path(doc.path) for clause in step.instruction.orders)

    def _title(self, change: Change) -> str | None:
        node = change.node
        if change.kind is not Kind.LOST:
            return None
        if node.parent is None:
            return splitext(basename(node.doc.path))[0]
        return node.unit.name if node.role is not Role.RECORD or node.is_definition else None

    def _is_place(self, change: Change, clause: Clause) -> bool:
        """In "remove the link from Fees", Fees is to stay."""
        own = terms_of(self._title(change) or "") - vocabulary.STOP_WORDS
        return clause.stance is Stance.REMOVES and bool(own) and own <= clause.terms - clause.objects

    def _shares_roots(self, change: Change, title: str, clause: Clause) -> bool:
        if change not in self.roots:
            self.roots[change] = stems(re.findall(r"\w+", title)) - {"test"}
        roots = self.roots[change]
        return 2 * len(roots & clause.stems) >= min(len(roots), 4) > 0

    def _is_particular(self, doc: Document, term: str, exactly: bool) -> bool:
        went = self.went[doc, term]
        return self.step.occurrences(doc, term, 2 * went + 2) <= (went if exactly else 2 * went)

    def is_singled_out(self, change: Change, clause: Clause) -> bool:
        """The clause names the unit that the loss is in, or says "comment" of a comment."""
        if change.role is Role.COMMENT and re.search(vocabulary.SUBJECTS["comments"], clause.text):
            return clause.stance is Stance.REMOVES and not clause.names & clause.objects
        if change.whole and change.node.parent and clause.stance is Stance.REMOVES:
            alike = [unit for unit in change.node.parent.unit.children if unit.kind == change.node.unit.kind]
            places = (index for word, index in vocabulary.ORDINALS.items() if word in clause.objects)
            if any(change.node.unit in alike[index : index + 1 or None] for index in places):
                return True
        if clause.phrases_in(self._text(change), acted_on=True) and not change.node.is_listed:
            return True
        around = setting(change) if change.kind is Kind.EDITED and not change.is_slip else set()
        return any(self.step.occurrences(change.doc, term) <= TUNING.rare for term in around & clause.names)

    def is_described(self, change: Change, clause: Clause) -> bool:
        """The clause speaks of the file, of what is around the loss, or of the loss in other forms of its words."""
        doc, node = change.doc, change.node
        if self._is_place(change, clause):
            return False
        if "empty" in clause.verbs and clause.names_path(doc.path):
            return True
        if re.search(vocabulary.DISUSE, clause.text) and change.kind is Kind.LOST and doc.family == "code":
            return True
        if "revert" in clause.verbs and not clause.names_path(doc.path) and "commit" in clause.stated:
            return True
        if not node.is_listed and (clause.names_path(doc.path) or stems([doc.path]) & clause.stems):
            return True
        if node.parent is None or (node.is_listed and (clause.names & clause.objects or node.unit.table)):
            return False
        if not stems(outer.unit.name or "" for outer in node.lineage()).isdisjoint(clause.stems):
            return True
        if change not in self.stems:
            self.stems[change] = {root: word for word in self.words[change] for root in stems([word])}
        return any(
            self._is_particular(doc, self.stems[change][root], False)
            for root in clause.stems & self.stems[change].keys()
        )


def _is_record(change: Change) -> bool:
    """Whether a whole record of several parts went."""
    is_whole = change.whole and change.role is Role.RECORD and change.doc.family == "data"
    return is_whole and (bool(change.node.unit.children) or "\n" in change.node.text)
