"""One credential for the registry and a real broker with SASL_SSL, SCRAM and an authorizer.

What the linked librdkafka cannot do is done by running the commands that Tenet prints. With
TENET_DEPS=conda it must print none.
"""

import json
import os
import resource
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from confluent_kafka import Consumer, KafkaException, Producer
from confluent_kafka import admin as kafka_admin
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from e2e.access import ACLS, USERS, rule
from e2e.accounts import EVERYTHING, SEVEN_RULES, Admin, summary
from e2e.api import Api, Error, accepted, compact, reference
from e2e.broker_accounts import Kafka, delivery
from e2e.commands import printed, refused, run
from e2e.console import prefix
from e2e.schemas import ADDRESS, USER, field, record
from e2e.transfers import items_of, write_export

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS, Server
from tools.secured_kafka import SUPERUSER, SecuredBroker

IS_CONDA = os.environ.get("TENET_DEPS") == "conda"

SIGN_IN = {"TENET_ADMIN_PASSWORD": uuid.uuid4().hex}
STORED_THERE = ("--kafka-topic", "_own", "--cluster-key", uuid.uuid4().hex)
TOPICS = "/tenet/v1/topics"

KEY = record("MeterKey", field("meter", "int"), namespace="grid")
TEXT = field("text", doc="Remark")
NOTE1 = record("MeterNote", TEXT, namespace="grid")
NOTE2 = record("MeterNote", TEXT, field("source", default="manual"), namespace="grid")
NOTE_BAD = record("MeterNote", TEXT, field("source"), namespace="grid")


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    with SecuredBroker(tmp_path_factory.mktemp("secured"), ("attached", "powerless")) as broker:
        kafka = Kafka(broker)
        # The least that the manual asks for.
        kafka.allow("attached", "broker", "kafka-cluster", "alter")
        kafka.allow("attached", "topic", "*", "read")
        yield kafka


@contextmanager
def registry(kafka, folder, *flags, as_user="attached"):
    broker = kafka.broker
    settings = broker.client_settings(as_user, broker.password, "PLAIN")
    (folder / "kafka.properties").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
    flags = [
        *("--kafka" if "--kafka-topic" in flags else "--attach-kafka", broker.sasl_address),
        *flags,
        *("--kafka-config", str(folder / "kafka.properties")),
        *("--auth", "--tls", "--tls-ca", str(broker.ca), "--tls-ca-key", str(broker.ca_key)),
    ]
    with Server(folder / "data", flags, SIGN_IN) as server:
        yield Admin(server)


@pytest.fixture(scope="module")
def attached(kafka, tmp_path_factory):
    with registry(kafka, tmp_path_factory.mktemp("attached")) as admin:
        admin.own_topic = "_schemas"
        kafka.create(admin.own_topic)
        yield admin


@pytest.fixture(scope="module")
def stored(kafka, tmp_path_factory):
    with registry(
        kafka, tmp_path_factory.mktemp("stored"), *STORED_THERE, as_user=SUPERUSER
    ) as admin:
        admin.own_topic = "_own"
        yield admin


@pytest.fixture(scope="module", params=["attached", "stored"])
def admin(request):
    """With its data in SQLite, and on the broker."""
    return request.getfixturevalue(request.param)


def change(kafka, admin, *arguments):
    reply = admin.json(*arguments)
    assert reply["kafka"]["state"] in (["done"] if IS_CONDA else ["done", "manual"])
    return kafka.finish(reply)


@pytest.fixture(scope="module")
def meter_app(kafka, admin):
    return change(kafka, admin, "user", "create", f"meter-app{admin.own_topic}", *EVERYTHING)


def test_one_credential_for_both_until_it_is_rotated_or_removed(kafka, admin, subject):
    url = admin.server.url
    assert Api(url, ca=admin.ca).get("/subjects") == Error(40101)
    refused(run("login", admin.server.admin_url), "certificate")
    authority = run("certs", "--format", "pem", "--url", url, "--ca-cert", admin.ca)
    assert kafka.broker.ca.read_text() in authority.stdout

    user = change(kafka, admin, "user", "create", "--name", subject, *EVERYTHING)
    denials = summary(user) - SEVEN_RULES
    assert summary(user) > SEVEN_RULES
    assert {each[:2] for each in denials} == {("deny", "All")}
    assert sorted(each[2] for each in denials) == ["group", "topic", "topic", "transactionalId"]
    wait_for(lambda: kafka.acls(subject) == summary(user) and kafka.signs_in(user))
    accepted(admin.api_of(user).get("/subjects"))

    rotated = change(kafka, admin, "user", "rotate", subject)
    wait_for(lambda: kafka.signs_in(rotated))
    accepted(admin.api_of(rotated).get("/subjects"))
    assert (kafka.signs_in(user), admin.api_of(user).get("/subjects")) == (False, Error(40101))

    change(kafka, admin, "user", "remove", subject, "--yes")
    wait_for(lambda: not kafka.signs_in(rotated))
    assert admin.api_of(rotated).get("/subjects") == Error(40101)
    assert (kafka.acls(subject), kafka.has_password(subject)) == (set(), False)
    assert user["password"] not in admin.server.log


class Application:
    """confluent-kafka's serializers, given only the addresses, the credential and the CA."""

    def __init__(self, kafka, admin, user):
        self.settings = kafka.settings_of(user)
        url = admin.server.url_for(user["name"], user["password"])
        self.registry = {"url": url, "ssl.ca.location": str(admin.ca)}

    def send(self, topic, schema, value, **options):
        client = SchemaRegistryClient(dict(self.registry))
        parts = {
            str(half.value): AvroSerializer(client, compact(half_schema), conf=options)(
                data, SerializationContext(topic, half)
            )
            for half, half_schema, data in (
                (MessageField.VALUE, schema, value),
                (MessageField.KEY, KEY, {"meter": 7}),
            )
        }
        return delivery(Producer(self.settings), topic, **parts)

    def consumer(self, settings):
        return Consumer(settings)

    def decode(self, message):
        read = AvroDeserializer(SchemaRegistryClient(dict(self.registry)))
        halves = {MessageField.KEY: message.key(), MessageField.VALUE: message.value()}
        return [read(data, SerializationContext(message.topic(), h)) for h, data in halves.items()]

    def receive(self, topic, seconds=PATIENCE_SECONDS):
        group = {"group.id": topic, "auto.offset.reset": "earliest", "enable.partition.eof": True}
        with closing(self.consumer(self.settings | group)) as consumer:
            consumer.subscribe([topic])
            message = consumer.poll(seconds)
        return (
            message.error().name() if message.error() else (message.offset(), *self.decode(message))
        )


class OlderApplication(Application):
    """The same with AvroProducer and AvroConsumer."""

    def __init__(self, kafka, admin, user):
        super().__init__(kafka, admin, user)
        self.settings |= {f"schema.registry.{name}": v for name, v in self.registry.items()}

    def send(self, topic, schema, value):
        from confluent_kafka import avro

        schemas = {
            "key_schema": avro.loads(compact(KEY)),
            "value_schema": avro.loads(compact(schema)),
        }
        return delivery(
            avro.AvroProducer(self.settings), topic, key={"meter": 7}, value=value, **schemas
        )

    def consumer(self, settings):
        from confluent_kafka import avro

        return avro.AvroConsumer(settings)

    def decode(self, message):
        return message.key(), message.value()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("kind", [Application, OlderApplication])
def test_stock_python_application(kafka, admin, meter_app, subject, kind):
    topic, api = subject, admin.api
    api.configure("", compatibility="FULL")
    application = kind(kafka, admin, meter_app)
    assert application.send(topic, NOTE1, {"text": "ok"}) is None
    key, value = (api.version(f"{topic}-{half}", 1) for half in ("key", "value"))
    assert (json.loads(key["schema"]), json.loads(value["schema"])) == (KEY, NOTE1)
    [sent] = kafka.read(topic)
    assert (sent.key(), sent.value()) == (
        prefix(key["id"]) + b"\x0e",
        prefix(value["id"]) + b"\x04ok",
    )
    [shown] = admin.api_of(meter_app).get(f"{TOPICS}/{topic}/messages")["messages"]
    assert (shown["key"]["text"], shown["value"]["text"]) == ('{"meter":7}', '{"text":"ok"}')

    with pytest.raises(Exception, match="409"):
        application.send(topic, NOTE_BAD, {"text": "low", "source": "auto"})
    assert application.send(topic, NOTE2, {"text": "low", "source": "auto"}) is None
    with pytest.raises(TypeError):
        application.send(topic, NOTE2, {"text": 404})
    assert api.get(f"/subjects?subjectPrefix={topic}") == [f"{topic}-key", f"{topic}-value"]
    assert api.versions(f"{topic}-value") == [1, 2]

    assert [application.receive(topic) for _ in range(3)] == [
        (0, {"meter": 7}, {"text": "ok"}),
        (1, {"meter": 7}, {"text": "low", "source": "auto"}),
        "_PARTITION_EOF",
    ]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_permissions_decide_who_registers_and_what_kafka_allows(kafka, admin, meter_app, subject):
    topic = kafka.create(subject)
    values, gates = f"{topic}-value", f"gates{topic}-value"
    admin.api.register(values, NOTE1)
    admin.api.register(f"{topic}-key", KEY)
    gate = record(f"Gate{topic}", field("gate"))
    gate_id = admin.api.register(gates, gate)["id"]
    writer = change(kafka, admin, "user", "create", f"writer-{topic}")
    api, application = admin.api_of(writer), Application(kafka, admin, writer)

    def allow(operation, *flags):
        change(
            kafka, admin, "acl", "add", "--user", writer["name"], "--operation", operation, *flags
        )
        wait_for(
            lambda: (
                kafka.acls(writer["name"]) == summary(admin.api.get(f"{USERS}/{writer['name']}"))
            )
        )

    assert delivery(Producer(application.settings), topic) == "TOPIC_AUTHORIZATION_FAILED"
    allow("Write", "--topic", topic)
    allow("Read", "--subject-prefix", f"{topic}-")
    manual, newer = {"auto.register.schemas": False}, {"text": "low", "source": "auto"}
    assert application.send(topic, NOTE1, {"text": "ok"}) is None
    assert application.send(topic, NOTE1, {"text": "ok"}, **manual) is None
    for kind in (Application, OlderApplication):
        with pytest.raises(Exception, match="403"):
            kind(kafka, admin, writer).send(topic, NOTE2, newer)
    with pytest.raises(Exception, match="40403"):
        application.send(topic, NOTE2, newer, **manual)

    assert api.get("/subjects") == [f"{topic}-key", values]
    assert (api.versions(gates), api.get(f"/schemas/ids/{gate_id}")) == (Error(40301), Error(40403))
    admin.api.register(f"{topic}-other", gate)
    accepted(api.get(f"/schemas/ids/{gate_id}"))

    allow("Alter", "--subject", values)
    assert application.send(topic, NOTE2, newer) is None
    assert api.try_register(f"{values}2", NOTE1) == Error(40301)
    assert api.delete(f"/subjects/{values}/versions/2") == Error(40301)
    assert api.put(f"/config/{values}", {"compatibility": "NONE"}) == Error(40301)
    allow("Delete", "--subject", values)
    assert api.remove(values, 2) == 2

    def create_topic():
        client = kafka_admin.AdminClient(application.settings)
        client.create_topics([kafka_admin.NewTopic(f"{topic}.new", 1)])[f"{topic}.new"].result()

    def transact():
        Producer(application.settings | {"transactional.id": topic}).init_transactions(
            PATIENCE_SECONDS
        )

    for act, word, right in (
        (create_topic, "TOPIC_AUTH", ("Create", "--topic-prefix", f"{topic}.")),
        (transact, "TRANSACTIONAL_ID_AUTH", ("Write", "--transactional-id", topic)),
    ):
        with pytest.raises(KafkaException, match=word):
            act()
        allow(*right)
        act()
    allow("Read", "--topic", topic)
    assert application.receive(topic) == "GROUP_AUTHORIZATION_FAILED"
    allow("Read", "--group", topic)
    assert application.receive(topic) == (0, {"meter": 7}, {"text": "ok"})

    allow("Read", "--deny", "--subject", values)
    assert api.versions(values) == Error(40301)
    intruder = Producer(kafka.settings_of(meter_app))
    assert delivery(intruder, admin.own_topic, key="k") == "TOPIC_AUTHORIZATION_FAILED"


def test_topics_show_only_what_the_user_may_read(kafka, admin, subject):
    mine, other = kafka.create(f"{subject}a"), kafka.create(f"{subject}b")
    role = {"consumer": True, "topics": [mine], "registryOnly": True}
    api = admin.api_of(admin.create(subject, **role))
    assert kafka.acls(subject) == set()
    admin.api.register(f"{other}-address", ADDRESS)
    refers = [reference("Addr", f"{other}-address")]
    open_id = admin.api.register(f"{mine}-value", USER, references=refers)["id"]
    closed_id = admin.api.register(f"{other}-value", record(f"R{other}", field("hidden")))["id"]
    kafka.write(mine, prefix(closed_id) + b"\x02x", prefix(open_id) + b"\x02y")

    assert [topic["name"] for topic in api.get(f"{TOPICS}?internal=true")["topics"]] == [mine]
    for name in (other, "absent"):
        assert api.get(f"{TOPICS}/{name}") == api.get(f"{TOPICS}/{name}/messages") == Error(40301)
    found = api.get(f"{TOPICS}/{mine}/messages")["messages"]
    assert ["may not read" in message["value"]["error"] for message in found] == [True, True]
    assert all(word not in json.dumps(found) for word in (other, "hidden", "city"))

    everything = [rule(subject, "Read", "*"), rule(subject, "Read", admin.own_topic)]
    denials = [r for r in admin.api.get(f"{USERS}/{subject}")["rules"] if r["permission"] == "deny"]
    accepted(admin.api.post(ACLS, {"rules": everything}))
    accepted(admin.api.post(f"{ACLS}/remove", {"rules": denials}))
    found = api.get(f"{TOPICS}/{mine}/messages")["messages"]
    assert [each["value"]["text"] for each in found] == ['{"a":{"city":"y"}}', '{"hidden":"x"}']
    own = f"{TOPICS}?internal=true&q={admin.own_topic}"
    assert (api.get(own), api.get(f"{TOPICS}/{admin.own_topic}")) == ({"topics": []}, Error(40301))
    assert admin.api.get(own)["topics"][0]["name"] == admin.own_topic


def test_kafkas_own_users_are_left_alone_unless_adopted(kafka, attached, subject):
    theirs = {"name": subject, "password": "their-own-password"}
    kafka.set_password(subject, theirs["password"])
    reply = attached.api.post(USERS, {"name": subject})
    if isinstance(reply, Error):
        assert (reply, "--adopt" in reply.message) == (Error(40990), True)
    else:  # This librdkafka cannot see passwords, so the command looks for one.
        assert not IS_CONDA
        assert kafka.shell(reply["kafka"]["commands"][-1]).returncode != 0
    assert kafka.signs_in(theirs)

    name = f"{subject}-acl"
    kafka.allow(name, "topic", "theirs", "read")
    wait_for(lambda: kafka.acls(name))
    before = kafka.acls(name)
    refused(attached.run("user", "create", name), "already has ACLs", "--adopt")
    refused(attached.run("user", "create", "attached", "--adopt"), "signs in to Kafka as")
    attached.json("user", "create", name, "--registry-only")
    for user in (name, "*", "admin"):
        added = attached.json(
            "acl", "add", "--user", user, "--operation", "Read", "--topic", subject
        )
        assert added["kafka"]["state"] == "none"
    attached.json("user", "remove", name, "--yes")
    assert (kafka.acls(name), kafka.acls("*"), kafka.acls("admin")) == (before, set(), set())

    kafka.set_password(name, "replaced")
    adopted = change(kafka, attached, "user", "create", name, "--adopt")
    wait_for(lambda: kafka.signs_in(adopted))
    assert kafka.acls(name) == before | summary(adopted)
    attached.json("acl", "remove", "--user", "*", "--operation", "Read", "--topic", subject)


@pytest.mark.parametrize("is_same_cluster", [True, False])
def test_a_restored_user_is_changed_only_on_their_own_kafka(
    kafka, attached, subject, tmp_path, is_same_cluster
):
    user = kafka.finish(attached.create(subject, producer=True, topics=["t"]))
    wait_for(lambda: kafka.signs_in(user) and kafka.acls(subject) == summary(user))
    items = items_of(attached.api.request("GET", "/tenet/v1/export").text)
    origin, account = [it for it in items if it.get("name") == subject]
    rules = [it for it in items if it["kind"] == "rule" and f'"User:{subject}"' in it["name"]]
    if not is_same_cluster:
        origin["value"] = "another cluster"
    with registry(kafka, tmp_path) as restored:
        restored.json("import", write_export(tmp_path / "e", [origin, account, *rules]))
        replies = [
            restored.json("user", "rotate", subject),
            restored.json("acl", "add", "--user", subject, "--operation", "Read", "--topic", "t"),
            restored.json("user", "remove", subject, "--yes"),
        ]
    outcomes = [reply["kafka"] for reply in replies]
    if is_same_cluster:
        assert all(it["state"] != "none" for it in outcomes)
        kafka.finish(replies[-1])
        wait_for(lambda: not kafka.acls(subject))
    else:
        assert all(it["state"] == "none" and "another Kafka" in it["note"] for it in outcomes)
        assert (kafka.signs_in(user), kafka.acls(subject)) == (True, summary(user))


def test_rules_on_the_cluster_give_no_power_over_the_brokers(kafka, attached, subject):
    attached.create(subject)
    before = kafka.acls(subject)
    attached.json("acl", "add", "--user", subject, "--operation", "AlterConfigs", "--cluster")
    assert kafka.acls(subject) == before


def test_printed_commands_keep_awkward_names_as_they_are(kafka, attached, subject):
    attached.create(subject)
    before = kafka.acls(subject)
    name = '-it\'s "$HOME" `id`; a,b\\ é!'
    flags = ("--user", subject, "--operation", "Read", f"--group-prefix={name}", "--host", "::1")
    lines = printed(attached.run("acl", "add", *flags, "--registry-only"))
    assert kafka.acls(subject) == before
    printed(kafka.shell(lines[-1]))
    wait_for(lambda: kafka.acls(subject) == before | {("allow", "Read", "group", "prefix", name)})
    assert "0:0:0:0:0:0:0:1" in lines[-1]
    change(kafka, attached, "acl", "remove", *flags)
    assert kafka.acls(subject) == before


def test_certificate_user_is_known_to_kafka_by_its_subject(kafka, attached, subject):
    topic = kafka.create(subject)
    user = attached.create(subject, authType="tls", producer=True, topics=[topic])
    assert not kafka.has_password(subject)
    settings = {
        "bootstrap.servers": kafka.broker.ssl_address,
        "security.protocol": "SSL",
        "ssl.ca.pem": user["caCertificate"],
        "ssl.certificate.pem": user["certificate"],
        "ssl.key.pem": user["privateKey"],
    }
    assert delivery(Producer(settings), topic) is None
    accepted(attached.api.delete(f"{USERS}/{subject}"))
    assert delivery(Producer(settings), topic) == "TOPIC_AUTHORIZATION_FAILED"


def test_loser_of_simultaneous_creations_undoes_nothing_of_the_winners(kafka, attached, subject):
    body = {"name": subject, "producer": True, "topics": ["t"], "adopt": True}
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: attached.api.post(USERS, body), range(4)))
    [winner] = [kafka.finish(reply) for reply in replies if reply != Error(40990)]
    wait_for(lambda: kafka.signs_in(winner) and kafka.acls(subject) == summary(winner))


def test_failed_commit_is_undone_on_kafka(kafka, subject, tmp_path):
    kafka.allow(subject, "topic", "t", "write")
    wait_for(lambda: kafka.acls(subject))
    before = kafka.acls(subject)
    body = {"name": subject, "producer": True, "topics": ["t"], "adopt": True}
    with registry(kafka, tmp_path) as admin:
        api = admin.api
        accepted(api.get(USERS))
        resource.prlimit(admin.server.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        assert api.post(USERS, body) == Error(50001)
        # Changes take turns, so this one is answered after the undoing.
        assert api.delete(f"{USERS}/{subject}") == Error(40490)
        assert (kafka.acls(subject), kafka.has_password(subject)) == (before, False)


def test_registry_without_rights_on_kafka_creates_nobody(kafka, subject, tmp_path):
    with registry(kafka, tmp_path, as_user="powerless") as admin:
        refusal = admin.api.post(USERS, {"name": subject})
        assert (refusal, "rights" in refusal.message) == (Error(42290), True)
        assert admin.api.get(f"{USERS}/{subject}") == Error(40490)


def test_user_can_be_shut_out_while_kafka_is_down(kafka, subject, tmp_path, dead_address):
    with registry(kafka, tmp_path) as admin:
        user = kafka.finish(admin.create(subject))
        flags = admin.server.flags
        flags[flags.index("--attach-kafka") + 1] = dead_address
        admin.server.restart()
        assert admin.api.delete(f"{USERS}/{subject}") == Error(503)
        accepted(admin.api_of(user).get("/subjects"))
        removed = admin.json("user", "remove", subject, "--yes", "--registry-only")
        assert admin.api_of(user).get("/subjects") == Error(40101)
        assert "--delete-config" in removed["kafka"]["commands"][0]
        assert len(removed["kafka"]["commands"]) == 1 + len(user["rules"])


def test_broker_without_an_authorizer_gets_no_password(broker, subject, tmp_path):
    flags = ["--auth", "--attach-kafka", broker.address]
    with Server(tmp_path, flags, SIGN_IN) as server:
        user = Admin(server).create(subject)
    assert (user["onBroker"], user["kafka"].keys()) == (False, {"state", "note"})
    assert "no authorizer" in user["kafka"]["note"]
    client = kafka_admin.AdminClient({"bootstrap.servers": broker.address})
    assert subject not in client.describe_user_scram_credentials().result()


def test_follower_passes_changes_on_and_honours_them(kafka, stored, subject, tmp_path):
    with registry(kafka, tmp_path, *STORED_THERE, "--never-primary", as_user=SUPERUSER) as follower:
        user = change(kafka, follower, "user", "create", subject, "--producer", "--topic", "t")
        wait_for(lambda: kafka.signs_in(user) and kafka.acls(subject) == summary(user))
        connections = [node.api_of(user) for node in (stored, follower)]
        for api in connections:
            accepted(api.get("/subjects"))
        change(kafka, stored, "user", "remove", subject, "--yes")
        wait_for(lambda: all(api.get("/subjects") == Error(40101) for api in connections))
