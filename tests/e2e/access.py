"""What the tests of TLS and sign-in share."""

import re
import uuid
from http.cookies import SimpleCookie

from e2e.api import Api, accepted

SESSION = "/tenet/v1/session"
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
    return ask(server, Cookie=cookie).json != NOBODY


def sign_out(server, cookie):
    return ask(server, method="DELETE", Cookie=cookie, X_Tenet_Intent="ui")


def new_user(server, **members):
    with as_admin(server) as admin:
        body = {"name": f"u{uuid.uuid4().hex[:12]}", "registryOnly": True} | members
        return accepted(admin.post("/tenet/v1/users", body))


def rotate(server, user):
    with as_admin(server) as admin:
        return accepted(admin.post(f"/tenet/v1/users/{user['name']}/rotate", {}))


def remove(server, user):
    with as_admin(server) as admin:
        accepted(admin.delete(f"/tenet/v1/users/{user['name']}"))


def metric(server, name):
    with as_admin(server) as admin:
        return float(re.search(rf"^{name} (\S+)$", admin.request("GET", "/metrics").text, re.M)[1])
