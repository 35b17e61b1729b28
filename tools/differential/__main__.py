"""Compares a fresh Tenet ($TENET_BIN) with another registry. Exits with 1 if they differ.

The other registry must be empty and disposable: its subjects, modes and config are erased between
sequences. Each kind of difference is printed once, as a short sequence with both answers.
"""

import argparse
import os
import sys
import tempfile
from itertools import chain
from pathlib import Path

from tools.differential import real_schemas
from tools.differential.episode import FORMATS, MOVES
from tools.differential.pair import Pair, UnusableError
from tools.differential.run import Tally, compare_each, compare_seeded
from tools.registry import Client, Server, StartError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.differential", description=__doc__)
    parser.add_argument("url", help="the other registry")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=2000, help="seeded requests (default 2000)")
    parser.add_argument(
        "--real-schemas", action="store_true", help="also send $TENET_CASES/real-schemas"
    )
    parser.add_argument(
        "--skip",
        action="append",
        default=[],
        choices=[*FORMATS, *MOVES],
        help="a format or a kind of request to leave out; repeatable",
    )
    arguments = parser.parse_args()
    if set(FORMATS) <= set(arguments.skip) or set(MOVES) <= set(arguments.skip):
        parser.error("--skip leaves nothing to send")
    if arguments.real_schemas and "TENET_CASES" not in os.environ:
        parser.error("--real-schemas needs TENET_CASES")
    return arguments


def compare(pair: Pair, arguments: argparse.Namespace) -> Tally:
    tally = Tally()
    reports = compare_seeded(pair, tally, arguments.seed, arguments.steps, arguments.skip)
    if arguments.real_schemas:
        folder = Path(os.environ["TENET_CASES"], "real-schemas")
        requests = real_schemas.requests(folder, arguments.skip)
        reports = chain(reports, compare_each(pair, tally, requests))
    try:
        for report in reports:
            print(report, flush=True)
    finally:
        print(tally)
        pair.empty()
    return tally


def main() -> int:
    arguments = parse_arguments()
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            Server(Path(folder)) as tenet,
            tenet.client() as ours,
            Client(arguments.url) as theirs,
        ):
            return 1 if compare(Pair(ours, theirs), arguments).differences else 0
    except (OSError, StartError, UnusableError) as error:
        print(f"The comparison could not run: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
