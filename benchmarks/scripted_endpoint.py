"""A scripted model on loopback that the real agent CLIs can talk to.

It speaks just enough of four APIs: Anthropic's messages (Claude Code), OpenAI's responses (Codex), Gemini's
generateContent (Gemini CLI) and chat completions (aider).

    with ScriptedEndpoint([Write("menu.csv", "tea,4\\n"), Say("Done.")]) as endpoint:
        env = endpoint.environment("claude", home)    # all that the agent needs; pass it as the whole environment
"""

from __future__ import annotations

import json
import os
import threading
from collections import deque
from collections.abc import Iterable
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


class Say(NamedTuple):
    """End the agent's turn."""

    text: str


class _Read(NamedTuple):
    path: str


Action = Write | Say | _Read


def _claude(action: Action, number: int) -> list[Json]:
    if isinstance(action, Say):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": action.text}
    else:
        writes = isinstance(action, Write)
        arguments = {"file_path": action.path} | ({"content": action.text} if writes else {})
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": "Write" if writes else "Read", "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    ending = {"stop_reason": "end_turn" if isinstance(action, Say) else "tool_use"}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def _codex(action: Action, number: int) -> list[Json]:
    if isinstance(action, Write):
        added = "".join(f"+{line}\n" for line in action.text.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {action.path}\n{added}*** End Patch"
        arguments = json.dumps({"cmd": f"apply_patch <<'PATCH'\n{patch}\nPATCH"})
        item = {"type": "function_call", "call_id": f"call_{number}", "name": "exec_command", "arguments": arguments}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": action[0]}]}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def _gemini(action: Action, number: int) -> list[Json]:
    if isinstance(action, Write):
        part = {"functionCall": {"name": "write_file", "args": {"file_path": action.path, "content": action.text}}}
    else:
        part = {"text": action[0]}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    usage["totalTokenCount"] = INPUT_TOKENS + OUTPUT_TOKENS
    return [{"candidates": [candidate], "usageMetadata": usage, "responseId": str(number)}]


def _aider(action: Action, number: int) -> list[Json]:
    text = f"{action.path}\n```\n{action.text}```\n" if isinstance(action, Write) else action[0]
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    return [{"id": str(number), "object": "chat.completion", "model": "scripted", "choices": [choice], "usage": usage}]


_APIS = {"/messages": _claude, "/responses": _codex, "GenerateContent": _gemini, "/chat/completions": _aider}


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedEndpoint

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = next((api for end, api in _APIS.items() if self.path.partition("?")[0].endswith(end)), None)
        if api is None:
            return self.refuse()
        request = json.loads(raw)
        if api is _aider or request.get("tools"):
            self.server.requests.append(request)
            action = self.server.next_action(reads_first=api is _claude)
        else:
            action = Say("ok")  # a side question, such as a title for the session
        events = api(action, len(self.server.requests))
        if api is _aider:
            return self.send("application/json", json.dumps(events[0]))
        names = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        stream = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
        return self.send("text/event-stream", stream)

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
    """Plays its script one action a request. It is also the agents' proxy, and lets nothing through."""

    def __init__(self, script: Iterable[Write | Say]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Json] = []
        self.refused: list[str] = []
        self._script = deque(script)
        self._has_read = False

    def __enter__(self) -> ScriptedEndpoint:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def next_action(self, *, reads_first: bool) -> Action:
        """Claude Code writes only to a file that it has just read."""
        if not self._script:
            return Say("Done.")
        self._has_read = reads_first and isinstance(self._script[0], Write) and not self._has_read
        return _Read(self._script[0].path) if self._has_read else self._script.popleft()

    def environment(self, agent: str, home: Path) -> dict[str, str]:
        """Set up an empty HOME, and give a whole environment, with telemetry and update checks off."""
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
        else:
            env |= {"OPENAI_API_BASE": f"{self.url}/v1", "OPENAI_API_KEY": KEY, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
            env |= {"AIDER_MODEL": "openai/scripted", "AIDER_EDIT_FORMAT": "whole", "AIDER_STREAM": "false"}
            files[".aider/caches/model_prices_and_context_window.json"] = '{"scripted": {}}'  # or it fetches one
        for name, text in files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        return env
