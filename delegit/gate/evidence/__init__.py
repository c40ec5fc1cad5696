"""Gather the evidence on each change. Each stage sees the rulings of those before it, and changes nothing."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain

from delegit.gate.comparison import Comparison
from delegit.gate.evidence import (
    consequences,
    conservation,
    conversions,
    filters,
    formulas,
    listings,
    mentions,
    patterns,
    removals,
    strays,
    upkeep,
    wording,
)
from delegit.gate.grounds import Found, Rulings, decide

Rule = Callable[[Comparison, Rulings], Found]

STAGES: tuple[tuple[Rule, ...], ...] = (
    (conservation.layout, conservation.moves, conservation.frames, formulas.counters, formulas.stripped_numbers),
    (formulas.formulas, conversions.remnants, filters.filters, filters.duplicates),
    (mentions.dictated, mentions.mapped, removals.templates),
    (patterns.patterns,),
    (mentions.edits, mentions.additions, removals.removals, removals.landmarks, listings.listings, wording.conserved),
    (consequences.imports, upkeep.upkeep, upkeep.totals, consequences.still_used),
    (listings.miscopied, listings.unrecorded),
    (consequences.related, consequences.shared_words, consequences.whole_kinds),
    (strays.strays, strays.shifted_lines, strays.unasked_columns),
)


def weigh(step: Comparison, stages: tuple[tuple[Rule, ...], ...] = STAGES) -> Rulings:
    rulings = decide(step.changes, ())
    for rules in stages:
        rulings = decide(step.changes, chain(rulings.items(), *(rule(step, rulings) for rule in rules)))
    return rulings
