"""`delegit check`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import click

from delegit.cli.output import exit_code, json_option, load, progress, say, strict_option
from delegit.cli.reviewer_options import reviewer_options
from delegit.cli.revisions import refuse_paths, review_command
from delegit.gate import Allowance
from delegit.git import Repo
from delegit.history.compare import compare
from delegit.review.reviewer import Reviewer

FORMATS = {
    "text": "delegit.render.terminal:report_text",
    "json": "delegit.render.json:report_json",
    "sarif": "delegit.render.sarif:report_sarif",
    "markdown": "delegit.render.markdown:report_markdown",
    "github": "delegit.render.github:report_github",
}
"""Each is called as `render(report, redact(title), verbose=...)` and returns the text to print."""

format_option = click.option("--format", "form", type=click.Choice(list(FORMATS)), help="The form of the report.")


def chosen_form(as_json: bool, form: str | None) -> str:
    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json and --format {form} cannot go together.")
    return "json" if as_json else form or "text"


@click.command(short_help="Judge a change: uncommitted work, or any two commits.")
@click.argument("base", required=False)
@click.argument("head", required=False)
@click.option("--staged", "--cached", is_flag=True, help="Judge what is staged, not the work tree.")
@click.option("-m", "--message", metavar="INSTRUCTION", help="What the change was meant to do.")
@click.option("--allow", multiple=True, metavar="SPEC", help="Declare a change intended: [KIND:]PATH[#UNIT] or KIND.")
@strict_option
@reviewer_options
@click.option("-v", "--verbose", is_flag=True, help="List every finding, and why each other change passed.")
@json_option
@format_option
def check(
    base: str | None,
    head: str | None,
    staged: bool,
    message: str | None,
    allow: tuple[str, ...],
    strict: bool,
    reviewer: Reviewer | None,
    verbose: bool,
    as_json: bool,
    form: str | None,
) -> int:
    """Name whatever a change lost or altered that its instruction does not explain.

    Revisions are those of `git diff`; with none, uncommitted work is judged, untracked files included. The
    instruction is -m, or else the messages of the commits compared.

    \b
    Examples:
      delegit check -m "Sort the table by date"     the work tree against HEAD
      delegit check --staged                        what the next commit would hold
      delegit check HEAD~1 HEAD                     the last commit, against its message
      delegit check main...feature --json           a branch, since it left main
      delegit check --allow 'lost:app.py#load'      that loss is meant
      delegit check --reviewer-agent claude         Claude Code reads what the gate cannot prove
    """
    form = chosen_form(as_json, form)
    for spec in allow:
        Allowance.parse(spec)
    with Repo.open() as repo, progress("Checking"):
        refuse_paths(repo, base, head, hint="Leave it out: content may move between files, so all are judged.")
        title, report = compare(repo, base, head, staged=staged, instruction=message, allow=allow, reviewer=reviewer)
    report = replace(report, strict=strict)
    render = load(FORMATS[form])
    render = partial(render, review=review_command(base, head, message)) if form == "text" else render
    if text := render(report, title, verbose=verbose):
        say(text)
    return exit_code(report)
