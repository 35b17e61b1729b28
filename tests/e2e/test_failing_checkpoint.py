"""A node whose disk fails goes on serving from Kafka, and loses nothing by it."""

import pytest
from e2e.access import metric
from e2e.api import Api
from e2e.confined import SYNCS, failing_syncs, threads_named, traced
from e2e.management import trail
from e2e.schemas import field, record, revision
from e2e.schemas_topic import everything

from tools.cluster import wait_for

FAILING = "tenet_checkpoint_failing"


@pytest.fixture
def node(nodes):
    """Its checkpoint holds IDs 1 and 2, in the file itself."""
    node = nodes.add()
    with Api(node.url) as api:
        api.register("kept", revision(1))
        api.register("gone", revision(2))
    node.restart()
    nodes.settle()
    return node


def failing(node, calls, error="EIO"):
    saver = threads_named(node, "tenet-saver", 1)
    return traced(node, f"--trace={calls}", f"--inject={calls}:error={error}", threads=saver)


def change(node):
    """Returns all that the node then holds."""
    with Api(node.url) as api:
        api.purge("gone")
        api.configure("kept", compatibility="FULL")
        assert api.register("kept", revision(3))["id"] == 3
        return api.dump()


def assert_nothing_is_lost(nodes, node, acknowledged):
    with Api(node.url) as api:
        assert (
            api.register("later", revision(4))["id"] == max(it["id"] for it in acknowledged[1]) + 1
        )
        api.purge("later")
        assert api.dump() == acknowledged
        actions = [entry["action"] for entry in trail(api)]
    assert actions[:6] == ["register", "register", "delete", "purge", "config", "register"]
    assert metric(node, FAILING) == 0
    assert everything(node) == everything(nodes.add())


@pytest.mark.parametrize("error", ["EIO", "ENOSPC"])
def test_the_checkpoint_catches_up_once_it_can_be_written(node, dead_address, error):
    with failing(node, "pwrite64", error), Api(node.url) as api:
        acknowledged = change(node)
        wait_for(lambda: metric(node, FAILING) == 1, "the checkpoint to fail")
        assert api.register("kept", revision(3))["id"] == 3
        assert api.get("/health/ready") == {"status": "UP", "writable": True}
        assert api.get("/tenet/v1/audit").status >= 500
    assert node.log.count("Cannot write the checkpoint") == 1
    wait_for(lambda: metric(node, FAILING) == 0, "the checkpoint to be written")
    expected = everything(node)

    node.kill()
    node.flags[node.flags.index("--kafka") + 1] = dead_address
    node.start()
    with Api(node.url) as api:
        assert api.dump() == acknowledged
    assert everything(node) == expected


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_what_the_checkpoint_missed_is_read_again_after_a_restart(nodes, node, end):
    with failing(node, "pwrite64"):
        acknowledged = change(node)
        wait_for(lambda: metric(node, FAILING) == 1, "the checkpoint to fail")
        getattr(node, end)()
    node.start()
    assert_nothing_is_lost(nodes, node, acknowledged)


def test_a_checkpoint_whose_log_cannot_be_synced_loses_nothing(nodes, node):
    """SQLite syncs the head of a new log, and a node that was stopped has left none."""
    node.stop()
    node.wrapper = failing_syncs()
    node.start()
    acknowledged = change(node)
    wait_for(lambda: metric(node, FAILING) == 1, "the checkpoint to fail")
    assert node.stop() == 0
    node.wrapper = []
    node.start()
    assert_nothing_is_lost(nodes, node, acknowledged)


@pytest.mark.parametrize("log_survives", [True, False])
def test_a_power_cut_after_a_failed_sync_loses_nothing(nodes, node, log_survives):
    file = node.data / "tenet.db"
    on_disk = file.read_bytes()
    change(node)
    with Api(node.url) as api:
        trail(api)  # This waits for the checkpoint.
        with failing(node, SYNCS) as lines:
            for number in range(12):  # Past the 32 MiB at which the log is synced and copied.
                api.register(f"b{number}", record(f"R{number}", field("a", doc="x" * 3_000_000)))
            trail(api)
            acknowledged = api.dump()
            node.kill()
    assert "INJECTED" in "".join(lines)
    file.write_bytes(on_disk)
    if not log_survives:
        (node.data / "tenet.db-wal").unlink()
    node.start()
    assert_nothing_is_lost(nodes, node, acknowledged)
