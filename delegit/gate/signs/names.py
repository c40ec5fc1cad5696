"""A name is used, and nothing defines it."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator

from delegit.diff.changes import Change, Kind
from delegit.diff.nodes import Node, is_in_literal
from delegit.formats.code import python_names
from delegit.formats.model import Document, Role
from delegit.gate.comparison import Comparison
from delegit.gate.grounds import Rulings
from delegit.gate.reading import Touched
from delegit.gate.signs.sign import Sign, error_if
from delegit.gate.vocabulary import SCRIPT_GLOBALS

_IMPORTING = ("javascript", "typescript", "tsx", "go")  # where nothing but an import brings a name in
_INHERITS = r"\b(?:extends|implements|partial)\b|class \w+\s*:"
_DECLARES = r"\b(?:function|const|let|var|class|def|fn|func|fun|as)\W+$"


def undefined(step: Comparison, file: Touched, rulings: Rulings) -> Iterator[Sign]:
    """A name is still used after its definition or its import went; in Python, also one that never had any.

    Where the instruction asked for that very definition to go, the use that is left is only a warning.
    """
    doc = file.after
    if doc is None or doc.family != "code" or doc.errors:
        return
    causes = _lost_definitions(step, file)
    uses = python_names.newly_undefined(file.before, doc) if doc.format == "python" else {}
    find = _use_of_method if doc.format == "python" else _use
    uses |= {name: at for name, cause in causes.items() if (at := find(doc, name, cause.node)) is not None}
    removed = {term for clause in step.instruction.orders if clause.cuts for term in clause.objects}
    for name, at in uses.items():
        if (cause := causes.get(name)) is None:
            severity = error_if(name.casefold() not in removed)
            yield Sign(
                "undefined", f"{name} is used and never defined", at, unit=name, severity=severity, is_symptom=True
            )
        elif rulings[cause].is_fault and cause.kind is Kind.LOST:
            message = f"{cause.label}: gone (still used on line {doc.line_of(at)})"
            yield Sign("lost", message, changes=[cause], unit=cause.label)
        else:
            claimed = [] if cause.kind is Kind.LOST and name.casefold() in removed else [cause]
            message = f"{name} is still used, and its {'import' if cause.role is Role.IMPORT else 'definition'} is gone"
            yield Sign("undefined", message, at, claimed, unit=name, severity=error_if(claimed), is_symptom=True)


def _lost_definitions(step: Comparison, file: Touched) -> dict[str, Change]:
    """The names that the file defined or imported and no longer does, each with the change that took it."""
    causes: dict[str, Change] = {}
    for change in step.by_path.get(file.name, ()):
        node = change.before
        if node is None or node.doc.path != file.name:
            continue
        if node.role is Role.IMPORT:
            bound = re.findall(r"\w+", re.sub(r"from\s+['\"].*", "", node.text))
            causes |= {word: change for word in change.old_words if word in bound and not keyword.iskeyword(word)}
        elif node.is_definition and node.unit.name and (change.kind is Kind.LOST or _renames(change)):
            causes[node.unit.name] = change
    return causes


def _renames(change: Change) -> bool:
    name = change.node.unit.name
    return change.after is not None and change.after.unit.name != name and name in change.old_words


def _use_of_method(doc: Document, name: str, was: Node) -> int | None:
    """A method of a Python class without bases can come from nowhere else."""
    owner = re.escape(was.parent.unit.name or "") if was.parent and was.unit.kind == "method" else None
    if owner is None or not re.search(rf"class {owner}\s*(?:\(\s*(?:object)?\))?:", doc.text):
        return None
    name = re.escape(name)
    found = re.search(rf"\bself\.{name}\(", doc.text)
    return found.start() if found and not re.search(rf"\bdef {name}\b|\b{name} *[=:]", doc.text) else None


def _use(doc: Document, name: str, was: Node) -> int | None:
    """Where a name is used, if every place that has it is a use: none declares, imports or receives it."""
    is_test = re.search(r"(?i)test|spec", doc.path) is not None  # whose runner may provide names
    is_import = was.role is Role.IMPORT and doc.format in _IMPORTING and not is_test
    is_private = was.unit.kind == "method" and doc.format in ("java", "csharp") and not re.search(_INHERITS, doc.text)
    if (
        not name.isidentifier()
        or name in SCRIPT_GLOBALS
        or not (is_import or is_private or was.unit.kind in ("function", "variable", "class"))
    ):
        return None
    root, first = Node(doc, doc.root), None
    for found in re.finditer(rf"(?<![\w.$-]){name}(?![\w-])", doc.text) if name in doc.text else ():
        at, holder = found.start(), root.at(found.start())
        if holder.role is Role.IMPORT and doc.format == "go":  # whose imports are strings
            return None
        if holder.role is Role.COMMENT or (is_in_literal(doc, at) and not doc.text.endswith("$(", 0, at)):
            continue
        lead, trail = doc.text[max(0, at - 12) : at], doc.text[found.end() : found.end() + 1]
        is_command = doc.format == "shell" and trail != "=" and re.search(r"[\n;|&(`]\s*$", lead)
        is_use = is_command or trail in ("(", ".", "[") or re.search(r"(?:<|=\{|[=*+/>-] |return |\$\()$", lead)
        if holder.role is Role.IMPORT or holder.unit.name == name or re.search(_DECLARES, lead) or not is_use:
            return None
        first = at if first is None else first
    return first
