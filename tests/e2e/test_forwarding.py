"""How a follower sends a write on, as seen from a relay at the primary's address."""

import pytest
from e2e.api import Api, Error, accepted, request_body
from e2e.mock_http import serving
from e2e.schemas import revision

from tools.cluster import wait_for


@pytest.fixture
def relay(nodes):
    def answer(request):
        reply = request.pass_on(primary.url, "X-Tenet-Forwarded")
        offset = {name: value for name, value in reply.headers.items() if name == "X-Tenet-Offset"}
        return reply.status, reply.text, offset

    with serving(answer) as server:
        primary = nodes.add("--advertised-url", server.url)
        yield server


def writes(relay):
    return [request for request in relay.seen if request.method != "GET"]


@pytest.fixture
def follower(nodes, relay):
    with Api(nodes.add("--never-primary").url) as api:
        wait_for(lambda: api.get("/health/ready")["writable"])
        yield api


def test_only_a_write_that_can_be_repeated_goes_on_a_kept_connection(relay, follower):
    follower.register("s", revision(1))
    follower.register("s", revision(2), version=2)
    accepted(follower.post("/subjects/s/versions/2/tags", {}))
    accepted(follower.post("/tenet/v1/subjects/s/versions", request_body(revision(3))))
    follower.register("t", revision(1))
    assert [it.is_first_on_its_connection for it in writes(relay)] == [True] * 4 + [False]


def test_only_signing_out_takes_the_cookie_along(relay, follower):
    cookie = {"Cookie": "tenet_session=x"}
    assert follower.request("PUT", "/config/sessions", {"normalize": True}, cookie).status == 200
    assert follower.request("DELETE", "/tenet/v1/%73ession", None, cookie).status == 204
    assert [it.headers["Cookie"] for it in writes(relay)] == [None, cookie["Cookie"]]


@pytest.mark.parametrize("status", [200, 999])
def test_another_program_at_the_primarys_address_cannot_acknowledge(relay, follower, status):
    relay.answer = lambda _: (status, "{}")
    assert follower.put("/config", {"compatibility": "NONE"}) == Error(50003)
    assert follower.get("/config") == {"compatibilityLevel": "BACKWARD"}
