"""A new side file, such as a manifest, a legend or a backup, is held against the file that it describes."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import basename, splitext

from delegit.diff.changes import Kind
from delegit.diff.nodes import Node
from delegit.formats.tokens import is_word, loose, text_values
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_LARGEST = 200_000  # characters of a file that a side file is held against
_FILES = 12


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
    """A side file that lists all of some like things but one, or has one of their figures wrong."""
    for side, base in side_files(step):
        if any(change.is_reshaped for change in step.by_path.get(side.doc.path, ())):
            continue
        why = _unlisted_entry(step, side, base) or _miscopied(side, base)
        yield from _against(step, side, why)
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


def _unlisted_entry(step: Comparison, side: Node, base: Node) -> str | None:
    """Lines are alike if they open alike. Each is known by a word that no other line has."""
    listed, times = set(loose(side.words)), Counter(loose(base.words))
    changed = {change.base_line for change in step.by_path.get(base.doc.path, ()) if change.kind is Kind.EDITED}
    alike: dict[tuple[str, bool], list[set[str]]] = defaultdict(list)
    for number, line in enumerate(base.doc.content.split("\n"), 1):
        words = [value for value in loose(text_values(line)) if is_word(value)]
        if keys := {word for word in words if times[word] == 1 and len(word) > 2}:
            indent = line[: len(line) - len(line.lstrip())]
            opening = words[0] if times[words[0]] >= TUNING.recurs else ""
            alike[indent + opening, number in changed].append(keys)
    for (opening, _), lines in alike.items():
        missing = [keys for keys in lines if keys.isdisjoint(listed)]
        is_inner = len(missing) == 1 and missing[0] not in (lines[0], lines[-1])
        if (
            is_inner
            and len(lines) > TUNING.recurs + 1
            and opening
            and len(missing[0]) >= min(map(len, lines[:1] + lines[-1:]))
        ):
            return f"it lists {len(lines) - 1} like entries of {base.doc.path}, and not the one with {min(missing[0])}"
    return None


def _miscopied(side: Node, base: Node) -> str | None:
    from rapidfuzz.distance import DamerauLevenshtein

    own, theirs = ({w for w in loose(node.words) if len(w) > 2 and any(map(str.isdigit, w))} for node in (side, base))
    strange = own - theirs
    if len(strange) == 1 and len(own) > TUNING.recurs:
        [value] = strange
        meant = (other for other in sorted(theirs - own) if DamerauLevenshtein.distance(value, other) == 1)
        if other := next(meant, None):
            return f"it has {value} where {base.doc.path} has {other}"
    return None
