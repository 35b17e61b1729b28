"""Holds real requests and replies to what GET /openapi.json says of them."""

import re
from urllib.parse import parse_qsl, urlsplit

from jsonschema import Draft202012Validator


def closed(node):
    """A copy in which objects allow only the members that they describe."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    extra = {"additionalProperties": False} if node.get("type") == "object" else {}
    return (extra if "properties" in node else {}) | {key: closed(node[key]) for key in node}


class Contract:
    def __init__(self, document):
        self.document = closed(document)

    def resolve(self, node):
        if "$ref" not in node:
            return node
        *_, kind, name = node["$ref"].split("/")
        return self.document["components"][kind][name] | node

    def operation(self, method, path):
        [found] = [
            item[method.lower()]
            for template, item in self.document["paths"].items()
            if method.lower() in item and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path)
        ]
        return found

    def check_value(self, value, media):
        root = media["schema"] | {"components": self.document["components"]}
        Draft202012Validator(root).validate(value)

    def check_request(self, operation, query, body):
        parameters = map(self.resolve, operation.get("parameters", []))
        assert dict(parse_qsl(query)).keys() <= {parameter["name"] for parameter in parameters}
        assert ("requestBody" in operation) == (body is not None)
        for media in operation.get("requestBody", {}).get("content", {}).values():
            self.check_value(body, media)

    def check_reply(self, operation, reply):
        responses = operation["responses"]
        response = self.resolve(responses.get(str(reply.status), responses["default"]))
        assert ("content" in response) == bool(reply.text)
        if reply.text:
            kind = reply.headers.get_content_type()
            value = reply.json if kind.endswith("json") else reply.text
            self.check_value(value, response["content"][kind])
        if reply.status >= 400:
            assert re.search(rf"\b{reply.json['error_code']}: ", response["description"])


def take_tour(api, tour, tags):
    """Sends each `(status or error code, "METHOD /target", body)`, where the body is optional.

    Every operation that has one of `tags` must succeed at least once.
    """
    document = api.get("/openapi.json")
    contract = Contract(document)
    succeeded = set()
    for expected, line, *rest in tour:
        print(line)
        method, target = line.split()
        body = rest[0] if rest else None
        reply = api.request(method, target, body)
        assert (reply.json["error_code"] if reply.status >= 400 else reply.status) == expected
        operation = contract.operation(method, urlsplit(target).path)
        contract.check_reply(operation, reply)
        if reply.status < 400:
            contract.check_request(operation, urlsplit(target).query, body)
            succeeded.add(operation["operationId"])
    operations = [operation for item in document["paths"].values() for operation in item.values()]
    wanted = {it["operationId"] for it in operations if set(it["tags"]) & set(tags)}
    assert wanted
    assert wanted <= succeeded
