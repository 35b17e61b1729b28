"""The first administrator, the CA and sessions, on several nodes."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from e2e.access import as_admin, ask, begin, is_live, new_user, remove, sign_out
from e2e.api import Api, Error
from e2e.schemas_topic import CLUSTER_KEY

from tools.cluster import wait_for
from tools.registry import StartError

PASSWORD = "the first password"


@pytest.fixture
def keyed(nodes):
    nodes.env["TENET_CLUSTER_KEY"] = CLUSTER_KEY
    return nodes


@pytest.fixture
def pair(keyed):
    """A primary and a follower, with sign-in and TLS."""
    keyed.flags += ["--auth", "--tls"]
    keyed.env["TENET_ADMIN_PASSWORD"] = PASSWORD
    return keyed.start(2)


def test_nodes_that_start_together_make_one_admin_and_one_ca(keyed, subject):
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        built = [keyed.build("--auth", "--tls") for _ in range(3)]
        started = list(pool.map(stack.enter_context, built))
        wait_for(lambda: all(node.ca.exists() for node in started))
        assert len({node.ca.read_text() for node in started}) == 1
        [file] = keyed.folder.glob("*/admin-password")
        for number, node in enumerate(started):
            with Api(node.url_for("admin", file.read_text().strip()), ca=node.ca) as admin:
                admin.register(f"{subject}-{number}", '"string"')
                trail = admin.get("/tenet/v1/audit")["entries"]
        assert [entry["action"] for entry in trail] == ["user", *["register"] * 3]


def test_a_session_begins_and_ends_on_every_node(pair):
    primary, follower = pair
    cookie = begin(primary)
    assert is_live(follower, cookie)
    reply = sign_out(follower, cookie)
    assert reply.status == 204
    assert "Max-Age=0" in reply.headers["Set-Cookie"]
    assert not is_live(follower, cookie)
    assert not is_live(primary, cookie)


def test_a_removal_reaches_a_connection_to_another_node(pair):
    primary, follower = pair
    user = new_user(primary)
    with Api(follower.url_for(user["name"], user["password"]), ca=primary.ca) as api:
        assert api.get("/subjects") == []
        remove(primary, user)
        wait_for(lambda: api.get("/subjects") == Error(40101))


def test_a_reset_waits_until_its_node_is_the_primary(keyed, pair):
    primary, follower = pair
    follower.env["TENET_ADMIN_PASSWORD"] = "the second password"
    follower.flags.append("--reset-admin")
    follower.restart()
    assert "will be reset when this node is the primary" in follower.log
    assert ask(follower, url=follower.url_for("admin", PASSWORD)).status == 200
    primary.stop()
    wait_for(lambda: ask(follower, url=follower.admin_url).status == 200)
    with as_admin(follower) as admin:
        assert [entry["new"] for entry in admin.get("/tenet/v1/audit")["entries"]] == [
            "created",
            "reset",
        ]


def test_an_open_node_stops_when_users_appear(keyed):
    first, second = keyed.start(2)
    keyed.env["TENET_ADMIN_PASSWORD"] = PASSWORD
    second.send(signal.SIGSTOP)
    first.stop()
    keyed.add("--auth")
    wait_for(lambda: "The password of the user admin" in keyed.all[-1].log)
    second.send(signal.SIGCONT)
    wait_for(lambda: not second.running)
    assert second.stop() == 1
    with pytest.raises(StartError, match="start with --auth"):
        second.start()
