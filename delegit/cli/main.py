"""The command table, and the one place where errors become messages and exit codes."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any, NoReturn

import click

from delegit.cli.output import INTERRUPTED, PASSED, SKIP, TROUBLE, load, say
from delegit.delegates.keys import redact
from delegit.errors import DelegitError
from delegit.render.text import dim, red, safe

COMMANDS = {
    "check": "delegit.cli.check:check",
    "run": "delegit.cli.run:run",
    "show": "delegit.cli.attempts:show",
    "review": "delegit.cli.review:review",
    "accept": "delegit.cli.attempts:accept",
    "undo": "delegit.cli.attempts:undo",
    "log": "delegit.cli.log:log",
    "bisect": "delegit.cli.bisect:bisect",
    "restore": "delegit.cli.restore:restore",
    "gc": "delegit.cli.attempts:gc",
    "init": "delegit.cli.init:init",
    "demo": "delegit.cli.demo:demo",
    "hook": "delegit.cli.hook:hook",
    "bench": "delegit.cli.bench:bench",
    "relay": "delegit.cli.relay:relay",
}
"""Each command returns its exit code, or None for 0."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return load(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and not args[0].startswith("-"):
            from delegit.settings import reject_unknown

            reject_unknown(args[:1], COMMANDS, "The command line", "command")
        return super().resolve_command(ctx, args)

    def main(self, args: Sequence[str] | None = None, *rest: Any, **options: Any) -> NoReturn:
        args = sys.argv[1:] if args is None else list(args)
        options |= {"prog_name": "delegit", "standalone_mode": False}
        try:
            code = super().main(args, *rest, **options) or PASSED
        except click.exceptions.NoArgsIsHelpError as error:
            say(error.format_message())
            code = PASSED
        except (Exception, KeyboardInterrupt) as error:
            code = _complain(error, list(takewhile(lambda arg: arg != "--", args)))
        sys.exit(code)


def _wants_json(options: list[str]) -> bool:
    return "--json" in options or "--format=json" in options or ("--format", "json") in pairwise(options)


def _complain(error: BaseException, options: list[str]) -> int:
    code, hint = SKIP if options[:1] == ["bisect"] and "--test" in options else TROUBLE, None
    if isinstance(error, DelegitError):
        cause, hint = error.cause, error.hint
    elif isinstance(error, click.Abort | KeyboardInterrupt):
        code, cause = INTERRUPTED, "Interrupted."
    elif isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        cause, hint = error.format_message(), f"See `{context.command_path if context else 'delegit'} --help`."
    elif isinstance(error, OSError):
        cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    elif isinstance(error, MemoryError):
        cause = "Out of memory."
    elif os.environ.get("DELEGIT_DEBUG"):
        raise error
    else:
        cause = f"This is a bug in delegit: {type(error).__name__}: {error}"
        hint = "Run it again with DELEGIT_DEBUG=1 for a traceback, and please report it."
    cause, hint = redact(cause), hint and redact(hint)
    say(f"{red('delegit:')} {safe(cause, lines=True)}", err=True)
    if hint:
        say(dim(f"  {safe(hint, lines=True)}"), err=True)
    if _wants_json(options):
        from delegit.render.json import document

        say(document({"error": {"cause": cause, "hint": hint}}))
    return code


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="delegit", message="delegit %(version)s")
def main() -> None:
    """Delegate edits to AI without losing content. Each step is one commit, and lands only if it passes the gate.

    \b
    Examples:
      delegit demo                    see it work, with no key and no network
      delegit check                   did the uncommitted changes lose anything?
      delegit run "Sort by date" books.csv --agent claude

    Exit codes: 0 passed, 1 refused or damage found, 2 could not run or could not check, 130 interrupted.
    """
