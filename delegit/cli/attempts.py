"""`delegit show`, `accept`, `undo` and `gc`."""

from __future__ import annotations

import click

from delegit.cli.output import PASSED, REFUSED, json_option, progress, say, warn
from delegit.git import Repo
from delegit.git.patch import patch
from delegit.render.json import document, report_fields
from delegit.render.patch import patch_text
from delegit.render.steps import attempt_fields, attempt_text, attempts_text, failure_lines, verdict_lines, ways_on
from delegit.render.terminal import finding_lines, headline
from delegit.render.text import clip, count, dim, safe
from delegit.steps import overrides
from delegit.steps.attempts import find_attempt, list_attempts, no_such_attempt
from delegit.steps.session import Session

_no_verify = click.option("--no-verify", is_flag=True, help="Skip the pre-commit and commit-msg hooks.")


@click.command(short_help="Show a refused attempt: its findings and its diff.")
@click.argument("name", required=False, metavar="[STEP]")
@click.option("--list", "listing", is_flag=True, help="List all refused attempts.")
@json_option
def show(name: str | None, listing: bool, as_json: bool) -> None:
    """Show why an attempt was refused, and what it changed. A step that had no refusal is shown as it landed.

    \b
    Examples:
      delegit show                          the latest refused attempt
      delegit show 3                        the last one of step 3
      delegit show 3-1                      the first one of step 3
      delegit show 20260114-093012-417/3    step 3 of an earlier run
      delegit show --list
    """
    with Repo.open() as repo:
        if listing:
            attempts = list_attempts(repo)
            say(document({"attempts": [*map(attempt_fields, attempts)]}) if as_json else attempts_text(attempts))
            return
        attempt = overrides.find_step(repo, name)
        diff = patch(repo, attempt.base, attempt.commit)
    if as_json:
        say(document(attempt_fields(attempt) | {"patch": diff}))
        return
    first, *rest = verdict_lines(attempt, whole=True)
    which = f"attempt {attempt.run}/{attempt.name}" if attempt.cause else f"run {attempt.run}, landed"
    about = [dim(f"  {which}  {attempt.commit[:7]}  {safe(attempt.record.delegate or '')}")]
    if clip(attempt.instruction, 50) != attempt.instruction:
        about += [f"  {safe(line)}" for line in attempt.instruction.split("\n")]
    closing = ways_on(attempt, f"{attempt.run}/{attempt.name}", look=False) if attempt.cause else []
    say("\n\n".join(filter(None, ("\n".join([first, *about, *rest]), patch_text(diff), "\n".join(closing)))))


@click.command(short_help="Land a refused attempt anyway, on record.")
@click.argument("name", required=False, metavar="[STEP]")
@_no_verify
@json_option
def accept(name: str | None, no_verify: bool, as_json: bool) -> int:
    """Land a refused attempt. Its commit records who overrode what, so that no later check or bisect blames it.

    \b
    Examples:
      delegit accept          the latest refused attempt
      delegit accept 3        the last one of step 3
      delegit accept 3-1      the first one of step 3
    """
    with Repo.open() as repo, Session(repo, warn) as session, progress("Landing"):
        if (attempt := find_attempt(repo, name)) is None:
            raise no_such_attempt(name)
        attempt = overrides.accept(session, attempt, hooks=not no_verify)
    say(document(attempt_fields(attempt)) if as_json else attempt_text(attempt, session.target))
    return REFUSED if attempt.cause else PASSED


@click.command(short_help="Take back the last landed step, with a new commit.")
@click.argument("commit", required=False)
@_no_verify
@json_option
def undo(commit: str | None, no_verify: bool, as_json: bool) -> int:
    """Take back the last landed step, or the one given. History is not rewritten, and later work stays.

    \b
    Examples:
      delegit undo            the last step; run it again for the one before
      delegit undo 4f2a9c1    an earlier one
      delegit undo HEAD       right after an undo: bring the step back
    """
    with Repo.open() as repo, Session(repo, warn) as session, progress("Undoing"):
        step, landing = overrides.undo(session, commit, hooks=not no_verify)
    if as_json:
        fields = {"undone": step.id, "commit": landing.commit, "cause": landing.cause, "failure": landing.failure}
        say(document(fields | {"findings": report_fields(landing.report)["findings"] if landing.report else []}))
        return PASSED if landing.commit else REFUSED
    say(headline(f"undo {step.id[:7]}  {step.subject}", None, bool(landing.commit)))
    if landing.commit:
        short = landing.commit[:7]
        say(f"  Landed on {safe(session.target)} as {short}. To bring it back: delegit undo {short}")
        return PASSED
    for line in finding_lines(landing.report.errors if landing.report else ()) + failure_lines(
        landing.failure, landing.output
    ):
        say(line)
    say(f"  {safe(session.target)} is untouched. To do it by hand: git revert {step.id[:12]}")
    return REFUSED


@click.command(short_help="Clear refused attempts and leftover worktrees.")
@click.option("--older-than", type=click.IntRange(0), default=0, metavar="DAYS", help="Keep attempts newer than this.")
@click.option("-n", "--dry-run", is_flag=True, help="List what would go, and remove nothing.")
@json_option
def gc(older_than: int, dry_run: bool, as_json: bool) -> None:
    """Remove refused attempts, cached verdicts, and the worktrees that delegit has parked or a crash has left.

    Your own branches and worktrees are never touched. A removed attempt can be reached by its id until git prunes it.

    \b
    Examples:
      delegit gc
      delegit gc --older-than 14 --dry-run
    """
    with Repo.open() as repo:
        cleared = overrides.collect_garbage(repo, older_than, dry_run=dry_run, notify=warn)
    if as_json:
        gone = [{"ref": attempt.ref, "commit": attempt.commit} for attempt in cleared.attempts]
        say(document({"attempts": gone, "kept": cleared.kept, "worktrees": cleared.worktrees, "dry_run": dry_run}))
        return
    for attempt in cleared.attempts:
        say(dim(f"  {attempt.commit[:10]}  {attempt.run}/{attempt.name}  {clip(attempt.instruction, 50)}"))
    tally = f"{count(len(cleared.attempts), 'attempt')} and {count(cleared.worktrees, 'worktree')}"
    say(f"{'Would remove' if dry_run else 'Removed'} {tally}{f'; {cleared.kept} kept' if cleared.kept else ''}.")
