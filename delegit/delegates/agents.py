"""The `--agent` delegate: an agent's command line, described by a preset."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from delegit.delegates import process
from delegit.delegates.command import ask_outside, run_with_prompt
from delegit.delegates.keys import one_line
from delegit.delegates.protocol import Outcome, Reply, Task
from delegit.delegates.settings import load_settings, settings_path
from delegit.errors import DelegitError
from delegit.resources import resource
from delegit.settings import Table

_COUNTED_OUTPUT = 100_000  # characters: a long last message may follow the token counts
_MOST_DENIALS = 5
_MULTIPLES = {"": 1, "k": 1000, "m": 1_000_000}
_COMMAND_KEYS: dict[str, type] = {"command": list, "args": list, "env": dict}
_KEYS = _COMMAND_KEYS | {"litter": list, "install": str, "usage": dict, "denied": str, "ask": dict}
_ASK_KEYS = _COMMAND_KEYS | {"answer": str}

_Table = dict[str, Any]


@dataclass(frozen=True, slots=True)
class AgentDelegate:
    name: str
    command: tuple[str, ...]
    env: Mapping[str, str]
    litter: tuple[str, ...]
    usage: Mapping[str, re.Pattern[str]]
    denied: re.Pattern[str] | None = None

    @property
    def label(self) -> str:
        return one_line(f"agent {self.name}")

    def edit(self, task: Task) -> Outcome:
        finished = run_with_prompt(lambda prompt_file: self._words(task, prompt_file), task, self.env, _COUNTED_OUTPUT)
        failure = finished.failure and f"{self.name} {finished.failure}"
        read, written = (self._tokens(side, finished.output) for side in ("input", "output"))
        return Outcome(failure, finished.output[-process.SHOWN_OUTPUT :], read, written, self._denials(finished.output))

    def _denials(self, output: str) -> tuple[str, ...]:
        """An agent that was denied a tool still reports success, with that part undone."""
        matches = self.denied.finditer(output) if self.denied else ()
        denied = list(dict.fromkeys((match[match.re.groups] or "").replace('\\"', '"') for match in matches))
        if len(denied) > _MOST_DENIALS:
            denied[_MOST_DENIALS:] = [f"{len(denied) - _MOST_DENIALS} more"]
        return tuple(one_line(f"{self.name} was denied, so work may be left undone: {what}") for what in denied)

    def _words(self, task: Task, prompt_file: Path) -> list[str]:
        words: list[str] = []
        for word in self.command:
            if word != "{files}":
                words.append(word.replace("{prompt_file}", str(prompt_file)))
            elif task.scope:
                words += [os.path.join(".", path) for path in task.files]  # so that none reads as an option
        return words

    def _tokens(self, side: str, output: str) -> int:
        matches = self.usage[side].finditer(output) if side in self.usage else ()
        counts = (re.fullmatch(r"(\d{1,12}(?:\.\d+)?)([km]?)", match[1] or "") for match in matches)
        return sum(round(float(count[1]) * _MULTIPLES[count[2]]) for count in counts if count)


def find_agent(name: str) -> AgentDelegate:
    """A shipped preset, with whatever keys the user's config gives for it; or one of the user's own."""
    shipped, own, place = _tables(name)
    preset = _merged(shipped, own, place)
    usage = Table(preset.get("usage", {}), f"{place} usage").typed({"input": str, "output": str})
    counters = {side: _pattern(pattern, place) for side, pattern in usage.items()}
    denied = _pattern(preset["denied"], place, one_group=False) if "denied" in preset else None
    return AgentDelegate(
        name, _command(preset, place), preset["env"], tuple(preset.get("litter", ())), counters, denied
    )


def ask_agent(name: str, question: str, timeout: float | None = None) -> Reply:
    """Ask in a fresh conversation, in an empty folder and with no means to edit.

    Raises DelegitError where asking again cannot help: no such preset, no `ask` table in it, or no program.
    """
    shipped, own, place = _tables(name)
    place = f"{place.removesuffix(']')}.ask]"
    preset = _merged(_asking(shipped.get("ask", {}), own), Table(own.get("ask", {}), place).typed(_ASK_KEYS), place)
    command = _command({"install": shipped.get("install")} | preset, place)
    pattern = _pattern(preset.get("answer", "(?s)(.*)"), place)
    finished, printed = ask_outside(
        lambda asked: [word.replace("{prompt_file}", str(asked)) for word in command], question, timeout, preset["env"]
    )
    answer = (found[1] or "").strip() if (found := pattern.search(printed)) else ""
    if failure := finished.failure or ("" if answer else "gave no answer"):
        last_line = (printed.strip() or finished.output).rpartition("\n")[2]
        return Reply(failure=one_line(f"{name} {failure}" + (f" ({last_line})" if last_line else "")))
    return Reply(answer)


def _asking(shipped: _Table, own: _Table) -> _Table:
    """The agent that the user set up for editing also answers: the same program, variables and model.

    Their other arguments stay out, since those may let it edit.
    """
    if not shipped:
        return {}
    args = own.get("args", [])
    model = [word for pair in pairwise(args) if pair[0] in ("--model", "-m") for word in pair]
    model += [word for word in args if word.startswith("--model=")]
    program = own.get("command", ())[:1] or shipped["command"][:1]
    env = own.get("env", {}) | shipped.get("env", {})
    return shipped | {"command": [*program, *shipped["command"][1:]], "args": model, "env": env}


def _tables(name: str) -> tuple[_Table, _Table, str]:
    """The shipped preset, the user's keys for it, and where those stand."""
    shipped, own = Table.read(resource("templates/agents.toml")).values["agents"], load_settings().agents
    place = f"{settings_path()}: [agents.{name}]"
    if name not in shipped and name not in own:
        known = ", ".join(sorted({*shipped, *own}))
        raise DelegitError(f"There is no agent {name!r}.", f"Choose from {known}, or describe it in {place}.")
    return shipped.get(name, {}), Table(own.get(name, {}), place).typed(_KEYS), place


def _merged(shipped: _Table, own: _Table, place: str) -> _Table:
    env = shipped.get("env", {}) | own.get("env", {})
    return shipped | own | {"env": Table(env, f"{place} env").typed(dict.fromkeys(env, str))}


def _command(preset: _Table, place: str) -> tuple[str, ...]:
    if not preset.get("command"):
        raise DelegitError(f"{place} has no command.", 'Add one, such as command = ["my-agent", "{prompt_file}"].')
    templates = str(resource("templates/agents.toml").parent)
    program, *words = (word.replace("{templates}", templates) for word in preset["command"])
    found = shutil.which(os.path.expanduser(program))
    if found is None:
        install = f"Install it ({preset['install']}), or give" if preset.get("install") else "Give"
        raise DelegitError(f"The program {program} is not on PATH.", f"{install} its full path in {place}.")
    at = words.index("{args}") if "{args}" in words else len(words)
    words[at : at + 1] = preset.get("args", [])
    return os.path.abspath(found), *words


def _pattern(pattern: str, place: str, *, one_group: bool = True) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise DelegitError(f"{place}: {pattern!r} is no regular expression: {error}.", "Correct it.") from None
    if one_group and compiled.groups != 1:
        raise DelegitError(f"{place}: {pattern!r} needs exactly one group.", "Put brackets around the part to take.")
    return compiled
