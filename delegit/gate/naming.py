"""Find which units a phrase of the instruction points at."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from delegit.formats.model import Role
from delegit.formats.tokens import as_number, text_values
from delegit.gate.nodes import Node
from delegit.gate.request import Phrase, Request
from delegit.gate.vocabulary import Action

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


def told_apart(request: Request) -> Callable[[Node, Node], bool] | None:
    """An entry that was to be added is no edit of an old one, however alike; nor is one that was to be removed."""
    if not request.is_terse or not request.actions <= {Action.ADD, Action.REMOVE}:
        return None
    clauses = [c for c in request.asking(Action.ADD, Action.REMOVE) if not c.is_plural and not c.is_about_fields]
    wanted = [(clause, phrase.names or phrase.terms) for clause in clauses for phrase in clause.objects if phrase.terms]

    def is_apart(old: Node, new: Node) -> bool:
        for clause, names in wanted:
            having, lacking = (new, old) if clause.action is Action.ADD else (old, new)
            if _is_titled(having, names) and not _is_titled(lacking, names):
                return True
            if new.role is not Role.GROUP and not new.is_bound and (clause.nouns or new.doc.family == "data"):
                has, lacks = folded(having.words), folded(lacking.words)
                is_home = bool(clause.place.names) and clause.place.names <= folded(old.words)
                if names <= has and not names <= lacks and not lacks <= has and not is_home:
                    return True
        return False

    return is_apart if wanted else None


def _is_titled(node: Node, names: frozenset[str]) -> bool:
    """Whether a unit is, or is in, a section or a definition of that name."""
    titles = (outer.unit.name for outer in node.lineage() if outer.role is Role.GROUP or outer.is_definition)
    return any(title and names <= folded(text_values(title)) for title in titles)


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

    def knows(self, phrase: Phrase) -> bool:
        """Whether some unit has one of the phrase's names."""
        return any(rival & phrase.names for rival in self.rivals(phrase))

    def has(self, phrase: Phrase) -> bool:
        """Whether some unit has all of the phrase's names."""
        return bool(phrase.names) and any(phrase.names <= rival for rival in self.rivals(phrase))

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
        """The innermost unit at each place where a term stands, a number with any zeros after it."""
        edge = r"[^\W_]" if term.isascii() else r"[a-z0-9]"
        zeros = "" if as_number(term) is None else "0*" if "." in term else r"(?:\.0+)?"
        written = re.escape(term).replace(r"\.", "[.,]")
        pattern = re.compile(rf"(?i){written}(?<!{edge}.{{{len(term)}}}){zeros}(?!{edge})")
        return (root.at(found.start()) for root in self.roots for found in pattern.finditer(root.doc.content))

    def _setting(self, phrase: Phrase, node: Node) -> frozenset[str]:
        """The terms that name what a unit is in, or its columns."""
        around = [outer.unit.name or "" for outer in node.lineage()][1:]
        around += node.unit.table.columns if node.unit.table else ()
        return phrase.terms & folded(text_values(" ".join(around)))
