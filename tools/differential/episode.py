"""Seeded request sequences over a few names, so that the requests often meet."""

from collections.abc import Callable, Collection
from dataclasses import replace
from random import Random
from typing import TypeVar

from tools.differential import bad_input, schemas
from tools.differential.exchange import Json, Request

T = TypeVar("T")

FORMATS = ("AVRO", "JSON", "PROTOBUF")
CONTEXTS = ("", ":.x:")
SHARED_SUBJECT = "shop/shared"
SUBJECTS = ("a", "b", ":.x:a", SHARED_SUBJECT, f":.x:{SHARED_SUBJECT}")
ALIAS = "alias"
RESOURCES = ("r1", "r2")
LEVELS = ("NONE", "none", "BACKWARD", "FORWARD", "FULL", "BACKWARD_TRANSITIVE", "FULL_TRANSITIVE")
OUTPUT_FORMATS = ("resolved", "serialized", "ignore_extensions", "unknown")
METADATA: tuple[Json, ...] = (
    {"properties": {"team": "red"}},
    {"properties": {"team": "blue", "a": "1"}, "sensitive": ["team"]},
    {"tags": {"**.f1": ["Z", "PII"]}},
    {"properties": {"confluent:reserved": "f2, f3"}},
)
SUBJECT_SETTINGS: dict[str, tuple[Json, ...]] = {
    "normalize": (True, False, None),
    "validateFields": (True, None),
    "validateNewSchemas": (False, None),
    "compatibilityGroup": ("team", None),
    "compatibilityPolicy": ("LENIENT", "STRICT"),
    "defaultMetadata": (*METADATA, None),
    "overrideMetadata": (*METADATA, None),
}
QUERY_VALUES: dict[str, tuple[Json, ...]] = {
    "subject": (*SUBJECTS, ":.x:", ALIAS),
    "subjectPrefix": ("", "a", ":*:", ":*:a", ":.x:", ":.:"),
    "contextPrefix": (".x", "x"),
    "format": OUTPUT_FORMATS,
    "referenceFormat": ("qualified",),
    "findTags": ("*", "PII"),
    "offset": (0, 1),
    "limit": (-1, 0, 1, 2),
    "associationType": ("key", "value"),
    "lifecycle": ("WEAK", "STRONG"),
}
FLAG_VALUES = ("true", "True", "false")

# Each route with the parameters it takes; those missing from QUERY_VALUES are flags.
READS = {
    "GET /schemas/ids/{id}": "subject format referenceFormat findTags fetchMaxId",
    "GET /schemas/ids/{id}/schema": "subject format",
    "GET /schemas/ids/{id}/subjects": "subject deleted",
    "GET /schemas/ids/{id}/versions": "subject deleted",
    "GET /schemas/guids/{guid}": "format",
    "GET /schemas/guids/{guid}/ids": "",
    "GET /schemas": "subjectPrefix deleted latestOnly aliases offset limit",
    "GET /subjects": "subjectPrefix deleted deletedOnly offset limit",
    "GET /subjects/{subject}/versions": "deleted deletedOnly deletedAsNegative offset limit",
    "GET /subjects/{subject}/versions/{version}": "deleted format referenceFormat findTags",
    "GET /subjects/{subject}/versions/{version}/schema": "deleted format",
    "GET /subjects/{subject}/versions/{version}/referencedby": "deleted",
    "GET /config/{subject}": "defaultToGlobal",
    "GET /mode/{subject}": "defaultToGlobal",
    "GET /config": "defaultToGlobal",
    "GET /mode": "defaultToGlobal",
    "GET /contexts": "contextPrefix offset limit",
}
SERVER_READS = ("", "schemas/types", *(f"v1/metadata/{x}" for x in ("id", "version", "deployment")))
DELETES = {
    "DELETE /subjects/{subject}": "permanent",
    "DELETE /subjects/{subject}/versions/{version}": "permanent",
}
ASSOCIATION_ROUTES = {
    "GET /associations/resources/{resource}": "associationType lifecycle",
    "GET /associations/resources/-/{resource}": "associationType lifecycle",
    "GET /associations/resources/ns/{resource}": "associationType offset limit",
    "GET /associations/subjects/{subject}": "associationType lifecycle",
    "DELETE /associations/resources/{resource}": "associationType cascadeLifecycle dryRun",
}


class Episode:
    """Draws requests in one main format. The sequence never depends on the answers."""

    def __init__(self, seed: str, skipped: Collection[str] = ()) -> None:
        self._random = Random(seed)
        self._formats = [kind for kind in FORMATS if kind not in skipped]
        self._kind = self._pick(self._formats)
        self._history: list[schemas.Fields] = [schemas.evolve(self._random, {})]
        self._imports = 0
        self._registrations: list[Request] = []
        self._weights = {name: weight for name, (weight, _) in MOVES.items() if name not in skipped}

    def requests(self, count: int) -> list[Request]:
        requests: list[Request] = []
        while len(requests) < count:
            names, weights = list(self._weights), list(self._weights.values())
            name = self._random.choices(names, weights)[0] if len(requests) > 2 else "register"
            requests += MOVES[name][1](self)
        return requests[:count]

    def register(self) -> list[Request]:
        body = self._schema()
        if self._chance(0.1):
            body["version"] = self._pick([-1, -1, 1, 2, 3])
        if self._chance(0.03):
            body = {"metadata": self._pick(METADATA)}
        request = self._request("POST /subjects/{subject}/versions", "normalize format", body)
        self._registrations.append(request)
        return [request]

    def refer(self) -> list[Request]:
        context = self._pick(CONTEXTS)
        shared = {"schemaType": self._kind}
        shared["schema"] = schemas.shared_text(self._kind, self._chance(0.4))
        route = "POST /subjects/{subject}/versions"
        return [
            Request(route, {"subject": context + SHARED_SUBJECT}, body=shared),
            Request(route, {"subject": context + "a"}, body=self._schema(refers=True)),
        ]

    def lookup(self) -> list[Request]:
        body = self._schema(changed=False)
        request = self._request("POST /subjects/{subject}", "normalize deleted format", body)
        if self._chance(0.4):
            return [request]
        earlier = self._pick(self._registrations)
        return [replace(request, arguments=earlier.arguments, body=earlier.body)]

    def check(self) -> list[Request]:
        route = "POST /compatibility/subjects/{subject}/versions" + self._pick(["", "/{version}"])
        return [self._request(route, "normalize verbose verbose", self._schema())]

    def read(self) -> list[Request]:
        if self._chance(0.03):
            return [Request(f"GET /{self._pick(SERVER_READS)}")]
        if self._chance(0.05):
            request = self._request("GET /subjects/{subject}/metadata", "deleted format")
            return [replace(request, query=request.query | {"key": "team", "value": "red"})]
        return [self._request(*self._pick(READS.items()))]

    def delete(self) -> list[Request]:
        if self._chance(0.1):
            return [Request("DELETE /contexts/.x")]
        request = self._request(*self._pick(DELETES.items()))
        purge = replace(request, query={"permanent": "true"})
        return [request, purge] if self._chance(0.3) else [request]

    def config(self) -> list[Request]:
        # Every record has a level, and a parent has nothing else: inheritance differs on purpose.
        body: Json = {"compatibility": self._pick(LEVELS)}
        if self._chance(0.3):
            route, arguments = self._scope("config")
        else:
            route, arguments = "/config/{subject}", {"subject": self._pick(SUBJECTS[:3])}
            names = [name for name in SUBJECT_SETTINGS if self._chance(0.15)]
            body |= {name: self._pick(SUBJECT_SETTINGS[name]) for name in names}
        if self._chance(0.2):
            return [Request(f"DELETE {route}", arguments)]
        return [Request(f"PUT {route}", arguments, body=body), Request(f"GET {route}", arguments)]

    def alias(self) -> list[Request]:
        body = {"compatibility": "BACKWARD", "alias": self._pick(SUBJECTS[:3])}
        return [Request("PUT /config/{subject}", {"subject": ALIAS}, body=body)]

    def mode(self) -> list[Request]:
        route, arguments = self._scope("mode")
        mode = self._pick(["READONLY", "READONLY_OVERRIDE", "readwrite"])
        return [
            Request(f"PUT {route}", arguments, body={"mode": mode}),
            *self._pick([self.register, self.delete, self.config, self.read])(),
            Request(f"DELETE {route}", arguments, self._query("recursive")),
        ]

    def imports(self) -> list[Request]:
        self._imports += 1
        arguments = {"subject": self._pick(SUBJECTS[:3])}
        route = "POST /subjects/{subject}/versions"
        numbers = {"id": 40 * self._imports, "version": 40 * self._imports}
        # Confluent mixes up the holders of content that has two IDs, so this content is new.
        content = {"metadata": {"properties": {"import": str(self._imports)}}}
        clash = self._schema() | numbers | {"version": numbers["version"] + 1}
        mode = {"mode": "IMPORT"}
        return [
            Request("PUT /mode/{subject}", arguments, self._query("force force force"), mode),
            Request(route, arguments, body=self._schema() | content | numbers),
            Request(route, arguments, body=self._pick([clash, self._schema()])),
            Request("DELETE /mode/{subject}", arguments),
        ]

    def tags(self) -> list[Request]:
        field = f"f{self._pick(self._pick(self._history[-3:]) or [1])}"
        path = {"AVRO": "shop.Item.", "JSON": "object.", "PROTOBUF": "Item."}[self._kind] + field
        entity = {"entityPath": path, "entityType": "sr_field"}
        edit = [{"schemaEntity": entity, "tags": [self._pick(["PII", "NEW"])]}]
        action = self._pick(["ToAdd", "ToAdd", "ToRemove"])
        if self._chance(0.5):
            body = self._schema(changed=False) | {f"schemaTags{action}": edit}
            body["propagateSchemaTags"] = self._chance(0.3)
            return [self._request("POST /subjects/{subject}/versions", "", body)]
        body = {f"tags{action}": edit, "newVersion": self._pick([None, None, None, 2, 3])}
        route = "POST /subjects/{subject}/versions/latest/tags"
        return [Request(route, self._registrations[-1].arguments, body=body)]

    def associations(self) -> list[Request]:
        resource = self._pick(RESOURCES)
        link: Json = {"associationType": self._pick(["key", "value"])}
        if self._chance(0.3):
            link |= {"lifecycle": "STRONG", "schema": self._schema()}
        else:
            link |= {"subject": self._pick(SUBJECTS[:3])}
        names = {"resourceName": resource, "resourceNamespace": "ns", "resourceId": resource}
        body = names | {"resourceType": "topic", "associations": [link]}
        operation = link | {"opType": self._pick(["CREATE", "UPSERT"])}
        batch = {"requests": [body | {"associations": [operation]}]}
        writes = [
            Request("POST /associations", query=self._query("dryRun"), body=body),
            Request("PUT /associations/resources/{resource}", {"resource": resource}, body=body),
            Request("POST /associations:batchMutate", body=batch),
            Request("POST /associations:batchGet", body={"requests": [{"resourceId": resource}]}),
        ]
        return [self._pick(writes), self._request(*self._pick(ASSOCIATION_ROUTES.items()))]

    def bad(self) -> list[Request]:
        if self._chance(0.8):
            return [self._pick(bad_input.REQUESTS)]
        request = self._pick([self.register, self.lookup, self.check])()[0]
        body = {"schemaType": self._kind, "schema": self._pick(schemas.INVALID[self._kind])}
        return [replace(request, body=body)]

    def _schema(self, changed: bool = True, refers: bool = False) -> dict[str, Json]:
        fields = self._pick(self._history[-3:])
        if changed and self._chance(0.6):
            fields = schemas.evolve(self._random, fields)
            self._history.append(fields)
        kind = self._pick(self._formats) if self._chance(0.04) else self._kind
        refers = refers or self._chance(0.05)
        body: Json = {"schema": schemas.text(kind, fields, refers, self._random)}
        if kind != "AVRO" or self._chance(0.5):
            body["schemaType"] = kind
        if refers:
            target = {"subject": SHARED_SUBJECT, "version": self._pick([1, 1, -1, 2])}
            body["references"] = [{"name": schemas.SHARED_NAMES[kind], **target}]
        if self._chance(0.12):
            body["metadata"] = self._pick(METADATA)
        return dict(body)

    def _request(self, route: str, parameters: str, body: Json = None) -> Request:
        subjects = [*SUBJECTS[:3] * 3, "a", "a", ":.:a", ALIAS]
        arguments = {
            "subject": self._pick(subjects if body else [*subjects, *SUBJECTS[3:] * 2]),
            "version": self._pick([1, 1, 1, 2, 2, 3, -1, "latest"]),
            "id": self._pick([1, 1, 2, 2, 3, 4, 40]),
            "guid": self._random.randrange(100),
            "resource": self._pick(RESOURCES),
        }
        if self._chance(0.08) and route != "GET /contexts" and "/associations" not in route:
            route = route.replace(" ", " /contexts/.x", 1)
        return Request(route, arguments, self._query(parameters), body)

    def _scope(self, setting: str) -> tuple[str, dict[str, str]]:
        scope = self._pick(["", "", ":.x:", ":.__GLOBAL:", "a"])
        return (f"/{setting}/{{subject}}", {"subject": scope}) if scope else (f"/{setting}", {})

    def _query(self, parameters: str) -> dict[str, Json]:
        """A name that is listed several times is the more likely to be sent."""
        names = [name for name in parameters.split() if self._chance(0.3)]
        return {name: self._pick(QUERY_VALUES.get(name, FLAG_VALUES)) for name in names}

    def _pick(self, choices: Collection[T]) -> T:
        return self._random.choice(list(choices))

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


MOVES: dict[str, tuple[int, Callable[[Episode], list[Request]]]] = {
    "register": (16, Episode.register),
    "references": (5, Episode.refer),
    "lookup": (8, Episode.lookup),
    "check": (9, Episode.check),
    "read": (36, Episode.read),
    "delete": (6, Episode.delete),
    "config": (6, Episode.config),
    "aliases": (1, Episode.alias),
    "modes": (2, Episode.mode),
    "import": (2, Episode.imports),
    "tags": (3, Episode.tags),
    "associations": (2, Episode.associations),
    "bad-input": (4, Episode.bad),
}
