"""The audit trail: one entry for each accepted change, in order, for good."""

import time
from concurrent.futures import ThreadPoolExecutor

from e2e.api import Api, Error, accepted
from e2e.management import add, path_of, restore, set_state, trail
from e2e.schemas import field, record, revision

SHOWN = ("action", "subject", "version", "target", "old", "new", "message")


def brief(entries):
    return [" ".join(str(entry[key]) for key in SHOWN if key in entry) for entry in entries]


def test_each_kind_of_change_leaves_one_entry(fresh_server):
    started = time.time() * 1000 - 1
    with Api(fresh_server.url) as api:
        add(api, "s", revision(1), versionName="1.0.0", comment="first")
        api.register("s", record("Item", field("x")), "?force=true")
        accepted(api.put(path_of("s", 1), {"name": "one"}))
        set_state(api, "s", 1, "deprecated", message="use 2")
        set_state(api, "s", None, "disabled")
        api.configure("s", compatibility="NONE")
        api.remove("s", 1)
        accepted(restore(api, "s", 1))
        api.purge("s")
        api.set_mode(":.eu:", "IMPORT")
        api.register(":.eu:s", revision(1), id=7, version=3)
        topic = {"resourceName": "t", "resourceNamespace": "n", "resourceId": "t1"}
        accepted(api.post("/associations", topic | {"associations": [{"subject": ":.eu:s"}]}))
        accepted(api.delete("/associations/resources/t1"))
        accepted(api.delete(path_of(":.eu:s") + "?permanent=true"))
        accepted(api.delete("/contexts/eu"))
        entries = trail(api)
    assert brief(entries) == [
        "register s 1 1.0.0 first",
        "force-register s 2",
        "annotate s 1 name 1.0.0 one",
        "state s 1 active deprecated use 2",
        "state s active disabled",
        'config s {"compatibilityLevel":"NONE"}',
        "delete s 1",
        "restore s 1",
        "delete s",
        "purge s",
        "mode :.eu: IMPORT",
        "import :.eu:s 3",
        "association :.eu:s topic t (value) WEAK",
        "association :.eu:s topic t (value) WEAK",
        "purge :.eu:s",
        "context :.eu: deleted",
    ]
    assert [entry["sequence"] for entry in entries] == list(range(1, len(entries) + 1))
    assert {(it["principal"], it["address"]) for it in entries} == {("anonymous", "127.0.0.1")}
    assert all(started <= entry["time"] <= time.time() * 1000 for entry in entries)

    fresh_server.kill()
    fresh_server.start()
    with Api(fresh_server.url) as api:
        api.register("s", revision(1))
        *kept, newest = trail(api)
    assert (kept, newest["sequence"]) == (entries, len(entries) + 1)


def test_refusals_repeats_and_dry_runs_leave_none(api, subject):
    api.register(subject, revision(1))
    api.configure(subject, compatibility="FULL")
    before = trail(api, f"subject={subject}")
    api.register(subject, revision(1))
    api.configure(subject, compatibility="FULL")
    set_state(api, subject, 1, "active")
    assert api.try_register(subject, '"int"') == Error(40901)
    assert api.delete(f"/subjects/{subject}/versions/1?permanent=true") == Error(40407)
    topic = {"resourceName": subject, "resourceNamespace": "n", "resourceId": subject}
    accepted(
        api.post("/associations?dryRun=true", topic | {"associations": [{"subject": subject}]})
    )
    assert trail(api, f"subject={subject}") == before
    assert len(before) == 2


def test_a_follower_sees_every_concurrent_write_once(fresh_server):
    def write(writer):
        with Api(fresh_server.url) as api:
            return [api.register(f"s{writer}", revision(writer * 100 + n))["id"] for n in range(20)]

    seen, after = [], 0
    with ThreadPoolExecutor(4) as pool, Api(fresh_server.url) as api:
        writers = [pool.submit(write, writer) for writer in range(4)]
        while True:
            finished = all(writer.done() for writer in writers)
            page = api.get(f"/tenet/v1/audit?after={after}&limit=7")
            seen += page["entries"]
            after = page["next"]
            if finished and not page["more"]:
                break
    assert [entry["id"] for entry in seen] == sorted(i for it in writers for i in it.result())
    assert [entry["sequence"] for entry in seen] == list(range(1, 81))


def test_filters_and_order(fresh):
    for number in range(6):
        fresh.register("ab"[number % 2], revision(number))
    everything = trail(fresh)
    assert trail(fresh, "subject=b&limit=1") == everything[1::2]
    since = everything[3]["time"]
    assert trail(fresh, f"since={since}") == [it for it in everything if it["time"] >= since]

    first = fresh.get("/tenet/v1/audit?order=newest&limit=4")
    rest = fresh.get(f"/tenet/v1/audit?order=newest&limit=4&before={first['next']}")
    assert (first["more"], rest["more"]) == (True, False)
    assert first["entries"] + rest["entries"] == everything[::-1]
    assert fresh.get("/tenet/v1/audit?after=-1") == Error(400)
