"""Changes that follow from other changes, and removals that the rest of the repository speaks against."""

from __future__ import annotations

import re
from collections import defaultdict
from posixpath import basename, splitext

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import Node
from delegit.formats.model import Document, Role, Unit
from delegit.formats.tokens import text_values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.mentions import folded
from delegit.gate.evidence.places import is_logic
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import stems
from delegit.tuning import TUNING

_IMPORT = r"^\s*(?:from\s|import\s|export .* from |use |#include|include |source |.*\b(?:require|import)\()"
_MOST_NAMES = 50


def imports(step: Comparison, rulings: Rulings) -> Found:
    """Imports follow the code. One that is still needed is caught as an undefined name."""
    new_files = {splitext(basename(file.name))[0] for file in step.files if file.old is None or file.new is None}
    for change in step.changes:
        is_include = change.fills_lines and len(change.old_words + change.new_words) <= 6
        is_include = is_include and re.search(r"include|input|import", change.old_text + change.new_text) is not None
        if (change.role is Role.IMPORT or is_include) and not new_files.isdisjoint(change.old_words + change.new_words):
            yield change, Evidence(Ground.FOLLOWS, "it brings in a file that came or went")
        elif change.role is Role.IMPORT and not (change.is_slip and change.is_fact):
            yield change, Evidence(Ground.RELATED, "imports follow the code")


def still_used(step: Comparison, rulings: Rulings) -> Found:
    """A definition or a module went, and a file that the step left alone still imports it."""
    gone: dict[str, Change] = {}
    kept = "\n".join(root.doc.text for root in step.alignment.new_roots if root.doc.family == "code")
    for change in step.changes:
        node = change.node
        if change.kind is Kind.LOST and change.whole and node.doc.family == "code" and not rulings[change].is_proof:
            is_top = node.is_definition and node.parent is not None and node.parent.parent is None
            name = node.unit.name if is_top else splitext(basename(node.doc.path))[0] if node.parent is None else None
            if name and len(name) > 3 and name not in kept and name not in ("index", "__init__", "main"):
                gone[name] = change
    touched = {file.name for file in step.files}
    for path, line in step.repository.search(sorted(gone)[:_MOST_NAMES]) if gone else ():
        words = set(re.findall(r"[\w-]+", line)) if path not in touched else set()
        for name in words & gone.keys():
            module, suffix = splitext(basename(gone[name].doc.path))
            is_used = module in words if re.match(_IMPORT, line) else f"{module}.{name}(" in line
            if is_used and splitext(path)[1][:3] == suffix[:3]:
                yield gone[name], Evidence(Ground.STILL_USED, f"{path} still imports it")


def related(step: Comparison, rulings: Rulings) -> Found:
    """A change that shares a telling name with another: a caller, a test or a page of what came or went."""
    changes = [
        c for c in step.changes if c.kind not in (Kind.MOVED, Kind.CARRIED) and rulings[c].ground is not Ground.LAYOUT
    ]
    if not any(rulings[change].ground in (Ground.NONE, Ground.HINTED) for change in changes):
        return
    went: dict[str, list[Change]] = defaultdict(list)
    came: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for word in set(change.old_words) - set(change.new_words):
            went[word].append(change)
        for word in set(change.new_words) - set(change.old_words):
            came[word].append(change)
    ended = _ended_names(step, rulings, changes)
    moved = {value for f in step.files if f.base_path != f.path for value in text_values(basename(f.name))[:1]}
    gutted = {path for path, own in step.by_path.items() if _is_gutted(step, path, own)}
    for change in changes:
        if rulings[change].ground not in (Ground.NONE, Ground.HINTED) or (change.doc.path in gutted and not change.new):
            continue
        if name := _shared_name(step, change, went, came, ended, moved):
            yield (
                change,
                Evidence(
                    Ground.RELATED if change.doc.family == "code" else Ground.HINTED, f"{name} changed elsewhere too"
                ),
            )


def _is_gutted(step: Comparison, path: str, changes: list[Change]) -> bool:
    """Most of a program went, under an instruction that takes nothing away. That its uses went too excuses nothing."""
    file = step.file_at(path)
    if not (file.before and file.after) or len(file.after.text) > (1 - TUNING.followed) * len(file.before.text):
        return False
    went = sum(len(change.missing) for change in changes if change.kind is not Kind.CARRIED)
    return went >= TUNING.gutted and not any(clause.cuts for clause in step.instruction.orders)


def _ended_names(step: Comparison, rulings: Rulings, changes: list[Change]) -> dict[str, Change]:
    """Names that went from code or settings and no longer stand in their file, each with a change that took it."""
    ended: dict[str, Change] = {}
    for change in changes:
        after = step.file_at(change.doc.path).after
        is_accounted = rulings[change].ground is not Ground.NONE or bool(change.new_words) or not change.whole
        if change.before and is_accounted and (change.doc.family == "code" or change.node.unit.kind == "key"):
            names = {word for word in change.old_words[:2000] if _is_identifier(word) or word == change.node.unit.name}
            ended |= {name: change for name in names if after is None or name not in after.content}
    return ended


def _is_identifier(word: str) -> bool:
    return (
        len(word) > 4
        and not word[0].isdigit()
        and ("_" in word.strip("_") or not (word[1:].islower() or word.isupper()))
    )


def _shared_name(
    step: Comparison,
    change: Change,
    went: dict[str, list[Change]],
    came: dict[str, list[Change]],
    ended: dict[str, Change],
    moved: set[str],
) -> str | None:
    node, doc = change.node, change.doc
    if node.parent is None and change.kind is Kind.LOST:
        name = basename(doc.path)
        if any(name in line.text for file in step.files if file.after for line in step.lost_lines(file)):
            return name
    if change.kind is Kind.LOST and (node.is_definition or node.parent is None or node.unit.kind in ("key", "section")):
        name = node.unit.name or splitext(basename(doc.path))[0]
        users = (other for other in went.get(name, ()) if other is not change and not (other.whole and other.node.stands_alone and other.doc is doc))  # fmt: skip # noqa: E501
        if next(users, None) and not _is_used(step, doc, name):
            return name
        if node.is_definition and step.file_at(doc.path).new is None and _is_defined_elsewhere(step, node):
            return name
    if not change.node.is_listed or doc.family != "data":
        is_user = node.is_test or change.kind is Kind.EDITED or not (node.is_definition or node.parent is None)
        if is_user and (used := next((w for w in change.old_words if ended.get(w, change) is not change), None)):
            return used
    if change.kind is Kind.LOST and node.stands_alone:
        return None
    for word in change.old_words[:40] + change.new_words[:40]:
        if word in moved and len(word) > 3:
            return word
    for word in change.new_words[:40] if change.doc.family == "code" or not change.is_slip else ():
        if len(came.get(word, ())) > 1 and len(word) > 2 and not step.occurrences(doc, word.casefold(), 1):
            return word
    return None


def _is_defined_elsewhere(step: Comparison, node: Node) -> bool:
    """Whether a file that took over from a deleted one has a definition of the same name."""
    heirs = (root for root in step.alignment.new_roots if step.family_of(root.doc) == step.family_of(node.doc))
    return any(unit.name == node.unit.name for root in heirs for unit in root.unit.walk())


def _is_used(step: Comparison, doc: Document, name: str) -> bool:
    after = step.file_at(doc.path).after
    return (
        after is not None and doc.family == "code" and re.search(rf"\b{re.escape(name)}\b", after.content) is not None
    )


def shared_words(step: Comparison, rulings: Rulings) -> Found:
    """A small change whose own words are those of the instruction, of a file's name, or of the work in its file."""
    accounted: dict[str, set[str]] = defaultdict(set)
    nearby: dict[Unit, set[str]] = defaultdict(set)
    for change in step.changes:
        if change.kind is Kind.EDITED and len(step.changes) < 2_000:
            nearby[change.node.record.unit] |= _parts(change.new_words)
        if (
            rulings[change].ground in (Ground.RULE, Ground.DICTATED, Ground.MENTIONED)
            and not change.is_reshaped
            and (change.node.parent is not None or change.kind is Kind.EDITED)
        ):
            accounted[step.family(change)] |= _parts(change.old_words[:12] + change.new_words[:12])
    paths = _parts([word for f in step.files if f.base_path != f.path for word in text_values(f.name)])
    told = _parts(list(step.instruction.terms)) - paths
    for change in step.changes:
        if rulings[change].ground not in (Ground.NONE, Ground.HINTED) or change.is_reshaped:
            continue
        if change.kind is Kind.LOST and change.role is not Role.COMMENT and not change.node.is_bound:
            continue
        went, came = _parts(change.old_words), _parts(change.new_words)
        known = told | (
            set() if change.fills_lines and change.role is not Role.COMMENT else accounted[step.family(change)]
        )
        if change.is_slip and not change.is_fact and change.old_words:
            is_text = change.doc.family == "prose" or change.role is Role.COMMENT
            if is_text and folded(change.old_words) == folded(change.new_words):
                yield change, Evidence(Ground.RELATED, "only the case changed")
            elif is_text and vocabulary.STOP_WORDS.issuperset(folded(change.old_words + change.new_words)):
                yield change, Evidence(Ground.HINTED, "a small word")
        is_in_path = change.kind is Kind.EDITED and re.search(r"[./{]$|^[./}]", _edges(change)) is not None
        known |= paths if is_in_path or not (went and came) else set()
        if (
            change.kind is Kind.EDITED
            and not (change.is_fact or change.new)
            and went
            and went <= nearby[change.node.record.unit]
        ):
            yield change, Evidence(Ground.RELATED, "it moved within its record")
        elif (side := went - came or came - went) and 2 * len(side & known) > len(side) - (
            len(side) == 2 and bool(went)
        ):
            ground = Ground.RELATED if is_logic(change) else Ground.HINTED
            yield change, Evidence(ground, "its words are those of the instruction or of the other changes")


def _edges(change: Change) -> str:
    """The marks right after and right before a change."""
    start, end = change.old_span
    return change.doc.text[end : end + 1] + " " + change.doc.text[max(0, start - 1) : start]


def _parts(words: list[str]) -> set[str]:
    return {stem[:5] for stem in stems(words)}


def whole_kinds(step: Comparison, rulings: Rulings) -> Found:
    """Beside other work, every entry of one kind went: the declarations that a format needs, or a set of macros."""
    lost = (
        c
        for c in step.changes
        if c.kind is Kind.LOST and c.old_words and not c.is_reshaped and not c.node.is_definition
    )
    for (family, kind, name), changes in grouped(
        lost, lambda c: (step.family(c), c.node.unit.kind, _keyword(c))
    ).items():
        if len(changes) < 2 or not name:
            continue
        results = [root.doc for root in step.alignment.new_roots if step.family_of(root.doc) == family]
        has_work = any(
            rulings[c].ground in (Ground.RULE, Ground.MENTIONED) for doc in results for c in step.by_path[doc.path]
        )
        if (
            len(changes) > 1
            and name
            and has_work
            and not any(step.occurrences(doc, name.casefold(), 1) for doc in results)
        ):
            yield from ((change, Evidence(Ground.RELATED, f"every {kind} with {name} went")) for change in changes)


def _keyword(change: Change) -> str | None:
    return next((word for word in change.old_words[:6] if word.isalpha()), None) if not change.node.unit.table else None
