"""Content that arrived whole somewhere else: in another unit, file or format."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from delegit.formats.model import Document, Role, Unit
from delegit.formats.tokens import Token, is_word, text_values, tokens
from delegit.gate.changes import Change, Kind
from delegit.gate.nodes import Node
from delegit.gate.step import Step
from delegit.gate.vocabulary import MARKUP, Action

_RUN = 3  # words in a row that show where a passage went; in data, where values repeat, one more

Shingle = tuple[str, ...]


def passages(step: Step) -> Iterator[tuple[Change, str]]:
    """A paragraph was cut in two, or lines were lifted into a helper. Marks what was carried even where not all was."""
    changes = [change for change in step.changes if change.kind is not Kind.MOVED]
    went = [(change, run) for change in changes if change.before and (run := _run(change, is_base=True))]
    came = [(change, run) for change in changes if went and change.after and (run := _run(change, is_base=False))]
    if not came:
        return
    old_sites, new_sites = _index(went), _index(came)
    for side, others in ((went, new_sites), (came, old_sites)):
        for change, run in side:
            sites: set[Unit] = set()
            for at, shingle in _shingles(change, run):
                if shingle in others:
                    change.carried.update(run[at : at + len(shingle)])
                    sites |= others[shingle]
            if side is went and change.kind is Kind.EDITED and change.doc.ordered and sites == {change.site}:
                change.displaced = not change.crosses_formats and change.role is not Role.COMMENT and len(run) > 1
    _trace_fragments(went, came)
    _trace_fragments(came, went)
    for change in changes:
        if change.carried and not change.missing and not change.fresh and not change.displaced:
            yield change, "the text arrived elsewhere" if change.old_words else "the text came from elsewhere"


def _trace_fragments(these: list[tuple[Change, list[Token]]], those: list[tuple[Change, list[Token]]]) -> None:
    """A unit of a few words is the opening of a longer one on the other side, as when a title loses its entry."""
    openings = {tuple(t.value for t in run[:n]) for change, run in those if change.whole for n in range(2, _RUN + 1)}
    for change, run in these:
        if change.whole and not change.node.is_bound and tuple(token.value for token in run) in openings:
            change.carried.update(run)


def _run(change: Change, *, is_base: bool) -> list[Token]:
    """The words of one side, if they are enough to be traced: several, or all that went or came."""
    node, run, other = (change.before, change.old, change.new) if is_base else (change.after, change.new, change.old)
    assert node is not None
    if len(run) < _RUN and (other or not run or (change.hunk and node.doc.family == "data")):
        return []
    if change.hunk and not change.whole:
        run = tokens(node.doc, [(run[0].start, run[-1].end)])
    return [token for token in run if is_word(token.value)]


def _shingles(change: Change, run: list[Token]) -> Iterator[tuple[int, Shingle]]:
    values = [token.value for token in run]
    length = _RUN + (change.doc.family == "data")
    if len(values) >= length:
        return enumerate(zip(*(values[n:] for n in range(length)), strict=False))
    is_alone = not (change.old and change.new) and not change.node.is_bound
    return iter([(0, tuple(values))] if is_alone else [])


def _index(side: list[tuple[Change, list[Token]]]) -> dict[Shingle, set[Unit]]:
    sites: dict[Shingle, set[Unit]] = defaultdict(set)
    for change, run in side:
        for _, shingle in _shingles(change, run):
            if len(found := sites[shingle]) < 2:
                found.add(change.site)
    return sites


def converted(step: Step) -> Iterator[tuple[Change, str]]:
    """In a change of format, keys, tags and markup come and go, and values may end up in units of another shape."""
    sources, targets = _conversion(step)
    if not sources or not targets:
        return
    docs, is_reshaped = sources | targets, step.request.speaks_of("reshape")
    changes = [c for c in step.unexplained() if any(n and n.doc in docs for n in (c.before, c.after))]
    schema = MARKUP | {word for doc in docs for word in _schema(doc)}
    contents = {c: (_content(c.before, c.old, c, schema), _content(c.after, c.new, c, schema)) for c in changes}
    went, came = (Counter(word for sides in contents.values() for word in sides[n]) for n in (0, 1))
    old_text, new_text = ("\n".join(doc.content for doc in side) for side in (sources, targets))
    for change, (lost, new) in contents.items():
        is_frame = not change.hunk and (not change.whole or change.role is Role.HEADER)
        if change.doc.family == "data" and lost and new and not is_reshaped:
            continue  # one value stands in another's place
        arrived = all(came[word] >= went[word] or (is_frame and word in new_text) for word in lost)
        known = all(went[word] >= came[word] or (is_frame and word in old_text) for word in new)
        is_traded = change.is_slip and lost and new and not is_reshaped
        if arrived and (known or (change.kind is Kind.ADDED and is_frame)) and not (change.flips_sign or is_traded):
            yield change, "carried into the new format"


def _content(node: Node | None, run: list[Token], change: Change, schema: frozenset[str]) -> list[str]:
    """The words of one side that were not traced, and that are neither names of fields nor markup."""
    if node is None:
        return []
    words = [t for t in run if is_word(t.value) and t not in change.carried and t.value not in schema]
    return [token.value for token in words if node.doc.family != "prose" or not _is_markup(node.doc.text, token)]


def _is_markup(text: str, token: Token) -> bool:
    """A word in a directive, a label or a fence, or one that names a role or a command."""
    lead = text[max(0, token.start - 200) : token.start].rpartition("\n")[2]
    is_reference = re.match(r"[\w -]*`_", text[token.end : token.end + 60]) is not None
    return (
        is_reference
        or re.search(r"^\s*(?:\.\. |```|:::|:[\w-]*$|\([\w-]*$|\[[^\]]*$)|[\\{:<]/?[\w-]*$", lead) is not None
    )


def _conversion(step: Step) -> tuple[set[Document], set[Document]]:
    """The documents whose content went into another format, and those that it went into."""
    sources, targets = set(), set()
    for old, new in step.alignment.pairs:
        if old.doc.format != new.doc.format and "code" not in (old.doc.family, new.doc.family):
            sources.add(old.doc)
            targets.add(new.doc)
    if step.request.speaks_of("reshape"):
        sources |= {file.before for file in step.files if file.before}
        targets |= {file.after for file in step.files if file.after}
    if step.request.asking(Action.CONVERT) or step.request.speaks_of("markup"):
        restyled = [(f.before, f.after) for f in step.files if f.before and f.after and f.before.family == "prose"]
        sources |= {before for before, _ in restyled}
        targets |= {after for _, after in restyled}
        sources |= {file.before for file in step.files if file.before and file.new is None}
        targets |= {file.after for file in step.files if file.after and file.old is None}
    return sources, targets


def _schema(doc: Document) -> set[str]:
    """The names of columns and sheets, and of keys and elements that recur."""
    names: Counter[str] = Counter()
    for unit in doc.root.walk():
        if unit.table is not None and unit.role is Role.HEADER:
            names.update(unit.table.columns * 2)
        elif unit.name and unit.kind in ("key", "sheet") and unit.role is Role.GROUP:
            names[unit.name] += 2
        elif unit.name and unit.kind in ("key", "element", "section", "record") and doc.family == "data":
            names[unit.name.split()[0] if unit.kind == "element" and unit.name.strip() else unit.name] += 1
    return {value for name, count in names.items() if count > 1 for value in text_values(name)}
