"""Holds what Tenet says of JSON records to what Python's jsonschema says."""

import json
import subprocess

from jsonschema.validators import validator_for

from jsonschema import Draft7Validator
from tools.registry import program


def validator(schema):
    return validator_for(schema, default=Draft7Validator)(schema)


def breaks(record, writer, reader):
    return validator(writer).is_valid(record) and not validator(reader).is_valid(record)


class Generator:
    """Drives tests/json_probe: the search that finds the examples of refusals."""

    def __enter__(self):
        path = program().resolve().parent / "tests" / "json_probe"
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([path], stdin=pipe, stdout=pipe, text=True)
        return self

    def __exit__(self, *_):
        self._process.communicate()
        assert self._process.returncode == 0

    def __call__(self, valid, invalid):
        print(
            json.dumps({"valid": valid, "invalid": invalid}), file=self._process.stdin, flush=True
        )
        return json.loads(self._process.stdout.readline())
