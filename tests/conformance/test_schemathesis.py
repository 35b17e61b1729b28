"""Schemathesis makes requests, valid and not, from /openapi.json. None may get a 5xx."""

import json
import os
import subprocess
import sys
from pathlib import Path

from e2e.api import accepted

SEED = os.environ.get("TENET_SEED", "1")
EXAMPLES = os.environ.get("TENET_EXAMPLES", "20")


def test_no_request_gets_a_server_error(fresh_server, fresh, tmp_path):
    # The document's examples name these, so some requests get past the first look-up.
    fresh.register("orders-value", {"type": "record", "name": "Order", "fields": []})
    document = accepted(fresh.get("/openapi.json"))
    (tmp_path / "openapi.json").write_text(json.dumps(document))
    options = {
        "url": fresh_server.url,
        "checks": "not_a_server_error",
        "phases": "examples,fuzzing",
        "mode": "all",
        "seed": SEED,
        "max-examples": EXAMPLES,
        "generation-database": "none",
        "suppress-health-check": "all",
    }
    command = [Path(sys.executable).with_name("schemathesis"), "run", "openapi.json", "--no-color"]
    command += [f"--{name}={value}" for name, value in options.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    print(run.stdout, run.stderr)
    assert run.returncode == 0, f"seed {SEED}"
    operations = sum(len(item) for item in document["paths"].values())
    assert f"Tested: {operations}" in run.stdout
    assert fresh_server.running, fresh_server.log
