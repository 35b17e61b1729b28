"""The data folder: locking, refusing what is not ours, and a disk that fails."""

import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from e2e.api import Api, Error
from e2e.schemas import field, record, revision

from tools.registry import Server, StartError


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as running:
        with Api(running.url) as api:
            api.register("a", revision(1))
        yield running


def refusal(folder):
    with pytest.raises(StartError) as raised, Server(folder):
        pass
    assert raised.value.status == 1
    return raised.value.log


def run_sql(file, script):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(script)


def write_newer_format(file):
    run_sql(file, "PRAGMA user_version = 9999")


def write_foreign_database(file):
    file.unlink()
    run_sql(file, "CREATE TABLE recipes (name); INSERT INTO recipes VALUES ('soup')")


def write_foreign_database_with_our_version(file):
    write_foreign_database(file)
    run_sql(file, "PRAGMA user_version = 1")


def write_text(file):
    file.write_text("These are notes, not a database.\n" * 200)


def cut_in_half(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def overwrite_all_but_the_first_page(file):
    file.write_bytes(file.read_bytes()[:4096].ljust(file.stat().st_size, b"\xa5"))


@pytest.mark.parametrize(
    "spoil",
    [
        write_newer_format,
        write_foreign_database,
        write_foreign_database_with_our_version,
        write_text,
        cut_in_half,
        overwrite_all_but_the_first_page,
    ],
)
def test_unusable_store_is_refused_and_left_untouched(server, spoil):
    file = server.data / "tenet.db"
    server.stop()
    spoil(file)
    before = file.read_bytes()
    assert str(file) in refusal(server.data)
    assert file.read_bytes() == before


def test_text_damaged_on_disk_is_never_served(server):
    file = server.data / "tenet.db"
    server.stop()
    assert b'"f1' in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b'"f1', b'"g1'))
    server.start()
    with Api(server.url) as api:
        assert api.get("/schemas/ids/1") == Error(50001)


def test_store_that_has_lost_ids_is_refused(server):
    server.kill()
    log = server.data / "tenet.db-wal"
    damaged = bytearray(log.read_bytes())
    damaged[100] ^= 1
    log.write_bytes(damaged)
    assert "1 were issued" in refusal(server.data)
    assert log.read_bytes() == damaged


def test_log_without_its_store_is_refused(server):
    server.kill()
    (server.data / "tenet.db").unlink()
    before = (server.data / "tenet.db-wal").read_bytes()
    assert "-wal" in refusal(server.data)
    assert (server.data / "tenet.db-wal").read_bytes() == before


def test_writes_recovered_after_a_crash_are_in_the_store_before_it_serves(server):
    server.kill()
    assert b'"f1' not in (server.data / "tenet.db").read_bytes()
    server.start()
    assert b'"f1' in (server.data / "tenet.db").read_bytes()


def test_second_process_on_a_folder_is_refused(server):
    assert str(server.data) in refusal(server.data)
    with Api(server.url) as api:
        assert api.register("a", revision(2))["id"] == 2


def test_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "notes").write_text("keep")
    assert "notes" in refusal(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "keep"


def test_store_file_alone_is_a_backup_after_a_clean_stop(server, tmp_path):
    server.stop()
    copy = tmp_path / "the copy ü?#"
    copy.mkdir()
    shutil.copy(server.data / "tenet.db", copy)
    with Server(copy) as restored, Api(restored.url) as api:
        assert api.versions("a") == [1]


def test_full_disk_fails_writes_until_space_returns(server):
    bulky = record("Bulky", field("a", doc="x" * 2_000_000))
    usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    with Api(server.url) as api:
        before = api.dump()
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1_000_000, usual[1]))
        for _ in range(3):
            assert api.try_register("b", bulky) == Error(50001)
            assert api.dump() == before
            assert api.register("a", revision(1))["id"] == 1
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
        assert api.register("b", bulky)["version"] == 1
        after = api.dump()
    server.kill()
    server.start()
    with Api(server.url) as api:
        assert api.dump() == after


@contextmanager
def traced(server, *options):
    """Attaches strace to the server. The list it yields holds the trace after the block."""
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    command, lines = ["strace", "-f", "-p", str(server.pid), *options], []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as tracer:
        try:
            if " attached" not in (greeting := tracer.stderr.readline()):
                pytest.skip(f"strace may not attach here: {greeting}")
            yield lines
        finally:
            tracer.terminate()
            lines.extend(tracer.stderr)


def test_reply_is_sent_only_after_the_sync(server):
    calls = "--trace=fsync,fdatasync,write,writev,sendto,sendmsg"
    # A slow sync gives a premature reply time to overtake it.
    slow_sync = "--inject=fsync,fdatasync:delay_enter=50ms"
    with traced(server, calls, slow_sync) as lines, Api(server.url) as api:
        for number in (2, 3, 4):
            api.register("a", revision(number))
    events = "".join(
        "reply " if "HTTP/1.1 200" in line else "sync " if "sync" in line and "= 0" in line else ""
        for line in lines
    )
    assert events.count("sync reply") == events.count("reply") == 3, "".join(lines)


def test_failed_sync_is_not_acknowledged_and_stops_writes_until_a_restart(server):
    with Api(server.url) as api:
        with traced(server, "--trace=fsync,fdatasync", "--inject=fsync,fdatasync:error=EIO"):
            assert api.try_register("a", revision(2)) == Error(50001)
        # The write may yet be on disk, so its ID must not go to another schema.
        assert api.try_register("b", revision(3)) == Error(50001)
        assert api.versions("a") == [1]
    server.restart()
    with Api(server.url) as api:
        assert api.register("b", revision(3))["id"] != api.register("a", revision(2))["id"]
