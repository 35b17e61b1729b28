"""An HTTP server on loopback whose answers a test decides."""

import threading
from contextlib import contextmanager, suppress
from http.client import HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tools.registry import Client


class Request(NamedTuple):
    method: str
    target: str
    headers: HTTPMessage
    body: bytes | None
    is_first_on_its_connection: bool

    def pass_on(self, url, *header_names):
        """Sends it to a real server, with only those of its headers."""
        headers = {name: self.headers[name] for name in header_names}
        with Client(url) as client:
            return client.request(self.method, self.target, self.body, headers)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    is_first = True

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))) or None
        request = Request(self.command, self.path, self.headers, body, self.is_first)
        self.is_first = False
        self.server.seen.append(request)
        if answer := self.server.answer(request):
            with suppress(ConnectionError):
                self.send(*answer)
        else:
            self.close_connection = True

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def send(self, status, text, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(text.encode()), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(answer, tls=None):
    """`answer(request)` gives a status, a text and perhaps headers, or None to hang up.

    The server has its `url`, and the requests that it has `seen`. `tls` is an SSLContext.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.answer, server.seen = answer, []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()
