"""Read the trailers of one paragraph of a commit message."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from delegit.git import process

_TRAILER = re.compile(r"([A-Za-z0-9-]+):(.*)")


def trailers(paragraph: str, keys: Sequence[str]) -> list[tuple[str, str]]:
    """Each key, in lower case, with its value. Empty if git would not take the paragraph for trailers.

    Git reads whatever is folded, spaced or mixed with other lines, knowing `keys`. It is not started for a paragraph
    with one plain trailer on each line, since a log may hold thousands of those.
    """
    lines = paragraph.split("\n")
    if not all(map(_TRAILER.fullmatch, lines)):
        known = [word for key in keys for word in ("-c", f"trailer.{key}.key={key}")]
        args = (*known, "-c", "trailer.separators=:", "interpret-trailers", "--parse", "--no-divider")
        text = f"Subject\n\n{paragraph}\n".encode(errors="replace")
        lines = process.decode(process.run(args, Path(os.sep), process.clean_environment(), text).stdout).split("\n")
    return [(found[1].lower(), found[2].strip()) for found in map(_TRAILER.fullmatch, lines) if found]
