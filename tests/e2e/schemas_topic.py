"""The registry's topic as other programs write and read it."""

import json
from contextlib import closing
from typing import NamedTuple

from confluent_kafka import Consumer, KafkaError, Producer, TopicPartition
from confluent_kafka.admin import (
    AdminClient,
    AlterConfigOpType,
    ConfigEntry,
    ConfigResource,
    ConfigSource,
    NewTopic,
)
from e2e.api import Api, compact

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS

CLUSTER_KEY = "a key for the tests and for nothing else"
SECURED = {"TENET_CLUSTER_KEY": CLUSTER_KEY, "TENET_ADMIN_PASSWORD": "a password for admin"}
QUICK_BROKER = {"group.min.session.timeout.ms": "1000", "log.cleaner.backoff.ms": "200"}
QUICK_ELECTION = ["--kafka-property", "session.timeout.ms=2500"]
NOOP = '{"keytype":"NOOP","magic":0}'


class Record(NamedTuple):
    offset: int
    key: str
    value: str | None
    is_tenets: bool

    @property
    def type(self):
        return json.loads(self.key)["keytype"]


def schema_key(subject, version):
    return compact({"keytype": "SCHEMA", "subject": subject, "version": version, "magic": 1})


def schema_record(subject, version, id_, schema, **members):
    text = schema if isinstance(schema, str) else compact(schema)
    value = {"subject": subject, "version": version, "id": id_, "schema": text, "deleted": False}
    return schema_key(subject, version), compact(value | members)


def _text(data):
    return None if data is None else data.decode(errors="replace")


class Topic:
    def __init__(self, address, name):
        self.name = name
        self.settings = {"bootstrap.servers": address, "log_level": 0}
        self.admin = AdminClient(self.settings)

    def beside(self, ending):
        return Topic(self.settings["bootstrap.servers"], self.name + ending)

    def exists(self):
        return self.name in self.admin.list_topics(timeout=PATIENCE_SECONDS).topics

    def create(self, partitions=1, config=None):
        config = {"cleanup.policy": "compact"} | (config or {})
        self.admin.create_topics([NewTopic(self.name, partitions, config=config)])[
            self.name
        ].result()
        wait_for(self.exists)
        return self

    def delete(self):
        self.admin.delete_topics([self.name])[self.name].result()
        wait_for(lambda: not self.exists())

    def _described(self):
        [reply] = self.admin.describe_configs([ConfigResource("topic", self.name)]).values()
        return reply.result().values()

    def config(self):
        return {entry.name: entry.value for entry in self._described()}

    def own_config(self):
        """Without what the topic inherits from its broker."""
        own = ConfigSource.DYNAMIC_TOPIC_CONFIG.value
        return {entry.name: entry.value for entry in self._described() if entry.source == own}

    def configure(self, config):
        entries = [
            ConfigEntry(name, value, incremental_operation=AlterConfigOpType.SET)
            for name, value in config.items()
        ]
        resource = ConfigResource("topic", self.name, incremental_configs=entries)
        self.admin.incremental_alter_configs([resource])[resource].result()
        wait_for(lambda: config.items() <= self.config().items())

    def trim(self):
        """Deletes every record, as retention would. Returns the new first offset."""
        [reply] = self.admin.delete_records([TopicPartition(self.name, 0, -1)]).values()
        return reply.result().low_watermark

    def write(self, *records):
        """Each is a key and a value, and perhaps a time, and then perhaps headers."""
        producer, errors = Producer(self.settings | {"enable.idempotence": True}), []
        producer.list_topics(self.name, PATIENCE_SECONDS)
        for key, value, *more in records:
            producer.produce(
                self.name,
                value,
                key,
                **dict(zip(("timestamp", "headers"), more, strict=False)),
                on_delivery=lambda error, _: errors.append(error),
            )
        assert producer.flush(PATIENCE_SECONDS) == 0
        assert not any(errors), errors

    def read(self, isolation="read_committed"):
        settings = {
            "group.id": "tests",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "fetch.wait.max.ms": 10,
            "isolation.level": isolation,
        }
        records = []
        with closing(Consumer(self.settings | settings)) as consumer:
            start, _ = consumer.get_watermark_offsets(TopicPartition(self.name, 0))
            consumer.assign([TopicPartition(self.name, 0, start)])
            while not (message := consumer.poll(PATIENCE_SECONDS)).error():
                key, value = _text(message.key()), _text(message.value())
                marked = "tenet" in dict(message.headers() or [])
                records.append(Record(message.offset(), key, value, marked))
            assert message.error().code() == KafkaError._PARTITION_EOF
        return records

    def compact(self):
        """Has the broker remove every record that is superseded or aborted, and every tombstone."""
        eager = {"segment.ms": "1", "min.cleanable.dirty.ratio": "0.0", "delete.retention.ms": "0"}
        before = {name: value for name, value in self.config().items() if name in eager}
        self.configure(eager)

        def is_compact():
            self.write((NOOP, None))  # The newest segment is never compacted.
            records = [it for it in self.read("read_uncommitted") if it.key != NOOP]
            is_unique = len({it.key for it in records}) == len(records)
            return is_unique and all(it.value is not None for it in records)

        wait_for(is_compact, "compaction")
        self.configure(before)


def replay(records):
    """What a registry that follows Confluent's rules makes of them: each value by its key."""
    state = {}
    for record in records:
        value = record.value and json.loads(record.value)
        if record.type == "NOOP":
            continue
        if record.type == "DELETE_SUBJECT":
            for version in range(1, value["version"] + 1):
                state.get(schema_key(value["subject"], version), {})["deleted"] = True
        elif value is None:
            state.pop(record.key, None)
        elif record.type != "SCHEMA" or not any(_clash(value, it) for it in state.values()):
            state[record.key] = value
    return state


def _clash(one, other):
    def id_of(value):
        subject = value.get("subject", "")
        return subject.split(":")[1] if subject.startswith(":.") else "", value.get("id")

    return id_of(one) == id_of(other) and one["schema"] != other["schema"]


def everything(node):
    """All that an export holds but the audit trail: also purged IDs, floors and annotations."""
    with Api(node.admin_url, ca=node.ca) as api:
        lines = api.request("GET", "/tenet/v1/export").text.splitlines()
        return [*lines[1:-1], api.dump()]
