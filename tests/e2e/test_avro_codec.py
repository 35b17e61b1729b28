"""The Avro library against fastavro, on seeded random schemas and values."""

import io
import json
import math
from random import Random

import fastavro
import pytest
from avro_probe.client import Probe, resolved_by_fastavro

from tools.avro_random import Design, Values

SEEDS = range(200)


@pytest.fixture(scope="module")
def probe():
    with Probe() as running:
        yield running


def as_json(value):
    """The specification's JSON encoding of a value from `Values`."""
    match value:
        case tuple((name, inner)):
            return None if name == "null" else {name: as_json(inner)}
        case dict():
            return {key: as_json(inner) for key, inner in value.items()}
        case list():
            return list(map(as_json, value))
        case bytes():
            return value.decode("latin-1")
        case float() if math.isinf(value):
            return "Infinity"
    return value


def test_encodings_agree(probe):
    for seed in SEEDS:
        schema = Design(random := Random(seed)).schema()
        values = Values(json.dumps(schema), random)
        probe.use(schema)
        for _ in range(4):
            value = values.make()
            data = values.encode(value)
            for operation in ("generic", "copy", "to_binary"):
                assert probe(operation, data) == data, (seed, operation)
            assert probe("from_json", json.dumps(as_json(value))) == data, seed
            printed = json.loads(probe("to_json", data))
            assert probe("from_json", json.dumps(printed)) == data, seed


def test_resolution_agrees(probe):
    changed = 0
    for seed in SEEDS:
        design = Design(random := Random(seed))
        schemas = design.schema(), design.evolved().schema()
        writer, reader = (Values(json.dumps(schema), random) for schema in schemas)
        probe.use(*schemas)
        for _ in range(4):
            data = writer.encode(writer.make())
            expected = resolved_by_fastavro(data, writer, reader)
            assert probe("generic", data) == expected, seed
            assert probe("to_binary", data) == expected, seed
            assert probe("from_json", probe("to_json", data)) == expected, seed
            changed += expected != data
    assert changed > 2 * len(SEEDS)


@pytest.mark.parametrize("codec", ["null", "deflate", "snappy", "zstandard"])
def test_container_files_cross_both_ways(probe, codec):
    schema = Design(random := Random(codec)).schema()
    values = Values(json.dumps(schema), random)
    records = [values.make() for _ in range(100)]
    expected = b"".join(map(values.encode, records))
    probe.use(schema)

    ours = probe(codec, "\n".join(json.dumps(as_json(record)) for record in records))
    reader = fastavro.reader(io.BytesIO(ours))
    assert b"".join(map(values.encode, reader)) == expected
    assert reader.codec == codec

    theirs = io.BytesIO()
    fastavro.writer(theirs, values.schema, records, codec, sync_interval=500)
    assert probe("read_file", theirs.getvalue()) == expected
