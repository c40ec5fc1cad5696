"""Read what the agents send to a hook into one shape."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from delegit.delegates.keys import redact
from delegit.frozen import Frozen

Kind = Literal["start", "end", "message", "subagent start", "subagent end", "late end", "idle", "exit"]
Dialect = Literal["plain", "copilot", "cursor"]

TIME_LIMIT = 60  # seconds that every agent gives the hook

_KINDS: dict[str, Kind] = {
    "UserPromptSubmit": "start",
    "BeforeAgent": "start",
    "beforeSubmitPrompt": "start",
    "Stop": "end",
    "AfterAgent": "end",
    "stop": "end",
    "afterAgentResponse": "message",
    "SubagentStop": "late end",
    "SessionEnd": "exit",
    "sessionEnd": "exit",
}
# Copilot and Cursor also run the hooks in Claude Code's settings. Both calls have these fields in common.
_IDENTITY = ("timestamp", "generation_id", "loop_count", "prompt_id", "turn_id", "agent_id", "stop_hook_active")
_TRANSCRIPT_TAIL = 2**20  # bytes
_FLUSH_SECONDS = 1.0  # Copilot writes its transcript about a tenth of a second after it calls the hook


class Event(Frozen):
    """Its texts hold no keys."""

    kind: Kind
    dialect: Dialect
    session: str
    id: str
    places: tuple[Path, ...]  # the project's folders, then where the agent stands
    prompt: str = ""
    message: str = ""  # the agent's last, where the event or its transcript has it
    agent: str = ""  # the subagent that it is about
    retrying: bool = False  # a hook has sent the agent back
    subagents: tuple[str, ...] | None = None  # those still at work, if the agent says
    commands: tuple[str, ...] = ()  # background commands that are still running


def read_event(fields: Mapping[str, Any]) -> Event | None:
    """None for an event that needs nothing done."""
    kind = _KINDS.get(fields["hook_event_name"])
    if kind is None or (kind == "end" and fields.get("status") in ("aborted", "error")):  # that turn stays open
        return None
    if kind == "exit" and fields.get("reason") == "complete":
        kind = "idle"  # Copilot says this when it is interrupted, and also when it is going to wake up again
    if fields.get("agent_id") and kind in ("start", "end"):
        kind = "subagent start" if kind == "start" else "subagent end"
    dialect = _dialect(fields)
    message = fields.get("last_assistant_message") or fields.get("prompt_response") or fields.get("text") or ""
    if not message and kind in ("start", "end") and (transcript := fields.get("transcript_path")):
        message = _last_message(Path(transcript), fields["timestamp"] if dialect == "copilot" else None)
    tasks = [task for task in fields.get("background_tasks") or () if task.get("status") in ("running", "pending")]
    subagents = tuple(str(task.get("id")) for task in tasks if task.get("type") not in ("shell", "monitor"))
    return Event(
        kind,
        dialect,
        session=str(fields.get("parent_agent_id") or fields.get("conversation_id") or fields["session_id"]),
        id=sha256(ascii([message, *map(fields.get, _IDENTITY)]).encode()).hexdigest()[:16],
        places=_places(fields),
        prompt=redact(fields.get("prompt") or ""),
        message=redact(message),
        agent=str(fields.get("agent_id") or ""),
        retrying=bool(fields.get("stop_hook_active")),
        subagents=subagents if "background_tasks" in fields else None,
        commands=tuple(id for task in tasks if (id := str(task.get("id"))) not in subagents),
    )


def _dialect(fields: Mapping[str, Any]) -> Dialect:
    if "conversation_id" in fields:
        return "cursor"
    is_stamped = "timestamp" in fields and fields["hook_event_name"] in ("UserPromptSubmit", "Stop")
    return "copilot" if is_stamped else "plain"


def _places(fields: Mapping[str, Any]) -> tuple[Path, ...]:
    """Claude Code's `cwd` follows its `cd`. All but Codex name the project; there the variable is someone else's."""
    project = None if "turn_id" in fields else os.environ.get("CLAUDE_PROJECT_DIR")
    roots = [re.sub(r"^/(?=[A-Za-z]:)", "", root) for root in fields.get("workspace_roots") or [project] if root]
    return tuple(dict.fromkeys(map(Path, filter(None, (*roots, fields.get("cwd")))))) or (Path.cwd(),)


def _last_message(transcript: Path, written_by: object) -> str:
    """From a transcript of Claude Code's or Copilot's, once that has caught up with the time `written_by`."""
    deadline = time.monotonic() + _FLUSH_SECONDS
    entries = _entries(transcript)
    while isinstance(written_by, str) and time.monotonic() < deadline:
        if entries and str(entries[-1].get("timestamp")) >= written_by:
            break
        time.sleep(0.05)
        entries = _entries(transcript)
    for entry in reversed(entries):
        match entry:
            case {"agentId": str()} | {"isSidechain": True}:  # a subagent's
                continue
            case {"type": "assistant.message", "data": {"content": str(text)}} if text.strip():
                return text
            case {"type": "assistant", "message": {"content": [*_, {"type": "text", "text": str(text)}]}}:
                return text
    return ""


def _entries(transcript: Path) -> list[dict[str, Any]]:
    entries = []
    with suppress(OSError), transcript.open("rb") as file:
        file.seek(max(0, transcript.stat().st_size - _TRANSCRIPT_TAIL))
        for line in file:
            with suppress(ValueError, RecursionError):  # the first and last lines may be cut
                entries.append(json.loads(line))
    return [entry for entry in entries if isinstance(entry, dict)]
