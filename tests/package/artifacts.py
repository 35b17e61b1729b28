"""What `make package` left in dist/, and the system's tools that examine it."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def artifact(suffix):
    found = list(ROOT.glob(f"dist/tenet*{suffix}"))
    assert len(found) == 1, f"`make package` leaves one {suffix} in dist/, not {found}"
    return found[0]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
