"""TOML. A [table] is a section, and a [[table]] is a record that holds the sub-tables below it."""

from __future__ import annotations

import re

from tree_sitter import Node

from delegit.formats.code.parsing import span
from delegit.formats.data.tree import unescape
from delegit.formats.data.walker import Walker
from delegit.formats.limits import check_depth
from delegit.formats.model import FILLER, Parsed, Role, Unit


def read(text: str) -> Parsed:
    walker = _Toml(text)
    units: list[Unit] = []
    records: list[tuple[str, Unit, list[Unit]]] = []  # those still open, outermost first
    unnamed: list[tuple[Unit, str]] = []
    # The grammar lacks the rule that spaces may follow the backslash that ends a line.
    source = re.sub(r"\\\\|\\([ \t]+)(?=\n)", lambda m: f"{m[1]}\\" if m[1] else m[0], text)
    for node in walker.tree(source).children:
        value = walker.visit(node)
        if node.type not in ("table", "table_array_element"):
            units += value.units
            continue
        name, children = walker.name(node.children[1]), list(value.units)
        while records and not name.startswith(records[-1][0] + "."):
            records.pop()
        check_depth(len(records))
        for _, record, _ in records:
            record.end = value.end
        unit = Unit("section", Role.GROUP, span(node)[0], value.end, name, children)
        (records[-1][2] if records else units).append(unit)
        if node.type == "table_array_element":
            unit.kind, unit.role = "record", Role.RECORD
            records.append((name, unit, children))
            unnamed.append((unit, name))
    parsed = walker.finish(units)
    for unit, name in unnamed:
        unit.name = unit.name or name
    return parsed


class _Toml(Walker):
    grammar = "toml"
    pairs = ("pair",)
    objects = ("inline_table",)
    arrays = ("array",)
    scalars = ("string", "quoted_key", "integer", "float", "offset_date_time", "local_date_time")

    def scalar(self, node: Node, is_key: bool) -> int:
        start, end = span(node)
        written = self.text[start:end]
        if written[0] not in "\"'":
            self.typed(start, end)
            return end
        value = written[1:-1]
        if written[:3] in ('"""', "'''"):
            value = written[3:-3].removeprefix("\n").rjust(len(written) - 4, FILLER)
        if written[0] == '"':
            value = unescape(re.sub(r"(\\[ \t]*\n\s*)|\\.", lambda m: FILLER * len(m[1]) if m[1] else m[0], value))
        self.string(start, end, value, is_key or node.type == "quoted_key")
        return end
