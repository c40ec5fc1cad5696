"""`delegit run`."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from delegit.cli.delegate_options import default_delegate, delegate_options
from delegit.cli.live import LiveView
from delegit.cli.output import PASSED, REFUSED, TROUBLE, duration, exit_code, json_option, say, strict_option
from delegit.cli.reviewer_options import reviewer_spec_options
from delegit.delegates.spec import DelegateSpec
from delegit.errors import DelegitError
from delegit.gate import CONFIG_FILE
from delegit.git import Repo
from delegit.render.json import document
from delegit.render.steps import plan_text, run_fields, summary_text, usage
from delegit.render.text import dim
from delegit.review.reviewer import reviewer_spec
from delegit.steps.conductor import Conductor, Summary
from delegit.steps.job import Job, has_uncommitted_settings, require_committed, unknown_paths
from delegit.steps.plan import DEFAULT_RETRIES, DEFAULT_TIMEOUT, ON_REFUSAL, RETRY_FROM, Plan, Step
from delegit.steps.session import require_checkout


@click.command(short_help="Let a delegate make an edit, and land it only if it passes.")
@click.argument("instruction", required=False)
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@delegate_options
@click.option("--plan", type=click.Path(path_type=Path), metavar="FILE", help="Run the steps of a plan.")
@click.option("--resume", is_flag=True, help="Carry on the last run, with its plan and delegate.")
@click.option("--check", multiple=True, metavar="CMD", help="A command that must succeed on the result.")
@click.option("--allow", multiple=True, metavar="SPEC", help="Declare a change intended: [KIND:]PATH[#UNIT] or KIND.")
@click.option(
    "--retries",
    type=click.IntRange(0),
    metavar="N",
    help=f"More attempts after a refusal; 0 also turns repair off. Default: {DEFAULT_RETRIES}.",
)
@click.option("--retry-from", type=click.Choice(RETRY_FROM), help="Where a retry starts. Default: the clean base.")
@click.option("--repair/--no-repair", default=None, help="Put back what an attempt damaged. Default: on.")
@strict_option
@click.option("--inverse", metavar="INSTRUCTION", help="Pass the step only if this brings the original back.")
@reviewer_spec_options
@click.option("--timeout", type=duration, help=f"For each edit and each command. Default: {DEFAULT_TIMEOUT / 60:g}m.")
@click.option("--max-time", type=duration, help="Stop the run after this long, such as 90, 15m or 2h.")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="Start no attempt once this many are used.")
@click.option("--on-refusal", type=click.Choice(ON_REFUSAL), help="When a step cannot pass. Default: stop.")
@click.option("--pause-every", type=click.IntRange(1), metavar="N", help="On a terminal, ask after every N steps.")
@click.option("--dry-run", is_flag=True, help="Show what would be run, and run nothing.")
@json_option
def run(
    instruction: str | None,
    paths: tuple[str, ...],
    delegate: DelegateSpec | None,
    plan: Path | None,
    resume: bool,
    inverse: str | None,
    reviewer: DelegateSpec | None,
    no_review: bool,
    strict: bool,
    dry_run: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Let a delegate carry out INSTRUCTION in a private worktree. The result becomes one commit, and your branch
    moves to it only if it passes the gate and your checks.

    PATHs are the step's scope: what a model is shown, and the only existing files that may change.

    What the gate cannot prove is read by a reviewer: by default the same model or agent, in a fresh conversation.

    \b
    Examples:
      delegit run "Sort by date" books.csv --model gpt-5
      delegit run "Add type hints" src --agent claude --check "pytest -q"
      delegit run "Reformat the code" --exec "ruff format ."
      delegit run --plan plan.toml --agent codex --on-refusal ask
      delegit run --resume
    """
    if [instruction is not None, plan is not None, resume].count(True) != 1:
        raise click.UsageError("Give an INSTRUCTION, or --plan FILE, or --resume.")
    if inverse is not None and (instruction is None or not inverse.strip()):
        raise click.UsageError("--inverse takes the opposite of INSTRUCTION. In a plan, each step has its own.")
    if reviewer and reviewer.kind == "model" and not reviewer.base_url and delegate:
        reviewer = replace(reviewer, base_url=delegate.base_url)
    flags["review"] = False if no_review else True if reviewer else None
    flags["strict"] = strict or None
    with Repo.open() as repo:
        require_checkout(repo)
        if resume:
            job = Job.latest(repo)
            job.options = job.options.overlaid(flags)
            job.delegate, job.reviewer = delegate or job.delegate, reviewer or job.reviewer
        else:
            scope = tuple(dict.fromkeys(map(repo.from_root, paths)))
            work = Plan.read(plan) if plan else Step(instruction or "", scope, inverse=inverse)
            require_committed(repo, scope)
            job = Job.begin(repo, work, flags, delegate or (None if dry_run else default_delegate()), reviewer)
        return _rehearse(repo, job, as_json) if dry_run else _perform(repo, job, as_json)


def _rehearse(repo: Repo, job: Job, as_json: bool) -> int:
    unknown = unknown_paths(repo, tuple(path for step in job.steps for path in step.paths))
    if as_json:
        say(document(run_fields(Summary(job)) | {"verdict": None, "dry_run": True, "unknown_paths": unknown}))
    else:
        reviewer = reviewer_spec(job.reviewer, job.delegate) if job.options.review else None
        say(plan_text(replace(job, reviewer=reviewer), job.landed + job.skipped, unknown))
    return PASSED


def _perform(repo: Repo, job: Job, as_json: bool) -> int:
    was_finished = job.finished
    with closing(LiveView(repo, job, aside=as_json)) as view:
        if has_uncommitted_settings(repo):
            view.notice(f"Your changes to {CONFIG_FILE} are not in force until you commit them.")
        conductor = Conductor(repo, job, view)
        try:
            summary = conductor.conduct()
        except (DelegitError, OSError, KeyboardInterrupt, click.Abort):
            view.close()
            if job.is_plan and conductor.summary.seconds:
                say(summary_text(conductor.summary), err=True)
            raise
    if as_json:
        say(document(run_fields(summary, view.notices)))
    elif was_finished:
        say(f"Run {job.run} has finished, so there is nothing to resume.")
    elif job.is_plan:
        say(summary_text(summary))
    elif text := " ".join(filter(None, (usage(summary), summary.limit and f"Stopped at {summary.limit}."))):
        say(dim(f"  {text}"))
    return _exit_code(summary)


def _exit_code(summary: Summary) -> int:
    if summary.stopped == "limit":
        return TROUBLE
    if summary.stopped == "refused" and (report := summary.results[max(summary.results)].last.report):
        return exit_code(report) or REFUSED
    return PASSED if summary.passed or (summary.stopped == "user" and not summary.job.skipped) else REFUSED
