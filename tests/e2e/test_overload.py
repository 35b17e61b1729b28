"""Each bound on what the server takes on at once: up to it all are served, and past it not."""

import socket
from contextlib import ExitStack, contextmanager, suppress

import pytest
from e2e.confined import descriptors_of, limit_descriptors, memory_capped, threads_named, traced
from e2e.crowds import CUT_OFF, LARGEST_BODY_BYTES, MEGABYTES_FOR_BODIES, NEVER, body_of, has_news
from e2e.schemas import revision

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS

READ = "GET", "/schemas/ids/1"


@contextmanager
def hanging_disk(server, clients):
    """Every READ waits meanwhile, for the two threads that read a schema for the first time."""
    clients.register("a", revision(1))
    server.restart()
    hang = "--trace=pread64", f"--inject=pread64:delay_enter={NEVER}s"
    with traced(server, *hang, threads=threads_named(server, "tenet-reader", 2)):
        yield


def status_lines(connections):
    return {raw.stream.readline().decode().strip() for raw in connections}


def wait_for_a_reply(connections):
    """Returns those that have none yet."""
    wait_for(lambda: any(map(has_news, connections)), "a refusal")
    return [raw for raw in connections if not has_news(raw)]


@pytest.mark.usefixtures("many_descriptors")
def test_16384_requests_may_wait_for_a_worker(start_crowded):
    server, clients = start_crowded("--threads", "1")
    with ExitStack() as cap:
        with hanging_disk(server, clients):
            cap.enter_context(memory_capped(server, 400))
            waiting = [clients.sending(*READ) for _ in range(2 + 16_384)]
            assert clients.ask("GET", "/health/ready").status == 200
            assert not any(map(has_news, waiting))
            refusal = clients.ask(*READ)
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")
        assert status_lines(waiting) == {"HTTP/1.1 200 OK"}


@pytest.mark.parametrize(("largest_mib", "count"), [(8, 64), (20, 32)])
def test_requests_may_hold_512_mib_or_32_of_the_largest(start_crowded, largest_mib, count):
    def sending(body_bytes):
        raw = clients.sending(*READ, length=body_bytes)
        with suppress(*CUT_OFF):
            raw.send(bytes(body_bytes))
        return raw

    server, clients = start_crowded("--threads", "1", "--max-request-bytes", f"{largest_mib}MiB")
    # A request's head and its connection's buffer count too.
    nearly_largest = (largest_mib << 20) - (100 << 10)
    with ExitStack() as cap:
        with hanging_disk(server, clients):
            cap.enter_context(memory_capped(server, MEGABYTES_FOR_BODIES, unused_megabytes=1000))
            large = wait_for_a_reply([sending(nearly_largest) for _ in range(count + 1)])
            assert len(large) == count
            wait_for_a_reply([sending(33 << 10) for _ in range(200)])
            small = [sending(10 << 10) for _ in range(20)]
            assert clients.ask("GET", "/health/ready").status == 200
        assert status_lines(large + small) == {"HTTP/1.1 200 OK"}


def test_stalled_clients_are_cut_off_only_until_they_hold_half_of_that(start_crowded):
    server, clients = start_crowded("--threads", "1")
    begun = b" " * (LARGEST_BODY_BYTES // 2 + 1)  # Enough to be given room for the whole.
    with memory_capped(server, MEGABYTES_FOR_BODIES, unused_megabytes=1000):
        # With its head, the sixteenth passes 256 MiB.
        stalled = [clients.sending("GET", "/", begun, LARGEST_BODY_BYTES) for _ in range(16)]
        spared = wait_for_a_reply(stalled)
        assert len(spared) == 15
        for raw in spared:
            raw.send(b" " * (LARGEST_BODY_BYTES - len(begun)))
        assert status_lines(spared) == {"HTTP/1.1 200 OK"}


@pytest.mark.usefixtures("many_descriptors")
@pytest.mark.parametrize(("most", "reserved"), [(256, 32), (8400, 1024)])
def test_connections_leave_an_eighth_of_the_descriptors_or_1024(start_crowded, most, reserved):
    server, clients = start_crowded("--threads", "1")
    limit_descriptors(server, most)
    with memory_capped(server, 300):
        oldest = clients.sending("GET", "/")
        assert oldest.receive().status == 200
        crowd = [clients.connect() for _ in range(most - reserved - descriptors_of(server) - 1)]
        crowd[-1].send(crowd[-1].head("GET", "/"))
        assert crowd[-1].receive().status == 200
        assert descriptors_of(server) == most - reserved - 1
        assert "Too many open files" not in server.log
        clients.connect()
        assert oldest.closed_by_server()
        assert not has_news(crowd[-1])


def test_16_errors_may_wait_for_an_explanation(start_crowded):
    server, clients = start_crowded()
    clients.register("a", revision(0))
    [explainer] = threads_named(server, "tenet-explainer", 1)
    with memory_capped(server, 100):
        with traced(server, f"--inject=futex:delay_enter={NEVER}s", threads=[explainer]):
            # Two workers may both take the last place.
            bodies = [body_of(revision(number)) for number in range(1, 19)]
            misses = [clients.sending("POST", "/subjects/a", body) for body in bodies]
            waiting = wait_for_a_reply(misses)
            assert len(waiting) >= 16
            for raw in set(misses) - set(waiting):
                assert raw.receive().json["message"] == "Schema not found"
        assert status_lines(waiting) == {"HTTP/1.1 404 Not Found"}


def test_3_topic_requests_run_and_32_wait_while_schemas_are_served(start_crowded):
    with socket.create_server(("127.0.0.1", 0)) as silent, ExitStack() as stack:
        silent.settimeout(PATIENCE_SECONDS)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        server, clients = start_crowded("--threads", "1", "--attach-kafka", address)
        with memory_capped(server, 100, unused_megabytes=600):
            running = [clients.sending("GET", "/tenet/v1/topics") for _ in range(3)]
            for _ in running:
                stack.enter_context(silent.accept()[0])
            queued = [clients.sending("GET", "/tenet/v1/topics") for _ in range(32 + 1)]
            *_, last = waiting = wait_for_a_reply(queued)
            [refusal] = [raw.receive() for raw in queued if raw not in waiting]
            assert (refusal.status, refusal.headers["Retry-After"]) == (503, "1")

            assert clients.register("a", revision(1)) == 1
            assert len(clients.ask("GET", "/schemas").json) == 1
            assert not has_news(last)
            failure = running[0].receive()
            assert (failure.status, address in failure.text) == (503, True)
        server.kill()
