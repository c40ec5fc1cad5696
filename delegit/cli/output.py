"""Print, and show that work goes on. `NO_COLOR` and pipes are respected here, once."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from delegit.render.text import safe, yellow

if TYPE_CHECKING:
    from delegit.gate import Report

PASSED, REFUSED, TROUBLE, INTERRUPTED = 0, 1, 2, 130
SKIP = 125  # tells `git bisect run` that this commit cannot be tested; it would take TROUBLE to mean bad

_SPINNER_DELAY = 0.4

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")
strict_option = click.option("--strict", is_flag=True, help="Refuse a change that is neither verified nor reviewed.")


def duration(text: str) -> float:
    """The type of an option that takes 90, 90s, 15m or 2h. Gives seconds."""
    unit = {"s": 1, "m": 60, "h": 3600}.get(text[-1:])
    with suppress(ValueError):
        if 0 < (seconds := float(text[:-1] if unit else text) * (unit or 1)) < 1e9:
            return seconds
    raise click.BadParameter(f"'{text}' is not a duration such as 90, 15m or 2h.")


def exit_code(report: Report) -> int:
    """A report whose only errors are files that could not be examined found no damage: it could not check."""
    if report.passed:
        return PASSED
    return TROUBLE if {error.kind for error in report.errors} == {"unchecked"} else REFUSED


def has_colour(*, err: bool = False) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or _is_terminal(err=err)


def _is_terminal(*, err: bool) -> bool:
    return (sys.stderr if err else sys.stdout).isatty() and os.environ.get("TERM") != "dumb"


def say(text: str = "", *, err: bool = False) -> None:
    """Print styled text. Whatever came from a user or a file must have been through `render.text.safe`."""
    stream = sys.stderr if err else sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        click.echo(text.encode(encoding, "replace").decode(encoding), stream, color=has_colour(err=err))
    except BrokenPipeError:  # the reader, such as `head`, has seen enough: the work and its exit code stand
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def warn(text: str) -> None:
    say(f"{yellow('warning:')} {safe(text)}", err=True)


@contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """A spinner with the time spent, on stderr if that is a terminal. Yields a function that changes its text.

    It appears only after a moment, so quick work neither flickers nor pays for importing rich.
    """
    if not _is_terminal(err=True):
        yield lambda _: None
        return
    texts, done, began = deque([text], maxlen=1), Event(), monotonic()

    def spin() -> None:
        if done.wait(_SPINNER_DELAY):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots", style="green")
        options: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
        with Live(spinner, console=Console(stderr=True), transient=True, **options) as live:
            while not done.wait(0.08):
                minutes, seconds = divmod(int(monotonic() - began), 60)
                spinner.update(text=Text.assemble(texts[0], (f"  {minutes}:{seconds:02}", "dim")))
                live.refresh()

    thread = Thread(target=spin, daemon=True)
    thread.start()
    try:
        yield texts.append
    finally:
        done.set()
        thread.join()


def load(target: str) -> Any:
    """Import `module:name` only once it is needed, which keeps start-up short."""
    module, _, name = target.partition(":")
    return getattr(import_module(module), name)
