"""Many connections to one server, each doing just what a test tells it to."""

import itertools
import json
import select
import socket
import ssl
import struct
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

from e2e.access import metric
from e2e.api import request_body
from e2e.raw_http import RawConnection
from e2e.schemas import field, record

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS, Server

LARGE = record("Large", field("a", doc="x" * 7_000_000))  # More than a socket's buffers take.
LARGEST_BODY_BYTES = 16 << 20
# The 512 MiB that bodies in transit may total, and room for work on them.
MEGABYTES_FOR_BODIES = 900
NEVER = "86400"
CUT_OFF = (ConnectionError, ssl.SSLError)


class Clients:
    """Connections to one server, which stay open until `leave`."""

    def __init__(self, server):
        self.server = server
        self._tls = ssl.create_default_context(cafile=server.ca) if server.ca else None
        self._open = ExitStack()
        # Several addresses, so that a crowd takes none of the ports that other tests need.
        self._sources = itertools.cycle(f"127.0.0.{n}" for n in range(2, 18))

    def connect(self, handshake=True):
        address = urlsplit(self.server.url)
        peer = socket.create_connection(
            (address.hostname, address.port), PATIENCE_SECONDS, (next(self._sources), 0)
        )
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        if self._tls and handshake:
            peer = self._tls.wrap_socket(
                peer, server_hostname=address.hostname, suppress_ragged_eofs=False
            )
        return self._open.enter_context(RawConnection(self.server.url, peer))

    def sending(self, method, path, body=b"", length=None, **options):
        raw = self.connect()
        length = len(body) if length is None else length
        raw.send(raw.head(method, path, f"Content-Length: {length}", **options) + body)
        return raw

    def ask(self, method, path, body=b""):
        with self.sending(method, path, body) as raw:
            return raw.receive()

    def register(self, subject, schema):
        reply = self.ask("POST", f"/subjects/{subject}/versions", body_of(schema))
        assert reply.status == 200, reply.text
        return reply.json["id"]

    def leave(self):
        self._open.close()


def body_of(schema):
    return json.dumps(request_body(schema)).encode()


def has_news(raw):
    poll = select.poll()
    poll.register(raw.socket, select.POLLIN)
    return bool(poll.poll(0))


def wait_until_alone(server):
    wait_for(lambda: metric(server, "tenet_http_connections") == 1, "connections to end")


@contextmanager
def server_and_clients(folder, *flags):
    """Unless the flags say otherwise, no timeout ends a connection."""
    env = {"TENET_THREADS": "2", "TENET_IDLE_TIMEOUT": NEVER, "TENET_REQUEST_TIMEOUT": NEVER}
    with Server(folder, flags, env) as server:
        clients = Clients(server)
        try:
            yield server, clients
        finally:
            clients.leave()
