"""Sessions that send the hook what the agents do.

The fields are as recorded from Claude Code 2.1.358, Codex 0.177.3, Gemini CLI 0.72.0 and Copilot CLI 1.0.102. Cursor's
are from its documentation.
"""

import json
from itertools import count


def sent_back(answer):
    """The text that the agent is sent back with, or nothing."""
    return answer.get("followup_message") or (answer["reason"] if answer.get("decision") == "block" else "")


def told(answer):
    return answer.get("systemMessage", "")


class Session:
    start, end = "UserPromptSubmit", "Stop"

    def __init__(self, repo, id="5e8a40be"):
        self.repo, self.id, self.cwd = repo, id, repo.path
        self.transcript = repo.path.parent / f"{id}.jsonl"
        self._ticks = count(1)
        self._turn, self._retrying = 0, False

    def call(self, payload):
        done = self.repo.delegit("hook", "turn", input=json.dumps(payload))
        assert done.code == 0
        return done.json if done.out else {}

    def send(self, name, **fields):
        return self.call({"hook_event_name": name, "session_id": self.id, "cwd": str(self.cwd), **fields})

    def prompt(self, text, **fields):
        self._turn += 1
        return self.send(self.start, prompt=text, **fields)

    def stop(self, message="Done.", **fields):
        answer = self._stop(message, stop_hook_active=self._retrying, **fields)
        self._retrying = bool(sent_back(answer))
        if self._retrying:
            self._retry(sent_back(answer))
        return answer

    def turn(self, prompt, files=None, message="Done."):
        assert self.prompt(prompt) == {}
        self.repo.write(files or {})
        return self.stop(message)

    def _stop(self, message, **fields):
        return self.send(self.end, last_assistant_message=message, **fields)

    def _retry(self, reason):
        assert self.send(self.start, prompt=reason) == {}

    def _now(self):
        return f"2026-12-26T08:50:00.{next(self._ticks):03}Z"

    def _log(self, entry):
        with self.transcript.open("a") as file:
            print(json.dumps(entry), file=file)


class Claude(Session):
    SHELL = ({"id": "bk1epd6ge", "type": "shell", "status": "running", "description": "make", "command": "make"},)
    SUBAGENT = ({"id": "a51729000", "type": "subagent", "status": "running", "agent_type": "general-purpose"},)

    def send(self, name, **fields):
        common = {"transcript_path": str(self.transcript), "prompt_id": f"p{self._turn}"}
        return super().send(name, permission_mode="acceptEdits", **common | fields)

    def notify(self, result="done"):
        inner = f"<task-id>bk1epd6ge</task-id>\n<status>completed</status>\n<result>{result}</result>"
        return self.prompt(f"<task-notification>\n{inner}\n</task-notification>")

    def _stop(self, message, background_tasks=(), **fields):
        self._log({"type": "assistant", "message": {"content": [{"type": "text", "text": message}]}})
        return super()._stop(message, background_tasks=background_tasks, session_crons=[], **fields)

    def _retry(self, reason):
        pass


class Codex(Session):
    def send(self, name, **fields):
        return super().send(name, turn_id=f"t{self._turn}", model="gpt-5", permission_mode="default", **fields)

    def spawn(self, task):
        return self.send(self.start, agent_id="01a2b18a", agent_type="default", prompt=task)

    def subagent_stop(self, retrying=False):
        fields = {"stop_hook_active": retrying, "last_assistant_message": "Done."}
        return self.send("SubagentStop", agent_id="01a2b18a", agent_type="default", **fields)

    def _retry(self, reason):
        pass


class Gemini(Session):
    start, end = "BeforeAgent", "AfterAgent"
    _said = ""

    def send(self, name, **fields):
        return super().send(name, timestamp=self._now(), **fields)

    def _stop(self, message, **fields):
        self._said = f"{self._said}\n{message}" if self._retrying else message
        return self.send(self.end, prompt_response=self._said, **fields)


class Copilot(Session):
    def send(self, name, **fields):
        now = self._now()
        self._log({"type": "hook.start", "data": {}, "timestamp": now})
        return super().send(name, timestamp=now, **fields)

    def notify(self):
        return self.prompt('<system_notification>\nShell command "Run" has completed.\n</system_notification>')

    def spawn(self, task):
        return self._as_subagent(self.start, prompt=task)

    def subagent_stop(self):
        return self._as_subagent(self.end, stop_reason="end_turn", stop_hook_active=False)

    def _as_subagent(self, name, **fields):
        return self.send(name, session_id="de1ee0b8", agent_id="de1ee0b8", parent_agent_id=self.id, **fields)

    def _stop(self, message, **fields):
        self._log({"type": "assistant.message", "data": {"content": message, "toolRequests": []}})
        return self.send(self.end, transcript_path=str(self.transcript), stop_reason="end_turn", **fields)


class Cursor(Session):
    start, end = "beforeSubmitPrompt", "stop"
    _loops = 0  # of the whole conversation

    def send(self, name, **fields):
        common = {"conversation_id": self.id, "generation_id": f"g{self._turn}", "transcript_path": None}
        return self.call({"hook_event_name": name, "workspace_roots": [str(self.repo.path)], **common, **fields})

    def _stop(self, message, stop_hook_active, status="completed"):
        self._loops += stop_hook_active
        self.send("afterAgentResponse", text=message)
        return self.send(self.end, status=status, loop_count=self._loops)


SESSIONS = {"claude": Claude, "codex": Codex, "gemini": Gemini, "copilot": Copilot, "cursor": Cursor}
