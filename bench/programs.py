"""Runs a program to its end, and times it. One that fails makes the round invalid."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from bench.report import InvalidRound
from tools.registry import environment

_LONGEST_SECONDS = 900
# Without these, kcat's librdkafka sleeps for a second whenever its queue fills, or at the end.
_KCAT_SETTINGS = [
    *("-X", "queued.min.messages=10000000"),
    *("-X", "queued.max.messages.kbytes=2097151"),
    *("-X", "fetch.wait.max.ms=10"),
]


class Finished(NamedTuple):
    output: str  # Empty unless it went to a pipe.
    seconds: float


def finish(
    command: Sequence[object],
    variables: Mapping[str, str] | None = None,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    stdout: IO[bytes] | int = subprocess.PIPE,
) -> Finished:
    words, env = list(map(str, command)), environment(variables)
    started = time.perf_counter()
    done = subprocess.run(
        words, stdin=stdin, stdout=stdout, stderr=subprocess.PIPE, env=env, timeout=_LONGEST_SECONDS
    )
    seconds = time.perf_counter() - started
    output, errors = ((part or b"").decode(errors="replace") for part in (done.stdout, done.stderr))
    if done.returncode != 0:
        raise InvalidRound(f"{Path(words[0]).name} failed: {(output + errors)[-1500:]}")
    return Finished(output, seconds)


def kcat_reading(bootstrap: str, topic: str) -> list[str]:
    return ["kcat", "-Cq", "-b", bootstrap, "-t", topic, "-o", "beginning", *_KCAT_SETTINGS]
