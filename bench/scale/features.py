"""Every feature, aimed at one subject. None should depend on the size of the registry."""

import json
from typing import Any

from bench import schemas
from bench.scale.growth import Probe
from bench.wrk import UNIQUE

Version = dict[str, Any]


def fresh(tag: str) -> str:
    """A request with a compatible schema that no registry has seen."""
    return schemas.body(schemas.small(f"{tag}_{UNIQUE}"))


def reads(known: Version) -> list[Probe]:
    """`known` is a version of small schemas, as Confluent's API gives it."""
    name, number, guid = known["subject"], known["version"], known["guid"]
    path, own = f"/subjects/{name}", f"/tenet/v1/subjects/{name}"
    by_id, same = f"/schemas/ids/{known['id']}", schemas.body(known["schema"])
    clash = schemas.body('"int"')
    planned = json.dumps({"subjects": [{"subject": name, "schema": schemas.small("plan")}]})
    return [
        Probe("By ID", f"GET {by_id}", guid),
        Probe("By ID in a subject", f"GET {by_id}?subject={name}&fetchMaxId=true", guid),
        Probe("By GUID", f"GET /schemas/guids/{guid}", guid),
        Probe("IDs of a GUID", f"GET /schemas/guids/{guid}/ids", str(known["id"])),
        Probe("Versions of an ID", f"GET {by_id}/versions", name),
        Probe("By number", f"GET {path}/versions/{number}", guid),
        Probe("Latest", f"GET {path}/versions/latest", name),
        Probe("Text", f"GET {path}/versions/{number}/schema", "Event"),
        Probe("Unknown ID", "GET /schemas/ids/2000000000", "40403", status=404),
        Probe("Unknown subject", "GET /subjects/none/versions/latest", "40401", status=404),
        Probe("Lookup", f"POST {path}", guid, same),
        Probe("Failed lookup, explained", f"POST {path}", "40403", fresh("miss"), 404),
        Probe("Nearest version", f"POST {own}/nearest", name, fresh("near")),
        Probe("Re-registration", f"POST {path}/versions", guid, same),
        Probe("Refusal, explained", f"POST {path}/versions", "incompatible", clash, 409),
        Probe("Compatibility", f"POST /compatibility{path}/versions", "true", fresh("test")),
        Probe("Check, explained", f"POST {own}/check", '"compatible":true', fresh("check")),
        Probe("Plan", "POST /tenet/v1/plan", '"update"', planned),
        Probe("Page of subjects", "GET /subjects?limit=10", "bench"),
        Probe("Page of schemas", "GET /schemas?limit=10", "Event"),
        Probe("Page of versions", f"GET {path}/versions?limit=10", "[1"),
        Probe("Latest by prefix", f"GET /schemas?subjectPrefix={name}&latestOnly=true", name),
        Probe("Referenced by", f"GET {path}/versions/{number}/referencedby", "[]"),
        Probe("Associations", f"GET /associations{path}", "[]"),
        Probe("Contexts", "GET /contexts", '"."'),
        Probe("Config", f"GET /config/{name}?defaultToGlobal=true", "BACKWARD"),
        Probe("Search by name", "GET /tenet/v1/subjects?q=bench&limit=1", "bench"),
        Probe("Subjects of a context", "GET /tenet/v1/subjects?context=none", "[]"),
        Probe("Subject view", f"GET {own}?limit=10&before={number + 1}", guid),
        Probe("Version view", f"GET {own}/versions/{number}", guid),
        Probe("Field tree", f"GET {own}/versions/{number}/fields", "attribute_0"),
        Probe("Diff", f"GET {own}/diff?from={number}", "changes"),
        Probe("Audit, newest", "GET /tenet/v1/audit?order=newest&limit=10", "entries"),
        Probe("Audit of a subject", f"GET /tenet/v1/audit?subject={name}&limit=10", "entries"),
        Probe("Audit since a time", f"GET /tenet/v1/audit?since={2**42}", '"entries":[]'),
        Probe("Info", "GET /tenet/v1/info", "counts"),
        Probe("Metrics", "GET /metrics", "tenet_"),
    ]


def writes(name: str, newest: int) -> list[Probe]:
    """Each of those on `added` is called as often as the first, and so finds what that made."""
    path, own = f"/subjects/{name}", f"/tenet/v1/subjects/{name}"
    added = f"/subjects/added-{UNIQUE}"
    level = f'{{"compatibility":"BACKWARD","compatibilityGroup":"g{UNIQUE}"}}'
    association = {
        "resourceName": f"t{UNIQUE}",
        "resourceNamespace": "bench",
        "resourceId": f"r{UNIQUE}",
        "associations": [{"subject": name, "lifecycle": "WEAK"}],
    }
    applied = {"subjects": [{"subject": name, "schema": schemas.small(f"apply_{UNIQUE}")}]}
    notes = json.dumps({"name": f"v{UNIQUE}", "state": "deprecated"})
    return [
        Probe("First version", f"POST {added}/versions", '"version":1', fresh("first")),
        Probe("Set a config", f"PUT /config/added-{UNIQUE}", "BACKWARD", level),
        Probe("Set a mode", f"PUT /mode/added-{UNIQUE}", "READWRITE", '{"mode":"READWRITE"}'),
        Probe("Delete a subject", f"DELETE {added}", "[1]"),
        Probe("Restore it", f"POST /tenet/v1{added}/restore", "[1]", "{}"),
        Probe("Erase it", f"DELETE /tenet/v1{added}?permanent=true", "[1]"),
        Probe("Further version", f"POST {path}/versions", '"id"', fresh("further")),
        Probe("Apply", "POST /tenet/v1/apply", '"update"', json.dumps(applied)),
        Probe("Name and deprecate", f"PUT {own}/versions/{newest}", "deprecated", notes),
        Probe("Delete a version", f"DELETE {path}/versions/{UNIQUE}", ""),
        Probe("Restore a version", f"POST {own}/versions/{UNIQUE}/restore", '"versions"', "{}"),
        Probe("Associate", "POST /associations", name, json.dumps(association)),
        Probe("Dissociate", f"DELETE /associations/resources/r{UNIQUE}", "", status=204),
    ]


def commands(name: str, number: int) -> list[Probe]:
    file = f"schemas/{name}.avsc"

    def command(words: str, arguments: str, has: str) -> Probe:
        schema = schemas.small(f"{words.split()[0]}_file_{UNIQUE}")
        return Probe(f"`tenet {words}`", f"tenet {words} {arguments}", has, schema, file=file)

    return [
        command("schema show --version", f"{number} {name}", "Event"),
        command("config", f"--subject {name}", "BACKWARD"),
        command("audit --last", "10", "bench"),
        command("info", "", "sqlite"),
        command("check", f"{file} --subject {name}", "ompatible"),
        command("schema add", f"{file} --subject {name}", name),
        command("plan", "schemas", "1 to update"),
        command("apply", "schemas --yes", "Applied 1"),
    ]
