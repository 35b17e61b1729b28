"""Avro encoding and decoding through the serializers, beside other libraries, on one core."""

import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench.avro.contenders import AVRO_CPP, AVRO_JAVA, CONTENDERS, Command
from bench.avro.workloads import Workload, write_workloads
from bench.options import Options
from bench.processes import SERVER_CORE, taskset
from bench.report import TENET, InvalidRound, Report, Target, progress
from tools.registry import program

HAND = "hand-written"
PLAIN = "the same writer"
# A round is this part of --seconds, as there are over a hundred figures.
ROUND_SHARE = 0.05
JAVA_WARM_UP_SECONDS = 1.5
OVER_GENERATED = {"decode": 4, "encode": 3}
OVER_GENERIC = {"decode": 3, "encode": 2}


def at_least(ratio: float) -> Target:
    return Target("ratio", "at least", ratio)


class Driver:
    def __init__(self, command: Command, folder: Path, stack: ExitStack) -> None:
        pinned: Command = [*taskset(SERVER_CORE), *command]
        pipe = subprocess.PIPE
        self._process = stack.enter_context(
            subprocess.Popen(pinned, cwd=folder, stdin=pipe, stdout=pipe, bufsize=0)
        )

    def rate(self, workload: Workload, operation: str, seconds: float) -> float:
        """Records a second."""
        assert self._process.stdin
        assert self._process.stdout
        name = workload.name.removesuffix(".older")
        self._process.stdin.write(f"{name} {operation} {seconds}\n".encode())
        if reply := self._process.stdout.readline():
            return float(reply) * workload.messages
        raise InvalidRound("its driver stopped")


def run(options: Options, report: Report) -> None:
    folder = program().resolve().parent / "avro-bench"
    folder.mkdir(exist_ok=True)
    pairs = write_workloads(folder)
    workloads = [current for current, _ in pairs]
    with ExitStack() as stack:
        drivers = {}
        for name, build in CONTENDERS.items():
            progress(f"avro: starting {name}")
            with report.attempt(f"starting {name}"):
                driver = Driver(build(folder, workloads), folder, stack)
                driver.rate(workloads[0], "decode", 0.01)
                drivers[name] = driver
        if TENET in drivers:
            for current, older in pairs:
                _decoding_and_encoding(current, drivers, options, report)
                _resolving(current, older, drivers[TENET], options, report)
    sizes = ", ".join(f"{w.name} {w.mean_bytes:,.0f}" for w in workloads)
    report.note(f"Mean bytes in a record: {sizes}.")
    report.note("Only Tenet's figures include framing and the look-up of the schema.")


def _decoding_and_encoding(
    workload: Workload, drivers: dict[str, Driver], options: Options, report: Report
) -> None:
    def timing(driver: str, operation: str) -> Callable[[], float]:
        return partial(drivers[driver].rate, workload, operation, options.seconds * ROUND_SHARE)

    for operation in ("decode", "encode"):
        figure = f"{workload.name}, {operation}, struct"
        typed = {n: timing(n, f"{operation}-struct") for n in (TENET, AVRO_CPP) if n in drivers}
        if not workload.is_real:
            typed[HAND] = timing(TENET, f"{operation}-hand")
        rates = report.interleave(figure, options.rounds, typed)
        report.compare(figure, "/s", rates, AVRO_CPP, at_least(OVER_GENERATED[operation]))
        report.compare(figure, "/s", rates, HAND, at_least(0.6))

        figure = f"{workload.name}, {operation}, generic"
        if AVRO_JAVA in drivers:
            drivers[AVRO_JAVA].rate(workload, operation, JAVA_WARM_UP_SECONDS)
        generic = {name: timing(name, operation) for name in drivers}
        rates = report.interleave(figure, options.rounds, generic)
        peers = [name for name in drivers if name != TENET]
        report.compare_with_peers(figure, rates, peers, at_least(OVER_GENERIC[operation]))


def _resolving(
    current: Workload, older: Workload, tenet: Driver, options: Options, report: Report
) -> None:
    def nanoseconds(workload: Workload, operation: str) -> float:
        return 1e9 / tenet.rate(workload, operation, options.seconds * ROUND_SHARE)

    for kind, suffix in [("struct", "-struct"), ("generic", "")]:
        figure = f"{current.name}, older writer, {kind}"
        sides: dict[str, Callable[[], float]] = {
            TENET: partial(nanoseconds, older, f"resolve{suffix}"),
            PLAIN: partial(nanoseconds, current, f"decode{suffix}"),
        }
        times = report.interleave(figure, options.rounds, sides)
        report.compare(figure, "ns", times, PLAIN, Target("ratio", "at most", 1.5))
