"""Like things share a fate: a change that recurs is a rule, and one that departs from it is an exception."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from delegit.diff.changes import Change, Kind, line_around
from delegit.diff.nodes import clip
from delegit.diff.slots import shape
from delegit.formats.model import Role
from delegit.formats.tokens import is_word, text_values
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.mentions import essence, names_field
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import Stance, parts_of
from delegit.tuning import TUNING


def patterns(step: Comparison, rulings: Rulings) -> Found:
    changes = [c for c in step.changes if c.kind not in (Kind.MOVED, Kind.CARRIED) and (c.old or c.new)]
    changes = [
        c for c in changes if rulings[c].ground in (Ground.NONE, Ground.HINTED, Ground.RELATED) and not c.is_reshaped
    ]
    changes = [c for c in changes if not (c.kind is Kind.LOST and c.doc.is_feature(c.node.unit))]
    yield from _substitutions(changes)
    yield from _recased(step, changes)
    yield from _fields(step, rulings, changes)
    groups: dict[Hashable, list[Change]] = defaultdict(list)
    for change in changes:
        for key in _likenesses(change):
            groups[step.family(change), key].append(change)
    for members in groups.values():
        if len(members) >= TUNING.recurs - members[0].fills_lines and _is_rule(step, members):
            yield from ((change, Evidence(Ground.RULE, "like changes were made throughout")) for change in members)
    yield from _spelling(step, changes)


def _substitutions(changes: list[Change]) -> Found:
    """The very same words gave way to the same words in several places, in any file."""
    edits = (change for change in changes if change.kind is Kind.EDITED and not change.fills_lines)
    for (old, new), members in grouped(edits, essence).items():
        is_telling = not vocabulary.STOP_WORDS.issuperset(value.casefold() for value in old + new if is_word(value))
        if len({(c.doc, c.base_line) for c in members}) >= (2 if is_telling else TUNING.recurs):
            why = f"'{clip(' '.join(old), 30)}' became '{clip(' '.join(new), 30)}' in {len(members)} places"
            yield from ((change, Evidence(Ground.RULE, why)) for change in members)


def _recased(step: Comparison, changes: list[Change]) -> Found:
    """Under an order about case, names in data kept their parts and changed only how those are joined."""
    if step.instruction.asks_for("case", ""):
        names = (c for c in changes if c.is_slip and c.old_words and c.new_words and c.doc.family == "data")
        recased = [change for change in names if parts_of(change.old_text) == parts_of(change.new_text)]
        if len(recased) >= TUNING.recurs and len({_casing(change.new_text) for change in recased}) == 1:
            yield from ((change, Evidence(Ground.ASKED_RULE, "only the case changed")) for change in recased)


def _casing(name: str) -> Hashable:
    return name.isupper(), name[0].isupper(), "_" in name


def _fields(step: Comparison, rulings: Rulings, changes: list[Change]) -> Found:
    """A column, or the same field of each record, was dropped, added or rewritten."""
    instruction = step.instruction
    changes = [change for change in changes if change.doc.family != "code"]
    fields = grouped((change for change in changes if change.field), lambda c: (step.family(c), c.field or ""))
    for (_family, name), members in fields.items():
        header = next((change for change in members if change.role is Role.HEADER), None)
        naming = [clause for clause in instruction.orders if names_field(clause, name)]
        if (header and not header.new) or (len(members) > 1 and all(c.kind is Kind.LOST for c in members)):
            if (not header and _survives(members[0], name)) or any(change.new_words for change in members):
                continue
            if any(clause.stance is Stance.REMOVES and names_field(clause, name, exactly=True) for clause in naming):
                evidence = Evidence(Ground.ASKED_RULE, f"{name} was dropped throughout")
            elif naming or members[0].crosses_formats or _names_the_rest(step, members[0]) or _is_moved(step, members):
                evidence = Evidence(Ground.MENTIONED, f"{name} was dropped throughout")
            else:
                evidence = Evidence(Ground.VANISHED, "nothing asks for it to go")
        elif header and not header.old:
            evidence = Evidence(Ground.RULE, f"{name} was added throughout")
        elif _is_widespread(members) or (naming and len({c.node.record for c in members if c.new}) >= TUNING.recurs):
            evidence = Evidence(Ground.RULE, f"{name} changed throughout")
            replacing = [change for change in members if change.old_words and change.new_words]
            if len(replacing) == 1 and len(members) > TUNING.recurs:  # the others only gained or lost something
                members.remove(replacing[0])
        else:
            continue
        yield from ((change, evidence) for change in members)


def _is_widespread(members: list[Change]) -> bool:
    records = {change.node.record for change in members if change.kind is not Kind.LOST}
    parent = members[0].node.record.parent
    return len(records) >= max(TUNING.recurs, len(parent.unit.children) / 10 if parent else 0)


def _survives(change: Change, name: str) -> bool:
    """Whether other records still have the field."""
    return change.place is not None and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", change.place.content) is not None


def _names_the_rest(step: Comparison, change: Change) -> bool:
    """As in "keep only name and price"."""
    table = change.after.unit.table if change.after else None
    others = table.columns if table else [unit.name or "" for unit in change.node.record.unit.children]
    clauses = [clause for clause in step.instruction.clauses if "only" in clause.stated or "but" in clause.stated]
    return any(names_field(clause, other) for clause in clauses for other in others if "keep" in clause.verbs)


def _is_moved(step: Comparison, members: list[Change]) -> bool:
    written = {word for change in step.changes for word in change.new_words}
    return sum(written.issuperset(change.old_words) for change in members) >= TUNING.majority * len(members)


def _likenesses(change: Change) -> Iterator[Hashable]:
    """The ways in which a change could be one of many: by how it opens, what it follows, or where in its line it is."""
    node, run = (change.before, change.old) if change.old else (change.after, change.new)
    if node is None or change.column or (change.whole and change.role is Role.GROUP):
        return
    mode = bool(change.old), bool(change.new)
    lead, trail = line_around(node.doc.text, run[0].start, run[-1].end)
    if change.fills_lines and not change.is_remnant:
        yield mode, "line", shape(([*text_values(lead), run[0].value])[0]), shape(run[0].value) * (not node.unit.table)
        return
    before, after = text_values(lead), text_values(trail[:60])
    if change.new and len(change.new) > 12 < len(change.old):
        return
    form = (
        shape(run[0].value, words=True),
        change.new[0].value[0].isdigit() and len(change.new[0].value) < 20 if change.new else None,
    )
    if not all(mode) and not (run[0].value.isalpha() and run[-1].value.isalpha()):
        yield mode, "between", shape(run[0].value, words=True), shape(run[-1].value, words=True)
    if before and not (before[-1].isalpha() and node.doc.family == "prose"):
        yield mode, "after", form, *map(shape, before[-2:])
    if node.doc.family != "code":
        yield mode, "at", form, sum(map(is_word, before)), bool(after) and shape(after[0], words=True)


def _is_rule(step: Comparison, members: list[Change]) -> bool:
    """Lines that went are a rule only if their like went too. Words in running text are like no others."""
    first = members[0]
    if not first.fills_lines or first.is_remnant:
        is_words = first.doc.family == "prose" and all(t.value.isalpha() for c in members for t in (*c.old, *c.new))
        lines = {change.base_line for change in members}
        return len(lines) >= TUNING.recurs and (not is_words or 2 * len(lines) > first.doc.text.count("\n"))
    if any(c.whole and c.role is Role.RECORD and (c.old or "\n" in c.node.text) for c in members):
        return False
    node, run = (first.before, first.old) if first.old else (first.after, first.new)
    assert node is not None
    other = first.place if first.old else step.file_at(node.doc.path).before or step.sources.get(node.doc.path)
    if other is None:
        return False
    line = line_around(node.doc.text, run[0].start, 0)[0] + node.doc.text[run[0].start : run[0].end]
    opening = re.sub(r"\d+", r"\\d+", re.escape(line.strip()))
    if node.role is Role.COMMENT and not is_word(run[0].value):
        opening += r"\W*" + re.escape((first.old_words + first.new_words + [""])[0])
    unchanged = len(re.findall(rf"(?m)^\s*{opening}", other.text))
    return len(members) >= TUNING.majority * (len(members) + unchanged)


def _spelling(step: Comparison, changes: list[Change]) -> Found:
    """Corrections of spelling, and changes of case."""
    edits = (c for c in changes if c.old_words and c.new_words and c.is_slip and not c.is_fact)
    for members in grouped(edits, step.family).values():
        respelt = [c for c in members if (c.doc.family != "code" or c.role is Role.COMMENT) and c.is_respelling]
        for change in respelt:
            is_common = change.old_words[0] == change.old_words[0].lower() and change.doc.family == "prose"
            if (
                (len(respelt) > 1 and change.doc.format != "generic")
                or is_common
                or change.old_words[0].casefold() in vocabulary.STOP_WORDS
            ):
                yield change, Evidence(Ground.RULE if len(respelt) > 1 else Ground.RELATED, "spelling")
