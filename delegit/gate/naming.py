"""Find which units a phrase of the instruction points at."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from delegit.formats.model import Role
from delegit.formats.tokens import text_values
from delegit.gate.nodes import Node
from delegit.gate.request import Phrase

_MOST_TERMS = 12  # a longer phrase describes, and does not point
_OCCURRENCES = 30  # of each term that are looked at


def folded(words: Sequence[str]) -> set[str]:
    return {word.casefold() for word in words}


def is_collection(node: Node) -> bool:
    """Whether a unit holds entries, so that a word in one of them does not name it."""
    children = node.unit.children
    if node.role is not Role.FIELD:
        return node.role is Role.GROUP
    return len(children) >= 4 and 2 * sum(bool(c.children) or c.kind == "item" for c in children) > len(children)


def entries(node: Node) -> Iterator[Node]:
    """The units around a node that a person could call "the entry", innermost first."""
    return (outer for outer in node.lineage() if not is_collection(outer))


class Naming:
    """Judges phrases against one side of the change."""

    def __init__(self, roots: Sequence[Node]) -> None:
        self.roots = roots
        self._rivals: dict[Phrase, set[frozenset[str]]] = {}
        self._words: dict[Node, set[str]] = {}

    def covered(self, phrase: Phrase, node: Node) -> frozenset[str]:
        """The phrase's terms that a unit holds. A definition or a collection holds only its name."""
        if node not in self._words:
            by_name = node.is_definition or is_collection(node)
            name = text_values(node.unit.name or "")
            self._words[node] = folded(name if by_name else node.words + name)
        return phrase.terms & self._words[node]

    def names(self, phrase: Phrase, node: Node) -> bool:
        """Whether the phrase fits the unit, and no other unit better."""
        return self.fits(phrase, self.covered(phrase, node), self._setting(phrase, node))

    def fits(self, phrase: Phrase, own: frozenset[str], setting: frozenset[str] = frozenset()) -> bool:
        """Whether holding these terms is as good as any unit does."""
        if not own or len(phrase.terms) > _MOST_TERMS:
            return False
        rivals = self.rivals(phrase)
        if not own & phrase.names and any(rival & phrase.names - setting for rival in rivals):
            return False
        return not any(rival > own | setting for rival in rivals)

    def rivals(self, phrase: Phrase) -> set[frozenset[str]]:
        """The sets of the phrase's terms that units hold together. Empty where the phrase points at nothing."""
        if phrase not in self._rivals:
            found = self._rivals[phrase] = set()
            for term in phrase.terms if len(phrase.terms) <= _MOST_TERMS else ():
                for node in islice(self.holding(term), _OCCURRENCES):
                    for outer in (node, *entries(node)):
                        if own := self.covered(phrase, outer):
                            found.add(own | self._setting(phrase, outer))
        return self._rivals[phrase]

    def holding(self, term: str) -> Iterator[Node]:
        """The innermost unit at each place where a term stands."""
        edge = r"[^\W_]" if term.isascii() else r"[a-z0-9]"
        pattern = re.compile(rf"(?i){re.escape(term)}(?<!{edge}.{{{len(term)}}})(?!{edge})")
        return (root.at(found.start()) for root in self.roots for found in pattern.finditer(root.doc.content))

    def _setting(self, phrase: Phrase, node: Node) -> frozenset[str]:
        """The terms that name what a unit is in, or its columns."""
        around = [outer.unit.name or "" for outer in node.lineage()][1:]
        around += node.unit.table.columns if node.unit.table else ()
        return phrase.terms & folded(text_values(" ".join(around)))
