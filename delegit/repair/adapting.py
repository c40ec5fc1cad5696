"""What a step would have made of a lost unit: written like its siblings after a conversion, with names renamed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from delegit.formats.model import Document, Role, Span
from delegit.formats.registry import read
from delegit.formats.tokens import text_values
from delegit.gate.changes import Kind
from delegit.gate.match import text_key
from delegit.gate.nodes import Node
from delegit.repair.fields import fields, values
from delegit.repair.mends import Unclear, units_in
from delegit.repair.placing import Siblings
from delegit.repair.step import Step

_SAMPLE = 200
_SPECIAL = r"[^\w ./-]"
_FEWEST_EDITED = 3
_MOST = 0.6  # the share of siblings that makes an edit a rule

Pair = tuple[Node, Node]


class Replacements:
    """The words and phrases that a step replaced again and again, as a rename does."""

    def __init__(self, step: Step) -> None:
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

    def applied(self, lost: Node) -> Node:
        def replaced(old: re.Match[str]) -> str:
            if (new := self._new[old[0]]) is None:
                raise Unclear(f"replaced '{old[0]}' in most places, and may have meant this one too")
            return new

        return _in_place_of(lost, self._pattern.sub(replaced, lost.text)) if self.reach(lost.text) else lost


def _swaps(step: Step) -> list[tuple[str, str]]:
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


def edited_throughout(siblings: Siblings, kind: str) -> list[Pair]:
    """Old and new versions of the siblings, if the step rewrote most of them; otherwise nothing."""
    pairs = [(siblings.old[i], twin) for i, twin in siblings.twins.items() if siblings.old[i].unit.kind == kind]
    pairs = pairs[:: 1 + len(pairs) // _SAMPLE]
    if any(old.doc.format != new.doc.format for old, new in pairs):
        return pairs
    records = [
        (old, new) for old, new in pairs if old.role is Role.RECORD and (old.doc.family == "data" or old.unit.table)
    ]
    edited = sum(old.text != new.text for old, new in records)
    return records if edited >= max(_FEWEST_EDITED, _MOST * len(records)) else []


def like(lost: Node, pairs: Sequence[Pair]) -> Node:
    """The lost unit as it would be written now. It stands in a copy of its new file, in the place of a sibling."""
    if (written := _by_example(lost, pairs)) is not None:
        return _in_place_of(*written)
    old, new = pairs[0]
    if old.doc.format != new.doc.format:
        raise Unclear(
            f"converted it from {old.doc.format} to {new.doc.format}, in a way that cannot be repeated for it"
        )
    if any(text_key(a.doc, a.unit) != text_key(b.doc, b.unit) or _indent(a) != _indent(b) for a, b in pairs):
        raise Unclear("changed the records around it, and would have changed it too")
    return lost


def _indent(node: Node) -> int:
    return node.unit.start - node.doc.text.rfind("\n", 0, node.unit.start)


def _same(old: str | None, new: str | None) -> bool:
    return old == new or (old is not None and new is not None and text_values(old) == text_values(new))


def _shape(value: str, converted: bool) -> tuple[object, ...]:
    """Values of one shape are quoted and escaped alike. Another format may also give them a type."""
    if not converted:
        return tuple(sorted(set(value) & set('",\\\n\t|&<>')))
    kind = re.fullmatch(r"(?i)(-?(?:0|[1-9]\d*)(?:\.\d*[1-9])?)|(|true|false|null|yes|no)|(\d.*)|.*", value, re.DOTALL)
    return kind and kind.lastindex, value.isascii(), *sorted(set(re.findall(_SPECIAL, value)))


def _by_example(lost: Node, pairs: Sequence[Pair]) -> tuple[Node, str] | None:
    """Fill the new text of a sibling with the lost unit's values. Doing so must give every sibling of that shape."""
    mine, examples = values(lost), [(values(old), values(new), new) for old, new in pairs]
    examples = [example for example in examples if example[0].keys() == mine.keys() and example[1]]
    if len(examples) < max(2, len(pairs) / 2):
        return None
    copied = {}  # each new field's old one
    for name in examples[0][1]:
        sources = [old for old in (name, *mine) if all(_same(was.get(old), now.get(name)) for was, now, _ in examples)]
        if sources:
            copied[name] = sources[0]
        elif len({now.get(name) for _, now, _ in examples}) > 1:
            return None
    converted = lost.doc.format != examples[0][2].doc.format
    shapes = {name: _shape(mine[name], converted) for name in copied.values()}
    alike = [(was, new) for was, _, new in examples if all(_shape(was[n], converted) == shapes[n] for n in shapes)]
    if not alike:
        return None
    model = alike[0][1]

    def fill(record: Mapping[str, str]) -> str:
        text, origin = model.text, model.unit.start
        for name, (start, end) in reversed(fields(model).items()):
            if name in copied:
                text = text[: start - origin] + record[copied[name]] + text[end - origin :]
        return text

    return (model, fill(mine)) if all(fill(was) == new.text for was, new in alike) else None


def _in_place_of(node: Node, text: str) -> Node:
    start, end = node.span
    doc = _reread(node.doc, node.doc.text[:start] + text + node.doc.text[end:])
    found = list(units_in(Node(doc, doc.root), start, start + len(text)))
    if len(found) != 1:
        raise Unclear("changed the text around it, and would have changed it too")
    return found[0]


def _reread(doc: Document, text: str) -> Document:
    return read(doc.path, text.encode(errors="replace"), like=doc) or doc


def is_plain(value: str) -> bool:
    """Whether a value is written alike in every format."""
    return not re.search(_SPECIAL, value)
