"""Over random edits, verdicts and explanations must agree with Python's jsonschema.

TENET_SEEDS=FIRST:END runs other seeds.
"""

import json
from collections import Counter

import pytest
from e2e.api import accepted, request_body
from e2e.json_records import Generator, breaks, validator
from e2e.verdicts import seeds

from tools.json_random import Schemas, random_value

SEEDS = seeds(120)
EDITS = 5
OTHER_RECORDS = [{"type": kind} for kind in ("object", "array", "string")]
OTHER_RECORDS += [{"maxProperties": 1}, {"maxItems": 1}, False]


def lacks_only_undeclared_names(error):
    """The one breaking change that is allowed on purpose: see docs/json-schema.md."""
    if error.validator in ("anyOf", "oneOf") and error.context:
        branches = {cause.relative_schema_path[0] for cause in error.context}
        return any(
            all(
                lacks_only_undeclared_names(cause)
                for cause in error.context
                if cause.relative_schema_path[0] == branch
            )
            for branch in branches
        )
    return error.validator == "required" and any(
        name not in error.schema.get("properties", {}) and name not in error.instance
        for name in error.validator_value
    )


class Trial:
    """One old schema, with records that it allows."""

    def __init__(self, api, subject, generate, seed):
        self.api, self.subject, self.generate = api, subject, generate
        self.schemas = Schemas(seed)
        self.old = self.schemas.root()
        self.values = [random_value(self.schemas.random) for _ in range(40)]
        api.register(subject, self.old, schemaType="JSON")

    def check(self, schema, level):
        path = f"/tenet/v1/subjects/{self.subject}/check?level={level}&version=1"
        report = accepted(self.api.post(path, request_body(schema, schemaType="JSON")))
        assert report["valid"], report
        return report

    def broken_records(self, writer, reader):
        """Also holds the generator to its own claims."""
        aimed = self.generate(writer, reader)
        assert "record" not in aimed or breaks(aimed["record"], writer, reader), aimed
        answers = [aimed, *(self.generate(writer, other) for other in OTHER_RECORDS)]
        generated = [answer["record"] for answer in answers if "record" in answer]
        allows, reads = validator(writer).is_valid, validator(reader).is_valid
        assert all(map(allows, generated)), generated
        records = generated + list(filter(allows, self.values))
        broken = [record for record in records if not reads(record)]
        assert not (broken and aimed["noneExists"]), broken
        return broken

    def judge(self, new, level):
        writer, reader = (self.old, new) if level == "BACKWARD" else (new, self.old)
        report = self.check(new, level)
        broken = self.broken_records(writer, reader)
        if report["compatible"]:
            for record in broken:
                errors = validator(reader).iter_errors(record)
                assert any(map(lacks_only_undeclared_names, errors)), f"accepted, but {record}"
            return "allowed on purpose" if broken else "compatible"

        problems = report["problems"]
        examples = [problem["example"] for problem in problems if "example" in problem]
        assert all(breaks(example, writer, reader) for example in examples), report
        assert all(("example" in it) != ("noExample" in it) and it["fix"] for it in problems)
        if all(problem.get("noExample") == "rule" for problem in problems):
            assert not broken, f"only a rule, but {broken}"
            return "rule"
        if "corrected" in report:
            assert self.check(report["corrected"], level)["compatible"]
        return "example" if examples else "missed" if broken else "none found"


@pytest.fixture(scope="module")
def generate():
    with Generator() as generator:
        yield generator


def test_random_edits(api, subject, generate):
    outcomes = Counter()
    faults = []
    for seed in SEEDS:
        trial = Trial(api, f"{subject}-{seed}", generate, seed)
        for _ in range(EDITS):
            new = trial.schemas.edited(trial.old)
            for level in ("BACKWARD", "FORWARD"):
                try:
                    outcomes[trial.judge(new, level)] += 1
                except AssertionError as fault:
                    sides = f"{json.dumps(trial.old)}\n{json.dumps(new)}"
                    faults.append(f"seed {seed}, {level}: {str(fault).splitlines()[0]}\n{sides}")
    print(dict(outcomes))
    assert not faults, f"{len(faults)} faults:\n" + "\n".join(sorted(faults, key=len)[:12])
    assert outcomes["compatible"] > len(SEEDS)
    assert outcomes["example"] > len(SEEDS)
    assert outcomes["missed"] <= outcomes["example"] / 100
