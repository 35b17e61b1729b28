"""Whole tasks of managing schemas, from a terminal."""

import json
import re

import pytest
from e2e.access import new_user
from e2e.api import compact
from e2e.commands import Tenet, columns, printed, refused, rows_of, save
from e2e.console import Cluster
from e2e.schemas import GATE, GATE_2, GATE_BAD, field, plus, record

from tools.registry import Server

TIME = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC"


@pytest.fixture
def gates(tmp_path):
    save(tmp_path, {"gate1.avsc": GATE, "gateBad.avsc": GATE_BAD, "gate2.avsc": GATE_2})
    return [tmp_path / f"{name}.avsc" for name in ("gate1", "gateBad", "gate2")]


@pytest.fixture
def server(broker, tmp_path):
    with Server(tmp_path / "data", ["--attach-kafka", broker.address]) as attached:
        yield attached


def test_after_login_no_command_needs_an_address(server, broker, subject, tmp_path):
    tenet = Tenet(XDG_CONFIG_HOME=tmp_path)
    commands = tenet.text("--help")
    assert all(f"  {name} " in commands for name in ("serve", "login", "schema", "plan", "topic"))
    tenet.text("login", server.url)
    info = tenet.text("info")
    assert all(fact in info for fact in (server.url, f"{server.url}/ui", broker.address))
    [headings] = printed(tenet("schema", "list"))
    assert headings.split()[:3] == ["SUBJECT", "FORMAT", "STATE"]

    tenet.text("topic", "create", subject, "--partitions", 1, "--replication-factor", 1)
    assert subject in [row["name"] for row in tenet.table("topic", "list")]
    line = '{"gate":"g","badge":"b"}'
    schema = f"value.schema={compact(GATE)}"
    tenet.text("produce", "--topic", subject, "--property", schema, lines=[line])
    assert (
        tenet.text("consume", "--topic", subject, "--from-beginning", "--max-messages", 1) == line
    )
    assert columns(tenet.table("schema", "list"), "subject") == [(f"{subject}-value",)]
    tenet.text("topic", "delete", subject)


def manage_gate_scan(tenet, gates):
    first, bad, second = gates
    add_first = "schema", "add", "--file", first, "--version-name", "1.0.0"
    tenet.text("config", "FULL")
    added = tenet.text(*add_first)
    assert "version 1 of GateScan" in added
    assert columns(rows_of(added), "name", "version", "state") == [("1.0.0", "1", "active")]
    [row] = listed = tenet.table("schema", "list")
    assert columns(listed, "subject", "state", "name", "version") == [
        ("GateScan", "active", "1.0.0", "1")
    ]
    assert re.fullmatch(TIME, row["updated"])

    remove = "schema", "remove", "GateScan", "--permanent"
    refused(tenet.answering("n", *remove), "Permanently remove version 1 (1.0.0) of GateScan")
    assert tenet.table("schema", "list") == listed
    printed(tenet.answering("y", *remove))
    assert tenet.table("schema", "list", "--deleted") == []
    assert tenet.json(*add_first)["version"] == 1

    words = "READER_FIELD_MISSING_DEFAULT_VALUE", "lane", "/fields/2"
    refused(tenet("schema", "add", "--file", bad, "--version-name", "2.0.0"), *words)
    add_second = "schema", "add", "--file", second
    refused(tenet(*add_second), "--version-name")
    refused(tenet(*add_second, "--version-name", "1.0.0"), "--version-name")
    table = tenet.table(*add_second, "--version-name", "2.0.0", "--comment", "adds lane")
    assert columns(table, "name", "version", "state", "comment") == [
        ("1.0.0", "1", "active", ""),
        ("2.0.0", "2", "active", "adds lane"),
    ]
    assert all(re.fullmatch(TIME, row["updated"]) for row in table)

    show = "schema", "show", "GateScan"
    assert tenet.table(*show) == table
    for which, schema in (2, GATE_2), ("latest", GATE_2), (1, GATE):
        assert json.loads(tenet.text(*show, "--version", which)) == schema
    assert json.loads(tenet.text(*show, "--version-name", "1.0.0")) == GATE

    printed(tenet.answering("y", "schema", "remove", "GateScan", "--version", 1))
    assert tenet.table(*show) == table[1:]


def test_schema_is_added_shown_and_removed(tenet, fresh, gates):
    manage_gate_scan(tenet, gates)
    assert fresh.versions("GateScan") == [2]


def test_version_is_deprecated_disabled_and_removed(fresh_server, broker, subject, tmp_path):
    cluster, tenet = Cluster(broker.address, fresh_server.url), Tenet(fresh_server.url)
    topic, name = cluster.create(subject), f"{subject}-value"
    old, new = '{"gate":"g","badge":"b"}', '{"gate":"g","badge":"b","lane":"x"}'
    printed(cluster.produce(topic, GATE, [old]))
    printed(cluster.produce(topic, GATE_2, [new]))

    def states():
        return columns(tenet.table("schema", "show", name), "name", "id", "state")

    tenet.text("schema", "deprecate", name, "--version", 1, "--message", "move to 2")
    assert states() == [("1", "1", "deprecated (move to 2)"), ("2", "2", "active")]
    for result in cluster.produce(topic, GATE, [old, old]), cluster.consume(topic, 4):
        assert (result.returncode, result.stderr.count("move to 2")) == (0, 1), result.stderr

    tenet.text("schema", "disable", name, "--version", 1)
    refused(cluster.produce(topic, GATE, [old]), "disabled")
    assert len(states()) == 2
    refused(cluster.consume(topic, 2), "disabled")
    assert printed(cluster.consume(topic, 2, "--skip-message-on-error")) == [new]
    tenet.text("schema", "enable", name, "--version", 1)
    printed(cluster.produce(topic, GATE, [old]))
    assert printed(cluster.consume(topic, 2)) == [old, new]

    tenet.text("schema", "deprecate", name)
    third = save(tmp_path, {"g.avsc": plus(GATE_2, field("side", default=""))}) / "g.avsc"
    tenet.text("schema", "add", third, "--subject", name, "--version-name", "3.0")
    before = states()
    assert before[2] == ("3.0", "3", "deprecated")
    fresh_server.restart()
    cluster, tenet = Cluster(broker.address, fresh_server.url), Tenet(fresh_server.url)
    assert states() == before

    tenet.text("schema", "remove", name, "--version", 1, "--yes")
    assert states() == before[1:]
    assert printed(cluster.consume(topic, 1)) == [old]
    tenet.text("schema", "remove", name, "--version", 1, "--permanent", "--yes")
    refused(cluster.consume(topic, 1), "not found")


def test_field_is_dropped_under_full_by_first_giving_it_a_default(tenet, tmp_path):
    text, source = field("text", doc="Remark"), field("source", default="manual")

    def add(*fields):
        save(tmp_path, {"note.avsc": record("MeterNote", *fields, namespace="grid")})
        return tenet("schema", "add", tmp_path / "note.avsc", "--subject", "meters-value")

    tenet.text("config", "FULL", "--subject", "meters-value")
    printed(add(text))
    refused(add(text, field("source")), "source", "Fix:")
    assert "version 2 of meters-value, with ID 2" in add(text, source).stdout
    refused(add(source), "text", "Fix:")
    assert "version 3 of meters-value, with ID 3" in add(text | {"default": ""}, source).stdout
    tenet.text("config", "FULL_TRANSITIVE", "--subject", "meters-value")
    refused(add(source), "FULL_TRANSITIVE", "against version 2")
    tenet.text("config", "FULL", "--subject", "meters-value")
    assert "version 4 of meters-value" in add(source).stdout


def test_audit_tells_who_changed_what(start_secured, gates):
    server = start_secured()
    admin = Tenet(server.admin_url)
    password = new_user(server, name="ops", administrator=True)["password"]
    manage_gate_scan(admin, gates)
    ops = Tenet(server.url_for("ops", password))
    ops.text("schema", "add", gates[0], "--subject", "gates-value")
    for verb in "deprecate", "disable", "enable":
        ops.text("schema", verb, "gates-value", "--version", 1)
    ops.text("schema", "remove", "gates-value", "--permanent", "--yes")
    server.restart()

    admin = Tenet(server.admin_url)
    rows = admin.table("audit", "--subject", "GateScan")
    assert columns(rows, "user", "action", "version") == [
        ("admin", "register", "1"),
        ("admin", "purge", ""),
        ("admin", "register", "1"),
        ("admin", "register", "2"),
        ("admin", "delete", "1"),
    ]
    assert all(re.fullmatch(TIME, row["time"]) for row in rows)
    rows = admin.table("audit", "--subject", "gates-value")
    assert columns([row for row in rows if row["action"] == "state"], "user", "change") == [
        ("ops", "active -> deprecated"),
        ("ops", "deprecated -> disabled"),
        ("ops", "disabled -> active"),
    ]
    trail = admin.text("audit", "--output", "json")
    assert password not in trail
    assert server.admin_password not in trail
