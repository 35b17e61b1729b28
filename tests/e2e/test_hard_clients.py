"""Clients that are slow, silent, deaf or very many cost bounded memory and hold up nobody."""

import itertools
import json
import resource
import select
import signal
import socket
import ssl
import struct
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from e2e.access import metric
from e2e.api import Api, request_body
from e2e.confined import SANITIZER, descriptors_of, memory_capped, traced
from e2e.raw_http import RawConnection
from e2e.schemas import field, record, revision

from bench.processes import cpu_seconds
from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS, Server

LARGE = record("Large", field("a", doc="x" * 7_000_000))  # More than a socket's buffers take.
LARGEST_BODY_BYTES = 16 << 20
# The 512 MiB that bodies in transit may total, and room for work on them.
MEGABYTES_FOR_BODIES = 900
NEVER = "86400"
CUT_OFF = (ConnectionError, ssl.SSLError)

plain_and_tls = pytest.mark.parametrize("scheme", [[], ["--tls"]], ids=["plain", "tls"])
fills_memory = pytest.mark.skipif(SANITIZER == "thread", reason="takes gigabytes and minutes")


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


@pytest.fixture
def start(tmp_path):
    """Unless the flags say otherwise, no timeout ends a connection."""

    def started(*flags):
        env = {"TENET_THREADS": "2", "TENET_IDLE_TIMEOUT": NEVER, "TENET_REQUEST_TIMEOUT": NEVER}
        server = stack.enter_context(Server(tmp_path / "data", flags, env))
        clients = Clients(server)
        stack.callback(clients.leave)
        return server, clients

    with ExitStack() as stack:
        yield started


@plain_and_tls
def test_slow_idle_and_deaf_clients_hold_up_nobody_and_are_served_in_the_end(start, scheme):
    server, clients = start(*scheme, "--threads", "1")
    clients.register("large", LARGE)
    clients.connect(handshake=False)
    idle, slow = clients.connect(), clients.connect()
    deaf = [clients.sending("GET", path) for path in ("/schemas/ids/1", "/schemas")]
    body = body_of(revision(0))
    request = slow.head("POST", "/subjects/slow/versions", f"Content-Length: {len(body)}") + body
    with Api(server.url, ca=server.ca) as other:
        for number, byte in enumerate(request, 1):
            assert other.register(f"s{number}", revision(number))["version"] == 1
            slow.send(bytes([byte]))
    assert slow.receive().json["version"] == 1
    assert json.loads(deaf[0].receive().json["schema"]) == LARGE
    assert json.loads(deaf[1].receive().json[0]["schema"]) == LARGE
    idle.send(idle.head("GET", "/subjects/slow/versions"))
    assert idle.receive().json == [1]


@plain_and_tls
def test_timeouts_end_slow_idle_and_deaf_clients(start, scheme):
    server, clients = start(*scheme)
    clients.register("large", LARGE)
    server.flags += ["--idle-timeout", "2", "--request-timeout", "2"]
    server.restart()
    clients.connect(handshake=False)
    clients.connect()
    # Only the end of the connection tells this client where the reply ends.
    deaf = clients.sending("GET", "/schemas", version="1.0")
    slow = clients.sending("POST", "/subjects/a", length=1_000_000)

    def is_cut_off():
        try:
            slow.send(b" ")
        except CUT_OFF:
            return True
        return False

    wait_for(is_cut_off, "the slow client to be cut off")
    wait_until_alone(server)
    with pytest.raises(CUT_OFF):
        deaf.receive()


def stall_uploads(clients, count):
    """Each sends enough to be given room for the largest body."""
    part = bytes(LARGEST_BODY_BYTES // 2 + 1)
    for _ in range(count):
        with suppress(*CUT_OFF):
            clients.sending("POST", "/subjects/a", part, LARGEST_BODY_BYTES)


def stall_replies(clients, count):
    deaf = [clients.sending("GET", "/schemas/ids/1") for _ in range(count)]
    wait_for(lambda: all(map(has_news, deaf)), "the replies to begin")


@pytest.mark.skipif(bool(SANITIZER), reason="runs under no cap")
def test_the_memory_cap_of_these_tests_binds(start):
    server, clients = start()

    def exhaust():
        stall_uploads(clients, 15)
        wait_for(lambda: not server.running, "the server to run out of memory")

    with pytest.raises(AssertionError, match="has died"), memory_capped(server, 100):
        exhaust()
    assert server.wait() == -signal.SIGABRT


@fills_memory
@plain_and_tls
@pytest.mark.parametrize(("stall", "count"), [(stall_uploads, 60), (stall_replies, 140)])
def test_stalled_clients_give_up_their_memory_to_others(start, scheme, stall, count):
    server, clients = start(*scheme)
    clients.register("large", LARGE)

    def serves_the_largest():
        with suppress(*CUT_OFF):
            found = clients.ask("POST", "/subjects/large", body_of(LARGE).ljust(LARGEST_BODY_BYTES))
            return found.status == 200 and found.json["id"] == 1

    with memory_capped(server, MEGABYTES_FOR_BODIES, unused_megabytes=1000):
        stall(clients, count)
        assert clients.register("small", revision(1)) == 2
        wait_for(lambda: metric(server, "tenet_http_connections") < count / 3, "them to go")
        wait_for(serves_the_largest, "room for a large request")


@fills_memory
def test_of_many_largest_bodies_at_once_some_are_served_and_the_rest_told_to_retry(start):
    server, clients = start()
    clients.register("a", record("Large"))
    path = "/compatibility/subjects/a/versions"
    body, step, statuses = body_of(LARGE).ljust(LARGEST_BODY_BYTES), 1 << 18, Counter()
    with memory_capped(server, MEGABYTES_FOR_BODIES, unused_megabytes=1000):
        senders = [clients.sending("POST", path, length=len(body)) for _ in range(80)]
        for offset in range(0, len(body), step):
            for raw in itertools.filterfalse(has_news, senders):
                with suppress(*CUT_OFF):
                    raw.send(memoryview(body)[offset : offset + step])
        for raw in senders:
            # On a very busy machine a sender may have been taken for stalled.
            with suppress(*CUT_OFF):
                if raw.stream.peek(1):
                    reply = raw.receive()
                    statuses[reply.status, reply.headers["Retry-After"]] += 1
        assert statuses.keys() == {(200, None), (503, "1")}
        assert clients.ask("POST", path, body).json == {"is_compatible": False}


@pytest.mark.usefixtures("many_descriptors")
@pytest.mark.parametrize(
    ("scheme", "count"), [([], 10_000), (["--tls"], 300)], ids=["plain", "tls"]
)
def test_a_crowd_that_stays_connected_keeps_little_memory(start, scheme, count):
    server, clients = start(*scheme)
    schema = record("Medium", field("a", doc="x" * 20_000))
    clients.register("a", schema)
    body, crowd, alone = body_of(schema), [], descriptors_of(server)
    with memory_capped(server, 300):
        while len(crowd) < count:
            group = [clients.sending("POST", "/subjects/a", body) for _ in range(100)]
            assert {raw.receive().status for raw in group} == {200}
            crowd += group
        assert clients.register("b", revision(1)) == 2
        assert descriptors_of(server) >= count
        for raw in crowd[::50]:
            raw.send(raw.head("GET", "/subjects"))
            assert raw.receive().json == ["a", "b"]
    clients.leave()
    wait_for(lambda: descriptors_of(server) <= alone, "descriptors to be closed")


@pytest.mark.usefixtures("many_descriptors")
def test_requests_that_no_queue_has_room_for_are_told_to_retry(start):
    server, clients = start("--threads", "1")
    clients.register("a", revision(1))
    server.restart()
    tasks = Path(f"/proc/{server.pid}/task")

    def readers():
        named = [it for it in tasks.iterdir() if (it / "comm").read_text() == "tenet-reader\n"]
        return [it.name for it in named] if len(named) == 2 else None

    # The disk hangs, and with it both threads that read a schema for the first time.
    hang = "--trace=pread64", f"--inject=pread64:delay_enter={NEVER}s"
    with memory_capped(server, 400):
        with traced(server, *hang, threads=wait_for(readers)):
            waiting = [clients.sending("GET", "/schemas/ids/1") for _ in range(2 + 16_384)]
            assert clients.ask("GET", "/health/ready").status == 200
            assert not any(map(has_news, waiting))
            refusal = clients.ask("GET", "/schemas/ids/1")
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
        assert {raw.stream.readline() for raw in waiting} == {b"HTTP/1.1 200 OK\r\n"}


def limit_descriptors(server, most):
    _, ceiling = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (most, ceiling))


@plain_and_tls
def test_out_of_descriptors_the_longest_idle_go_and_the_store_still_works(start, scheme):
    server, clients = start(*scheme)
    limit_descriptors(server, 128)
    with memory_capped(server, 300):
        silent = [clients.connect(handshake=False) for _ in range(400)]
        assert silent[0].closed_by_server()
        for number in range(1, 41):
            clients.connect(handshake=False)
            assert clients.register("a", revision(number)) == number
            assert (server.data / "ids-issued").read_text() == f"{number}\n"
            assert metric(server, "process_resident_memory_bytes") > 0
        assert descriptors_of(server) < 120
    assert 1 <= server.log.count("Too many open files") <= 3
    clients.leave()
    wait_until_alone(server)
    server.kill()
    server.start()
    assert len(clients.ask("GET", "/subjects/a/versions").json) == 40


@pytest.mark.skipif(bool(SANITIZER), reason="sanitizers need descriptors of their own")
def test_with_no_descriptor_at_all_the_server_rests_and_then_recovers(start):
    server, clients = start()
    limit_descriptors(server, 3)
    waiting = clients.sending("GET", "/subjects")
    wait_for(lambda: "Too many open files" in server.log)
    before = cpu_seconds([server.pid])
    assert not select.select([waiting.socket], [], [], 1)[0]
    assert cpu_seconds([server.pid]) - before < 0.2
    limit_descriptors(server, 128)
    assert waiting.receive().json == []
