"""Examples and corrections for Confluent's JSON Schema cases, confirmed by Python's jsonschema."""

import json

from conformance.cases import DIFF_FILES, DIFFS, read
from e2e.api import accepted, request_body
from e2e.json_records import breaks


def refused_cases():
    for file, kind in DIFF_FILES.items():
        for index, case in enumerate(json.loads(read(DIFFS / file)) if kind == "JSON" else []):
            if not case["compatible"]:
                yield f"{file} {index}", case["original_schema"], case["update_schema"]


def test_refusals_carry_true_examples(api, subject, capsys):
    shown, rules, unexplained, corrected = [], [], [], []
    for number, (name, old, new) in enumerate(refused_cases()):
        api.register(f"{subject}{number}", old, schemaType="JSON")
        path = f"/tenet/v1/subjects/{subject}{number}/check"
        report = accepted(api.post(path, request_body(new, schemaType="JSON")))
        examples = [problem["example"] for problem in report["problems"] if "example" in problem]
        assert not report["compatible"], name
        assert all(breaks(example, old, new) for example in examples), name
        only_rules = all(problem.get("noExample") == "rule" for problem in report["problems"])
        (shown if examples else rules if only_rules else unexplained).append(name)
        if "corrected" in report:
            api.register(f"{subject}{number}", report["corrected"], schemaType="JSON")
            corrected.append(name)
    total = len(shown) + len(rules) + len(unexplained)
    with capsys.disabled():
        print(f"\nJSON Schema refusals with an example: {len(shown)} of {total}")
        print(f"With no breaking record: {len(rules)}. With a corrected schema: {len(corrected)}")
    assert total == 92
    assert not unexplained
    assert len(shown) >= 0.8 * total
