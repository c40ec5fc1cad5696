"""The `--agent` delegate: an agent's command line, described by a preset."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from delegit.delegates.command import run_with_prompt
from delegit.delegates.process import SHOWN_OUTPUT
from delegit.delegates.protocol import Outcome, Task, one_line
from delegit.delegates.settings import checked, load_settings, read_toml, settings_path
from delegit.errors import DelegitError
from delegit.resources import resource

_COUNTED_OUTPUT = 100_000  # characters: a long last message may follow the token counts
_KEYS = {"command": list, "args": list, "env": dict, "litter": list, "install": str, "usage": dict}


@dataclass(frozen=True, slots=True)
class AgentDelegate:
    name: str
    command: tuple[str, ...]
    env: Mapping[str, str]
    litter: tuple[str, ...]
    usage: Mapping[str, re.Pattern[str]]

    @property
    def label(self) -> str:
        return one_line(f"agent {self.name}")

    def edit(self, task: Task) -> Outcome:
        finished = run_with_prompt(lambda prompt_file: self._words(task, prompt_file), task, self.env, _COUNTED_OUTPUT)
        failure = finished.failure and f"{self.name} {finished.failure}"
        read, written = (self._tokens(side, finished.output) for side in ("input", "output"))
        return Outcome(failure, finished.output[-SHOWN_OUTPUT:], read, written)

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
        counts = (re.fullmatch(r"(\d{1,12}(?:\.\d+)?)(k?)", match[1] or "") for match in matches)
        return sum(round(float(count[1]) * (1000 if count[2] else 1)) for count in counts if count)


def find_agent(name: str) -> AgentDelegate:
    """A shipped preset, with whatever keys the user's config gives for it; or one of the user's own."""
    shipped, own = read_toml(resource("templates/agents.toml"))["agents"], load_settings().agents
    place = f"{settings_path()}: [agents.{name}]"
    if name not in shipped and name not in own:
        known = ", ".join(sorted({*shipped, *own}))
        raise DelegitError(f"There is no agent {name!r}.", f"Choose from {known}, or describe it in {place}.")
    preset: dict[str, Any] = shipped.get(name, {}) | checked(own.get(name, {}), _KEYS, place)
    if not preset.get("command"):
        raise DelegitError(f"{place} has no command.", 'Add one, such as command = ["my-agent", "{prompt_file}"].')

    program, *words = preset["command"]
    found = shutil.which(os.path.expanduser(program))
    if found is None:
        install = f"Install it ({preset['install']}), or give" if "install" in preset else "Give"
        raise DelegitError(f"The program {program} is not on PATH.", f"{install} its full path in {place}.")
    at = words.index("{args}") if "{args}" in words else len(words)
    words[at : at + 1] = preset.get("args", [])
    env = shipped.get(name, {}).get("env", {}) | preset.get("env", {})
    checked(env, dict.fromkeys(env, str), f"{place} env")
    usage = checked(preset.get("usage", {}), {"input": str, "output": str}, f"{place} usage")
    patterns = {side: _counter(pattern, place) for side, pattern in usage.items()}
    return AgentDelegate(name, (os.path.abspath(found), *words), env, tuple(preset.get("litter", ())), patterns)


def _counter(pattern: str, place: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise DelegitError(f"{place}: {pattern!r} is no regular expression: {error}.", "Correct it.") from None
    if compiled.groups != 1:
        raise DelegitError(f"{place}: {pattern!r} needs exactly one group.", r"Put (\d+) where the count stands.")
    return compiled
