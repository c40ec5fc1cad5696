"""What a step would have made of a lost unit: written like its siblings after a conversion, with names renamed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from delegit.diff.changes import Kind
from delegit.diff.nodes import Node
from delegit.formats.model import Role, Span
from delegit.formats.registry import read
from delegit.formats.tokens import text_values
from delegit.repair.edit import TreeEdit
from delegit.repair.fields import fields, values
from delegit.repair.mends import Unclear, indent, position, units_in
from delegit.repair.placing import Siblings

_SAMPLE = 200
_NEAR = 8
_SPECIAL = r"[^\w ./-]"
_FEWEST_EDITED = 3
_MOST = 0.6  # the share of siblings that makes an edit a rule

Pair = tuple[Node, Node]


class Replacements:
    """The words and phrases that a step replaced again and again, as a rename does."""

    def __init__(self, step: TreeEdit) -> None:
        swaps = Counter(_swaps(step))
        targets = Counter(old for old, _ in swaps)
        self._new: dict[str, str | None] = {}  # None where some were left, or not all became the same
        for (old, new), times in swaps.items():
            is_told = old in step.instruction and new in step.instruction and not old[0].isdigit()
            if is_told or times >= (_FEWEST_EDITED if step.instruction else 2):
                finder = re.compile(_whole(old))
                left = sum(len(finder.findall(root.doc.text)) for root in step.new_roots.values())
                left -= times * len(finder.findall(new))
                if left <= 0 or (left <= times / 3 and (is_told or not step.instruction)):
                    self._new[old] = new if left <= 0 and targets[old] == 1 else None
        self._pattern = re.compile("|".join(map(_whole, sorted(self._new, key=len, reverse=True))) or "(?!)")

    def reach(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def replaced(self, text: str, keep: str | None = None) -> str:
        def new_for(old: re.Match[str]) -> str:
            if old[0] == keep:
                return old[0]
            if (new := self._new[old[0]]) is None:
                raise Unclear(f"replaced '{old[0]}' in most places, and may have meant this one too")
            return new

        return self._pattern.sub(new_for, text)

    def applied(self, lost: Node, keep: str | None = None) -> Node:
        text = self.replaced(lost.text, keep)
        return lost if text == lost.text else _in_place_of(lost, text)


def _swaps(step: TreeEdit) -> list[tuple[str, str]]:
    """The old and new text of each rightful replacement. Words that were replaced side by side are one phrase."""
    runs: list[tuple[Node, Node, Span, Span]] = []
    for change in step.changes:
        old, new = change.before, change.after
        if change.kind is not Kind.EDITED or not (old and new and change.old_words and change.new):
            continue
        if step.damaged(old.doc.path, *change.old_span):
            continue
        was, now = (change.old[0].start, change.old[-1].end), (change.new[0].start, change.new[-1].end)
        if runs and runs[-1][0] is old and old.doc.text[runs[-1][2][1] : was[0]] == " ":
            _, _, (first, _), (start, _) = runs.pop()
            was, now = (first, was[1]), (start, now[1])
        runs.append((old, new, was, now))
    return [(old.doc.text[slice(*was)], new.doc.text[slice(*now)]) for old, new, was, now in runs]


def _whole(phrase: str) -> str:
    return rf"(?<!\w){re.escape(phrase)}(?!\w)"


class Rewrite:
    """What a step did to most records of one kind: it converted them, laid them out anew, or changed a column."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self._formats = pairs[0][0].doc.format, pairs[0][1].doc.format
        self._is_converted = self._formats[0] != self._formats[1]
        self._examples = [(values(old), new) for old, new in pairs if fields(old) and fields(new)]
        self._models: dict[object, Node | None] = {}

    @classmethod
    def of(cls, siblings: Siblings, kind: str, damaged: TreeEdit) -> Rewrite | None:
        """None where most were left as they were. What `damaged` did wrong teaches nothing."""
        pairs = [(siblings.old[i], twin) for i, twin in siblings.twins.items() if siblings.old[i].unit.kind == kind]
        sound = [(old, new) for old, new in pairs if not damaged.damaged(old.doc.path, *old.span)]
        pairs = sound[:: 1 + len(sound) // _SAMPLE]
        if any(old.doc.format != new.doc.format for old, new in pairs):
            return cls(pairs)
        if pairs and all(indent(old) != indent(new) for old, new in pairs):
            return cls(pairs)
        pairs = [(a, b) for a, b in pairs if _is_datum(a)]
        edited = sum(old.text != new.text for old, new in pairs)
        return cls(pairs) if edited >= max(_FEWEST_EDITED, _MOST * len(pairs)) else None

    def applied(self, lost: Node) -> Node:
        """The lost unit as it would be written now. It stands in a copy of its new file, in the place of a sibling."""
        return _in_place_of(*self._written(lost))

    def text_of(self, node: Node) -> str:
        return self._written(node)[1]

    def _written(self, node: Node) -> tuple[Node, str]:
        """A sibling that shows how it is done, and the unit's new text."""
        mine = values(node)
        if self._copied and mine.keys() >= set(self._copied.values()) and (model := self._model(self._shapes(mine))):
            return model, self._filled(model, mine)
        if self._is_converted:
            raise Unclear("converted it from {} to {}, in a way that cannot be repeated for it".format(*self._formats))
        if not self._is_shifted or (text := _shifted(node, self._pairs[0][1])) is None:
            raise Unclear("changed the records around it, and would have changed it too")
        return self._pairs[0][1], text

    @cached_property
    def _is_shifted(self) -> bool:
        """Whether they were all only indented anew."""
        return all(_shifted(old, new) == new.text for old, new in self._pairs)

    @cached_property
    def _copied(self) -> dict[str, str]:
        """The old field behind each new one. Empty if a new field is neither a copy nor the same in all records."""
        if len(self._examples) < max(2, len(self._pairs) / 2):
            return {}
        records, copied = [(was, values(new)) for was, new in self._examples], {}
        for name in records[0][1]:
            olds = (name, *records[0][0])
            sources = (old for old in olds if all(_same(was.get(old), now.get(name)) for was, now in records))
            if (source := next(sources, None)) is not None:
                copied[name] = source
            elif len({now.get(name) for _, now in records}) > 1:
                return {}
        return copied

    def _shapes(self, record: Mapping[str, str]) -> object:
        return tuple(name in record and _shape(record[name], self._is_converted) for name in self._copied.values())

    def _model(self, shapes: object) -> Node | None:
        """A sibling whose new text, filled with other values, gives the new text of every sibling of its shape."""
        if shapes not in self._models:
            alike = [(was, new) for was, new in self._examples if self._shapes(was) == shapes]
            fits = alike and all(self._filled(alike[0][1], was) == new.text for was, new in alike)
            self._models[shapes] = alike[0][1] if fits else None
        return self._models[shapes]

    def _filled(self, model: Node, record: Mapping[str, str]) -> str:
        text, origin = model.text, model.unit.start
        for name, (start, end) in reversed(fields(model).items()):
            if name in self._copied:
                text = text[: start - origin] + record[self._copied[name]] + text[end - origin :]
        return text


def _is_datum(node: Node) -> bool:
    is_data = node.doc.family == "data" or node.unit.table is not None
    return is_data and (node.role is Role.RECORD or (node.role is Role.FIELD and not node.unit.children))


def _shifted(node: Node, sibling: Node) -> str | None:
    """A unit's text, indented like another. None where that could change what a string holds."""
    old, new, (start, end) = indent(node), indent(sibling), node.span
    first, *rest = node.text.split("\n")
    if old is None or new is None or not all(line.startswith(old) for line in rest if line):
        return None
    if any(start <= a and b <= end and "\n" in node.doc.text[a:b] for a, b in node.doc.literals):
        return None
    return "\n".join([first, *(line and new + line.removeprefix(old) for line in rest)])


def _same(old: str | None, new: str | None) -> bool:
    return old == new or (old is not None and new is not None and text_values(old) == text_values(new))


def _shape(value: str, converted: bool) -> tuple[object, ...]:
    """Values of one shape are quoted and escaped alike. Another format may also give them a type."""
    if not converted:
        return tuple(sorted(set(value) & set('",\\\n\t|&<>')))
    kind = re.fullmatch(r"(?i)(-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?)|(|true|false|null|yes|no)|(\d.*)|.*", value, re.DOTALL)
    return kind and kind.lastindex, value.isascii(), *sorted(set(re.findall(_SPECIAL, value)))


def _in_place_of(node: Node, text: str) -> Node:
    """Read a text where a unit stood. Distant siblings are left out, to keep that quick."""
    assert node.parent is not None
    old, siblings, at = node.doc.text, node.parent.unit.children, position(node)
    near, far = siblings[max(0, at - _NEAR)], siblings[min(len(siblings) - 1, at + _NEAR)]
    head = old[: siblings[0].end] + old[near.end : node.unit.start] if at else old[: node.unit.start]
    tail = old[node.unit.end : far.end] + old[siblings[-1].end :]
    doc = read(node.doc.path, (head + text + tail).encode(errors="replace"), like=node.doc)
    found = list(units_in(Node(doc, doc.root), len(head), len(head + text))) if doc else []
    if len(found) != 1:
        raise Unclear("changed the text around it, and would have changed it too")
    return found[0]


def is_plain(value: str) -> bool:
    """Whether a value is written alike in every format."""
    return not re.search(_SPECIAL, value)
