"""A request that can be replayed on any empty pair of registries, and the answer to it."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import quote, urlencode

from tools.registry import Client

Json = Any


@dataclass(frozen=True)
class Answer:
    status: int
    body: Json

    @property
    def error_code(self) -> int | None:
        return self.body.get("error_code") if isinstance(self.body, dict) else None

    def __str__(self) -> str:
        return f"{self.status} {json.dumps(self.body, ensure_ascii=False)}"


@dataclass(frozen=True)
class Request:
    """`route` is a method and a path whose {names} are filled from `arguments`.

    Until `bound`, an `id` (argument or body member) counts from the first free ID, and a `guid`
    argument is an index into the GUIDs seen so far.
    """

    route: str
    arguments: dict[str, Json] = field(default_factory=dict)
    query: dict[str, Json] = field(default_factory=dict)
    body: Json = None
    headers: dict[str, str] = field(default_factory=dict)
    label: str = ""

    @property
    def method(self) -> str:
        return self.route.split()[0]

    @property
    def target(self) -> str:
        escaped = {name: quote(str(value), safe=":") for name, value in self.arguments.items()}
        query = urlencode(self.query, doseq=True, safe=":*")
        return self.route.split()[1].format(**escaped) + (f"?{query}" if query else "")

    @property
    def writes(self) -> bool:
        asks = "/compatibility/" in self.route or self.route.endswith(("{subject}", ":batchGet"))
        return self.method in ("PUT", "DELETE") or (self.method == "POST" and not asks)

    def bound(self, last_id: int, guids: list[str]) -> Self:
        arguments, body = dict(self.arguments), self.body
        if isinstance(arguments.get("id"), int):
            arguments["id"] += last_id
        if isinstance(arguments.get("guid"), int) and guids:
            arguments["guid"] = guids[arguments["guid"] % len(guids)]
        if isinstance(body, dict) and isinstance(body.get("id"), int):
            body = body | {"id": body["id"] + last_id}
        return replace(self, arguments=arguments, body=body)

    def send(self, client: Client) -> Answer:
        reply = client.request(self.method, self.target, self.body, self.headers)
        # Bare schema text is compared as text, even when it is JSON.
        if reply.status == 200 and self.route.endswith("/schema"):
            return Answer(reply.status, reply.text)
        try:
            return Answer(reply.status, reply.json)
        except json.JSONDecodeError:
            return Answer(reply.status, reply.text)

    def __str__(self) -> str:
        body = self.body if isinstance(self.body, str | None) else json.dumps(self.body)
        parts = [self.method, self.target, self.headers, self.label or body]
        return " ".join(str(part) for part in parts if part)
