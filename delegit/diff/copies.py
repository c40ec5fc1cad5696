"""Tell whether new files are an export of a file that stays, and which of its records an export may leave out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Container, Iterable, Sequence

from delegit.diff.changes import Change
from delegit.diff.hunks import fields
from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role, Unit

_WORD = r"[^\W_]{4,40}|\d{3}"
_PROBES = 12  # words that a source is searched by
_FEWEST = 8  # words of its own that tell a file from another
_HELD = 0.5  # the share of the smaller side's words that a source and its export have in common
_VARIANT = 0.9  # the share of its words above which a copy is no choice of records
_EXCERPT = 0.1  # a smaller share of its words is not worth following the whole source for
_SAMPLE = 200  # records


def _rare_words(text: str) -> list[str]:
    """In order. What every record repeats is scaffolding, which another format does not share."""
    return [word for word, times in Counter(re.findall(_WORD, text)).items() if times <= 2]


def likeliest_source(
    docs: Sequence[Document], search: Callable[[Collection[str]], Iterable[tuple[str, str]]], touched: Collection[str]
) -> str | None:
    """The file that has most of a few rare words of the new ones, if any has several."""
    rare = _rare_words("\n".join(doc.text for doc in docs))
    probes = set(rare[:: 1 + len(rare) // _PROBES]) if len(rare) >= _FEWEST else set()
    found = {
        (path, word)
        for path, line in (search(sorted(probes)) if probes else ())
        for word in probes
        if word in line and path not in touched
    }
    held = Counter(path for path, _ in sorted(found))
    return next((path for path, count in held.most_common(1) if count >= _HELD * len(probes)), None)


def exports_of(source: Document, docs: Sequence[Document]) -> list[Document]:
    """The new files that hold a source in another format, in parts, or some of its records.

    One that holds nearly all of it in its own format is a variant, such as next year's budget, and is meant to differ.
    """
    words = set(_rare_words(source.text))
    held = {doc: words.intersection(re.findall(_WORD, doc.text)) for doc in docs}
    times = Counter(word for doc in docs if doc.format == source.format for word in held[doc])
    own = {doc: sum(times[word] == 1 for word in held[doc]) for doc in docs if doc.format == source.format}
    is_split = sum(count > 1 for count in own.values()) > 1 and sum(own.values()) >= _HELD * len(times)
    is_list = sum(unit.role is Role.RECORD for unit in source.root.walk()) >= _FEWEST and source.family == "data"
    chosen = {doc for doc in own if is_list and len(held[doc]) < _VARIANT * len(words)}
    parts = [doc for doc in docs if held[doc] and (is_split or doc in chosen or doc not in own)]
    shared = len(set().union(*map(held.__getitem__, parts)))
    fewest = min(len(words), sum(len(_rare_words(doc.text)) for doc in parts))
    return parts if shared >= max(_FEWEST, _HELD * fewest, _EXCERPT * len(words)) else []


def is_mistyped(change: Change) -> bool:
    """Whether a figure of three digits or more has one digit wrong, or two the wrong way round."""
    from rapidfuzz.distance import DamerauLevenshtein

    old, new = (re.sub(r"\W", "", text) for text in (change.old_text, change.new_text))
    is_figure = old.isdigit() and new.isdigit() and len(old) == len(new) >= 3
    return is_figure and DamerauLevenshtein.distance(old, new) == 1


def is_set_apart(record: Node, gone: Container[Unit], terms: Collection[str]) -> bool:
    """Whether a record may have been left out for a reason. `gone` holds all that were.

    It lacks a word or a field that all the rest have, as a lapsed member among active ones does. Or it has one of some
    folded terms, which none of the rest has.
    """
    assert record.parent is not None
    kept = [unit for unit in record.parent.unit.children if unit not in gone and unit.kind == record.unit.kind]
    if not kept:
        return True
    own, others = _features(record), [_features(record.parent.child(u)) for u in kept[:: 1 + len(kept) // _SAMPLE]]
    return not set.intersection(*others) <= own or not own.difference(*others).isdisjoint(terms)


def _features(record: Node) -> set[str]:
    """Its words, and the names of its fields that are filled."""
    filled = (f"{name}=" for name, (start, end) in fields(record).items() if record.doc.content[start:end].strip())
    return {word.casefold() for word in record.words}.union(filled)
