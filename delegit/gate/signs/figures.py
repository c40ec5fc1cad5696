"""A figure that the instruction gives was copied wrongly."""

from __future__ import annotations

import re
from collections.abc import Iterator

from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign
from delegit.gate.step import Step
from delegit.gate.vocabulary import Action

_DIGITS = 3  # a shorter figure is too like any other
_LOOKED_AT = 20  # additions


def miscopied(step: Step, file: Touched) -> Iterator[Sign]:
    """Asked to add an entry with 12.43, the step added one with 12.33, and 12.43 nowhere."""
    request, doc = step.request, file.after
    added = [
        change for change in step.by_path.get(file.name, ()) if change.is_insertion and change.reason == "requested"
    ]
    if doc is None or not request.is_terse or request.actions != {Action.ADD} or not 0 < len(added) <= _LOOKED_AT:
        return
    clauses = request.asking(Action.ADD)
    written = " ".join(change.new_text for change in step.changes[: 10 * _LOOKED_AT])
    stated = {
        figure for clause in clauses for figure in re.findall(r"(?<![\w.#])\d+(?:\.\d+)?(?![\w.]*\w)", clause.text)
    }
    mentioned = {term for clause in clauses for term in clause.anchor.terms}
    absent = sorted(
        f for f in stated - mentioned if len(f) >= _DIGITS and f not in written and f.rstrip("0") not in written
    )
    for change in added if absent else ():
        for token in change.new:
            text = doc.text[token.start : token.end]
            if text not in request.text and (meant := next((f for f in absent if _is_slip_for(text, f)), None)):
                yield Sign(
                    "altered",
                    f"{change.label}: {text} was written, and the instruction says {meant}",
                    token.start,
                    patches=(),
                    unit=change.label,
                )
                return


def _is_slip_for(written: str, meant: str) -> bool:
    """One digit is wrong, or two have changed places."""
    if len(written) != len(meant) or not written[0].isdigit():
        return False
    wrong = sum(a != b for a, b in zip(written, meant, strict=True))
    return wrong == 1 or (wrong == 2 and sorted(written) == sorted(meant))
