"""Several nodes of the real program on one Kafka topic."""

import http.client
import shutil
import signal
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from tools.registry import PATIENCE_SECONDS, Server

Value = TypeVar("Value")


def wait_for(probe: Callable[[], Value | None], what: str = "it") -> Value:
    """Returns the first true value of `probe`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}")
        time.sleep(0.05)
    return value


def new_topic_name() -> str:
    return f"_schemas-{uuid.uuid4().hex[:12]}"


def kafka_node(
    data: Path,
    bootstrap: str,
    topic: str,
    flags: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
) -> Server:
    return Server(data, ["--kafka", bootstrap, "--kafka-topic", topic, *flags], env)


def info(node: Server) -> Any:
    with node.client() as client:
        return client.request("GET", "/tenet/v1/info").json


def own_row(node: Server) -> Any:
    """What the node says of itself; empty if it does not answer."""
    try:
        return next(row for row in info(node)["nodes"] if row["self"])
    except (OSError, http.client.HTTPException):
        return {}


class Nodes:
    """The nodes that `add` starts run until the `with` block ends."""

    def __init__(
        self,
        folder: Path,
        bootstrap: str,
        flags: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        topic: str | None = None,
    ) -> None:
        self.folder = folder
        self.bootstrap = bootstrap
        self.flags = list(flags)
        self.env = dict(env or {})
        self.topic = topic or new_topic_name()
        self.all: list[Server] = []
        self._stack = ExitStack()

    def build(self, *flags: str, bootstrap: str | None = None) -> Server:
        """A node with an empty data folder, not yet started."""
        data = self.folder / f"node-{uuid.uuid4().hex[:8]}"
        address = bootstrap or self.bootstrap
        return kafka_node(data, address, self.topic, [*self.flags, *flags], self.env)

    def add(self, *flags: str, bootstrap: str | None = None) -> Server:
        node = self._stack.enter_context(self.build(*flags, bootstrap=bootstrap))
        self.all.append(node)
        return node

    def start(self, count: int) -> list[Server]:
        """Adds nodes, and waits until all know each other. The first of a topic is the primary."""
        added = [self.add() for _ in range(count)]
        self.settle()
        return added

    def running(self) -> list[Server]:
        return [node for node in self.all if node.running]

    def primary(self, among: Sequence[Server] | None = None) -> Server:
        """Waits until exactly one node says that it is."""

        def only() -> Server | None:
            found = [it for it in among or self.running() if own_row(it).get("role") == "primary"]
            return found[0] if len(found) == 1 else None

        return wait_for(only, "one primary")

    def settle(self) -> None:
        """Waits until every running node is writable, knows the others and has read as far."""

        def is_settled() -> bool:
            seen = [info(node) for node in self.running()]
            up = [[row for row in about["nodes"] if row["ready"]] for about in seen]
            offsets = {row["offset"] for rows in up for row in rows if row["self"]}
            return (
                len(offsets) == 1
                and all(about["writable"] for about in seen)
                and all(len(rows) == len(seen) for rows in up)
            )

        wait_for(is_settled, "the nodes to settle")

    def logs(self) -> str:
        return "\n".join(f"--- {node.url}\n{node.log[-5000:]}" for node in self.all)

    def stop(self) -> None:
        for node in reversed(self.running()):
            node.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for node in self.all:
            if node.running:
                node.send(signal.SIGCONT)
        self._stack.close()


def wipe(node: Server) -> None:
    assert node.data is not None
    shutil.rmtree(node.data)
