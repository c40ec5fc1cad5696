"""`delegit hook`."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from delegit.cli.check import FORMATS, chosen_form, format_option
from delegit.cli.output import PASSED, REFUSED, TROUBLE, json_option, load, progress, say, strict_option
from delegit.cli.reviewer_options import reviewer_options
from delegit.cli.turn import answer_turn, is_switched_off
from delegit.errors import DelegitError
from delegit.git import Repo
from delegit.git.process import decode
from delegit.guards import merges, pushes
from delegit.guards.agents import AGENTS
from delegit.guards.incoming import Ruling, judge_incoming
from delegit.guards.install import Installer
from delegit.guards.shims import HOOKS, MERGE_HOOKS
from delegit.guards.status import status as read_status
from delegit.render import hooks as wording
from delegit.render.json import assurance_fields, document, finding_fields
from delegit.review.reviewer import Reviewer

_agent_choice = click.Choice(list(AGENTS))
_output_file = click.Path(dir_okay=False, path_type=Path)


@click.group(short_help="Guard merges, pushes, pull requests and agents' turns.")
def hook() -> None:
    """Put the gate wherever edits enter a repository.

    \b
    Examples:
      delegit hook install                   refuse merges and pulls that bring in damage
      delegit hook install --agent claude    send Claude Code back when a turn does damage
      delegit hook status                    what is covered, and what is not
      delegit hook incoming main feature     would this branch be refused?
    """


@hook.command(short_help="Install git hooks, or an agent's turn hook.")
@click.option("--no-ff", "branches", multiple=True, metavar="BRANCH", help="Never fast-forward BRANCH in a merge.")
@click.option("--commits", is_flag=True, help="Also judge ordinary commits against their messages.")
@click.option("--pre-push", is_flag=True, help="Also refuse to push damage.")
@click.option("--pre-receive", is_flag=True, help="Also refuse pushes to here. The default in a bare repository.")
@click.option("--agent", "agents", multiple=True, type=_agent_choice, help="Check each turn of this agent.")
def install(
    branches: tuple[str, ...], commits: bool, pre_push: bool, pre_receive: bool, agents: tuple[str, ...]
) -> None:
    """Refuse merges, squashes and pulls that bring in damage, and report it after a fast-forward.

    Hooks that are already there keep running. Each install adds to the earlier ones. --agent alone installs no git
    hook.

    \b
    Examples:
      delegit hook install
      delegit hook install --no-ff main --pre-push    every merge into main, and every push
      delegit hook install --agent claude --agent gemini
    """
    with Repo.open() as repo:
        if repo.bare and (branches or commits):
            raise DelegitError("There is no work tree here, so nothing is merged or committed.", "Run this in a clone.")
        wanted = dict.fromkeys(MERGE_HOOKS, not repo.bare) | {
            "pre-push": pre_push,
            "pre-receive": pre_receive or repo.bare,
        }
        hooks = [name for name in wanted if wanted[name]]
        installer = Installer(repo)
        for branch in branches:
            installer.forbid_fast_forward(branch)
        for agent in agents:
            installer.add_agent(agent)
        only_agents = agents and not (branches or commits or pre_push or pre_receive)
        taken = {} if only_agents else installer.add_hooks(hooks, commits=commits)
        say(wording.status_text(read_status(repo)))
    if taken:
        owners = " and ".join(dict.fromkeys(owner.name for owner in taken.values()))
        cause = f"Not installed: {', '.join(taken)}. Those files belong to {owners}, so add these commands there."
        raise DelegitError(cause, wording.wiring_text(taken))


@hook.command(short_help="Put back what was there before the install.")
@click.option("--agent", "agents", multiple=True, type=_agent_choice, help="Remove only this agent's hook.")
def uninstall(agents: tuple[str, ...]) -> None:
    """Remove delegit's hooks and settings, and put back exactly what they replaced.

    \b
    Examples:
      delegit hook uninstall                   everything
      delegit hook uninstall --agent gemini    only that agent's hook
    """
    with Repo.open() as repo:
        installer = Installer(repo)
        removed = [] if agents else installer.remove_git_hooks()
        for agent in agents or AGENTS:
            removed += installer.remove_agent(agent)
    say(wording.removed_text(removed))


@hook.command(short_help="Say what is covered, and what is not.")
@json_option
def status(as_json: bool) -> None:
    """List each way into this repository, and whether the gate stands in it.

    \b
    Examples:
      delegit hook status
      delegit hook status --json
    """
    with Repo.open() as repo:
        found = read_status(repo)
    routes = [route._asdict() for route in found.routes]
    fields = {"folder": str(found.folder), "routes": routes, "notes": found.notes}
    say(document(fields) if as_json else wording.status_text(found))


@hook.command(short_help="Judge the commits that a branch or pull request would bring in.")
@click.argument("base")
@click.argument("head", default="HEAD")
@json_option
@format_option
@click.option("--summary", type=_output_file, help="Also append the report to FILE as Markdown.")
@click.option("--sarif", type=_output_file, help="Also write the report to FILE as SARIF.")
@strict_option
@reviewer_options
def incoming(
    base: str,
    head: str,
    as_json: bool,
    form: str | None,
    summary: Path | None,
    sarif: Path | None,
    strict: bool,
    reviewer: Reviewer | None,
) -> int:
    """Judge the commits of HEAD that BASE lacks, as a merge or a push would be judged.

    Each is held to its own message, under the settings of BASE. Damage that a later one repaired does not count.

    \b
    Examples:
      delegit hook incoming main feature
      delegit hook incoming origin/main --format markdown
      delegit hook incoming origin/main --sarif delegit.sarif
    """
    form = chosen_form(as_json, form)
    with Repo.open() as repo, progress("Judging the commits"):
        start = repo.commit(base).id
        ruling = judge_incoming(repo, "range", base, start, repo.commit(head).id, [start], reviewer=reviewer)
    ruling = replace(ruling, rest=replace(ruling.rest, strict=strict))
    if summary:
        with summary.open("a", encoding="utf-8") as file:
            file.write(load(FORMATS["markdown"])(ruling.report) + "\n")
    if sarif:
        sarif.write_text(load(FORMATS["sarif"])(ruling.report) + "\n", encoding="utf-8")
    if form == "json":
        say(document(_fields(ruling)))
    elif form == "text":
        say(wording.incoming_text(ruling))
    else:
        say(load(FORMATS[form])(ruling.report))
    return _exit_code([ruling])


@hook.command(short_help="Do the work of a git hook; for hook managers.")
@click.argument("name", type=click.Choice(HOOKS), metavar="HOOK")
@click.argument("arguments", nargs=-1)
@click.option("--commits", is_flag=True, help="For commit-msg: judge ordinary commits too.")
@click.option("--refusal-code", type=int, default=REFUSED, hidden=True)
@reviewer_options
def run(name: str, arguments: tuple[str, ...], commits: bool, refusal_code: int, reviewer: Reviewer | None) -> int:
    """Do the work of a git hook, given that hook's arguments and standard input.

    HOOK is commit-msg, pre-merge-commit, post-merge, pre-push or pre-receive. It prints nothing when all is well.

    \b
    Examples, as lines of a hook manager's scripts:
      delegit hook run commit-msg "$@"
      delegit hook run post-merge
      delegit hook run pre-push "$@"
    """
    served = name == "pre-receive"
    if is_switched_off() and not served:
        return PASSED
    with Repo.open() as repo:
        rulings = [ruling for ruling in _rulings(repo, name, arguments, commits, reviewer) if ruling]
    for ruling in rulings:
        if text := wording.ruling_text(ruling, skippable=not served):
            say(text, err=True)
    code = _exit_code(rulings)
    return refusal_code if code == REFUSED else code


@hook.command(short_help="Do the work of an agent's turn hook.")
def turn() -> None:
    """Snapshot the work tree at the start of an agent's turn, or judge it at the end.

    It reads the agent's JSON on standard input, answers in JSON, and exits with 0 whatever goes wrong.

    \b
    Example:
      delegit hook install --agent claude    makes Claude Code call it
    """
    answer_turn()


def _rulings(
    repo: Repo, name: str, arguments: tuple[str, ...], commits: bool, reviewer: Reviewer | None
) -> list[Ruling | None]:
    if name == "pre-merge-commit":
        return [merges.before_merge_commit(repo, reviewer)]
    if name == "post-merge":
        return [merges.after_merge(repo, reviewer)]
    if name == "commit-msg":
        file = Path(arguments[0]) if arguments else repo.git_dir / "COMMIT_EDITMSG"
        return [merges.before_commit(repo, file, commits=commits, reviewer=reviewer)]
    if name == "pre-push" and not arguments and (push := pushes.pushed_under_pre_commit()):
        return [*pushes.before_push(repo, *push, reviewer)]
    lines = [line for line in decode(sys.stdin.buffer.read()).split("\n") if line]
    if name == "pre-push":
        return [*pushes.before_push(repo, arguments[0] if arguments else "origin", lines, reviewer)]
    return [*pushes.before_receive(repo, lines, reviewer)]


def _exit_code(rulings: list[Ruling]) -> int:
    if any(ruling.culprits for ruling in rulings):
        return REFUSED
    if any(ruling.unchecked or ruling.skipped for ruling in rulings):
        return TROUBLE
    return PASSED if all(ruling.report.passed for ruling in rulings) else REFUSED


def _fields(ruling: Ruling) -> dict[str, Any]:
    culprits = [
        {"commit": commit and commit.id, "findings": [finding_fields(finding) for finding in findings]}
        for commit, findings in ruling.culprits
    ]
    return {
        "verdict": "pass" if _exit_code([ruling]) == PASSED else "fail",
        "culprits": culprits,
        "unchecked": [finding_fields(finding) for finding in ruling.unchecked],
        "skipped_commits": ruling.skipped,
    } | assurance_fields(ruling.report)
