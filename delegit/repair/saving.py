"""Write a mended text back, leaving every other byte as it was."""

from __future__ import annotations

import re

from delegit.formats.model import Storage
from delegit.formats.storage import decode, encode
from delegit.gate.sequences import common_blocks
from delegit.repair.mends import Unclear


def saved(text: str, storage: Storage, model: bytes) -> bytes:
    """Where line ends are mixed, each line gets the one it has in `model`, and a new line that of the line above."""
    if storage.newline == "mixed":
        raw, decoded = model.decode(storage.encoding, "replace").removeprefix("\ufeff"), decode(model)
        ends_in_feeds = decoded is not None and decoded[0].count("\n") == raw.count("\n")
        parts = re.split(r"((?<!\r)\r*\n)" if ends_in_feeds else r"(\r\n|\r|\n)", raw)
        lines = text.split("\n")
        blocks = common_blocks(parts[:-1:2], lines[:-1])
        ends = {j + n: parts[2 * (i + n) + 1] for i, j, size in blocks for n in range(size)}
        for number in range(len(lines) - 1):
            lines[number] += ends.setdefault(number, ends.get(number - 1, "\n"))
        text = "".join(lines)
    try:
        return encode(text, storage)
    except UnicodeEncodeError:
        raise Unclear(f"left text that cannot be saved as {storage.encoding}") from None
