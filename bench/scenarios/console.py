"""`tenet consume`, `produce` and `validate` on a real broker, each timed from start to exit."""

import filecmp
import json
import random
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench.options import Options
from bench.programs import finish, kcat_reading
from bench.report import TENET, InvalidRound, Report, Target, progress
from tools.kafka import Broker
from tools.registry import Server, program

PYTHON = "Python client"
KCAT = "kcat, undecoded"
# The Python client gets this many times fewer records, and still runs for longer.
_PYTHON_SHARE = 5

_ITEM = {
    "type": "record",
    "name": "Item",
    "fields": [
        {"name": "sku", "type": "string"},
        {"name": "count", "type": "int"},
        {"name": "price", "type": "double"},
    ],
}
_ORDER = {
    "type": "record",
    "name": "Order",
    "fields": [
        {"name": "id", "type": "long"},
        {"name": "customer", "type": "string"},
        {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["OPEN", "PAID"]}},
        {"name": "gift", "type": "boolean"},
        {"name": "items", "type": {"type": "array", "items": _ITEM}},
    ],
}


@dataclass(frozen=True)
class Workload:
    name: str
    items: int
    records: int

    def line(self, chance: random.Random) -> str:
        items = [
            {
                "sku": f"sku-{chance.getrandbits(32):08x}",
                "count": chance.randrange(100),
                "price": chance.randrange(10_000) + chance.choice([0.25, 0.5, 0.99]),
            }
            for _ in range(self.items)
        ]
        order = {
            "id": chance.getrandbits(40),
            "customer": f"customer-{chance.randrange(10**6)}",
            "state": "PAID",
            "gift": False,
            "items": items,
        }
        return json.dumps(order, separators=(",", ":")) + "\n"


WORKLOADS = [Workload("small", 2, 1_500_000), Workload("large", 400, 15_000)]


def run(options: Options, report: Report) -> None:
    schema = options.folder / "order.avsc"
    schema.write_text(json.dumps(_ORDER))
    with (
        Broker(options.folder / "kafka", long_run=True) as broker,
        Server(options.folder / "registry") as server,
    ):
        for workload in WORKLOADS:
            progress(f"console: preparing {workload.name} records")
            with report.attempt(workload.name):
                _Race(workload, schema, broker.address, server.url).measure(options.rounds, report)
    report.note(
        "Avro records. Times include starting, connecting and joining a group, and the broker "
        "shares the cores. kcat only copies the bytes, so its Avro mode cannot be faster."
    )


class _Race:
    def __init__(self, workload: Workload, schema: Path, address: str, url: str) -> None:
        self.workload = workload
        self.schema = schema
        self.address = address
        self.url = url
        chance = random.Random(0)
        self.sample = [workload.line(chance) for _ in range(100)]
        self.counts = {TENET: workload.records, PYTHON: workload.records // _PYTHON_SHARE}
        self.inputs = {
            name: schema.with_name(f"{count}.jsonl") for name, count in self.counts.items()
        }
        for name, path in self.inputs.items():
            path.write_text("".join(self.sample) * (self.counts[name] // len(self.sample)))
        self.output = schema.with_name("output")

    def measure(self, rounds: int, report: Report) -> None:
        self._produce(TENET, self.workload.name)
        consumers = self._both(self._consume)
        if shutil.which("kcat"):
            consumers[KCAT] = self._copy
        size = f"{self.workload.name} records ({len(self.sample[0]):,} bytes of JSON)"
        rates = report.interleave(f"consume, {size}", rounds, consumers)
        report.compare(f"Consume, {size}", "/s", rates, PYTHON, Target("ratio", "at least", 10))
        report.compare(f"Consume, {size}", "/s", rates, KCAT)
        for action, work in (("Produce", self._produce_and_drop), ("Validate", self._validate)):
            rates = report.interleave(f"{action.lower()}, {size}", rounds, self._both(work))
            report.compare(f"{action}, {size}", "/s", rates, PYTHON)

    @staticmethod
    def _both(work: Callable[[str], float]) -> dict[str, Callable[[], float]]:
        return {name: partial(work, name) for name in (TENET, PYTHON)}

    def _seconds(self, command: Sequence[Any], source: Path = Path("/dev/null")) -> float:
        variables = {"TENET_URL": self.url, "TENET_BOOTSTRAP_SERVER": self.address}
        with source.open("rb") as stdin, self.output.open("wb") as stdout:
            return finish(command, variables, stdin, stdout).seconds

    def _python(self, action: str, *arguments: object) -> list[object]:
        return [sys.executable, "-m", "bench.python_console", action, self.schema, *arguments]

    def _consume(self, who: str) -> float:
        topic, count = self.workload.name, self.counts[who]
        ours = [program(), "consume", "--topic", topic, "--from-beginning", "--max-messages", count]
        seconds = self._seconds(ours if who == TENET else self._python("consume", topic, count))
        if not filecmp.cmp(self.output, self.inputs[who], shallow=False):
            raise InvalidRound("it did not print the lines that were sent")
        return count / seconds

    def _copy(self) -> float:
        count = self.workload.records
        return count / self._seconds([*kcat_reading(self.address, self.workload.name), "-c", count])

    def _produce(self, who: str, topic: str) -> float:
        self._seconds([program(), "topic", "create", topic])
        ours = [
            program(),
            "produce",
            "--topic",
            topic,
            "--property",
            f"value.schema.file={self.schema}",
        ]
        command = ours if who == TENET else self._python("produce", topic)
        return self.counts[who] / self._seconds(command, self.inputs[who])

    def _produce_and_drop(self, who: str) -> float:
        topic = f"sent-{time.monotonic_ns()}"
        rate = self._produce(who, topic)
        last = [
            "--partition",
            0,
            "--offset",
            self.counts[who] - 1,
            "--max-messages",
            1,
            "--timeout-ms",
            5000,
        ]
        self._seconds([program(), "consume", "--topic", topic, *last])
        if self.output.read_text() != self.sample[-1]:
            raise InvalidRound("the topic does not end with the last line")
        self._seconds([program(), "topic", "delete", topic])
        return rate

    def _validate(self, who: str) -> float:
        ours = [program(), "validate", "--schema", self.schema]
        seconds = self._seconds(
            ours if who == TENET else self._python("validate"), self.inputs[who]
        )
        if self.output.read_text() != f"Valid records: {self.counts[who]}\n":
            raise InvalidRound("it did not check every record")
        return self.counts[who] / seconds
