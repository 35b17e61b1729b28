"""How a follower sends a write on, as seen from a relay at the primary's address."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest
from e2e.api import Api, Error, accepted, request_body
from e2e.schemas import revision

from tools.cluster import wait_for
from tools.kafka import HOST
from tools.registry import Client


class Seen(NamedTuple):
    is_first_on_its_connection: bool
    cookie: str | None


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    is_first = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command != "GET":
            self.server.writes.append(Seen(self.is_first, self.headers["Cookie"]))
        self.is_first = False
        if self.server.impostors_status:
            status, text, offset = self.server.impostors_status, "{}", None
        else:
            with Client(self.server.primary.url) as client:
                ticket = {"X-Tenet-Forwarded": self.headers["X-Tenet-Forwarded"]}
                reply = client.request(self.command, self.path, body, ticket)
            status, text, offset = reply.status, reply.text, reply.headers["X-Tenet-Offset"]
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(text.encode())))
            if offset:
                self.send_header("X-Tenet-Offset", offset)
            self.end_headers()
            self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(nodes):
    with ThreadingHTTPServer((HOST, 0), Relay) as server:
        server.writes, server.impostors_status = [], None
        server.primary = nodes.add("--advertised-url", f"http://{HOST}:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def follower(nodes, relay):
    with Api(nodes.add("--never-primary").url) as api:
        wait_for(lambda: api.get("/health/ready")["writable"])
        yield api


def test_only_a_write_that_can_be_repeated_goes_on_a_kept_connection(relay, follower):
    follower.register("s", revision(1))
    follower.register("s", revision(2), version=2)
    accepted(follower.post("/subjects/s/versions/2/tags", {}))
    accepted(follower.post("/tenet/v1/subjects/s/versions", request_body(revision(3))))
    follower.register("t", revision(1))
    assert [it.is_first_on_its_connection for it in relay.writes] == [True] * 4 + [False]


def test_only_signing_out_takes_the_cookie_along(relay, follower):
    cookie = {"Cookie": "tenet_session=x"}
    accepted(follower.request("PUT", "/config/sessions", {"compatibility": "NONE"}, cookie))
    assert follower.request("DELETE", "/tenet/v1/%73ession", None, cookie).status == 204
    assert [it.cookie for it in relay.writes] == [None, cookie["Cookie"]]


@pytest.mark.parametrize("status", [200, 999])
def test_another_program_at_the_primarys_address_cannot_acknowledge(relay, follower, status):
    relay.impostors_status = status
    assert follower.put("/config", {"compatibility": "NONE"}) == Error(50003)
    assert follower.get("/config") == {"compatibilityLevel": "BACKWARD"}
