"""Races Tenet, nginx and the peers on one core, over requests that change nothing."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

from bench.nginx import NGINX, nginx
from bench.options import Options
from bench.processes import SERVER_CORE
from bench.registries import Known, Registry, contenders, fill
from bench.report import TENET, InvalidRound, Report, Target, column, progress
from bench.wrk import Load, Request, Round

# A server that is busy for less of a round than this was waiting for the load generator.
SATURATED = 0.9


@dataclass(frozen=True)
class Workload:
    name: str
    request: Callable[[Known], Request]
    against_nginx: Target
    against_peers: Target | None = None
    p99: Target | None = None


@contextmanager
def filled_contenders(options: Options, report: Report) -> Iterator[dict[Registry, list[Known]]]:
    """Tenet and each peer that could be filled, on one core, with their schemas shuffled."""
    with contenders(options, report, SERVER_CORE) as (tenet, *peers):
        held = {tenet: fill(tenet, options.schemas, report)}
        for peer in peers:
            with report.attempt(f"filling {peer.name}"):
                held[peer] = fill(peer, options.schemas, report)
        for known in held.values():
            random.Random(0).shuffle(known)
        yield held


def race(
    workload: Workload, held: Mapping[Registry, Sequence[Known]], options: Options, report: Report
) -> dict[str, list[Round]]:
    runners: dict[str, Runner] = {}
    for index, (registry, known) in enumerate(held.items()):
        progress(f"{report.title}: {workload.name}, warming up {registry.name}")
        requests = list(map(workload.request, known))
        with report.attempt(f"{workload.name}, warming up {registry.name}"):
            load = Load(registry.url, options.folder / f"requests-{index}", requests, registry.pids)
            runners[registry.name] = Runner(load, requests, options, registry.warm_up_seconds)
    if TENET not in runners:
        return {}
    ours = runners[TENET]
    with nginx(options.folder, ours.reply_bytes) as server:
        load = Load(server.url, options.folder / "requests-nginx", ours.requests, [server.pid])
        runners[NGINX] = Runner(load, ours.requests, options, 1)
        report.note(
            f"{workload.name}, bytes in a reply: "
            + ", ".join(f"{name} {runner.reply_bytes:,.0f}" for name, runner in runners.items())
            + "."
        )
        return report.interleave(workload.name, options.rounds, runners)


class Runner:
    """Warms a server up while inspecting every reply, then times rounds without inspecting."""

    def __init__(
        self, load: Load, requests: Sequence[Request], options: Options, warm_up_seconds: int
    ) -> None:
        self.requests = requests
        self._load = load
        self._options = options
        warm_up = load.replay(options.connections, warm_up_seconds, inspect=True)
        self.reply_bytes = warm_up.reply_bytes

    def __call__(self) -> Round:
        result = self._load.replay(self._options.connections, self._options.seconds)
        # wrk counts 4xx and 5xx itself; redirects and empty replies show in the size.
        if abs(result.reply_bytes - self.reply_bytes) > 0.03 * self.reply_bytes:
            raise InvalidRound(
                f"replies had {result.reply_bytes:.0f} bytes, not {self.reply_bytes:.0f}"
            )
        return result


def report_race(
    workload: Workload, rounds: Mapping[str, Sequence[Round]], options: Options, report: Report
) -> None:
    name = workload.name
    rates = column(rounds, lambda r: r.rate)
    p99 = column(rounds, lambda r: r.p99_ms)
    cpu = column(rounds, lambda r: r.server_cpu_seconds / r.replies * 1e6)
    report.compare(name, "/s", rates, NGINX, workload.against_nginx)
    report.compare(f"{name}, p99", "ms", p99, NGINX, workload.p99)
    report.compare(f"{name}, server CPU per request", "µs", cpu, NGINX)
    report.compare_with_peers(name, rates, [p.name for p in options.peers], workload.against_peers)
    for peer in options.peers:
        report.compare(f"{name}, p99", "ms", p99, peer.name)
        if peer.pids:
            report.compare(f"{name}, server CPU per request", "µs", cpu, peer.name)
    for server in (TENET, NGINX):
        if server in rounds:
            busy = median(r.server_cpu_seconds / r.seconds for r in rounds[server])
            load = median(r.load_cpu_seconds / r.seconds for r in rounds[server])
            if busy < SATURATED:
                report.note(
                    f"**{name}: {server} was busy only {busy:.0%} of the time** (wrk {load:.0%}), "
                    "so its rate is not its limit. Compare CPU per request."
                )
