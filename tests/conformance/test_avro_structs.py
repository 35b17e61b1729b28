"""Structs generated from every real Avro schema, and from random ones, compile and round-trip."""

import json
import os
import re
import subprocess
from random import Random

import pytest
from avro_probe.client import BUILD, Probe, resolved_by_fastavro
from conformance.cases import CASES

from bench.avro.workloads import write_if_changed
from tools.avro_random import Design, Values, kind_of

SOURCES = BUILD / "real-structs"
SEEDS = range(25)
UNITS = 3


def real_schemas():
    """For each version, its file after those that it refers to."""
    folder = CASES / "real-schemas"
    latest = {}
    for entry in json.loads((folder / "manifest.json").read_text()):
        if entry["type"] == "AVRO":
            used = [file for other in entry["references"] for file in latest[other["subject"]]]
            latest[entry["subject"]] = [*dict.fromkeys(used), folder / entry["file"]]
            yield latest[entry["subject"]]


def values_of(files):
    *references, own = (file.read_text() for file in files)
    return Values(own, Random(files[-1].name), tuple(references))


def top_records(values):
    """The schema's own record, or those of its union."""
    branches = values.schema if isinstance(values.schema, list) else [values.schema]
    return [t for t in map(values.definition, branches) if kind_of(t) == "record"]


def random_pair(seed):
    design = Design(Random(seed))
    return design.schema(), design.evolved().schema()


def generated_source(space, files, resolves):
    """Generates the headers, and returns the lines that offer their records to the probe."""
    subprocess.run([BUILD / "tenet-codegen", SOURCES / space, space, *files], check=True)
    header = f"{space}/{files[-1].stem}.h"
    traits = r'struct Traits<(\S+)> \{\n.*\n.* name = "([^;]*)";'
    found = re.findall(traits, (SOURCES / header).read_text())
    types = {re.sub(r'["\s]', "", name): cpp for cpp, name in found}
    lines = [f'#include "{header}"']
    for index, name in enumerate(record["name"] for record in top_records(values_of(files))):
        offer = f"tenet::probe::Offer<{types[name]}, {str(resolves).lower()}>"
        lines.append(f'static const {offer} {space}_{index}("{space}:{name}");')
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def probe():
    SOURCES.mkdir(exist_ok=True)
    parts = [generated_source(f"real{i}", files, False) for i, files in enumerate(real_schemas())]
    for seed in SEEDS:
        write_if_changed(file := SOURCES / f"random{seed}.avsc", json.dumps(random_pair(seed)[1]))
        parts.append(generated_source(f"random{seed}", [file], True))
    for unit in range(UNITS):
        text = '#include "probe.h"\n' + "".join(parts[unit::UNITS])
        write_if_changed(SOURCES / f"unit{unit}.cpp", text)
    subprocess.run(["cmake", BUILD], check=True)
    jobs = str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", BUILD, "-j", jobs, "-t", "avro_struct_probe"], check=True)
    with Probe("avro_struct_probe") as running:
        yield running


def test_real_schemas_round_trip(probe, capsys):
    schemas = list(real_schemas())
    records = 0
    for index, files in enumerate(schemas):
        values = values_of(files)
        for record in top_records(values):
            for _ in range(5):
                data = values.encode(values.make(record), record)
                assert probe(f"real{index}:{record['name']}", data) == data, files[-1]
            records += 1
    assert len(schemas) == 54
    with capsys.disabled():
        print(f"\nAvro structs: {len(schemas)} real schemas, {records} top-level records")


def test_random_structs_read_older_writers_as_fastavro_does(probe):
    for seed in SEEDS:
        older, newer = random_pair(seed)
        writer, reader = (Values(json.dumps(schema), Random(seed)) for schema in (older, newer))
        probe.use(older, newer)
        for _ in range(20):
            data = writer.encode(writer.make())
            expected = resolved_by_fastavro(data, writer, reader)
            assert probe(f"random{seed}:{newer['name']}", data) == expected, seed
