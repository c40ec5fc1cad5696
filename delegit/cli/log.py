"""`delegit log`."""

from __future__ import annotations

from pathlib import Path

import click

from delegit.cli.output import PASSED, REFUSED, TROUBLE, json_option, progress, say
from delegit.cli.reviewer_options import reviewer_options
from delegit.cli.revisions import refuse_paths
from delegit.git import Repo
from delegit.history import ranges
from delegit.history.log import read_log
from delegit.render.log import log_json, log_text, summary
from delegit.render.text import safe
from delegit.review.reviewer import Reviewer
from delegit.steps.judge import Judge

_DEFAULT_COUNT = 50


@click.command(short_help="Give each commit's verdict, and what is left over time.")
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option("-n", "--max-count", type=click.IntRange(1), metavar="N", help="Only the last N commits.")
@click.option("--author", metavar="PATTERN", help="Only commits whose author matches, in any case.")
@reviewer_options
@click.option("-v", "--verbose", is_flag=True, help="List every finding, warnings too.")
@json_option
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Write a self-contained page.")
def log(
    revisions: str | None,
    max_count: int | None,
    author: str | None,
    reviewer: Reviewer | None,
    verbose: bool,
    as_json: bool,
    html: Path | None,
) -> int:
    """Judge each commit by its own message, and sum what was lost since the start of the range.

    RANGE is A..B, or one revision with all that leads to it. Without it: everything since the start of the latest
    run, with its refused attempts, or else the last 50 commits. Exits with 1 if a commit fails and is not restored.

    \b
    Examples:
      delegit log                               the latest run
      delegit log main..feature                 a branch
      delegit log -n 200 --author claude        audit the AI commits that you already have
      delegit log v1.2.. --html report.html     the curve, a heat map, and each before and after
    """
    if as_json and html:
        raise click.UsageError("--json and --html cannot go together.")
    with Repo.open() as repo, progress("Reading history") as status:
        refuse_paths(repo, revisions, hint="To search one file's history: delegit bisect -- PATH")
        if revisions is None:
            span = ranges.since(repo, None, None, _DEFAULT_COUNT, runs=not (max_count or author))
        else:
            span = ranges.parse(repo, revisions)
        history = read_log(Judge(repo, reviewer=reviewer), span._replace(limit=max_count or span.limit), author, status)
        if html:
            from delegit.render.log_page import log_page

            html.write_bytes(log_page(history.in_context(repo), repo.root.name).encode())
    if html:
        say(f"{summary(history)}\nWrote {safe(str(html))}")
    else:
        say(log_json(history) if as_json else log_text(history, verbose=verbose))
    if any(not entry.restored_by for entry in history.having("fail")):
        return REFUSED
    return TROUBLE if history.having("unchecked") else PASSED
