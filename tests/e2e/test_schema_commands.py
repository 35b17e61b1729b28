"""tenet schema, search, config, mode and audit."""

import json
import re
import signal
from contextlib import contextmanager

import pytest
from e2e.api import Api, reference
from e2e.commands import Tenet, columns, printed, read_until, refused, save
from e2e.schemas import GATE, GATE_2, GATE_BAD, STOP, TRIP, field, plus, proto, record, revision

from tools.registry import PATIENCE_SECONDS

SUBCOMMANDS = "add", "list", "show", "edit", "deprecate", "disable", "enable", "remove", "restore"
COMMANDS = "login", "logout", "search", "diff", "check", "plan", "apply", "config", "mode", "audit"


@pytest.mark.parametrize("command", [*COMMANDS, *(f"schema {name}" for name in SUBCOMMANDS)])
def test_help_has_an_example(command):
    assert f"tenet {command} " in Tenet().text(*command.split(), "--help").split("Examples:")[1]


def test_help_is_also_a_command():
    assert Tenet().text("help", "schema", "add") == Tenet().text("schema", "add", "--help")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("schema add", "FILE is required"),
        ("schema add --file a.avsc --subject s b.avsc", "b.avsc"),
        ("schema show", "SUBJECT is required"),
        ("schema show s --version 1.0.0", "--version-name"),
        ("schema show s --version 1 --version-name a", "not both"),
        ("schema edit s --comment c", "--version is required"),
        ("schema list --state gone", "deprecated"),
        ("config gates-value", "FULL_TRANSITIVE"),
        ("config --set normalise=true", "normalize"),
        ("config --set compatibilityPolicy=LAX", "LENIENT"),
        ("config FULL --reset", "--reset"),
        ("mode OFF", "READONLY"),
        ("audit --since yesterday", "7d"),
        ("audit --since 2025-02-30", "not a time"),
        ("audit --after -1", "--after"),
        ("diff a.avsc", "new one"),
        ("check a.avsc", "--subject is required"),
    ],
)
def test_wrong_usage_is_status_2(shared_server, line, words):
    refused(Tenet(shared_server.url)(*line.split()), words, status=2)


def test_adding_known_content_names_its_version(tenet, tmp_path):
    path = save(tmp_path, {"gate.avsc": GATE}) / "gate.avsc"
    assert tenet.json("schema", "add", path, "--version-name", "a")["created"]
    again = tenet("schema", "add", "GateScan", "--file", path, "--version-name", "b")
    assert "already version 1 of GateScan" in printed(again)[0]
    assert "tenet schema edit" in again.stderr
    tenet.text("schema", "edit", "GateScan", "--version", 1, "--new-name", "b", "--comment", "c")
    assert columns(tenet.table("schema", "show", "GateScan"), "name", "comment") == [("b", "c")]
    tenet.text("schema", "edit", "GateScan", "--version-name", "b", "--new-name", "")
    assert columns(tenet.table("schema", "show", "GateScan"), "name", "comment") == [("1", "c")]


def test_refused_addition_is_explained_and_can_be_forced(tenet, fresh, tmp_path):
    fresh.register("GateScan", GATE)
    path = save(tmp_path, {"gate.avsc": GATE_BAD}) / "gate.avsc"
    refused(tenet("schema", "add", path), "Example:", "Fix:", "corrected schema", '"default"')
    [problem] = tenet.json("schema", "add", path, status=1)["problems"]
    assert problem["path"] == "/fields/2"
    assert re.search(r"^  \+ .*lane", tenet.text("schema", "add", path, "--force"), re.MULTILINE)
    assert tenet.json("audit")[-1]["action"] == "force-register"


def test_schema_comes_from_standard_input(tenet):
    assert tenet.json("schema", "add", "--file", "-", lines=[GATE])["subject"] == "GateScan"
    lines = [proto("message Tick {}")]
    refused(tenet("schema", "add", "--file", "-", lines=lines), "--subject", status=2)
    assert tenet.json("schema", "add", "t", "--file", "-", lines=lines)["format"] == "PROTOBUF"
    assert "message Tick {" in tenet.text("schema", "show", "t", "--version", 1)
    refused(tenet("schema", "add", "t", "--file", "-"), "empty")


def test_reference_is_pinned_to_the_version_that_holds_the_local_file(tenet, fresh, tmp_path):
    save(tmp_path, {"stop.avsc": STOP, "trip.avsc": TRIP})
    refused(tenet("schema", "add", tmp_path / "trip.avsc"), "stop.avsc", "not registered")
    tenet.text("schema", "add", tmp_path / "stop.avsc")
    fresh.register("Stop", plus(STOP, field("city", default="")))
    tenet.text("schema", "add", tmp_path / "trip.avsc")
    assert fresh.version("Trip", 1)["references"] == [reference("fleet.Stop", "Stop", 1)]
    refused(tenet("schema", "remove", "Stop", "--yes"), "Version 1 of Trip refers to version 1")


def test_reference_with_no_local_file_is_given_or_kept(tenet, fresh, tmp_path):
    fresh.register("stops-value", STOP)
    path = save(tmp_path, {"trip.avsc": TRIP}) / "trip.avsc"
    refused(tenet("schema", "add", path), "trip.avsc", "No file was found for 'fleet.Stop'")
    tenet.text("schema", "add", path, "--reference", "fleet.Stop=stops-value:1")
    save(tmp_path, {"trip.avsc": plus(TRIP, field("note", default=""))})
    assert tenet.json("check", path, "--subject", "Trip")["compatible"]
    tenet.text("schema", "add", path)
    assert fresh.version("Trip", 2)["references"] == [reference("fleet.Stop", "stops-value")]


def test_shown_definition_registers_as_the_same_version(tenet, fresh, tmp_path):
    odd = record("R", field("x", "double", default=1.5, doc='a "b"\n\x1b\x9b é'), field("y", []))
    for name, schema, kind in ("a", odd, "AVRO"), ("j", {"properties": {}, "enum": []}, "JSON"):
        fresh.register(name, schema, schemaType=kind)
        text = tenet.text("schema", "show", name, "--version", "latest")
        assert json.loads(text) == schema
        save(tmp_path, {"shown": text})
        assert not tenet.json("schema", "add", tmp_path / "shown", "--subject", name)["created"]


def test_removal_needs_a_terminal_or_yes_and_can_be_undone(tenet, fresh):
    fresh.register("g", GATE)
    fresh.register("g", GATE_2)
    refused(tenet("schema", "remove", "g", lines=["y"]), "versions 1, 2 of g", "--yes")
    refused(tenet.answering("", "schema", "remove", "g"), "Not confirmed")
    assert tenet.json("schema", "remove", "g", "--yes") == {"versions": [1, 2]}
    assert columns(tenet.table("schema", "show", "g", "--deleted"), "state") == [("deleted",)] * 2
    assert tenet.text("schema", "restore", "g", "--version", 2) == "Restored version 2 of g."
    assert fresh.versions("g") == [2]


def test_removing_latest_takes_the_version_that_the_prompt_named(tenet, fresh):
    fresh.register("g", GATE)
    command = "schema", "remove", "g", "--version", "latest"
    printed(tenet.answering("y", *command, meanwhile=lambda: fresh.register("g", GATE_2)))
    assert fresh.versions("g") == [2]


def test_list_and_search_filter(tenet, fresh):
    fresh.register("gates", GATE)
    fresh.register(":.eu:notes", record("Note", field("text", doc="About a BADGE")))
    fresh.register("ticks", proto("message Tick { int32 n = 1; }"), schemaType="PROTOBUF")
    tenet.text("schema", "deprecate", "ticks")

    def found(*arguments):
        return [row["subject"] for row in tenet.json(*arguments)]

    assert found("schema", "list") == [":.eu:notes", "gates", "ticks"]
    assert found("schema", "list", "--limit", 2) == [":.eu:notes", "gates"]
    assert found("schema", "list", "--context", ".eu") == [":.eu:notes"]
    assert found("schema", "list", "--format", "protobuf") == ["ticks"]
    assert found("schema", "list", "--state", "deprecated") == ["ticks"]
    assert found("search", "nothing") == []
    assert columns(tenet.table("search", "badge"), "subject", "match") == [
        (":.eu:notes", "doc: About a BADGE"),
        ("gates", "field: badge"),
    ]


def test_long_lists_are_read_to_their_end(tenet, fresh):
    many = [{"subject": f"s{n:05}", "schema": '"int"'} for n in range(10_050)]
    assert fresh.post("/tenet/v1/apply", {"subjects": many})["changed"] == len(many)
    assert [row["subject"] for row in tenet.table("schema", "list")] == [s["subject"] for s in many]
    assert [it["sequence"] for it in tenet.json("audit")] == list(range(1, len(many) + 1))
    assert [it["sequence"] for it in tenet.json("audit", "--last", 1500)] == list(
        range(8551, 10051)
    )


def test_text_of_other_users_cannot_steer_the_terminal(tenet, fresh):
    sly = "a\x1b]0;title\x07\x9b2J\u202e\r\nforged"
    fresh.register("s\u202e", record("R", field("f", doc=sly)))
    path = "/tenet/v1/subjects/s%E2%80%AE/versions/1"
    comment = "a\u202e\nforged"
    assert fresh.put(path, {"comment": comment})["comment"] == comment
    for command in (
        ("schema", "list"),
        ("schema", "show", "s\u202e"),
        ("schema", "show", "s\u202e", "--version", 1),
        ("search", "title"),
        ("audit",),
    ):
        for style in "table", "json":
            text = tenet.text(*command, "--output", style)
            assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|\nforged", text), command
    assert tenet.json("schema", "show", "s\u202e")["versions"][0]["comment"] == comment


def test_wide_characters_keep_columns_aligned(tenet, fresh):
    for name in "注文注文注文", "ééééééééééé":
        fresh.register(name, '"int"')
    _, narrow, wide = printed(tenet("schema", "list"))
    assert (narrow.index("AVRO"), wide.index("AVRO")) == (14, 8)


def test_config_is_shown_set_and_reset(tenet, fresh):
    assert tenet.table("config") == [{"setting": "compatibilityLevel", "value": "BACKWARD"}]
    assert tenet.json("config", "full", "--context", "eu") == {"compatibilityLevel": "FULL"}
    scope = "--context", ".eu", "--subject", "a/b"
    changed = tenet.json("config", "NONE", *scope, "--set", "normalize=true")
    assert changed == fresh.get("/config/:.eu:a%2Fb")
    assert changed == {"compatibilityLevel": "NONE", "normalize": True}
    inherited = tenet.json("config", *scope, "--unset", "compatibility")
    assert inherited == {"compatibilityLevel": "FULL", "normalize": True}
    for _ in range(2):
        assert tenet.json("config", *scope, "--reset") == {"compatibilityLevel": "FULL"}
    assert fresh.get("/config") == {"compatibilityLevel": "BACKWARD"}


def test_mode_is_shown_set_and_reset(tenet, tmp_path):
    path = save(tmp_path, {"gate.avsc": GATE}) / "gate.avsc"
    assert tenet.json("mode", "readonly") == {"mode": "READONLY"}
    refused(tenet("schema", "add", path), "read-only")
    assert tenet.json("mode", "READWRITE", "--subject", "GateScan") == {"mode": "READWRITE"}
    tenet.text("schema", "add", path)
    assert tenet.json("mode", "--subject", "GateScan", "--reset") == {"mode": "READONLY"}


def test_import_mode_asks_before_it_erases_removed_subjects(tenet, fresh):
    fresh.register("gates", GATE)
    fresh.remove("gates")
    assert tenet.json("mode", "IMPORT", "--subject", "gate") == {"mode": "IMPORT"}
    refused(tenet("mode", "IMPORT"), "erases", "'gates'")
    refused(tenet("mode", "IMPORT", "--context", "__GLOBAL"), "erases", "'gates'")
    assert fresh.versions("gates", "?deleted=true") == [1]
    assert tenet.json("mode", "IMPORT", "--yes") == {"mode": "IMPORT"}


def test_import_mode_asks_however_its_scope_is_spelled(tenet, fresh):
    for subject, spelling in [("gates", ":.:gates"), (":.eu:gates", ":.eu")]:
        fresh.register(subject, GATE)
        fresh.remove(subject)
        refused(tenet("mode", "IMPORT", "--subject", spelling), "erases", f"'{subject}'")
        assert fresh.versions(subject, "?deleted=true") == [1]
    assert tenet("config", "NONE", "--context", "eu:west").returncode == 2


def test_audit_is_narrowed(tenet, fresh):
    assert tenet.json("audit") == []
    for number, name in enumerate("abab"):
        fresh.register(name, revision(number))

    def sequences(*flags):
        return [entry["sequence"] for entry in tenet.json("audit", *flags)]

    assert sequences("--subject", "a") == [1, 3]
    assert sequences("--after", 3) == [4]
    assert sequences("--last", 1, "--subject", "a") == [3]
    assert sequences("--last", 9) == sequences("--since", "1h") == [1, 2, 3, 4]
    assert sequences("--since", "2001-02-03T04:05:06Z") == [1, 2, 3, 4]
    assert sequences("--since", "2999-01-01T00:00:00+01:00") == []


@contextmanager
def feed(tenet, position):
    with tenet.running("audit", "--follow", "--output", "json", "--position-file", position) as it:
        yield it, lambda: json.loads(read_until(it.stdout.fileno(), "\n"))["subject"]


def test_feed_outlives_a_restart_and_resumes_where_it_stopped(tenet, fresh_server, tmp_path):
    def register(name):
        with Api(fresh_server.url) as api:
            api.register(name, GATE)

    register("before")
    with feed(tenet, tmp_path / "position") as (process, next_subject):
        assert next_subject() == "before"
        fresh_server.listen = fresh_server.url.removeprefix("http://")
        fresh_server.stop()
        read_until(process.stderr.fileno(), "still trying")
        fresh_server.start()
        register("during")
        assert next_subject() == "during"
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 0
    register("after")
    with feed(tenet, tmp_path / "position") as (process, next_subject):
        assert next_subject() == "after"
        process.stdout.close()
        assert process.wait(PATIENCE_SECONDS) == 0


def test_a_feed_does_not_start_beyond_the_end_of_the_trail(tenet, fresh, tmp_path):
    fresh.register("gates", GATE)
    position = tmp_path / "position"
    position.write_text("1\n")
    assert tenet.json("audit", "--subject", "other", "--position-file", position) == []
    position.write_text("2\n")
    result = tenet("audit", "--position-file", position)
    assert result.returncode == 1
    assert "ends before entry 2" in result.stderr


def test_what_is_removed_is_said_to_be_and_latest_restores_it(tenet, fresh):
    def complaint(*arguments):
        return tenet(*arguments).stderr

    tenet.text("config", "NONE")
    for schema in ('"int"', '"string"'):
        fresh.register("s", schema)
    assert "--force overrides" in complaint("mode", "IMPORT")
    assert "Subject 's' has no version 9" in complaint("schema", "show", "s", "--version", 9)
    fresh.remove("s", 2)
    assert tenet.json("schema", "restore", "s", "--version", "latest") == {"versions": [2]}
    fresh.remove("s")
    assert "Subject 's' is removed" in complaint("schema", "show", "s")
    assert "Subject 's' is removed" in complaint("schema", "show", "s", "--version", "latest")
    assert "--permanent erases it" in complaint("schema", "remove", "s", "--yes")
    assert "not found" in complaint("schema", "show", "other")
