"""Whether anything is left in an instruction that could have asked for a change which the gate cannot explain."""

from __future__ import annotations

from delegit.gate import vocabulary
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.instruction import Clause, terms_of

_CONSERVING = vocabulary.ARRANGING | vocabulary.FORMATTING | vocabulary.ADDING
_WORDS = 40  # of each change that are held against the instruction


def is_fulfilled(step: Comparison, rulings: Rulings) -> bool:
    """Each order only adds or rearranges, or is matched by work that the step did. So none can be about a fault."""
    done = [c for c in step.changes if rulings[c].is_proof or (rulings[c].ground is Ground.MENTIONED and c.fills_lines)]
    shown = {word.casefold() for change in done for word in change.old_words[:_WORDS] + change.new_words[:_WORDS]}
    shown |= {term for field in {change.field for change in done} if field for term in terms_of(field)}

    def is_met(clause: Clause) -> bool:
        if clause.verbs and clause.verbs <= _CONSERVING:
            return True
        if "convert" in clause.verbs and step.rearranged:
            return not clause.cuts
        return bool(clause.verbs) and not shown.isdisjoint(clause.terms)

    orders = [clause for clause in step.instruction.orders if clause.terms or clause.verbs]
    return bool(orders) and all(map(is_met, orders))
