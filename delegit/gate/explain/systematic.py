"""One rule covers a change of words everywhere: a renamed thing, a dropped column, a change of case."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.formats.model import Role
from delegit.formats.tokens import is_word, text_values
from delegit.gate.changes import Change, Kind
from delegit.gate.naming import folded
from delegit.gate.request import Clause, stems
from delegit.gate.step import Step, grouped
from delegit.gate.vocabulary import Action

_RECURS = 3


def is_column_named(column: str, clause: Clause) -> bool:
    terms = folded([value for value in text_values(column) if is_word(value)])
    roots = stems([column])
    return (bool(terms) and terms <= clause.terms) or (bool(roots) and roots <= clause.stems)


def columns(step: Step) -> Iterator[tuple[Change, str]]:
    """A column, or the same field of each record, was dropped, added, renamed, split or joined."""
    by_column = grouped((c for c in step.unexplained() if c.field), lambda c: (c.doc.path, c.field or ""))
    headers = [change for change in step.changes if change.role is Role.HEADER and change.column]
    dropping = step.request.asking(Action.REMOVE, Action.UNKNOWN)
    is_any_named = any(is_column_named(c.column or "", clause) for c in headers for clause in dropping)
    for (path, name), changes in by_column.items():
        header = next((c for c in headers if c.doc.path == path and c.column == name), None)
        if (header and not header.new) or (
            not header and all(c.kind is Kind.LOST for c in changes) and len(changes) > 1
        ):
            described = header and not is_any_named and step.request.speaks_of("column")
            kept = step.request.asking(Action.SELECT)
            if any(described or is_column_named(name, clause) for clause in dropping) or (
                kept and not any(is_column_named(name, clause) for clause in kept)
            ):
                for clause in dropping:
                    clause.has_found |= bool(described) or is_column_named(name, clause)
                yield from ((change, f"{name} was dropped throughout") for change in changes)
        elif header and not header.old and not step.request.actions <= {Action.ORDER, Action.FORMAT, Action.REMOVE}:
            yield from ((change, f"{name} was added throughout") for change in changes)
    if step.request.asking(Action.SPLIT, Action.MERGE) and headers:
        yield from _recut_cells(step)


def _recut_cells(step: Step) -> Iterator[tuple[Change, str]]:
    for changes in grouped((c for c in step.changes if c.column), lambda change: change.site).values():
        went = sorted(word for change in changes for word in change.old_words)
        came = sorted(word for change in changes for word in change.new_words)
        if went == came or changes[0].role is Role.HEADER:
            yield from ((change, "the same values, in other columns") for change in changes)


def letter_case(step: Step) -> Iterator[tuple[Change, str]]:
    """Only capitals, or the joints of a name, changed: `userId` became `user_id`."""
    request = step.request
    if request.speaks_of("case") or request.asking(Action.FORMAT, Action.RENAME, Action.PROOFREAD, Action.MOVE):
        for change in step.unexplained(Kind.EDITED):
            old, new = ("".join(words).replace("_", "").casefold() for words in (change.old_words, change.new_words))
            if old == new and old and not old.isdigit():
                yield change, "only the case changed"


def substitutions(step: Step) -> Iterator[tuple[Change, str]]:
    """The same words gave way to the same words, again and again."""
    request = step.request
    edits = [change for change in step.unexplained(Kind.EDITED) if change.old_words and change.new_words]
    asked = {_swap(change) for change in step.changes if change.reason == "requested" and change.kind is Kind.EDITED}
    renamed = {(old.unit.name, new.unit.name) for old, new in step.alignment.pairs if old.is_definition}
    is_renaming = bool(request.asking(Action.RENAME, Action.SET, Action.FORMAT, Action.CONVERT, Action.TRANSLATE))
    for (old, new), changes in grouped(edits, _swap).items():
        is_fact = any(change.is_fact for change in changes)
        is_spoken_of = bool(stems([old, new]) & request.stems) or {old.casefold(), new.casefold()} & request.asked
        if (is_fact and (old, new) not in renamed) or (old, new) in asked:
            continue
        recurs = len(changes) >= _RECURS and (is_renaming or is_spoken_of or not request.is_narrow)
        if recurs or ((old, new) in renamed and ((is_renaming and is_spoken_of) or len(changes) > 1)):
            yield from ((change, f"{old} became {new} throughout") for change in changes)
        elif is_renaming and _is_inflection(old, new, request.asking(Action.RENAME, Action.SET)):
            yield from ((change, "a form of the renamed word") for change in changes)


def _swap(change: Change) -> tuple[str, str]:
    return " ".join(change.old_words), " ".join(change.new_words)


def _is_inflection(old: str, new: str, clauses: list[Clause]) -> bool:
    """ "Rename Client to Customer" covers `get_clients` becoming `get_customers`."""
    went, came = stems([old]) - stems([new]), stems([new]) - stems([old])
    return bool(went or came) and any(went | came <= clause.stems for clause in clauses)
