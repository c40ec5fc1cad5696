"""A figure that the instruction gives was copied wrongly."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Ground, Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign
from delegit.gate.vocabulary import ADDING

_FIGURE = r"(?<![\w.#])(?:\d{4}[-/]\d\d[-/]\d\d|\d+(?:\.\d+)?)(?![^\W\d]{3}|\w*\d|\.\d)"
_DIGITS = 3  # a shorter figure is too like any other
_ASKED = (Ground.MENTIONED, Ground.RULE)
_LOOKED_AT = 20  # additions


def miscopied(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Asked to add an entry with 12.43, the step added one with 12.33, and 12.43 nowhere. So too with a date."""
    clauses, doc = step.instruction.using(ADDING), file.after
    added = [c for c in step.by_path.get(file.name, ()) if c.is_insertion and rulings[c].ground in _ASKED]
    if doc is None or doc.family == "code" or not clauses or not 0 < len(added) <= _LOOKED_AT:
        return
    written = " ".join(change.new_text for change in step.changes[: 10 * _LOOKED_AT])
    stated = {figure for clause in clauses for figure in re.findall(_FIGURE, clause.text) if len(figure) >= _DIGITS}
    base = file.before.text if file.before else ""
    absent = sorted(figure for figure in stated if figure not in written and figure not in base)
    for change in added if absent else ():
        for found in re.compile(_FIGURE).finditer(doc.text, *change.new_span):
            if found[0] not in step.instruction.text and (
                meant := next((f for f in absent if _is_slip_for(found[0], f)), None)
            ):
                message = f"{change.label}: {found[0]} was written, and the instruction says {meant}"
                yield Sign("altered", message, found.start(), patches=(), unit=change.label)
                return


def _is_slip_for(written: str, meant: str) -> bool:
    """One digit is wrong, or two have changed places."""
    if len(written) != len(meant):
        return False
    wrong = [(a, b) for a, b in zip(written, meant, strict=True) if a != b and (a.isdigit() or b.isdigit())]
    return len(wrong) == 1 or (len(wrong) == 2 and wrong[0] == wrong[1][::-1])
