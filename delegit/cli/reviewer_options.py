"""The options that name a reviewer."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from delegit.cli.output import load
from delegit.delegates.spec import DelegateSpec, Kind
from delegit.errors import DelegitError
from delegit.review.reviewer import optional_reviewer

_Command = Callable[..., Any]

_OPTIONS = (
    click.option("--reviewer", metavar="MODEL", help="A model that reads what the gate could not prove."),
    click.option("--reviewer-base-url", metavar="URL", help="That model's endpoint. Default: as for --model."),
    click.option("--reviewer-agent", metavar="NAME", help="An agent as the reviewer, with no means to edit."),
    click.option("--reviewer-exec", metavar="CMD", help="A command as the reviewer: prompt on stdin, reply on stdout."),
    click.option("--no-review", is_flag=True, help="Use no reviewer, not even that of your own config."),
)


def reviewer_spec_options(command: _Command) -> _Command:
    """Add the options. The command gets `reviewer: DelegateSpec | None` and `no_review: bool`."""

    @wraps(command)
    def with_spec(*args: Any, reviewer_base_url: str | None, no_review: bool, **options: Any) -> Any:
        flags: dict[Kind, str] = {"model": "reviewer", "agent": "reviewer_agent", "exec": "reviewer_exec"}
        named = {kind: name for kind, flag in flags.items() if (name := options.pop(flag)) is not None}
        if len(named) + no_review > 1:
            raise click.UsageError("Give one of --reviewer, --reviewer-agent, --reviewer-exec and --no-review.")
        if not all(name.strip() for name in named.values()):
            raise DelegitError("The reviewer's name or command is empty.", "Is a shell variable not set?")
        if reviewer_base_url and "model" not in named:
            raise click.UsageError("--reviewer-base-url needs --reviewer.")
        url = load("delegit.delegates.endpoint:valid_url")(reviewer_base_url) if reviewer_base_url else None
        spec = next((DelegateSpec(kind, name, url) for kind, name in named.items()), None)
        return command(*args, reviewer=spec, no_review=no_review, **options)

    decorated: _Command = with_spec
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def reviewer_options(command: _Command) -> _Command:
    """Add the options. The command gets `reviewer: Reviewer | None`, from them or from the user's own config."""

    @wraps(command)
    def with_reviewer(*args: Any, reviewer: DelegateSpec | None, no_review: bool, **options: Any) -> Any:
        return command(*args, reviewer=None if no_review else optional_reviewer(reviewer), **options)

    return reviewer_spec_options(with_reviewer)
