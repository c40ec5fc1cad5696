"""Changes that follow from other changes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from posixpath import basename, splitext

from delegit.formats.model import Document, Role
from delegit.formats.tokens import text_values
from delegit.gate.changes import Change, Kind
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import Action

_CODE_LAYOUT = frozenset(",;()\\\"'`")
_MOST_FRAMES = 500


def layout(step: Step) -> Iterator[tuple[Change, str]]:
    """Marks that a formatter moves: a trailing comma, brackets around a wrapped line, emphasis, rules."""
    restyled = bool(step.request.asking(Action.FORMAT, Action.CONVERT))
    for change in step.unexplained(Kind.EDITED, Kind.LOST, Kind.ADDED):
        if change.kind is not Kind.EDITED and change.whole and change.node.words:
            continue
        if change.old_words or change.new_words or change.flips_sign:
            continue
        marks = {token.value for token in (*change.old, *change.new)}
        if change.doc.family == "code" and change.role is not Role.COMMENT:
            is_layout = marks <= _CODE_LAYOUT or (restyled and marks <= _CODE_LAYOUT | set("{}|"))
        else:
            is_layout = restyled or change.crosses_formats or change.kind is not Kind.EDITED or marks <= {",", "\\"}
        if is_layout:
            yield change, "layout"


def frames(step: Step) -> Iterator[tuple[Change, str]]:
    """Each part of a split repeats the header and the wrapping; a merge keeps them once."""
    old_docs, new_docs = ([root.doc for root in side] for side in (step.alignment.old_roots, step.alignment.new_roots))
    if all(file.old and file.new for file in step.files) and not step.request.asking(Action.MOVE):
        return

    @cache
    def squeezed(doc: Document) -> str:
        return "".join(doc.content.split())

    for change in islice((c for c in step.unexplained() if c.is_deletion or c.is_insertion), _MOST_FRAMES):
        node, run = (change.before, change.old) if change.is_deletion else (change.after, change.new)
        assert node is not None
        own, other = (old_docs, new_docs) if change.is_deletion else (new_docs, old_docs)
        peers = [doc for doc in own if doc.format == node.doc.format]
        if len(peers) < 2 or not run or change.is_slip or (node.unit.table is not None and node.role is Role.RECORD):
            continue
        is_run = change.whole or change.hunk
        spans = [(run[0].start, run[-1].end)] if is_run else node.unit.own_spans()
        texts = [text for start, end in spans if (text := "".join(node.doc.content[start:end].split()))]
        copies = max(squeezed(node.doc).count(text) for text in texts) if change.whole else 1
        if not any(all(squeezed(doc).count(text) >= copies for text in texts) for doc in other):
            continue
        holders = sum(all(text in squeezed(doc) for text in texts) for doc in peers)
        is_entry = change.whole and node.role is Role.RECORD and node.doc.family != "code"
        if holders >= (len(peers) if is_entry else 2):
            yield change, "each part has it, and the whole has it once"


def imports(step: Step) -> Iterator[tuple[Change, str]]:
    """Imports follow the code. One that is still needed is caught as an undefined name."""
    for change in step.unexplained():
        if change.role is Role.IMPORT and not (
            change.is_slip and change.new_words and _is_used(change.old_words, change)
        ):
            yield change, "imports follow the code"


def link_labels(step: Step) -> Iterator[tuple[Change, str]]:
    """A link's label came or went: `[guide][the-guide]` became `[guide]`."""
    for change in step.unexplained(Kind.EDITED):
        if change.doc.family == "prose" and change.after and not (change.old_words and change.new_words):
            node, run = (change.node, change.old) if change.old else (change.after, change.new)
            text = node.doc.text[max(0, run[0].start - 2) : run[-1].end + 2]
            if len(run) < 12 and re.search(r"\]\[[^\]]*\]|^.?\[[^\]]*\]\[", text):
                yield change, "layout"


def _is_used(names: list[str], change: Change) -> bool:
    return change.after is not None and any(change.after.doc.content.count(name) > 1 for name in names)


def references(step: Step) -> Iterator[tuple[Change, str]]:
    """The calls, tests, documentation and index entries of something that was removed, renamed or moved."""
    gone: dict[str, str] = {}
    titles = []
    for change in step.changes:
        if change.kind is Kind.LOST and change.reason in ("requested", "carried") and change.before is not None:
            node = change.before
            if node.parent is None:
                gone[splitext(basename(node.doc.path))[0]] = node.doc.path
            units = node.unit.walk() if change.whole and node.role is Role.GROUP else [node.unit]
            if node.doc.family == "code" or node.unit.kind == "key":
                gone |= {u.name: u.name for u in units if u.name and u.role is not Role.IMPORT and len(u.name) > 3}
            elif node.unit.kind == "section":
                titles.append({value.casefold() for value in text_values(node.unit.name or "")})
    old_paths, new_paths = _path_words(step, is_base=True), _path_words(step, is_base=False)
    for change in step.unexplained(Kind.EDITED, Kind.LOST):
        words = change.old_words
        if (words or change.new_words) and old_paths.issuperset(words) and new_paths.issuperset(change.new_words):
            yield change, "follows a file that moved"
        elif words and any(title == {word.casefold() for word in words} for title in titles):
            yield change, "lists a section that was removed"
        elif (name := next((gone[word] for word in words if word in gone), None)) and _is_about(change, name):
            yield change, f"refers to {name}, which was removed"


def _path_words(step: Step, *, is_base: bool) -> set[str]:
    pairs = [(file.base_path, file.path) for file in step.files]
    pairs += [(old.doc.path, new.doc.path) for old, new in step.alignment.pairs if old.parent is None]
    moves = [(old, new) for old, new in pairs if old and new and old != new]
    return {value for move in moves for value in text_values(move[not is_base])}


def _is_about(change: Change, name: str) -> bool:
    """A caller loses its call, and not its life: a whole definition goes only if it tests or is named after it."""
    node = change.node
    if change.kind is Kind.EDITED or not node.is_definition:
        return node.doc.family != "data" or node.role is Role.FIELD
    return node.is_test or name.casefold().strip("_") in (node.unit.name or "").casefold()


def orphans(step: Step) -> Iterator[tuple[Change, str]]:
    """A helper goes with its last caller."""
    lost = [change for change in step.unexplained(Kind.LOST) if change.node.is_definition and not change.node.is_test]
    if not lost:
        return
    left = {word for root in step.alignment.new_roots if root.doc.family == "code" for word in root.words}
    unused = [change for change in lost if change.node.unit.name not in left]
    callers = [c for c in step.changes if c.reason or (c.kind is Kind.EDITED and c.role is not Role.COMMENT)]
    dropped = Counter(word for change in callers if change.before for word in change.old_words)
    while found := [change for change in unused if dropped[change.node.unit.name or ""] and change.reason is None]:
        for change in found:
            dropped.update(change.old_words)
            yield change, "its last use went"


def obsolete_tests(step: Step) -> Iterator[tuple[Change, str]]:
    """A test goes with the parameter, class or function that it exercised."""
    tests = [change for change in step.unexplained(Kind.LOST) if change.node.is_test]
    gone: set[str] = set()
    for file in step.files if tests else ():
        if file.before and file.after and file.before.family == "code" and "test" not in file.name.casefold():
            edits = (c for c in step.by_path.get(file.name, ()) if c.role is not Role.COMMENT and (c.hunk or c.reason))
            gone |= {word for c in edits for word in c.old_words if len(word) > 4 and word not in file.after.text}
    for change in tests:
        if name := next((word for word in change.old_words if word in gone), None):
            yield change, f"tests {name}, which is gone"


def comments_nearby(step: Step) -> Iterator[tuple[Change, str]]:
    """A comment right above an entry that came or went on request is about that entry."""
    comments = [
        c for c in step.unexplained(Kind.LOST, Kind.EDITED) if c.role is Role.COMMENT and c.doc.family != "prose"
    ]
    for path, changes in grouped(comments, lambda change: change.doc.path).items():
        asked = [c for c in step.by_path[path] if c.reason == "requested" and c.kind in (Kind.LOST, Kind.ADDED)]
        for change in changes if len(asked) < _MOST_FRAMES else ():
            if any(_is_right_above(change, entry) for entry in asked if entry.role is not Role.COMMENT):
                yield change, "it comments on an entry that came or went"


def _is_right_above(comment: Change, entry: Change) -> bool:
    """In one block of lines with it. Only the comment on a removed entry may go; one on an added entry may change."""
    above = comment.before if entry.kind is Kind.LOST else comment.after
    if above is None or above.doc is not entry.doc or not 0 <= entry.node.unit.start - above.unit.end < 400:
        return False
    return "\n\n" not in above.doc.text[above.unit.end : entry.node.unit.start]


def unused_files(step: Step) -> Iterator[tuple[Change, str]]:
    """A file goes with the reference to it."""
    deleted = [
        c for c in step.unexplained(Kind.LOST) if step.file_at(c.doc.path).new is None and c.doc.family != "code"
    ]
    others = (c for c in step.changes if deleted and c.before and step.file_at(c.doc.path).new is not None)
    dropped = "\n".join(
        c.doc.text[max(0, c.old_span[0] - 40) : c.old_span[1] + 40] for c in islice(others, _MOST_FRAMES)
    )
    for change in deleted:
        name = basename(change.doc.path)
        if name in dropped and not any(name in root.doc.text for root in step.alignment.new_roots):
            yield change, "the reference to it went"


def linked_records(step: Step) -> Iterator[tuple[Change, str]]:
    """A record that leaves one file for another takes along the records in third files that bear its id."""
    lost = [c for c in step.unexplained(Kind.LOST) if c.doc.family == "data" and c.whole and c.role is Role.RECORD]
    if not lost or len(lost) > _MOST_FRAMES or len(step.files) < 3 or step.request.is_conserving:
        return
    arrived = {path: "\n".join(line.text for line in step.new_lines(step.file_at(path))) for path in step.sources}
    for change in lost:
        ids = [
            word
            for word in change.old_words[:8]
            if len(word) >= 5 and not word.isalpha() and change.doc.text.count(word) == 1
        ]
        elsewhere = (text for path, text in arrived.items() if change.doc.path not in (path, step.sources[path].path))
        if found := next((word for text in elsewhere for word in ids if word in text), None):
            yield change, f"it belongs to {found}, which moved"
