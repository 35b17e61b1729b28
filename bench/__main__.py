"""Runs the chosen scenarios and prints a Markdown table for each."""

import os
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.options import Options, parse_options
from bench.report import FAILURES, Report
from bench.scenarios import (
    access,
    avro,
    backup,
    checks,
    cluster,
    commands,
    console,
    growth,
    lookups,
    misses,
    reads,
    scale,
    serde,
    soak,
    startup,
    ui,
    writes,
)

# Writes come after reads, so that memory is compared while every registry holds the same schemas.
SCENARIOS: dict[str, Callable[[Options, Report], None]] = {
    "reads": reads.run,
    "lookups": lookups.run,
    "writes": writes.run,
    "access": access.run,
    "startup": startup.run,
    "cluster": cluster.run,
    "backup": backup.run,
    "checks": checks.run,
    "growth": growth.run,
    "misses": misses.run,
    "commands": commands.run,
    "scale": scale.run,
    "avro": avro.run,
    "json": serde.run_json,
    "protobuf": serde.run_protobuf,
    "console": console.run,
    "ui": ui.run,
    "soak": soak.run,
}


def main() -> int:
    """Returns 1 if a measurement failed. A missed target is a result, not a failure."""
    options = parse_options(list(SCENARIOS))
    # Unwinding stops the servers and gives peers their cores back.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(
        f"{len(os.sched_getaffinity(0))} cores, {options.connections} connections, "
        f"{options.rounds} interleaved rounds of {options.seconds} s. "
        "Each figure is the median of the rounds (lowest to highest)."
    )
    failed = False
    options.scratch.mkdir(parents=True, exist_ok=True)
    for name, run in SCENARIOS.items():
        if name not in options.scenarios:
            continue
        report = Report(name)
        with tempfile.TemporaryDirectory(prefix="bench-", dir=options.scratch) as folder:
            options.folder = Path(folder).resolve()
            try:
                run(options, report)
            except FAILURES as failure:
                report.error(name, failure)
        print(report.markdown(), flush=True)
        failed |= bool(report.errors)
    return int(failed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
