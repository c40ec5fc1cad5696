"""What only two versions side by side can show to be the same, once a program has saved one as the other."""

from __future__ import annotations

import re

from delegit.formats.cutting import Content
from delegit.formats.limits import SAMPLE
from delegit.formats.model import Document


def reconcile(before: Document, after: Document) -> None:
    """Take out of both documents' content the differences that are only another way to write the same data."""
    if before.format != after.format or before.fallback or after.fallback:
        return
    if before.format == "csv" and not _date_shapes(after) <= _date_shapes(before):
        from delegit.formats.data.dates import respell_dates

        respell_dates(before, after)
    elif before.format == "toml" or (before.format == "yaml" and "&" in before.text + after.text):
        from delegit.formats.data.nesting import drop_restructured

        drop_restructured(before, after)
    elif before.format == "docx":
        _keep_shared_styles(before, after)


def _date_shapes(doc: Document) -> set[str]:
    nines = doc.text[:SAMPLE].translate(str.maketrans("012345678", "9" * 9))
    return set(re.findall(r"9++[-/.:]\w++[-/.:][\w:. ]*+|9:99\b", nines))


def _keep_shared_styles(*docs: Document) -> None:
    """A style is listed while a paragraph has it. That it came into use, or went out of it, shows in the paragraph."""
    shared = set.intersection(*({unit.name for unit in doc.root.children if unit.kind == "style"} for doc in docs))
    for doc in docs:
        content = Content(doc.content)
        lone = {unit for unit in doc.root.children if unit.kind == "style" and unit.name not in shared}
        for unit in lone:
            content.blank(unit.start, unit.end)
        doc.content, doc.root.children = content.build(), [unit for unit in doc.root.children if unit not in lone]
        doc.meanings = [meaning for meaning in doc.meanings if doc.content[meaning.start] != " "]
