"""New schemas, each synced before its reply, against SQLite committing one row at a time."""

import sqlite3
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from bench import schemas
from bench.options import Options
from bench.processes import ALL_CORES
from bench.registries import Registry, call, contenders, count_versions, in_parallel, register
from bench.report import TENET, InvalidRound, Report, Target, column, progress
from bench.wrk import SUBJECT, UNIQUE, Load, Request
from tools.registry import Client

SQLITE = "SQLite"
IDLE = "no writes"
TWICE = Target("ratio", "at least", 2)
READ_P99 = Target("value", "at most", 5)
_READ_SCHEMAS = 100


@dataclass(frozen=True)
class Sample:
    rate: float = 0
    read_p99_ms: float = 0


class _Writer(ABC):
    """Writes new schemas to one registry while reading from it, and keeps count."""

    title: str

    def __init__(self, registry: Registry, options: Options) -> None:
        self._registry = registry
        self._options = options
        # Peers keep what earlier runs wrote.
        self._token = uuid.uuid4().hex[:8]
        self._next_number = 0
        self._acknowledged = 0
        known = self._prepare()
        folder = options.folder
        self.reads = Load(registry.url, folder / f"reads-{self._token}", known)
        write = Request("POST", f"/subjects/{self._subject()}/versions", self._body(UNIQUE))
        self._writes = Load(registry.url, folder / f"writes-{self._token}", [write])
        self._stored_at_start = self._stored()
        self.measure(registry.warm_up_seconds)

    def measure(self, seconds: int) -> Sample:
        options = self._options
        with self.reads.trickle() as reads:
            writes = self._writes.write(
                options.connections, seconds, self._next_number, options.subjects
            )
        self._next_number += writes.built
        self._acknowledged += writes.replies
        if writes.distinct_ids != writes.replies:
            raise InvalidRound(f"{writes.replies} new schemas got {writes.distinct_ids} IDs")
        # This waits behind the writes still queued, which would otherwise slow the next contender.
        with Client(self._registry.url) as client:
            register(client, f"bench-end-{uuid.uuid4()}", self._body(f"end{self._next_number}"))
        return Sample(writes.rate, reads[0].p99_ms)

    def verify(self) -> None:
        """Requests in flight when a round ended may be stored without an acknowledgement."""
        stored = self._stored() - self._stored_at_start
        if not self._acknowledged <= stored <= self._next_number:
            raise InvalidRound(f"{self._acknowledged} writes were acknowledged, {stored} stored")

    def _body(self, tag: str) -> str:
        return schemas.body(schemas.typical(f"{self._token}_{tag}"))

    def _seed(self, kind: str, count: int) -> list[Request]:
        def add(client: Client, index: int) -> Request:
            subject = f"bench-{self._token}-{kind}-{index}"
            return register(client, subject, self._body(f"{kind}{index}")).by_id()

        return in_parallel(self._registry.url, range(count), add)

    @abstractmethod
    def _prepare(self) -> list[Request]:
        """Registers what the writes build on, and returns requests that read it."""

    @abstractmethod
    def _subject(self) -> str:
        """The subject to write to, with a mark for the load generator to fill in."""

    @abstractmethod
    def _stored(self) -> int:
        """How many versions those subjects hold."""


class _NewSubjects(_Writer):
    """Each write is the first version of a subject."""

    title = "First versions"

    def _prepare(self) -> list[Request]:
        return self._seed("read", _READ_SCHEMAS)

    def _subject(self) -> str:
        return f"bench-{self._token}-new-{UNIQUE}"

    def _stored(self) -> int:
        prefix = self._subject().removesuffix(UNIQUE)
        with Client(self._registry.url) as client:
            subjects = call(client, "GET", f"/subjects?subjectPrefix={prefix}")
        return sum(subject.startswith(prefix) for subject in subjects)


class _FurtherVersions(_Writer):
    """Each write is checked against the latest version of one of many subjects."""

    title = "Further versions under BACKWARD"

    def _prepare(self) -> list[Request]:
        reads = self._seed("old", self._options.subjects)
        path = f"/subjects/{self._subject().replace(SUBJECT, '0')}/versions"
        with Client(self._registry.url) as client:
            level = call(client, "GET", "/config").get("compatibilityLevel")
            if level != "BACKWARD":
                raise InvalidRound(f"the global level is {level}; set it to BACKWARD")
            if client.request("POST", path, schemas.body('"int"')).status != 409:
                raise InvalidRound("an incompatible version was not refused with 409")
        return reads

    def _subject(self) -> str:
        return f"bench-{self._token}-old-{SUBJECT}"

    def _stored(self) -> int:
        names = [self._subject().replace(SUBJECT, str(n)) for n in range(self._options.subjects)]
        return count_versions(self._registry.url, names)


def run(options: Options, report: Report) -> None:
    with contenders(options, report, ALL_CORES) as registries:
        for kind in (_NewSubjects, _FurtherVersions):
            writers: dict[str, _Writer] = {}
            for registry in registries:
                progress(f"writes: {kind.title}, warming up {registry.name}")
                with report.attempt(f"{kind.title}, warming up {registry.name}"):
                    writers[registry.name] = kind(registry, options)
            if TENET in writers:
                _race(kind.title, writers, options, report)


def _race(title: str, writers: dict[str, _Writer], options: Options, report: Report) -> None:
    runners: dict[str, Callable[[], Sample]] = {
        name: partial(writer.measure, options.seconds) for name, writer in writers.items()
    }
    runners[SQLITE] = partial(_commit_single_rows, options)
    runners[IDLE] = lambda: Sample(read_p99_ms=writers[TENET].reads.idle_p99_ms())
    samples = report.interleave(title, options.rounds, runners)
    report.verify(title, samples, {name: writer.verify for name, writer in writers.items()})
    rates = column(samples, lambda sample: sample.rate)
    p99 = column(samples, lambda sample: sample.read_p99_ms)
    peers = [peer.name for peer in options.peers]
    report.compare(title, "/s", rates, SQLITE, TWICE)
    report.compare(f"{title}, read p99 meanwhile", "ms", p99, IDLE, READ_P99)
    report.compare_with_peers(title, rates, peers, TWICE)
    for peer in peers:
        report.compare(f"{title}, read p99 meanwhile", "ms", p99, peer)


def _commit_single_rows(options: Options) -> Sample:
    row = [schemas.typical("0")]
    with closing(sqlite3.connect(options.folder / "raw.db", isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        database.execute("CREATE TABLE IF NOT EXISTS schemas (id INTEGER PRIMARY KEY, text TEXT)")
        started = time.perf_counter()
        while (elapsed := time.perf_counter() - started) < options.seconds:
            database.execute("INSERT INTO schemas (text) VALUES (?)", row)
        return Sample(database.total_changes / elapsed)
