"""A primary is interrupted at each step of a write, and Kafka comes and goes."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from e2e.access import metric, new_user, remove, rotate
from e2e.api import Api, Error, accepted, request_body
from e2e.gated_kafka import END_TRANSACTION, FETCH, LIST_OFFSETS, PRODUCE
from e2e.management import trail
from e2e.schemas import revision
from e2e.schemas_topic import SECURED, everything, replay, schema_record

from tools.cluster import info, own_row, wait_for


@pytest.fixture
def nodes(gated_nodes):
    return gated_nodes


@pytest.fixture
def gate(gated):
    return gated.gates[0]


@pytest.fixture
def pair(nodes, gate):
    """A primary behind the gate, and a follower."""
    both = nodes.add(bootstrap=gate.address), nodes.add()
    nodes.settle()
    return both


@pytest.fixture
def later():
    """Sends a request in the background."""
    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor())
        yield lambda node, *request: pool.submit(
            stack.enter_context(Api(node.url)).request, *request
        )


def registration(subject, number):
    return "POST", f"/subjects/{subject}/versions", request_body(revision(number))


def views_agree(log):
    return replay(log.read("read_uncommitted")) == replay(log.read())


@pytest.mark.parametrize("step", [PRODUCE, END_TRANSACTION], ids=["produce", "commit"])
def test_a_primary_that_is_paused_in_a_write_cannot_finish_it(nodes, pair, gate, log, later, step):
    old, new = pair
    gate.hold(step)
    stale = later(old, *registration("s", 1))
    gate.await_held()
    old.send(signal.SIGSTOP)
    nodes.primary([new])
    with Api(new.url) as api:
        winner = api.register("s", revision(2))
        gate.release()
        old.send(signal.SIGCONT)
        reply = stale.result()
        # Until its commit has been asked for, the write can move to the new primary.
        if step == PRODUCE:
            assert (reply.status, reply.json["version"]) == (200, 2)
            assert reply.json["id"] > winner["id"]
        else:
            assert reply.json["error_code"] == 50001
        assert api.version("s", 1)["id"] == winner["id"]
        assert api.versions("s") == ([1, 2] if step == PRODUCE else [1])
    nodes.settle()
    assert nodes.primary() is new
    assert everything(old) == everything(new)
    assert views_agree(log)


def test_a_paused_primary_gives_no_outdated_answer(nodes, pair, later):
    old, new = pair
    with Api(new.url) as api:
        api.configure("s", compatibility="FULL")
        old.send(signal.SIGSTOP)
        # It is first sent to the paused node, and then again to its successor.
        id_ = api.register("s", revision(1))["id"]
        api.configure("s", compatibility="NONE")
        read = later(old, "GET", f"/schemas/ids/{id_}")
        seeming_repeat = later(old, "PUT", "/config/s", {"compatibility": "FULL"})
        old.send(signal.SIGCONT)
        assert (read.result().status, seeming_repeat.result().status) == (200, 200)
        assert api.get("/config/s")["compatibilityLevel"] == "FULL"


ASSOCIATION = {
    "resourceName": "t",
    "resourceNamespace": "n",
    "resourceId": "1",
    "associations": [{"subject": "live", "associationType": "value", "lifecycle": "WEAK"}],
}
INTERRUPTED = {
    "schema": registration("live", 7),
    "context": registration(":.new:s", 7),
    "soft delete": ("DELETE", "/subjects/live/versions/1"),
    "delete subject": ("DELETE", "/subjects/live"),
    "tombstones": ("DELETE", "/subjects/deleted?permanent=true"),
    "config": ("PUT", "/config/live", {"compatibility": "NONE"}),
    "mode": ("PUT", "/mode/deleted", {"mode": "IMPORT"}),
    "association": ("POST", "/associations", ASSOCIATION),
}


@pytest.mark.parametrize("write", INTERRUPTED.values(), ids=INTERRUPTED)
def test_a_write_that_was_never_committed_is_undone_for_every_reader(pair, gate, log, later, write):
    old, new = pair
    with Api(new.url) as api:
        for subject, number in [("live", 1), ("live", 2), ("deleted", 3)]:
            api.register(subject, revision(number))
            api.configure(subject, compatibility="FULL")
        api.remove("deleted")
        before = api.dump(), trail(api), replay(log.read())

        gate.hold(END_TRANSACTION)
        later(old, *write)
        gate.await_held()
        old.kill()
        gate.release(deliver=False)
        assert not views_agree(log)
        wait_for(lambda: own_row(new)["role"] == "primary")

        assert (api.dump(), trail(api), replay(log.read())) == before
        assert views_agree(log)
        # A reader of aborted records may have served ID 4.
        assert api.register("next", revision(8))["id"] == (
            5 if write == INTERRUPTED["schema"] else 4
        )
        assert views_agree(log)


def test_a_commit_whose_reply_is_lost_is_stored_once(pair, gate):
    primary, follower = pair
    lost_before = gate.lost_replies
    gate.lose_reply(END_TRANSACTION)
    with Api(follower.url) as api:
        replies = [api.try_register("s", revision(1)) for _ in range(2)]
        assert gate.lost_replies == lost_before + 1
        assert [accepted(reply)["id"] for reply in replies] == [1, 1]
        assert (api.versions("s"), len(trail(api))) == ([1], 1)
    assert everything(primary) == everything(follower)


def test_a_registration_is_retried_when_its_primary_dies_after_the_commit(pair, gate, later):
    old, new = pair
    gate.hold(END_TRANSACTION)
    sent = later(new, *registration("s", 1))
    gate.await_held()
    old.send(signal.SIGSTOP)
    gate.release()
    with Api(new.url) as api:
        wait_for(lambda: api.versions("s") == [1])
        old.kill()
        assert sent.result().json["id"] == 1
        assert (api.versions("s"), len(trail(api))) == ([1], 1)


def test_a_batch_is_not_committed_behind_a_foreign_record(pair, gate, log, later):
    primary, _ = pair
    gate.hold(PRODUCE)
    sent = later(primary, *registration("ours", 1))
    gate.await_held()
    log.write(schema_record("theirs", 1, 1, revision(2)))
    gate.release()
    reply = sent.result()
    assert reply.json.get("error_code") == 50001 or reply.json["id"] > 1
    assert [it["id"] for it in replay(log.read()).values()].count(1) == 1


def test_a_lagging_follower_is_not_ready_and_never_says_not_found(nodes, gate, later):
    primary, follower = nodes.add(), nodes.add(bootstrap=gate.address)
    with Api(primary.url) as api, Api(follower.url) as behind:
        known = api.register("known", revision(1))
        assert behind.get(f"/schemas/ids/{known['id']}")["schema"]
        gate.hold(FETCH)
        gate.await_held()
        new = api.register("new", revision(2))
        paths = [
            f"/schemas/ids/{new['id']}",
            f"/schemas/guids/{new['guid']}",
            "/subjects/new/versions/1",
        ]
        for reply in [later(follower, "GET", path) for path in paths]:
            assert reply.result().json["error_code"] == 50002
        assert behind.request("GET", "/health/ready").status == 503
        assert behind.request("GET", "/health/live").status == 200
        assert behind.get(f"/schemas/ids/{known['id']}")["schema"]
        assert metric(follower, "tenet_cluster_lag") > 0
        wait_for(lambda: any(row["lag"] and not row["ready"] for row in info(primary)["nodes"]))

        waiting = [later(follower, "GET", path) for path in paths]
        gate.release()
        assert [reply.result().status for reply in waiting] == [200] * 3
        assert behind.get("/health/ready")["status"] == "UP"


def test_a_follower_cut_off_from_kafka_learns_from_the_primary_that_it_lags(nodes, gate):
    primary, follower = nodes.add(), nodes.add(bootstrap=gate.address)
    gate.cut()
    wait_for(lambda: not info(follower)["kafka"]["reachable"])
    assert own_row(follower)["ready"]
    with Api(primary.url) as api, Api(follower.url) as behind:
        api.register("s", revision(1))
        wait_for(lambda: not own_row(follower)["ready"])
        assert behind.versions("s") == Error(50002)
        gate.release(deliver=False)
        wait_for(lambda: own_row(follower)["ready"])
        assert behind.versions("s") == [1]


def test_a_follower_that_is_behind_cannot_write_for_a_removed_or_rotated_user(nodes, gate):
    nodes.env |= SECURED
    nodes.flags += ["--auth"]
    primary, follower = nodes.add(), nodes.add(bootstrap=gate.address)
    for change in (remove, rotate):
        user = new_user(follower, administrator=True)
        with Api(follower.url_for(user["name"], user["password"])) as api:
            api.configure("s", compatibilityGroup=user["name"])
            gate.hold(FETCH)
            gate.await_held()
            change(primary, user)
            assert api.put("/config/s", {"compatibility": "NONE"}) == Error(40101)
            gate.release()


def test_a_restarted_node_is_ready_while_brokers_answer_but_the_partition_does_not(nodes, gate):
    node = nodes.add(bootstrap=gate.address)
    with Api(node.url) as api:
        known = api.register("s", revision(1))
    node.stop()
    gate.hold(LIST_OFFSETS)
    node.start()
    wait_for(lambda: own_row(node)["ready"])
    assert not info(node)["kafka"]["reachable"]
    with Api(node.url) as api:
        assert api.get("/schemas/ids/1")["schema"] == known["schema"]
        gate.release(deliver=False)
        assert api.register("s", revision(2))["id"] == 2


def test_a_node_that_rebuilds_its_checkpoint_never_says_not_found(nodes, gate, log):
    primary, away = nodes.add(), nodes.add(bootstrap=gate.address)
    away.stop()
    with Api(primary.url) as api:
        api.register("s", revision(1))
    primary.stop()  # Or it would tell the node how far behind it is.
    log.configure({"delete.retention.ms": "1"})
    gate.hold(FETCH)
    away.start()
    wait_for(lambda: "replaying the topic" in away.log)
    with Api(away.url) as api:
        assert api.versions("s") == Error(50002)
        gate.release()
        wait_for(lambda: own_row(away)["ready"])
        assert api.versions("s") == [1]


def test_reads_go_on_while_kafka_is_down_and_writes_resume(nodes, gated):
    nodes.flags += ["--election-timeout", "1"]
    first, second = nodes.start(2)
    with Api(second.url) as api:
        known = api.register("s", revision(1))
        expected = trail(api)
    gated.kill()
    try:
        second.restart()
        for node in (first, second):
            wait_for(lambda node=node: not info(node)["kafka"]["reachable"])
            with Api(node.url) as api:
                assert api.get("/health/ready") == {"status": "UP", "writable": False}
                assert api.get(f"/schemas/ids/{known['id']}")["schema"] == known["schema"]
                assert api.register("s", revision(1))["id"] == known["id"]
                assert trail(api) == expected
                assert api.get("/config/s") == Error(40408)
                assert api.get("/schemas/ids/2") == Error(50002)
                assert api.try_register("s", revision(2)) == Error(50004)
    finally:
        gated.start()
    nodes.settle()
    with Api(second.url) as api:
        assert api.register("s", revision(2))["id"] == 2
