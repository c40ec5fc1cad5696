"""Content that the instruction asks to be rid of. One "remove" excuses only its object."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.formats.model import Role, Span
from delegit.formats.tokens import text_values
from delegit.gate.changes import Change, Kind
from delegit.gate.match import text_key
from delegit.gate.naming import entries, folded, is_collection
from delegit.gate.nodes import Node
from delegit.gate.request import Clause, Phrase, stems
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import BLANKS, FIELD_NOUNS, GROUP_NOUNS, NOUNS, SUBJECTS, Action


def duplicates(step: Step) -> Iterator[tuple[Change, str]]:
    """Asked to remove duplicates, a record may go if its twin stays. Code and prose repeat themselves more loosely."""
    if (clause := next(iter(step.request.asking(Action.DEDUPE)), None)) is None:
        return
    survivors: dict[Node | None, set[str]] = {}
    for change in step.unexplained(Kind.LOST, Kind.EDITED):
        node = change.node
        if change.kind is Kind.LOST and node.parent is not None and node.doc.family == "data":
            if node.parent not in survivors:
                kept = [node.parent.child(u) for u in node.parent.unit.children if u in step.alignment.partner]
                survivors[node.parent] = {key for twin in kept for key in _identities(twin, step)}
            if survivors[node.parent] & _identities(node, step):
                clause.is_precise = True
                yield change, "its twin stays"
        elif change.is_deletion and (node.doc.family == "code" or _is_echoed(step, change)):
            yield change, "asked to remove repetition"


def _is_echoed(step: Step, change: Change) -> bool:
    """Whether what went still stands in the file: word for word in data, in substance in prose."""
    after = step.file_at(change.doc.path).after
    if after is None or change.doc.family == "data":
        return after is not None and not change.is_slip and change.old_text in after.text
    left = after.text.casefold()
    return sum(word.casefold() in left for word in change.old_words) >= 0.7 * len(change.old_words)


def _identities(node: Node, step: Step) -> set[str]:
    """What makes two records the same: their words, their name, or a column that the instruction names."""
    found = {" ".join(node.words).casefold(), text_key(node.doc, node.unit)}
    if node.unit.table is not None:
        cells = zip(node.unit.table.columns, node.unit.table.cells(node.unit), strict=False)
        named = [node.doc.text[a:b].casefold() for name, (a, b) in cells if name.casefold() in step.request.terms]
        return found | {"\t".join(named)} if named else found
    return found | {node.unit.name} if node.unit.name and not node.doc.ordered else found


def named(step: Step) -> Iterator[tuple[Change, str]]:
    """The instruction points at the unit, or quotes the words, that went."""
    deletions = [change for change in step.unexplained() if change.is_deletion]
    for clause in step.request.asking(Action.REMOVE, Action.UNKNOWN, Action.SET):
        reached = [change for change in deletions if clause.reaches(change.doc.path)]
        if clause.action is Action.SET:
            if clause.has_found:
                continue
            replaced = {change.site for change in step.changes if change.kind is Kind.ADDED}
            reached = [change for change in reached if change.kind is Kind.LOST and change.site in replaced]
        hits = [change for change in reached if _is_object(step, clause, change)]
        blocks = {(c.doc, _block(c)) for c in hits if "paragraph" in clause.nouns}
        hits += [c for c in reached if any(c.doc is doc and _is_inside(c, block) for doc, block in blocks)]
        is_only_cut = len(step.request.actions) == 1 and not any(c.after and c.fresh for c in step.changes[:200])
        if clause.action is not Action.UNKNOWN or is_only_cut:
            clause.has_found |= bool(hits)
            clause.is_precise |= bool(hits) and any(phrase.names or clause.nouns for phrase in clause.objects)
            yield from ((change, "asked to remove it") for change in hits)


def headings(step: Step) -> Iterator[tuple[Change, str]]:
    """A section that is merged into another gives up its heading."""
    for clause in step.request.asking(Action.MERGE):
        for change in step.unexplained(Kind.LOST):
            is_heading = change.node.unit.kind == "section" and not change.whole
            if is_heading and any(step.base_naming.names(phrase, change.node) for phrase in clause.objects):
                yield change, "its section was merged"


def kept(step: Step) -> Iterator[tuple[Change, str]]:
    """Explains nothing: the loss of what the instruction says to keep is closed to the looser rules that follow."""
    for clause in step.request.asking(Action.KEEP) if step.request.is_terse else ():
        for change in step.unexplained(Kind.LOST):
            if any(phrase.names and step.base_naming.names(phrase, change.node) for phrase in clause.objects):
                change.objection = "the instruction says to keep it"
    yield from ()


def _is_object(step: Step, clause: Clause, change: Change) -> bool:
    node, naming = change.node, step.base_naming
    if node.parent is None and change.kind is Kind.LOST:
        is_bare = not clause.objects or clause.nouns & {"file", "folder", "directory"}
        folders = folded(node.doc.path.split("/")[:-1]) & clause.subject.terms
        return bool(folders or (node.doc.path in clause.paths and is_bare)) and clause.action is Action.REMOVE
    if "empty" in clause.terms and node.doc.path in clause.paths and not clause.nouns - {"file"}:
        return clause.text.casefold().startswith("empty")
    objects = clause.objects or [clause.place]
    if is_place(clause, change):
        return False
    for phrase in objects:
        phrase = _with_place(phrase, clause)
        if change.kind is Kind.EDITED and naming.fits(
            phrase, phrase.terms & folded(change.old_words), _around(phrase, node)
        ):
            return True
        if change.kind is Kind.LOST and naming.names(phrase, node):
            return True
        if is_collection(node) and change.whole and _is_all_named(step, clause, phrase, node):
            return True
        if clause.objects and node.is_bound and any(naming.names(phrase, outer) for outer in entries(node)):
            return not change.hunk and not clause.nouns & FIELD_NOUNS
    return False


def _with_place(phrase: Phrase, clause: Clause) -> Phrase:
    return Phrase(phrase.terms | clause.place.terms, phrase.names)


def _around(phrase: Phrase, node: Node) -> frozenset[str]:
    return phrase.terms & folded(node.words)


def is_place(clause: Clause, change: Change) -> bool:
    """In "remove the print from load", `load` is where it happens and is not given up."""
    name = folded(text_values(change.node.unit.name or ""))
    is_object = any(phrase.terms & name for phrase in clause.objects)
    return change.kind is Kind.LOST and bool(clause.objects and clause.place.terms & name) and not is_object


def _is_all_named(step: Step, clause: Clause, phrase: Phrase, node: Node) -> bool:
    """A collection goes if the instruction calls it by its kind and its content, or names all that is in it."""
    if clause.nouns & (GROUP_NOUNS | {"paragraph"}) and (
        node.unit.kind != "section" or "paragraph" not in clause.nouns
    ):
        return step.base_naming.fits(phrase, _around(phrase, node))
    children = [node.child(unit) for unit in node.unit.children if unit.role is not Role.HEADER]
    return bool(children) and all(step.base_naming.names(phrase, child) for child in children)


def _block(change: Change) -> Span:
    """The lines around a change, up to the blank ones."""
    text, run = change.doc.text, change.old
    end = text.find("\n\n", run[-1].end)
    return text.rfind("\n\n", 0, run[0].start) + 1, len(text) if end < 0 else end


def _is_inside(change: Change, span: Span) -> bool:
    return span[0] <= change.old[0].start and change.old[-1].end <= span[1]


def described(step: Step) -> Iterator[tuple[Change, str]]:
    """The instruction describes what goes and does not point at it: "remove the welcome banner", "drop dead code"."""
    clauses = step.request.asking(Action.REMOVE)
    deletions = [c for c in step.unexplained(Kind.LOST, Kind.EDITED) if clauses and len(c.old_words) > len(c.new_words)]
    for clause in clauses:
        reached = [c for c in deletions if not c.reason and clause.reaches(c.doc.path) and not is_place(clause, c)]
        if clause.terms & SUBJECTS["comments"]:
            comments = [change for change in reached if _is_comment(change)]
            clause.is_precise |= bool(comments) and not clause.subject.terms - SUBJECTS["comments"]
            yield from ((change, "asked to remove comments") for change in comments)
        is_pointed = any(step.base_naming.knows(phrase) for phrase in clause.objects)
        if clause.points_at_one and (clause.has_found or (is_pointed and clause.nouns and step.request.is_terse)):
            continue
        for change in _on_topic(step, clause, reached):
            clause.has_found = True
            yield change, "it is what the instruction asks to remove"
        is_leftover = not clause.nouns and step.request.asking(Action.CONVERT, Action.SPLIT, Action.MERGE)
        if not (clause.has_found or is_pointed or is_leftover):
            could_point = step.request.is_terse and any(step.base_naming.rivals(phrase) for phrase in clause.objects)
            left_open = (
                c
                for c in _unnamed(clause, reached)
                if not (could_point and c.node.record.is_listed and c.doc.family == "data")
            )
            yield from ((change, "the instruction leaves open what to remove") for change in left_open)


def _on_topic(step: Step, clause: Clause, changes: list[Change]) -> Iterator[Change]:
    """What shares words with the clause, and what went in one piece with that, unless it stood on its own."""
    topic = clause.stems - stems(NOUNS | SUBJECTS["comments"]) - stems(clause.paths)
    for run in grouped(changes if topic else (), lambda change: (change.doc, change.site)).values():
        is_record = run[0].doc.family == "data" and any(change.node.record.role is Role.RECORD for change in run)
        if (
            run[0].role is Role.COMMENT
            and run[0].doc.family == "data"
            and topic & run[0].stems
            and "\n\n" not in _stretch(run)
        ):
            yield from run  # the entries under a comment that names them
        elif not (is_record and step.request.is_narrow) and any(topic & change.stems for change in run):
            apart = (c for c in run if c.kind is Kind.LOST and c.node.stands_alone and step.request.is_terse)
            unrelated = {change for change in apart if not topic & change.stems}
            yield from (change for change in run if change not in unrelated)


def _stretch(run: list[Change]) -> str:
    return run[0].doc.text[run[0].old_span[0] : run[-1].old_span[1]]


def _is_comment(change: Change) -> bool:
    """A comment, or the comment lines of a record that holds them as its own text."""
    if change.role is Role.COMMENT or change.kind is not Kind.EDITED or change.doc.family != "data":
        return change.role is Role.COMMENT
    text = change.doc.text
    leads = (text[text.rfind("\n", 0, token.start) + 1 : token.end].lstrip() for token in change.old)
    return change.is_deletion and all(lead.startswith(("#", ";", "%", "//")) for lead in leads)


def _unnamed(clause: Clause, changes: list[Change]) -> list[Change]:
    """What "the last row", "blank entries" or "unused imports" can mean."""
    changes = [change for change in changes if change.is_deletion and change.reason is None]
    if clause.terms & (SUBJECTS["comments"] | SUBJECTS["trivia"]):
        return []
    if clause.terms & SUBJECTS["empty"]:
        return [c for c in changes if c.doc.family != "data" or not BLANKS.isdisjoint(folded(c.old_words or [""]))]
    if clause.points_at_one and len({change.site for change in changes}) > 1 and changes[0].doc.family == "data":
        ends = [c for c in changes if c.node.parent and c.node.unit is c.node.parent.unit.children[-1]]
        return ends if "last" in clause.terms else changes[:1]
    return changes
