"""Runs the program short of memory, or with system calls that fail."""

import os
import resource
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from bench.processes import megabytes
from tools.cluster import wait_for

SANITIZER = os.environ.get("TENET_SANITIZER", "")
SYNCS = "fsync,fdatasync"


@contextmanager
def memory_capped(server, more_megabytes, unused_megabytes=0):
    """The server dies if it maps that much more writable memory than it has now.

    `unused_megabytes` raises the cap, for gaps that the allocator maps but does not fill.
    Sanitizers map terabytes and keep what is freed, so their builds get no cap.
    """
    if SANITIZER:
        yield
        return
    cap = int((megabytes(server.pid, "VmData") + more_megabytes + unused_megabytes) * 1e6)
    resident = megabytes(server.pid, "VmRSS")
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # Forgets earlier peaks.
    usual = _, ceiling = resource.prlimit(server.pid, resource.RLIMIT_DATA)
    resource.prlimit(server.pid, resource.RLIMIT_DATA, (cap, ceiling))
    yield
    assert server.running, f"The server has died:\n{server.log}"
    resource.prlimit(server.pid, resource.RLIMIT_DATA, usual)
    # The cap does not see memory that an allocator had mapped in advance.
    growth = megabytes(server.pid, "VmHWM") - resident
    print(f"Resident memory grew by up to {growth:.0f} MB")
    assert growth < more_megabytes


def descriptors_of(server):
    return len(os.listdir(f"/proc/{server.pid}/fd"))


def limit_descriptors(server, most):
    _, ceiling = resource.prlimit(server.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (most, ceiling))


def threads_named(server, name, count):
    def found():
        tasks = Path(f"/proc/{server.pid}/task").iterdir()
        named = [task.name for task in tasks if (task / "comm").read_text() == f"{name}\n"]
        return len(named) == count and named

    return wait_for(found, f"{count} threads named {name}")


@contextmanager
def traced(server, *options, threads=()):
    """Attaches strace to the server, or to those threads. The list holds the trace afterwards."""
    targets = [f"--attach={thread}" for thread in threads] or ["-f", f"--attach={server.pid}"]
    command, lines = ["strace", *targets, *options], []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as tracer:
        try:
            for _ in threads or [server.pid]:
                greeting = tracer.stderr.readline()
                if "Operation not permitted" in greeting:
                    pytest.skip(f"strace may not attach here: {greeting}")
                assert " attached" in greeting, greeting
            yield lines
        finally:
            tracer.terminate()
            lines.extend(tracer.stderr)


def failing_syncs(when="1+"):
    """A wrapper under which a program's syncs fail, from its start. It keeps the process ID."""
    tracing = ["strace", "--daemonize", "-f", "--output=/dev/null", f"--trace={SYNCS}"]
    # LeakSanitizer cannot work under a tracer.
    options = f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0"
    return [*tracing, f"--inject={SYNCS}:error=EIO:when={when}", "env", options]
