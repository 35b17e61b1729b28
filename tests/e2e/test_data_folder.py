"""The data folder: locking, and a disk that fails."""

import resource
import shutil
import subprocess

import pytest
from e2e.api import Api, Error
from e2e.commands import printed, refused, run
from e2e.confined import SYNCS, failing_syncs, traced
from e2e.schemas import field, record, revision

from tools.registry import Server, StartError, program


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


def test_text_damaged_on_disk_is_never_served(server):
    file = server.data / "tenet.db"
    server.stop()
    assert b'"f1' in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(b'"f1', b'"g1'))
    server.start()
    with Api(server.url) as api:
        assert api.get("/schemas/ids/1") == Error(50001)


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
        assert api.get("/health/ready")["writable"] is False
    assert (server.data / "ids-issued").read_text() == "1\n"
    server.restart()
    with Api(server.url) as api:
        assert api.register("b", revision(3))["id"] != api.register("a", revision(2))["id"]


def test_nothing_is_built_on_recovered_writes_that_cannot_be_synced(server):
    server.kill()
    server.wrapper = failing_syncs()
    server.start()
    with Api(server.url) as api:
        assert api.versions("a") == [1]
        assert api.try_register("a", revision(2)) == Error(50001)
    server.kill()
    server.wrapper = []
    server.start()
    with Api(server.url) as api:
        assert api.register("a", revision(3))["version"] == 2


def test_log_is_kept_while_its_copy_in_the_store_cannot_be_synced(server):
    file = server.data / "tenet.db"
    on_disk, only_the_store = file.read_bytes(), (f"--trace-path={file}", f"--trace={SYNCS}")
    with Api(server.url) as api:
        with traced(server, *only_the_store, f"--inject={SYNCS}:error=EIO") as lines:
            for number in range(13):  # Past the 32 MiB at which the log is copied.
                api.register(f"b{number}", record(f"R{number}", field("a", doc="x" * 3_000_000)))
        acknowledged = api.dump()
    assert "INJECTED" in "".join(lines)
    server.kill()
    file.write_bytes(on_disk)  # As after a power cut.
    server.start()
    with Api(server.url) as api:
        assert api.dump() == acknowledged


def test_count_of_ids_that_cannot_be_written_only_lags(server):
    mark = server.data / "ids-issued"
    with Api(server.url) as api:
        with traced(server, f"--trace-path={mark}", "--inject=write,writev:error=EIO"):
            assert api.register("a", revision(2))["id"] == 2
        assert mark.read_text() == "1\n"
        assert api.register("a", revision(3))["id"] == 3
    assert mark.read_text() == "3\n"


def test_new_folder_that_cannot_be_synced_is_not_used(tmp_path):
    with pytest.raises(StartError, match="Input/output error"):
        Server(tmp_path / "new", wrapper=failing_syncs()).start()


@pytest.mark.parametrize("failing", ["file", "folder"])
def test_export_that_cannot_be_synced_is_a_failure(server, tmp_path, failing):
    backup = tmp_path / "backups" / "registry.jsonl"
    backup.parent.mkdir()
    arguments = "export", backup, "--url", server.url
    printed(run(*arguments))
    earlier = backup.read_bytes()
    command = [*failing_syncs("1" if failing == "file" else "2"), program(), *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    refused(result, f"Cannot write {backup}: Input/output error")
    assert (result.stdout, list(backup.parent.iterdir())) == ("", [backup])
    assert (backup.read_bytes() == earlier) == (failing == "file")
    printed(run("import", backup, "--verify"))
