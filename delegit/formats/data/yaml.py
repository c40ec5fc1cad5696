"""YAML. In a file of several documents, each is a record."""

from __future__ import annotations

import re

from tree_sitter import Node

from delegit.formats.code.parsing import span
from delegit.formats.cutting import trim
from delegit.formats.data.tree import element_unit
from delegit.formats.data.walker import Walker
from delegit.formats.model import Parsed, Unreadable

_MAX_LINES = 32_767  # the grammar counts lines in 16 bits
_TEMPLATE = r"\{%|(?<!\$)\{\{|<%"


def read(text: str) -> Parsed:
    if text.count("\n") >= _MAX_LINES:
        raise Unreadable(f"YAML of more than {_MAX_LINES:,} lines")
    walker = _Yaml(text)
    try:
        root = walker.tree()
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
    strings = ("double_quote_scalar", "single_quote_scalar", "block_scalar", "alias", "anchor")

    def string(self, node: Node) -> int:
        start, end = span(node)
        if self.text[start] in "\"'":
            return super().string(node)
        if indicator := re.compile(r"[|>][-+\d]{0,2}").match(self.text, start, end):
            self.content.blank(*indicator.span())
        return trim(self.text, start, end)[1]
