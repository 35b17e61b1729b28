"""Many subjects, many versions of one subject, many subjects with one ID, and many referrers."""

import json
import shutil
from functools import partial
from pathlib import Path

from bench import schemas
from bench.options import Options
from bench.registries import call, register
from bench.scale import features
from bench.scale.growth import LINEAR, Probe, Shape
from bench.scenarios.startup import Store, filled
from bench.wrk import UNIQUE, Load, Request
from tools.registry import Client, Server

_FILLING_CONNECTIONS = 256
_SMALL = 30
_DEEP = "bench.deep"
_BASE = '{"type":"record","name":"Base","fields":[]}'

_linear = partial(Probe, growth=LINEAR)
_slow = partial(Probe, growth=LINEAR, once=True)


def shapes(options: Options) -> list[Shape]:
    most = options.versions
    sizes = (_SMALL, most // 100, most // 10)
    return [
        Shape("Subjects", (_SMALL, most // 10, most), partial(_copy, options), _of_subjects),
        Shape("Versions of one subject", sizes, _fill_history, _of_history),
        Shape("Subjects with one ID", sizes, _fill_holders, _of_holders),
        Shape("Referrers of one version", sizes, _fill_referrers, _of_referrers),
    ]


def _copy(options: Options, data: Path, size: int) -> None:
    shutil.copytree(filled(Store(size, 1), options), data)


def _write(server: Server, subject: str, body: str, count: int) -> None:
    assert server.data is not None
    request = Request("POST", f"/subjects/{subject}/versions", body)
    load = Load(server.url, server.data.with_name("fill"), [request])
    load.write_exactly(min(_FILLING_CONNECTIONS, count), count, 1)


def _of_subjects(client: Client, size: int) -> list[Probe]:
    known = call(client, "GET", f"/schemas?offset={size // 2}&limit=1")[0]
    name = known["subject"]
    return [
        *features.reads(known),
        _slow("First search of content", "GET /tenet/v1/subjects?q=nothing", "[]"),
        _linear("Search of content", "GET /tenet/v1/subjects?q=nothing", "[]"),
        _linear("Every subject", "GET /subjects", name),
        _slow("Every schema", "GET /schemas", name),
        _slow("`tenet schema list`", "tenet schema list", name),
        _slow("`tenet search`", "tenet search nothing --output json", "["),
        _slow("`tenet export`", "tenet export backup.jsonl --output json", f"{size}"),
        *features.writes(name, 1),
        *features.commands(name, 1),
    ]


def _fill_history(data: Path, size: int) -> None:
    with Server(data) as server, server.client() as client:
        # Checked versions of one subject would come one to a commit.
        call(client, "PUT", "/config", {"compatibility": "NONE"})
        _write(server, _DEEP, schemas.body(schemas.small(UNIQUE)), size)
        call(client, "DELETE", "/config")


def _of_history(client: Client, size: int) -> list[Probe]:
    path, own = f"/subjects/{_DEEP}", f"/tenet/v1/subjects/{_DEEP}"
    known = call(client, "GET", f"{path}/versions/{size // 2}")
    check, config = f"POST {own}/check?level=FULL_TRANSITIVE", f"PUT /config/{_DEEP}"
    last = f",{size},"
    return [
        *features.reads(known),
        Probe("Diff with the one before", f"GET {own}/diff?to=2", "changes"),
        _linear("Every version", f"GET {path}/versions", f",{size}]"),
        _linear("By name", f"GET {own}?name=none", '"versions":[]'),
        _slow("By metadata", f"GET {path}/metadata?key=k&value=v", "40403", status=404),
        _slow("`tenet schema show`", f"tenet schema show {_DEEP}", f"\n{size} "),
        *features.writes(_DEEP, size // 2),
        *features.commands(_DEEP, size // 2),
        _linear("Transitive check that fails", check, '"compatible":false', schemas.body('"int"')),
        _slow("Transitive check", check, '"compatible":true', features.fresh("all")),
        Probe("Set the level", config, "FULL", '{"compatibility":"FULL_TRANSITIVE"}', once=True),
        _slow("Transitive registration", f"POST {path}/versions", "guid", features.fresh("new")),
        Probe("Reset the level", f"DELETE /config/{_DEEP}", "FULL", once=True),
        _slow("Disable the subject", f"PUT {own}", "disabled", '{"state":"disabled"}'),
        Probe("Latest of a disabled subject", f"GET {path}/versions/latest", "42205", status=422),
        _slow("Enable it", f"PUT {own}", "active", '{"state":"active"}'),
        _slow("Delete the subject", f"DELETE {path}", last),
        _slow("Restore every version", f"POST {own}/restore", last, "{}"),
        _slow("`tenet schema remove`", f"tenet schema remove {_DEEP} --yes", "Removed"),
        _slow("Register anew", f"POST {path}/versions", "guid", features.fresh("anew")),
        _slow("Restore under it, checked", f"POST {own}/restore", last, "{}"),
        _slow("Erase the subject", f"DELETE {own}?permanent=true", last),
    ]


def _fill_holders(data: Path, size: int) -> None:
    with Server(data) as server:
        _write(server, f"bench-{UNIQUE}", schemas.body(schemas.small("shared")), size)


def _of_holders(client: Client, size: int) -> list[Probe]:
    name, same = f"bench-{size // 2}", schemas.body(schemas.small("shared"))
    guid = call(client, "GET", "/schemas/ids/1")["guid"]
    return [
        Probe("By ID", "GET /schemas/ids/1", guid),
        Probe("By ID in a subject", f"GET /schemas/ids/1?subject={name}", name),
        Probe("By GUID", f"GET /schemas/guids/{guid}", guid),
        Probe("IDs of a GUID", f"GET /schemas/guids/{guid}/ids", '"id":1'),
        Probe("Lookup", f"POST /subjects/{name}", name, same),
        Probe("Page of its subjects", "GET /schemas/ids/1/subjects?limit=10", "bench"),
        _linear("All its subjects", "GET /schemas/ids/1/subjects", name),
        _linear("All its versions", "GET /schemas/ids/1/versions?deleted=true", name),
        Probe("One more subject", f"POST /subjects/added-{UNIQUE}/versions", guid, same),
        Probe("Delete a subject", f"DELETE /subjects/added-{UNIQUE}", "[1]"),
        Probe("Erase it", f"DELETE /subjects/added-{UNIQUE}?permanent=true", "[1]"),
    ]


def _referrer(tag: str) -> str:
    fields = [{"name": f"base_{tag}", "type": "Base"}]
    schema = json.dumps({"type": "record", "name": "User", "fields": fields})
    return schemas.body(schema, "AVRO", [{"name": "Base", "subject": "base", "version": 1}])


def _fill_referrers(data: Path, size: int) -> None:
    with Server(data) as server, server.client() as client:
        register(client, "base", schemas.body(_BASE))
        _write(server, f"bench-{UNIQUE}", _referrer(UNIQUE), size)


def _of_referrers(_: Client, size: int) -> list[Probe]:
    base, view = "/subjects/base/versions/1", "/tenet/v1/subjects/base/versions/1"
    added = f"/subjects/added-{UNIQUE}"
    return [
        Probe("Page of referrers", f"GET {base}/referencedby?limit=10", "[2,3,"),
        _linear("Every referrer", f"GET {base}/referencedby", f",{size + 1}]"),
        _linear("Version view", f"GET {view}", f"bench-{size // 2}"),
        Probe("Refused deletion", f"DELETE {base}", "42206", status=422),
        _linear("Refused disabling", f"PUT {view}", "42206", '{"state":"disabled"}', 422),
        Probe("One more referrer", f"POST {added}/versions", "guid", _referrer(f"more_{UNIQUE}")),
        Probe("Erase it", f"DELETE /tenet/v1{added}?permanent=true", "[1]"),
    ]
