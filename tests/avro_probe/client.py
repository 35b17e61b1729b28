"""Drives probe.cpp, and says what fastavro makes of the same data."""

import io
import json
import subprocess

import fastavro

from tools.registry import program

BUILD = program().resolve().parent


class ProbeError(Exception):
    """The library returned an error."""


class Probe:
    def __init__(self, name="avro_probe"):
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([BUILD / "tests" / name], stdin=pipe, stdout=pipe)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
        assert self._process.returncode == 0

    def __call__(self, operation, data):
        for part in (operation, data):
            raw = part.encode() if isinstance(part, str) else part
            self._process.stdin.write(b"%d\n%s" % (len(raw), raw))
        self._process.stdin.flush()
        status, output = self._receive(), self._receive()
        if status != b"ok":
            raise ProbeError(output.decode(errors="replace"))
        return output

    def use(self, writer, reader=None):
        self("writer", json.dumps(writer))
        if reader:
            self("reader", json.dumps(reader))

    def _receive(self):
        return self._process.stdout.read(int(self._process.stdout.readline()))


def resolved_by_fastavro(data, writer, reader):
    """The bytes that `data` becomes in the reader's schema. Both are `Values`."""
    return reader.encode(fastavro.schemaless_reader(io.BytesIO(data), writer.schema, reader.schema))
