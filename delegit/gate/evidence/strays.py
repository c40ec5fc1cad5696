"""What no evidence accounts for is open where it is part of the work, and a fault where it stands apart from it."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from delegit.formats.model import Role
from delegit.formats.tokens import is_word, tokens
from delegit.gate import vocabulary
from delegit.gate.changes import Change, Kind
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.consequences import is_version
from delegit.gate.evidence.listings import sources
from delegit.gate.evidence.mentions import names_field
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.tuning import TUNING

_SLIP = 3  # words
_DECLARATIVE = ("make", "hcl", "sql", "dockerfile", "lilypond", "qasm")
_DATED = r"\d{4}-\d\d-\d\d|\d+\.\d+\.\d+"
_COMPUTING = r"(?i)\b(?:convert|round|scale|multiply|divide|recalc|recomput|normali[sz]|standardi[sz]|translat)"
_WEAK = (Ground.NONE, Ground.HINTED)
_IRREGULAR = (*_WEAK, Ground.MENTIONED, Ground.RELATED)
_REGULAR = (Ground.CONSERVED, Ground.FOLLOWS, Ground.DICTATED, Ground.ASKED_RULE, Ground.RULE)


@dataclass(frozen=True, eq=False)
class Place:
    """Changes that stand together and follow no rule."""

    changes: list[Change]
    unexplained: list[Change]  # those with no evidence at all
    is_loose: bool  # none has more than a hint

    @cached_property
    def went(self) -> int:
        return sum(len(change.missing) for change in self.changes)

    @cached_property
    def came(self) -> int:
        return sum(len(change.fresh) for change in self.changes)

    @property
    def is_slip(self) -> bool:
        """As small as a slip of the pen."""
        is_small = self.came <= _SLIP >= self.went or all(change.is_slip and change.is_fact for change in self.changes)
        return is_small and len(self.changes) <= 2 * _SLIP and not self.is_addition

    @property
    def is_addition(self) -> bool:
        return all(change.is_insertion and change.fills_lines for change in self.changes)

    @property
    def is_lines(self) -> bool:
        """Whether whole lines went, and nothing came."""
        return not self.came and all(change.fills_lines for change in self.changes)

    @property
    def is_writing(self) -> bool:
        return bool(self.came) and not self.is_slip


def strays(step: Comparison, rulings: Rulings) -> Found:
    by_family = grouped((change for change in step.changes if not change.is_reshaped), step.family)
    families = {name: _places(changes, rulings) for name, changes in by_family.items()}
    everywhere = [place for places in families.values() for place in places]
    written = {word for change in step.changes for word in change.fresh}
    rearranged = step.rearranged | sources(step)
    is_told = _is_told_to_conserve(step, everywhere)
    is_named = any(evidence.ground in (Ground.MENTIONED, Ground.DICTATED) for evidence in rulings.values())
    for name, places in families.items():
        grounds = Counter(rulings[change].ground for change in by_family[name])
        regular = sum(rulings[c].ground in _REGULAR and not is_version(c) for c in by_family[name][:500])
        is_logic = _is_logic(by_family[name][0])
        is_mechanical = name in rearranged or (
            regular >= max(TUNING.recurs, TUNING.dominance * len(places)) and not is_logic
        )
        if is_mechanical and by_family[name][0].doc.family != "prose" and not is_logic:
            apart = _apart(places, is_mechanical=True, may_add=True, is_moved=True)
        elif sum(not place.is_addition for place in everywhere) <= TUNING.places + 2 * (name in rearranged):
            is_held = (
                is_mechanical
                or is_told
                or grounds[Ground.DICTATED]
                or any(_is_given(step, p) for p in places)
                or any(_is_ordered(step, p) for p in places)
            )
            apart = _apart(
                places, is_mechanical=False, may_add=name in rearranged and not is_logic, is_moved=name in rearranged
            )
            apart = [p for p in apart if is_held or (is_named and p.is_lines and not is_logic)]
        else:
            apart = []
        slips = [place for place in places if place.is_slip and place.is_loose]
        others = [p for p in places if not _trades_facts(p) and (p.came or not p.is_loose or not is_logic)]
        has_work = name in rearranged or is_told or others or sum(len(p.changes) for p in places) < len(by_family[name])
        is_record = (
            len(places) == 1
            and places[0].changes[0].doc.family == "data"
            and places[0].changes[0].node.record.is_listed
        )
        has_work = has_work or (is_record and len(families) > 1)
        for place in places:
            if place in apart:
                yield from ((change, Evidence(Ground.STRAY)) for change in place.changes)
            elif lost := _vanished(step, place, places, written):
                yield from ((change, Evidence(Ground.VANISHED)) for change in lost)
            elif place in slips and has_work and _is_lone_fact(place, slips):
                yield from ((change, Evidence(Ground.LONE_FACT)) for change in place.changes)


def unasked_columns(step: Comparison, rulings: Rulings) -> Found:
    """A column was rewritten throughout, beside work that the instruction does name."""
    cells = (
        c for c in step.changes if c.column and c.old and rulings[c].ground is Ground.RULE and not c.crosses_formats
    )
    for (family, column), changes in grouped(cells, lambda change: (step.family(change), change.column or "")).items():
        is_dictated = any(rulings[change].ground is Ground.DICTATED for change in step.by_path[changes[0].doc.path])
        is_sorted = family in step.rearranged and step.instruction.using(vocabulary.ARRANGING)
        is_named = any(
            names_field(clause, column) or re.search(_COMPUTING, clause.text) for clause in step.instruction.orders
        )
        is_same = rulings[changes[0]].why.startswith(("rounded", "numbered")) and not _is_rounding(changes[0])
        if (is_dictated or is_sorted) and not is_named and not is_same:
            yield from (
                (change, Evidence(Ground.EXCEPTION, f"nothing asks for {column} to change")) for change in changes
            )


def _is_rounding(change: Change) -> bool:
    return "." in change.old_text and len(change.new_text) < len(change.old_text)


def _apart(places: list[Place], *, is_mechanical: bool, may_add: bool, is_moved: bool) -> list[Place]:
    """Where the work in a file is accounted for, the few places that are no part of it.

    Beside mechanical work a hint excuses nothing. Beside other work, nothing else may have been rewritten.
    """
    loose = [p for p in places if p.is_loose and (is_moved or len(p.unexplained) == len(p.changes))]
    rewrites = [
        place for place in places if place.is_writing and not place.is_addition and (place.went or place.is_loose)
    ]
    additions = [place for place in places if place.is_addition and place.is_loose]
    if sum(place.is_loose or not is_mechanical for place in rewrites) > TUNING.writings * is_mechanical:
        return []
    lines = [place for place in loose if place.is_lines]
    slips = [place for place in loose if (place.is_slip or not place.came) and place not in lines]
    if not is_mechanical:
        slips = [p for p in slips if p.went or not (p.came or _is_logic(p.changes[0])) or _is_shifted(p)]
    entries = [place for place in additions if place in loose and _is_like_the_rest(place.changes[0])]
    is_alone = may_add and len(entries) == 1 and not slips and not rewrites
    return [] if len(slips) > TUNING.slips else slips + lines + entries * is_alone


def _is_shifted(place: Place) -> bool:
    """Whether a statement changed its block, or its place."""
    return any(c.kind is Kind.MOVED or c.is_indentation for c in place.changes)


def _is_logic(change: Change) -> bool:
    """Whether a change is to a program, where one edit calls for others that no instruction lists."""
    return change.doc.family == "code" and change.doc.format not in _DECLARATIVE


def _is_given(step: Comparison, place: Place) -> bool:
    """Whether the instruction gives the very figure that was written at a place."""
    change = place.changes[0]
    return (
        len(place.changes) == 1
        and change.is_fact
        and bool(change.new_words)
        and step.instruction.terms >= set(change.new_words)
    )


def _is_ordered(step: Comparison, place: Place) -> bool:
    """Whether a place holds what an order names: "add the Oslo row", "shorten the Costs section"."""
    orders = step.instruction.using(vocabulary.ADDING | vocabulary.REMOVING | vocabulary.REDUCING)
    words = {word.casefold() for change in place.changes[:20] for word in change.node.record.words[:400]}
    words |= {word.casefold() for change in place.changes[:20] for word in change.new_words}
    return not place.is_loose and any(not words.isdisjoint(clause.names or clause.objects) for clause in orders)


def _is_like_the_rest(change: Change) -> bool:
    """Whether new lines are one more entry among those that were there, and no heading or remark."""
    node = change.after
    assert node is not None
    if node.role in (Role.COMMENT, Role.HEADER, Role.IMPORT) or node.parent is None or _is_logic(change):
        return False
    if change.kind is Kind.ADDED and not change.whole:
        return False
    siblings = sum(unit.kind == node.unit.kind for unit in node.parent.unit.children)
    return change.kind is Kind.EDITED or siblings > 1 or node.role is Role.FIELD


def _is_told_to_conserve(step: Comparison, places: list[Place]) -> bool:
    """An order to sort or reformat was given, and all that the step has to show for it is a slip or two."""
    orders = step.instruction.using(vocabulary.FORMATTING | vocabulary.ARRANGING - {"move", "merge", "swap"})
    return bool(orders) and len(places) <= TUNING.slips and not any(place.is_writing for place in places)


def _places(changes: list[Change], rulings: Rulings) -> list[Place]:
    irregular = [change for change in changes if rulings[change].ground in _IRREGULAR]
    irregular = [c for c in irregular if c.old_words or c.new_words or rulings[c].ground is Ground.NONE or _is_logic(c)]
    groups: list[list[Change]] = []
    reach = 0
    shifts = [change for change in _bare_shifts(changes) if rulings[change].ground is Ground.NONE]
    for change in sorted((change for change in irregular if change not in shifts), key=_position):
        path, start, end = _position(change)
        if (
            groups
            and path == _position(groups[-1][-1])[0]
            and _is_beside(groups[-1][-1], change, start - reach, rulings)
        ):
            groups[-1].append(change)
            reach = max(reach, end)
        else:
            groups.append([change])
            reach = end
    groups += grouped(shifts, lambda change: change.site).values()
    return [
        Place(
            group,
            [c for c in group if rulings[c].ground is Ground.NONE],
            all(rulings[c].ground in _WEAK for c in group),
        )
        for group in groups
    ]


def _bare_shifts(changes: list[Change]) -> list[Change]:
    """The changes of indentation in units where no line came or went, so that an old statement is in another block."""
    shifts = [c for c in changes if c.is_indentation]
    others = (
        c
        for c in changes
        if shifts
        and not c.is_indentation
        and (c.fills_lines or c.is_remnant or c.kind is not Kind.EDITED or "\n" in c.old_text + c.new_text)
    )
    reworked = {change.node.record for change in others}
    return [change for change in shifts if change.node.record not in reworked]


def _position(change: Change) -> tuple[str, int, int]:
    """The lines of the result that a change covers; for one with no place there, those of the base."""
    doc, span = (change.place, change.new_span) if change.place else (change.doc, change.old_span)
    return doc.path, doc.line_of(span[0]), doc.line_of(span[1])


def _is_beside(one: Change, other: Change, lines: int, rulings: Rulings) -> bool:
    """In code, within a few lines. In data and prose, in one record, or one record in place of another."""
    if _is_logic(one):
        is_apart = one.node.record is not other.node.record and any(
            change.node.is_definition and (change.whole or lines > 1) for change in (one, other)
        )
        return lines <= TUNING.near and (not is_apart or {one.kind, other.kind} == {Kind.LOST, Kind.ADDED})
    if one.is_deletion and other.is_deletion and one.fills_lines and rulings[one].ground is not rulings[other].ground:
        return False
    if Kind.EDITED not in (one.kind, other.kind):
        return one.site is other.site or lines <= 1 + (one.doc.family == "prose")
    is_one_record = (one.after or one.node).record is (other.after or other.node).record
    return is_one_record and lines <= (one.doc.family == "prose")


def _is_lone_fact(place: Place, slips: list[Place]) -> bool:
    return place.unexplained == place.changes and _trades_facts(place) and sum(map(_trades_facts, slips)) < TUNING.slips


def _trades_facts(place: Place) -> bool:
    """One figure for another, true for false, or a negation that came or went. A version moves with any work."""
    changes = place.changes
    if any(change.kind is not Kind.EDITED for change in changes):
        return False
    if all(change.flips_logic or change.flips_sign or change.is_indentation for change in changes):
        return True
    old, new = [word for c in changes for word in c.old_words], [word for c in changes for word in c.new_words]
    is_denial = len(old + new) == 1 and (old + new)[0].casefold() in vocabulary.DENIALS
    if len(old) == 1 and not new and old[0][0].isdigit():
        return True
    are_figures = all(any(word[0].isdigit() for word in side) for side in (old, new))
    are_figures = are_figures or not any(map(vocabulary.NUMBER_WORDS.isdisjoint, (old, new)))
    return is_denial or (are_figures and len(old) == len(new))


def _vanished(step: Comparison, place: Place, places: list[Place], written: set[str]) -> list[Change]:
    """What went from a place and was not written again, if people would miss it."""
    losses = [change for change in place.unexplained if change.missing]
    units = [change for change in losses if change.kind is Kind.LOST and _is_missed(change)]
    if any(other.is_writing and not other.is_addition for other in places):
        units = [change for change in units if change.node.unit.kind != "paragraph"]
    units = [change for change in units if not _is_absorbed(change, written)]
    if features := [c for c in place.unexplained if c.kind is Kind.LOST and c.doc.is_feature(c.node.unit)]:
        return features
    if _is_overwritten(step, place, written) or _is_hollowed(place, losses):
        return losses
    if units:
        return losses if place.came < TUNING.rewritten * sum(len(change.missing) for change in units) else []
    went, came = sum(other.went for other in places), sum(other.came for other in places)
    is_gutted = (
        sum(len(change.missing) for change in losses) - place.came >= TUNING.gutted
        and place.came < TUNING.rewritten * place.went
    )
    return losses if is_gutted and came < TUNING.rewritten * went else []


def _is_missed(change: Change) -> bool:
    node = change.node
    if node.doc.family == "code" or node.parent is None:
        return node.stands_alone or (node.parent is None and change.whole)
    if node.doc.family == "data":
        is_entry = node.is_listed and not change.is_remnant and node.doc.format != "generic"
        return is_entry or (node.role is not Role.COMMENT and len(change.missing) >= 2 * TUNING.missed)
    is_part = node.stands_alone or node.unit.kind == "paragraph"
    return is_part and len(change.missing) >= TUNING.missed


def _is_absorbed(change: Change, written: set[str]) -> bool:
    words = {word for word in change.old_words if len(word) > 3}
    is_record = change.doc.family == "data" and change.node.is_listed
    return len(words & written) >= (1 if is_record else TUNING.absorbed) * len(words) > 0


def _is_overwritten(step: Comparison, place: Place, written: set[str]) -> bool:
    """What was to be added took the place of an unrelated unit, or a new entry that of a dated one."""
    lost = [c for c in place.unexplained if c.kind is Kind.LOST and c.whole and not _is_absorbed(c, written)]
    if any(c.node.unit.kind == "section" and re.search(_DATED, c.node.unit.name or "") for c in lost):
        return True
    added = [change for change in place.changes if change.kind is Kind.ADDED]
    is_entry = any(change.doc.family == "data" and _is_missed(change) and change.node.is_listed for change in lost)
    if len(added) != 1 or not any(change.role is not Role.COMMENT and not change.node.is_bound for change in lost):
        return is_entry and not added
    orders = step.instruction.orders if is_entry else step.instruction.using(vocabulary.ADDING)
    named = {term for clause in orders for term in clause.objects}
    is_replacing = any(clause.cuts for clause in orders)
    return not is_replacing and not named.isdisjoint(word.casefold() for word in added[0].new_words)


def _is_hollowed(place: Place, losses: list[Change]) -> bool:
    """Whether most of a function's body was deleted."""
    if not losses or losses[0].kind is not Kind.EDITED or not losses[0].node.is_definition:
        return False
    own = sum(is_word(token.value) for token in tokens(losses[0].doc, losses[0].node.unit.own_spans()))
    went = sum(len(change.missing) for change in losses if change.node is losses[0].node)
    return went >= max(TUNING.missed, TUNING.followed * own) and place.came < TUNING.rewritten * went
