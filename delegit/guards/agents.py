"""Add delegit's turn hook to an agent's settings, and take it out, keeping all else that they hold."""

from __future__ import annotations

import json
import re
import shlex
import stat
from pathlib import Path
from typing import Any, NamedTuple

from delegit.errors import DelegitError
from delegit.formats.storage import with_line_ends_of
from delegit.guards.events import TIME_LIMIT
from delegit.guards.shims import scripts_folder
from delegit.steps.store import write_atomically


class Agent(NamedTuple):
    title: str
    settings: str  # from the root of the work tree
    turn_start: str
    turn_end: str
    note: str = ""
    more_events: tuple[str, ...] = ()  # turns are judged without these, but less of them is seen
    flat: bool = False  # hooks stand right under their event, in a file with a version
    timeout: str | None = None  # the key for a hook's limit in seconds, where the default is too short

    @property
    def events(self) -> tuple[str, ...]:
        return self.turn_start, self.turn_end, *self.more_events

    @property
    def header(self) -> dict[str, int]:
        return {"version": 1} if self.flat else {}


_TURN = ("UserPromptSubmit", "Stop")
_TRUSTED = "if it trusts this folder"
AGENTS = {
    "claude": Agent("Claude Code", ".claude/settings.json", *_TURN, "", ("SessionEnd",), timeout="timeout"),
    "gemini": Agent("Gemini CLI", ".gemini/settings.json", "BeforeAgent", "AfterAgent", _TRUSTED, ("SessionEnd",)),
    "codex": Agent(
        "Codex", ".codex/hooks.json", *_TURN, "if you trust the hook in its /hooks", ("SubagentStop", "SessionEnd")
    ),
    "copilot": Agent(
        "Copilot CLI", ".github/hooks/delegit.json", *_TURN, _TRUSTED, ("SessionEnd",), flat=True, timeout="timeoutSec"
    ),
    "cursor": Agent(
        "Cursor",
        ".cursor/hooks.json",
        "beforeSubmitPrompt",
        "stop",
        _TRUSTED,
        ("afterAgentResponse", "sessionEnd"),
        flat=True,
        timeout="timeout",
    ),
}

CALL = "delegit hook turn"
_FAILED = "delegit is missing or failed, so this turn was NOT checked."

Settings = dict[str, Any]


def command(agent: Agent | None = None) -> str:
    """It always exits with 0, since 2 would block the agent, and it works on a machine with other paths too."""
    said = {"type": "progress", "message": _FAILED} if agent is AGENTS["copilot"] else {"systemMessage": _FAILED}
    return f'PATH="$PATH":{shlex.quote(scripts_folder())} {CALL} || echo {shlex.quote(json.dumps(said))}'


def read(path: Path) -> str | None:
    return path.read_bytes().decode("utf-8", "surrogateescape") if path.exists() else None


def is_installed(agent: Agent, path: Path) -> bool:
    events = _parse(agent, path, read(path)).get("hooks", {})
    return all(any(map(_calls_us, events.get(event, ()))) for event in (agent.turn_start, agent.turn_end))


def added(agent: Agent, path: Path, text: str | None) -> str:
    """The text of the settings with the hook in them."""
    settings: Settings = agent.header | _parse(agent, path, text)
    events = settings.setdefault("hooks", {})
    for event in agent.events:
        groups = events.setdefault(event, [])
        if not any(map(_calls_us, groups)):
            groups.append(_group(agent))
        for group in groups:
            for hook in filter(_is_ours, [group, *group.get("hooks", ())]):
                hook["command"] = command(agent)
    return text if text is not None and settings == _parse(agent, path, text) else _dump(settings, text)


def removed(agent: Agent, path: Path, text: str, original: str | None) -> str | None:
    """The text without the hook: `original`, byte for byte, unless something else has changed. None for no file."""
    settings = _without(agent, _parse(agent, path, text))
    earlier = _without(agent, _parse(agent, path, original))
    untouched = agent.header | settings == agent.header | earlier and CALL not in (original or "")
    return original if untouched else _dump(settings, text)


def write(path: Path, text: str | None) -> None:
    """Settings are often a link into someone's dotfiles, and may hold keys: the link and the mode both stay."""
    path = path.resolve()
    if text is None:
        path.unlink(missing_ok=True)
    elif text != read(path):
        mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o666
        write_atomically(path, text.encode("utf-8", "surrogateescape"), mode)


def _group(agent: Agent) -> Settings:
    hook = {"type": "command", "command": command(agent), **({agent.timeout: TIME_LIMIT} if agent.timeout else {})}
    return hook if agent.flat else {"hooks": [hook]}


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and CALL in str(hook.get("command"))


def _calls_us(group: Settings) -> bool:
    return any(map(_is_ours, [group, *group.get("hooks", ())]))


def _without(agent: Agent, settings: Settings) -> Settings:
    """Settings without our hook and without the lists that are then empty."""
    events = settings.get("hooks", {})
    for event in agent.events:
        for group in list(filter(_calls_us, events.get(event, ()))):
            group["hooks"] = [hook for hook in group.get("hooks", ()) if not _is_ours(hook)]
            if not group["hooks"]:
                events[event].remove(group)
        if not events.get(event):
            events.pop(event, None)
    if not events:
        settings.pop("hooks", None)
    return settings


def _parse(agent: Agent, path: Path, text: str | None) -> Settings:
    try:
        settings = json.loads((text or "").lstrip("\ufeff").strip() or "{}")
        events = settings.get("hooks", {})
        lists = [events.get(event, []) for event in agent.events]
        if all(isinstance(each, list) and all(isinstance(g.get("hooks", []), list) for g in each) for each in lists):
            return dict(settings)
        problem = "its hooks are not lists"
    except ValueError as error:
        problem = f"it is not plain JSON ({error})"
    except AttributeError:
        problem = "it does not have the shape of settings"
    wanted = json.dumps({**agent.header, "hooks": {event: [_group(agent)] for event in agent.events}})
    raise DelegitError(
        f"{path} was left as it is: {problem}.", f"Correct it, or edit it by hand. Delegit's part is: {wanted}"
    )


def _dump(settings: Settings, earlier: str | None) -> str:
    """JSON with the indentation and line ends of the earlier text."""
    indent = re.search(r'(?m)^[ \t]+(?=")', earlier or "")
    text = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return with_line_ends_of(earlier or "", text)
