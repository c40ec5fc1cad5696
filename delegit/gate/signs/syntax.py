"""The file parsed before, and no longer does."""

from __future__ import annotations

from collections.abc import Iterator

from delegit.diff.changes import Change
from delegit.diff.nodes import clip
from delegit.formats.code import python_names
from delegit.formats.model import Document, Role
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, base_of, error_if

_TEMPLATES = (".jinja", ".jinja2", ".j2", ".tmpl", ".tpl", ".erb", ".hbs", ".in")
_LAGGING = ("javascript", "make", "kotlin", "swift", "typescript", "tsx", "shell", "php", "c", "cpp", "csharp", "rust")


def broken(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """Some grammars lag behind their languages, so there an error needs unpaired brackets as a second witness."""
    doc, base = file.after, base_of(step, file)
    if doc is None or (at := _first_error(doc)) is None or (base and _first_error(base) is not None):
        return
    is_sure = doc.format not in _LAGGING or (_is_unbalanced(doc) and not (base and _is_unbalanced(base)))
    is_sure = is_sure and (base is not None or doc.format in ("python", "json"))
    is_sure = is_sure and not file.name.endswith(_TEMPLATES)
    line = clip(doc.text[doc.text.rfind("\n", 0, at) + 1 :][:200].partition("\n")[0], 60)
    marks = [c for c in step.by_path.get(file.name, ()) if not rulings[c].is_proof and _is_at(c, doc, at)]
    yield Sign("syntax", f"not valid {doc.format}: {line}", at, marks, severity=error_if(is_sure), is_symptom=True)


def _is_at(change: Change, doc: Document, at: int) -> bool:
    """Whether a change is the break itself: of marks alone, or on the broken line of a data file."""
    is_on_line = doc.family == "data" and change.place is doc and doc.line_of(change.new_span[0]) == doc.line_of(at)
    return (is_on_line and len(change.old_words) < 10) or not (change.old_words or change.new_words)


def _first_error(doc: Document) -> int | None:
    if doc.format == "python" and not doc.fallback:
        return python_names.syntax_error(doc)
    return doc.errors[0] if doc.errors else None


def _is_unbalanced(doc: Document) -> bool:
    quoted = [*doc.literals, *((unit.start, unit.end) for unit in doc.root.walk() if unit.role is Role.COMMENT)]

    def count(bracket: str) -> int:
        return doc.text.count(bracket) - sum(doc.text.count(bracket, *span) for span in quoted)

    return any(count(pair[0]) != count(pair[1]) for pair in ("()", "[]", "{}"))
