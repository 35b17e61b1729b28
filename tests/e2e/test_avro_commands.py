"""`tenet fingerprint`, `tenet cat`, `tenet codegen` and the CMake function."""

import io
import json
import os
import subprocess
from pathlib import Path

import fastavro
from avro_probe.client import BUILD

from tools.registry import program

ROOT = Path(__file__).parents[2]
SCHEMAS = ROOT / "tests/unit/codegen/schemas"
SENSOR = json.loads((SCHEMAS / "sensor.avsc").read_text())


def tenet(*arguments, given=None):
    return subprocess.run([program(), *arguments], input=given, capture_output=True, timeout=30)


def sensor_file(count):
    file = io.BytesIO()
    records = [{"serial": "S9", "floor": floor} for floor in range(count)]
    fastavro.writer(file, SENSOR, records, "deflate", sync_interval=10)
    return file.getvalue()


def test_fingerprint_ignores_docs_and_defaults():
    printed = tenet("fingerprint", SCHEMAS / "sensor.avsc").stdout.decode()
    rows = dict(line.split() for line in printed.splitlines())
    assert rows["crc64"] == "0x42d2404f66bed9d9"
    assert rows["canonical"] == fastavro.schema.to_parsing_canonical_form(SENSOR)
    for name in ("md5", "sha256"):
        assert rows[name] == fastavro.schema.fingerprint(rows["canonical"], name)
    edited = json.dumps(SENSOR | {"doc": "Edited"}).replace("-1", "3").encode()
    assert json.loads(tenet("fingerprint", "--output", "json", "-", given=edited).stdout) == rows


def test_a_schema_may_use_the_types_of_earlier_files():
    alone = tenet("fingerprint", SCHEMAS / "trip.avsc")
    assert alone.returncode == 1
    assert b"trip.avsc: Undefined type 'fleet.Stop'" in alone.stderr
    assert b'"zip"' in tenet("fingerprint", SCHEMAS / "stop.avsc", SCHEMAS / "trip.avsc").stdout


def test_cat_prints_json_lines(tmp_path):
    (file := tmp_path / "sensors.avro").write_bytes(sensor_file(2))
    assert tenet("cat", file).stdout == b'{"serial":"S9","floor":0}\n{"serial":"S9","floor":1}\n'
    assert json.loads(tenet("cat", "--print-schema", file).stdout) == SENSOR
    optional = SENSOR | {"fields": [{"name": "floor", "type": ["null", "long"]}]}
    (reader := tmp_path / "reader.avsc").write_text(json.dumps(optional))
    resolved = ["cat", "-", "--reader-schema", reader]
    assert tenet(*resolved, given=sensor_file(1)).stdout == b'{"floor":{"long":0}}\n'
    assert tenet(*resolved, "--bare-unions", given=sensor_file(1)).stdout == b'{"floor":0}\n'


def test_cat_prints_what_precedes_damage_and_then_fails():
    cut = tenet("cat", "-", given=sensor_file(9)[:-1])
    assert (cut.returncode, len(cut.stdout.splitlines())) == (1, 6)
    assert b"Record 7: The file ends too soon" in cut.stderr
    assert b"Not an Avro container file" in tenet("cat", SCHEMAS / "stop.avsc").stderr


def test_codegen_is_repeatable(tmp_path):
    files = [SCHEMAS / "stop.avsc", SCHEMAS / "trip.avsc"]
    for folder in ("a", "b"):
        assert tenet("codegen", *files, "-o", tmp_path / folder).returncode == 0
    trip = (tmp_path / "a/trip.h").read_text()
    assert trip == (tmp_path / "b/trip.h").read_text()
    assert '#include "stop.h"' in trip
    assert "struct Stop" not in trip
    assert tenet("codegen", *files, "-o", tmp_path, "--namespace", "a b").returncode == 2


def test_cmake_regenerates_a_header_when_its_schema_changes(tmp_path):
    (schema := tmp_path / "my sensor.avsc").write_text(json.dumps(SENSOR))
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(user NONE)
        add_executable(tenet::codegen IMPORTED)
        set_property(TARGET tenet::codegen PROPERTY IMPORTED_LOCATION "{BUILD}/tenet-codegen")
        include("{ROOT}/cmake/TenetCodegen.cmake")
        add_library(types INTERFACE)
        tenet_codegen(TARGET types SCHEMAS "{schema.name}" NAMESPACE acme::v2)""")
    build = tmp_path / "build"
    header = build / "tenet_codegen/types/my sensor.h"
    subprocess.run(["cmake", "-G", "Ninja", "-S", tmp_path, "-B", build], check=True)
    subprocess.run(["cmake", "--build", build], check=True)
    assert "namespace acme::v2::plant" in header.read_text()

    schema.write_text(json.dumps(SENSOR).replace("floor", "level"))
    later = header.stat().st_mtime + 1  # File times may be too coarse to tell the edit apart.
    os.utime(schema, (later, later))
    subprocess.run(["cmake", "--build", build], check=True)
    assert " level = -1;" in header.read_text()
