"""`delegit hook turn`. It runs twice in every turn of an agent, so it loads only what the event needs."""

from __future__ import annotations

import json
import os
import sys

from delegit.errors import DelegitError


def is_switched_off() -> bool:
    return os.environ.get("DELEGIT_HOOKS") == "off"


def answer_turn() -> None:
    from delegit.guards.events import read_event
    from delegit.guards.sessions import Answer, respond

    event = None
    try:
        event = None if is_switched_off() else read_event(json.loads(sys.stdin.buffer.read()))
        answer = respond(event) if event else Answer([], [])
    except Exception as error:  # any other exit code could block the agent, again and again
        answer = Answer([], [error.cause if isinstance(error, DelegitError) else f"{type(error).__name__}: {error}"])
    if answer.is_noteworthy:
        from delegit.cli.output import say
        from delegit.render.turns import turn_answer

        if fields := turn_answer(answer, event.dialect if event else "plain"):
            say(json.dumps(fields))
