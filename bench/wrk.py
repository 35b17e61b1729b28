"""Load from wrk, driven by load.lua. A round with a refused or lost request raises."""

import signal
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

from bench.processes import ALL_CORES, LOAD_CORE, cpu_seconds, taskset
from bench.report import InvalidRound

REPLY_TIMEOUT_SECONDS = 30
# wrk ends by itself after this long, even if nothing is left to stop it.
LONGEST_SECONDS = 900
IDLE_SECONDS = 0.3
# Marks that load.lua fills in: a number never used before, and that number modulo the subjects.
UNIQUE = "@N@"
SUBJECT = "@S@"


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: str = ""
    authorization: str = ""


@dataclass(frozen=True)
class Round:
    replies: int
    reply_bytes: float  # The mean, with headers.
    seconds: float
    p99_ms: float
    built: int
    distinct_ids: int
    load_cpu_seconds: float
    server_cpu_seconds: float

    @property
    def rate(self) -> float:
        return self.replies / self.seconds


class Load:
    """A list of requests, stored in `file`, and the server that is to answer them."""

    def __init__(
        self, url: str, file: Path, requests: Iterable[Request], pids: Sequence[int] = ()
    ) -> None:
        self._url = url
        self._file = file
        self._pids = pids
        lines = (f"{r.method}\t{r.path}\t{r.body}\t{r.authorization}\n" for r in requests)
        file.write_text("".join(lines))

    def replay(self, connections: int, seconds: int, *, inspect: bool = False) -> Round:
        """Cycles through the requests from the load core. Only `inspect` notices a 3xx."""
        settings = {"inspect": 1} if inspect else {}
        cpu_before = cpu_seconds(self._pids)
        with self._running(connections, seconds, LOAD_CORE, settings) as process:
            output = process.communicate()[0]
        return _parse(output, cpu_seconds(self._pids) - cpu_before)

    def write(self, connections: int, seconds: int, first: int, subjects: int) -> Round:
        """Sends the one request with ever new numbers, from `first`, in place of its marks."""
        settings = {"inspect": 1, "first": first, "subjects": subjects}
        with self._running(connections, seconds, ALL_CORES, settings) as process:
            return _parse(process.communicate()[0])

    def write_exactly(self, connections: int, count: int, subjects: int) -> Round:
        """As `write`, until `count` requests have been answered."""
        settings = {"inspect": 1, "first": 0, "subjects": subjects}
        settings |= {"limit": count, "announce": count}
        with self._running(connections, LONGEST_SECONDS, ALL_CORES, settings) as process:
            return _interrupt(process, _await_announcement(process))

    @contextmanager
    def trickle(self) -> Iterator[list[Round]]:
        """Reads during the block, lightly enough to leave the cores to the work under test.

        Four connections each pause 1 ms between requests. The list holds the round afterwards.
        """
        settings = {"inspect": 1, "pause_ms": 1, "announce": 40}
        with self._running(4, LONGEST_SECONDS, ALL_CORES, settings) as process:
            output = _await_announcement(process)
            result: list[Round] = []
            yield result
            result.append(_interrupt(process, output))

    @contextmanager
    def refusals(self, connections: int, pause_ms: int, first: int | None) -> Iterator[list[Round]]:
        """As `trickle`, for requests that must all be refused. `first` is as for `write`."""
        settings = {"inspect": 1, "pause_ms": pause_ms, "announce": connections}
        if first is not None:
            settings |= {"first": first, "subjects": 1}
        with self._running(connections, LONGEST_SECONDS, LOAD_CORE, settings) as process:
            output = _await_announcement(process)
            result: list[Round] = []
            yield result
            result.append(_interrupt(process, output, refused=True))

    def idle_p99_ms(self) -> float:
        """The p99 of a trickle while nothing else happens."""
        with self.trickle() as reads:
            time.sleep(IDLE_SECONDS)
        return reads[0].p99_ms

    @contextmanager
    def _running(
        self, connections: int, seconds: int, cores: frozenset[int], settings: dict[str, int]
    ) -> Iterator[subprocess.Popen[str]]:
        command = [
            *taskset(cores),
            *("wrk", "-t1", f"-c{connections}", f"-d{seconds}s"),
            *("--timeout", f"{REPLY_TIMEOUT_SECONDS}s"),
            *("-s", str(Path(__file__).with_name("load.lua")), self._url, "--"),
            *(f"file={self._file}", f"prefix={urlsplit(self._url).path}"),
            *(f"{name}={value}" for name, value in settings.items()),
        ]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process:
            try:
                yield process
            finally:
                process.kill()


def _await_announcement(process: subprocess.Popen[str]) -> str:
    """Returns what wrk printed before it announced its replies, or before it ended."""
    assert process.stdout is not None
    return "".join(takewhile(lambda line: line != "answered\n", process.stdout))


def _interrupt(
    process: subprocess.Popen[str], output_so_far: str, *, refused: bool = False
) -> Round:
    assert process.stdout is not None
    process.send_signal(signal.SIGINT)
    return _parse(output_so_far + process.stdout.read(), refused=refused)


def _parse(output: str, server_cpu_seconds: float = 0, *, refused: bool = False) -> Round:
    lines = {word: rest for word, _, rest in (line.partition(" ") for line in output.splitlines())}
    if "result" not in lines:
        raise InvalidRound(f"wrk failed: {output[-500:]}")
    *counts, cpu = lines["result"].split()
    replies, size, micros, p99_micros, rejected, lost, built, distinct_ids = map(int, counts)
    if refused and rejected < replies:
        raise InvalidRound(f"{replies - rejected} of {replies} requests were not refused")
    if rejected and not refused:
        raise InvalidRound(f"{rejected} of {replies} replies were not 2xx. {lines['rejected']}")
    if lost or not replies:
        raise InvalidRound(f"{replies} replies, and {lost} socket errors or timeouts")
    return Round(
        replies=replies,
        reply_bytes=size / replies,
        seconds=micros / 1e6,
        p99_ms=p99_micros / 1e3,
        built=built,
        distinct_ids=distinct_ids,
        load_cpu_seconds=float(cpu),
        server_cpu_seconds=server_cpu_seconds,
    )
