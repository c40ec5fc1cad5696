"""INI, .env and .properties files: keys, in sections or not, whose values may run over several lines."""

from __future__ import annotations

import re

from delegit.formats.cutting import Content, Line, label, lines_of, place_comments
from delegit.formats.model import Parsed, Role, Span, Unit

_COMMENT = re.compile(r"\s*+([#;]++)")
_SECTION = re.compile(r"\s*+(\[++)([^\]]*+)(\]++)\s*+(?:[#;].*)?$")
_KEY = re.compile(r"\s*+(?:export +)?([^=:]++|(?=[=:]))([=:]?)\s*+")


def read(text: str) -> Parsed:
    content = Content(text)
    units: list[Unit] = []
    comments: list[Span] = []
    section, keys = None, units
    key, indent, continued = None, 0, False
    items: list[Unit] = []
    for line in lines_of(text):
        if line.blank:
            continued = False
            continue
        if not continued and (marker := _COMMENT.match(line.text)):
            content.blank(line.first, line.start + marker.end())
            comments.append((line.first, line.end))
            continue
        if key and (continued or line.indent > indent):
            items.append(Unit("item", Role.FIELD, line.first, line.end))
            key.end = line.end
        elif header := _SECTION.match(line.text):
            for bracket in 1, 3:
                content.blank(line.start + header.start(bracket), line.start + header.end(bracket))
            key, keys = None, []
            section = Unit("section", Role.GROUP, line.first, line.end, label(header[2]), keys)
            units.append(section)
        else:
            indent, items = line.indent, []
            key = Unit("key", Role.FIELD, line.first, line.end, _read_key(line, content), items)
            keys.append(key)
        if section:
            section.end = line.end
        continued = line.text.endswith("\\") and line.text[-2:-1] != "\\"
    return Parsed(place_comments(units, comments, text), content.build())


def _read_key(line: Line, content: Content) -> str | None:
    """Blank the sign after a key and the quotes around its value, and give its name."""
    match = _KEY.match(line.text)
    if not match:
        return None
    content.blank(line.start + match.start(2), line.start + match.end(2))
    value = line.after(match.end())
    written = value.text.rstrip()
    if len(written) > 1 and written[0] == written[-1] in "\"'":
        content.blank(value.start, value.start + 1)
        content.blank(value.end - 1, value.end)
    return label(match[1])
