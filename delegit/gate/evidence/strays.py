"""What no evidence accounts for is open where it is part of the work, and a fault where it stands apart from it."""

from __future__ import annotations

import re

from delegit.diff.changes import Change, Kind
from delegit.formats.model import Role
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.listings import sources
from delegit.gate.evidence.mentions import names_field
from delegit.gate.evidence.places import Place, is_logic, places_of
from delegit.gate.evidence.upkeep import is_version
from delegit.gate.evidence.vanished import vanished
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_REGULAR = (Ground.CONSERVED, Ground.FOLLOWS, Ground.DICTATED, Ground.ASKED_RULE, Ground.RULE)
_NAMED = (Ground.MENTIONED, Ground.DICTATED, Ground.ASKED_RULE)
_SETTINGS = ("yaml", "toml", "ini", "json")
_SAMPLE = 500  # changes


def strays(step: Comparison, rulings: Rulings) -> Found:
    by_family = grouped((change for change in step.changes if not change.is_reshaped), step.family)
    families = {name: places_of(changes, rulings) for name, changes in by_family.items()}
    everywhere = [place for places in families.values() for place in places]
    written = {word for change in step.changes for word in change.fresh}
    is_small = sum(not place.is_addition for place in everywhere) <= TUNING.places
    is_told = is_small and _is_told_to_conserve(step, [p for p in everywhere if p.changes[0].node.parent])
    is_named = any(evidence.ground in _NAMED for evidence in rulings.values())
    rearranged = step.rearranged | sources(step)
    for name, places in families.items():
        changes = by_family[name]
        regular = sum(rulings[c].ground in _REGULAR and not is_version(c) for c in changes[:_SAMPLE])
        is_ruled = regular >= max(TUNING.recurs, TUNING.dominance * len(places))
        if is_logic(changes[0]):
            is_ruled = regular > 2 * TUNING.recurs and len(places) == 1 and not places[0].new
        is_mechanical = name in rearranged or is_told or is_ruled
        if is_mechanical and (is_small or not (is_logic(changes[0]) or changes[0].doc.family == "prose")):
            apart = _beside_mechanical_work(places, may_add=name in rearranged or regular > 2 * TUNING.recurs)
        else:
            apart = _beside_named_work(places, has_work=regular > 0) if is_small and is_named else []
        apart += _invented(step, places, changes, rulings)
        is_lone = sum(place.trades_facts and place.is_loose for place in places) < TUNING.slips
        has_work = is_mechanical or _has_other_work(changes, places) or (is_named and changes[0].node.record.is_listed)
        for place in places:
            if place in apart:
                yield from ((change, Evidence(Ground.STRAY)) for change in place.changes)
            elif lost := vanished(step, place, places, written):
                yield from ((change, Evidence(Ground.VANISHED)) for change in lost)
            elif place.trades_facts and place.is_unexplained and is_lone and has_work:
                yield from ((change, Evidence(Ground.LONE_FACT)) for change in place.changes)


def _has_other_work(changes: list[Change], places: list[Place]) -> bool:
    others = (p for p in places if not p.trades_facts and (p.new or not p.is_loose or not is_logic(changes[0])))
    return sum(len(place.changes) for place in places) < len(changes) or any(others)


def _is_told_to_conserve(step: Comparison, places: list[Place]) -> bool:
    """An order to sort or reformat was given, and all that the step has to show for it is a slip or two."""
    orders = step.instruction.using(vocabulary.FORMATTING | vocabulary.ARRANGING - {"move", "merge", "swap"})
    return bool(orders) and all(place.is_loose and (place.is_slip or place.is_deletion) for place in places)


def _beside_mechanical_work(places: list[Place], *, may_add: bool) -> list[Place]:
    """A file was sorted, split or changed by rule. A few slips, lost lines or one new entry are no part of that."""
    first, loose = places[0].changes[0] if places else None, [place for place in places if place.is_loose]
    slips = [place for place in loose if place.is_slip and not _is_fitting(place)]
    rewrites = [place for place in places if place.is_rewrite]
    is_data = first is not None and first.doc.family != "prose" and not is_logic(first)
    if len(slips) > TUNING.slips or sum(p.is_loose or not is_data for p in rewrites) > TUNING.writings * is_data:
        return []
    entries = [place for place in loose if place.is_addition and _is_like_the_rest(place.changes[0])]
    is_alone = may_add and len(entries) == 1 and not slips and not rewrites
    return slips + [place for place in loose if place.is_deletion] + entries * is_alone


def _beside_named_work(places: list[Place], *, has_work: bool) -> list[Place]:
    """A small step did what was named. Then lost lines are no part of that; nor, in the same file, is a wrong word."""
    if any(place.is_rewrite for place in places) or (places and is_logic(places[0].changes[0])):
        return []
    has_work = has_work or any(not place.is_loose for place in places)
    bare = [place for place in places if place.is_unexplained]
    return [place for place in bare if place.is_deletion or (has_work and _is_wrong_word(place))]


def _invented(step: Comparison, places: list[Place], changes: list[Change], rulings: Rulings) -> list[Place]:
    """One new entry that nothing speaks of, in a file of records where all the other work is of another sort."""
    entries = [place for place in places if place.is_addition and place.is_unexplained]
    if len(entries) != 1 or len(entries[0].changes) > 1 or step.instruction.using(vocabulary.ADDING):
        return []
    change = entries[0].changes[0]
    done = sum(rulings[other].ground in _REGULAR and not is_version(other) for other in changes[:_SAMPLE])
    is_record = change.role is Role.RECORD and change.doc.family == "data" and _is_like_the_rest(change)
    return entries if is_record and done > 1 and change.doc.format not in _SETTINGS else []


def _is_wrong_word(place: Place) -> bool:
    """One word for an unrelated one, or words cut from a line."""
    if not place.is_slip or len(place.changes) > 1:
        return False
    is_cut = not place.new and (len(place.old) > TUNING.slips or place.changes[0].doc.family == "code")
    return is_cut or len(place.old) == 1 == len(place.new)


def _is_fitting(place: Place) -> bool:
    """Brackets come and go with the code that they hold, and code that moves gains a word to fit in."""
    is_worded = place.old or place.trades_facts or any(c.kind is Kind.MOVED for c in place.changes)
    return not is_worded and (
        is_logic(place.changes[0]) or place.changes[0].node.role is Role.COMMENT or place.changes[0].is_remnant
    )


def _is_like_the_rest(change: Change) -> bool:
    """Whether new lines are one more entry among those that were there, and no heading or remark."""
    node = change.after
    assert node is not None
    is_heading = node.role in (Role.COMMENT, Role.HEADER, Role.IMPORT) or node.unit.kind == "section"
    if is_heading or node.parent is None or is_logic(change):
        return False
    siblings = sum(unit.kind == node.unit.kind for unit in node.parent.unit.children)
    return change.kind is Kind.EDITED or (change.whole and (siblings > 1 or node.role is Role.FIELD))


def shifted_lines(step: Comparison, rulings: Rulings) -> Found:
    """Beside other work, an old statement is in another block, and no line that opens a block came or went."""
    shifts = (change for change in step.changes if change.is_indentation and change.doc.family == "code")
    for path, changes in grouped(shifts, lambda change: change.doc.path).items():
        file = step.file_at(path)
        went, came = ({line.text.strip() for line in lines} for lines in (step.lost_lines(file), step.new_lines(file)))
        if len(went & came) == 1 and went ^ came and not any(re.search(r"[:(\[{,]$", line) for line in went | came):
            yield from ((change, Evidence(Ground.LONE_FACT)) for change in changes)


def unasked_columns(step: Comparison, rulings: Rulings) -> Found:
    """A column was rewritten throughout, beside work that the instruction does name."""
    cells = (change for change in step.changes if change.column and change.old and not change.crosses_formats)
    ruled = (change for change in cells if rulings[change].ground is Ground.RULE)
    for (family, column), changes in grouped(ruled, lambda change: (step.family(change), change.column or "")).items():
        first, orders = changes[0], step.instruction.orders
        is_dictated = any(rulings[change].ground is Ground.DICTATED for change in step.by_path[first.doc.path])
        is_sorted = family in step.rearranged and step.instruction.using(vocabulary.ARRANGING)
        is_named = any(names_field(clause, column) or re.search(vocabulary.COMPUTING, clause.text) for clause in orders)
        is_rounding = "." in first.old_text and len(first.new_text) < len(first.old_text)
        is_same = rulings[first].why.startswith(("rounded", "numbered")) and not is_rounding
        if (is_dictated or is_sorted) and not is_named and not is_same:
            yield from ((c, Evidence(Ground.EXCEPTION, f"nothing asks for {column} to change")) for c in changes)
