"""Match units across all changed files: by text, then by name, then by similarity, then by place."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import compress, repeat
from posixpath import basename, splitext

from delegit.diff.alignment import Alignment
from delegit.diff.nodes import Node
from delegit.diff.rows import LONG, same_rows
from delegit.diff.sequences import equal_items
from delegit.diff.similar import ALIKE, in_lockstep, likeness, pair_similar, profile
from delegit.diff.tables import cells_of, pair_rows
from delegit.formats.model import Document, Role, Rows, Unit

_KIN = (
    {"csv", "xlsx", "json", "jsonl", "jsonc", "yaml", "toml"},
    {"csv", "markdown"},
    {"srt", "webvtt"},
    {"javascript", "typescript", "tsx"},
    {"c", "cpp"},
)
_ROUNDS = 12
_MANY_ROWS = 6
_HUGE = 200_000  # characters
_IN_PLACE = 0.2  # how alike two units must be where one stands in the other's place


Veto = Callable[[Node, Node], bool]


def align(
    before: Iterable[Document], after: Iterable[Document], apart: Veto | None = None, *, across_formats: bool = True
) -> Alignment:
    """Match the units of some documents with those of their successors. `apart` tells look-alikes that are not one.

    Without `across_formats`, units of two formats match only where the formats cut their content alike.
    """
    alignment = Alignment([Node(doc, doc.root) for doc in before], [Node(doc, doc.root) for doc in after])
    _Matcher(alignment, apart or (lambda old, new: False), across_formats).run()
    return alignment


def is_flat(old: Node, new: Node) -> bool:
    """Whether two records are cut so differently, as a row and an object are, that only their words compare."""
    cut_differently = bool(old.unit.children) != bool(new.unit.children) or old.unit.kind != new.unit.kind
    records = Role.GROUP not in (old.role, new.role)
    return records and cut_differently and old.doc.format != new.doc.format and old.doc.family != "code"


def text_key(doc: Document, unit: Unit) -> str:
    """Equal for units that differ in nothing but layout. For a huge one that is left to its parts to tell."""
    if unit.table is not None:
        return "\t".join(cells_of(doc, unit))
    if unit.end - unit.start <= _HUGE:
        return " ".join(doc.content[unit.start : unit.end].split())
    from hashlib import sha256

    digest = sha256()
    for at in range(unit.start, unit.end, _HUGE):
        digest.update(doc.content[at : min(at + _HUGE, unit.end)].encode(errors="surrogatepass"))
    return digest.hexdigest()


class _Matcher:
    def __init__(self, alignment: Alignment, apart: Veto, across_formats: bool) -> None:
        self.result = alignment
        self.copies: set[Unit] = set()  # second copies of a section or definition, which are no edit of another
        self.may_pair: Veto = lambda old, new: across_formats or _have_like_units(old, new)
        self.apart: Veto = lambda old, new: new.unit in self.copies or apart(old, new) or not self.may_pair(old, new)
        self.partner = alignment.partner
        self.old_pool, self.new_pool = list(alignment.old_roots), list(alignment.new_roots)
        self.text_key = cache(lambda node: text_key(node.doc, node.unit))
        self.opened = 0  # pairs whose children have been matched with each other
        self.placed = 0  # pairs whose leftover children have been matched by place

    def run(self) -> None:
        for key in (str, lambda path: splitext(path)[0], basename):
            self._pair_unique(self.old_pool, self.new_pool, lambda root, key=key: key(root.doc.path))  # type: ignore[misc]
        for inside_records in (False, True):
            for _ in range(_ROUNDS):
                if not self._round(inside_records):
                    break
        self._open_pairs()

    def _round(self, inside_records: bool) -> bool:
        """One sweep from the surest evidence to the weakest. It ends early when new pairs offer surer evidence."""
        self._open_pairs()
        if any(map(self._is_free, self.old_pool)) and any(map(self._is_free, self.new_pool)):
            self._match_moved(*self._free(inside_records=True), only_unique=True)
            self._open_pairs()
            if self._pair_similar(*self._free(inside_records), groups=True):
                return True
            old, new = self._match_moved(*self._free(inside_records), only_unique=False)
            self._pair_unique(old, new, _definition_key)
            self._pair_similar(old, new, groups=False)
        for old_parent, new_parent in self.result.pairs[self.placed : self.opened]:
            self._pair_in_place(old_parent, new_parent)
        self.placed = self.opened
        return self.opened < len(self.result.pairs)

    def _pair_similar(self, old: list[Node], new: list[Node], *, groups: bool) -> bool:
        was, now = ([n for n in side if (n.role is Role.GROUP) == groups and self._is_free(n)] for side in (old, new))
        return self._pair_all(pair_similar(was, now, self._affinity))

    def _is_free(self, node: Node) -> bool:
        return node.unit not in self.partner

    def _free(self, inside_records: bool) -> tuple[list[Node], list[Node]]:
        """On each side, the unmatched units that could turn up elsewhere, outermost first."""
        return self._unmatched(self.old_pool, inside_records), self._unmatched(self.new_pool, inside_records)

    def _unmatched(self, pool: list[Node], inside_records: bool) -> list[Node]:
        pool[:] = dict.fromkeys(filter(self._is_free, pool))
        free, stack = [], pool[::-1]
        while stack:
            node = stack.pop()
            if self._is_free(node) and not node.is_bound:
                free.append(node)
                if inside_records or node.role is not Role.RECORD:
                    stack += [node.child(unit) for unit in reversed(node.unit.children)]
        return free

    def _link(self, old: Node, new: Node) -> None:
        self.partner[old.unit], self.partner[new.unit] = new.unit, old.unit
        self.result.parent.update((node.unit, node.parent) for node in (old, new) if node.parent is not None)

    def _pair_all(self, pairs: Iterable[tuple[Node, Node]]) -> bool:
        count = len(self.result.pairs)
        for old, new in pairs:
            self._link(old, new)
            self.result.pairs.append((old, new))
        return len(self.result.pairs) > count

    def _pair_unique(self, old: Sequence[Node], new: Sequence[Node], key: Callable[[Node], Hashable]) -> None:
        was, now = (_by_key(filter(self._is_free, side), key) for side in (old, new))
        unique = (k for k, nodes in was.items() if k is not None and len(nodes) == 1 == len(now.get(k, ())))
        self._pair_all((was[k][0], now[k][0]) for k in unique if self.may_pair(was[k][0], now[k][0]))

    def _affinity(self, old: Node, new: Node) -> float | None:
        if (old.parent is None) != (new.parent is None) or self.apart(old, new):
            return None
        at_home = (
            old.parent is not None and new.parent is not None and self.partner.get(old.parent.unit) is new.parent.unit
        )
        if old.doc.format == new.doc.format and old.role is not new.role and not at_home:
            return None
        if (old.role is Role.COMMENT) != (new.role is Role.COMMENT):
            return -0.3
        same_name = old.unit.name is not None and old.unit.name == new.unit.name
        strayed = not at_home and old.role in (Role.FIELD, Role.IMPORT, Role.COMMENT)
        return 0.05 * at_home + 0.05 * same_name - 0.2 * strayed

    def _match_moved(self, old: list[Node], new: list[Node], *, only_unique: bool) -> tuple[list[Node], list[Node]]:
        """Match units that turn up unchanged under another parent, and give back the others."""
        if not old or not new:
            return old, new
        was, now = (_by_key(side, self.text_key) for side in (old, new))
        covered: set[Unit] = set()
        for key, nodes in was.items():
            if key and (others := now.get(key)) and (not only_unique or len(nodes) == 1 == len(others)):
                left, offered = ([node for node in side if node.unit not in covered] for side in (nodes, others))
                for a, b in zip(left, offered, strict=False):
                    inner = [unit for node in (a, b) for unit in node.unit.walk()]
                    if (a.parent is None) != (b.parent is None) or not self.may_pair(a, b):
                        continue
                    if a.parent is None or any(unit in self.partner for unit in inner):
                        self._pair_all([(a, b)])
                    else:
                        self._link(a, b)
                    covered.update(inner)
        return [n for n in old if n.unit not in covered], [n for n in new if n.unit not in covered]

    def _open_pairs(self) -> None:
        pairs = self.result.pairs
        while self.opened < len(pairs):
            old, new = pairs[self.opened]
            self.opened += 1
            if (old.unit.children or new.unit.children) and not is_flat(old, new):
                self._match_children(old, new)

    def _match_children(self, old: Node, new: Node) -> None:
        if in_lockstep(old, new):
            for a, b in zip(old.unit.children, new.unit.children, strict=True):
                if a not in self.partner and b not in self.partner:
                    self._pair_all([(old.child(a), new.child(b))])
        was, now = self._match_unchanged(old, new)
        if was and now:
            if named := [u for u in now if u.name and (u.role is Role.GROUP or new.doc.family == "code")]:
                kept = {new.doc.source(u) for u in new.unit.children if u.name and u in self.partner}
                self.copies.update(inner for u in named if new.doc.source(u) in kept for inner in u.walk())
            self._pair_named(old, new, was, now)
            old_rows, new_rows = ([u for u in side if u.table and u.role is Role.RECORD] for side in (was, now))
            if min(len(old_rows), len(new_rows)) >= _MANY_ROWS:
                rows = pair_rows(old.doc, old_rows, new.doc, new_rows)
                self._pair_all((old.child(a), new.child(b)) for a, b in rows)
        old_left, new_left = (
            [parent.child(unit) for unit in units if unit not in self.partner]
            for parent, units in ((old, was), (new, now))
        )
        old_bound, new_bound = ([node for node in side if node.is_bound] for side in (old_left, new_left))
        self._pair_all(pair_similar(old_bound, new_bound, self._affinity))
        self.old_pool += old_left
        self.new_pool += new_left

    def _match_unchanged(self, old: Node, new: Node) -> tuple[list[Unit], list[Unit]]:
        """Match the children that did not change, and give back the others. Most of a big file goes no further."""
        rows, others = old.unit.children, new.unit.children
        if isinstance(rows, Rows) and isinstance(others, Rows):
            is_untouched = self.partner.keys().isdisjoint([*rows.made, *others.made])
            if len(rows) >= LONG and is_untouched and old.doc.path == new.doc.path:
                (forward, backward), link = same_rows(rows, others), self.result.link_rows
                return link(old, rows, others, forward), link(new, others, rows, backward)
        was, now = ([unit for unit in node.unit.children if unit not in self.partner] for node in (old, new))
        if not was or not now:
            return was, now
        same = _unchanged(old.doc, was, new.doc, now)
        kept, became = [was[i] for i in same], [now[j] for j in same.values()]
        for units, others, parent in ((kept, became, old), (became, kept, new)):
            self.partner.update(zip(units, others, strict=True))
            self.result.parent.update(zip(units, repeat(parent)))
        return self._leftovers(old, was, same.keys()), self._leftovers(new, now, same.values())

    def _leftovers(self, parent: Node, free: list[Unit], matched: Iterable[int]) -> list[Unit]:
        is_left = bytearray([True]) * len(free)
        for index in matched:
            is_left[index] = False
        left = list(compress(range(len(free)), is_left))
        if len(free) == len(parent.unit.children):
            self.result.leftovers[parent.unit] = left
        return [free[index] for index in left]

    def _pair_named(self, old: Node, new: Node, was: list[Unit], now: list[Unit]) -> None:
        """Pair children by a name that no sibling shares. A lone table or header needs none."""

        def key(unit: Unit) -> Hashable:
            if unit.name is not None:
                return unit.name, unit.role is Role.IMPORT
            return unit.kind if unit.role in (Role.GROUP, Role.HEADER) or unit.kind == "docstring" else None

        if offered := {k: unit for unit in now if (k := key(unit)) is not None}:
            old_counts, new_counts = Counter(map(key, old.unit.children)), Counter(map(key, new.unit.children))
            unique = (unit for unit in was if (k := key(unit)) in offered and old_counts[k] == 1 == new_counts[k])
            pairs = ((old.child(unit), new.child(offered[key(unit)])) for unit in unique)
            self._pair_all(pair for pair in pairs if not _is_namesake(*pair))

    def _pair_in_place(self, old: Node, new: Node) -> None:
        """Pair leftover children that stand, as many as before, between the same neighbours."""
        if not old.unit.children or is_flat(old, new):
            return
        after = dict(self._leftover_runs(new))
        for anchor, was in list(self._leftover_runs(old)):
            now = after.get(anchor and self.partner[anchor], [])
            if len(was) == len(now):
                self._pair_all(
                    (a, b) for a, b in zip(was, now, strict=True) if _could_replace(a, b) and not self.apart(a, b)
                )

    def _leftover_runs(self, parent: Node) -> Iterator[tuple[Unit | None, list[Node]]]:
        """Each run of unmatched children, with the matched one before it."""
        children = parent.unit.children
        for run in self.result.unmatched_runs(parent.unit):
            yield children[run[0] - 1] if run[0] else None, [parent.child(children[index]) for index in run]


def _unchanged(old: Document, was: list[Unit], new: Document, now: list[Unit]) -> dict[int, int]:
    """Pair the indexes of units that differ in nothing but layout."""
    if was[-1].table is not None and not old.extracted:  # a formula's meaning depends on its row
        old_keys, new_keys = ([t[u.start : u.end] for u in us] for t, us in ((old.text, was), (new.text, now)))
    else:
        old_keys, new_keys = [text_key(old, u) for u in was], [text_key(new, u) for u in now]
    same = equal_items(old_keys, new_keys, in_order=old.ordered or len(was) < LONG)
    if was[-1].table is None and old.family == "data":
        return {i: j for i, j in same.items() if _is_nested_alike(old, was[i], new, now[j])}
    return same


def _have_like_units(old: Node, new: Node) -> bool:
    formats = {old.doc.format, new.doc.format}
    is_row = old.unit.table is not None and new.unit.table is not None
    return len(formats) == 1 or is_row or old.doc.path == new.doc.path or any(formats <= kin for kin in _KIN)


def _is_nested_alike(old_doc: Document, old: Unit, new_doc: Document, new: Unit) -> bool:
    """Brackets and separators are not compared as text, so equal values may still be grouped otherwise."""
    if not (old.children or new.children) or old_doc.source(old) == new_doc.source(new):
        return True
    was, now = (
        [(len(unit.children), unit.table and text_key(doc, unit)) for unit in top.walk()]
        for doc, top in ((old_doc, old), (new_doc, new))
    )
    return was == now


def _could_replace(old: Node, new: Node) -> bool:
    if old.unit.kind != new.unit.kind:
        return False
    is_short = max(len(old.words), len(new.words)) <= 4 and old.role is not Role.GROUP
    is_short = is_short or (old.role is Role.FIELD and old.unit.name == new.unit.name)
    return is_short or likeness(profile(old), profile(new)) >= (2 * _IN_PLACE if old.unit.name else _IN_PLACE)


def _definition_key(node: Node) -> Hashable:
    """A top-level definition keeps its name when it moves to another file."""
    is_top = node.is_definition and node.parent is not None and node.parent.parent is None
    return (node.unit.kind, node.unit.name) if is_top else None


def _is_namesake(old: Node, new: Node) -> bool:
    """A record's name, such as its date or time, is a value that another record may come to have."""
    is_label = old.role is Role.RECORD and old.doc.family != "code"
    return is_label and likeness(profile(old), profile(new)) < ALIKE


def _by_key(nodes: Iterable[Node], key: Callable[[Node], Hashable]) -> dict[Hashable, list[Node]]:
    groups: dict[Hashable, list[Node]] = defaultdict(list)
    for node in nodes:
        groups[key(node)].append(node)
    return groups
