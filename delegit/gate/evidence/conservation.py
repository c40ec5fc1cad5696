"""Changes that lose nothing: layout, text that moved, and the frame that each part of a split repeats."""

from __future__ import annotations

import re
from functools import cache
from itertools import islice
from posixpath import commonprefix, splitext

from delegit.diff.changes import Change, Kind, line_around
from delegit.formats.model import Document, Role
from delegit.formats.tokens import values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_MOST_FRAMES = 500
_SYNTAX = frozenset("\"'\\{}[],:=|<>/")
_TYPESET = r"[\^_]\(([^()]*)\)|[\u0370-\u03ff\u00b5](?=[A-Za-z])"
_QUOTES = frozenset("\"'")


def layout(step: Comparison, rulings: Rulings) -> Found:
    """Marks that a formatter moves. Where they could mean something, as brackets do, the change stays open."""
    is_asked = bool(step.instruction.using(vocabulary.FORMATTING))
    for change in step.changes:
        if change.new_words == ["null"] and not change.old and change.new_text == ":" and change.node.unit.children:
            yield change, Evidence(Ground.FOLLOWS, "what the key held is gone")
        if _is_empty_part(step, change):
            yield change, Evidence(Ground.FOLLOWS, "a part that holds nothing")
        if change.kind is Kind.LOST and change.role is Role.HEADER and _became_keys(step, change):
            yield change, Evidence(Ground.CONSERVED, "the columns became keys")
        if (
            change.doc.extracted
            and change.old_text != change.new_text == re.sub(_TYPESET, r"\1", change.old_text) != ""
        ):
            yield change, Evidence(Ground.EXCEPTION, "a symbol, or raised or lowered text, became plain")
        if change.is_deletion and change.node.unit.kind == "key" and _is_wrapper(step, change):
            yield change, Evidence(Ground.RELATED, "what it held arrived elsewhere")
        if change.crosses_formats and change.role is Role.GROUP and change.kind is Kind.EDITED:
            yield change, Evidence(Ground.RELATED, "the other format has no place for it")
        if change.kind in (Kind.MOVED, Kind.CARRIED) or change.old_words or change.new_words:
            continue
        if change.flips_sign or change.flips_logic:
            continue
        marks = {token.value for token in (*change.old, *change.new)}
        is_code = change.doc.family == "code" and change.role is not Role.COMMENT
        is_syntax = change.crosses_formats and (change.is_reshaped or change.role is not Role.FIELD or marks <= _SYNTAX)
        if is_syntax or not marks or (is_code and _is_code_layout(change, marks)):
            yield change, Evidence(Ground.LAYOUT)
        elif change.doc.family == "prose" or change.role is Role.COMMENT:
            yield change, Evidence(Ground.LAYOUT if is_asked else Ground.RELATED, "only marks changed")
        elif (marks <= set(",;()\\`\"'") and (is_code or marks <= set(",\\"))) or _is_emptied(change):
            yield change, Evidence(Ground.RELATED, "only marks changed")


def _is_empty_part(step: Comparison, change: Change) -> bool:
    """A file that the instruction names came or went in a split or a merge, and has only what the others repeat."""
    if not (change.whole and change.node.parent is None and step.rearranged):
        return False
    doc, roots = change.doc, step.alignment.old_roots if change.before else step.alignment.new_roots
    parts = (
        root.doc for root in roots if root.doc.format == doc.format and step.family_of(root.doc) in step.rearranged
    )
    is_bare = not change.node.words or (len(change.node.words) < 100 and any(_holds(part, doc) for part in parts))
    return is_bare and any(clause.names_path(doc.path) for clause in step.instruction.orders)


def _holds(doc: Document, frame: Document) -> bool:
    """Whether a file opens and closes with the text of another, which thus has no entry of its own."""
    whole, bare = ("".join(each.content.split()) for each in (doc, frame))
    opening = len(commonprefix((whole, bare)))
    return doc is not frame and len(whole) > len(bare) and whole.endswith(bare[opening:])


def _became_keys(step: Comparison, change: Change) -> bool:
    """Whether the columns of a table are now the keys of its records."""
    table = change.node.unit.table
    rows = change.node.parent.unit.children if change.node.parent else ()
    became = next((unit for row in rows if (unit := step.alignment.partner.get(row))), None)
    return bool(table and became) and {key.name for key in became.children} == set(table.columns)  # type: ignore[union-attr]


def _is_wrapper(step: Comparison, change: Change) -> bool:
    """Whether only the name of a key went, as its file was split or merged."""
    is_name = change.missing == [change.node.unit.name] and len(change.node.words) > 2
    return is_name and step.file_at(change.doc.path).new is None


def _is_emptied(change: Change) -> bool:
    """Brackets that came or went with all that they held."""
    marks = {token.value for token in (*change.old, *change.new)}
    return not (change.old and change.new) and marks <= set("[]") and change.doc.family != "code"


def _is_code_layout(change: Change, marks: set[str]) -> bool:
    """One kind of quote for the other, or a separator at the end of a line or a list."""
    if change.old and change.new:
        return marks <= _QUOTES
    node, run = (change.before, change.old) if change.old else (change.after, change.new)
    assert node is not None
    trail = node.doc.text[run[-1].end : run[-1].end + 200]
    is_trailing = marks == {","} and trail.lstrip()[:1] in tuple("]}") + (")",) * trail.startswith("\n")
    return is_trailing or (
        marks <= {";", "\\"} and not line_around(node.doc.text, run[0].start, run[-1].end)[1].strip()
    )


def moves(step: Comparison, rulings: Rulings) -> Found:
    """Text that stands elsewhere, unchanged. Where its place has a meaning, the move must have been asked for."""
    arranging = step.instruction.using(vocabulary.ARRANGING)
    moved = (change for change in step.changes if change.kind in (Kind.MOVED, Kind.CARRIED))
    for changes in grouped(moved, step.family).values():
        for change in changes:
            assert change.after is not None
            source, target = change.doc, change.after.doc
            if change.kind is Kind.CARRIED and values(source, *change.old_span) != values(target, *change.new_span):
                is_file = change.node.parent is None and change.after.parent is None
                why = f"{len(change.carried)} words were followed into {target.path}, but not what each one means there"
                yield change, Evidence(Ground.RULE, why) if is_file else Evidence(Ground.RELATED, "moved and changed")
            elif change.node.unit.kind == "item" and change.node.is_local and len(changes) < 2 * TUNING.recurs:
                if _is_named(step, change) or sum(other.node.unit.kind == "item" for other in changes) > 1:
                    yield change, Evidence(Ground.RELATED, "moved")
            elif source.path != target.path:
                yield change, Evidence(Ground.CONSERVED, "the text arrived elsewhere")
            elif _changes_owner(step, change) and not (arranging and _is_named_block(step, change)):
                if (
                    len(changes) >= TUNING.recurs
                    or _is_named(step, change)
                    or (arranging and change.role is not Role.FIELD)
                ):
                    yield change, Evidence(Ground.RULE, "moved under another parent")
            elif arranging:
                yield change, Evidence(Ground.CONSERVED, "reordered")
            elif len(changes) >= TUNING.recurs or change.kind is Kind.CARRIED or _is_named(step, change):
                yield change, Evidence(Ground.RELATED, "moved")
            elif (
                len(step.by_path[source.path]) > 4 * TUNING.recurs
            ):  # amid so many edits, it may only look like another
                yield change, Evidence(Ground.RELATED, "moved")


def _changes_owner(step: Comparison, change: Change) -> bool:
    """A key means something only under its parent, and a statement only in its function."""
    node, after = change.node, change.after
    assert after is not None
    if change.kind is Kind.CARRIED:
        return node.doc.family != "prose" and step.alignment.partner.get(node.unit) is not after.unit
    was = step.alignment.partner.get(node.parent.unit) if node.parent and change.whole else None
    return was is not None and after.parent is not None and was is not after.parent.unit and node.role is Role.FIELD


def _is_named_block(step: Comparison, change: Change) -> bool:
    """Whole lines that the instruction names by their first words, in a format whose nesting is only guessed."""
    lead, trail = line_around(change.doc.text, *change.old_span)
    return change.doc.format == "generic" and not (lead + trail).strip() and _is_named(step, change)


def _is_named(step: Comparison, change: Change) -> bool:
    return not step.instruction.terms.isdisjoint(word.casefold() for word in change.node.words[:6])


def frames(step: Comparison, rulings: Rulings) -> Found:
    """Each part of a split repeats the header and the wrapping; a merge keeps them once."""
    old_docs, new_docs = ([root.doc for root in side] for side in (step.alignment.old_roots, step.alignment.new_roots))
    if all(file.old and file.new for file in step.files):
        return

    @cache
    def squeezed(doc: Document) -> str:
        return "".join(doc.content.split())

    one_sided = (c for c in step.changes if (c.is_deletion or c.is_insertion) and step.rearranged)
    for change in islice(one_sided, _MOST_FRAMES):
        node, run = (change.before, change.old) if change.is_deletion else (change.after, change.new)
        assert node is not None
        own, other = (old_docs, new_docs) if change.is_deletion else (new_docs, old_docs)
        peers = [doc for doc in own if doc.format == node.doc.format]
        is_renamed = len(peers) == 1 and splitext(other[0].path)[1] == splitext(node.doc.path)[1] if other else False
        if (
            change.kind is Kind.LOST
            and node.role is Role.HEADER
            and step.file_at(node.doc.path).new is None
            and not is_renamed
        ):
            yield change, Evidence(Ground.RELATED, "the header of a file that was merged or converted")
        if (
            len(peers) < 2
            or not run
            or change.is_reshaped
            or not (change.fills_lines or node.role is Role.GROUP)
            or (node.unit.table is not None and node.role is Role.RECORD)
        ):
            continue
        spans = [(run[0].start, run[-1].end)] if change.whole or change.hunk else node.unit.own_spans()
        texts = [text for start, end in spans if (text := "".join(node.doc.content[start:end].split()))]
        copies = max(squeezed(node.doc).count(text) for text in texts) if change.whole else 1
        holders = sum(all(text in squeezed(doc) for text in texts) for doc in peers)
        is_entry = change.whole and node.role is Role.RECORD and node.doc.family != "code"
        if holders >= 2 and any(all(squeezed(doc).count(text) >= copies for text in texts) for doc in other):
            if holders >= (len(peers) if is_entry else 2):
                yield change, Evidence(Ground.FOLLOWS, "each part has it, and the whole has it once")
            elif holders >= 2 and change.is_deletion:
                yield change, Evidence(Ground.RELATED, "several parts had it")
