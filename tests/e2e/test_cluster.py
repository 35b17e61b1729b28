"""Several nodes on one topic behave as one registry."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    AdminClient,
    ResourcePatternType,
    ResourceType,
)
from e2e.access import (
    FROM_UI,
    SESSION,
    add_rules,
    as_admin,
    ask,
    metric,
    new_user,
    on_subject,
    remove,
    remove_rules,
)
from e2e.api import Api, Error, accepted, compact, request_body
from e2e.commands import Tenet
from e2e.contract import take_tour
from e2e.management import add, path_of, set_state, trail
from e2e.schemas import field, record, revision
from e2e.schemas_topic import CLUSTER_KEY, SECURED, everything

from tools.cluster import info, own_row, wait_for
from tools.kafka import HOST, free_ports
from tools.registry import Server, StartError
from tools.secured_kafka import SecuredBroker


def roles(node):
    return {row["url"]: row["role"] for row in info(node)["nodes"]}


def test_three_nodes_survive_the_loss_of_their_primary_and_of_their_disks(nodes):
    first, *others = three = nodes.start(3)
    expected = {first.url: "primary"} | {node.url: "follower" for node in others}
    assert [roles(node) for node in three] == [expected] * 3

    def register_through(number):
        with Api(three[number].url) as api:
            return [api.register(f"s{number}-{n}", revision(number * 100 + n)) for n in range(20)]

    with ThreadPoolExecutor(3) as pool:
        runs = [[it["id"] for it in run] for run in pool.map(register_through, range(3))]
    ids = sorted(id_ for run in runs for id_ in run)
    assert ids == list(range(1, 61))
    assert all(run == sorted(run) for run in runs)
    for node in three:
        with Api(node.url) as api:
            assert len({api.get(f"/schemas/ids/{id_}")["schema"] for id_ in ids}) == 60

    first.kill()
    with Api(others[0].url) as api:
        assert api.get("/schemas/ids/1")["schema"]
        assert api.register("s0-0", revision(0))["id"] == runs[0][0]
        assert add(api, "gates", revision(1000), versionName="1.0.0")["id"] > 60
        set_state(api, "gates", 1, "deprecated", message="Use lanes")
        api.configure("gates", compatibility="FULL")
        before = api.get(path_of("gates")), trail(api), everything(others[0])
    assert nodes.primary() in others
    assert wait_for(lambda: roles(others[1])[first.url] == "unreachable")

    nodes.stop()
    alone = nodes.add()
    with Api(alone.url) as api:
        assert (api.get(path_of("gates")), trail(api), everything(alone)) == before
    gates, entries, _ = before
    assert (gates["compatibility"], gates["versions"][0]["name"]) == ("FULL", "1.0.0")
    assert gates["versions"][0]["state"] == "deprecated"
    assert [entry["sequence"] for entry in entries] == list(range(1, 64))


def test_a_client_reads_its_own_write_on_a_follower(nodes):
    _, follower = nodes.start(2)
    with Api(follower.url) as api:
        for number in range(1, 40):
            api.register("s", revision(number))
            assert api.version("s", "latest")["version"] == number
            api.configure("s", compatibilityGroup=f"g{number}")
            assert api.get("/config/s")["compatibilityGroup"] == f"g{number}"
            assert api.get("/tenet/v1/audit?order=newest")["entries"][0]["sequence"] == 2 * number
        api.remove("s")
        assert api.get("/subjects") == []


def test_a_follower_relays_whatever_the_primary_answers(nodes):
    primary, follower = nodes.start(2)
    with Api(follower.url) as api, Api(primary.url) as direct:
        api.register("a/b c", revision(1))
        assert api.try_register("a/b c", '"int"') == Error(40901)
        for method, target, body in [
            ("DELETE", "/subjects/absent", None),
            ("PUT", "/config/..", "{"),
            ("PUT", "/contexts/.x/mode/s", {"mode": "NONSENSE"}),
            ("PUT", "/config/a%2Fb%20c", {"compatibility": "NONE"}),
        ]:
            headers = {"X-Request-ID": "mine", "Accept": "application/json"}
            ours, theirs = (it.request(method, target, body, headers) for it in (api, direct))
            assert (ours.status, ours.text) == (theirs.status, theirs.text)
            assert sorted(ours.headers.keys()) == sorted(theirs.headers.keys())
            assert ours.headers.get_content_type() == "application/json"
    assert metric(follower, "tenet_cluster_forwarded_total") == 5
    assert metric(primary, "tenet_cluster_forwarded_total") == 0


def test_the_audit_trail_has_the_address_of_the_client_and_not_of_the_follower(nodes):
    _, follower = nodes.start(2)
    with Api(follower.url) as api:
        api._connection.source_address = ("127.0.0.9", 0)
        api.register("s", revision(1))
        assert [entry["address"] for entry in trail(api)] == ["127.0.0.9"]


def test_no_write_fails_while_each_node_is_restarted_in_turn(nodes):
    # Far longer than a write waits, so only a handover can bring a successor in time.
    nodes.flags += ["--kafka-property", "session.timeout.ms=80000"]
    nodes.start(2)
    door = nodes.add("--never-primary")
    done, acknowledged = threading.Event(), []

    def write(name):
        with Api(door.url) as api:
            for number in count():
                # Unlike a registration, a deletion cannot be sent twice unnoticed.
                api.register(f"{name}{number}", revision(number))
                acknowledged.append(api.purge(f"{name}{number}"))
                if done.is_set():
                    return

    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(write, name) for name in "abc"]
        try:
            for _ in range(3):
                leaving = nodes.primary()
                assert leaving.stop() == 0
                assert leaving.url not in roles(nodes.primary())
                leaving.start()
                target = len(acknowledged) + 10
                wait_for(lambda n=target: len(acknowledged) > n or any(w.done() for w in writers))
                wait_for(lambda node=leaving: info(node)["writable"])
        finally:
            done.set()
        for writer in writers:
            writer.result()
    with Api(door.url) as api:
        assert api.get("/subjects?deleted=true") == []


def test_the_primary_stays_while_other_nodes_come_and_go(nodes):
    primary, second, third = nodes.start(3)
    second.restart()
    third.kill()
    nodes.add()
    wait_for(lambda: roles(primary)[third.url] == "unreachable")
    assert nodes.primary() is primary
    assert metric(primary, "tenet_cluster_takeovers_total") == 1
    assert metric(primary, "tenet_cluster_nodes") == 3


def test_with_no_primary_a_write_fails_in_time_and_a_known_schema_is_still_found(nodes):
    (primary,) = nodes.start(1)
    follower = nodes.add("--never-primary", "--election-timeout", "1")
    with Api(follower.url) as api:
        known = api.register("s", revision(1))
        primary.kill()
        wait_for(lambda: not info(follower)["writable"])
        assert api.register("s", revision(1))["id"] == known["id"]
        # A newer libcurl sends the first on the kept connection, so its fate is unknown.
        assert api.try_register("s", revision(2)) in (Error(50003), Error(50004))
        assert api.try_register("s", revision(2)) == Error(50004)
        assert api.put("/config", {"compatibility": "NONE"}) == Error(50004)
        assert api.get("/health/ready") == {"status": "UP", "writable": False}
    assert primary.url in info(follower)["problem"]


def test_info_and_metrics_show_each_nodes_role_and_lag(nodes):
    primary, follower = nodes.start(2)
    with Api(follower.url) as api:
        api.register("s", revision(1))
        take_tour(api, [(200, "GET /tenet/v1/info")], ["Cluster"])
        clusters = api.get("/v1/metadata/id")["scope"]["clusters"]
        assert clusters["schema-registry-cluster"] == f"tenet-{nodes.topic}"
    offset = own_row(primary)["offset"]
    wait_for(lambda: {row["offset"] for row in info(follower)["nodes"]} == {offset})

    text = Tenet(follower.url).text("info")
    assert f"kafka, topic {nodes.topic}" in text
    assert re.search(rf"^{primary.url} +primary +yes +{offset} +0 ", text, re.M)
    assert re.search(rf"^{follower.url} +follower +yes +{offset} +0 ", text, re.M)
    about = Tenet(follower.url).json("info")
    assert about["counts"] == {"subjects": 1, "versions": 1, "schemas": 1}
    assert about["kafka"]["bootstrap"] == nodes.bootstrap
    assert about["id"] == info(primary)["id"]
    for name, values in {"primary": [1, 0], "offset": [offset] * 2, "lag": [0, 0]}.items():
        assert [metric(node, f"tenet_cluster_{name}") for node in (primary, follower)] == values


def test_info_describes_either_store(shared_server, store):
    about = Tenet(shared_server.url).json("info")
    assert (about["store"], about["writable"], about["signIn"]) == (store, True, False)
    [node] = about["nodes"]
    assert (node["url"], node["self"]) == (shared_server.url, True)
    assert node["role"] == ("single" if store == "sqlite" else "primary")


def test_the_largest_schema_and_a_long_command_reach_every_node(nodes):
    primary, follower = nodes.start(2)
    large = record("Large", field("a")) | {"doc": '"' * ((4 << 20) - 100)}
    files = [{"subject": f"s{n}", "schema": compact(revision(n))} for n in range(3000)]
    with Api(follower.url) as api:
        id_ = api.register("large", large | {"doc": "x" * ((8 << 20) - 100)})["id"]
        api.register("escaped", large | {"doc": large["doc"][: (4 << 20) - 200]})
        accepted(api.post("/tenet/v1/apply", {"subjects": files}))
        assert len(api.get(f"/schemas/ids/{id_}")["schema"]) > (8 << 20) - 100
        assert len(api.get("/subjects")) == 3002
    assert everything(nodes.add()) == everything(primary)


def test_a_follower_never_shows_part_of_a_command(nodes):
    primary, follower = nodes.start(2)
    seen = set()
    with Api(primary.url) as api, ThreadPoolExecutor(1) as pool:
        for part in range(3):
            text = compact(revision(part) | {"doc": "x" * 2000})
            files = [{"subject": f"s{part}-{n}", "schema": text} for n in range(5000)]
            applied = pool.submit(api.post, "/tenet/v1/apply", {"subjects": files})
            while not applied.done():
                seen.add(info(follower)["counts"]["subjects"])
            accepted(applied.result())
    assert seen <= {0, 5000, 10000, 15000}


def test_sign_in_and_permissions_hold_on_every_node(nodes, log):
    nodes.env |= SECURED
    nodes.flags += ["--auth", "--tls"]
    primary, second, third = nodes.start(3)
    user = new_user(second, producer=True, topicPrefixes=["own"], schemaTopicCreate=True)

    def as_user(node):
        return Api(node.url_for(user["name"], user["password"]), ca=node.ca)

    with as_user(third) as api, as_admin(second) as admin:
        gates = on_subject(user["name"], "All", "gates")
        add_rules(second, gates)
        api.register("gates", revision(1))
        assert api.try_register("other", revision(1)) == Error(40301)
        assert api.put("/config", {"compatibility": "NONE"}) == Error(40301)
        assert trail(admin, "subject=gates")[0]["principal"] == user["name"]
        remove_rules(second, gates)
        assert api.try_register("gates", revision(2)) == Error(40301)
        wait_for(lambda: api.versions("gates") == Error(40301))

    cookie = ask(second, method="POST", url=second.admin_url, **FROM_UI).headers["Set-Cookie"]
    session = FROM_UI | {"Cookie": cookie.split(";")[0]}
    assert ask(third, "/subjects", **session).status == 200
    signed_out = ask(third, SESSION, "DELETE", **session)
    assert (signed_out.status, "Set-Cookie" in signed_out.headers) == (204, True)
    remove(second, user)
    for node in (primary, second, third):
        with as_user(node) as api:
            wait_for(lambda: api.get("/subjects") == Error(40101))
        wait_for(lambda node=node: ask(node, "/subjects", **session).status == 401)

    values = "".join(record.value or "" for record in log.read())
    assert "sealed" in values
    assert not re.search("argon2|PRIVATE KEY", values)


def test_a_node_with_another_cluster_key_does_not_start(nodes):
    nodes.env |= SECURED
    node = nodes.add("--auth")
    node.stop()
    for key, words in [(CLUSTER_KEY[:32], "does not open"), (CLUSTER_KEY[:31], "32 or more")]:
        node.env["TENET_CLUSTER_KEY"] = nodes.env["TENET_CLUSTER_KEY"] = key
        for starting in (node, nodes.build("--auth")):
            with pytest.raises(StartError, match=words):
                starting.start()
    nodes.env.clear()
    with pytest.raises(StartError, match="need the --cluster-key"):
        nodes.build().start()


def take_request(listener, wanted):
    """The head and body of the next request that starts with `wanted`; others go unanswered."""
    while True:
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as stream:
            if not stream.readline().startswith(wanted):
                continue
            lines = [line.decode().split(":", 1) for line in iter(stream.readline, b"\r\n")]
            headers = {name: value.strip() for name, value in lines}
            return headers, stream.read(int(headers["Content-Length"]))


def test_only_a_nodes_own_request_counts_as_forwarded_and_only_once(nodes):
    nodes.env |= SECURED
    nodes.flags += ["--auth"]
    (port,) = free_ports(1)
    primary = nodes.add("--advertised-url", f"http://{HOST}:{port}")
    with socket.create_server((HOST, port)) as listener, ThreadPoolExecutor(1) as pool:
        follower = nodes.add()
        with as_admin(follower) as admin:
            sent = pool.submit(admin.put, "/config/s", {"compatibility": "NONE"})
            headers, body = take_request(listener, b"PUT")
            listener.close()
            assert sent.result() == Error(50003)
    assert "Authorization" not in headers

    def send(target, content, ticket):
        with Api(primary.url) as stranger:
            return stranger.request("PUT", target, content, {"X-Tenet-Forwarded": ticket}).status

    ticket = headers["X-Tenet-Forwarded"]
    for forged in ["1", ticket[:-2], ticket.split(".")[0]]:
        assert send("/config/s", body, forged) == 403
    assert send("/config/other", body, ticket) == 403
    assert send("/config/s", json.dumps(request_body("x")), ticket) == 403
    assert [send("/config/s", body, ticket) for _ in range(2)] == [200, 500]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--auth"], "--cluster-key"),
        (["--tls"], "--cluster-key"),
        (["--attach-kafka", "127.0.0.1:1"], "leave out --attach-kafka"),
        (["--advertised-url", "registry:8081"], "http://HOST:PORT"),
        (["--kafka-topic", "a b"], "--kafka-topic"),
        (["--kafka-property", "socket.timeout.ms=soon"], "socket.timeout.ms"),
    ],
)
def test_settings_that_cannot_work_are_refused(nodes, log, flags, words):
    with pytest.raises(StartError, match=words):
        nodes.build(*flags).start()
    assert not log.exists()


def test_a_first_start_without_kafka_fails(nodes, dead_address):
    with pytest.raises(StartError, match=f"No Kafka broker answered at {dead_address}") as failure:
        nodes.build("--kafka-start-timeout", "1", bootstrap=dead_address).start()
    assert failure.value.status == 1


def test_the_documented_kafka_permissions_are_enough_and_each_is_asked_for(tmp_path):
    from_docs = [
        (ResourceType.TOPIC, "_schemas_audit", ["CREATE", "READ", "WRITE", "DESCRIBE_CONFIGS"]),
        (ResourceType.TOPIC, "_schemas", ["CREATE", "READ", "WRITE", "DESCRIBE_CONFIGS"]),
        (ResourceType.GROUP, "schema-registry", ["READ"]),
        (ResourceType.TRANSACTIONAL_ID, "tenet-_schemas", ["WRITE"]),
    ]
    with SecuredBroker(tmp_path / "kafka", plain_users=("registry",)) as broker:
        settings = broker.client_settings("registry", broker.password, "PLAIN")
        file = tmp_path / "kafka.properties"
        file.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        node = Server(tmp_path / "data", ["--kafka", broker.sasl_address, "--kafka-config", file])
        admin = AdminClient({"bootstrap.servers": broker.address})
        for kind, name, operations in from_docs:
            with pytest.raises(StartError, match=f"'{name}'"):
                node.start()
            literal, allow = ResourcePatternType.LITERAL, AclPermissionType.ALLOW
            rules = [
                AclBinding(kind, name, literal, "User:registry", "*", AclOperation[it], allow)
                for it in operations
            ]
            for created in admin.create_acls(rules).values():
                created.result()
        with node, Api(node.url) as api:
            api.register("s", revision(1))
            assert len(trail(api)) == 1
            assert broker.password not in json.dumps(info(node)) + node.log
