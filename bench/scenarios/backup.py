"""`tenet export` and `tenet import`, beside SQLite copying the same store."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from bench import schemas
from bench.options import Options
from bench.programs import finish
from bench.report import InvalidRound, Report, Target, progress
from bench.wrk import SUBJECT, UNIQUE, Load, Request
from tools.cluster import Nodes, info
from tools.kafka import Broker
from tools.registry import Server, program

EXPORT, IMPORT, COPY = "export", "import", "SQLite's VACUUM INTO"
KAFKA_IMPORT = "import on Kafka"
_PER_SUBJECT = 10
_FILLING_CONNECTIONS = 256


def run(options: Options, report: Report) -> None:
    count = options.versions // 10
    data, backup = options.folder / "data", options.folder / "backup.jsonl"
    progress(f"backup: filling a registry with {count:,} versions")
    request = Request(
        "POST", f"/subjects/s{SUBJECT}/versions", schemas.body(schemas.typical(UNIQUE))
    )
    with Server(data) as server:
        load = Load(server.url, options.folder / "fill", [request])
        load.write_exactly(_FILLING_CONNECTIONS, count, count // _PER_SUBJECT)
    _export(data, backup, count)

    contenders = {
        EXPORT: partial(_export, data, backup, count),
        IMPORT: partial(_import, options.folder / "restored", backup, count),
        COPY: partial(_copy, data, options.folder / "copy.db", count),
    }
    with Broker(options.folder / "kafka", long_run=True) as broker:
        contenders[KAFKA_IMPORT] = partial(_import_on_kafka, options.folder, broker, backup, count)
        rates = report.interleave("backups", options.rounds, contenders)
    target = Target("value", "at least", 20_000)
    report.compare("Export", "versions/s", rates, COPY, target, EXPORT)
    report.compare("Import", "versions/s", rates, COPY, target, IMPORT)
    report.compare("Import on Kafka", "versions/s", rates, COPY, target, KAFKA_IMPORT)
    report.note(
        f"{count:,} versions of 1 KB with audit entries: {backup.stat().st_size >> 20} MiB. "
        "The time is the whole command's, with its syncs. An export starts with no text in memory."
    )


def _timed(server: Server, *arguments: str | Path) -> tuple[Any, float]:
    output, seconds = finish([program(), *arguments, "--url", server.url, "--output", "json"])
    return json.loads(output), seconds


def _export(data: Path, backup: Path, count: int) -> float:
    with Server(data) as server:
        summary, seconds = _timed(server, "export", backup)
    if (summary["versions"], summary["auditEntries"]) != (count, count):
        raise InvalidRound(f"the export has {summary}")
    return count / seconds


def _import(data: Path, backup: Path, count: int) -> float:
    shutil.rmtree(data, ignore_errors=True)
    with Server(data) as server:
        summary, seconds = _timed(server, "import", backup)
    with closing(sqlite3.connect(data / "tenet.db")) as database:
        [stored] = database.execute("SELECT count(*) FROM versions").fetchone()
    return _import_rate(summary["added"], stored, count, seconds)


def _import_on_kafka(folder: Path, broker: Broker, backup: Path, count: int) -> float:
    with Nodes(folder, broker.address) as nodes:
        [node] = nodes.start(1)
        summary, seconds = _timed(node, "import", backup)
        stored = info(node)["counts"]["versions"]
    return _import_rate(summary["added"], stored, count, seconds)


def _import_rate(added: int, stored: int, count: int, seconds: float) -> float:
    if (added, stored) != (count, count):
        raise InvalidRound(f"the import added {added:,} versions and stored {stored:,}")
    return count / seconds


def _copy(data: Path, copy: Path, count: int) -> float:
    copy.unlink(missing_ok=True)
    with closing(sqlite3.connect(data / "tenet.db")) as database:
        started = time.perf_counter()
        database.execute("VACUUM INTO ?", [str(copy)])
        return count / (time.perf_counter() - started)
