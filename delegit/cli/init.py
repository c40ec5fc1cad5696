"""`delegit init`."""

from __future__ import annotations

import click

from delegit.cli.output import say
from delegit.errors import DelegitError
from delegit.gate import CONFIG_FILE
from delegit.git import Repo
from delegit.render.text import safe
from delegit.resources import resource
from delegit.steps.store import write_atomically


@click.command(short_help="Write a commented .delegit.toml, or a starter plan.")
@click.option("--plan", is_flag=True, help="Write plan.toml instead.")
def init(plan: bool) -> None:
    """Write a .delegit.toml that explains each setting and changes none. Nothing requires one.

    \b
    Examples:
      delegit init
      delegit init --plan     a plan.toml for `delegit run --plan`
    """
    with Repo.open() as repo:
        if repo.bare:
            raise DelegitError("There is no work tree here.", "Run this in a checkout of the repository.")
        target = repo.root / repo.prefix / "plan.toml" if plan else repo.root / CONFIG_FILE
    if target.exists() or target.is_symlink():
        raise DelegitError(f"{target} exists already, and is left as it is.", "Edit it, or move it aside first.")
    write_atomically(target, resource("templates/plan.toml" if plan else "templates/config.toml").read_bytes())
    then = "Edit it, then: delegit run --plan plan.toml --dry-run" if plan else "It takes effect once it is committed."
    say(f"Wrote {safe(str(target))}. {then}")
