"""Parse a file once for two neighbouring commits: the result of one is the base of the next."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from delegit.formats.model import Parsed

Key = tuple[str, str, str | None]

_MOST_CHARACTERS = 4_000_000  # of text whose units are held; the oldest go first


class Recent:
    """The gate tells units apart by identity, so a parse is handed out at most once in each step."""

    def __init__(self) -> None:
        self.earlier: dict[Key, Parsed] = {}
        self.now: dict[Key, Parsed] = {}

    @contextmanager
    def step(self) -> Iterator[None]:
        token = _active.set(self)
        try:
            yield
        finally:
            _active.reset(token)
            self.earlier |= self.now
            self.now = {}
            room = _MOST_CHARACTERS
            for key in reversed(list(self.earlier)):
                if (room := room - len(key[0])) < 0:
                    del self.earlier[key]


_active: ContextVar[Recent | None] = ContextVar("recent", default=None)


def parsed(key: Key, parse: Callable[[], Parsed]) -> Parsed:
    """`key` is the text, and all else that the reader is given."""
    if (recent := _active.get()) is None:
        return parse()
    recent.now[key] = recent.earlier.pop(key) if key in recent.earlier else parse()
    return recent.now[key]
