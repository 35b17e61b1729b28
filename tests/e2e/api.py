"""The REST API as tests use it: a reply is its JSON value, or an `Error`."""

import json
from dataclasses import dataclass, field
from urllib.parse import quote

from tools.registry import Client


@dataclass(frozen=True)
class Error:
    """An error reply. Errors are equal when their codes are."""

    code: int
    message: str = field(default="", compare=False)

    @property
    def status(self):
        return int(str(self.code)[:3])


def outcome(reply):
    if reply.status < 300:
        return reply.json if reply.text else None
    assert reply.json.keys() == {"error_code", "message"}, reply.text
    error = Error(reply.json["error_code"], reply.json["message"])
    assert error.status == reply.status, reply.text
    assert error.message
    return error


def accepted(result):
    assert not isinstance(result, Error), result
    return result


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def request_body(schema, **members):
    """`schema` is a schema's text, or a JSON value to send as text."""
    return {"schema": schema if isinstance(schema, str) else compact(schema), **members}


def reference(name, subject, version=1):
    return {"name": name, "subject": subject, "version": version}


def escape(subject):
    return quote(subject, safe="")


class Api(Client):
    def get(self, path):
        return outcome(self.request("GET", path))

    def post(self, path, body):
        return outcome(self.request("POST", path, body))

    def put(self, path, body):
        return outcome(self.request("PUT", path, body))

    def delete(self, path):
        return outcome(self.request("DELETE", path))

    def try_register(self, subject, schema, query="", **members):
        path = f"/subjects/{escape(subject)}/versions{query}"
        return self.post(path, request_body(schema, **members))

    def register(self, subject, schema, query="", **members):
        return accepted(self.try_register(subject, schema, query, **members))

    def lookup(self, subject, schema, query="", **members):
        return self.post(f"/subjects/{escape(subject)}{query}", request_body(schema, **members))

    def check(self, subject, schema, against="/latest", **members):
        path = f"/compatibility/subjects/{escape(subject)}/versions{against}"
        return self.post(path, request_body(schema, **members))

    def versions(self, subject, query=""):
        return self.get(f"/subjects/{escape(subject)}/versions{query}")

    def version(self, subject, version, query=""):
        return self.get(f"/subjects/{escape(subject)}/versions/{version}{query}")

    def configure(self, scope, **settings):
        """An empty scope is the global one."""
        return accepted(self.put(f"/config/{escape(scope)}".rstrip("/"), settings))

    def set_mode(self, scope, mode, query=""):
        return accepted(self.put(f"/mode/{escape(scope)}".rstrip("/") + query, {"mode": mode}))

    def remove(self, subject, version=None):
        """Soft-deletes a version, or a whole subject."""
        return accepted(self.delete(_target(subject, version)))

    def purge(self, subject, version=None):
        """Soft-deletes, then deletes permanently."""
        self.remove(subject, version)
        return accepted(self.delete(_target(subject, version) + "?permanent=true"))

    def dump(self):
        """Every context and version, to show that something changed nothing."""
        return self.get("/contexts"), self.get("/schemas?subjectPrefix=:*:&deleted=true")


def _target(subject, version):
    return f"/subjects/{escape(subject)}" + (f"/versions/{version}" if version else "")
