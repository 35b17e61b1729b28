"""Requests that a registry should refuse, or tolerate in a particular way."""

from tools.differential.exchange import Json, Request

_SUBJECT = {"subject": "a"}
_INT = {"schema": '"int"'}
_BODIES: list[Json] = [
    None,
    "{",
    "[]",
    "null",
    {},
    {"schema": ""},
    {"schema": None},
    {"schema": {"type": "int"}},
    _INT | {"schemaType": "avro"},
    _INT | {"schemaType": None, "references": None, "metadata": None, "unknown": 1},
    _INT | {"version": "x"},
    _INT | {"version": "1"},
    _INT | {"version": 7},
    _INT | {"references": {}},
    _INT | {"references": [{"name": "n"}]},
    _INT | {"references": [{"name": "n", "subject": "missing", "version": 1}]},
    _INT | {"metadata": {"properties": {"a": 1}}},
    _INT | {"metadata": {}},
]
_SCHEMA_ROUTES = [
    "POST /subjects/{subject}/versions",
    "POST /subjects/{subject}",
    "POST /compatibility/subjects/{subject}/versions",
    "POST /compatibility/subjects/{subject}/versions/latest",
]
_SETTINGS: list[Json] = [None, "{", {"compatibility": "SIDEWAYS", "mode": "SIDEWAYS"}]

REQUESTS = [
    *(Request(route, _SUBJECT, body=body) for route in _SCHEMA_ROUTES for body in _BODIES),
    *(Request(f"PUT /{path}", body=body) for path in ("config", "mode/a") for body in _SETTINGS),
    *(
        Request(f"{method} /subjects/a/versions/{{version}}", {"version": version})
        for method in ("GET", "DELETE")
        for version in ("0", "-2", "x", "1.0", "2147483648", "LATEST")
    ),
    *(
        Request(route, {"subject": subject}, body=_INT | {"compatibility": "FULL"})
        for route in ("POST /subjects/{subject}/versions", "PUT /config/{subject}")
        for subject in ("__GLOBAL", "__EMPTY", ":.__GLOBAL:a")
    ),
    *(Request("GET /schemas/ids/{id}", {"id": text}) for text in ("x", "0", "-1", "99999999999")),
    *(Request(f"GET /schemas/guids/{text}") for text in ("x", "0" * 32, "x/ids")),
    Request("GET /subjects", query={"limit": "x"}),
    Request("GET /subjects", query={"offset": -1}),
    Request("GET /subjects", query={"deleted": "maybe"}),
    Request("GET /subjects/"),
    Request("GET /subjects", headers={"Accept": "text/plain"}),
    Request("GET /subjects/a/metadata", query={"key": "team"}),
    Request("GET /contexts/a:b/subjects"),
    Request("GET /missing"),
    Request("PUT /subjects/a", body={}),
    Request("PUT /mode/a", body={"mode": "FORWARD"}),
    Request("POST /subjects/a", body=_INT, headers={"Content-Type": "text/plain"}),
    Request("POST /subjects/a", body=_INT, headers={"Content-Type": "application/json"}),
]
