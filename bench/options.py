"""The command line."""

import argparse
import ipaddress
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tools.registry import program

PEER_SCENARIOS = ["reads", "lookups", "writes"]
ONLY_BY_NAME = ["soak"]
# Flag, default and meaning of each setting that is a whole number.
COUNTS = [
    ("--rounds", 5, "interleaved rounds for each figure"),
    ("--connections", 64, "concurrent clients"),
    ("--schemas", 10_000, "reads, lookups, access: distinct schemas, and as many rules"),
    ("--subjects", 1_000, "writes: subjects that take further versions"),
    (
        "--versions",
        1_000_000,
        "startup, scale: versions in the large stores; the small, backup and cluster, a tenth",
    ),
    ("--listed", 100_000, "commands: subjects to search and list"),
    ("--files", 1_000, "commands: files in the planned folder"),
    ("--history", 1_000, "checks: versions under FULL_TRANSITIVE"),
    ("--history-bytes", 40_000, "checks: size of each of those versions"),
    ("--soak-minutes", 10, "soak: its length"),
    ("--peer-warm-up", 30, "seconds of unmeasured load that a peer or a broker gets first"),
    ("--peer-fill", 120, "seconds after which a peer is measured with the schemas it has taken"),
]


@dataclass(frozen=True)
class Peer:
    name: str
    url: str
    pids: tuple[int, ...]


class Options(argparse.Namespace):
    scenarios: list[str]
    rounds: int
    seconds: int
    connections: int
    schemas: int
    subjects: int
    versions: int
    listed: int
    files: int
    history: int
    history_bytes: int
    soak_minutes: int
    peer_warm_up: int
    peer_fill: int
    keep: Path | None
    scratch: Path
    peers: list[Peer]
    folder: Path  # The running scenario's own folder inside `scratch`.


def parse_options(scenarios: list[str]) -> Options:
    parser = _parser(scenarios)
    options = parser.parse_args(namespace=Options())
    if unknown := set(options.scenarios) - {*scenarios, "peers"}:
        parser.error(f"no such scenario: {', '.join(sorted(unknown))}")
    if unknown := {name for name, _ in options.peer_pid} - {name for name, _ in options.peer}:
        parser.error(f"--peer-pid names no --peer: {', '.join(sorted(unknown))}")
    names = [name for name, _ in options.peer] + ["Tenet", "nginx", "SQLite"]
    if len(set(names)) < len(names):
        parser.error("each peer needs a name of its own, other than Tenet, nginx and SQLite")
    if options.versions % 100:
        parser.error("--versions must be a multiple of 100")
    if "peers" in options.scenarios:
        if not options.peer:
            parser.error("the peers scenario needs --peer NAME=URL")
        options.scenarios += PEER_SCENARIOS
    if not program().is_file():
        parser.error(f"{program()} does not exist: run `make build`, or set TENET_BIN")
    if not shutil.which("wrk"):
        parser.error("wrk is not installed: run `scripts/setup bench`")
    options.scenarios = options.scenarios or [it for it in scenarios if it not in ONLY_BY_NAME]
    # Requests in flight at a round's end go uncounted, and a peer's can take most of a second.
    options.seconds = options.seconds or (5 if options.peer else 1)
    options.peers = [
        Peer(name, url, tuple(pid for owner, pid in options.peer_pid if owner == name))
        for name, url in options.peer
    ]
    return options


def _parser(scenarios: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m bench", description="Measures $TENET_BIN beside baselines and peers."
    )
    parser.add_argument(
        "scenarios",
        nargs="*",
        metavar="SCENARIO",
        help=f"{', '.join(scenarios)} (default: all but {', '.join(ONLY_BY_NAME)}); "
        f"peers stands for {', '.join(PEER_SCENARIOS)}",
    )
    parser.add_argument(
        "--seconds", type=_positive, metavar="N", help="length of a round (1, or 5 with peers)"
    )
    for flag, default, meaning in COUNTS:
        parser.add_argument(
            flag, type=_positive, default=default, metavar="N", help=f"{meaning} ({default:,})"
        )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="startup, scale: keep filled stores here for reuse"
    )
    parser.add_argument(
        "--scratch",
        type=Path,
        default=Path(__file__).parents[1] / "build",
        metavar="DIR",
        help="where stores are written; use a real disk, as a sync costs nothing on tmpfs (build)",
    )
    parser.add_argument(
        "--peer",
        type=_peer,
        action="append",
        default=[],
        metavar="NAME=URL",
        help="also measure this disposable registry on loopback, which keeps what is written to it",
    )
    parser.add_argument(
        "--peer-pid",
        type=_peer_pid,
        action="append",
        default=[],
        metavar="NAME=PID",
        help="a peer's process, with its children, to pin and weigh; repeat it for the store",
    )
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _peer(text: str) -> tuple[str, str]:
    name, _, url = text.partition("=")
    parts = urlsplit(url)
    if not name or parts.scheme != "http" or not _is_loopback(parts.hostname or ""):
        raise argparse.ArgumentTypeError("expected NAME=http://127.0.0.1:PORT, on loopback")
    return name, url.rstrip("/")


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _peer_pid(text: str) -> tuple[str, int]:
    name, _, pid = text.partition("=")
    if not os.path.isdir(f"/proc/{_positive(pid)}"):
        raise argparse.ArgumentTypeError(f"there is no process {pid}")
    return name, int(pid)
