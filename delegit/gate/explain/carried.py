"""Content that arrived whole somewhere else: in another unit, file or format."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from delegit.formats.model import Document, Role, Unit
from delegit.formats.tokens import Token, is_word, text_values, tokens
from delegit.gate.changes import Change, Kind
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
                change.displaced = not change.crosses_formats
    for change in changes:
        if change.carried and not change.missing and not change.fresh and not change.displaced:
            yield change, "the text arrived elsewhere" if change.old_words else "the text came from elsewhere"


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
    changes = [c for c in step.unexplained() if any(n and n.doc in sources | targets for n in (c.before, c.after))]
    schema = MARKUP | {word for doc in sources | targets for word in _schema(doc)}
    went = Counter(word for change in changes for word in change.missing)
    came = Counter(word for change in changes for word in change.fresh)
    old_text, new_text = ("\n".join(doc.content for doc in docs) for docs in (sources, targets))
    for change in changes:
        lost = [word for word in change.missing if word not in schema]
        new = [word for word in change.fresh if word not in schema]
        if change.kind is Kind.EDITED and lost and new:
            continue  # one value stands in another's place
        is_frame = not change.whole or change.role is Role.HEADER
        arrived = all(came[word] >= went[word] or (is_frame and not change.hunk and word in new_text) for word in lost)
        known = all(went[word] >= came[word] or (is_frame and not change.hunk and word in old_text) for word in new)
        is_wrapper = change.kind is Kind.ADDED and is_frame
        if arrived and (known or is_wrapper) and not change.flips_sign:
            yield change, "carried into the new format"


def _conversion(step: Step) -> tuple[set[Document], set[Document]]:
    """The documents whose content went into another format, and those that it went into."""
    sources, targets = set(), set()
    for old, new in step.alignment.pairs:
        if old.doc.format != new.doc.format and "code" not in (old.doc.family, new.doc.family):
            sources.add(old.doc)
            targets.add(new.doc)
    if step.request.asking(Action.CONVERT):
        sources |= {file.before for file in step.files if file.before and file.new is None}
        targets |= {file.after for file in step.files if file.after and file.old is None}
    return sources, targets


def _schema(doc: Document) -> set[str]:
    """The names of columns, and of keys and elements that recur."""
    names: Counter[str] = Counter()
    for unit in doc.root.walk():
        if unit.table is not None and unit.role is Role.HEADER:
            names.update(unit.table.columns * 2)
        elif unit.name and unit.kind in ("key", "element", "section", "record") and doc.family == "data":
            names[unit.name.split()[0] if unit.kind == "element" and unit.name.strip() else unit.name] += 1
    return {value for name, count in names.items() if count > 1 for value in text_values(name)}
