"""Arrange a flat list of code units into a tree, with each comment beside the code that it describes."""

from __future__ import annotations

from delegit.formats.model import Role, Unit, Unreadable

MAX_DEPTH = 100
CLASS_KINDS = frozenset(("class", "struct", "interface", "impl", "enum"))


def too_deep() -> Unreadable:
    return Unreadable(f"nested more than {MAX_DEPTH} deep")


def nest(text: str, units: list[Unit]) -> list[Unit]:
    """The outermost units, each holding those that start inside it. Of two equal spans, the first is outside."""
    units.sort(key=lambda unit: (unit.start, -unit.end))
    root = Unit("file", Role.GROUP, 0, len(text))
    open_units: list[tuple[Unit, list[Unit]]] = [(root, [])]

    def close() -> None:
        unit, children = open_units.pop()
        if children:
            unit.children = _with_comments(text, children)

    for unit in units:
        while len(open_units) > 1 and open_units[-1][0].end <= unit.start:
            close()
        parent, siblings = open_units[-1]
        unit.end = min(unit.end, parent.end)
        if unit.start >= unit.end or _is_own_text(unit, parent):
            continue
        owner = open_units[-2][0] if parent.kind == "statement" and parent.end == unit.end else parent  # `private def`
        if unit.kind == "function" and owner.kind in CLASS_KINDS:
            unit.kind = "method"
        siblings.append(unit)
        open_units.append((unit, []))
        if len(open_units) > MAX_DEPTH:
            raise too_deep()
    while open_units:
        close()
    return list(root.children)


def _is_own_text(unit: Unit, parent: Unit) -> bool:
    """An import inside a function is one of its statements, and the call in `x = require("x")` is no second import."""
    in_import = parent.role is Role.IMPORT and parent.name is not None
    return unit.role is Role.IMPORT and (in_import or parent.kind in ("function", "method", "test"))


def _with_comments(text: str, siblings: list[Unit]) -> list[Unit]:
    """Join runs of comment lines, and move comments into the definition below them or the unit before them."""
    result = [siblings[0]]
    for unit in siblings[1:]:
        last = result[-1]
        if "comment" in (unit.kind, last.kind):
            gap = text[last.end : unit.start]
            if unit.kind == "comment" and last.role is not Role.COMMENT and not gap.strip(" \t,"):
                if last.children and last.children[-1].kind == "comment" and last.children[-1].end == last.end:
                    last.children[-1].end = unit.end
                else:
                    last.children = [*last.children, unit]
                last.end = unit.end
                continue
            if last.kind == "comment" and gap.strip(" \t") == "\n" and _starts_line(text, last.start):
                if unit.kind == "comment":
                    last.end = unit.end
                    continue
                if unit.name is not None and unit.role is not Role.IMPORT:
                    unit.children, unit.start = [result.pop(), *unit.children], last.start
        result.append(unit)
    return result


def _starts_line(text: str, offset: int) -> bool:
    while offset and text[offset - 1] in " \t":
        offset -= 1
    return not offset or text[offset - 1] == "\n"
