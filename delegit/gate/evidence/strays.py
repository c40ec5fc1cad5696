"""What no evidence accounts for is open where it is part of the work, and a fault where it stands apart from it."""

from __future__ import annotations

import re

from delegit.formats.model import Role
from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.evidence.clues import is_record_named, is_stray, is_traded
from delegit.gate.evidence.mentions import names_field
from delegit.gate.evidence.places import Form, Place, is_logic
from delegit.gate.evidence.suspects import Survey, Suspect
from delegit.gate.evidence.vanished import Totals, vanished
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.tuning import TUNING

_CONSERVING = vocabulary.FORMATTING | vocabulary.ARRANGING - {"move", "merge", "swap", "split", "combine"}


def strays(step: Comparison, rulings: Rulings) -> Found:
    written = {word for change in step.changes for word in change.fresh}
    survey = Survey(step, rulings)
    yield from _instead_of_arranging(survey)
    yield from _beside_named_work(survey)
    for scene in survey.scenes:
        totals = Totals.of(scene.places)
        lost = {change for place in scene.places for change in vanished(step, place, totals, written)}
        yield from ((change, Evidence(Ground.VANISHED)) for change in lost)
        is_beside_loss = bool(lost) and len(scene.places) <= TUNING.slips
        for suspect in scene.suspects():
            is_plain = is_beside_loss and _is_bare_fact(suspect.place) and not is_record_named(suspect)
            is_plain = is_plain or _is_bare_trade(suspect)
            if lost.isdisjoint(suspect.changes) and (is_plain or is_stray(suspect)):
                yield from ((change, Evidence(Ground.STRAY)) for change in suspect.changes)


def _instead_of_arranging(survey: Survey) -> Found:
    """An order to sort or reformat was given, and all that the step changed is a slip or two."""
    places = [place for scene in survey.scenes for place in scene.places]
    is_slight = all(place.is_loose and (place.is_slip or place.is_deletion) for place in places)
    is_all = sum(len(place.changes) for place in places) == survey.worded and len(places) <= TUNING.slips
    if is_slight and is_all and not survey.step.rearranged and survey.step.instruction.using(_CONSERVING):
        changes = (change for place in places for change in place.changes if change.node.parent)
        yield from ((change, Evidence(Ground.STRAY)) for change in changes if not change.is_reshaped)


def _beside_named_work(survey: Survey) -> Found:
    """A small step did what was named. Its other changes are lost lines or facts, and nothing explains them."""
    places = [place for scene in survey.scenes for place in scene.places]
    rest = [place for place in places if any(survey.rulings[c].ground is not Ground.MENTIONED for c in place.changes)]
    has_work = len(places) > len(rest) or survey.grounds[Ground.DICTATED] > 0
    is_small = len(places) <= TUNING.slips and not survey.grounds[Ground.RULE]
    if has_work and is_small and all(_is_bare_fact(place) or _is_bare_loss(place) for place in rest):
        yield from ((change, Evidence(Ground.STRAY)) for place in rest for change in place.changes)


def _is_bare_trade(suspect: Suspect) -> bool:
    """In a file that was worked by rule, all that happened to its facts is that two changed places."""
    place, scene = suspect.place, suspect.scene
    is_bare = place.trades_facts and place.is_loose and not is_logic(suspect.first)
    is_trade = is_bare and scene.is_mechanical and scene.forms[Form.FACT] <= 2 and is_traded(suspect)
    return is_trade and not any(re.search(vocabulary.SWAPPING, c.text) for c in scene.survey.step.instruction.orders)


def _is_bare_fact(place: Place) -> bool:
    return place.trades_facts and place.unexplained == place.changes


def _is_bare_loss(place: Place) -> bool:
    is_content = not is_logic(place.changes[0]) and place.changes[0].role is not Role.COMMENT
    return is_content and place.is_deletion and place.unexplained == place.changes


def shifted_lines(step: Comparison, rulings: Rulings) -> Found:
    """Beside other work, an old statement is in another block, and no line that opens a block came or went."""
    shifts = (change for change in step.changes if change.is_indentation and change.doc.family == "code")
    for path, changes in grouped(shifts, lambda change: change.doc.path).items():
        file = step.file_at(path)
        went, came = ({line.text.strip() for line in lines} for lines in (step.lost_lines(file), step.new_lines(file)))
        if len(went & came) == 1 and went ^ came and not any(re.search(r"[:(\[{,]$", line) for line in went | came):
            yield from ((change, Evidence(Ground.UNCONSERVED)) for change in changes)


def unasked_columns(step: Comparison, rulings: Rulings) -> Found:
    """A column was rewritten throughout, beside work that the instruction does name."""
    cells = (change for change in step.changes if change.column and change.old_words and not change.crosses_formats)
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
