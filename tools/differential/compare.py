"""Finds the first difference between two answers, leaving out what cannot match."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from tools.differential.exchange import Answer, Json, Request

# Times, random association GUIDs and wording: only their presence and type are compared.
VARYING_MEMBERS = {"ts", "createTs", "updateTs", "message"}
UNORDERED_ROUTES = ("/schemas/types", "/ids/{id}/subjects", "/ids/{id}/versions")
ABSENT = "(absent)"
EXCERPT_LENGTH = 160


@dataclass(frozen=True)
class Difference:
    place: str
    ours: Json
    theirs: Json

    def __str__(self) -> str:
        ours, theirs = json.dumps(self.ours), json.dumps(self.theirs)
        alike = os.path.commonprefix([ours, theirs])  # noqa: RUF071 (text, not paths)
        start = max(0, len(alike) - EXCERPT_LENGTH // 2)
        window = slice(start, start + EXCERPT_LENGTH)
        return f"{self.place}: Tenet {ours[window]} | other {theirs[window]}"


def error_types(answer: Answer) -> set[str]:
    """The kinds of incompatibility that a refusal or a verbose verdict names."""
    body = answer.body if isinstance(answer.body, dict) else {}
    return _error_types([body.get("message", ""), *body.get("messages", [])])


def first_difference(request: Request, ours: Answer, theirs: Answer) -> Difference | None:
    if (ours.status, ours.error_code) != (theirs.status, theirs.error_code):
        return Difference(
            "status", ours.error_code or ours.status, theirs.error_code or theirs.status
        )
    bodies = (_comparable(request, ours), _comparable(request, theirs))
    return next(_differences("body", *bodies), None)


def _error_types(messages: list[str]) -> set[str]:
    return set(re.findall(r"""errorType:['"](\w+)""", " ".join(messages)))


def _comparable(request: Request, answer: Answer) -> Json:
    body = _without_varying(answer.body)
    if answer.status != 200:
        return body
    if request.route.endswith(UNORDERED_ROUTES):
        return sorted(body, key=lambda item: json.dumps(item, sort_keys=True))
    if request.route.endswith("/schemas/ids/{id}"):
        # Any one holder of a shared ID may be named.
        return _types_only(body, {"subject", "version", "deleted"})
    if request.route.endswith("/schemas/guids/{guid}"):
        return _types_only(body, {"deleted"})
    if "/v1/metadata/" in request.route:
        return _shape(body)
    if request.label:
        # After one refusal of a real schema, every later ID would differ too.
        return _types_only(body, {"id"})
    return body


def _without_varying(value: Json) -> Json:
    if isinstance(value, list):
        return [_without_varying(item) for item in value]
    if not isinstance(value, dict):
        return value
    members = {name: _without_varying(item) for name, item in value.items()}
    if "messages" in members:
        members["messages"] = " ".join(sorted(_error_types(members["messages"])))
    random_guid = {"guid"} if "resourceId" in members else set()
    return _types_only(members, VARYING_MEMBERS | random_guid)


def _types_only(value: Json, names: set[str]) -> Json:
    if not isinstance(value, dict):
        return value
    return {name: _shape(item) if name in names else item for name, item in value.items()}


def _shape(value: Json) -> Json:
    if isinstance(value, dict):
        return {name: _shape(item) for name, item in value.items()}
    return f"({type(value).__name__})"


def _differences(place: str, ours: Json, theirs: Json) -> Iterator[Difference]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        # Different text explains a different GUID, so the text goes first.
        for name in sorted(ours.keys() | theirs.keys(), key=lambda name: (name != "schema", name)):
            pair = ours.get(name, ABSENT), theirs.get(name, ABSENT)
            yield from _differences(f"{place}.{name}", *pair)
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        for pair in zip(ours, theirs, strict=True):
            yield from _differences(f"{place}[]", *pair)
    elif type(ours) is not type(theirs) or ours != theirs:
        yield Difference(place, ours, theirs)
