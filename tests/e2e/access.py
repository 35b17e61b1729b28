"""What the tests of TLS and sign-in share."""

import re
import uuid
from http.cookies import SimpleCookie

from e2e.api import Api, accepted, outcome

SESSION, USERS, ACLS = "/tenet/v1/session", "/tenet/v1/users", "/tenet/v1/acls"
NOBODY = {"signIn": True, "administrator": False}
FROM_UI = {"X-Tenet-Intent": "ui"}


def as_admin(server):
    return Api(server.admin_url, ca=server.ca)


def ask(server, path=SESSION, method="GET", *, url=None, certificate=None, **headers):
    """One request on a new connection. In header names, `_` stands for `-`."""
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    with Api(url or server.url, ca=server.ca, certificate=certificate) as client:
        return client.request(method, path, headers=named)


def cookie_of(reply):
    return SimpleCookie(reply.headers["Set-Cookie"])["tenet_session"]


def begin(server, user=None):
    url = server.url_for(user["name"], user["password"]) if user else server.admin_url
    return "tenet_session=" + cookie_of(ask(server, method="POST", url=url)).value


def is_live(server, cookie):
    session = accepted(outcome(ask(server, Cookie=cookie)))
    return session != NOBODY


def sign_out(server, cookie):
    return ask(server, method="DELETE", Cookie=cookie, X_Tenet_Intent="ui")


def new_user(server, **members):
    with as_admin(server) as admin:
        body = {"name": f"u{uuid.uuid4().hex[:12]}", "registryOnly": True} | members
        return accepted(admin.post(USERS, body))


def rotate(server, user):
    with as_admin(server) as admin:
        return accepted(admin.post(f"{USERS}/{user['name']}/rotate", {}))


def remove(server, user):
    with as_admin(server) as admin:
        accepted(admin.delete(f"{USERS}/{user['name']}"))


def rule(user, operation, name, kind="topic", **more):
    named = {"principal": f"User:{user}", "resourceType": kind, "name": name}
    return named | {"operation": operation} | more


def on_subject(user, operation, subject, pattern="literal", permission="allow", **more):
    more |= {"pattern": pattern, "permission": permission}
    return rule(user, operation, f"__schema_{subject}", **more)


def on_cluster(user, operation, **more):
    return rule(user, operation, "kafka-cluster", "cluster", **more)


def add_rules(server, *rules):
    with as_admin(server) as admin:
        accepted(admin.post(ACLS, {"rules": rules, "registryOnly": True}))


def remove_rules(server, *rules):
    with as_admin(server) as admin:
        accepted(admin.post(f"{ACLS}/remove", {"rules": rules, "registryOnly": True}))


def metric(server, name):
    with as_admin(server) as admin:
        return float(re.search(rf"^{name} (\S+)$", admin.request("GET", "/metrics").text, re.M)[1])
