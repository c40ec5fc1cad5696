"""Revisions and paths on the command line."""

from __future__ import annotations

import os
import shlex

import click

from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.render.text import quoted, safe


class WithPaths(click.Command):
    """Passes what follows `--` as `paths`, which click alone would mix with the arguments before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        left = super().parse_args(ctx, args[:cut])
        ctx.params["paths"] = tuple(args[cut + 1 :])
        return left

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- PATH...]"]


def refuse_paths(repo: Repo, *revisions: str | None, hint: str) -> None:
    """Git takes a path where it takes a revision, so people will try the same here."""
    for name in revisions:
        if name and name not in ("..", "...") and os.path.lexists(name) and repo.find(name) is None:
            raise DelegitError(f"'{name}' is a path, not a commit.", hint)


def review_command(base: str | None, head: str | None, instruction: str | None) -> str:
    """The `delegit review` for what `check` was given."""
    if base is None or (base == "HEAD" and head is None):
        return "delegit review" + (f" -m {shlex.quote(safe(instruction, lines=True))}" if instruction else "")
    name = (
        f"{base}..{head}" if head else base.removesuffix("^!") if base.endswith("^!") or ".." in base else f"{base}.."
    )
    return f"delegit review {quoted(name)}"
