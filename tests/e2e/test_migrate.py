"""`tenet migrate`, from a second Tenet behind a front that makes it act as other registries do."""

import json
import random
import signal
from contextlib import contextmanager

import pytest
from e2e.api import Api, Error, accepted, compact, reference
from e2e.commands import printed, refused
from e2e.fronts import front_of, like_confluent, refusal
from e2e.schemas import ADDRESS, USER, field, record, revision
from e2e.transfers import (
    GAP,
    TRANSFER,
    answers,
    fill,
    numbered_versions,
    result_of,
    run_at,
    started,
    write_export,
)

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS, Server


@pytest.fixture
def source_server(tmp_path):
    with Server(tmp_path / "source") as server:
        yield server


@pytest.fixture
def source(source_server):
    with Api(source_server.url) as api:
        yield api


@pytest.fixture
def front(source_server):
    """Every test also proves that the source is only read."""
    with front_of(source_server, like_confluent()) as front:
        yield front
        assert {request.method for request in front.seen} <= {"GET"}


def migrate(target, front, *more):
    return result_of(target, "migrate", "--from", front.url, *more)


def try_migrate(target, front, *more):
    return run_at(target, "migrate", "--from", front.url, *more)


@contextmanager
def following(target, front):
    arguments = ("--from", front.url, "--follow", "--interval-ms", "30")
    quick = ("--from-registry-property", "max.retries=0")
    with started(target, "migrate", *arguments, *quick) as process:
        assert "Following" in process.stderr.readline()
        yield process


def edited(edit):
    """A behaviour that passes each successful reply through `edit(path, value)`."""

    def behaviour(path, query, forward):
        status, text = forward()
        return (status, compact(edit(path, json.loads(text)))) if status == 200 else (status, text)

    return behaviour


def test_everything_is_copied_past_small_caps(source, front, fresh_server):
    fill(source)
    trail = source.get("/tenet/v1/audit?limit=1000")
    front.behaviour = like_confluent(cap=2)
    result = migrate(fresh_server, front)
    assert (result["versions"], result["added"], result["differences"]) == (11, 11, [])
    assert source.get("/tenet/v1/audit?limit=1000") == trail
    fresh_server.restart()
    with Api(fresh_server.url) as target:
        assert answers(target) == answers(source)
        # The source's highest ID, 9, is purged and in no listing.
        assert target.register("new", '"null"')["id"] == 9 + GAP + 1


def test_more_versions_than_confluent_lists(source_server, front, fresh_server, fresh, tmp_path):
    items = [it | {"subject": "long", "version": it["id"]} for it in numbered_versions(1100)]
    result_of(source_server, "import", write_export(tmp_path / "e", items))
    assert migrate(fresh_server, front)["differences"] == []
    assert fresh.versions("long") == list(range(1, 1101))


def test_a_registry_with_few_routes_and_its_own_spelling(source, front, fresh_server, fresh):
    """As Karapace: no paging, contexts, GUIDs or deleted flags, and one mode for all subjects."""
    source.register("zone", ADDRESS)
    source.register("account", USER, references=[reference("Addr", "zone")])
    source.register("items", revision(1))
    source.register("items", revision(2))
    source.remove("items", 1)
    plain = record("Plain", field("a"))
    source.register("plain", plain)
    load = {"type": "object", "properties": {"z": {}, "a": {}}}
    source.register("loads", load, schemaType="JSON")

    def respell(value):
        if isinstance(value, list):
            return [respell(item) for item in value]
        if not isinstance(value, dict) or "schema" not in value:
            return value
        text = value["schema"].replace('"a","type":"string"', '"a","type":{"type":"string"}')
        kept = {key: value[key] for key in value.keys() - {"guid", "ts", "deleted"}}
        return kept | {"schema": json.dumps(json.loads(text), sort_keys=True)}

    def behaviour(path, query, forward):
        if path.startswith(("/contexts", "/associations", "/v1")) or "GLOBAL" in path:
            return 404, "Not Found"
        if path.startswith("/mode"):
            return 200, '{"mode":"READWRITE"}'
        query.pop("offset", None)
        return edited(lambda _, value: respell(value))(path, query, forward)

    front.behaviour = behaviour
    result = migrate(fresh_server, front)
    assert (result["added"], result["reformatted"], result["differences"]) == (6, 1, [])
    assert fresh.version("zone", 1)["schema"] == json.dumps(ADDRESS, sort_keys=True)
    assert (fresh.versions("items"), fresh.get("/mode/zone")) == ([2], Error(40409))
    assert [fresh.lookup(*it)["id"] for it in [("zone", ADDRESS), ("plain", plain)]] == [1, 5]
    assert fresh.lookup("account", USER, references=[reference("Addr", "zone")])["id"] == 2
    assert fresh.register("loads", load, schemaType="JSON")["id"] == 6


def test_a_source_with_no_bulk_listing(source, front, fresh_server, fresh):
    fill(source)
    source.delete("/config/nickname")
    front.behaviour = lambda path, query, forward: refusal(404) if path == "/schemas" else forward()
    assert migrate(fresh_server, front)["differences"] == []
    assert answers(fresh) == answers(source)


def test_each_difference_is_reported_and_stops_the_cut_over(source, front, fresh_server, fresh):
    for name in ("int", "long", "float"):
        source.register(name, f'"{name}"')

    def falsify(path, value):
        if path == "/schemas":
            return [it | {"id": 1} if it["subject"] == "long" else it for it in value]
        return value | {"schema": '"bytes"'} if path == "/schemas/ids/3" else value

    front.behaviour = edited(falsify)
    result = try_migrate(fresh_server, front, "--output", "json")
    refused(result, "does not answer as the source does", "--release")
    by_id, clash = json.loads(result.stdout)["differences"]
    assert by_id == {"what": "ID 3", "source": '"bytes"', "target": '"float"'}
    assert "version 1 of 'long' has the ID 1 of version 1 of 'int'" in clash["source"]
    assert fresh.try_register("new", '"null"') == Error(42205)
    printed(try_migrate(fresh_server, front, "--release"))
    fresh.register("new", '"null"')


def test_other_content_in_the_target_is_never_overwritten(source, front, fresh_server, fresh):
    fill(source)
    fresh.register("mine", '"long"')
    before = answers(fresh)
    refused(try_migrate(fresh_server, front), "ID 1 stands for another", "Nothing was changed")
    assert answers(fresh) == before
    assert fresh.register("mine-too", '"int"')["id"] == 2


def test_content_that_does_not_collide_stays_beside_the_copy(source, front, fresh_server, fresh):
    source.register("orders", '"int"')
    source.configure("orders", compatibility="FULL")
    fresh.register(":.mine:orders", '"long"')
    fresh.configure("orders", compatibility="NONE")
    refused(try_migrate(fresh_server, front), "the config of 'orders'")
    differences = migrate(fresh_server, front, "--keep-existing")["differences"]
    assert {
        "what": "version 1 of ':.mine:orders'",
        "target": "ID 1 of context .mine",
    } in differences
    assert fresh.get("/subjects") == [":.mine:orders", "orders"]
    assert fresh.get("/config/orders")["compatibilityLevel"] == "NONE"


def test_a_second_run_catches_up_unless_the_target_has_changed(source, front, fresh_server, fresh):
    fill(source)
    migrate(fresh_server, front)
    source.remove("items", 3)
    source.register("late", '"null"')
    assert migrate(fresh_server, front)["added"] == 1
    assert answers(fresh) == answers(source)

    fresh.register("mine", '"boolean"')
    source.purge("late")
    assert len(migrate(fresh_server, front)["differences"]) == 2
    assert {"late", "mine"} < set(fresh.get("/subjects"))


def test_following_and_cutting_over(source, front, fresh_server, fresh):
    fill(source)
    with following(fresh_server, front) as process:
        held = fresh.try_register("new", '"null"')
        assert held == Error(42205)
        assert "being migrated" in held.message
        assert fresh.register("zone", ADDRESS)["id"] == 1

        source.register(":.us:new", '"null"')
        source.remove("items", 1)
        source.purge("account")
        source.purge("loads")
        source.register("loads", '"float"')  # The same version number, with another ID.
        source.register("retired", '"bytes"')  # The same ID, in another version.
        source.configure("twin", compatibility="NONE")
        accepted(source.delete("/config/items"))
        accepted(source.delete("/mode/zone"))
        accepted(source.delete("/associations/resources/1"))
        wait_for(lambda: answers(fresh) == answers(source))

        assert migrate(fresh_server, front)["differences"] == []
        assert process.wait(PATIENCE_SECONDS) == 0
    assert fresh.register("new", '"null"')["id"] > GAP
    actions = [it["action"] for it in fresh.get("/tenet/v1/audit?subject=account")["entries"]]
    assert (actions[0], actions[-1]) == ("import", "purge")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_follower_leaves_the_target_closed_and_resumes(source, front, fresh_server, how):
    fill(source)
    with following(fresh_server, front) as process:
        process.send_signal(how)
        assert process.wait(PATIENCE_SECONDS) == (0 if how == signal.SIGTERM else -how)
    fresh_server.restart()
    source.purge("loads")
    source.register("late", '"null"')
    with Api(fresh_server.url) as target:
        assert target.try_register("new", '"int"') == Error(42205)
        migrate(fresh_server, front)
        assert answers(target) == answers(source)
        assert target.get(TRANSFER) == {}


def test_a_follower_outlasts_an_outage_but_not_a_wiped_source(source, front, fresh_server, fresh):
    fill(source)
    with following(fresh_server, front) as process:
        front.behaviour = lambda *_: refusal(503)
        assert "trying again" in process.stderr.readline()
        source.register("late", '"null"')
        front.behaviour = like_confluent()
        wait_for(lambda: fresh.versions("late") == [1])
        before = fresh.dump()
        listings = ("/schemas", "/subjects")
        wiped = []

        def wipe(path, query, forward):
            # From the start of a round on.
            if path == "/contexts":
                wiped.append(True)
            if not wiped:
                return forward()
            return (200, "[]") if path in listings else refusal(40401)

        front.behaviour = wipe
        assert process.wait(PATIENCE_SECONDS) == 1
        assert "no schemas at all" in process.stderr.read()
    assert fresh.dump() == before


def test_a_small_copy_is_not_emptied_with_its_source(source, front, fresh_server, fresh):
    source.register("only", '"int"')
    migrate(fresh_server, front)
    source.purge("only")
    assert "no schemas at all" in try_migrate(fresh_server, front).stderr
    assert fresh.versions("only") == [1]


def test_a_version_that_a_listing_skips_is_not_deleted(source, front, fresh_server, fresh):
    source.register("kept", '"int"')
    with following(fresh_server, front):
        front.behaviour = edited(
            lambda path, value: (
                [it for it in value if "kept" not in compact(it)]
                if path in ("/schemas", "/subjects")
                else value
            )
        )
        source.register("late", '"null"')
        wait_for(lambda: fresh.versions("late") == [1])
        assert fresh.versions("kept") == [1]


def untimed(api):
    """A version that is purged and registered again between two readings keeps its first time."""
    return [version | {"ts": 0} for version in api.dump()[1]]


@pytest.mark.parametrize("seed", [1, 2293855431])
def test_a_follower_keeps_up_with_any_history(source, front, fresh_server, fresh, seed):
    generator = random.Random(seed)
    source.configure(":.__GLOBAL:", compatibility="NONE")
    source.register("lasting", '"int"')  # A source that is left with nothing is not followed.
    with following(fresh_server, front):
        for step in range(120):
            subject, other = generator.sample(["a", "b", "c", ":.x:a", ":.x:b"], 2)
            number = generator.randint(1, 3)
            target = generator.choice(["", f"/versions/{number}"])
            links = [reference("n", other, number)] if generator.random() < 0.3 else []
            level = {"compatibility": generator.choice(["NONE", "FULL"])}
            action = generator.choices(range(5), [6, 2, 3, 1, 1])[0]
            if action == 0:
                schema = record(f"R{generator.randrange(12)}")
                source.try_register(subject, schema, references=links)
            elif action < 3:
                source.delete(f"/subjects/{subject}{target}")
                source.delete(f"/subjects/{subject}{target}?permanent={action == 2}")
            elif action == 3:
                source.put(f"/config/{subject}", level)
            else:
                source.delete(f"/config/{subject}")
            if step % 20 == 19:
                wait_for(lambda: untimed(fresh) == untimed(source))
        assert migrate(fresh_server, front)["differences"] == []


def test_a_source_that_cannot_be_read_changes_nothing(front, fresh_server, fresh):
    for behaviour, words in [
        (lambda *_: refusal(40101), "Cannot read"),
        (lambda *_: (404, "<html>"), "not a schema registry"),
        (lambda *_: (200, "{}"), "not a list"),
    ]:
        front.behaviour = behaviour
        refused(try_migrate(fresh_server, front), words, front.url)
        assert fresh.get(TRANSFER) == {}


def test_a_registry_is_not_migrated_to_itself(fresh_server):
    with front_of(fresh_server, like_confluent()) as itself:
        refused(try_migrate(fresh_server, itself), "the same registry", status=2)
