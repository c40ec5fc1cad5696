"""A span of the base, and the span of the result that it became."""

from __future__ import annotations

from typing import NamedTuple


class Patch(NamedTuple):
    """Where a fault lies: `base_path[base_start:base_end]` became `path[start:end]`.

    Offsets are those of `formats.Document.text`. A loss has an empty span in the result, at the place the content
    belongs; an addition has an empty span in the base. `path` is None where no file of the result is its place.
    `whole` says that the spans are whole units, without the separators around them.
    """

    base_path: str | None
    base_start: int
    base_end: int
    path: str | None
    start: int
    end: int
    whole: bool = False
