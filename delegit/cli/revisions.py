"""Commands that take revisions, then `--`, then paths."""

from __future__ import annotations

import click


class WithPaths(click.Command):
    """Passes what follows `--` as `paths`, which click alone would mix with the arguments before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        left = super().parse_args(ctx, args[:cut])
        ctx.params["paths"] = tuple(args[cut + 1 :])
        return left

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- PATH...]"]
