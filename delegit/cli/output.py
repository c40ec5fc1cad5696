"""Print, and show that work goes on. `NO_COLOR` and pipes are respected here, once."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import click

from delegit.gate import Report

PASSED, REFUSED, TROUBLE, INTERRUPTED = 0, 1, 2, 130

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document and nothing else.")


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
    return TROUBLE if all(error.kind == "unchecked" for error in report.errors) else REFUSED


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
    click.echo(text.encode(encoding, "replace").decode(encoding), stream, color=has_colour(err=err))


@contextmanager
def progress(text: str) -> Iterator[Callable[[str], None]]:
    """A spinner with the time spent, on stderr if that is a terminal. Yields a function that changes its text."""
    if not _is_terminal(err=True):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as view:
        task = view.add_task(text)
        yield lambda text: view.update(task, description=text)


def load(target: str) -> Any:
    """Import `module:name` only once it is needed, which keeps start-up short."""
    module, _, name = target.partition(":")
    return getattr(import_module(module), name)
