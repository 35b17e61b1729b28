"""A broker and a registry, used through the commands, the example programs and a plain client."""

import subprocess
from pathlib import Path

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic
from e2e.api import compact
from e2e.commands import Tenet, run_program

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS, program

EXAMPLES = Path(__file__).parents[2] / "examples"
SASL_USER, SASL_PASSWORD = "app", "kafka-secret"


def flags(properties):
    """A `--property` for each entry. A value that is not text is passed as JSON."""
    texts = {n: v if isinstance(v, str) else compact(v) for n, v in (properties or {}).items()}
    return [part for name, text in texts.items() for part in ("--property", f"{name}={text}")]


def prefix(schema_id):
    return b"\0" + schema_id.to_bytes(4, "big")


class Cluster:
    """One broker and one registry."""

    def __init__(self, address, url):
        self.address = address
        self.url = url
        self.run = Tenet(url, TENET_BOOTSTRAP_SERVER=address)
        self._settings = {"bootstrap.servers": address}
        self._admin = AdminClient(self._settings)

    def running(self, *arguments, **options):
        return self.run.running(*arguments, stdin=subprocess.PIPE, text=True, bufsize=-1, **options)

    def produce(self, topic, schema, lines, *more, properties=None):
        given = flags({"value.schema": schema} | (properties or {}))
        return self.run("produce", "--topic", topic, *given, *more, lines=lines)

    def consume(self, topic, count, *more, properties=None):
        start = ("--topic", topic, "--from-beginning", "--max-messages", str(count))
        return self.run("consume", *start, *flags(properties), *more)

    def example(self, name, topic, folder, *more, lines=(), kafka=None, registry=None):
        files = {
            folder / "kafka.properties": self._settings
            | {"group.id": topic}
            | {"auto.offset.reset": "earliest", "fetch.wait.max.ms": 10}
            | (kafka or {}),
            folder / "registry.properties": {"schema.registry.url": self.url} | (registry or {}),
        }
        for path, settings in files.items():
            path.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        example = program().resolve().parent / "examples" / name
        return run_program([example, topic, *files, *more], lines, cwd=EXAMPLES)

    def create(self, topic, partitions=1, **config):
        settings = {name.replace("_", "."): value for name, value in config.items()}
        self._admin.create_topics([NewTopic(topic, partitions, config=settings)])[topic].result()
        wait_for(lambda: topic in self._admin.list_topics().topics, topic)
        return topic

    def producer(self, **settings):
        return Producer(self._settings | settings)

    def write(self, topic, *records):
        """A record is a value, or the arguments of `Producer.produce`."""
        producer, failures = self.producer(), []
        for record in records:
            arguments = record if isinstance(record, dict) else {"value": record}
            producer.produce(topic, on_delivery=lambda e, _: e and failures.append(e), **arguments)
        assert (producer.flush(PATIENCE_SECONDS), failures) == (0, [])

    def consumer(self, group, **settings):
        quick = {"auto.offset.reset": "earliest", "fetch.wait.max.ms": 10}
        return Consumer(self._settings | quick | {"group.id": group} | settings)

    def read(self, topic, partition=0):
        """Every record that the partition holds."""
        consumer = self.consumer("none", **{"enable.auto.commit": False})
        try:
            where = TopicPartition(topic, partition, 0)
            _, end = consumer.get_watermark_offsets(where, PATIENCE_SECONDS)
            consumer.assign([where])
            return take(consumer, end)
        finally:
            consumer.close()

    def committed(self, group, topic):
        """The group's next offset in partition 0."""
        consumer = self.consumer(group, **{"enable.auto.commit": False})
        try:
            return max(
                0, consumer.committed([TopicPartition(topic, 0)], PATIENCE_SECONDS)[0].offset
            )
        finally:
            consumer.close()


def take(consumer, count):
    records = consumer.consume(count, PATIENCE_SECONDS) if count else []
    assert [record.error() for record in records] == [None] * count
    return records
