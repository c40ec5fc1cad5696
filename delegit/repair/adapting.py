"""What a step would have made of a lost unit: written like its siblings after a conversion, with names renamed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from delegit.formats.model import Document, Role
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


def renames(step: Step, path: str) -> dict[str, str]:
    """The words that the step replaced by one other word wherever they stood, in a file's own text."""
    swaps = Counter(
        (change.old_words[0], change.new_words[0])
        for change in step.changes
        if change.kind is Kind.EDITED and len(change.old) == 1 == len(change.new) and change.old_words
        if change.new_words and not step.damaged(change.doc.path, *change.old_span)
    )
    targets = Counter(old for old, _ in swaps)
    home = step.new_roots.get(step.successor(path) or "")
    return {
        old: new
        for (old, new), times in swaps.items()
        if times > 1 and targets[old] == 1 and old.isidentifier()
        if home is not None and not re.search(rf"\b{re.escape(old)}\b", home.doc.content)
    }


def renamed(lost: Node, names: Mapping[str, str]) -> Node:
    text = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), lost.text) if names else lost.text
    return lost if text == lost.text else _in_place_of(lost, text)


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
