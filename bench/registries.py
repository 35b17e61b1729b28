"""The registries under test, and the unmeasured calls that fill them and verify their work."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from bench import schemas
from bench.options import Options
from bench.processes import ALL_CORES, pinned, taskset
from bench.report import TENET, InvalidRound, Report, progress
from bench.wrk import Request
from tools.registry import Client, Server

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_FILLING_CLIENTS = 8


@dataclass(frozen=True)
class Registry:
    name: str
    url: str
    pids: tuple[int, ...]
    warm_up_seconds: int
    fill_seconds: float


@dataclass(frozen=True)
class Known:
    """A schema that a registry holds as the only version of its subject."""

    subject: str
    body: str
    id: int
    guid: str | None

    def by_id(self) -> Request:
        return Request("GET", f"/schemas/ids/{self.id}")


def call(client: Client, method: str, path: str, body: object = None) -> Any:
    reply = client.request(method, path, body)
    if not 200 <= reply.status < 300:
        raise InvalidRound(f"{method} {path} gave {reply.status} {reply.text[:200]}")
    try:
        return reply.json
    except ValueError:
        raise InvalidRound(f"{method} {path} gave no JSON: {reply.text[:200]}") from None


def register(client: Client, subject: str, body: str) -> Known:
    answer = call(client, "POST", f"/subjects/{subject}/versions", body)
    return Known(subject, body, answer["id"], answer.get("guid"))


def in_parallel(
    url: str,
    items: Sequence[Item],
    work: Callable[[Client, Item], Answer],
    seconds: float = float("inf"),
) -> list[Answer]:
    """Works on as many items as `seconds` allows, and returns the answers in no set order."""
    deadline = time.monotonic() + seconds

    def share(first: int) -> list[Answer]:
        with Client(url) as client:
            mine = items[first::_FILLING_CLIENTS]
            return [work(client, item) for item in mine if time.monotonic() < deadline]

    with ThreadPoolExecutor(_FILLING_CLIENTS) as pool:
        return [answer for part in pool.map(share, range(_FILLING_CLIENTS)) for answer in part]


def count_versions(url: str, subjects: Sequence[str]) -> int:
    def count(client: Client, subject: str) -> int:
        return len(call(client, "GET", f"/subjects/{subject}/versions"))

    return sum(in_parallel(url, subjects, count))


def fill(registry: Registry, count: int, report: Report) -> list[Known]:
    """Registers distinct schemas of 1 KB: the same each time, so a peer is slow only once."""
    progress(f"{report.title}: filling {registry.name} with {count:,} schemas")

    def add(client: Client, index: int) -> Known:
        return register(client, f"bench-known-{index}", schemas.body(schemas.typical(f"k{index}")))

    known = in_parallel(registry.url, range(count), add, registry.fill_seconds)
    if len({schema.id for schema in known}) != len(known):
        raise InvalidRound("distinct schemas were given the same ID")
    if len(known) < count:
        report.note(
            f"{registry.name} took only {len(known):,} schemas in {registry.fill_seconds} s "
            "and is measured over those, which favours it."
        )
    return known


@contextmanager
def contenders(options: Options, report: Report, cores: frozenset[int]) -> Iterator[list[Registry]]:
    """A new Tenet and then the peers, all on `cores` as far as their processes are known."""
    flags = [] if cores == ALL_CORES else ["--threads", str(len(cores))]
    with ExitStack() as stack:
        server = stack.enter_context(Server(options.folder / "data", flags, wrapper=taskset(cores)))
        registries = [Registry(TENET, server.url, (server.pid,), 1, float("inf"))]
        for peer in options.peers:
            if peer.pids:
                stack.enter_context(pinned(peer.pids, cores))
            elif cores != ALL_CORES:
                report.note(f"{peer.name} has no --peer-pid, so it is neither pinned nor weighed.")
            registries.append(
                Registry(peer.name, peer.url, peer.pids, options.peer_warm_up, options.peer_fill)
            )
        yield registries
