"""An acknowledged write is never lost, and an ID never changes meaning."""

import http.client
import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from e2e.api import Api, Error, accepted, compact
from e2e.schemas import field, record, revision

WRITERS = 8


def in_parallel(url, count, work):
    """Runs `work(api, index)` on `count` connections at once, and returns the results."""
    start = threading.Barrier(count)

    def run(index):
        with Api(url) as api:
            start.wait()
            return work(api, index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def write_until_killed(server, round_, writes_before_kill):
    """Returns (subject, version, ID, text) for every write that was acknowledged."""
    acknowledged, finished = [], itertools.count(1)

    def write(api, writer):
        for number in itertools.count():
            name, schema = f"s{(writer + number) % 16}", revision(f"{round_}_{writer}_{number}")
            try:
                reply = api.register(name, schema)
            except (OSError, http.client.HTTPException):
                return
            acknowledged.append((name, reply["version"], reply["id"], compact(schema)))
            if next(finished) == writes_before_kill:
                server.kill()

    in_parallel(server.url, WRITERS, write)
    assert len(acknowledged) >= writes_before_kill
    return acknowledged


@pytest.mark.parametrize("seed", [1, 2])
def test_kill_loses_no_acknowledged_write_and_reissues_no_id(fresh_server, seed):
    moments, promised = random.Random(seed), set()
    for round_ in range(8):
        promised.update(write_until_killed(fresh_server, round_, moments.randint(1, 250)))
        fresh_server.start()
        with Api(fresh_server.url) as api:
            rows = api.get("/schemas")
        stored = {(row["subject"], row["version"], row["id"], row["schema"]) for row in rows}
        assert promised <= stored
        assert len({row["id"] for row in rows}) == len(rows)
        # What a reader has seen is as binding as what a writer was told.
        promised = stored


def test_kill_keeps_deletions_settings_and_the_highest_id(fresh_server):
    settings = {"normalize": True, "alias": "b", "defaultMetadata": {"properties": {"k": "v"}}}
    with Api(fresh_server.url) as api:
        for number in (1, 2, 3):
            api.register("a", revision(number), metadata={"tags": {"p": ["T"]}})
        api.remove("a", 2)
        api.purge("a", 3)
        api.configure("c", compatibility="FULL", **settings)
        api.set_mode(":.x:", "READONLY")
        before = api.dump()
    fresh_server.kill()
    fresh_server.start()
    with Api(fresh_server.url) as api:
        assert api.dump() == before
        assert api.get("/config/c") == {"compatibilityLevel": "FULL", **settings}
        assert api.get("/mode/:.x:") == {"mode": "READONLY"}
        assert api.register("b", revision(4))["id"] == 4


def test_of_two_conflicting_updates_exactly_one_wins(api, subject):
    rounds, together = 100, threading.Barrier(2, timeout=60)
    for number in range(rounds):
        api.register(f"{subject}-{number}", record("R"))
    rivals = [record("R", field("n", "int", default=0)), record("R", field("n", default=""))]

    def update(rival, index):
        for number in range(rounds):
            together.wait()
            yield rival.try_register(f"{subject}-{number}", rivals[index])

    for replies in zip(*in_parallel(api.url, 2, lambda *given: list(update(*given))), strict=True):
        assert replies.count(Error(40901)) == 1, replies
        assert [reply["version"] for reply in replies if reply != Error(40901)] == [2]


def test_target_is_never_deleted_under_a_racing_referrer(api, subject):
    def race(rival, index):
        if index == 0:
            return rival.delete(f"/subjects/{target}")
        references = [{"name": "Item", "subject": target, "version": 1}]
        return rival.try_register(target + "-user", ["null", "Item"], references=references)

    for number in range(40):
        target = f"{subject}-{number}"
        api.register(target, revision(1))
        deletion, registration = in_parallel(api.url, 2, race)
        assert (deletion == Error(42206)) != (registration == Error(42201))


def test_many_writers_to_one_subject_all_finish(api, subject):
    def write(writer, index):
        return [writer.register(subject, revision(f"{index}_{n}"))["version"] for n in range(6)]

    api.configure(subject, compatibility="FULL_TRANSITIVE")
    versions = itertools.chain.from_iterable(in_parallel(api.url, 24, write))
    assert sorted(versions) == api.versions(subject) == list(range(1, 145))


def test_acknowledged_write_is_visible_on_every_connection(start_server):
    url = start_server("--threads", "4").url
    with ExitStack() as stack:
        writer, *readers = (stack.enter_context(Api(url)) for _ in range(9))
        for number in range(1, 41):
            writer.register("a", revision(number))
            assert {reader.version("a", "latest")["version"] for reader in readers} == {number}


def test_reads_of_text_not_yet_loaded_survive_its_purge(fresh_server):
    def work(api, index):
        if index == 0:
            return [api.purge(f"s{number}") for number in range(60)]
        for number in range(60):
            for row in accepted(api.get("/schemas")):
                assert row["schema"] == compact(revision(row["id"] - 1))
            reply = api.get(f"/schemas/ids/{number + 1}")
            assert reply == Error(40403) or reply["schema"] == compact(revision(number))
        return None

    with Api(fresh_server.url) as api:
        for number in range(60):
            api.register(f"s{number}", revision(number))
    fresh_server.restart()
    assert in_parallel(fresh_server.url, 4, work)[0] == [[1]] * 60


def test_fleet_registering_one_schema_gets_one_id(api, context):
    def start_up(producer, index):
        return producer.register(f"{context}s{index % 4}", revision(1))

    replies = in_parallel(api.url, 32, start_up)
    assert {(reply["id"], reply["version"]) for reply in replies} == {(1, 1)}
