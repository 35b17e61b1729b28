"""Compatibility checks: of the largest real schemas, and against a long history."""

import itertools
import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench import schemas
from bench.nginx import NGINX, nginx
from bench.options import Options
from bench.registries import call, count_versions, in_parallel, register
from bench.report import TENET, InvalidRound, Report, Target, column, progress
from bench.wrk import Load
from tools.registry import Client, Server

LARGEST = Target("value", "at most", 20)
HISTORY = Target("value", "at most", 1_000)
READ_P99 = Target("value", "at most", 5)
LATEST_ONLY = "latest only"
IDLE = "no check"


def run(options: Options, report: Report) -> None:
    manifest = Path(os.environ.get("TENET_CASES", "")) / "real-schemas" / "manifest.json"
    if manifest.is_file():
        for kind in schemas.FORMATS:
            with report.attempt(f"largest real {kind} schema"):
                _largest(kind, manifest, options, report)
    else:
        report.note("The largest real schemas are skipped: $TENET_CASES has no real-schemas.")
    for kind in schemas.FORMATS:
        with report.attempt(f"{kind} history"):
            _history(kind, options, report)


def _timed_post(client: Client, path: str, body: str) -> tuple[float, Any]:
    started = time.perf_counter()
    answer = call(client, "POST", path, body)
    return (time.perf_counter() - started) * 1e3, answer


def _check_ms(client: Client, path: str, body: str) -> float:
    milliseconds, answer = _timed_post(client, f"/compatibility/subjects/{path}", body)
    if answer.get("is_compatible") is not True:
        raise InvalidRound(f"a compatible schema was refused: {answer}")
    return milliseconds


def _largest(kind: str, manifest: Path, options: Options, report: Report) -> None:
    entries = json.loads(manifest.read_text())
    entry = max(
        (entry for entry in entries if entry["type"] == kind),
        key=lambda entry: (manifest.parent / entry["file"]).stat().st_size,
    )
    with (
        Server(options.folder / f"largest-{kind}") as server,
        server.client() as client,
        nginx(options.folder) as baseline,
        Client(baseline.url) as baseline_client,
    ):
        text, references = _register_real(client, manifest.parent, entries, entry, set())
        path = f"{entry['subject']}/versions/latest"

        def unseen() -> str:
            return schemas.body(schemas.made_unique(kind, text), kind, references)

        runners = {
            TENET: lambda: _check_ms(client, path, unseen()),
            NGINX: lambda: _timed_post(baseline_client, "/", unseen())[0],
        }
        figure = f"Largest real {kind} ({len(text.encode()) // 1000} KB), parsed and checked"
        # One check takes milliseconds, so more rounds cost little.
        times = report.interleave(f"largest {kind}", options.rounds * 3, runners)
        report.compare(figure, "ms", times, NGINX, LARGEST)


def _register_real(
    client: Client, folder: Path, entries: list[Any], entry: Any, done: set[str]
) -> tuple[str, list[dict[str, Any]]]:
    """Registers a manifest entry after those it refers to. Returns its text and references."""
    earlier = {other["subject"]: other for other in entries[: entries.index(entry)]}
    references = []
    for reference in entry["references"]:
        if reference["subject"] not in done:
            _register_real(client, folder, entries, earlier[reference["subject"]], done)
        references.append(reference | {"version": 1})
    text = (folder / entry["file"]).read_text(encoding="utf-8")
    register(client, entry["subject"], schemas.body(text, entry["type"], references))
    done.add(entry["subject"])
    return text, references


@dataclass(frozen=True)
class Sample:
    check_ms: float = 0
    read_p99_ms: float = 0


class _History:
    """A subject under FULL_TRANSITIVE, whose versions each have one field of their own."""

    def __init__(self, server: Server, kind: str, options: Options) -> None:
        self._server = server
        self._kind = kind
        self._options = options
        self._unused_tags = itertools.count(options.history)
        with server.client() as client:
            self._read = register(client, "read", schemas.body(schemas.typical("0"))).by_id()
            call(client, "PUT", "/config/history", {"compatibility": "NONE"})
            register(client, "history", self._body(0))
            later = range(1, options.history)
            in_parallel(server.url, later, lambda c, tag: register(c, "history", self._body(tag)))
            call(client, "PUT", "/config/history", {"compatibility": "FULL_TRANSITIVE"})
            if (count := count_versions(server.url, ["history"])) != options.history:
                raise InvalidRound(f"the subject has {count} versions")
            clash = self._body(0, clash=True)
            answer = call(client, "POST", "/compatibility/subjects/history/versions", clash)
            if answer.get("is_compatible") is not False:
                raise InvalidRound("a schema that breaks the first version passed")

    def cold(self) -> Sample:
        self._server.restart()
        # The first read loads its schema from disk, which is not the check's doing.
        with self._server.client() as client:
            call(client, "GET", self._read.path)
        return self._check("history/versions")

    def warm(self, path: str) -> Sample:
        with self._server.client() as client:
            _check_ms(client, path, self._body(next(self._unused_tags)))
        return self._check(path)

    def reads(self) -> Load:
        return Load(self._server.url, self._options.folder / "reads", [self._read])

    def _check(self, path: str) -> Sample:
        body = self._body(next(self._unused_tags))
        with self._server.client() as client, self.reads().trickle() as reads:
            milliseconds = _check_ms(client, path, body)
        return Sample(milliseconds, reads[0].p99_ms)

    def _body(self, tag: int, *, clash: bool = False) -> str:
        text = schemas.large(self._kind, self._options.history_bytes, tag, clash=clash)
        return schemas.body(text, self._kind)


def _history(kind: str, options: Options, report: Report) -> None:
    progress(f"checks: filling {options.history:,} {kind} versions")
    with Server(options.folder / f"history-{kind}") as server:
        history = _History(server, kind, options)
        runners: dict[str, Callable[[], Sample]] = {
            "cold": history.cold,
            "warm": partial(history.warm, "history/versions"),
            LATEST_ONLY: partial(history.warm, "history/versions/latest"),
            IDLE: lambda: Sample(read_p99_ms=history.reads().idle_p99_ms()),
        }
        samples = report.interleave(f"{kind} history", options.rounds, runners)
    times = column(samples, lambda sample: sample.check_ms)
    p99 = column(samples, lambda sample: sample.read_p99_ms)
    for state in ("cold", "warm"):
        size = f"{options.history:,} versions of {options.history_bytes / 1000:g} KB"
        figure = f"{kind} FULL_TRANSITIVE, {size}, {state}"
        report.compare(figure, "ms", times, LATEST_ONLY, HISTORY, state)
        report.compare(f"{kind} {state}, read p99 meanwhile", "ms", p99, IDLE, READ_P99, state)
