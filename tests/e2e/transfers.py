"""What the tests of export, import and migrate share: a registry with everything in it, a way to
see all that it answers, and files in the format of an export."""

import hashlib
import json
from pathlib import Path

from e2e.api import accepted, compact, escape, reference
from e2e.commands import Tenet
from e2e.schemas import ADDRESS, RULE, USER, proto, revision

FIXTURE = Path(__file__).parents[1] / "fixtures" / "export-1.jsonl"
TRANSFER = "/tenet/v1/transfer"
GAP = 10_000  # IDs that a restore or a migration leaves out.
ODD_NAME = "a/b c%é.proto"
TOPIC = {"resourceName": "t", "resourceNamespace": "k", "resourceId": "1", "resourceType": "topic"}


def fill(api):
    """One of everything that Confluent's API can show. The highest ID is a purged one."""
    api.register("zone", ADDRESS)
    api.register("account", USER, references=[reference("Addr", "zone")])
    for number in (1, 2, 3):
        api.register("items", revision(number))
    api.remove("items", 2)
    api.register("twin", revision(1))
    api.register("retired", '"bytes"')
    api.remove("retired")
    api.register(ODD_NAME, proto("message M { int32 a = 1; }"), schemaType="PROTOBUF")
    described = {"metadata": {"properties": {"owner": "Zoë"}}, "ruleSet": {"domainRules": [RULE]}}
    api.register("loads", {"type": "object", "title": "Ü\n"}, schemaType="JSON", **described)
    api.register(":.eu:zone", ADDRESS)
    api.register(":.eu:account", USER, references=[reference("Addr", "zone")])
    api.register("gone", '"double"')
    api.purge("gone")
    accepted(api.post("/associations", TOPIC | {"associations": [{"subject": "twin"}]}))
    api.configure("", compatibility="FULL")
    api.configure(":.__GLOBAL:", compatibility="FORWARD")
    api.configure(":.eu:", compatibility="NONE")
    api.configure("items", compatibility="FULL_TRANSITIVE", normalize=True)
    api.configure("nickname", compatibility="FULL", alias="items")
    api.set_mode("zone", "READONLY")


def annotate(api):
    """What only Tenet has."""
    named = {"name": "1.0.0", "comment": "naïve", "state": "deprecated", "message": "use 3"}
    accepted(api.put("/tenet/v1/subjects/items/versions/1", named))
    accepted(api.put("/tenet/v1/subjects/loads", {"state": "disabled"}))


def answers(api):
    """All that Confluent's API says of a registry's content."""
    contexts, versions = api.dump()
    scopes = [*api.get("/subjects?deleted=true"), "nickname", ":.eu:", ":.__GLOBAL:"]
    paths = [f"/{kind}/{escape(scope)}" for scope in scopes for kind in ("config", "mode")]
    paths += ["/config", "/mode", "/associations/resources/-/-"]
    paths += [f"/schemas/guids/{version['guid']}" for version in versions]
    return {"contexts": contexts, "versions": versions} | {path: api.get(path) for path in paths}


def _program_for(server):
    """`server` is a Server, a front or a URL."""
    return Tenet(getattr(server, "url", server))


def run_at(server, *arguments, **options):
    return _program_for(server)(*arguments, **options)


def result_of(server, *arguments):
    return _program_for(server).json(*arguments)


def started(server, *arguments):
    return _program_for(server).running(*arguments, text=True)


def items_of(text):
    """The lines of an export between its first and its last."""
    return [json.loads(line) for line in text.split("\n")[1:-2]]


def write_export(path, items, **header):
    """A file in the documented format, made without the program."""
    first = {"kind": "tenet-export", "format": 1, "store": "elsewhere"} | header
    body = "".join(f"{compact(line)}\n" for line in [first, *items]).encode()
    end = compact({"kind": "end", "sha256": hashlib.sha256(body).hexdigest()})
    path.write_bytes(body + end.encode() + b"\n")
    return path


def version_item(subject, version, schema_id, schema, **more):
    text = schema if isinstance(schema, str) else compact(schema)
    named = {"subject": subject, "version": version, "id": schema_id}
    return {"kind": "version", **named, "schema": text, **more}


def numbered_versions(count, padding=0):
    """Ten versions to a subject."""
    return [
        version_item(f"s{n // 10}", n % 10 + 1, n + 1, revision(n) | {"doc": "x" * padding})
        for n in range(count)
    ]
