"""The routes under /tenet/v1 that manage subjects, as tests use them."""

from e2e.api import accepted, escape, request_body


def path_of(subject, version=None):
    return f"/tenet/v1/subjects/{escape(subject)}" + (f"/versions/{version}" if version else "")


def try_add(api, subject, schema, query="", **members):
    return api.post(f"{path_of(subject)}/versions{query}", request_body(schema, **members))


def add(api, subject, schema, query="", **members):
    return accepted(try_add(api, subject, schema, query, **members))


def set_state(api, subject, version, state, **members):
    """With no version, of the whole subject."""
    return accepted(api.put(path_of(subject, version), {"state": state, **members}))


def restore(api, subject, version=None, query=""):
    return api.post(f"{path_of(subject, version)}/restore{query}", {})


def trail(api, query=""):
    """Every entry, oldest first."""
    entries, page = [], {"next": 0, "more": True}
    while page["more"]:
        page = accepted(api.get(f"/tenet/v1/audit?after={page['next']}&{query}"))
        entries += page["entries"]
    return entries
