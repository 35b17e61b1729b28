"""A store, topic and checkpoint of each released format opens whole."""

import json
import sqlite3
from contextlib import closing

import pytest
from e2e.api import Api
from e2e.fixtures import CLUSTERS, STORES, answers_of, ask_again, copy_of, node_without_kafka
from e2e.schemas import revision
from e2e.schemas_topic import SECURED

from tools.registry import Server, StartError


def each(fixtures):
    return pytest.mark.parametrize("fixture", fixtures, ids=lambda path: path.name)


def assert_takes_new_writes(server, answers):
    with Api(server.admin_url) as api:
        highest = answers["/schemas/ids/1?fetchMaxId=true"]["maxId"]
        assert api.register("new", revision(9))["id"] == highest + 1
        [entry] = api.get("/tenet/v1/audit?subject=new")["entries"]
        assert (entry["action"], entry["id"]) == ("register", highest + 1)


def assert_is_the_cluster(node, fixture):
    answers = answers_of(fixture)
    assert ask_again(node, answers) == answers
    # This user has the same password, and may read one subject.
    with Api(node.url_for("reader", node.admin_password)) as reader:
        assert reader.get("/subjects?subjectPrefix=") == ["items"]


@each(STORES)
def test_a_store_gives_the_same_answers_and_takes_new_writes(fixture, tmp_path):
    answers = answers_of(fixture)
    with Server(copy_of(fixture, tmp_path / "data")) as server:
        for _ in range(2):
            assert ask_again(server, answers) == answers
            server.restart()
        assert_takes_new_writes(server, answers)


@each(CLUSTERS)
def test_a_checkpoint_gives_the_same_answers_with_no_broker(fixture, tmp_path, dead_address):
    with node_without_kafka(fixture, tmp_path / "data", dead_address) as node:
        assert_is_the_cluster(node, fixture)


@each(CLUSTERS)
def test_a_topic_gives_the_same_answers_and_takes_new_writes(fixture, nodes, log):
    for ending, policy in [("", "compact"), ("_audit", "delete")]:
        lines = (fixture / f"_schemas{ending}.jsonl").read_text().splitlines()
        records = [
            (it["key"], it["value"], it["time"], it["headers"]) for it in map(json.loads, lines)
        ]
        topic = log.beside(ending).create(config={"cleanup.policy": policy, "retention.ms": "-1"})
        topic.write(*records)
    nodes.env = SECURED
    node = nodes.add("--auth")
    assert_is_the_cluster(node, fixture)
    assert_takes_new_writes(node, answers_of(fixture))


def test_a_damaged_old_store_is_not_upgraded(tmp_path):
    file = copy_of(STORES[0], tmp_path / "data") / "tenet.db"
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DELETE FROM schemas WHERE id = 2")
    before = file.read_bytes()
    with pytest.raises(StartError, match="unknown ID 2"), Server(file.parent):
        pass
    assert file.read_bytes() == before
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
