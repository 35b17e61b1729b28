"""What both packages must do and hold."""

import re
from urllib.parse import urljoin

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from e2e.api import Api, Error, compact
from e2e.commands import Tenet
from e2e.schemas import GATE, GATE_2, GATE_BAD
from package.artifacts import ROOT

from tools.registry import Server

GATES = SerializationContext("gates", MessageField.VALUE)
SCAN = {"gate": "north", "badge": "b7"}


@pytest.fixture(params=["deb", "tarball"])
def prefix(request, use):
    folder = request.getfixturevalue(request.param)
    prefix = folder / "usr" if request.param == "deb" else folder
    use(prefix)
    return prefix


def test_a_schema_evolves_and_outlives_a_restart(prefix, tmp_path):
    with Server(tmp_path) as server:
        with SchemaRegistryClient({"url": server.url}) as client:
            payload = AvroSerializer(client, compact(GATE))(SCAN, GATES)
        with Api(server.url) as api:
            assert api.try_register("gates-value", GATE_BAD) == Error(40901)
            assert api.register("gates-value", GATE_2)["id"] == 2

        server.restart()
        with SchemaRegistryClient({"url": server.url}) as client:
            assert client.get_versions("gates-value") == [1, 2]
            read = AvroDeserializer(client, compact(GATE_2))(payload, GATES)
        assert read == SCAN | {"lane": "main"}
        assert "gates-value" in Tenet(server.url).text("schema", "list")


def test_the_web_ui_is_served(prefix, tmp_path):
    with Server(tmp_path) as server, server.client() as client:
        page = client.request("GET", "/ui/").text
        (script,) = re.findall(r'<script[^>]* src="([^"]+)"', page)
        reply = client.request("GET", urljoin("/ui/", script))
        assert (reply.status, reply.headers.get_content_type()) == (200, "text/javascript")


def test_the_manual_and_the_licences_are_included(prefix):
    shipped = prefix / "share/doc/tenet"
    for source in [ROOT / "README.md", ROOT / "LICENSE", *ROOT.glob("docs/*")]:
        assert (shipped / source.relative_to(ROOT)).read_bytes() == source.read_bytes()
    for part in ["cli11", "preact", "@codemirror/view", "@fontsource-variable/inter"]:
        assert list((shipped / "licenses" / part).iterdir())


def test_every_user_can_read_the_files_and_only_their_owner_can_change_them(prefix):
    modes = {path.stat().st_mode & 0o7777 for path in prefix.rglob("*")}
    assert modes == {0o644, 0o755}
