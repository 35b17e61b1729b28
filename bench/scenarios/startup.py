"""Time to ready and resident memory, from an empty store to a very large one."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import schemas
from bench.nginx import NGINX, nginx
from bench.options import Options
from bench.processes import megabytes
from bench.registries import call, count_versions
from bench.report import InvalidRound, Report, Target, column, progress
from bench.wrk import SUBJECT, UNIQUE, Load, Request
from tools.registry import Server

EMPTY = "empty"
_FILLING_CONNECTIONS = 256
_VERIFIED_SUBJECTS = 20


@dataclass(frozen=True)
class Start:
    ready_ms: float
    resident_mb: float
    peak_mb: float

    @staticmethod
    def of(pid: int, seconds: float) -> "Start":
        return Start(seconds * 1e3, megabytes(pid, "VmRSS"), megabytes(pid, "VmHWM"))


@dataclass(frozen=True)
class Store:
    versions: int
    per_subject: int

    @property
    def name(self) -> str:
        return f"{self.versions:,} versions, {self.per_subject} per subject"

    @property
    def subjects(self) -> int:
        return self.versions // self.per_subject


def run(options: Options, report: Report) -> None:
    pairs = [(Store(options.versions // 10, n), Store(options.versions, n)) for n in (1, 10)]
    starts: dict[str, Callable[[], Start]] = {
        NGINX: partial(_start_nginx, options.folder),
        EMPTY: partial(_start_empty, options.folder / "empty"),
    }
    for store in (store for pair in pairs for store in pair):
        with report.attempt(f"filling {store.name}"):
            starts[store.name] = partial(_start, filled(store, options), store)
    samples = report.interleave("starts", options.rounds, starts)
    ready = column(samples, lambda start: start.ready_ms)
    resident = column(samples, lambda start: start.resident_mb)
    peak = column(samples, lambda start: start.peak_mb)

    def add(name: str, baseline: str, budget: tuple[float, float] | None = None) -> None:
        ms, mb = [Target("value", "at most", bound) for bound in budget] if budget else [None] * 2
        report.compare(f"Ready, {name}", "ms", ready, baseline, ms, name)
        report.compare(f"Resident, {name}", "MB", resident, baseline, mb, name)
        report.compare(f"Peak, {name}", "MB", peak, baseline, mb, name)

    add(EMPTY, NGINX, (50, 30))
    for small, large in pairs:
        add(small.name, EMPTY)
        add(large.name, small.name, (2_000, 400))
        tenfold = Target("ratio", "at most", 10)
        report.compare("Ready, ten times the data", "ms", ready, small.name, tenfold, large.name)
    report.note("Stores are read from the page cache. The empty store is created at each start.")


def filled(store: Store, options: Options) -> Path:
    """The store's folder. It gets its name only when full, so a broken fill is never reused."""
    folder = (options.keep or options.folder) / f"{store.versions}-by-{store.per_subject}"
    if folder.exists():
        return folder
    progress(f"startup: filling {store.name}")
    partial_folder = folder.with_suffix(".filling")
    shutil.rmtree(partial_folder, ignore_errors=True)
    partial_folder.mkdir(parents=True)
    path = f"/subjects/{_subject(SUBJECT)}/versions"
    request = Request("POST", path, schemas.body(schemas.small(UNIQUE)))
    with Server(partial_folder) as server:
        load = Load(server.url, options.folder / "fill", [request])
        filled = load.write_exactly(_FILLING_CONNECTIONS, store.versions, store.subjects)
        with server.client() as client:
            subjects = len(call(client, "GET", "/subjects"))
    if (filled.distinct_ids, subjects) != (store.versions, store.subjects):
        raise InvalidRound(f"it holds {filled.distinct_ids:,} schemas in {subjects:,} subjects")
    return partial_folder.rename(folder)


def _subject(number: object) -> str:
    return f"bench.events.topic-{number}-value"


def _start(folder: Path, store: Store | None = None) -> Start:
    started = time.perf_counter()
    with Server(folder) as server:
        start = Start.of(server.pid, time.perf_counter() - started)
        if store is not None:
            numbers = range(0, store.subjects, max(store.subjects // _VERIFIED_SUBJECTS, 1))
            found = count_versions(server.url, [_subject(number) for number in numbers])
            if found != len(numbers) * store.per_subject:
                raise InvalidRound(f"{len(numbers)} subjects had {found} versions when ready")
        return start


def _start_empty(folder: Path) -> Start:
    shutil.rmtree(folder, ignore_errors=True)
    return _start(folder)


def _start_nginx(folder: Path) -> Start:
    with nginx(folder) as server:
        return Start.of(server.pid, server.ready_seconds)
