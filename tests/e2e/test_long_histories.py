"""The shortcuts that keep long histories and wide lists quick give the answers of a full scan."""

import random

from e2e.api import Error, accepted, reference
from e2e.commands import save
from e2e.management import add, path_of, restore, trail
from e2e.schemas import ADDRESS, USER, field, record, revision
from e2e.transfers import version_item, write_export


def test_pages_of_holders_and_referrers_are_parts_of_the_whole(fresh):
    fresh.register("base", ADDRESS)
    uses = {"references": [reference("Addr", "base")]}
    for name in "dbeac":
        fresh.register(name, USER | {"doc": name}, **uses)
        shared = fresh.register(name, USER, **uses)["id"]
    fresh.remove("b")
    fresh.remove("d", 2)

    holders = f"/schemas/ids/{shared}/subjects?"
    assert fresh.get(holders) == ["a", "c", "e"]
    assert fresh.get(f"{holders}deleted=true") == list("abcde")
    for path in (holders, "/subjects/base/versions/1/referencedby?", "/subjects/d/versions?"):
        for query in ("deleted=false", "deleted=true"):
            whole = fresh.get(path + query)
            for offset in range(len(whole) + 1):
                page = fresh.get(f"{path}{query}&offset={offset}&limit=2")
                assert page == whole[offset : offset + 2]
                assert fresh.get(f"{path}{query}&offset={offset}") == whole[offset:]


def test_times_are_found_in_a_long_trail_that_is_out_of_order(tenet, fresh, tmp_path):
    numbers = range(1, 1501)
    times = {number: 1000 + number for number in numbers} | {3: 9000, 700: 5, 1499: 1300}
    versions = [version_item("s", n, n, revision(n), ts=times[n]) for n in numbers]
    entries = [
        {"kind": "audit", "sequence": n, "time": times[n], "principal": f"user{n}"}
        | {"action": "register", "subject": "s", "version": n}
        for n in numbers
    ]
    tenet.json("import", write_export(tmp_path / "export", versions + entries))

    for number in (3, 700, 1499, 1, 256, 257, 1500):
        assert fresh.get(path_of("s", number))["author"] == f"user{number}"
    fresh.register("s", revision(0))
    assert fresh.get(path_of("s", 1501))["author"] == "anonymous"
    everything = trail(fresh, "limit=0")
    for since in (6, 2400, 9000, 9001, *random.Random(1).sample(range(1000, 2500), 3)):
        later = [it for it in everything if it["time"] >= since]
        assert trail(fresh, f"since={since}&limit=0") == later, since


def test_versions_that_come_back_together_need_distinct_names(api, subject):
    for number in (1, 2):
        add(api, subject, revision(number), versionName="same")
        api.remove(subject, number)
    assert restore(api, subject) == Error(40990)
    accepted(api.put(path_of(subject, 1), {"name": "other"}))
    assert restore(api, subject) == {"versions": [1, 2]}


def test_a_version_comes_back_with_an_earlier_one_that_it_refers_to(api, subject):
    api.configure(subject, compatibility="NONE")
    api.register(subject, ADDRESS)
    api.register(subject, USER, references=[reference("Addr", subject)])
    api.remove(subject)
    assert restore(api, subject) == {"versions": [1, 2]}


def test_each_restored_version_is_checked_against_the_next_live_one(api, subject):
    api.register(subject, record("Item", field("a", "int", default=0)))
    api.register(subject, revision(1))
    api.remove(subject)
    api.register(subject, record("Item", field("a", "string", default="")))
    assert restore(api, subject) == Error(40901)
    assert restore(api, subject, 2) == {"versions": [2]}
    assert restore(api, subject) == {"versions": [1]}


def test_versions_that_differ_only_in_their_targets_are_told_apart(api, subject):
    base = f"{subject}-base"
    for number in (1, 2, 3):
        api.register(base, ADDRESS | {"doc": str(number)})
        user = USER | {"one": 1, "two": 2}
        api.register(subject, user, references=[reference("Addr", base, number)])
    for number in (1, 2, 3):
        reordered = USER | {"two": 2, "one": 1}
        found = api.lookup(subject, reordered, references=[reference("Addr", base, number)])
        assert found["version"] == number


def test_adding_a_version_shows_only_the_newest(tenet, fresh, tmp_path):
    for number in range(22):
        fresh.register("s", revision(number))
    path = save(tmp_path, {"s.avsc": revision(22)}) / "s.avsc"
    rows = tenet.text("schema", "add", path, "--subject", "s").splitlines()
    assert [row.split()[0] for row in rows[-21:-1]] == [str(n) for n in range(4, 24)]
    assert rows[-22].startswith("NAME")
    assert "tenet schema show" in rows[-1]
