"""YAML. In a file of several documents, each is a record."""

from __future__ import annotations

import re

from tree_sitter import Node

from delegit.formats.code.parsing import span
from delegit.formats.cutting import trim
from delegit.formats.data.scalars import block_value, folded
from delegit.formats.data.tree import element_unit, string_content, unescape
from delegit.formats.data.walker import Walker
from delegit.formats.marks import spaced
from delegit.formats.model import FILLER, Parsed, Unreadable
from delegit.formats.numbers import as_spelt

_MAX_LINES = 32_767  # the grammar counts lines in 16 bits
_TEMPLATE = r"\{%|(?<!\$)\{\{|<%"


def read(text: str) -> Parsed:
    if text.count("\n") >= _MAX_LINES:
        raise Unreadable(f"YAML of more than {_MAX_LINES:,} lines")
    walker = _Yaml(text)
    try:
        root = walker.tree(text)
    except Unreadable as failure:
        if failure.error_at is not None and re.search(_TEMPLATE, text):
            raise Unreadable("a template, not plain YAML") from None
        raise
    documents = [(span(node)[0], walker.visit(node)) for node in root.children]
    filled = [(start, value) for start, value in documents if value.units]
    if len(filled) == 1:
        return walker.finish(filled[0][1].units)
    return walker.finish([element_unit(True, start, value.end, value.units) for start, value in filled])


class _Yaml(Walker):
    grammar = "yaml"
    pairs = ("block_mapping_pair", "flow_pair")
    objects = ("block_mapping", "flow_mapping")
    arrays = ("block_sequence", "flow_sequence")
    scalars = ("plain_scalar", "double_quote_scalar", "single_quote_scalar", "block_scalar")
    wrappers = ("flow_node", "block_node")
    opaque = ("alias", "anchor")

    def scalar(self, node: Node, is_key: bool) -> int:
        start, end = trim(self.text, *span(node)) if node.type == "block_scalar" else span(node)
        written = self.text[start:end]
        if node.type == "block_scalar":
            self._block(node, start, end)
        elif node.type == "double_quote_scalar":
            self.string(start, end, unescape(folded(written[1:-1], escapes=True)), is_key)
        elif node.type == "single_quote_scalar":
            self.string(start, end, folded(written[1:-1]).replace("''", "'" + FILLER), is_key)
        elif not is_key and not self.typed(start, end):
            self.content.put(start, end, shown := spaced(folded(written)))
            self.meanings += as_spelt(shown, start)
        return end

    def _block(self, node: Node, start: int, end: int) -> None:
        header, _, body = self.text[start:end].partition("\n")
        indicator = header.split()[0]
        if "#" in header:
            self.comments.append(trim(self.text, start + header.index("#"), start + len(header)))
        stated = None
        if (steps := indicator.strip("|>+-")).isdecimal() and node.parent and (entry := node.parent.parent):
            stated = span(entry)[0] - self.text.rfind("\n", 0, span(entry)[0]) - 1 + int(steps)
        value = block_value(body, folds=indicator[0] == ">", stated=stated)
        last_break = "\n" if body and "-" not in indicator else ""
        shown = string_content(value + last_break)
        remark = header[len(indicator) :].replace("#", " ", 1)
        self.content.put(start, end, f"{shown[0].ljust(len(indicator))}{remark} {shown[1:]}")
        self.meanings += as_spelt(shown, start + len(header))
