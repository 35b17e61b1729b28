"""Other projects' schemas and verdicts, sent to the real program over REST."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from e2e.api import Api, Error, reference

CASES = Path(os.environ.get("TENET_CASES") or Path(__file__).parents[3] / "shared" / "cases")
DIFFS = CASES / "confluent-diff"
DIFF_FILES = {
    "json/diff-schema-examples.json": "JSON",
    "json/diff-schema-examples-2020-12.strict.json": "JSON",
    "json/diff-combined-schema-examples.json": "JSON",
    "json/diff-combined-schema-examples-2020-12.json": "JSON",
    "protobuf/diff-schema-examples.json": "PROTOBUF",
    "protobuf/diff-schema-examples-with-meta.json": "PROTOBUF",
}


def read(path):
    return path.read_bytes().decode()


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


def register_real_schemas(api):
    """Yields each entry of the manifest, with its text and the reply to registering it."""
    api.configure("", compatibility="NONE")
    latest = {}
    for entry in json.loads(read(CASES / "real-schemas" / "manifest.json")):
        subject, text = entry["subject"], read(CASES / "real-schemas" / entry["file"])
        references = [
            reference(r["name"], r["subject"], latest[r["subject"]]) for r in entry["references"]
        ]
        members = {"schemaType": entry["type"], "references": references}
        latest[subject] = latest.get(subject, 0) + 1
        reply = api.try_register(subject, text, **members)
        yield (
            f"{subject} version {latest[subject]}",
            (subject, latest[subject], text, members, reply),
        )


def real_schema_fault(api, subject, version, text, members, reply):
    if isinstance(reply, Error):
        return reply
    if reply["version"] != version:
        return f"registered as version {reply['version']}"
    if api.get(f"/schemas/ids/{reply['id']}")["schema"] != reply["schema"]:
        return "its ID gives other text"
    for which, candidate in {"original": text, "returned": reply["schema"]}.items():
        found = api.lookup(subject, candidate, **members)
        if isinstance(found, Error) or (found["id"], found["version"]) != (reply["id"], version):
            return f"lookup of the {which} text gave {found}"
    return None


def test_real_schemas_register_and_are_found_again(fresh_server, tally):
    with Api(fresh_server.url) as api:
        registered = dict(register_real_schemas(api))
    for what in ("Real schemas", "Real schemas after a restart"):
        with Api(fresh_server.url) as api:
            faults = {name: real_schema_fault(api, *entry) for name, entry in registered.items()}
        tally(what, faults, 151)
        fresh_server.restart()


def diff_side(api, subject, kind, case, side):
    """Registers what one side of a case imports, and returns that side's request."""
    schema, references = case[f"{side}_schema"], []
    if kind == "PROTOBUF" and schema.endswith(".proto"):
        schema = read(DIFFS / "protobuf" / schema)
    # A dependency without text is one of the built-in imports.
    for dependency in case.get(f"{side}_dependencies", []):
        if "dependency" in dependency:
            name = f"{subject}-{dependency['name']}"
            api.configure(name, compatibility="NONE")
            version = api.register(name, dependency["dependency"], schemaType=kind)["version"]
            references.append(reference(dependency["name"], name, version))
    return {"schema": schema, "schemaType": kind, "references": references}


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
