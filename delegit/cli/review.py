"""`delegit review`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import ExitStack

import click

from delegit.cli.output import PASSED, REFUSED, json_option, progress, say, warn
from delegit.cli.revisions import refuse_paths
from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.git.snapshot import quarantine
from delegit.history import ranges
from delegit.render import triage as wording
from delegit.render.json import document
from delegit.render.text import bold, clip, dim, quoted, safe
from delegit.steps.attempts import find_attempt, no_such_attempt
from delegit.steps.session import branch_name, exclusive
from delegit.triage.attempt import RefusedAttempt
from delegit.triage.backups import undo_last
from delegit.triage.commits import LandedCommits
from delegit.triage.items import Item, Subject, chosen
from delegit.triage.worktree import UncommittedWork


@click.command(short_help="Keep or put back each finding, one by one.")
@click.argument("name", required=False, metavar="[STEP]")
@click.option("-m", "--message", metavar="INSTRUCTION", help="Review uncommitted work, which was meant to do this.")
@click.option("--keep", multiple=True, metavar="ITEMS", help="Numbers such as 1,3-5, a path, errors, open or all.")
@click.option(
    "--put-back", multiple=True, metavar="ITEMS", help="Likewise. Where both name an item, the narrower wins."
)
@click.option("--list", "listing", is_flag=True, help="Number the items, and change nothing.")
@click.option("--undo", is_flag=True, help="Take back the last review of uncommitted work.")
@click.option("--no-verify", is_flag=True, help="Land a step without the pre-commit and commit-msg hooks.")
@json_option
def review(
    name: str | None,
    message: str | None,
    keep: tuple[str, ...],
    put_back: tuple[str, ...],
    listing: bool,
    undo: bool,
    no_verify: bool,
    as_json: bool,
) -> int:
    """Go through findings and open changes as `git add -p` does: keep each, put it back, or skip it.

    What you keep becomes an exact allowance. A refused step then lands through the gate. In uncommitted work only the
    chosen places change. Without STEP: uncommitted work if it has errors, or else the latest refused attempt. STEP may
    also be a commit or a range of this branch, whose lasting damage is then reviewed.

    \b
    Examples:
      delegit review 3                            the refused attempt at step 3
      delegit review -m "Sort by date"            uncommitted work
      delegit review --keep 2 --put-back errors   without a terminal; --list gives the numbers
      delegit review main..                       what a hook refused on this branch
    """
    has_choices = bool(keep or put_back)
    if (name and message is not None) or (listing and has_choices):
        raise click.UsageError(
            "Give STEP or -m, not both." if name and message is not None else "--list makes no choices."
        )
    if undo and (name or message is not None or has_choices or listing):
        raise click.UsageError("--undo takes no other argument.")
    with Repo.open() as repo, ExitStack() as stack:
        if repo.bare:
            raise DelegitError("There is no work tree here.", "Run this in a checkout of the repository.")
        if undo:
            with exclusive(repo, warn):
                files = undo_last(repo)
            say(document({"files": files}) if as_json else f"Undid the last review{_in(files)}.")
            return PASSED
        with progress("Checking"):
            subject = _subject(repo, stack, name, message, hooks=not no_verify)
        if listing or not (has_choices or (subject.items and _has_terminal() and not as_json)):
            words = ["delegit review", *([quoted(name)] if name else []), *(["-m", quoted(message)] if message else [])]
            say(wording.review_json(subject, (), (), None) if as_json else wording.list_text(subject, " ".join(words)))
            return REFUSED if any(item.finding.severity == "error" for item in subject.items) else PASSED
        kept, back = chosen(repo, subject.items, keep, put_back) if has_choices else _ask(subject)
        if not (has_choices or kept or back):
            say("Nothing was changed.")
            return REFUSED if any(item.finding.severity == "error" for item in subject.items) else PASSED
        with progress("Applying your choices"):
            outcome = subject.finish(kept, back)
        target, in_files = branch_name(repo.branch()), isinstance(subject, UncommittedWork)
    if as_json:
        say(wording.review_json(subject, kept, back, outcome))
    else:
        say(wording.outcome_text(outcome, kept, back, target, in_files=in_files))
    return REFUSED if outcome.errors or (outcome.attempt and outcome.attempt.cause) else PASSED


def _in(files: Sequence[str]) -> str:
    return f", in {clip(', '.join(files), 80)}" if files else ""


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _subject(repo: Repo, stack: ExitStack, name: str | None, message: str | None, *, hooks: bool) -> Subject:
    attempt = find_attempt(repo, name) if message is None else None
    if name is None:
        work = UncommittedWork(repo, stack.enter_context(quarantine(repo)), message)
        is_stale = attempt is None or (work.items and attempt.base != repo.commit("HEAD").id)
        if attempt is None or work.report.errors or is_stale:
            return work
    if attempt is not None:
        return RefusedAttempt(repo, attempt, warn, hooks=hooks)
    assert name is not None
    refuse_paths(repo, name, hint="Paths go after --keep or --put-back.")
    if ".." in name:
        return LandedCommits(repo, ranges.parse(repo, name), (), name, warn)
    if (commit := repo.find(name)) is None:
        raise no_such_attempt(name)
    return LandedCommits(repo, ranges.covering(repo, [commit]), {commit.id}, f"{commit.id[:7]}  {commit.subject}", warn)


def _ask(subject: Subject) -> list[list[Item]]:
    """What to keep, and what to put back. Nothing is written until the last answer."""
    items = subject.items
    answers: list[str] = []
    say(wording.heading(subject))
    while len(answers) < len(items):
        item = items[len(answers)]
        say(f"\n{wording.item_text(item, len(items))}")
        match key := _answer(subject, item, [each for each, key in zip(items, answers, strict=False) if key == "p"]):
            case "x":
                return [[], []]
            case "q":
                break
            case "a":
                answers += ["k" if each.can_keep else "s" for each in items[len(answers) :]]
            case "b":
                answers.pop()
            case _:
                answers.append(key)
    say()
    return [[item for item, answer in zip(items, answers, strict=False) if answer == key] for key in "kp"]


def _answer(subject: Subject, item: Item, back: list[Item]) -> str:
    whole = wording.item_text(item, len(subject.items), None)
    is_cut = whole != wording.item_text(item, len(subject.items))
    keys = f"{'k' * item.can_keep}ps{'a' * item.can_keep}{'m' * is_cut}{'b' * (item.number > 1)}qx"
    while True:
        question = f"{'Keep, put' if item.can_keep else 'Put'} back or skip [{','.join(keys)},?]?"
        key = click.prompt(bold(question), "", show_default=False, prompt_suffix=" ").strip().lower()[:1]
        if not key or key not in keys:
            say(wording.keys_text(keys))
        elif key == "m":
            say(whole)
        elif key == "p" and (why := subject.obstacle([*back, item])):
            say(dim(f"  It cannot be put back: {safe(why)}. Skip it, and edit the file by hand."))
        else:
            return key
