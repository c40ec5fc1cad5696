"""What is left over when a file took another shape. Keys and wrappers come and go; records and their values do not."""

from __future__ import annotations

import re

from delegit.diff.changes import Change, line_around
from delegit.diff.slots import shape
from delegit.formats.model import Role
from delegit.gate.comparison import Comparison, grouped
from delegit.gate.grounds import Evidence, Found, Ground, Rulings
from delegit.gate.instruction import parts_of
from delegit.tuning import TUNING


def remnants(step: Comparison, rulings: Rulings) -> Found:
    """They are open, unless so much went that the new shape cannot account for it."""
    for changes in grouped((change for change in step.changes if change.is_reshaped), step.family).values():
        losses = {change for change in changes if change.is_deletion and change.role is not Role.COMMENT}
        went = sum(len(change.old_words) for change in losses)
        for change in changes:
            if went >= TUNING.gutted and change in losses:
                yield change, Evidence(Ground.UNCONSERVED, f"{went} words are in none of the results")
            else:
                yield change, Evidence(Ground.HINTED, "part of the new shape")


def is_wrong_value(change: Change) -> bool:
    """One word for another between the same neighbours, or a value that is nearly the one that it replaces."""
    old, new = change.old_words, change.new_words
    if not old or len(old) != len(new) or len(old) > 2 or _is_label(change):
        return False
    was, now = sorted(("".join(parts_of(words[0])) for words in (old, new)), key=len)
    if not change.is_fact and (was == now or set(parts_of(old[0])) & set(parts_of(new[0]))):
        return False
    is_alike = all(shape(a, words=True) == shape(b, words=True) for a, b in zip(old, new, strict=True))
    return is_alike and (change.is_tight or change.is_fact or change.is_respelling)


def is_cut(change: Change, results: str) -> bool:
    """Words went from between others that stayed together, or a value is nowhere to be found."""
    if not change.is_deletion or change.role is Role.IMPORT or change.node.unit.kind == "sheet":
        return False
    absent = [word for word in change.old_words if word.casefold() not in results]
    if _is_label(change) or change.role is Role.HEADER:
        return any(len(word) > 4 and word.isdigit() for word in absent) or (
            bool(absent) and _is_a_name(change, results)
        )
    has_value = any(
        len(word) > 2 and word[0].isdigit() and not _is_dropped_field(change, word, results) for word in absent
    )
    has_value = has_value and change.role is not Role.COMMENT
    is_running = len(change.old_words) > 1 and " " in change.old_text and change.role is not Role.COMMENT
    return has_value or (change.is_tight and (is_running or len(absent) > 1))


def _is_label(change: Change) -> bool:
    """A lone word that opens its line, or names a value, is the format's own."""
    lead, trail = line_around(change.doc.text, *change.old_span)
    is_word = len(change.old_words) == 1 and not change.is_fact
    is_opening = not lead.strip(" \t\"'") and change.doc.family != "prose"
    return (
        is_word
        and not (change.new_words and change.is_respelling)
        and (is_opening or trail.lstrip("\"' ").startswith(("=", ":", "(")))
    )


def _is_a_name(change: Change, results: str) -> bool:
    """Whether the words that open the lines around this one were all carried over, so that they are names."""
    text, start = change.doc.text, change.old_span[0]
    lines = text[:start].splitlines()[-4:-1] + text[start:].splitlines()[1:4]
    openings = {found[0].casefold() for line in lines if (found := re.search(r"\w+", line))}
    return (
        len(openings) > 4
        and change.role not in (Role.HEADER, Role.COMMENT)
        and all(word in results for word in openings)
    )


def _is_dropped_field(change: Change, word: str, results: str) -> bool:
    """Whether most values of the same form were left behind too."""
    alike = re.findall(rf"(?<![\w.]){re.sub(r'[0-9]', '[0-9]', re.escape(word))}(?![\w.])", change.doc.content)
    return sum(value not in results for value in alike[:50]) > max(TUNING.recurs, len(alike[:50]) / 2)
