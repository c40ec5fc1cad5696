"""An OpenAI-compatible server on loopback that answers from a script, well or badly."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    body: str
    status: int = 200
    content_type: str = "application/json"
    missing: int = 0  # bytes promised and never sent
    hangs: bool = False


def completion(text, finish_reason="stop", read=120, **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return Response(json.dumps({"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": 30}}))


def error(status, message):
    return Response(json.dumps({"error": {"message": message}}), status)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        response = server.script[min(len(server.requests), len(server.script)) - 1]
        if response.hangs:
            server.closing.wait()
            return
        data = response.body.encode()
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(data) + response.missing))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Loopback(ThreadingHTTPServer):
    """The last response of the script is repeated."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.script, self.requests, self.closing = [], [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answers(self, *responses):
        self.script = [completion(response) if isinstance(response, str) else response for response in responses]

    def question(self, number=-1):
        return self.requests[number]["body"]["messages"][-1]["content"]

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
