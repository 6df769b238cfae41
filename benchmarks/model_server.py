"""A loopback Chat Completions server that records every request. The model tests and benchmarks count here."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

CHARACTERS_IN_A_TOKEN = 3.3


@dataclass(frozen=True)
class Received:
    """A request as it came off the wire."""

    path: str
    headers: dict[str, str]
    body: dict[str, Any]

    @property
    def role(self) -> str:
        if "response_format" in self.body:
            return self.body["response_format"]["json_schema"]["name"]
        return "turns" if "\nIts plan:\n" in self.prompt else "plan"

    @property
    def prompt(self) -> str:
        content = self.body["messages"][-1]["content"]
        return content if isinstance(content, str) else content[0]["text"]

    @property
    def facts(self) -> dict[str, Any]:
        return json.loads(self.prompt)


@dataclass(frozen=True)
class Raw:
    """A whole HTTP reply, for faults and for other providers' formats."""

    body: dict[str, Any] = field(default_factory=dict)
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def completion(request: Received, text: str, finish: str = "stop") -> Raw:
    """`text` as a chat completion, with tokens estimated from its length."""
    sent = sum(len(message["content"]) for message in request.body["messages"])
    tokens = [round(size / CHARACTERS_IN_A_TOKEN) for size in (sent, len(text))]
    return Raw(
        {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted-1",
            "choices": [{"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": text}}],
            "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], "total_tokens": sum(tokens)},
        }
    )


class ModelServer:
    """Answers each request with what `answer` returns: a `Raw`, the reply's text, or a value to send as JSON."""

    def __init__(self, answer: Callable[[Received], object]) -> None:
        self.answer = answer
        self.requests: list[Received] = []
        self.replies: list[Raw] = []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.root = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.root}/v1"

    @property
    def tokens(self) -> int:
        return sum(reply.body.get("usage", {}).get("total_tokens", 0) for reply in self.replies)

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    def reply(self, request: Received) -> Raw:
        self.requests.append(request)
        reply = self.answer(request)
        if not isinstance(reply, Raw):
            reply = completion(request, reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False))
        self.replies.append(reply)
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        with suppress(ConnectionError, json.JSONDecodeError):  # the client timed out, or was killed
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = self.server.owner.reply(Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
            self.send_response(reply.status)
            for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(reply.body).encode())

    def log_message(self, *_: object) -> None:
        pass
