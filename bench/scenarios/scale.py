"""How each feature's time grows with the registry, and what a second server thread gains."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from bench.options import Options
from bench.registries import Known, Registry, fill
from bench.report import Report, column
from bench.scale import crowds, references
from bench.scale.growth import measure
from bench.wrk import Load, Request, Round
from tools.registry import Server

ONE, TWO = "one thread", "two threads"
_SCHEMAS = 1_000
_WORKLOADS: dict[str, Callable[[Known], Request]] = {
    "GET by ID": Known.by_id,
    "Lookups": lambda known: Request("POST", f"/subjects/{known.subject}", known.body),
}


def run(options: Options, report: Report) -> None:
    for shape in crowds.shapes(options) + references.shapes():
        with report.attempt(shape.title):
            measure(shape, options, report)
    _threads(options, report)
    report.note("Times include the client's own, about 0.1 ms. Growth is over the last step.")
    report.note("With two cores, the second thread shares its core with wrk.")


def _threads(options: Options, report: Report) -> None:
    with ExitStack() as stack:
        held = {}
        for count, name in enumerate((ONE, TWO), 1):
            server = stack.enter_context(Server(options.folder / name, ["--threads", str(count)]))
            registry = Registry(name, server.url, (server.pid,), 1, float("inf"))
            held[registry] = fill(registry, _SCHEMAS, report)
        for title, request in _WORKLOADS.items():
            runners: dict[str, Callable[[], Round]] = {}
            for registry, known in held.items():
                file = options.folder / f"requests-{len(runners)}"
                load = Load(registry.url, file, map(request, known), registry.pids)
                load.replay(options.connections, 1, inspect=True)
                runners[registry.name] = partial(load.replay, options.connections, options.seconds)
            rounds = report.interleave(title, options.rounds, runners)
            cpu = column(rounds, lambda it: it.server_cpu_seconds / it.replies * 1e6)
            rates = column(rounds, lambda it: it.rate)
            report.compare(f"{title}, {TWO}", "/s", rates, ONE, ours=TWO)
            report.compare(f"{title}, {TWO}, server CPU per request", "µs", cpu, ONE, ours=TWO)
