"""Other projects' schemas come through migrate, and through export and import, unchanged."""

import pytest
from conformance.cases import real_schema_fault, register_real_schemas
from e2e.api import Api
from e2e.commands import printed
from e2e.fronts import front_of, like_confluent
from e2e.transfers import answers, result_of, run_at

from tools.registry import Server

COUNT = 151


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("source")) as server:
        with Api(server.url) as api:
            server.registered = dict(register_real_schemas(api))
        yield server


def assert_unchanged(source, target):
    target.restart()
    with Api(source.url) as before, Api(target.url) as after:
        assert answers(after) == answers(before)
        faults = {name: real_schema_fault(after, *it) for name, it in source.registered.items()}
    assert faults == dict.fromkeys(source.registered)
    assert len(faults) == COUNT


def test_real_schemas_through_export_and_import(source, fresh_server, tmp_path):
    printed(run_at(source, "export", tmp_path / "backup"))
    assert result_of(fresh_server, "import", tmp_path / "backup")["added"] == COUNT
    assert_unchanged(source, fresh_server)


def test_real_schemas_through_migrate(source, fresh_server):
    with front_of(source, like_confluent(cap=40)) as front:
        result = result_of(fresh_server, "migrate", "--from", front.url)
    assert (result["added"], result["reformatted"], result["differences"]) == (COUNT, 0, [])
    assert_unchanged(source, fresh_server)
