"""Every limit at its default, under a memory cap: its size is admitted, and the next is refused."""

import json
import math
import re
from collections.abc import Callable
from typing import NamedTuple

import pytest
from e2e.api import Api, accepted, outcome, reference, request_body
from e2e.commands import printed, run
from e2e.confined import memory_capped
from e2e.oversized import SIZED, assert_names_limit, register_link
from e2e.raw_http import RawConnection
from e2e.schemas import field, record
from e2e.transfers import result_of, version_item, write_export

from tools.registry import Server, StartError

MEGABYTES_TO_SPARE = 320
UNITS = {"": 1, "KiB": 1 << 10, "MiB": 1 << 20}


class Limit(NamedTuple):
    setting: str
    default: int
    form: str
    prepare: Callable  # (api, size, folder) -> a function that sends a request of that size.
    slack: int = 0  # By how much `prepare` may miss the size.


def schema_of(kind, sized):
    return lambda api, size, _: lambda: api.try_register("a", sized(size), schemaType=kind)


def padded_body(api, size, _):
    def send():
        body = json.dumps(request_body('"int"')).ljust(size).encode()
        with RawConnection(api.url) as raw:
            raw.send(raw.head("POST", "/subjects/a/versions", f"Content-Length: {size}") + body)
            return outcome(raw.receive())

    return send


def padded_head(place):
    def send(api, size):
        with RawConnection(api.url) as raw:
            head = raw.head("GET", "/?a=path", "X-Note: header").decode()
            raw.send(head.replace(place, "x" * (size - len(head) + len(place))).encode())
            return outcome(raw.receive())

    return lambda api, size, _: lambda: send(api, size)


def metadata(api, size, _):
    properties = {"a": "x" * (size - len('{"properties":{"a":""}}'))}
    return lambda: api.try_register("a", '"int"', metadata={"properties": properties})


def config_metadata(api, size, _):
    properties = {"a": "x" * (size - len('{"defaultMetadata":{"properties":{"a":""}}}'))}
    return lambda: api.put("/config", {"defaultMetadata": {"properties": properties}})


def tiny_values(api, size, _):
    """A sixteenth as many, rounded up. The body, its schema and the list are three of them."""
    return lambda: api.try_register("a", '"int"', padding=[0] * (math.ceil(size / 16) - 3))


def refer(api, subject, targets):
    """Registers a JSON Schema that uses each `name: subject`."""
    schema = {"anyOf": [{"$ref": name} for name in targets]}
    references = [reference(name, target) for name, target in targets.items()]
    return api.try_register(subject, schema, schemaType="JSON", references=references)


def direct_references(api, size, _):
    api.register("leaf", "{}", schemaType="JSON")
    return lambda: refer(api, "a", {f"n{n}.json": "leaf" for n in range(size)})


def indirect_references(api, size, _):
    api.register("leaf", "{}", schemaType="JSON")
    groups = {f"g{group}.json": f"g{group}" for group in range(size // 1000)}
    for group in groups.values():
        accepted(refer(api, group, {f"{group}-{n}.json": "leaf" for n in range(999)}))
    return lambda: refer(api, "a", groups | {f"n{n}.json": "leaf" for n in range(size % 1000)})


def chain(api, size, folder):
    """Imported, since each registration would read all the links before it."""
    items = [version_item("t0", 1, 1, record("T0"))]
    for n in range(1, size):
        schema, uses = (
            record(f"T{n}", field("f", f"T{n - 1}")),
            [reference(f"T{n - 1}", f"t{n - 1}")],
        )
        items.append(version_item(f"t{n}", 1, n + 1, schema, references=uses))
    result_of(api.url, "import", write_export(folder / "chain", items))
    return lambda: register_link(api, f"{size}top", [size - 1])


def long_history(api, size, folder):
    """Four bytes parsed are a step, so each version takes a million with what it refers to."""
    subject, uses = f"s{size}", {"references": [reference("Base", "base")]}
    schemas = [
        record("R", field("a", "Base"), field(f"f{n}", default="")) for n in range(size // 10**6)
    ]
    items = [version_item("base", 1, 1, record("Base", field("a", doc="x" * 4_000_000)))]
    items += [version_item(subject, n, n + 1, it, **uses) for n, it in enumerate(schemas, 1)]
    result_of(api.url, "import", write_export(folder / "history", items))
    api.configure(subject, compatibility="BACKWARD_TRANSITIVE")
    return lambda: api.try_register(subject, record("R", field("a", "Base")), **uses)


LIMITS = [
    *(Limit(name, default, kind, schema_of(kind, sized)) for name, default, kind, sized in SIZED),
    Limit("request-bytes", 16 << 20, "padded", padded_body),
    Limit("request-bytes", 16 << 20, "values", tiny_values),
    Limit("header-bytes", 64 << 10, "path", padded_head("path")),
    Limit("header-bytes", 64 << 10, "header", padded_head("header")),
    Limit("metadata-bytes", 256 << 10, "property", metadata),
    Limit("metadata-bytes", 256 << 10, "config", config_metadata),
    Limit("references", 1_000, "JSON", direct_references),
    Limit("reference-closure", 10_000, "JSON", indirect_references),
    Limit("reference-depth", 100, "AVRO", chain),
    Limit("check-steps", 100_000_000, "AVRO", long_history, slack=4_000_000),
]


def test_every_limit_of_the_server_has_a_row_with_its_default():
    lines = [line for line in printed(run("serve", "--help")) if line.startswith("  --max-")]
    shown = [re.fullmatch(r"  --max-(\S+) .*\[(\d+)(\w*)\]", line).groups() for line in lines]
    defaults = {(setting, int(number) * UNITS[unit]) for setting, number, unit in shown}
    assert defaults == {(limit.setting, limit.default) for limit in LIMITS}


# The limits that protect the stack, at the most that they can be raised to.
CEILINGS = {"json-depth": 2000, "message-depth": 500, "reference-depth": 1000}
RAISED = [it._replace(default=CEILINGS[it.setting]) for it in LIMITS if it.setting in CEILINGS]


@pytest.mark.parametrize(("setting", "most"), CEILINGS.items())
def test_a_limit_on_depth_cannot_be_raised_past_its_ceiling(setting, most, tmp_path):
    with pytest.raises(StartError, match=f"max-{setting}.*{most}") as refusal:
        Server(tmp_path, [f"--max-{setting}", str(most + 1)]).start()
    assert refusal.value.status == 2


@pytest.mark.parametrize(
    "limit", LIMITS + RAISED, ids=lambda limit: f"{limit.setting}-{limit.default}-{limit.form}"
)
def test_input_may_reach_a_limit_but_not_pass_it(limit, tmp_path):
    raised = [f"--max-{limit.setting}", str(limit.default)] if limit in RAISED else []
    with (
        Server(tmp_path / "data", ["--threads", "2", *raised]) as server,
        memory_capped(server, MEGABYTES_TO_SPARE),
        Api(server.url) as api,
    ):
        send = limit.prepare(api, limit.default + limit.slack + 1, tmp_path)
        before = api.get("/tenet/v1/audit?limit=1"), api.dump()
        assert_names_limit(send(), limit.setting)
        assert (api.get("/tenet/v1/audit?limit=1"), api.dump()) == before
        accepted(limit.prepare(api, limit.default - limit.slack, tmp_path)())
