"""A new side file, such as a manifest, a legend or a backup, is held against the file that it describes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from posixpath import basename, splitext

from delegit.diff.changes import Kind
from delegit.diff.nodes import Node
from delegit.formats.model import Role
from delegit.formats.tokens import loose
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.places import is_logic
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_LARGEST = 200_000  # characters of a file that a side file is held against
_FILES = 12
_MOST = 500  # changes that are looked at
_FIGURE = r"(?<![\w.])(?=[\w.]{0,40}\d)\w{1,64}(?:\.\d+)*"  # a number, or a code with a digit in it


def side_files(step: Comparison) -> Iterator[tuple[Node, Node]]:
    """Each new file of another format that the instruction names, with a file of the base whose values it repeats."""
    new = [root for root in step.alignment.new_roots if step.file_at(root.doc.path).old is None]
    for side in new if len(step.files) <= _FILES else ():
        if len(side.doc.text) > _LARGEST or not any(c.names_path(side.doc.path) for c in step.instruction.orders):
            continue
        own = set(loose(side.words))
        for base in step.alignment.old_roots:
            if (
                base.doc.format != side.doc.format
                and len(base.doc.text) < _LARGEST
                and side.doc.family != "code"
                and len(own & set(loose(base.words))) >= max(TUNING.recurs, TUNING.reshaped * len(own))
            ):
                yield side, base


def sources(step: Comparison) -> set[str]:
    """The families that a side file was drawn from, or went back into."""
    gone = [file for file in step.files if file.new is None and file.before and file.before.family != "code"]
    is_served = any(clause.names_path(file.name) for file in gone for clause in step.instruction.orders)
    kept = [file.before for file in step.files if file.before and file.after]
    served = {step.family_of(kept[0])} if is_served and len(kept) == 1 else set()
    return served | {step.family_of(base.doc) for _, base in side_files(step)}


def listings(step: Comparison, rulings: Rulings) -> Found:
    """A side file that lists all the new files but one."""
    new = [file.name for file in step.files if file.old is None]
    for side in (root for root in step.alignment.new_roots if root.doc.path in new and len(new) <= 2 * _FILES):
        for parts in _by_suffix([path for path in new if splitext(path)[1] != splitext(side.doc.path)[1]]):
            unlisted = [path for path in parts if basename(path) not in side.doc.text]
            if len(unlisted) == 1 and len(parts) >= TUNING.recurs and side.doc.family == "data":
                yield from _against(step, side, f"it lists the other {len(parts) - 1} files, and not {unlisted[0]}")


def _by_suffix(paths: list[str]) -> list[list[str]]:
    return [
        [path for path in paths if path.endswith(suffix)]
        for suffix in sorted({splitext(p)[1] for p in paths})
        if suffix
    ]


def _against(step: Comparison, side: Node, why: str | None) -> Found:
    written = (
        change for change in step.by_path.get(side.doc.path, ()) if change.kind is not Kind.CARRIED and change.new
    )
    if why and (change := next(written, None)):
        yield change, Evidence(Ground.EXCEPTION, why)


def unrecorded(step: Comparison, rulings: Rulings) -> Found:
    """The old values of like edits were saved elsewhere, or the new ones taken from there, all but one."""
    ruled = [c for c in step.changes if rulings[c].ground is Ground.RULE and not (c.is_remnant or is_logic(c))]
    ruled = [change for change in ruled if change.role is not Role.HEADER and not change.fills_lines]
    rest = [change for change in step.changes if change.fills_lines and change.kind is not Kind.EDITED]
    homes = {step.family(change) for change in ruled}
    rest = [change for change in rest if change.role is Role.COMMENT or step.family(change) not in homes]
    for is_base, why in ((True, "were kept elsewhere"), (False, "came from elsewhere")):
        pool = " ".join(word for c in rest[:_MOST] for word in loose(c.new_words if is_base else c.old_words))
        sides = {c: tuple(loose(c.old_words if is_base else c.new_words)) for c in (ruled if pool else ())}
        worded = (change for change, words in sides.items() if words)
        for changes in grouped(worded, lambda c: (step.family(c), c.field, c.fault)).values():
            values = {sides[change] for change in changes[:_MOST]}
            odd = [words for words in values if f" {' '.join(words)} " not in f" {pool} "]
            if len(odd) == 1 and len(values) > TUNING.recurs and sum(len("".join(v)) > 2 for v in values) > 2:
                change = next(change for change in changes if sides[change] == odd[0])
                yield change, Evidence(Ground.EXCEPTION, f"the other {len(values) - 1} values {why}")


def miscopied(step: Comparison, rulings: Rulings) -> Found:
    """New text has its figures from the base or the instruction, but for one that is a slip away from such a figure.

    It is a copy if it stands in a side file, or if the right figure went from somewhere else.
    """
    insertions = (c for c in step.changes[:_MOST] if c.is_insertion and not is_logic(c) and not rulings[c].is_proof)
    went = cache(lambda: _figures_in(change.old_text for change in step.changes[:_MOST]))
    known = cache(lambda: _figures_in([step.instruction.text, *(root.doc.text for root in step.alignment.old_roots)]))
    for doc, changes in grouped(insertions, lambda change: (change.after or change.node).doc).items():
        is_side = step.file_at(doc.path).old is None and any(c.names_path(doc.path) for c in step.instruction.orders)
        if is_side or (doc.family == "data" and went()):
            written = {figure: c for c in changes[::-1] for figure in re.findall(_FIGURE, c.new_text[:_LARGEST])}
            for value, meant in _slips(set(written), known(), known() if is_side else went()):
                yield written[value], Evidence(Ground.EXCEPTION, f"it has {value} where the base has {meant}")


def _figures_in(texts: Iterable[str]) -> set[str]:
    words = {word for text in texts for word in text[:_LARGEST].split()}
    return set(re.findall(_FIGURE, " ".join(filter(re.compile(r"\d").search, words))))


def _slips(written: set[str], known: set[str], originals: set[str]) -> Iterator[tuple[str, str]]:
    from rapidfuzz.distance import DamerauLevenshtein

    def form(figure: str) -> tuple[int, bool, bool]:
        return len(figure), "." in figure, figure.replace(".", "").isdigit()

    strange = [figure for figure in written - known if len(figure) > 1]
    alike, odd = Counter(map(form, written)), Counter(map(form, strange))
    for value in strange:
        is_odd = odd[form(value)] == 1 and (alike[form(value)] >= TUNING.recurs or len(strange) == 1 < len(written))
        if is_odd and len(value) > 2 > value.count("."):
            near = (
                other for other in originals if len(other) == len(value) and (other not in written or len(other) > 4)
            )
            if meant := min((other for other in near if DamerauLevenshtein.distance(value, other) == 1), default=None):
                yield value, meant
