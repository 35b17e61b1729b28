"""Clients that are slow, silent, deaf or very many cost bounded memory and hold up nobody."""

import itertools
import json
import select
import signal
from collections import Counter
from contextlib import suppress

import pytest
from e2e.access import metric
from e2e.api import Api
from e2e.confined import SANITIZER, descriptors_of, limit_descriptors, memory_capped
from e2e.crowds import (
    CUT_OFF,
    LARGE,
    LARGEST_BODY_BYTES,
    MEGABYTES_FOR_BODIES,
    body_of,
    has_news,
    wait_until_alone,
)
from e2e.schemas import field, record, revision

from bench.processes import cpu_seconds
from tools.cluster import wait_for

fills_memory = pytest.mark.skipif(SANITIZER == "thread", reason="takes gigabytes and minutes")
plain_and_tls = pytest.mark.parametrize("scheme", [[], ["--tls"]], ids=["plain", "tls"])


@plain_and_tls
def test_slow_idle_and_deaf_clients_hold_up_nobody_and_are_served_in_the_end(start_crowded, scheme):
    server, clients = start_crowded(*scheme, "--threads", "1")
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
def test_timeouts_end_slow_idle_and_deaf_clients(start_crowded, scheme):
    server, clients = start_crowded(*scheme)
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
def test_the_memory_cap_of_these_tests_binds(start_crowded):
    server, clients = start_crowded()

    def exhaust():
        stall_uploads(clients, 15)
        wait_for(lambda: not server.running, "the server to run out of memory")

    with pytest.raises(AssertionError, match="has died"), memory_capped(server, 100):
        exhaust()
    assert server.wait() == -signal.SIGABRT


@fills_memory
@plain_and_tls
@pytest.mark.parametrize(("stall", "count"), [(stall_uploads, 60), (stall_replies, 140)])
def test_stalled_clients_give_up_their_memory_to_others(start_crowded, scheme, stall, count):
    server, clients = start_crowded(*scheme)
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
def test_of_many_largest_bodies_at_once_some_are_served_and_the_rest_told_to_retry(start_crowded):
    server, clients = start_crowded()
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
def test_a_crowd_that_stays_connected_keeps_little_memory(start_crowded, scheme, count):
    server, clients = start_crowded(*scheme)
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


@plain_and_tls
def test_out_of_descriptors_the_longest_idle_go_and_the_store_still_works(start_crowded, scheme):
    server, clients = start_crowded(*scheme)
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
def test_with_no_descriptor_at_all_the_server_rests_and_then_recovers(start_crowded):
    server, clients = start_crowded()
    limit_descriptors(server, 3)
    waiting = clients.sending("GET", "/subjects")
    wait_for(lambda: "Too many open files" in server.log)
    before = cpu_seconds([server.pid])
    assert not select.select([waiting.socket], [], [], 1)[0]
    assert cpu_seconds([server.pid]) - before < 0.2
    limit_descriptors(server, 128)
    assert waiting.receive().json == []
