"""compose.yaml and the Dockerfile, with local processes in place of containers.

Only what a container would isolate is replaced: addresses and folders.
"""

import json
import re
import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import yaml
from e2e.api import Api, Error
from e2e.schemas import GATE, GATE_2
from package.artifacts import ROOT

from tools.cluster import Nodes
from tools.kafka import HOST, Broker, free_ports
from tools.registry import Server

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
NODES = {name: service for name, service in SERVICES.items() if "build" in service}
DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
SECRETS = ("TENET_CLUSTER_KEY", "TENET_ADMIN_PASSWORD")


def instructions(name):
    return re.findall(rf"(?m)^{name} (.*)", DOCKERFILE)


def replaced(text, replacements):
    return re.sub("|".join(map(re.escape, replacements)), lambda it: replacements[it[0]], text)


def local_address():
    return f"{HOST}:{free_ports(1)[0]}"


def broker_of(service, folder, places):
    broker = Broker(folder, int(places["kafka:9092"].partition(":")[2]))
    places = places | {service["volumes"][0].partition(":")[2]: str(folder / "data")}
    broker.settings = {
        name.removeprefix("KAFKA_").lower().replace("_", "."): replaced(value, places)
        for name, value in service["environment"].items()
    }
    return broker


def node_of(name, folder, places):
    places = places | {
        "0.0.0.0:8081": places[f"{name}:8081"],
        NODES[name]["volumes"][0].partition(":")[2]: str(folder),
    }
    settings = dict(line.split("=") for line in instructions("ENV")) | NODES[name]["environment"]
    command, *flags = json.loads(instructions("CMD")[0])
    assert command == "serve"
    env = {key: replaced(value, places) for key, value in settings.items()}
    assert env["TENET_DATA"] == str(folder)
    return Server(folder, flags, env, listen=None)


def is_healthy(address):
    check = instructions("HEALTHCHECK")[0].partition("CMD")[2].replace("127.0.0.1:8081", address)
    return subprocess.run(check, shell=True, capture_output=True).returncode == 0


def test_ports_are_on_loopback_and_secrets_must_be_given():
    assert "ports" not in SERVICES["kafka"]
    for node in NODES.values():
        assert [port.partition(":")[0] for port in node["ports"]] == ["127.0.0.1"]
        for name in SECRETS:
            assert node["environment"][name].startswith(f"${{{name}:?")


def test_the_image_is_given_all_that_the_build_reads():
    given = set(re.findall(r"(?m)^!(.+)", (ROOT / ".dockerignore").read_text()))
    plan = (ROOT / "build-conda/build.ninja").read_text()
    read = set(re.findall(rf"{re.escape(str(ROOT))}/([\w.-]+)", plan))
    assert {"src"} < read - {".conda", "build-conda"} <= given


def test_three_nodes_share_a_registry_that_needs_sign_in(tarball, use, tmp_path):
    use(tarball)
    addresses = ["kafka:9092", "localhost:9093", *(f"{name}:8081" for name in NODES)]
    places = {address: local_address() for address in addresses}
    places |= {NODES["tenet-1"]["environment"][name]: secrets.token_hex(32) for name in SECRETS}
    with ExitStack() as stack:
        broker = stack.enter_context(broker_of(SERVICES["kafka"], tmp_path / "kafka", places))
        cluster = Nodes(tmp_path, broker.address)
        cluster.all = [node_of(name, tmp_path / name, places) for name in NODES]
        # Compose starts them at once, so they race to make the topics and the CA.
        with ThreadPoolExecutor() as pool:
            list(pool.map(stack.enter_context, cluster.all))
        cluster.settle()

        primary = cluster.primary()
        first, second = (node for node in cluster.all if node is not primary)
        with Api(first.url, ca=primary.ca) as stranger:
            assert stranger.get("/subjects") == Error(40101)
        with Api(first.admin_url, ca=primary.ca) as api:
            assert api.register("gates-value", GATE)["id"] == 1
        assert all(is_healthy(node.env["TENET_LISTEN"]) for node in cluster.all)

        primary.stop()
        assert not is_healthy(primary.env["TENET_LISTEN"])
        with Api(second.admin_url, ca=primary.ca) as api:
            assert api.register("gates-value", GATE_2)["id"] == 2


def test_the_health_check_also_passes_without_tls(tarball, use, tmp_path):
    use(tarball)
    with Server(tmp_path) as server:
        assert is_healthy(server.url.removeprefix("http://"))
