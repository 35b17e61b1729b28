"""The routes that explain, as tests use them, and small JSON Schemas to send there."""

from e2e.api import request_body

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
CLOSED = {"additionalProperties": False}
JSON = {"schemaType": "JSON"}


def thing(**properties):
    return {"type": "object", "properties": properties}


def check(api, subject, schema, query="", **members):
    return api.post(f"/tenet/v1/subjects/{subject}/check{query}", request_body(schema, **members))


def nearest(api, subject, schema, query="", **members):
    return api.post(f"/tenet/v1/subjects/{subject}/nearest{query}", request_body(schema, **members))


def diff(api, subject, query=""):
    return api.get(f"/tenet/v1/subjects/{subject}/diff{query}")


def tree(api, subject, version="latest"):
    return api.get(f"/tenet/v1/subjects/{subject}/versions/{version}/fields")


def kinds(changes):
    return [(change["kind"], change.get("path", "")) for change in changes]


def history(api, subject, *schemas, **members):
    for schema in schemas:
        api.register(subject, schema, "?force=true", **members)
