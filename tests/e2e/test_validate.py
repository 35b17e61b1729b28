"""`tenet validate`, which needs neither a broker nor a registry."""

import pytest
from e2e.api import compact, reference
from e2e.commands import printed, refused, run
from e2e.console import EXAMPLES
from e2e.schemas import ADDRESS, USER, field, record

ROUTE = record("Route", field("stops", {"type": "array", "items": ADDRESS}))
GOOD = {"stops": [{"city": "Oslo"}]}


@pytest.fixture
def route(tmp_path):
    (tmp_path / "route.avsc").write_text(compact(ROUTE), "utf-8-sig")
    return "validate", "--schema", tmp_path / "route.avsc"


def test_each_bad_line_is_named_with_its_path(route):
    lines = [GOOD, {"stops": [{"city": "a"}, {"city": 1}]}, "", "{“stops”:[]}", GOOD]
    result = run(*route, lines=lines)
    refused(result, "standard input, line 2", "stops[1].city", "line 4", "quotes", "2 of 4")
    assert result.stdout == ""
    refused(run(*route, "--max-errors", "1", lines=lines), "1 of 2", "--max-errors")


def test_bom_crlf_and_a_missing_last_line_end_change_nothing(route, tmp_path):
    (tmp_path / "data").write_bytes("\r\n".join([compact(GOOD)] * 3).encode("utf-8-sig"))
    assert printed(run(*route, tmp_path / "data")) == ["Valid records: 3"]


def test_unreadable_input_is_named(route, tmp_path):
    (tmp_path / "wide").write_text(compact(GOOD), "utf-16")
    refused(run(*route, tmp_path / "wide"), "wide, line 1", "UTF-8")
    refused(run(*route, tmp_path / "missing"), "missing", "No such file")
    refused(run(*route, tmp_path), "directory")
    refused(run(*route, "/dev/zero"), "line 1", "64 MiB")
    refused(run("validate", "--schema", "/dev/zero"), "limit")


@pytest.mark.parametrize(
    ("arguments", "good", "bad", "named"),
    [
        (
            ["--schema", "load.json"],
            {"load_id": "a"},
            {"load_id": "a", "pallets": "x"},
            "pallets",
        ),
        (["--schema", "tick.proto"], {"id": "a"}, {"idd": "a"}, "idd"),
    ],
)
def test_other_formats(arguments, good, bad, named):
    folder = EXAMPLES / "schemas"
    assert printed(run("validate", *arguments, lines=[good], cwd=folder)) == ["Valid records: 1"]
    refused(run("validate", *arguments, lines=[good, bad], cwd=folder), "line 2", named)


@pytest.mark.parametrize("name", ["code.jsonschema", "code.json", "code.txt"])
def test_json_schema_that_is_also_valid_avro_is_taken_for_what_it_is(name, tmp_path):
    (tmp_path / name).write_text('{"type":"string","maxLength":1}')
    arguments = ("validate", "--schema", tmp_path / name)
    refused(run(*arguments, lines=['"a"', '"abc"']), "line 2", "1 of 2")
    assert printed(run(*arguments, "--format", "avro", lines=['"abc"'])) == ["Valid records: 1"]


def test_file_that_is_no_schema_accepts_nothing(tmp_path):
    (tmp_path / "r.json").write_text(compact({"name": "R", "fields": [field("a", "int")]}))
    refused(run("validate", "--schema", tmp_path / "r.json", lines=[{"a": "x"}]), "--format json")


def test_references_are_found_beside_the_file(tmp_path):
    (tmp_path / "user.avsc").write_text(compact(USER))
    arguments = ("validate", "--schema", tmp_path / "user.avsc")
    refused(run(*arguments), "user.avsc", "No file was found for")
    (tmp_path / "address.avsc").write_text(compact(ADDRESS))
    refused(run(*arguments, lines=[{"a": {"city": "x"}}, {"a": {"city": 1}}]), "a.city", "1 of 2")


def test_record_over_several_lines_is_explained(route):
    refused(run(*route, lines=["{", '  "stops": []', "}"]), "on one line")


def test_kind_of_schema_is_guessed_in_any_case_of_letters(tmp_path):
    (tmp_path / "TICK.PROTO").write_text((EXAMPLES / "schemas" / "tick.proto").read_text())
    result = run("validate", "--schema", tmp_path / "TICK.PROTO", lines=[{"n": 1}])
    assert printed(result) == ["Valid records: 1"]


def test_control_codes_in_an_error_are_escaped(route):
    result = run(*route, lines=[GOOD | {"\x1b[2J": 1}])
    refused(result, "[2J")
    assert "\x1b" not in result.stderr


def test_references_come_from_the_registry(api, subject, tmp_path):
    api.register(subject, ADDRESS)
    (tmp_path / "user.avsc").write_text(compact(USER))
    references = ("--references", compact([reference("Addr", subject)]), "--url", api.url)
    result = run(
        "validate", "--schema", tmp_path / "user.avsc", *references, lines=[{"a": {"city": "x"}}]
    )
    assert printed(result) == ["Valid records: 1"]
