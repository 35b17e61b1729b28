"""Stock JavaScript and Go clients against the real program. `make clients` builds their drivers.

Each driver takes any registry's URL and a format, and asserts only what Confluent also does.
"""

import subprocess
from pathlib import Path

import pytest

CLIENTS = Path(__file__).parent / "clients"
DRIVERS = {
    "confluent-javascript": ("node", ["node", "dist/confluent.js"]),
    "kafkajs": ("node", ["node", "dist/kafkajs.js"]),
    "franz-go": ("go", ["dist/franz"]),
}


@pytest.mark.parametrize("schema_type", ["AVRO", "JSON", "PROTOBUF"])
@pytest.mark.parametrize("client", DRIVERS)
def test_stock_client_works_unchanged(shared_server, client, schema_type):
    folder, command = DRIVERS[client]
    result = subprocess.run(
        [*command, shared_server.url, schema_type],
        cwd=CLIENTS / folder,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (result.returncode, result.stdout) == (0, "passed\n"), result.stderr
