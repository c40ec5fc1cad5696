"""Signs of damage. Each counts only where the base did not have it and the instruction did not ask for it."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs import (
    characters,
    comments,
    figures,
    leaks,
    limits,
    names,
    omissions,
    repeats,
    syntax,
    tests,
    unfinished,
)
from delegit.gate.signs.sign import Inspection, Sign

FOR_ANY_FILE: tuple[Inspection, ...] = (limits.protected, limits.out_of_scope, limits.unchecked)
FOR_GUARDED_FILES: tuple[Inspection, ...] = (limits.mode, limits.append_only, limits.opaque)
FOR_TEXT: tuple[Inspection, ...] = (
    characters.encoding,
    characters.garbled,
    characters.line_ends,
    characters.escaped_newlines,
    omissions.cut_off,
    omissions.placeholders,
    leaks.leaked,
    repeats.duplicated,
    characters.quotes_and_escapes,
    syntax.broken,
    characters.masks,
    comments.stripped,
    names.undefined,
    tests.weakened,
    figures.miscopied,
    unfinished.rate_not_applied,
    unfinished.rename_not_finished,
)
"""In the order in which they lay claim to changes, so that one fault is one finding."""


def inspect(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    inspections = FOR_ANY_FILE + FOR_GUARDED_FILES * (file.examined != "exempt") + FOR_TEXT * (file.after is not None)
    for inspection in inspections:
        yield from inspection(step, file, rulings)
