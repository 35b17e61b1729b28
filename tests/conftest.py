"""Fixtures that run the real program. Tests that use them run once for each kind of store."""

import os
import resource
import socket
import uuid
from contextlib import ExitStack

import pytest
from e2e.api import Api
from e2e.commands import Tenet
from e2e.console import SASL_PASSWORD, SASL_USER, Cluster
from e2e.crowds import server_and_clients
from e2e.gated_kafka import GatedBroker
from e2e.schemas_topic import CLUSTER_KEY, QUICK_BROKER, QUICK_ELECTION, Topic

from tools.cluster import Nodes, kafka_node, new_topic_name
from tools.kafka import HOST, Broker, free_ports
from tools.registry import Server


def sqlite_server(_, folder, flags, env):
    return Server(folder / "data", flags, env)


def kafka_server(request, folder, flags, env):
    address = request.getfixturevalue("broker").address
    variables = {"TENET_CLUSTER_KEY": CLUSTER_KEY} | (env or {})
    flags = [*QUICK_ELECTION, *flags]
    return kafka_node(folder / "data", address, new_topic_name(), flags, variables)


# Each entry builds a Server, not yet started, on an empty store of its kind.
STORES = {"sqlite": sqlite_server, "kafka": kafka_server}


@pytest.fixture(scope="session", autouse=True)
def no_saved_login(tmp_path_factory):
    """Keeps commands from what `tenet login` saved for the person who runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


def fail_on_reports(folder):
    reports = [(path, path.read_text(errors="replace")) for path in folder.iterdir()]
    for path, _ in reports:
        path.unlink()
    if reports:
        pytest.fail("\n".join(text for _, text in reports), pytrace=False)


@pytest.fixture(scope="session", autouse=True)
def sanitizer_reports(tmp_path_factory):
    """Where a sanitized program writes its findings, so that a test which expects the program to
    fail, or kills it, cannot hide one."""
    folder = tmp_path_factory.mktemp("sanitizer")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
            patch.setenv(name, f"log_path={folder}/report {os.environ.get(name, '')}")
        yield folder
    fail_on_reports(folder)


@pytest.fixture(autouse=True)
def no_sanitizer_report(sanitizer_reports):
    yield
    fail_on_reports(sanitizer_reports)


@pytest.fixture(scope="session", params=os.environ.get("TENET_STORES", ",".join(STORES)).split(","))
def store(request):
    """TENET_STORES=sqlite runs the tests on that store alone."""
    return request.param


@pytest.fixture(scope="session")
def new_server(request, store, tmp_path_factory):
    def build(*flags, env=None):
        return STORES[store](request, tmp_path_factory.mktemp(store), flags, env)

    return build


@pytest.fixture(scope="session")
def shared_server(new_server):
    """For tests that keep to their own subjects and leave global settings alone."""
    with new_server() as server:
        yield server
        assert server.running, server.log


@pytest.fixture
def start_server(new_server):
    """Starts empty servers with the given flags, and stops them after the test."""
    with ExitStack() as stack:
        yield lambda *flags, env=None: stack.enter_context(new_server(*flags, env=env))


@pytest.fixture(scope="session")
def new_secured(new_server):
    """As `new_server`, with sign-in. Reach it by `Api(server.admin_url, ca=server.ca)`."""

    def build(*flags, tls=False, env=None):
        password = {"TENET_ADMIN_PASSWORD": uuid.uuid4().hex}
        tls_flags = ["--tls"] if tls else []
        return new_server("--auth", *tls_flags, *map(str, flags), env=password | (env or {}))

    return build


@pytest.fixture
def start_secured(new_secured):
    """As `start_server`, with sign-in; `tls=True` adds TLS from a generated CA."""
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(new_secured(*flags, **options))


@pytest.fixture(scope="module")
def tls_server(new_secured):
    """With sign-in, for tests that keep to their own users and subjects."""
    with new_secured(tls=True) as server:
        yield server
        assert server.running, server.log


@pytest.fixture
def fresh_server(start_server):
    return start_server()


@pytest.fixture
def api(shared_server):
    with Api(shared_server.url) as client:
        yield client


@pytest.fixture
def fresh(fresh_server):
    with Api(fresh_server.url) as client:
        yield client


@pytest.fixture
def tenet(fresh_server):
    """The program, as a client of the server of `fresh`."""
    return Tenet(fresh_server.url)


@pytest.fixture
def subject():
    """A subject name, or a prefix for several, that no other test uses."""
    return f"s{uuid.uuid4().hex[:12]}"


@pytest.fixture
def context():
    """An unused context in the form `:.name:`. Its IDs start at 1."""
    return f":.c{uuid.uuid4().hex[:12]}:"


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    """One real broker for the whole run. `sasl_address` is a second listener that needs sign-in."""
    broker = Broker(tmp_path_factory.mktemp("kafka"), settings=QUICK_BROKER)
    broker.sasl_address = f"{HOST}:{free_ports(1)[0]}"
    login = "org.apache.kafka.common.security.plain.PlainLoginModule required"
    broker.settings["listeners"] += f",SASL_PLAINTEXT://{broker.sasl_address}"
    broker.settings |= {
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_plaintext.plain.sasl.jaas.config": (
            f'{login} user_{SASL_USER}="{SASL_PASSWORD}";'
        ),
    }
    with broker:
        yield broker


@pytest.fixture(scope="session")
def cluster(broker, shared_server):
    return Cluster(broker.address, shared_server.url)


@pytest.fixture
def topic(cluster, subject):
    """An empty topic of one partition, whose subjects are unused."""
    return cluster.create(subject)


@pytest.fixture
def nodes(broker, tmp_path):
    """A cluster with no nodes yet, on a topic that does not exist yet."""
    with Nodes(tmp_path, broker.address, QUICK_ELECTION) as cluster:
        yield cluster
        print(cluster.logs())


@pytest.fixture
def log(nodes):
    """The topic of `nodes`, as another program sees it."""
    return Topic(nodes.bootstrap, nodes.topic)


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    with GatedBroker(tmp_path_factory.mktemp("gated")) as broker:
        yield broker


@pytest.fixture
def gated_nodes(gated, tmp_path):
    """As `nodes`, on the broker with gates."""
    with Nodes(tmp_path, gated.address, QUICK_ELECTION) as cluster:
        yield cluster
        for gate in gated.gates:
            gate.release(deliver=False)
        print(cluster.logs())


@pytest.fixture
def dead_address():
    """A port that this test holds and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def start_crowded(tmp_path):
    """Starts a server on SQLite with the given flags, and gives it with its `Clients`."""
    with ExitStack() as stack:
        yield lambda *flags: stack.enter_context(server_and_clients(tmp_path / "data", *flags))


@pytest.fixture
def many_descriptors():
    usual = _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < 18_000:
        pytest.skip(f"only {most} descriptors are allowed")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, usual)
