"""Other projects' schemas and verdicts, from the folder that TENET_CASES names."""

import json
import os
from pathlib import Path

from e2e.api import Error, reference

CASES = Path(os.environ["TENET_CASES"])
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
