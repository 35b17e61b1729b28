"""Times the same requests and commands on registries of three sizes, and judges their growth."""

import itertools
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from bench.options import Options
from bench.report import InvalidRound, Report, number, progress
from bench.wrk import UNIQUE
from tools.registry import Client, Server, environment, program

# How many times as long a job may take on ten times the data. Both leave room for the processor's
# caches, and both are far below the next order of growth.
FLAT = 3
LINEAR = 25
_CALLS_A_ROUND = 3  # The quickest counts, since one interruption outweighs most of these jobs.
_PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Probe:
    """A request such as `GET /subjects`, or a command such as `tenet schema list`.

    The mark UNIQUE in `line` and `body` counts its calls from 1, so that one probe can remove what
    an earlier one made. A command finds `body` in `file`.
    """

    name: str
    line: str
    has: str  # Proof of the work, in the reply or the output.
    body: str = ""
    status: int = 200
    growth: int = FLAT
    once: bool = False  # For what takes seconds, or cannot be repeated.
    file: str = ""


@dataclass(frozen=True)
class Shape:
    """One way for a registry to be large."""

    title: str
    sizes: tuple[int, int, int]  # Small, large, and ten times that.
    fill: Callable[[Path, int], None]  # Makes the data folder.
    probes: Callable[[Client, int], list[Probe]]


def measure(shape: Shape, options: Options, report: Report) -> None:
    with ExitStack() as stack:
        timers: dict[str, list[Callable[[], float]]] = {}
        for size in shape.sizes:
            progress(f"scale: filling {shape.title}, {size:,}")
            folder = options.folder / f"{shape.title}-{size}"
            folder.mkdir()
            shape.fill(folder / "data", size)
            server = stack.enter_context(Server(folder / "data"))
            client = stack.enter_context(Client(server.url, _PATIENCE_SECONDS))
            probes = shape.probes(client, size)
            timers[f"{size:,}"] = [
                partial(_round_ms, probe, client, folder, itertools.count(1)) for probe in probes
            ]
        rows = []
        for index, probe in enumerate(probes):
            contenders = {size: each[index] for size, each in timers.items()}
            rounds = 1 if probe.once else options.rounds
            samples = report.interleave(f"{shape.title}, {probe.name}", rounds, contenders)
            if len(samples) == len(timers):
                rows.append(_row(probe, [median(samples[size]) for size in timers]))
    report.table([shape.title, *timers, "Growth", "Target", "Result"], rows)


def _row(probe: Probe, milliseconds: list[float]) -> list[str]:
    growth = milliseconds[-1] / milliseconds[-2]
    return [
        probe.name,
        *(f"{number(value)} ms" for value in milliseconds),
        f"{number(growth)}x",
        f"at most {probe.growth}x",
        "met" if growth <= probe.growth else "**missed**",
    ]


def _round_ms(probe: Probe, client: Client, folder: Path, calls: Iterator[int]) -> float:
    count = 1 if probe.once else _CALLS_A_ROUND
    return min(_call_ms(probe, client, folder, str(next(calls))) for _ in range(count))


def _call_ms(probe: Probe, client: Client, folder: Path, call: str) -> float:
    verb, *words = probe.line.replace(UNIQUE, call).split()
    body = probe.body.replace(UNIQUE, call)
    if probe.file:
        (folder / probe.file).parent.mkdir(exist_ok=True)
        (folder / probe.file).write_text(body)
    started = time.perf_counter()
    if verb == "tenet":
        variables = environment({"TENET_URL": client.url, "XDG_CONFIG_HOME": str(folder)})
        result = subprocess.run(
            [program(), *words],
            cwd=folder,
            env=variables,
            capture_output=True,
            text=True,
            timeout=_PATIENCE_SECONDS,
        )
        succeeded, text = result.returncode == 0, result.stdout or result.stderr
    else:
        reply = client.request(verb, words[0], body or None)
        succeeded, text = reply.status == probe.status, reply.text
    milliseconds = (time.perf_counter() - started) * 1e3
    if not succeeded or probe.has not in text:
        raise InvalidRound(f"{probe.line} did not give {probe.has}: {text[:300]}")
    return milliseconds
