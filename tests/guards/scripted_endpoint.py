"""A scripted model on loopback that the real agent CLIs can talk to.

It speaks just enough of four APIs: Anthropic's messages (Claude Code), OpenAI's responses (Codex), Gemini's
generateContent (Gemini CLI) and chat completions (Copilot CLI, aider).

    with ScriptedEndpoint([Write("menu.csv", "tea,4\\n"), Say("Done.")]) as endpoint:
        env = endpoint.environment("claude", home)    # all that the agent needs; pass it as the whole environment
"""

from __future__ import annotations

import json
import os
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10  # claimed for every reply
KEY = "scripted-key-0123456789"

Json = dict[str, Any]


class Write(NamedTuple):
    """Make the agent replace a file with its own editing tool."""

    path: str
    text: str
    old: str | None = None  # for a tool that needs the earlier text; by default it is read from `path`


class Say(NamedTuple):
    """End the agent's turn."""

    text: str


class Shell(NamedTuple):
    """Make the agent run a command with its own shell tool."""

    command: str
    background: bool = False


class Spawn(NamedTuple):
    """Make the agent start a subagent, which plays a script of its own."""

    task: str
    script: Sequence[Action]


class Pause(NamedTuple):
    """Hold the next reply back."""

    seconds: float


class Call(NamedTuple):
    """Call one of the agent's tools by its name."""

    name: str
    arguments: Json
    namespace: str | None = None


Action = Write | Say | Shell | Spawn | Pause | Call


def _calls(agent: str, action: Write | Shell | Spawn) -> list[Call | Say]:
    """An action in the agent's own tools."""
    match agent, action:
        case "claude", Write(path, text):  # it writes only to a file that it has just read
            return [Call("Read", {"file_path": path}), Call("Write", {"file_path": path, "content": text})]
        case "claude", Shell(command, background):
            return [Call("Bash", {"command": command, "run_in_background": background})]
        case "claude", Spawn(task):
            return [Call("Agent", {"description": "Help", "prompt": task, "subagent_type": "general-purpose"})]
        case "codex", Write(path, text):
            patch = f"*** Begin Patch\n*** Add File: {path}\n{_marked('+', text)}*** End Patch"
            return [Call("exec_command", {"cmd": f"apply_patch <<'PATCH'\n{patch}\nPATCH"})]
        case "codex", Shell(command, background):
            return [Call("exec_command", {"cmd": command} | ({"yield_time_ms": 250} if background else {}))]
        case "codex", Spawn(task):
            return [Call("spawn_agent", {"message": task}, "multi_agent_v1")]
        case "gemini", Write(path, text):
            return [Call("write_file", {"file_path": path, "content": text})]
        case "gemini", Shell(command, background):
            return [Call("run_shell_command", {"command": command, "is_background": background})]
        case "gemini", Spawn(task):
            return [Call("invoke_agent", {"agent_name": "generalist", "prompt": task})]
        case "copilot", Write(path, text, old):  # its `create` refuses a file that exists
            return [Call("edit", {"path": path, "old_str": old or Path(path).read_text(), "new_str": text})]
        case "copilot", Shell(command, background):
            return [Call("bash", {"command": command, "description": "Run", "mode": "async" if background else "sync"})]
        case "copilot", Spawn(task):
            return [
                Call("task", {"name": "help", "description": "Help", "prompt": task, "agent_type": "general-purpose"})
            ]
        case "aider", Write(path, text):
            return [Say(f"{path}\n```\n{text}```\n")]
        case "aider", Shell(command):
            return [Say(f"```bash\n{command}\n```\n")]
    raise ValueError(f"{agent} has no tool for {action}")


def _marked(mark: str, text: str) -> str:
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


def _messages(action: Call | Say, id: str) -> list[Json]:
    if isinstance(action, Say):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": action.text}
    else:
        block = {"type": "tool_use", "id": id, "name": action.name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(action.arguments)}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    ending = {"stop_reason": "end_turn" if isinstance(action, Say) else "tool_use"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(action: Call | Say, id: str) -> list[Json]:
    if isinstance(action, Call):
        item = {"type": "function_call", "call_id": id, "name": action.name, "arguments": json.dumps(action.arguments)}
        item |= {"namespace": action.namespace} if action.namespace else {}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": action.text}]}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    return [
        {"type": "response.created", "response": {"id": f"resp_{id}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{id}", "usage": usage}},
    ]


def _generated(action: Call | Say, id: str) -> list[Json]:
    if isinstance(action, Call):
        part: Json = {"functionCall": {"id": id, "name": action.name, "args": action.arguments}}
    else:
        part = {"text": action.text}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    usage["totalTokenCount"] = INPUT_TOKENS + OUTPUT_TOKENS
    return [{"candidates": [candidate], "usageMetadata": usage, "responseId": id}]


def _chat(action: Call | Say, id: str) -> list[Json]:
    """A completion as the only chunk of a stream."""
    if isinstance(action, Call):
        function = {"name": action.name, "arguments": json.dumps(action.arguments)}
        message: Json = {"tool_calls": [{"index": 0, "id": id, "type": "function", "function": function}]}
    else:
        message = {"content": action.text}
    message["role"] = "assistant"
    ending = "tool_calls" if isinstance(action, Call) else "stop"
    choice = {"index": 0, "delta": message, "finish_reason": ending}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = INPUT_TOKENS + OUTPUT_TOKENS
    return [{"id": id, "object": "chat.completion.chunk", "model": "scripted", "choices": [choice], "usage": usage}]


_APIS = {"/messages": _messages, "/responses": _responses, "GenerateContent": _generated, "/chat/completions": _chat}


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedEndpoint

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = next((api for end, api in _APIS.items() if self.path.partition("?")[0].endswith(end)), None)
        if api is None:
            return self.refuse()
        request = json.loads(raw)
        events = api(*self.server.reply_to(request))
        names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        stream = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
        return self.send("text/event-stream", stream + ("data: [DONE]\n\n" if api is _chat else ""))

    def send(self, content_type: str, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def refuse(self) -> None:
        self.server.refused.append(f"{self.command} {self.path}")
        self.send_error(404)

    do_GET = do_HEAD = do_CONNECT = refuse

    def log_message(self, *_: object) -> None:
        pass


class ScriptedEndpoint(ThreadingHTTPServer):
    """Plays its script one action a request. It is also the agents' proxy, and lets nothing through.

    A request with no tools is a side question, such as a title for the session, unless it holds `question`.
    """

    def __init__(self, script: Iterable[Action], question: str | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Json] = []
        self.refused: list[str] = []
        self._script = deque(script)
        self._question = question
        self._subagents: list[tuple[str, str, deque[Action]]] = []  # the task, the id of its call, its script
        self._agent = ""

    def __enter__(self) -> ScriptedEndpoint:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def reply_to(self, request: Json) -> tuple[Call | Say, str]:
        text, id = json.dumps(request), f"call_{os.urandom(6).hex()}"
        if not (self._agent == "aider" or request.get("tools") or (self._question and self._question in text)):
            return Say("ok"), id
        self.requests.append(request)
        script = next((own for task, call, own in self._subagents if task in text and call not in text), self._script)
        while script:
            action = script.popleft()
            if isinstance(action, Call | Say):
                return action, id
            if isinstance(action, Pause):
                time.sleep(action.seconds)
                continue
            if isinstance(action, Spawn):
                self._subagents.append((action.task, id, deque(action.script)))
            script.extendleft(reversed(_calls(self._agent, action)))
        return Say("Done."), id

    def environment(self, agent: str, home: Path) -> dict[str, str]:
        """Set up an empty HOME, and give a whole environment, with telemetry and update checks off."""
        self._agent = agent
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8", "DO_NOT_TRACK": "1"}
        for name, value in {"HTTP_PROXY": self.url, "HTTPS_PROXY": self.url, "NO_PROXY": "127.0.0.1"}.items():
            env[name] = env[name.lower()] = value
        files: dict[str, str] = {}
        if agent == "claude":
            env |= {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
            switches = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY")
            env |= dict.fromkeys(switches, "1")
        elif agent == "codex":
            env |= {"SCRIPTED_API_KEY": KEY}
            files[".codex/config.toml"] = (
                'model = "scripted"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n'
                "analytics.enabled = false\nfeedback.enabled = false\nfeatures.plugins = false\n"
                f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.url}/v1"\n'
                'env_key = "SCRIPTED_API_KEY"\nwire_api = "responses"\n'
            )
        elif agent == "gemini":
            env |= {"GOOGLE_GEMINI_BASE_URL": self.url, "GEMINI_API_KEY": KEY, "GEMINI_MODEL": "gemini-2.5-flash"}
            files[".gemini/settings.json"] = json.dumps(
                {
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                    "privacy": {"usageStatisticsEnabled": False},
                    "telemetry": {"enabled": False},
                }
            )
        elif agent == "copilot":
            env |= {"COPILOT_PROVIDER_BASE_URL": f"{self.url}/v1", "COPILOT_PROVIDER_API_KEY": KEY}
            env |= {"COPILOT_MODEL": "scripted", "COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
        else:
            env |= {"OPENAI_API_BASE": f"{self.url}/v1", "OPENAI_API_KEY": KEY, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
            env |= {"AIDER_MODEL": "openai/scripted", "AIDER_EDIT_FORMAT": "whole"}
            files[".aider/caches/model_prices_and_context_window.json"] = '{"scripted": {}}'  # or it fetches one
        for name, text in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        return env
