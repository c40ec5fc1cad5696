"""The one exception that stands for "could not run or could not check"."""

from __future__ import annotations


class DelegitError(Exception):
    """A cause the user can act on, and the way out. The command line shows both and exits with 2."""

    def __init__(self, cause: str, hint: str | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.hint = hint
