"""The options that name a delegate, for `run` and `relay`."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from delegit.delegates.endpoint import valid_url
from delegit.delegates.settings import load_settings
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError

_Command = Callable[..., Any]

_OPTIONS = (
    click.option("--model", "models", metavar="NAME", multiple=True, help="A model at an OpenAI-compatible endpoint."),
    click.option(
        "--base-url",
        metavar="URL",
        help="The model's endpoint, such as http://localhost:11434/v1. Default: $OPENAI_BASE_URL, else OpenAI.",
    ),
    click.option(
        "--agent", "agents", metavar="NAME", multiple=True, help="claude, codex, copilot, gemini, aider or your own."
    ),
    click.option(
        "--exec",
        "commands",
        metavar="CMD",
        multiple=True,
        help="A shell command, run at the top of the worktree. The prompt is on stdin and in $DELEGIT_PROMPT_FILE.",
    ),
)


def several_delegate_options(command: _Command) -> _Command:
    """Add the options, each of which may be repeated. The command gets `delegates: list[DelegateSpec]`."""

    @wraps(command)
    def with_specs(
        *args: Any,
        models: tuple[str, ...],
        base_url: str | None,
        agents: tuple[str, ...],
        commands: tuple[str, ...],
        **options: Any,
    ) -> Any:
        if not all(name.strip() for name in (*models, *agents, *commands)):
            raise DelegitError("--model, --agent or --exec is empty.", "Is a shell variable not set?")
        if base_url is not None and not models:
            raise DelegitError("--base-url needs --model.", "Name the model that the endpoint serves.")
        url = None if base_url is None else valid_url(base_url)
        specs = [DelegateSpec("model", name, url) for name in models]
        specs += [DelegateSpec("agent", name) for name in agents]
        specs += [DelegateSpec("exec", line) for line in commands]
        return command(*args, delegates=list(dict.fromkeys(specs)), **options)

    decorated: _Command = with_specs
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def delegate_options(command: _Command) -> _Command:
    """Add the options. The command gets `delegate: DelegateSpec | None`, and None if no option named one."""

    @wraps(command)
    def with_spec(*args: Any, delegates: list[DelegateSpec], **options: Any) -> Any:
        if len(delegates) > 1:
            raise DelegitError("More than one delegate is named.", "Give one of --model, --agent and --exec, once.")
        return command(*args, delegate=delegates[0] if delegates else None, **options)

    return several_delegate_options(with_spec)


def default_delegate() -> DelegateSpec:
    """The model of `$DELEGIT_MODEL` or the user's config, for when no option names a delegate."""
    if model := os.environ.get("DELEGIT_MODEL") or load_settings().model:
        return DelegateSpec("model", model)
    raise DelegitError("No delegate is named.", "Add --model NAME, --agent NAME (such as claude) or --exec CMD.")
