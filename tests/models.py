"""A stand-in for a language model's server, on loopback, which answers as it is told to."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tutee_core.llm.client import connect
from tutee_core.settings import ModelSettings

PATIENCE = 120
HANG = object()
"""An answer that never comes."""
OTHER = '{"kind": "other", "steps": []}'


def steps(*parts):
    """Each is (do, what, where), or a whole step."""
    listed = [
        part if isinstance(part, dict) else dict(zip(("do", "what", "where"), part, strict=False))
        for part in parts
    ]
    return json.dumps({"kind": "request", "steps": listed})


@dataclass
class Raw:
    status: int
    body: str = '{"error": {"message": "no"}}'
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop"):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant"}}
    choice["message"]["content"] = content
    return Raw(200, json.dumps({"id": "1", "object": "chat.completion", "choices": [choice]}))


class StandIn(ThreadingHTTPServer):
    """Gives `answers` in turn, and then the last again. One may be a function of the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers, self.same = [OTHER], True
        self.requests, self.keys = [], []
        self.hanging, self.hung_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def client(self, **settings):
        return connect(ModelSettings(llm_url=self.url, llm_model="stand-in", **settings))

    @property
    def lines(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def answer(self, request):
        if request["messages"][-1]["content"].startswith("A: "):
            return json.dumps({"same": self.same})
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        return answer(request) if callable(answer) else answer

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    timeout = PATIENCE

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"])
        if (answer := self.server.answer(request)) is HANG:
            self.server.hanging.set()
            self.rfile.read(1)
            self.server.hung_up.set()
            return
        raw = answer if isinstance(answer, Raw) else completion(answer)
        self.send_response(raw.status)
        for name, value in {"Content-Type": "application/json", **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(raw.body.encode())

    def log_message(self, *_):
        pass
