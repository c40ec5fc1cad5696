"""`delegit relay`."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

import click

from delegit.cli.delegate_options import default_delegate, several_delegate_options
from delegit.cli.output import duration, json_option, progress, say
from delegit.cli.reviewer_options import reviewer_spec_options
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError
from delegit.relay.folder import default_home
from delegit.relay.own_files import READY_PAIRS, load_samples
from delegit.relay.relay import Relay
from delegit.relay.results import Results
from delegit.relay.sample import select
from delegit.render.relay import relay_json, relay_page, relay_text
from delegit.render.text import dim, safe
from delegit.review.reviewer import find_reviewer
from delegit.steps.plan import DEFAULT_RETRIES, DEFAULT_TIMEOUT
from delegit.steps.store import write_atomically


@click.command(short_help="Measure how much of your documents a model keeps over many edits.")
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path), metavar="[FILE]...")
@several_delegate_options
@reviewer_spec_options
@click.option(
    "--pairs", metavar="NAME|FILE", help=f"Edit pairs for your files: {', '.join(READY_PAIRS)} or a TOML file."
)
@click.option("--domain", "domains", multiple=True, metavar="NAME", help="Only the samples of this domain.")
@click.option("--sample", "ids", multiple=True, metavar="ID", help="Only this sample.")
@click.option("--distractors/--no-distractors", default=True, help="Show a sample's distractor files. Default: on.")
@click.option("--round-trips", type=click.IntRange(1, 1000), default=10, metavar="N", help="Default: 10.")
@click.option("--gate", is_flag=True, help="Only with the gate, review, retries and repair. Default: both.")
@click.option("--no-gate", is_flag=True, help="Only without the gate: one attempt a step, and every edit lands.")
@click.option(
    "--retries",
    type=click.IntRange(0),
    default=DEFAULT_RETRIES,
    metavar="N",
    help=f"With the gate, more attempts after a refusal; 0 also turns repair off. Default: {DEFAULT_RETRIES}.",
)
@click.option("--timeout", type=duration, help=f"For each edit. Default: {DEFAULT_TIMEOUT / 60:g}m.")
@click.option("--jobs", "-j", type=click.IntRange(1, 64), default=4, metavar="N", help="Samples at once. Default: 4.")
@click.option("--seed", type=int, default=0, metavar="N", help="Decides the order of the edits. Default: 0.")
@click.option("--resume", is_flag=True, help="Carry on the same command from where it stopped.")
@click.option("--keep", is_flag=True, help="Leave the scratch repositories, for `delegit bisect`.")
@click.option(
    "--dir",
    "home",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the scratch repositories go. Default: your cache folder.",
)
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write a page with curves.")
@json_option
def relay(
    files: tuple[Path, ...],
    delegates: list[DelegateSpec],
    reviewer: DelegateSpec | None,
    no_review: bool,
    pairs: str | None,
    domains: tuple[str, ...],
    ids: tuple[str, ...],
    distractors: bool,
    round_trips: int,
    gate: bool,
    no_gate: bool,
    retries: int,
    timeout: float | None,
    jobs: int,
    seed: int,
    resume: bool,
    keep: bool,
    home: Path | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Make an edit and its inverse, again and again in a scratch repository, and score what is left of the
    documents. Your own files are only read.

    FILE is a .jsonl file of samples in the DELEGATE-52 format, or a document of your own. With no FILE, four small
    samples are used. Repeat --model, --agent or --exec to compare delegates.

    \b
    Examples:
      delegit relay --model gpt-5-mini --round-trips 2
      delegit relay books.ledger prices.csv --model gpt-5 --model gpt-5-mini --html relay.html
      delegit relay chapters/ --pairs my-pairs.toml --agent claude --gate
      delegit relay delegate52.jsonl --domain accounting --model gpt-5 --no-gate --keep
    """
    if html and not html.parent.is_dir():
        raise DelegitError(f"There is no folder {html.parent} for the page.", "Make it, or name another place.")
    samples = select(load_samples(files, pairs), domains, ids)
    editors = {spec: spec.build() for spec in delegates or [default_delegate()]}
    if reviewer and reviewer.kind == "model" and not reviewer.base_url:
        reviewer = replace(reviewer, base_url=next(iter(editors)).base_url)
    reviewers = {} if no_review else {each.label: find_reviewer(reviewer, spec) for spec, each in editors.items()}
    plan = Relay(
        samples if distractors else [replace(sample, distractors={}) for sample in samples],
        list(editors.values()),
        (True, False) if gate == no_gate else (gate,),
        round_trips,
        seed,
        retries,
        timeout or DEFAULT_TIMEOUT,
        {label: found for label, found in reviewers.items() if found},
    )
    results = _run(plan, (home or default_home()).absolute(), jobs, resume, keep)
    say(relay_json(results) if as_json else relay_text(results))
    if html:
        write_atomically(html, relay_page(results).encode())
        say(f"Wrote {safe(str(html))}", err=True)


def _run(plan: Relay, home: Path, jobs: int, resume: bool, keep: bool) -> Results:
    saved = 0

    def show(done: int, total: int) -> None:
        nonlocal saved
        text = f"{done} of {total} round trips"
        update(text)
        if not sys.stderr.isatty() and 10 * done // total > 10 * saved // total:
            say(text, err=True)
        saved = done

    try:
        with progress("starting") as update:
            return plan.run(home, jobs=jobs, resume=resume, keep=keep, progress=show)
    except (DelegitError, OSError, KeyboardInterrupt):
        if saved:
            say(dim("The finished round trips are saved. To carry on, repeat the command with --resume."), err=True)
        raise
