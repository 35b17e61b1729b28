"""Nodes on a real broker: writes, a follower's reads, failover, and starts."""

import itertools
import shutil
import subprocess
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench import schemas
from bench.options import Options
from bench.processes import SERVER_CORE, taskset
from bench.programs import finish, kcat_reading
from bench.registries import Registry, call, fill, register
from bench.report import TENET, InvalidRound, Report, Target, progress
from bench.wrk import UNIQUE, Load, Request
from tools.cluster import Nodes, info, own_row, wait_for
from tools.kafka import Broker
from tools.registry import Client, Server

SINGLE = "single node"
FORWARDED = "through a follower"
KCAT = "kcat"
_FILLING_CONNECTIONS = 256


def run(options: Options, report: Report) -> None:
    with Broker(options.folder / "kafka", long_run=True) as broker:
        for part in (_starts, _writes, _reads, _failover):
            folder = options.folder / part.__name__.lstrip("_")
            folder.mkdir()
            with report.attempt(folder.name), Nodes(folder, broker.address) as nodes:
                part(nodes, options, report)
    report.note("One broker shares the cores. It has one replica and, by default, does not sync.")


def _new_schemas(url: str, folder: Path) -> Load:
    token = uuid.uuid4().hex[:8]
    body = schemas.body(schemas.typical(f"{token}_{UNIQUE}"))
    request = Request("POST", f"/subjects/bench-{token}-{UNIQUE}/versions", body)
    return Load(url, folder / f"writes-{token}", [request])


class _Writer:
    def __init__(self, url: str, options: Options, warm_up_seconds: int) -> None:
        self._url, self._options, self._next = url, options, 0
        self._load = _new_schemas(url, options.folder)
        self._write(warm_up_seconds)

    def __call__(self) -> float:
        return self._write(self._options.seconds)

    def _write(self, seconds: int) -> float:
        writes = self._load.write(self._options.connections, seconds, self._next, 1)
        self._next += writes.built
        if writes.distinct_ids != writes.replies:
            raise InvalidRound(f"{writes.replies} new schemas got {writes.distinct_ids} IDs")
        # This waits behind the writes still queued, which would otherwise slow the next contender.
        with Client(self._url) as client:
            _register_new(client)
        return writes.rate


def _register_new(client: Client) -> None:
    tag = f"t{uuid.uuid4().hex}"
    register(client, f"bench-{tag}", schemas.body(schemas.small(tag)))


def _writes(nodes: Nodes, options: Options, report: Report) -> None:
    primary, follower = nodes.start(2)
    with Server(nodes.folder / "single") as single:
        progress("cluster: warming up the writers")
        writers = {
            # Until Java has compiled the broker's code, the compiler takes one of the cores.
            TENET: _Writer(primary.url, options, options.peer_warm_up),
            FORWARDED: _Writer(follower.url, options, 1),
            SINGLE: _Writer(single.url, options, 1),
        }
        writers |= {it.name: _Writer(it.url, options, options.peer_warm_up) for it in options.peers}
        rates = report.interleave("writes", options.rounds, writers)
    figure = "Registrations on the primary of two nodes"
    report.compare(figure, "/s", rates, SINGLE, Target("value", "at least", 5000))
    report.compare(f"Registrations {FORWARDED}", "/s", rates, TENET, ours=FORWARDED)
    peers = [peer.name for peer in options.peers]
    report.compare_with_peers(figure, rates, peers, Target("ratio", "at least", 2))


def _reads(nodes: Nodes, options: Options, report: Report) -> None:
    def rate(load: Load) -> float:
        return load.replay(options.connections, options.seconds).rate

    one_thread, one_core = ["--threads", "1"], taskset(SERVER_CORE)
    nodes.start(1)
    follower = nodes.build(*one_thread)
    follower.wrapper = list(one_core)
    with follower, Server(nodes.folder / "single", one_thread, wrapper=one_core) as single:
        readers: dict[str, Callable[[], float]] = {}
        for name, server in [(TENET, follower), (SINGLE, single)]:
            registry = Registry(name, server.url, (server.pid,), 1, float("inf"))
            requests = [known.by_id() for known in fill(registry, options.schemas, report)]
            load = Load(server.url, nodes.folder / f"reads-{len(readers)}", requests)
            load.replay(options.connections, 1, inspect=True)
            readers[name] = partial(rate, load)
        rates = report.interleave("reads", options.rounds, readers)
    report.compare(
        "GET by ID on a follower", "/s", rates, SINGLE, Target("ratio", "at least", 0.95)
    )


def _longest_wait(nodes: Nodes, end: Callable[[Server], object] | None) -> float:
    """Of one client that keeps writing through a follower while the primary is ended."""
    primary = nodes.primary()
    follower = next(node for node in nodes.all if node is not primary)
    times, done = [time.perf_counter()], threading.Event()

    def write() -> None:
        with follower.client() as client:
            while not done.wait(0.002):
                _register_new(client)
                times.append(time.perf_counter())

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            wait_for(lambda: len(times) > 10 or writing.done())
            if end is not None:
                end(primary)
            enough = len(times) + 10
            wait_for(lambda: len(times) > enough or writing.done())
        finally:
            done.set()
        writing.result()
    if end is not None:
        primary.start()
    nodes.settle()
    return max(later - earlier for earlier, later in itertools.pairwise(times))


def _failover(nodes: Nodes, options: Options, report: Report) -> None:
    nodes.start(3)
    ends = {"killed": Server.kill, "stopped": Server.stop, "no failure": None}
    runners = {name: partial(_longest_wait, nodes, end) for name, end in ends.items()}
    waits = report.interleave("failover", options.rounds, runners)
    for name, most in [("killed", 8), ("stopped", 1)]:
        target = Target("value", "at most", most)
        report.compare(f"Longest write, primary {name}", "s", waits, "no failure", target, name)


def _starts(nodes: Nodes, options: Options, report: Report) -> None:
    count = options.versions // 10
    progress(f"cluster: filling a topic and a store with {count:,} versions")
    for server in (filled := nodes.build(), Server(nodes.folder / "single")):
        with server:
            _new_schemas(server.url, nodes.folder).write_exactly(_FILLING_CONNECTIONS, count, 1)

    def start(server: Server) -> float:
        started = time.perf_counter()
        with server:
            seconds = time.perf_counter() - started
            if info(server)["counts"]["versions"] != count or not own_row(server)["ready"]:
                raise InvalidRound("it was not ready with every version")
            with server.client() as client:
                call(client, "GET", f"/schemas/ids/{count}")
        return seconds * 1e3

    def replay() -> float:
        node = nodes.build("--never-primary")
        milliseconds = start(node)
        shutil.rmtree(str(node.data))
        return count / milliseconds * 1e3

    def copy() -> float:
        command = [*kcat_reading(nodes.bootstrap, nodes.topic), "-e"]
        return count / finish(command, stdout=subprocess.DEVNULL).seconds

    rates = report.interleave("replay", options.rounds, {TENET: replay, KCAT: copy})
    half = Target("ratio", "at least", 0.5)
    report.compare(f"First replay of {count:,} versions", "/s", rates, KCAT, half)
    restarts = {
        TENET: lambda: start(Server(filled.data, [*filled.flags, "--never-primary"])),
        SINGLE: lambda: start(Server(nodes.folder / "single")),
    }
    times = report.interleave("restart", options.rounds, restarts)
    report.compare(
        "Restart from the checkpoint", "ms", times, SINGLE, Target("ratio", "at most", 1.1)
    )
