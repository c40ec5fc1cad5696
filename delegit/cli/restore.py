"""`delegit restore`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from delegit.cli.output import PASSED, REFUSED, json_option, progress, say, warn
from delegit.cli.revisions import WithPaths, refuse_paths
from delegit.errors import DelegitError
from delegit.gate import Allowance
from delegit.git import Repo
from delegit.history import ranges
from delegit.history.restore import land, plan
from delegit.render.restore import restoration_json, restoration_text


@click.command(cls=WithPaths, short_help="Put back what a commit lost or altered, keeping later work.")
@click.argument("commits", metavar="[COMMIT]...", nargs=-1)
@click.option("--since", metavar="GOOD", help="Restore all that `delegit bisect GOOD` finds.")
@click.option("--text", metavar="STRING", help="Put back the unit or value that held this text.")
@click.option("--unit", metavar="NAME", help="Put back one function, section or record.")
@click.option("-n", "--dry-run", is_flag=True, help="Show the patch and change nothing.")
@click.option("--partial", is_flag=True, help="Land what has a clear place, even if some of the damage has none.")
@click.option("--allow", multiple=True, metavar="SPEC", help="Declare a change intended, as for `delegit check`.")
@json_option
def restore(
    commits: Sequence[str],
    paths: Sequence[str],
    since: str | None,
    text: str | None,
    unit: str | None,
    dry_run: bool,
    partial: bool,
    allow: Sequence[str],
    as_json: bool,
) -> int:
    """Undo the damage of some commits, and only that, in today's files. It lands as one commit, through the gate.

    Without COMMIT, it restores what `delegit bisect` finds. Where a place is in doubt, it says why and changes nothing.

    \b
    Examples:
      delegit restore 3f2a9c1                   what that commit lost or altered
      delegit restore 3f2a9c1 -- books.ledger   in one file only
      delegit restore --since v1.2 --dry-run    the patch for all damage since a tag
      delegit restore --text "net of tax"       even if its removal was asked for
      delegit restore --unit Parser.feed        one method, section or record, likewise
    """
    if commits and since:
        raise click.UsageError("Name commits or give --since, not both.")
    if text is not None and unit is not None:
        raise click.UsageError("Give --text or --unit, not both.")
    is_named = text is not None or unit is not None
    for spec in allow:
        Allowance.parse(spec)
    with Repo.open() as repo:
        repo.read_only = dry_run
        refuse_paths(repo, *commits, hint="Paths go after `--`: delegit restore [COMMIT] -- PATH")
        named = [repo.commit(commit) for commit in commits]
        limit = None if is_named else ranges.SEARCH_LIMIT
        span = ranges.covering(repo, named) if named else ranges.since(repo, since, None, limit, runs=not is_named)
        with progress("Searching") as status:
            places = [repo.from_root(path) for path in paths]
            restoration = plan(repo, span, {commit.id for commit in named}, places, text, allow, status, unit)
        if span.limit and len(restoration.culprits) > 1 and not dry_run:
            raise DelegitError(
                f"{len(restoration.culprits)} commits did damage, and no run says where to start.",
                "See them with `delegit bisect`. Then name those to restore, or give --since GOOD.",
            )
        is_ready = restoration.is_ready(partial=partial)
        if is_ready and not dry_run:
            restoration = land(repo, restoration, warn)
    say(restoration_json(restoration) if as_json else restoration_text(restoration, dry_run=dry_run and is_ready))
    is_done = is_ready and (dry_run or restoration.commit is not None)
    return PASSED if is_done or not restoration.culprits else REFUSED
