"""The session cookie of the web UI."""

import random

import pytest
from e2e.access import (
    FROM_UI,
    NOBODY,
    SESSION,
    as_admin,
    ask,
    begin,
    cookie_of,
    is_live,
    new_user,
    remove,
    rotate,
    sign_out,
)
from e2e.api import Api, Error
from e2e.contract import take_tour

from tools.cluster import wait_for


@pytest.fixture(scope="module")
def server(tls_server):
    return tls_server


def test_without_sign_in_everyone_administers(api):
    assert api.get(SESSION) == {"signIn": False, "name": "anonymous", "administrator": True}
    assert api.post(SESSION, {}) == Error(42290)


def test_a_password_buys_a_cookie_that_scripts_and_other_sites_cannot_use(server, start_secured):
    assert ask(server).json == NOBODY
    reply = ask(server, method="POST", url=server.admin_url)
    cookie = cookie_of(reply)
    assert (cookie["httponly"], cookie["samesite"], cookie["secure"]) == (True, "Strict", True)
    assert int(cookie["max-age"]) == pytest.approx(12 * 3600, abs=60)
    assert (reply.json["name"], reply.json["method"]) == ("admin", "session")
    among_others = f"theme=dark; tenet_session=stale; tenet_session={cookie.value}; a=b"
    assert ask(server, Cookie=among_others).json == reply.json

    plain = start_secured("--tls-proxies", "192.0.2.1")
    assert not cookie_of(ask(plain, method="POST", url=plain.admin_url))["secure"]
    assert not is_live(plain, f"tenet_session={cookie.value}")


def test_a_change_needs_the_header_and_the_registrys_own_origin(server, subject):
    path, body = f"/config/{subject}", {"compatibility": "NONE"}
    with Api(server.url, ca=server.ca, headers={"Cookie": begin(server)}) as browser:
        assert browser.put(path, body) == Error(403)
        browser.headers |= FROM_UI | {"Origin": "https://elsewhere.test"}
        assert browser.put(path, body) == Error(403)
        browser.headers["Origin"] = server.url
        assert browser.get(path) == Error(40408)
        assert browser.put(path, body) == body


@pytest.mark.parametrize("headers", [{"X_Tenet_Intent": "ui"}, {"Cookie": "tenet_session=ended"}])
def test_a_refusal_opens_no_dialog_in_the_browser(server, headers):
    for url in (server.url, server.url_for("admin", "wrong")):
        reply = ask(server, method="POST", url=url, **headers)
        assert reply.status == 401
        assert reply.headers.get_all("WWW-Authenticate") == ['Session realm="Tenet"']
        assert "Set-Cookie" not in reply.headers


def test_signing_out_ends_that_session_alone_and_for_good(start_secured):
    server = start_secured()
    ended, other = begin(server), begin(server)
    reply = sign_out(server, ended)
    assert (reply.status, cookie_of(reply).value, cookie_of(reply)["max-age"]) == (204, "", "0")
    assert sign_out(server, ended).status == 401
    server.restart()
    assert not is_live(server, ended)
    assert is_live(server, other)


def test_no_number_of_sign_outs_revives_a_session(server):
    user = new_user(server)
    cookies = [begin(server, user) for _ in range(80)]
    assert {sign_out(server, cookie).status for cookie in cookies} <= {204, 401}
    assert not any(is_live(server, cookie) for cookie in cookies)
    assert is_live(server, begin(server, user))


def test_rotation_and_removal_end_a_session(server):
    user = new_user(server)
    first = begin(server, user)
    assert is_live(server, first)
    second = begin(server, rotate(server, user))
    assert (is_live(server, first), is_live(server, second)) == (False, True)
    remove(server, user)
    assert not is_live(server, second)
    new_user(server, name=user["name"])
    assert not is_live(server, second)


def test_a_session_expires_and_cannot_renew_itself(server, start_secured):
    renewal = ask(server, method="POST", Cookie=begin(server), X_Tenet_Intent="ui")
    assert (renewal.status, renewal.headers["Set-Cookie"]) == (200, None)
    brief = start_secured("--session-timeout", "1")
    cookie = begin(brief)
    wait_for(lambda: not is_live(brief, cookie))


def test_any_change_to_a_cookie_voids_it(server):
    seed = 1
    print(f"seed {seed}")
    chance = random.Random(seed)
    name, _, value = begin(server).partition("=")
    with Api(server.url, ca=server.ca) as browser:
        for at, old in enumerate(value):
            other = chance.choice("019AZaz-_.".replace(old, ""))
            for changed in (value[:at] + other + value[at + 1 :], value[:at]):
                browser.headers["Cookie"] = f"{name}={changed}"
                assert browser.get(SESSION) == NOBODY
        browser.headers["Cookie"] = f"{name}={value}"
        assert browser.get(SESSION)["name"] == "admin"


def test_the_routes_behave_as_described(server):
    tour = [(200, f"GET {SESSION}"), (200, f"POST {SESSION}"), (204, f"DELETE {SESSION}")]
    tour += [(200, "GET /tenet/v1/certs"), (200, "GET /tenet/v1/certs/ca.pem")]
    with as_admin(server) as admin:
        take_tour(admin, tour, ["Sign-in"])
