"""What a cluster keeps in its topics and checkpoints, and what it does when they are not right."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from confluent_kafka import Producer
from e2e.access import metric
from e2e.api import Api, Error, accepted, compact, reference
from e2e.commands import Tenet, refused
from e2e.management import restore, trail, try_add
from e2e.schemas import ADDRESS, USER, field, record, revision
from e2e.schemas_topic import NOOP, everything, schema_key, schema_record

from tools.cluster import info, wait_for
from tools.registry import Server, StartError


def files_of(node):
    return {path.name: path.read_bytes() for path in node.data.iterdir() if path.suffix == ".db"}


def fill(node, count=3):
    with Api(node.url) as api:
        return [api.register(f"s{number}", revision(number)) for number in range(count)]


def refused_untouched(node, words):
    before = files_of(node)
    with pytest.raises(StartError, match=words) as failure:
        node.start()
    assert failure.value.status == 1
    assert files_of(node) == before


def test_new_topics_keep_everything(nodes, log):
    nodes.add()
    main, audit = log.config(), log.beside("_audit").config()
    assert (main["cleanup.policy"], main["unclean.leader.election.enable"]) == ("compact", "false")
    assert (audit["cleanup.policy"], audit["retention.ms"]) == ("delete", "-1")
    assert log.beside("_audit").own_config()["retention.bytes"] == "-1"
    assert "retention" not in nodes.logs()


@pytest.mark.parametrize("limit", ["retention.ms", "retention.bytes"])
def test_an_audit_topic_that_expires_gets_a_warning(nodes, log, limit):
    log.beside("_audit").create(config={"retention.ms": "-1"} | {limit: "604800000"})
    assert f"audit topic with {limit}=604800000" in nodes.add().log


@pytest.mark.parametrize(
    ("partitions", "policy", "words"),
    [
        (1, "delete", "cleanup.policy=delete"),
        (1, "compact,delete", "cleanup.policy=compact,delete"),
        (2, "compact", "2 partitions"),
    ],
)
def test_a_topic_that_can_lose_schemas_is_refused(nodes, log, partitions, policy, words):
    log.create(partitions, {"cleanup.policy": policy})
    with pytest.raises(StartError, match=words):
        nodes.build().start()
    assert log.read() == []


def test_keys_are_confluents_byte_for_byte_and_the_rest_are_noops(nodes, log):
    with Api(nodes.add().url) as api:
        api.register(":.c:s", revision(1))
        api.configure("", compatibility="FULL")
        api.configure(":.c:", normalize=True)
        api.set_mode("é", "READONLY")
        resource = {"resourceName": "t", "resourceNamespace": "n", "resourceId": "1"}
        part = {"subject": ":.c:s", "associationType": "value", "lifecycle": "WEAK"}
        accepted(api.post("/associations", resource | {"associations": [part]}))
        api.register("gone", revision(2))
        api.purge("gone")
    records = [it for it in log.read() if it.type != "NOOP"]
    assert [it.key for it in records] == [
        '{"keytype":"CONTEXT","tenant":"default","context":".c","magic":0}',
        '{"keytype":"SCHEMA","subject":":.c:s","version":1,"magic":1}',
        '{"keytype":"CONFIG","magic":0}',
        '{"keytype":"CONFIG","subject":":.c:","magic":0}',
        '{"keytype":"MODE","subject":"é","magic":0}',
        '{"keytype":"ASSOC","tenant":"default","resourceName":"t","resourceNamespace":"n",'
        '"resourceType":"topic","associationType":"value","subject":":.c:s","magic":0}',
        '{"keytype":"SCHEMA","subject":"gone","version":1,"magic":1}',
        '{"keytype":"DELETE_SUBJECT","subject":"gone","magic":0}',
        '{"keytype":"SCHEMA","subject":"gone","version":1,"magic":1}',
    ]
    values = [it.value and json.loads(it.value) for it in records]
    expected = {"subject": ":.c:s", "version": 1, "id": 1, "schema": compact(revision(1))}
    assert values[1].items() >= (expected | {"deleted": False}).items()
    assert values[2:5] == [
        {"compatibilityLevel": "FULL"},
        {"subject": ":.c:", "normalize": True},
        {"subject": "é", "mode": "READONLY"},
    ]
    assert values[7:] == [{"subject": "gone", "version": 1}, None]
    assert all(it.key.startswith(NOOP[:-1]) for it in log.read() if it.type == "NOOP")


def test_an_empty_subject_is_named_in_its_records(nodes, log):
    """Confluent reads a missing name as null, and stops."""
    with Api(nodes.add().url) as api:
        api.register(":.:", revision(1))
        api.remove(":.:")
    records = [it for it in log.read() if it.type != "NOOP"]
    assert [it.type for it in records] == ["SCHEMA", "DELETE_SUBJECT"]
    assert {json.loads(text)["subject"] for it in records for text in (it.key, it.value)} == {""}
    with Api(nodes.add().url) as api:
        assert api.get("/subjects?deletedOnly=true") == [""]


def test_a_node_is_ready_on_an_empty_topic_and_on_one_that_ends_in_a_marker(nodes, log):
    log.create()
    for expected in ([], ["s0"]):
        with Api(nodes.add("--never-primary").url) as api:
            assert api.get("/health/ready")["status"] == "UP"
            assert api.get("/subjects") == expected
            assert api.get("/schemas/ids/7") == Error(40403)
        fill(writer := nodes.add(), 1)
        writer.stop()


def test_a_purged_id_is_not_issued_again_after_compaction(nodes, log):
    with Api(nodes.add().url) as api:
        api.register("kept", revision(1))
        assert api.register("gone", revision(2))["id"] == 2
        api.purge("gone")
    nodes.stop()
    log.compact()
    assert schema_key("gone", 1) not in [it.key for it in log.read()]
    with Api(nodes.add().url) as api:
        assert api.register("new", revision(3))["id"] == 3
        api.set_mode("back", "IMPORT")
        assert api.try_register("back", revision(4), id=2, version=1) == Error(42205)
        api.register("back", revision(2), id=2, version=1)


def churn(api, chance):
    """Any step may be refused."""
    subject = chance.choice(["a", "b", ":.x:c"])
    part = ":.x:part" if subject.startswith(":") else "part"
    name, number = chance.choice([subject, subject, part]), chance.randint(1, 4)
    user = record("User", field("a", "Addr"), field(f"f{number}", "int", default=0))
    address = record("Addr", field("city"), field(f"f{number}", "int", default=0))
    chance.choice(
        [
            lambda: api.try_register(subject, user, references=[reference("Addr", part, number)]),
            lambda: api.try_register(subject, user, references=[reference("Addr", part)]),
            lambda: api.try_register(part, address),
            lambda: try_add(api, part, address, comment=f"c{number}"),
            lambda: api.delete(f"/subjects/{name}"),
            lambda: api.delete(f"/subjects/{name}/versions/{number}"),
            lambda: api.delete(f"/subjects/{name}/versions/{number}?permanent=true"),
            lambda: restore(api, name, number, "?force=true"),
            lambda: restore(api, name, None, "?force=true"),
            lambda: api.put(f"/config/{name}", {"compatibility": chance.choice(["NONE", "FULL"])}),
            lambda: api.delete(f"/config/{name}"),
        ]
    )()


@pytest.mark.parametrize("seed", [1, 2])
def test_a_compacted_topic_gives_the_same_registry(nodes, log, seed):
    first, chance = nodes.add(), random.Random(seed)
    with Api(first.url) as api:
        for _ in range(400):
            churn(api, chance)
    written = len(log.read())
    log.compact()
    assert len(log.read()) < written / 3
    expected = everything(first)
    second = nodes.add()
    assert everything(second) == expected
    second.restart()
    assert everything(second) == expected


def test_a_version_stays_deleted_when_compaction_drops_the_record_that_deleted_it(nodes, log):
    with Api(nodes.add().url) as api:
        for number in (1, 2):
            api.register("s", revision(number))
        api.remove("s")
        accepted(restore(api, "s", 1))
        api.remove("s")
    log.compact()
    with Api(nodes.add().url) as api:
        assert api.get("/subjects") == []


def test_a_schema_that_compaction_leaves_ahead_of_its_reference_keeps_its_meaning(nodes, log):
    uses = {"references": [reference("Addr", "part")]}
    with Api(nodes.add().url) as api:
        api.register("part", ADDRESS)
        id_ = api.register("user", USER, **uses)["id"]
        api.remove("user")
        api.remove("part", 1)
        accepted(restore(api, "part", 1))
    nodes.stop()
    log.compact()
    keys = [it.key for it in log.read()]
    assert keys.index(schema_key("user", 1)) < keys.index(schema_key("part", 1))
    with Api(nodes.add().url) as api:
        api.set_mode("copy", "IMPORT")
        api.register("copy", USER, id=id_, version=1, **uses)


def test_a_checkpoint_that_may_have_missed_a_tombstone_is_rebuilt(nodes, log):
    primary, away = nodes.start(2)
    fill(away)
    away.stop()
    with Api(primary.url) as api:
        api.purge("s1")
        expected = trail(api)
    log.compact()
    log.configure({"delete.retention.ms": "1"})
    for _ in range(2):
        away.start()
        with Api(away.url) as api:
            assert api.get("/subjects?deleted=true") == ["s0", "s2"]
            assert trail(api) == expected
        assert everything(away) == everything(primary)
        away.stop()
    assert "may have missed deletions" in away.log


def test_a_restart_reads_on_from_the_checkpoint(nodes):
    primary, away = nodes.start(2)
    fill(away)
    away.stop()
    fill(primary, 6)
    away.start()
    assert everything(away) == everything(primary)
    assert away.log.count("Replayed") == 1


def test_audit_numbers_go_on_after_the_audit_topic_is_trimmed_or_deleted(nodes, log):
    audit = log.beside("_audit")
    keeper = nodes.add()
    fill(keeper)
    for lose, sequence in [(audit.trim, 4), (audit.delete, 5)]:
        with Api(keeper.url) as api:
            assert len(trail(api)) == sequence - 1
        nodes.stop()
        lose()
        with Api((new := nodes.add()).url) as api:
            assert trail(api) == []
            assert f"lacks the audit entries 1 to {sequence - 1}" in new.log
            api.register("more", revision(sequence))
            assert [entry["sequence"] for entry in trail(api)] == [sequence]
        keeper.start()
    with Api(keeper.url) as api:
        assert [entry["sequence"] for entry in trail(api)] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("later", [1, 2, 4], ids=["shorter", "as long", "longer"])
def test_a_node_that_was_away_copies_all_of_an_audit_topic_that_was_made_anew(nodes, log, later):
    away = nodes.add()
    fill(away, 2)
    with Api(away.url) as api:
        assert len(trail(api)) == 2
    nodes.stop()
    log.beside("_audit").delete()
    with Api(nodes.add().url) as api:
        for number in range(later):
            api.register("more", revision(number))
    away.start()
    with Api(away.url) as api:
        assert [entry["sequence"] for entry in trail(api)] == list(range(1, later + 3))


def test_writes_and_their_entries_go_on_after_the_audit_topic_is_deleted_in_use(nodes, log):
    primary, follower = nodes.start(2)
    fill(follower, 1)
    with Api(follower.url) as api:
        assert len(trail(api)) == 1
        log.beside("_audit").delete()
        primary.stop()
        api.register("more", revision(1))
        assert [entry["sequence"] for entry in trail(api)] == [1, 2]


@contextmanager
def open_transaction(topic):
    producer = Producer(topic.settings | {"transactional.id": topic.name})
    producer.init_transactions()
    producer.begin_transaction()
    producer.produce(topic.name, "held")
    producer.flush()
    yield
    producer.abort_transaction()


def test_audit_entries_behind_an_open_transaction_are_not_given_up(nodes, log):
    node = nodes.add()
    with Api(node.url) as api:
        with open_transaction(log.beside("_audit")):
            for number in range(2):
                api.register("s", revision(number + 1), "?force=true")
                time.sleep(3.5)  # Longer than a node waits before it searches the topic.
        assert [entry["sequence"] for entry in trail(api)] == [1, 2]
    assert "lacks the audit entries" not in node.log


def test_a_cut_off_node_exports_a_short_audit_trail_only_if_asked(
    nodes, log, dead_address, tmp_path
):
    node, file = nodes.add(), tmp_path / "export.jsonl"
    fill(node, 1)
    assert Tenet(node.url).json("export", file)["auditEntries"] == 1
    whole = file.read_bytes()
    with open_transaction(log.beside("_audit")):
        fill(node, 3)
        node.stop()
    node.flags[node.flags.index("--kafka") + 1] = dead_address
    node.start()
    refused(Tenet(node.url)("export", file), "audit entries 2 to 3", "--short-audit")
    assert file.read_bytes() == whole
    summary = Tenet(node.url).json("export", file, "--short-audit")
    assert (summary["versions"], summary["auditEntries"]) == (3, 1)


def test_what_does_not_fit_the_topic_is_refused_without_harm_to_its_batch(nodes, log):
    log.create(config={"max.message.bytes": "100000"})
    node = nodes.add()

    def register(number):
        with Api(node.url) as api:
            doc = "x" * (101_000 if number % 2 else 98_000)
            return api.try_register(f"s{number}", revision(number) | {"doc": doc})

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(register, range(32)))
    assert replies[1::2] == [Error(42209)] * 16
    assert "max.message.bytes" in replies[1].message
    assert sorted(reply["id"] for reply in replies[::2]) == list(range(1, 17))
    assert metric(node, "tenet_cluster_takeovers_total") == 1


def test_times_survive_a_topic_that_stamps_its_own(nodes, log):
    log.create(config={"message.timestamp.type": "LogAppendTime"})
    with Api(nodes.add().url) as api:
        api.register("s", revision(1))
        registered = api.version("s", 1)["ts"]
        api.remove("s", 1)
        assert api.version("s", 1, "?deleted=true")["ts"] == registered


def test_a_lost_or_recreated_topic_stops_a_node_and_leaves_its_checkpoint(nodes, log, dead_address):
    node = nodes.add()
    fill(node)
    expected = everything(node)
    node.stop()
    log.delete()
    refused_untouched(node, "no longer exists")
    with pytest.raises(StartError, match="it has been lost"):
        nodes.build().start()
    assert not log.exists()

    log.create()
    refused_untouched(node, "made anew")
    log.beside("_audit").delete()
    fill(nodes.add(), 20)
    refused_untouched(node, "another record|another registry")

    # Its data can still be read, and so exported.
    node.flags[node.flags.index("--kafka") + 1] = dead_address
    node.start()
    assert everything(node) == expected


@pytest.mark.parametrize(
    ("mode", "words"), [([], "another registry"), (["--never-primary"], "lost or changed ID 1")]
)
def test_a_recreated_topic_is_noticed_though_compaction_took_the_record_to_compare(
    nodes, log, mode, words
):
    log.create().write(schema_record("s", 1, 1, revision(1)))
    node = nodes.add(*mode)
    node.stop()
    log.delete()
    log.create().write(*[schema_record("s", 1, 2, revision(2))] * 20)
    log.compact()
    refused_untouched(node, words)


def test_a_rebuilt_checkpoint_keeps_an_id_that_only_it_knows_was_purged(nodes, log):
    gone = schema_record("gone", 1, 2, revision(2))
    log.create().write(schema_record("kept", 1, 1, revision(1)), gone, (gone[0], None))
    node = nodes.add("--never-primary")
    node.stop()
    log.compact()
    for _ in range(2):
        node.start()
        node.stop()
    assert node.log.count("a record that the topic no longer has") == 1
    node.flags.remove("--never-primary")
    node.start()
    nodes.settle()
    node.stop()
    with Api(nodes.add().url) as api:
        assert api.register("new", revision(3))["id"] == 3


@pytest.mark.parametrize("writes_since", [0, 1])
def test_a_new_node_refuses_a_topic_whose_first_records_were_deleted(nodes, log, writes_since):
    fill(nodes.add())
    nodes.stop()
    log.configure({"cleanup.policy": "delete"})
    start = log.trim()
    log.configure({"cleanup.policy": "compact"})
    log.write(*[schema_record("left", 1, 2, revision(1))] * writes_since)
    with pytest.raises(StartError, match=f"have been deleted.* --accept-damage {start - 1}"):
        nodes.build("--accept-damage", str(start - 2)).start()
    with Api(nodes.add("--accept-damage", str(start - 1)).url) as api:
        assert api.get("/subjects") == ["left"] * writes_since


def test_running_nodes_stop_when_their_topic_is_deleted(nodes, log):
    both = nodes.start(2)
    fill(both[1])
    log.delete()
    for node in both:
        assert node.wait() == 1
        assert "no longer exists" in node.log
    assert not log.exists()


def test_a_data_folder_opened_the_other_way_is_refused(nodes, log):
    node = nodes.add()
    fill(node)
    node.stop()
    refused_untouched(Server(node.data), "checkpoint of a registry on Kafka")
    node.flags += ["--kafka-topic", "another"]
    refused_untouched(node, f"checkpoint of the topic '{log.name}'")

    mistaken = nodes.build()
    with Server(mistaken.data) as single:
        fill(single)
    refused_untouched(mistaken, "a registry of its own")


def test_writes_stop_when_another_program_writes_to_the_topic(nodes, log):
    primary, follower = nodes.start(2)
    log.write((NOOP, None))
    fill(follower)
    log.write(schema_record("theirs", 1, 4, revision(50)))
    with Api(follower.url) as api:
        assert api.versions("theirs") == [1]
        refusal = api.try_register("ours", revision(51))
        assert refusal == Error(50001)
        assert "Another program has written" in refusal.message
        wait_for(lambda: not info(follower)["writable"])
        primary.restart()
        assert api.register("ours", revision(51))["id"] == 5
