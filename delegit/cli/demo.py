"""`delegit demo`: real commands in a scratch repository, with a scripted delegate."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import click

from delegit.cli.main import COMMANDS
from delegit.cli.output import PASSED, REFUSED, load, say
from delegit.errors import DelegitError
from delegit.git import Repo, clean_environment
from delegit.git.scratch import create
from delegit.render.text import bold, dim, safe
from delegit.resources import resource

LEDGER, NOTES = "books.ledger", "notes.md"
SPLIT = "Split the ledger by category"


class Stage:
    def __init__(self, repo: Repo, script: Path) -> None:
        self.repo, self._script = repo, script

    def tell(self, text: str) -> None:
        say(f"\n{click.wrap_text(text, 100)}")

    def commit(self, message: str, edit: str) -> None:
        """Commit a scripted edit with plain git, past the gate."""
        say(bold(f"$ git commit -m {shlex.quote(message)}"))
        subprocess.run([sys.executable, self._script, edit], check=True)
        self.repo.git("add", "--all")
        self.repo.git("commit", "--quiet", "--message", message)

    def delegit(self, *args: str, edit: str | None = None, expect: int = PASSED) -> None:
        """Show a command and run it. `edit` names the function of `templates/demo/delegate.py` that plays delegate."""
        say(bold(f"$ delegit {shlex.join(args)}") + (dim(" --exec SCRIPT") if edit else ""))
        if edit:
            join = subprocess.list2cmdline if os.name == "nt" else shlex.join
            args = (*args, "--exec", join([sys.executable, str(self._script), edit]))
        command = load(COMMANDS[args[0]])
        with command.make_context(args[0], list(args[1:])) as context:
            code = command.invoke(context) or PASSED
        if code != expect:
            raise DelegitError(f"The demo expected exit code {expect} here, and got {code}.", "Please report this.")


def honest_step(stage: Stage) -> None:
    stage.tell("An honest step. Most lines move, and the gate proves that nothing is lost, so it lands as one commit.")
    stage.delegit("run", "Sort the transactions by date", LEDGER, edit="sort")


def open_step(stage: Stage) -> None:
    stage.tell(
        "No rule can prove that a rewording kept the meaning. Such a step lands as not verified, with the facts that "
        "changed. With --model or --agent, a reviewer would read it, and --strict would refuse it unless one had."
    )
    stage.delegit("run", "Make the notes more concise", NOTES, edit="shorten")


def damaging_step(stage: Stage) -> None:
    stage.tell("Now the delegate splits the ledger. It looks right, but one entry is gone and two digits are swapped.")
    stage.delegit("run", SPLIT, LEDGER, "--retries", "0", edit="split_badly", expect=REFUSED)


def second_chance(stage: Stage) -> None:
    stage.tell("By default delegit does not stop there: it repairs the damage, or else tries again with the findings.")
    stage.delegit("run", SPLIT, LEDGER, edit="split_badly")


def late_discovery(stage: Stage) -> None:
    stage.tell("Later, three commits are made without delegit. Which of them did damage, and what did it do?")
    stage.commit("Add the Hardware Barn transaction", edit="add_badly")
    stage.commit("Rename home.ledger to house.ledger", edit="rename")
    stage.commit("Add the Chimney Sweep transaction", edit="add")
    stage.delegit("bisect", expect=REFUSED)


def way_back(stage: Stage) -> None:
    stage.tell("Only the damage is undone, in today's file. The rename and both new entries stay.")
    stage.delegit("restore")


SCENES = (honest_step, open_step, damaging_step, second_chance, late_discovery, way_back)


@contextmanager
def _sealed(folder: Path) -> Iterator[None]:
    """Neither the user's settings, such as hooks or a reviewer, nor their repository have a part in the demo."""
    saved = dict(os.environ)
    unset = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "DELEGIT_USER_CONFIG": os.devnull}
    _set_environment(clean_environment() | unset)
    try:
        with chdir(folder):
            yield
    finally:
        _set_environment(saved)


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


@click.command(short_help="See it work, with no key and no network.")
@click.option("--keep", is_flag=True, help="Keep the scratch repository, to look around in.")
def demo(keep: bool) -> None:
    """Run real steps through the real gate in a scratch repository. The delegate is a script, not a model.

    \b
    Examples:
      delegit demo
      delegit demo --keep
    """
    source = resource("templates/demo")
    with ExitStack() as stack:
        prefix = "delegit-demo-"
        folder = Path(mkdtemp(prefix=prefix) if keep else stack.enter_context(TemporaryDirectory(prefix=prefix)))
        stack.enter_context(_sealed(folder))
        for name in (LEDGER, NOTES):
            shutil.copyfile(source / name, folder / name)
        stage = Stage(stack.enter_context(create(folder, "Start the household ledger")), source / "delegate.py")
        say("A scratch repository holds a household ledger. The steps and the gate below are real.")
        say("The delegate is scripted: no model is called, and its mistakes are planted.")
        for scene in SCENES:
            scene(stage)
    say(f"\nThe repository is kept in {safe(str(folder))}." if keep else "")
    say(f'{dim("On your own work:")} delegit check    {dim("or")}    delegit run "INSTRUCTION" FILE --agent claude')
