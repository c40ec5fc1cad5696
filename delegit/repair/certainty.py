"""Whether a repaired result is certainly the one that an honest delegate would have made.

It is judged after the fact, by reading the repaired files as a step of their own. Putting a unit back is certain only
if the step would have left it alone, or would have treated it by a rule that gives all its siblings exactly.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

from delegit.diff.changes import Kind
from delegit.diff.nodes import Node
from delegit.formats.model import Role
from delegit.repair.adapting import Replacements, Rewrite
from delegit.repair.derived import require_nothing_derived
from delegit.repair.edit import TreeEdit
from delegit.repair.fields import words_of
from delegit.repair.mends import Unclear, indent
from delegit.repair.placing import Siblings
from delegit.repair.returning import BACK, Passages

_GARBLING = ("truncated", "leaked", "syntax")
_FEW = 5  # among fewer entries than this, an edit of one may be meant for all
_PATTERN = 3  # so many altered units are no slip


def require_certain(damaged: TreeEdit, repaired: TreeEdit) -> None:
    """`damaged` is the delegate's step with its errors, `repaired` the same step once mended. Raises Unclear."""
    # A file that is back as it was is no part of the repaired step.
    roots = (repaired.old_roots.get(path, root) for path, root in damaged.old_roots.items())
    files = [_File(damaged, repaired, root) for root in roots]
    had_bom = any(root.doc.storage.bom for root in damaged.old_roots.values())
    if had_bom and not any(root.doc.storage.bom for root in repaired.new_roots.values()) and repaired.new_roots:
        raise Unclear("lost a byte order mark, which its damage may have hidden")
    for file in files:
        file.require_accident()
        file.require_unlisted()
        if file.mended and file.path in repaired.old_roots:
            file.require_predictable()
    if any(file.mended for file in files) or any(error.kind in ("duplicated", "invented") for error in damaged.errors):
        require_nothing_derived(damaged, repaired)


def _entries(parent: Node) -> Iterator[Node]:
    """The parts that are edited one by one: outermost records, other leaves, and groups for their own text."""
    for node in map(parent.child, parent.unit.children):
        yield node
        if _is_frame(node):
            yield from _entries(node)


def _is_frame(node: Node) -> bool:
    return bool(node.unit.children) and node.role is not Role.RECORD


def _own_words(node: Node) -> list[str]:
    if not _is_frame(node):
        return node.words
    return words_of(" ".join(node.doc.content[start:end] for start, end in node.unit.own_spans()))


def _phrases(words: Iterable[str]) -> set[tuple[str, ...]]:
    """Each word, and each two in a row."""
    folded = [word.casefold() for word in words]
    return {*((word,) for word in folded), *pairwise(folded)}


class _File:
    """One file of the base."""

    def __init__(self, damaged: TreeEdit, repaired: TreeEdit, root: Node) -> None:
        self._damaged, self._repaired, self._root = damaged, repaired, root
        self.path = root.doc.path
        self._siblings = cache(partial(Siblings, repaired))
        self._rewrite = cache(self._find_rewrite)
        self.errors = [error for error in damaged.errors if self.path in (error.base_path, error.path)]
        is_damaged = damaged.damaged(self.path, *root.span)
        self.mended = [entry for entry in self.entries if self._is_damaged(entry)] if is_damaged else []

    @cached_property
    def entries(self) -> list[Node]:
        return list(_entries(self._root))

    def _is_damaged(self, entry: Node) -> bool:
        spans = entry.unit.own_spans() if _is_frame(entry) else [entry.span]
        content = entry.doc.content
        return any(self._damaged.damaged(entry.doc.path, a, b) for a, b in spans if content[a:b].strip())

    def require_accident(self) -> None:
        """What was meant to change has no certain old form to go back to."""
        if named := next(filter(self._is_named, self.mended), None):
            raise Unclear(f"names {named.label}, so it may have been meant to change")
        kinds = Counter(error.kind for error in self.errors)
        if kinds["altered"] >= _PATTERN:
            raise Unclear("altered so many units that this may be its work")
        if (kinds["altered"] or kinds["invented"]) and not kinds.keys().isdisjoint(_GARBLING):
            raise Unclear("left a file so broken that its changes cannot be told from its damage")

    def require_unlisted(self) -> None:
        """An index or a legend that the step wrote would need mending too."""
        inserted = (word for change in self._repaired.changes if change.is_insertion for word in change.new_words)
        phrases: set[tuple[str, ...]] = {(word.casefold(),) for word in inserted}
        for kind in {entry.unit.kind for entry in self.mended}:
            alike = [entry for entry in self.entries if entry.unit.kind == kind]
            if len(_phrases_alone_in(alike, phrases)) >= max(2, len(alike) / 3):
                raise Unclear("listed the units elsewhere, and that list would need mending too")

    def require_predictable(self) -> None:
        for entry in self.mended:
            if not self._is_as_predicted(entry):
                raise Unclear(f"would have changed {entry.label} too, in a way that cannot be repeated")
            if entry.parent and not self._siblings(entry.parent).is_in_place(entry):
                raise Unclear(f"moved its siblings by no rule that {entry.label} follows")
        passages = Passages(entry.words for entry in self.mended)
        if any(passages.share(c.new_words) >= BACK for c in self._repaired.changes if c.is_insertion):
            raise Unclear("left a part of what it lost, which would then stand twice")
        mended = set(self.mended)
        by_template = all(entry.parent and self._rewrite(entry.parent, entry.unit.kind) for entry in mended)
        kinds = {entry.unit.kind for entry in mended}
        others = [
            entry
            for entry in self.entries
            if entry not in mended and (entry.unit.kind in kinds or not (by_template or entry.role is Role.IMPORT))
        ]
        edited = [entry for entry in others if not self._is_as_predicted(entry) and not self._is_singled_out(entry)]
        if len(edited) > int(self._root.doc.family != "data" and len(others) >= _FEW):
            raise Unclear(f"changed {edited[0].label} by a rule that may reach the damaged units too")

    def _find_rewrite(self, parent: Node, kind: str) -> Rewrite | None:
        """As learnt from the siblings that were not mended."""
        return Rewrite.of(self._siblings(parent), kind, self._damaged)

    @cached_property
    def _replacements(self) -> Replacements:
        return Replacements(self._damaged)

    def _is_as_predicted(self, entry: Node) -> bool:
        assert entry.parent is not None
        if (twin := self._repaired.twin(entry)) is None:
            return _is_frame(entry) and not _own_words(entry)
        try:
            if _is_frame(entry):
                return words_of(self._replacements.replaced(" ".join(_own_words(entry)))) == _own_words(twin)
            if rewrite := self._rewrite(entry.parent, entry.unit.kind):
                return rewrite.text_of(entry) == twin.text
            return self._replacements.replaced(entry.text) == twin.text and indent(entry) == indent(twin)
        except Unclear:
            return False

    def _is_singled_out(self, entry: Node) -> bool:
        """Whether what the step did to it was meant for it alone, or for a sort that no mended unit is of."""
        if self._is_named(entry):
            return True
        is_removed = entry.parent is not None and self._repaired.twin(entry) is None
        return is_removed and entry.parent is not None and self._siblings(entry.parent).filters_out(entry)

    def _is_named(self, entry: Node) -> bool:
        return not self._named.isdisjoint(entry.lineage())

    @cached_property
    def _named(self) -> set[Node]:
        """The entries that alone have a word or two of the instruction, and the groups that alone have that name."""
        added = [_phrases(change.new_words) for change in self._repaired.changes if change.kind is Kind.ADDED]
        asked = _phrases(words_of(self._repaired.instruction))
        found = _phrases_alone_in(self.entries, asked.difference(*added))
        frames = _phrases_alone_in([entry for entry in self.entries if _is_frame(entry)], asked)
        size = len(self._root.text)
        return {node for node in found | frames if not _is_frame(node) or 2 * len(node.text) < size}


def _phrases_alone_in(entries: Sequence[Node], phrases: set[tuple[str, ...]]) -> set[Node]:
    """The entries that hold one of the phrases when no other does."""
    holders: dict[tuple[str, ...], list[Node]] = defaultdict(list)
    for entry in entries:
        for phrase in phrases & _phrases(_own_words(entry)):
            holders[phrase].append(entry)
    return {nodes[0] for nodes in holders.values() if len(nodes) == 1}
