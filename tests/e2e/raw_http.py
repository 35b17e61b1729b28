"""HTTP over a bare socket, for requests that a client library would not send."""

import http.client
import socket
from urllib.parse import urlsplit

from tools.registry import PATIENCE_SECONDS, Reply


class RawConnection:
    def __init__(self, url, connected=None):
        address = urlsplit(url)
        self.host = address.netloc
        self.socket = connected or socket.create_connection(
            (address.hostname, address.port), PATIENCE_SECONDS
        )
        self.stream = self.socket.makefile("rb")

    def head(self, method, path, *headers, version="1.1"):
        lines = [f"{method} {path} HTTP/{version}", f"Host: {self.host}", *headers, "", ""]
        return "\r\n".join(lines).encode()

    def send(self, data):
        self.socket.sendall(data)

    def receive(self, has_body=True):
        status_line = self.stream.readline()
        assert status_line.startswith(b"HTTP/1."), status_line
        headers = http.client.parse_headers(self.stream)
        body = self._body(headers) if has_body else b""
        return Reply(int(status_line.split()[1]), headers, body.decode())

    def _body(self, headers):
        if headers["Transfer-Encoding"] != "chunked":
            return self.stream.read(int(headers.get("Content-Length", -1)))
        chunks = []
        while size := int(self.stream.readline(), 16):
            chunks.append(self.stream.read(size))
            assert self.stream.read(2) == b"\r\n"
        assert self.stream.read(2) == b"\r\n"
        return b"".join(chunks)

    def closed_by_server(self):
        return self.stream.read(1) == b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()
        self.socket.close()
