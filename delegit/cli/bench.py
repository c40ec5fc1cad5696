"""`delegit bench`."""

from __future__ import annotations

from pathlib import Path

import click

from delegit.bench.results import Results
from delegit.bench.trials import most_calls, replayable, run_trials
from delegit.cli.output import json_option, progress, say
from delegit.cli.reviewer_options import reviewer_spec_options
from delegit.cli.revisions import refuse_paths
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.history import ranges
from delegit.render.bench import bench_json, bench_text
from delegit.render.text import count, safe
from delegit.review.reviewer import find_reviewer
from delegit.steps.config import Config
from delegit.steps.judge import Judge

_DEFAULT_COUNT = 100


@click.command(short_help="Measure the gate on this repository's own commits.")
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option("-n", "--max-count", type=click.IntRange(1), metavar="N", help="Only the last N commits.")
@click.option("--author", metavar="PATTERN", help="Only commits whose author matches, in any case.")
@click.option("--seed", type=int, default=0, metavar="N", help="Plant other faults.")
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Judge every commit under these settings, not those of its parent.",
)
@reviewer_spec_options
@click.option("-v", "--verbose", is_flag=True, help="List every refusal, and every fault that was not stopped.")
@json_option
def bench(
    revisions: str | None,
    max_count: int | None,
    author: str | None,
    seed: int,
    config: Path | None,
    reviewer: DelegateSpec | None,
    no_review: bool,
    verbose: bool,
    as_json: bool,
) -> None:
    """Replay commits to see how many are refused, then plant a fault in each to see how many are stopped.

    RANGE is A..B, or one revision with all that leads to it. Without it: the last 100 commits. Merges are left out.
    Nothing is written to the repository. A reviewer is measured only if an option names it.

    \b
    Examples:
      delegit bench                             before you install a hook
      delegit bench v1.2.. -v                   with each refusal and each missed fault
      delegit bench --config .delegit.toml      under today's settings
      delegit bench -n 20 --reviewer gpt-5      the gate alone, and then with that reviewer
    """
    policy = Config.parse(config.read_bytes()).policy if config else None
    named = find_reviewer(reviewer) if reviewer else None
    with Repo.open() as repo:
        refuse_paths(repo, revisions, hint="Leave it out: content may move between files, so all are judged.")
        span = ranges.parse(repo, revisions or "HEAD")
        commits = replayable(repo, span._replace(limit=max_count or (None if revisions else _DEFAULT_COUNT)), author)
        if not commits:
            raise DelegitError(
                "There is no commit to replay.",
                "Merges and first commits are left out. Name a wider range; in a shallow clone, fetch more history.",
            )
        judge, reviewed = Judge(repo, policy), None
        with progress("Reading history") as status:
            gate = Results(run_trials(judge, commits, seed, status))
        if named:
            with progress("Counting the reviewer's calls") as status:
                calls = most_calls(judge, named, commits, seed, lambda text: status(f"Counting calls. {text}"))
            say(f"Making at most {count(calls, 'call')} to {safe(named.name)}. Ctrl-C stops.", err=True)
            with progress("Reviewing") as status:
                reviewed = Results(run_trials(Judge(repo, policy, reviewer=named), commits, seed, status), named.name)
    say(bench_json(gate, reviewed, seed) if as_json else bench_text(gate, reviewed, verbose=verbose))
