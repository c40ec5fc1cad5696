"""Say why each change happened. The rules are tried in the order listed here, and the first that fits wins."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from delegit.gate.changes import Change
from delegit.gate.explain import (
    carried,
    consequential,
    declared,
    filters,
    open_ended,
    quantities,
    removals,
    requested,
    systematic,
)
from delegit.gate.report import Reason
from delegit.gate.step import Step

Rule = Callable[[Step], Iterable[tuple[Change, str]]]
"""Gives the changes that it explains, each with a few words on why. It may also set a change's `objection`."""

RULES: tuple[tuple[Reason, Rule], ...] = (
    ("consequential", consequential.layout),
    ("carried", carried.passages),
    ("carried", carried.converted),
    ("consequential", consequential.frames),
    ("systematic", systematic.columns),
    ("systematic", filters.filtered),
    ("systematic", quantities.dates_and_times),
    ("systematic", quantities.arithmetic),
    ("systematic", quantities.renumbering),
    ("requested", requested.values),
    ("requested", requested.figures),
    ("systematic", systematic.letter_case),
    ("systematic", systematic.substitutions),
    ("requested", removals.duplicates),
    ("requested", removals.named),
    ("requested", removals.headings),
    ("requested", removals.kept),
    ("requested", removals.described),
    ("requested", requested.additions),
    ("requested", requested.moves),
    ("requested", requested.corrections),
    ("requested", requested.edits_to_named),
    ("consequential", consequential.imports),
    ("consequential", consequential.link_labels),
    ("consequential", consequential.references),
    ("consequential", consequential.obsolete_tests),
    ("consequential", consequential.orphans),
    ("consequential", consequential.unused_files),
    ("consequential", consequential.linked_records),
    ("consequential", consequential.comments_nearby),
    ("open-ended", open_ended.room_to_edit),
    ("declared", declared.allowed),
)


def explain(step: Step) -> None:
    """Give each change that has one its reason. A systematic rule that covers data or prose bears out a lone order."""
    request = step.request
    lone = request.orders[0] if request.is_terse and len(request.orders) == 1 and request.is_narrow else None
    for reason, rule in RULES:
        for change, why in rule(step):
            if change.reason is None:
                change.reason, change.why = reason, why
                if lone and reason == "systematic" and change.doc.family != "code":
                    lone.is_precise = True
