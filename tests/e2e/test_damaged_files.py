"""A store or checkpoint that cannot be trusted is refused by name, and left as it was found."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from e2e.api import Api, Error
from e2e.fixtures import CLUSTERS, STORES, answers_of, ask_again, copy_of, node_without_kafka
from e2e.schemas import revision

from tools.registry import Server, StartError

WAL_HEADER_BYTES = 32


def contents(folder):
    """Without SQLite's index of the log, which holds no data, nor a log that is empty."""
    files = {it.name: it.read_bytes() for it in folder.iterdir() if it.name != "tenet.db-shm"}
    return {name: data for name, data in files.items() if data or name != "tenet.db-wal"}


def started_or_refused(server):
    """Returns the refusal, or None if the server now runs."""
    before = contents(server.data)
    try:
        server.start()
    except StartError as error:
        status, message = error.status, error.log.splitlines()[-1]
    else:
        return None
    assert status == 1, server.log
    assert str(server.data / "tenet.db") in message
    assert contents(server.data) == before
    return message


def refusal(server):
    if (message := started_or_refused(server)) is None:
        server.stop()
        pytest.fail("The server started")
    return message


def sql(script):
    def run(file):
        with closing(sqlite3.connect(file)) as database:
            database.executescript(script)

    return run


def foreign(script):
    def replace(file):
        file.unlink()
        sql(f"CREATE TABLE recipes (name); INSERT INTO recipes VALUES ('soup'); {script}")(file)

    return replace


def rewritten(change):
    return lambda file: file.write_bytes(change(file.read_bytes()))


def page_bytes(data):
    return int.from_bytes(data[16:18], "big")


DAMAGE = {
    "newer": (sql("PRAGMA user_version = 9999"), "format version 9999"),
    "foreign": (foreign(""), "not a Tenet store"),
    "foreign with our version": (foreign("PRAGMA user_version = 1"), "not a Tenet store"),
    "text": (rewritten(lambda _: b"These are notes.\n" * 200), "not a Tenet store"),
    "noise": (rewritten(lambda it: random.Random(1).randbytes(len(it))), "is not a"),
    "zeros": (rewritten(lambda it: bytes(len(it))), "is not a"),
    "one byte left": (rewritten(lambda it: it[:1]), "cut short"),
    "last byte gone": (rewritten(lambda it: it[:-1]), "cut short"),
    "last page gone": (rewritten(lambda it: it[: -page_bytes(it)]), "malformed"),
    "only the first page whole": (
        rewritten(lambda it: it[: page_bytes(it)].ljust(len(it), b"\xa5")),
        "malformed",
    ),
    "table gone": (sql("DROP TABLE versions"), "versions"),
    "schema gone": (sql("DELETE FROM schemas WHERE id = 1"), "unknown ID 1"),
}


@pytest.fixture(params=["store", "checkpoint"])
def stopped(request, tmp_path, dead_address):
    """A server that is not yet started on a copy of the newest fixture."""
    if request.param == "store":
        return Server(copy_of(STORES[-1], tmp_path / "data"))
    return node_without_kafka(CLUSTERS[-1], tmp_path / "data", dead_address)


@pytest.fixture
def crashed(tmp_path):
    """Its three schemas are only in the log."""
    with Server(tmp_path / "data") as server:
        server.restart()
        with Api(server.url) as api:
            for number in range(3):
                api.register("a", revision(number))
        server.kill()
        yield server


@pytest.mark.parametrize("name", DAMAGE)
def test_unusable_file_is_refused(stopped, name):
    spoil, words = DAMAGE[name]
    spoil(stopped.data / "tenet.db")
    assert words in refusal(stopped)


def test_damaged_bookmark_is_refused(tmp_path, dead_address):
    node = node_without_kafka(CLUSTERS[-1], tmp_path / "data", dead_address)
    sql("UPDATE about SET value = '{\"posi' WHERE name = 'bookmark'")(node.data / "tenet.db")
    assert "bookmark" in refusal(node)


def test_no_overwritten_page_changes_an_answer(tmp_path):
    """Texts and the audit trail are not read at the start, so their damage shows only on use."""
    whole, answers = (STORES[-1] / "tenet.db").read_bytes(), answers_of(STORES[-1])
    size, noise, outcomes = page_bytes(whole), random.Random(1), set()
    for start in range(0, len(whole), size):
        server = Server(copy_of(STORES[-1], tmp_path / str(start)))
        page = noise.choice([bytes, noise.randbytes])(size)
        (server.data / "tenet.db").write_bytes(whole[:start] + page + whole[start + size :])
        if started_or_refused(server):
            outcomes.add("refused")
            continue
        try:
            for path, answer in ask_again(server, answers).items():
                assert answer in (answers[path], Error(50001)), (start, path)
                outcomes.add("failed" if answer == Error(50001) else "answered")
        finally:
            assert server.stop() == 0
    assert outcomes == {"refused", "failed", "answered"}


def flipped(at):
    return rewritten(lambda it: it[:at] + bytes([it[at] ^ 1]) + it[at:][1:])


LOG_DAMAGE = {
    "header": flipped(WAL_HEADER_BYTES // 2),
    "first frame": flipped(100),
    "last frame": flipped(-1),
    "cut in half": rewritten(lambda it: it[: len(it) // 2]),
    "noise": rewritten(lambda it: random.Random(1).randbytes(len(it))),
    "emptied": rewritten(lambda _: b""),
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.parametrize("name", LOG_DAMAGE)
def test_log_that_has_lost_ids_is_refused(crashed, name):
    LOG_DAMAGE[name](crashed.data / "tenet.db-wal")
    assert "but 3 were issued" in refusal(crashed)


def test_half_written_end_of_the_log_is_no_damage(crashed):
    rewritten(lambda it: it + it[WAL_HEADER_BYTES:3000])(crashed.data / "tenet.db-wal")
    crashed.start()
    with Api(crashed.url) as api:
        assert api.versions("a") == [1, 2, 3]


@pytest.mark.parametrize("lose", [LOG_DAMAGE["emptied"], LOG_DAMAGE["deleted"]])
@pytest.mark.parametrize("witness", ["ids-issued", "tenet.db-wal"])
def test_lost_store_is_not_begun_anew(crashed, lose, witness):
    for name in {"ids-issued", "tenet.db-wal"} - {witness}:
        (crashed.data / name).unlink()
    lose(crashed.data / "tenet.db")
    message = refusal(crashed)
    assert "missing or empty" in message
    assert witness.removeprefix("tenet.db") in message


def test_older_copy_is_refused_until_the_count_of_ids_is_deleted(crashed, tmp_path):
    shutil.copy(crashed.data / "tenet.db", tmp_path / "older")
    crashed.start()
    crashed.stop()
    shutil.copy(tmp_path / "older", crashed.data / "tenet.db")
    assert f"delete {crashed.data / 'ids-issued'}" in refusal(crashed)
    (crashed.data / "ids-issued").unlink()
    crashed.start()
    with Api(crashed.url) as api:
        assert api.get("/subjects") == []
