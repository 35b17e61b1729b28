"""Requests that put other projects' schemas through every text form and both verdicts."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path

from tools.differential.exchange import Json, Request

OUTPUT_FORMATS = {"AVRO": ["resolved"], "JSON": [], "PROTOBUF": ["serialized", "ignore_extensions"]}
NORMALIZED_CONTEXT = ":.x:"


def requests(folder: Path, skipped: Collection[str]) -> Iterator[Request]:
    """`folder` holds manifest.json, which lists dependencies and older versions first."""
    for scope in ("/config", f"/config/{NORMALIZED_CONTEXT}"):
        yield Request(f"PUT {scope}", body={"compatibility": "NONE"})
    seen = set()
    for entry in json.loads((folder / "manifest.json").read_text()):
        if entry["type"] in skipped:
            continue
        body = {
            "schemaType": entry["type"],
            "schema": (folder / entry["file"]).read_text(),
            "references": [reference | {"version": -1} for reference in entry["references"]],
        }
        if entry["subject"] in seen:
            yield from _verdicts(entry, body)
        seen.add(entry["subject"])
        yield from _texts(entry, body)


def _verdicts(entry: Json, body: Json) -> Iterator[Request]:
    subject = {"subject": entry["subject"]}
    route = "POST /compatibility/subjects/{subject}/versions/latest"
    for level in ("BACKWARD", "FORWARD"):
        yield Request("PUT /config/{subject}", subject, body={"compatibility": level})
        yield Request(route, subject, {"verbose": "true"}, body, label=f"{entry['file']} {level}")
    yield Request("DELETE /config/{subject}", subject)


def _texts(entry: Json, body: Json) -> Iterator[Request]:
    subject, label = {"subject": entry["subject"]}, entry["file"]
    normalized = {"subject": NORMALIZED_CONTEXT + entry["subject"]}
    register = "POST /subjects/{subject}/versions"
    yield Request(register, subject, body=body, label=label)
    yield Request(register, normalized, {"normalize": "true"}, body, label=label)
    yield Request("POST /subjects/{subject}", subject, body=body, label=label)
    for name in OUTPUT_FORMATS[entry["type"]]:
        route = "GET /subjects/{subject}/versions/latest"
        yield Request(route, subject, {"format": name}, label=label)
