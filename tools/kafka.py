"""A real single-node Apache Kafka broker on loopback: `python -m tools.kafka`, or `Broker`."""

import argparse
import base64
import fcntl
import hashlib
import itertools
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
POM = Path(__file__).with_name("kafka.xml")
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
PROTOCOLS = ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
PATIENCE_SECONDS = 120.0
# The defaults assume three brokers, and make a new group or transaction wait for seconds.
ONE_BROKER = {
    "offsets.topic.replication.factor": "1",
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.num.partitions": "1",
    "transaction.state.log.min.isr": "1",
    "share.coordinator.state.topic.replication.factor": "1",
    "share.coordinator.state.topic.min.isr": "1",
    "group.initial.rebalance.delay.ms": "0",
    "log.cleaner.dedupe.buffer.size": str(8 << 20),
}


class BrokerError(OSError):
    """Kafka could not be fetched or started."""


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise BrokerError(f"{name} is not on the PATH: run `scripts/setup kafka`")


def run_step(what: str, command: list[str]) -> None:
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode != 0:
        raise BrokerError(f"Could not {what}:\n{result.stdout}{result.stderr}")


def installation() -> Path:
    """The cache folder with Kafka's jars, which Maven fetches on first use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tenet"
    folder = cache / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Fetching Apache Kafka into {folder}", file=sys.stderr, flush=True)
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            maven = [_program("mvn"), "--batch-mode", "--quiet", "--strict-checksums"]
            run_step(
                "fetch Kafka", [*maven, "-f", str(POM), COPY_JARS, f"-DoutputDirectory={partial}"]
            )
            partial.rename(folder)
    return folder


def _unused_ports() -> Iterator[int]:
    """Below those that the kernel hands out, and in a block that neighbouring processes lack."""
    first = 10_000 + os.getpid() % 100 * 200
    for port in itertools.cycle(range(first, first + 200)):
        with suppress(OSError):
            socket.create_server((HOST, port)).close()
            yield port


_PORTS = _unused_ports()


def free_ports(count: int) -> list[int]:
    return list(itertools.islice(_PORTS, count))


def _answers(port: int) -> bool:
    """A starting broker accepts connections before it serves them, so this asks for ApiVersions."""
    with suppress(OSError), socket.create_connection((HOST, port), timeout=1) as connection:
        connection.sendall(struct.pack(">ihhih", 10, 18, 0, 1, 0))
        return bool(connection.recv(4))
    return False


class Broker:
    """Runs for the length of a `with` block. It can be stopped and started on the same data.

    `port` 0 picks a free one. `settings` are added to server.properties, and `format_flags` to
    `kafka-storage format` (such as --add-scram). `long_run` trades a slower start for Java's
    optimising compiler.
    """

    def __init__(
        self,
        folder: Path,
        port: int = 0,
        settings: Mapping[str, str] | None = None,
        format_flags: tuple[str, ...] = (),
        long_run: bool = False,
    ) -> None:
        self.folder = folder.resolve()
        spare_port, controller_port = free_ports(2)
        self.port = port or spare_port
        self.address = f"{HOST}:{self.port}"
        self.settings = {
            "process.roles": "broker,controller",
            "node.id": "1",
            "controller.quorum.voters": f"1@{HOST}:{controller_port}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"PLAINTEXT://{self.address},CONTROLLER://{HOST}:{controller_port}",
            "listener.security.protocol.map": ",".join(
                ["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in PROTOCOLS)]
            ),
            "log.dirs": str(self.folder / "data"),
            **ONE_BROKER,
            **(settings or {}),
        }
        self._format_flags = format_flags
        self._long_run = long_run
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._process is not None, "the broker was never started"
        return self._process.pid

    @property
    def log(self) -> str:
        return (self.folder / "kafka.log").read_text(errors="replace")

    def start(self) -> None:
        """Returns when the broker answers requests."""
        try:
            socket.create_server((HOST, self.port)).close()
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise BrokerError(f"Cannot listen on {self.address}: {reason}") from error
        self.folder.mkdir(parents=True, exist_ok=True)
        config = self.folder / "server.properties"
        lines = "".join(f"{name}={value}\n" for name, value in self.settings.items())
        config.write_text(lines.replace("\\", "\\\\"), encoding="utf-8")
        if not (self.folder / "data" / "meta.properties").exists():
            cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
            flags = [f"--cluster-id={cluster}", f"--config={config}", *self._format_flags]
            run_step(
                "format Kafka's folder", self._java("kafka.tools.StorageTool", "format", *flags)
            )
        with (self.folder / "kafka.log").open("ab") as log:
            self._process = subprocess.Popen(
                self._java("kafka.Kafka", str(config)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            self._await_answer(self._process)
        except BaseException:
            self.kill()
            raise

    def wait(self) -> int:
        assert self._process is not None, "the broker was never started"
        return self._process.wait()

    def stop(self) -> None:
        """Shuts the broker down cleanly, which takes a few seconds."""
        if self._process is not None:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(PATIENCE_SECONDS)
            self.kill()

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def _java(self, *arguments: str) -> list[str]:
        quick_start = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]
        return [
            _program("java"),
            *([] if self._long_run else quick_start),
            "-Xms256m",
            "-Xmx1g",
            "-Djava.net.preferIPv4Stack=true",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            *("-cp", str(installation() / "*")),
            *arguments,
        ]

    def _await_answer(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _answers(self.port):
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
            if process.returncode is not None or time.monotonic() > deadline:
                raise BrokerError(f"Kafka did not start (it needs Java 17 or later):\n{self.log}")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m tools.kafka", description="Runs a local Kafka broker until interrupted."
    )
    parser.add_argument("--port", type=int, default=9092, help="0 picks a free one (9092)")
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="keep topics here (by default they are discarded)"
    )
    options = parser.parse_args()
    if not 0 <= options.port <= 65535:
        parser.error("--port must be from 0 to 65535")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        tempfile.TemporaryDirectory(prefix="tenet-kafka-") as scratch,
        Broker(options.data or Path(scratch), options.port) as broker,
    ):
        print(f"Kafka is listening on {broker.address}; its log is in {broker.folder}", flush=True)
        try:
            status = broker.wait()
        except KeyboardInterrupt:
            if options.data:
                broker.stop()
            return 0
        raise BrokerError(f"Kafka ended with status {status}:\n{broker.log}")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BrokerError as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
