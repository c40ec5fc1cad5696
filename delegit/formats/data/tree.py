"""Units and escapes common to JSON, YAML and TOML, so that the same data reads the same in each."""

from __future__ import annotations

import re
from collections.abc import Sequence

from delegit.formats.cutting import label
from delegit.formats.marks import LAST_BREAK, TEXT, spaced
from delegit.formats.model import FILLER, Role, Unit

_NAMING_KEYS = ("name", "title", "id", "key", "label", "slug", "uid", "uuid", "path", "url")
_TYPED_WORDS = frozenset(("", "~", "true", "false", "null", "yes", "no", "on", "off"))
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9][\d_]*+)(?:\.\d*+)?(?:[eE][-+]?\d++)?|\.\d++|0[xob][\da-fA-F_]++)")
_ESCAPE = (
    r"(?s)\\(?:u([dD][89abAB][\da-fA-F]{2})\\u([dD][c-fC-F][\da-fA-F]{2})"
    r"|(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|x[\da-fA-F]{2})|.)"
)


def key_unit(name: str, start: int, end: int, children: Sequence[Unit] = ()) -> Unit:
    role = Role.GROUP if children and any(child.role is Role.RECORD for child in children) else Role.FIELD
    return Unit("key", role, start, end, name, children)


def element_unit(is_object: bool, start: int, end: int, children: Sequence[Unit] = ()) -> Unit:
    """One element of an array."""
    if is_object:
        return Unit("record", Role.RECORD, start, end, None, children)
    return Unit("item", Role.FIELD, start, end, None, children)


def name_records(units: Sequence[Unit], content: str) -> None:
    """Name each record by its own name, title or id, else by that of an object within it, such as `properties`."""
    for unit in units:
        if unit.children:
            if unit.kind == "record":
                inner = [key for child in unit.children if child.kind == "key" for key in child.children[:20]]
                unit.name = _name(unit.children, content) or _name(inner, content)
            name_records(unit.children, content)


def _name(keys: Sequence[Unit], content: str) -> str | None:
    plain = {key.name.lower(): key for key in keys if key.kind == "key" and key.name and not key.children}
    key = next((plain[name] for name in _NAMING_KEYS if name in plain), None)
    key = key or next((key for name, key in plain.items() if name.endswith(("_id", "_name"))), None)
    if key is None:
        return None
    return label((label(content[key.start : key.end]) or "").removeprefix(key.name or ""))


def string_content(value: str) -> str:
    """The content of a decoded string and of the quote or indicator before it, which is one character.

    That character marks a string which would otherwise read as a number, a boolean or nothing. It also stands for a
    last line break, since a block scalar's lies outside its unit.
    """
    bare = value.rstrip(FILLER)
    if bare.endswith("\n"):
        return LAST_BREAK + spaced(bare[:-1]).ljust(len(value))
    bare = bare.lstrip(FILLER)
    is_typed = (len(bare) < 6 and bare.lower() in _TYPED_WORDS and bare not in ("NO", "ON")) or _NUMBER.fullmatch(bare)
    return (TEXT if is_typed else " ") + spaced(value)


def unescape(written: str) -> str:
    """Decode backslash escapes, keeping the length."""
    return re.sub(_ESCAPE, _decoded, written) if "\\" in written else written


def _decoded(match: re.Match[str]) -> str:
    if match[1]:
        char = chr(0x10000 + (int(match[1], 16) - 0xD800 << 10) + int(match[2], 16) - 0xDC00)
    elif match[3]:
        code = int(match[3][1:], 16)
        char = "\ufffd" if code == 0 or 0xD800 <= code <= 0xDFFF else chr(code)
    else:
        char = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "b": "\b", "_": "\xa0"}.get(match[0][1], match[0][1])
    return char.ljust(len(match[0]), FILLER)
