"""Tell a file's format from its name, or else from how its text begins."""

from __future__ import annotations

import re
from functools import cache

from delegit.formats.catalog import GENERIC, OTHER_CODE, Format, formats
from delegit.formats.limits import SAMPLE

_GENERIC_CODE = GENERIC._replace(family="code", files=OTHER_CODE)


def by_name(path: str) -> Format | None:
    """A whole name tells more than an extension, and that more than a prefix: `Dockerfile.md` is Markdown."""
    name = path.rpartition("/")[2].lower()
    exact, wild = _index()
    stem, dot, extension = name.rpartition(".")
    matches = [(entry, end) for start, end, entry in wild if name.startswith(start) and name.endswith(end)]
    found = exact.get(name) if name[:1] != "." or name.count(".") > 1 else None
    found = found or next((entry for entry, end in matches if end), None) or exact.get(dot + extension)
    if not found and stem and extension in ("example", "sample", "dist", "default", "bak", "orig"):
        return by_name(stem)
    return found or next((entry for entry, _ in matches), None)


def by_content(text: str) -> Format:
    from delegit.formats.data import table
    from delegit.formats.prose import plain

    known, sample = formats(), text[:SAMPLE]
    if shebang := re.match(r"#! ?\S*/(?:env +(?:-\S+ +)*)?([A-Za-z-]+)", sample[:200]):
        return next((entry for entry in known.values() if shebang[1] in entry.interpreters), _GENERIC_CODE)
    for entry in known.values():
        if entry.sniff and re.match(entry.sniff, sample[:4000], re.MULTILINE):
            return entry
    if table.looks_like(sample):
        return known["csv"]
    return known["text"] if plain.looks_like(sample) else GENERIC


@cache
def _index() -> tuple[dict[str, Format], list[tuple[str, str, Format]]]:
    names = {name: entry for entry in (_GENERIC_CODE, *formats().values()) for name in entry.files.split()}
    return names, [(*name.partition("*")[::2], entry) for name, entry in names.items() if "*" in name]
