"""Other projects' schemas and verdicts, sent to the real program over REST."""

import json
import subprocess
import sys

import pytest
from conformance.cases import (
    CASES,
    DIFF_FILES,
    DIFFS,
    diff_side,
    read,
    real_schema_fault,
    register_real_schemas,
)
from e2e.api import Api, Error


@pytest.fixture
def tally(capsys):
    """Prints how many cases passed, then fails with the faults of the others."""

    def report(what, faults, expected_count):
        failed = {name: fault for name, fault in faults.items() if fault}
        with capsys.disabled():
            print(f"\n{what}: {len(faults) - len(failed)} of {len(faults)}")
        assert not failed, "\n".join(f"{name}: {fault}"[:600] for name, fault in failed.items())
        assert len(faults) == expected_count

    return report


def test_field_cases(fresh_server, tally):
    file = CASES / "field-cases.json"
    command = [sys.executable, CASES.parent / "tools" / "replay-cases", fresh_server.url, file]
    faults = {}
    for case in json.loads(read(file)):
        result = subprocess.run([*command, case["name"]], capture_output=True, text=True)
        faults[case["name"]] = result.returncode and result.stdout + result.stderr
    tally("Field cases", faults, 28)


def test_real_schemas_register_and_are_found_again(fresh_server, tally):
    with Api(fresh_server.url) as api:
        registered = dict(register_real_schemas(api))
    for what in ("Real schemas", "Real schemas after a restart"):
        with Api(fresh_server.url) as api:
            faults = {name: real_schema_fault(api, *entry) for name, entry in registered.items()}
        tally(what, faults, 151)
        fresh_server.restart()


def verdict_fault(api, subject, kind, case):
    old, new = (diff_side(api, subject, kind, case, side) for side in ("original", "update"))
    lenient = case.get("compatible_lenient", case["compatible"])
    for level, policy, first, second, expected in [
        ("BACKWARD", "STRICT", old, new, case["compatible"]),
        ("FORWARD", "STRICT", new, old, case["compatible"]),
        ("BACKWARD", "LENIENT", old, new, lenient),
    ]:
        name = f"{subject}-{level}-{policy}"
        api.configure(name, compatibility=level, compatibilityPolicy=policy)
        reply = api.try_register(name, **first)
        if not isinstance(reply, Error):
            reply = api.check(name, **second)
        if reply != {"is_compatible": expected}:
            return f"{case['description']}, {level}, {policy}: expected {expected}, got {reply}"
    return None


def test_compatibility_verdicts(fresh, tally):
    faults = {}
    for file, kind in DIFF_FILES.items():
        for index, case in enumerate(json.loads(read(DIFFS / file))):
            faults[f"{file}[{index}]"] = verdict_fault(fresh, f"case{len(faults)}", kind, case)
    tally("Compatibility verdicts", faults, 318)
