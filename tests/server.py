"""An HTTP server on loopback that notes each request, and answers as a test tells it to."""

import json
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


@dataclass
class Request:
    method: str
    target: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def chat(self):
        return [(each["role"], each["content"]) for each in self.json["messages"]]


def reply(body=b"", status=200, **headers):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Content_Type": "application/json", "Content_Length": len(body), **headers}
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.0 {status} X\r\n{lines}\r\n".encode() + body


def answer(content, ending="stop", tokens=2, **fields):
    choice = {"message": {"content": content, **fields}, "finish_reason": ending}
    return reply({"choices": [choice], "usage": {"completion_tokens": tokens}})


def silence(handler):
    handler.server.is_closed.wait()


def trickle(handler):
    """Never idle for long enough to trip a socket's time-out."""
    handler.wfile.write(reply(Content_Length=100_000))
    while not handler.server.is_closed.wait(0.02):
        handler.wfile.write(b" ")


FAULTS = {
    "silence": (silence, "in time"),
    "trickle": (trickle, "in time"),
    "hang-up": (b"", "hung up"),
    "429": (reply({"error": "s3cret"}, 429), "status 429"),
    "503": (reply(b"s3cret", 503), "status 503"),
    "500": (reply(b"s3cret", 500, Content_Length=99), "status 500"),
    "502": (reply(b"s3cret " * 160_000, 502), "status 502"),
    "empty": (reply(), "empty reply"),
    "cut off": (reply(b'{"choices"', Content_Length=99), "cut-off"),
    "not JSON": (reply(b"<p>s3cret"), "not JSON"),
    "too deep": (reply(b"[" * 100_000), "not JSON"),
    "too large": (reply(b" " * 1_100_000), "1 MiB"),
}


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.replies = [answer("Fine.")]
        """Bytes, or functions of the handler. The last one repeats."""
        self.is_closed = Event()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.is_closed.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on the faults, as they should."""


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(self.command, self.path, self.headers, body))
        replies = self.server.replies
        response = replies.pop(0) if len(replies) > 1 else replies[0]
        if callable(response):
            response(self)
        else:
            self.wfile.write(response)

    do_GET = do_POST = do_PUT = respond


def was_asked_once(server, fault_words):
    """On a stalled machine, a short deadline can pass before the request has arrived."""
    return len(server.requests) in ((0, 1) if fault_words == "in time" else (1,))
