"""Write a mended text back, leaving every other byte as it was."""

from __future__ import annotations

from delegit.formats.model import Storage
from delegit.formats.storage import NUL, as_stored, decode, encode, with_line_ends_of
from delegit.repair.mends import Unclear


def saved(text: str, storage: Storage, model: bytes) -> bytes:
    """Where line ends are mixed, each line gets the one it has in `model`, and a new line that of the line above."""
    if storage.newline == "mixed":
        decoded = decode(model, storage)
        stored = as_stored(model, decoded[1] if decoded else storage)
        ends_in_feeds = decoded is not None and decoded[0].count("\n") == stored.count("\n")
        text = with_line_ends_of(stored.replace("\0", NUL), text, keeps_returns=ends_in_feeds)
    try:
        return encode(text, storage)
    except UnicodeEncodeError:
        raise Unclear(f"left text that cannot be saved as {storage.encoding}") from None
