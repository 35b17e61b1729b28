"""CPU time, memory and cores of running processes, from /proc."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_CORES = sorted(os.sched_getaffinity(0))
ALL_CORES = frozenset(_CORES)
SERVER_CORE = frozenset(_CORES[:1])
LOAD_CORE = frozenset(_CORES[-1:])
_GONE = (FileNotFoundError, ProcessLookupError)


def taskset(cores: frozenset[int]) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, sorted(cores)))]


def _stat(pid: int) -> list[str]:
    """The fields that follow the program's name, which may hold spaces."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def _with_descendants(pids: Sequence[int]) -> set[int]:
    parents = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(*_GONE):
            parents[int(entry.name)] = int(_stat(int(entry.name))[1])
    family = set(pids)
    while children := {pid for pid, parent in parents.items() if parent in family} - family:
        family |= children
    return family


def cpu_seconds(pids: Sequence[int]) -> float:
    """User and system time of the processes and their descendants, living or ended."""
    ticks = 0
    for pid in _with_descendants(pids):
        with suppress(*_GONE):
            ticks += sum(map(int, _stat(pid)[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def running_seconds(pid: int) -> float:
    """The CPU time of a process's living threads, to the nanosecond."""
    files = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


def megabytes(pid: int, field: str, file: str = "status") -> float:
    for line in Path(f"/proc/{pid}/{file}").read_text().splitlines():
        if line.startswith(f"{field}:"):
            return int(line.split()[1]) * 1024 / 1e6
    raise ProcessLookupError(f"process {pid} has ended")


def proportional_megabytes(pids: Sequence[int]) -> float:
    """Resident memory, with a page that several processes share divided among them."""
    total = 0.0
    for pid in _with_descendants(pids):
        with suppress(*_GONE):
            total += megabytes(pid, "Pss", "smaps_rollup")
    return total


def _threads(pids: Sequence[int]) -> list[int]:
    family = _with_descendants(pids)
    return [int(task.name) for pid in family for task in Path(f"/proc/{pid}/task").glob("*")]


@contextmanager
def pinned(pids: Sequence[int], cores: frozenset[int]) -> Iterator[None]:
    """Confines running processes to `cores` for the length of the block."""
    before = {}
    try:
        for thread in _threads(pids):
            with suppress(*_GONE):
                before[thread] = os.sched_getaffinity(thread)
                os.sched_setaffinity(thread, cores)
        yield
    finally:
        for thread in _threads(pids):
            with suppress(*_GONE):
                # Threads born meanwhile inherited the confinement.
                os.sched_setaffinity(thread, before.get(thread, before.get(pids[0], ALL_CORES)))
