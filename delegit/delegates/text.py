"""Change a file's text and leave the rest of its bytes, its encoding and its line ends as they were. Pure."""

from __future__ import annotations

import re

from delegit.delegates.reply import BadReply, Replace
from delegit.formats.model import Storage
from delegit.formats.storage import as_stored, decode, encode, with_line_ends_of

_LINE_END = re.compile(r"(\r\n|\r|\n)")


def text_of(data: bytes) -> str | None:
    """What a model is shown: no BOM, and LF for every line end, a stray CR too. None for a binary file."""
    stored = _as_stored(data)
    return None if stored is None else _LINE_END.sub("\n", stored[0])


def _as_stored(data: bytes) -> tuple[str, Storage] | None:
    """The text with its own line ends, and a storage that leaves them alone."""
    if (decoded := decode(data)) is None:
        return None
    storage = decoded[1]._replace(newline="\n")
    return as_stored(data, storage), storage


def replaced(text: str, edit: Replace) -> str:
    """Search for whole lines, then for a part of a line that cuts no word. It must stand exactly once."""
    if not edit.old.strip():
        if text.strip():
            raise BadReply(f"a SEARCH block for {edit.path} is empty")
        return edit.new
    lines = text if text.endswith("\n") else text + "\n"
    old, new = edit.old, edit.new
    places = _places(f"(?<![^\n]){re.escape(old)}", lines)
    if not places:
        old, new = old.removesuffix("\n"), new.removesuffix("\n")
        before, after = (r"(?<!\w)" if _in_word(old[0]) else ""), (r"(?!\w|\.\d)" if _in_word(old[-1]) else "")
        places = _places(before + re.escape(old) + after, lines)
    if len(places) != 1:
        fault = "stands more than once, so add the lines around it" if places else "is not there, so copy it exactly"
        raise BadReply(f"in {edit.path}, the SEARCH text {fault}: {old.strip()[:60]!r}")
    return lines[: places[0]] + new + lines[places[0] + len(old) :]


def _in_word(character: str) -> bool:
    return character.isascii() and (character.isalnum() or character == "_")


def _places(pattern: str, text: str) -> list[int]:
    """Where the first two matches start, overlapping or not."""
    search = re.compile(pattern, re.ASCII).search
    first = search(text)
    second = first and search(text, first.start() + 1)
    return [match.start() for match in (first, second) if match]


def saved(path: str, text: str, original: bytes) -> bytes:
    """The text, stored as the original was, down to a missing last line end."""
    if (found := _as_stored(original)) is None:
        raise BadReply(f"{path} is not text, so it can only be renamed or deleted")
    stored, storage = found
    if stored and not stored.endswith(("\r", "\n")):
        text = text.removesuffix("\n")
    if text == _LINE_END.sub("\n", stored):
        return original
    if encoded(path, stored, storage) != original:
        raise BadReply(f"{path} cannot be saved as {storage.encoding} without changing other bytes")
    return encoded(path, with_line_ends_of(stored, text), storage)


def encoded(path: str, text: str, storage: Storage) -> bytes:
    try:
        return encode(text, storage)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise BadReply(f"{path} is stored as {storage.encoding}, which has no {character!a}") from None
