"""Two registries that are emptied, and given the same next ID, before each sequence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote

from tools.differential import episode
from tools.differential.compare import Difference, first_difference
from tools.differential.deliberate import explanation
from tools.differential.exchange import Answer, Request
from tools.registry import Client

# STRONG associations make subjects in the context of their namespace.
CONTEXTS = (*episode.CONTEXTS, ":.ns:")
SCOPES = ("", ":.__GLOBAL:", ":.x:", ":.x:alias", ":.x:b", episode.ALIAS, *episode.SUBJECTS)
ID_STRIDE = 1000
MARKER = {"schema": '{"type":"fixed","name":"Marker","size":1}'}


class UnusableError(RuntimeError):
    """A registry cannot be brought to the state that a comparison starts from."""


@dataclass(frozen=True)
class Outcome:
    request: Request
    ours: Answer
    theirs: Answer
    difference: Difference | None

    @property
    def deliberate(self) -> str | None:
        return explanation(self.request, self.ours, self.theirs) if self.difference else None

    @property
    def signature(self) -> str:
        """Equal for differences that probably have one cause."""
        if self.difference is None:
            return ""
        place = self.difference if self.difference.place == "status" else self.difference.place
        return f"{self.request.route.replace('/contexts/.x/', '/')} {place}"


class Pair:
    def __init__(self, ours: Client, theirs: Client) -> None:
        self._clients = (ours, theirs)
        for client in self._clients:
            if _subjects(client):
                raise UnusableError(
                    f"{client.url} has subjects, and the comparison would erase them."
                )
        self._last_id = max(
            _register_marker(client, context, {})
            for client in self._clients
            for context in CONTEXTS
        )

    def play(self, requests: Iterable[Request]) -> Iterator[Outcome]:
        self._reset()
        guids: list[str] = []
        for template in requests:
            request = template.bound(self._last_id, guids)
            ours, theirs = (self._send(request, client) for client in self._clients)
            if isinstance(ours.body, dict) and "guid" in ours.body:
                guids.append(ours.body["guid"])
            yield Outcome(request, ours, theirs, first_difference(request, ours, theirs))

    def empty(self) -> None:
        for client in self._clients:
            _empty(client)

    def _send(self, request: Request, client: Client) -> Answer:
        answer = request.send(client)
        if answer.status == 200 and request.route.endswith("/guids/{guid}/ids"):
            # Confluent still lists the erased IDs of earlier sequences.
            return Answer(200, [item for item in answer.body if item["id"] > self._last_id])
        return answer

    def _reset(self) -> None:
        """Deleting frees no IDs, so an import moves both counters to the same round number."""
        self.empty()
        self._last_id += ID_STRIDE - self._last_id % ID_STRIDE
        for client in self._clients:
            for context in CONTEXTS:
                client.request("PUT", f"/mode/{context}marker", {"mode": "IMPORT"})
                _register_marker(client, context, {"id": self._last_id, "version": 1})
                if context:
                    client.request("DELETE", f"/contexts/{context.strip(':')}")


def _subjects(client: Client) -> list[str]:
    reply = client.request("GET", "/subjects?deleted=true")
    if reply.status != 200:
        raise UnusableError(f"{client.url} does not list its subjects: {reply.text}")
    return list(reply.json)


def _purge(client: Client, subject: str) -> None:
    for query in ("", "?permanent=true"):
        client.request("DELETE", f"/subjects/{quote(subject, safe='')}{query}")


def _register_marker(client: Client, context: str, numbers: dict[str, int]) -> int:
    reply = client.request("POST", f"/subjects/{context}marker/versions", MARKER | numbers)
    if reply.status != 200:
        raise UnusableError(f"{client.url} refuses a registration: {reply.text}")
    _purge(client, f"{context}marker")
    return int(reply.json["id"])


def _empty(client: Client) -> None:
    for setting in ("mode", "config"):
        for scope in SCOPES:
            path = f"/{setting}/{quote(scope, safe='')}".rstrip("/")
            if client.request("GET", path).status == 200:
                client.request("DELETE", path)
    for resource in episode.RESOURCES:
        client.request("DELETE", f"/associations/resources/{resource}?cascadeLifecycle=true")
    # A referenced subject can go only after its referrers, so this takes a few rounds.
    remaining = _subjects(client)
    while remaining:
        for subject in remaining:
            _purge(client, subject)
        before, remaining = remaining, _subjects(client)
        if remaining == before:
            raise UnusableError(f"{client.url} does not delete {remaining}.")
