"""A scripted HTTP server on the loopback address, standing in for a remote service."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """A body that is not bytes is sent as JSON. Too high a Content-Length cuts the reply off."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Server:
    url: str
    requests: list


@contextmanager
def loopback_server(respond):
    """Serve `respond(Request) -> Response` and record the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Request(self.command, self.path, self.headers, body)
            requests.append(request)
            reply = respond(request)
            data = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            defaults = {"Content-Type": "application/json", "Content-Length": str(len(data))}
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for name, value in (defaults | reply.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

        do_GET = do_HEAD = do_POST = answer  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Server(f"http://127.0.0.1:{server.server_port}", requests)
        finally:
            server.shutdown()
