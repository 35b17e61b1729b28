"""The console commands, written with confluent-kafka for Python: the `console` scenario's baseline.

python -m bench.python_console consume|produce|validate SCHEMA [TOPIC [COUNT]]
"""

import json
import os
import sys
import uuid
from pathlib import Path

import fastavro
from confluent_kafka import Consumer, Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext


def _registry() -> SchemaRegistryClient:
    return SchemaRegistryClient({"url": os.environ["TENET_URL"]})


def _kafka() -> dict[str, str]:
    return {"bootstrap.servers": os.environ["TENET_BOOTSTRAP_SERVER"]}


def consume(topic: str, count: int) -> None:
    deserialize = AvroDeserializer(_registry())
    context = SerializationContext(topic, MessageField.VALUE)
    encode = json.JSONEncoder(separators=(",", ":")).encode
    own = {
        "group.id": str(uuid.uuid4()),
        "auto.offset.reset": "earliest",
        "enable.auto.commit": "false",
        "fetch.queue.backoff.ms": "5",
        "fetch.wait.max.ms": "100",
    }
    consumer = Consumer(_kafka() | own)
    consumer.subscribe([topic])
    while count:
        for record in consumer.consume(min(count, 500), 1):
            sys.stdout.write(encode(deserialize(record.value(), context)) + "\n")
            count -= 1
    consumer.close()


def produce(schema: str, topic: str) -> None:
    serialize = AvroSerializer(_registry(), schema)
    context = SerializationContext(topic, MessageField.VALUE)
    # Nothing polls until the end, so the queue must hold every record.
    own = {"enable.idempotence": True, "queue.buffering.max.messages": 10_000_000}
    producer = Producer(_kafka() | own | {"delivery.report.only.error": True})
    for line in sys.stdin:
        producer.produce(topic, serialize(json.loads(line), context))
    producer.flush()


def validate(schema: str) -> None:
    parsed = fastavro.parse_schema(json.loads(schema))
    print("Valid records:", sum(fastavro.validate(json.loads(line), parsed) for line in sys.stdin))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["consume", _, name, number]:
            consume(name, int(number))
        case ["produce", path, name]:
            produce(Path(path).read_text(), name)
        case ["validate", path]:
            validate(Path(path).read_text())
        case _:
            sys.exit(__doc__)
