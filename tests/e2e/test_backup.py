"""`tenet export` and `tenet import`."""

import gzip
import json
import os
import random
import resource
import shutil
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from e2e.api import Api, Error, accepted, reference
from e2e.commands import printed, refused, run
from e2e.contract import take_tour
from e2e.fronts import front_of, refusal
from e2e.management import trail
from e2e.schemas import USER, revision
from e2e.transfers import (
    FIXTURE,
    GAP,
    TRANSFER,
    annotate,
    answers,
    fill,
    items_of,
    numbered_versions,
    result_of,
    run_at,
    started,
    version_item,
    write_export,
)

from tools.registry import PATIENCE_SECONDS, Server


def exported(api):
    reply = api.request("GET", "/tenet/v1/export")
    assert reply.status == 200, reply.text
    return items_of(reply.text)


def content(items):
    """Without what an import changes on purpose: the next IDs, and its own audit entry."""
    return [it for it in items if it["kind"] != "ids" and it.get("action") != "import"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """On SQLite, so that importing it into each store also moves it between stores."""
    with Server(tmp_path_factory.mktemp("original")) as server:
        with Api(server.url) as api:
            fill(api)
            annotate(api)
        yield server


@pytest.fixture
def backup(original, tmp_path):
    path = tmp_path / "my backüp.jsonl"
    printed(run_at(original, "export", path))
    return path


def test_everything_comes_back_and_survives_a_restart(original, backup, fresh_server):
    result = result_of(fresh_server, "import", backup)
    assert (result["versions"], result["added"], result["idGap"]) == (11, 11, GAP)
    for _ in range(2):
        with Api(original.url) as before, Api(fresh_server.url) as after:
            assert answers(after) == answers(before)
            assert content(exported(after)) == content(exported(before))
            for path in ("subjects/items?deleted=true", "subjects/loads", "audit?subject=items"):
                ours, theirs = (accepted(api.get(f"/tenet/v1/{path}")) for api in (before, after))
                assert theirs | {"next": 0} == ours | {"next": 0}
            assert after.lookup("account", USER, references=[reference("Addr", "zone")])["id"] == 2
            assert after.version("loads", 1) == Error(42205)
        fresh_server.restart()


def test_a_restore_through_a_follower_is_all_in_the_topic(original, backup, nodes):
    nodes.start(2)
    follower = next(node for node in nodes.all if node is not nodes.primary())
    result_of(follower, "import", backup)
    with Api(original.url) as before, Api(nodes.add().url) as newcomer:
        assert content(exported(newcomer)) == content(exported(before))
        assert result_of(follower, "import", backup)["added"] == 0
        assert newcomer.register(":.later:new", '"null"')["id"] == GAP + 1


def test_a_restore_leaves_a_gap_in_every_context(backup, fresh_server, fresh):
    output = "\n".join(printed(run_at(fresh_server, "import", backup)))
    assert f"10010; 10003 in .eu (a gap of {GAP})" in output
    ids = [fresh.register(name, '"null"')["id"] for name in ("new", ":.eu:new", ":.later:new")]
    assert ids == [9 + GAP + 1, 2 + GAP + 1, GAP + 1]


@pytest.mark.parametrize(("flags", "gap"), [([], GAP + 6000), (["--id-gap", "7"], 7)])
def test_an_older_backup_gets_a_wider_gap(fresh_server, fresh, tmp_path, flags, gap):
    an_hour_ago = int(time.time() - 3600) * 1000
    ids = {"kind": "ids", "context": "", "highest": 5}
    path = write_export(tmp_path / "e", [ids], time=an_hour_ago)
    assert result_of(fresh_server, "import", path, *flags)["idGap"] == gap
    assert fresh.register("new", '"null"')["id"] == 5 + gap + 1


def test_a_purged_id_keeps_its_meaning(backup, fresh_server, fresh):
    result_of(fresh_server, "import", backup, "--id-gap", "0")
    assert fresh.register("new", '"null"')["id"] == 10
    fresh.set_mode("gone", "IMPORT")
    assert fresh.try_register("gone", '"float"', id=9) == Error(42205)
    assert fresh.register("gone", '"double"', id=9)["id"] == 9


def test_the_gap_never_uses_up_a_context(fresh_server, fresh, tmp_path):
    ids = {"kind": "ids", "context": "", "highest": 2**31 - 11}
    result_of(fresh_server, "import", write_export(tmp_path / "e", [ids]))
    assert fresh.register("new", '"null"')["id"] == 2**31 - 5


def test_a_second_import_changes_nothing(backup, fresh_server, fresh):
    result_of(fresh_server, "import", backup)
    once = exported(fresh)
    assert result_of(fresh_server, "import", backup)["added"] == 0
    assert exported(fresh) == once


def test_an_import_undoes_a_permanent_deletion(fresh_server, fresh, tmp_path):
    stored = fresh.register("orders", revision(1))
    printed(run_at(fresh_server, "export", tmp_path / "e"))
    fresh.purge("orders")
    result_of(fresh_server, "import", tmp_path / "e")
    assert fresh.get(f"/schemas/ids/{stored['id']}")["schema"] == stored["schema"]
    actions = [entry["action"] for entry in trail(fresh, "subject=orders")]
    assert actions == ["register", "delete", "purge", "import"]


def test_what_a_second_import_brings_back_is_audited(backup, fresh_server, fresh):
    result_of(fresh_server, "import", backup)
    fresh.purge("account")
    last = trail(fresh)[-1]["sequence"]
    result_of(fresh_server, "import", backup)
    told = [(it["action"], it.get("subject")) for it in trail(fresh) if it["sequence"] > last]
    assert (told[0], told[-1]) == (("import", "account"), ("import", None))


def test_an_older_copy_of_the_store_gets_the_audit_entries_that_it_lacks(tmp_path):
    with Server(tmp_path / "data") as server, Api(server.url) as api:
        api.register("early", revision(1))
    shutil.copytree(tmp_path / "data", tmp_path / "copy")
    with Server(tmp_path / "data") as server, Api(server.url) as api:
        api.register("late", revision(2))
        printed(run_at(server, "export", tmp_path / "e"))
    with Server(tmp_path / "copy") as server, Api(server.url) as api:
        for _ in range(2):
            result_of(server, "import", tmp_path / "e")
        registered = [it["subject"] for it in trail(api) if it["action"] == "register"]
    assert registered == ["early", "late"]


def test_audit_entries_that_return_through_another_registry_are_not_repeated(
    fresh_server, fresh, tmp_path
):
    fresh.register("early", revision(1))
    printed(run_at(fresh_server, "export", tmp_path / "there"))
    with Server(tmp_path / "other") as other, Api(other.url) as api:
        api.register(":.own:first", revision(2))
        result_of(other, "import", tmp_path / "there")
        api.register("late", revision(3))
        printed(run_at(other, "export", tmp_path / "back"))
    for _ in range(2):
        result_of(fresh_server, "import", tmp_path / "back")
        registered = [it["subject"] for it in trail(fresh) if it["action"] == "register"]
        assert registered == ["early", ":.own:first", "late"]


def test_text_is_stored_as_it_is_even_if_it_does_not_parse(fresh_server, fresh, tmp_path):
    texts = ['{ "type" : "int" }\r\n', "not a schema \u2028\0"]
    guid = "00000000-0000-0000-0000-00000000000"
    items = [version_item("s", n, n, text, guid=f"{guid}{n}") for n, text in enumerate(texts, 1)]
    lost = [reference("Addr", "lost")]
    items.append(version_item("dangling", 1, 3, USER, references=lost, guid=f"{guid}3"))
    result_of(fresh_server, "import", write_export(tmp_path / "e", items))
    fresh_server.restart()
    with Api(fresh_server.url) as api:
        assert [api.get(f"/schemas/guids/{guid}{n}")["schema"] for n in (1, 2)] == texts
        assert api.get("/schemas/ids/3")["references"] == lost
        assert [it["id"] for it in exported(api) if it["kind"] == "version"] == [3, 1, 2]


def test_a_name_that_could_not_be_registered_is_still_restored(fresh_server, fresh, tmp_path):
    items = [
        version_item("a\tb", 1, 1, '"int"'),
        {"kind": "mode", "name": "a\tb", "value": "IMPORT"},
    ]
    result_of(fresh_server, "import", write_export(tmp_path / "e", items))
    assert fresh.get("/schemas/ids/1")["subject"] == "a\tb"
    assert items[1] in exported(fresh)


def test_the_first_format_is_still_read(fresh_server, fresh):
    result_of(fresh_server, "import", FIXTURE, "--without-users")
    expected = [it for it in items_of(FIXTURE.read_text()) if it["kind"] not in ("user", "rule")]
    assert content(exported(fresh)) == content(expected)
    assert fresh.versions("items") == [1, 3]
    assert fresh.get("/tenet/v1/subjects/items/versions/1")["name"] == "1.0.0"
    assert fresh.lookup("zone", fresh.version("zone", 1)["schema"])["id"] == 1


@pytest.mark.parametrize(
    ("prepare", "words"),
    [
        (lambda api: api.register("mine", '"long"'), "ID 1 stands for another schema"),
        (lambda api: (api.register("x", '"long"'), api.purge("x")), "ID 1 stands for another"),
        (lambda api: api.configure("items", compatibility="NONE"), "the config of 'items' is"),
        (
            lambda api: (api.set_mode("items", "IMPORT"), api.register("items", '"int"', id=77)),
            "version 1 of 'items' has ID 77",
        ),
        (
            lambda api: (api.set_mode("x", "IMPORT"), api.register("x", '"int"', id=9)),
            "ID 9 stands for another",
        ),
    ],
)
def test_other_content_stops_an_import_before_any_change(
    backup, fresh_server, fresh, prepare, words
):
    prepare(fresh)
    before = exported(fresh)
    refused(run_at(fresh_server, "import", backup), words, "Nothing was changed")
    assert exported(fresh) == before
    fresh.register("still-open", '"boolean"')


def test_the_targets_settings_can_be_kept(backup, fresh_server, fresh):
    fresh.configure("items", compatibility="NONE")
    result = result_of(fresh_server, "import", backup, "--keep-existing")
    assert (result["added"], len(result["kept"])) == (11, 1)
    assert fresh.get("/config/items")["compatibilityLevel"] == "NONE"


def test_any_cut_or_changed_byte_is_found_before_any_change(backup, fresh_server, fresh):
    seed = 1
    print("seed", seed)
    generator, whole, before = random.Random(seed), backup.read_bytes(), exported(fresh)
    lines = whole.splitlines(keepends=True)
    damaged = [b"", b"".join(lines[:-1]), b"".join(lines[:5] + lines[6:]), whole + whole]
    damaged.append(gzip.compress(whole))
    for _ in range(20):
        at = generator.randrange(len(whole) - 1)
        flipped = bytes([whole[at] ^ 1 << generator.randrange(8)])
        damaged += [whole[:at], whole[:at] + flipped + whole[at + 1 :]]
    for data in damaged:
        backup.write_bytes(data)
        refused(run_at(fresh_server, "import", backup), backup.name)
    assert (exported(fresh), fresh.get(TRANSFER)) == (before, {})


def test_a_later_format_is_refused_by_name(tmp_path):
    path = write_export(tmp_path / "e", [], format=2, release="9.0")
    refused(run("import", path, "--verify"), "format version 2", "release 9.0")


def test_a_file_saved_on_windows_and_a_pipe_both_work(original, backup, fresh_server):
    backup.write_bytes(b"\xef\xbb\xbf" + backup.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert "11; the file is whole" in "".join(printed(run("import", backup, "--verify")))
    lines = run_at(original, "export", "-").stdout.split("\n")
    assert "11 were added" in "".join(printed(run_at(fresh_server, "import", "-", lines=lines)))


def test_a_backup_is_private_and_replaces_only_a_backup(original, backup):
    backup.chmod(0o644)
    link = backup.with_name("latest")
    link.symlink_to(backup)
    assert result_of(original, "export", link)["versions"] == 11
    assert link.is_symlink()
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    other = backup.with_name("notes.txt")
    other.write_text("mine")
    refused(run_at(original, "export", other), "is not an export")
    refused(run_at(original, "export", backup.parent), "a folder")
    refused(run_at(original, "export", backup.parent / "absent" / "e"), "No such file")
    assert other.read_text() == "mine"


def test_a_failed_export_leaves_the_earlier_one(original, backup):
    earlier = backup.read_bytes()

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    refused(run_at(original, "export", backup, preexec_fn=small_files), "Cannot write")
    for behaviour, words in [
        (lambda path, query, forward: (200, forward()[1][:3000]), "cut short"),
        (lambda path, query, forward: (200, forward()[1].replace("zone", "zona")), "checksum"),
        (lambda *_: refusal(40301), "from the front"),
    ]:
        with front_of(original, behaviour) as front:
            refused(run_at(front, "export", backup), words)
    assert (backup.read_bytes(), os.listdir(backup.parent)) == (earlier, [backup.name])


def test_an_export_shows_one_instant_while_others_write(fresh_server, tmp_path):
    # Far more than the sockets' buffers hold, so most of it is written after the changes.
    items = numbered_versions(400, padding=60_000)
    result_of(fresh_server, "import", write_export(tmp_path / "e", items))
    fresh_server.restart()  # No text is in memory now.
    connection = HTTPConnection(urlsplit(fresh_server.url).netloc, timeout=PATIENCE_SECONDS)
    connection.request("GET", "/tenet/v1/export")
    reply = connection.getresponse()
    with Api(fresh_server.url) as api:
        for subject in ("s7", "s8", "s9"):
            api.purge(subject)
        api.register("z", '"int"')
        api.configure("z", compatibility="NONE")
    found = items_of(reply.read().decode())
    connection.close()
    versions = {it["id"]: it["schema"] for it in found if it["kind"] == "version"}
    assert versions == {it["id"]: it["schema"] for it in items}
    assert [it["action"] for it in found if it["kind"] == "audit"] == ["import"]
    assert not [it for it in found if it["kind"] in ("config", "purged")]


def test_backups_under_load_agree_with_their_audit_trail(fresh_server, tmp_path):
    done = threading.Event()

    def write(name):
        with Api(fresh_server.url) as api:
            for number in range(100_000):
                api.register(f"{name}{number}", revision(f"{name}{number}"))
                if number % 3 == 0:
                    api.purge(f"{name}{number}")
                if done.is_set():
                    return

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, name) for name in "ab"]
        try:
            backups = [items_of(run_at(fresh_server, "export", "-").stdout) for _ in range(8)]
        finally:
            done.set()
    assert [writer.result() for writer in writers] == [None, None]
    assert any(it["kind"] == "version" for it in backups[-1])
    for items in backups:
        last_actions = {it["subject"]: it["action"] for it in items if it["kind"] == "audit"}
        held = {it["subject"]: it["deleted"] for it in items if it["kind"] == "version"}
        assert held == {s: last == "delete" for s, last in last_actions.items() if last != "purge"}


@contextmanager
def half_imported(server, path):
    """Kills an import of `path` once its second batch is stored, before it hears of that."""
    stored, killed, batches = threading.Event(), threading.Event(), []

    def behaviour(route, query, forward):
        status, text = forward()
        if route.endswith("/items") and json.loads(text)["changes"]:
            batches.append(text)
        if len(batches) == 2:
            stored.set()
            killed.wait(PATIENCE_SECONDS)
        return status, text

    with front_of(server, behaviour) as front:
        with started(front, "import", path):
            assert stored.wait(PATIENCE_SECONDS)
        killed.set()
    server.kill()
    server.start()
    with Api(server.url) as api:
        yield api


@pytest.mark.parametrize(("versions", "entries"), [(200, 98), (10, 600)])
def test_a_killed_import_holds_off_writes_and_resumes(start_server, tmp_path, versions, entries):
    """It is killed among the versions, or among the audit entries."""
    server = start_server("--max-request-bytes", "8000")
    audit = [
        {"kind": "audit", "sequence": n + 1, "principal": "p", "action": "x"}
        for n in range(entries)
    ]
    path = write_export(tmp_path / "e", numbered_versions(versions) + audit)
    with half_imported(server, path) as api:
        assert 0 < len(api.dump()[1]) + len(trail(api)) < versions + entries
        for refused_write in (
            api.try_register("new", '"int"'),
            api.put("/config", {"compatibility": "NONE"}),
            api.delete(f"/subjects/{api.get('/subjects')[0]}"),
        ):
            assert refused_write == Error(42205)
            assert "import is unfinished" in refused_write.message
        refused(run_at(server, "export", tmp_path / "half"), "unfinished")
        refused(run_at(server, "import", write_export(tmp_path / "other", [])), "other data")

        result_of(server, "import", path)
        assert len(api.dump()[1]) == versions
        assert [entry["action"] for entry in trail(api)] == ["x"] * entries + ["import"]
        assert api.register("new", '"int"')["id"] == versions + 1


def test_a_killed_import_can_be_given_up_without_reissuing_ids(start_server, tmp_path):
    server = start_server("--max-request-bytes", "8000")
    ids = {"kind": "ids", "context": "", "highest": 200}
    path = write_export(tmp_path / "e", [ids, *numbered_versions(200)])
    with half_imported(server, path) as api:
        assert "given up" in run_at(server, "import", "--release").stderr
        assert api.register("new", '"int"')["id"] == 200 + GAP + 1


def test_a_schema_too_long_for_the_target_is_found_first(start_server, tmp_path):
    server = start_server("--max-request-bytes", "8000")
    items = [*numbered_versions(1), version_item("big", 1, 2, revision(1) | {"doc": "x" * 9000})]
    path = write_export(tmp_path / "e", items)
    refused(run_at(server, "import", path), "max-request-bytes", "Nothing was changed")


def test_users_are_not_imported_into_an_open_registry(fresh_server, fresh):
    refused(run_at(fresh_server, "import", FIXTURE), "--auth", "Nothing was changed")
    assert fresh.get("/subjects") == []


@pytest.mark.parametrize(
    "item",
    [
        7,
        {"kind": "secret", "name": "key", "value": "x"},
        {"kind": "transfer", "name": "open", "value": None},
        {"kind": "config", "name": "s", "value": {"compatibilityLevel": "SOME"}},
        {"kind": "context", "name": "s", "value": True},
        {"kind": "annotation", "name": "s", "value": {}},
        {"kind": "ids", "context": "s", "highest": 1},
        {"kind": "purged", "context": "", "id": 1},
        version_item("s", 0, 1, '"int"'),
        version_item("s", 1, -1, '"int"'),
        version_item("s", 1, 1, '"int"', guid="x"),
    ],
)
def test_a_malformed_item_fails_its_whole_batch(api, subject, item):
    accepted(api.put(TRANSFER, {"kind": "import", "source": "x", "run": "r"}))
    try:
        items = [version_item(subject, 1, 2**30, '"int"'), item]
        assert api.post(f"{TRANSFER}/items", {"run": "r", "items": items}).status == 422
    finally:
        api.delete(TRANSFER)
    assert api.versions(subject) == Error(40401)


def test_the_routes_are_as_documented(fresh):
    items = [{"kind": "ids", "context": "", "highest": 1}, version_item("s", 1, 1, '"int"')]
    clash = {"run": "r", "items": [version_item("t", 1, 1, '"long"')]}
    tour = [
        (422, f"PUT {TRANSFER}", {"kind": "import"}),
        (200, f"PUT {TRANSFER}", {"kind": "import", "source": "a", "run": "r"}),
        (40990, f"PUT {TRANSFER}", {"kind": "import", "source": "b", "run": "q"}),
        (200, f"GET {TRANSFER}"),
        (200, f"POST {TRANSFER}/items", {"run": "r", "items": items, "idGap": 5}),
        (200, f"POST {TRANSFER}/items", clash | {"dryRun": True}),
        (42205, f"POST {TRANSFER}/items", clash),
        (40990, f"POST {TRANSFER}/items", {"run": "q", "items": []}),
        (40990, "GET /tenet/v1/export"),
        (40990, f"DELETE {TRANSFER}?run=q"),
        (200, f"DELETE {TRANSFER}?run=r"),
        (200, "GET /tenet/v1/export"),
    ]
    take_tour(fresh, tour, ["Backup"])
