"""Reads and registrations while lookups miss in a flood, each asking to be explained."""

import itertools
import json
from collections.abc import Callable
from functools import partial

from bench import schemas
from bench.options import Options
from bench.processes import SERVER_CORE
from bench.registries import Registry, contenders, fill, register
from bench.report import TENET, InvalidRound, Report, Target
from bench.wrk import UNIQUE, Load, Request
from tools.registry import Client

QUIET = "no misses"
UNEXPLAINED = "misses with nothing to explain"
WITHIN_A_TENTH = Target("ratio", "at least", 0.9)
SUBJECT = "bench-missed"
VERSIONS = 20
SCHEMAS = 1_000
# The flood is paced, or a server that answered it slowly would be sent less of it.
FLOOD_CONNECTIONS = 64
PAUSE_MS = 32
_NUMBERS_PER_ROUND = 100_000_000


def run(options: Options, report: Report) -> None:
    with contenders(options, report, SERVER_CORE) as (tenet, *_):
        known = fill(tenet, min(options.schemas, SCHEMAS), report)
        _prepare(tenet)
        firsts = itertools.count(0, _NUMBERS_PER_ROUND)
        reads = Load(tenet.url, options.folder / "reads", [schema.by_id() for schema in known])
        new = Request("POST", f"/subjects/new-{UNIQUE}/versions", _body(UNIQUE))
        writes = Load(tenet.url, options.folder / "writes", [new])

        def read() -> float:
            return reads.replay(options.connections, options.seconds).rate

        def write() -> float:
            return writes.write(options.connections, options.seconds, next(firsts), 1).rate

        def during(flood: Load, is_new: bool, work: Callable[[], float]) -> float:
            with flood.refusals(FLOOD_CONNECTIONS, PAUSE_MS, next(firsts) if is_new else None):
                return work()

        read()
        for misses, is_new in [("one miss repeated", False), ("ever new misses", True)]:
            body = _body(f"missing{UNIQUE if is_new else ''}")
            floods = {
                name: Load(
                    tenet.url, options.folder / to, [Request("POST", f"/subjects/{to}", body)]
                )
                for name, to in [(TENET, SUBJECT), (UNEXPLAINED, "bench-absent")]
            }
            for what, work in [("GET by ID", read), ("Registration", write)]:
                runners: dict[str, Callable[[], float]] = {
                    name: partial(during, it, is_new, work) for name, it in floods.items()
                }
                figure = f"{what}, {misses}"
                rates = report.interleave(figure, options.rounds, {**runners, QUIET: work})
                report.compare(figure, "/s", rates, UNEXPLAINED, WITHIN_A_TENTH)
                report.compare(figure, "/s", rates, QUIET)
        report.note(f"The flood is up to {FLOOD_CONNECTIONS * 1000 // PAUSE_MS:,} misses a second.")


def _body(tag: str) -> str:
    return schemas.body(schemas.typical(tag))


def _prepare(tenet: Registry) -> None:
    with Client(tenet.url) as client:
        for version in range(VERSIONS):
            register(client, SUBJECT, _body(f"v{version}"))
        reply = client.request("POST", f"/subjects/{SUBJECT}", _body("missing"))
        if "The nearest is version" not in json.loads(reply.text).get("message", ""):
            raise InvalidRound(f"a miss was not explained: {reply.text[:200]}")
