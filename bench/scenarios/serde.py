"""The library's JSON Schema serdes beside Ajv, and its Protobuf serdes beside bare libprotobuf."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from bench.options import Options
from bench.processes import SERVER_CORE, taskset
from bench.programs import finish
from bench.report import TENET, Report, Target, column
from tools.registry import program

Json = dict[str, Any]
AJV_PACKAGE = "ajv@8.17.1"
STATUSES = ["NEW", "PAID", "SHIPPED", "RETURNED"]
WORDS = ["north", "pallet", "harbour", "express delivery", "crate", "fragile, this side up"]
STRING: Json = {"type": "string"}
WIDE_GROUPS = 16


@dataclass(frozen=True)
class Shape:
    """Records that also fit the message of the same name in bench/serde/records.proto."""

    name: str
    schema: Json
    record: Callable[[random.Random], Json]
    count: int


def _closed(properties: Json, required: Sequence[str] = ()) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(required or properties),
        "additionalProperties": False,
    }


def _small(rng: random.Random) -> Json:
    return {
        "id": f"{rng.getrandbits(64):016x}",
        "customer": f"{rng.choice(WORDS)} {rng.randrange(1000)}",
        "quantity": rng.randrange(1, 500),
        "price": rng.randrange(1, 100_000) / 100,
        "paid": rng.random() < 0.5,
        "status": rng.choice(STATUSES),
    }


def _wide(rng: random.Random) -> Json:
    record: Json = {}
    for i in range(WIDE_GROUPS):
        record[f"text_{i}"] = rng.choice(WORDS)
        record[f"count_{i}"] = rng.randrange(1_000_000)
        record[f"ratio_{i}"] = round(rng.random(), 4)
        record[f"flag_{i}"] = rng.random() < 0.5
    return record


def _deep(rng: random.Random, levels: int = 20) -> Json:
    record: Json = {"label": rng.choice(WORDS), "level": levels}
    return record | {"child": _deep(rng, levels - 1)} if levels > 1 else record


def _large(rng: random.Random) -> Json:
    return {"batch": rng.choice(WORDS), "orders": [_small(rng) for _ in range(1000)]}


SMALL = _closed(
    {
        "id": {"type": "string", "minLength": 1, "maxLength": 64},
        "customer": STRING,
        "quantity": {"type": "integer", "minimum": 0},
        "price": {"type": "number", "exclusiveMinimum": 0},
        "paid": {"type": "boolean"},
        "status": {"enum": STATUSES},
    }
)
WIDE_TYPES = {"text": "string", "count": "integer", "ratio": "number", "flag": "boolean"}
WIDE = _closed({f"{n}_{i}": {"type": t} for i in range(WIDE_GROUPS) for n, t in WIDE_TYPES.items()})
DEEP = _closed(
    {"label": STRING, "level": {"type": "integer"}, "child": {"$ref": "#"}}, ["label", "level"]
)
LARGE = _closed({"batch": STRING, "orders": {"type": "array", "items": SMALL}})
SHAPES = [
    Shape("small", SMALL, _small, 500),
    Shape("wide", WIDE, _wide, 100),
    Shape("deep", DEEP, _deep, 100),
    Shape("large", LARGE, _large, 2),
]


def run_json(options: Options, report: Report) -> None:
    modules = _install_ajv(options)
    script = Path(__file__).parents[1] / "serde" / "ajv.js"
    for shape in SHAPES:
        schema = options.folder / f"{shape.name}.json"
        schema.write_text(json.dumps(shape.schema))
        inputs = [schema, _write_records(shape, options, report), options.seconds]
        contenders = {
            TENET: partial(_rates, [_driver(), "json", *inputs]),
            "Ajv": partial(_rates, ["env", f"NODE_PATH={modules}", "node", script, *inputs]),
        }
        rounds = report.interleave(shape.name, options.rounds, contenders)
        # Ajv has one rate, which is both its first and its last.
        for step, position in [("serialize", 0), ("deserialize", -1)]:
            rates = column(rounds, itemgetter(position))
            target = Target("ratio", "at least", 2)
            report.compare(f"{shape.name}, {step}", "/s", rates, "Ajv", target)
    report.note("Ajv's time includes JSON.parse, which builds objects; Tenet's serdes build none.")


def run_protobuf(options: Options, report: Report) -> None:
    for shape in SHAPES:
        records = _write_records(shape, options, report)
        both = partial(_rates, [_driver(), "protobuf", shape.name, records, options.seconds])
        rounds = report.interleave(shape.name, options.rounds, {TENET: both}).get(TENET)
        if not rounds:
            continue
        for step, ours in [("serialize", 0), ("deserialize", 2)]:
            rates = {TENET: [r[ours] for r in rounds], "libprotobuf": [r[ours + 1] for r in rounds]}
            target = Target("ratio", "at least", 0.9)
            report.compare(f"{shape.name}, {step}", "/s", rates, "libprotobuf", target)


def _driver() -> Path:
    return program().parent / "bench" / "serde_bench"


def _write_records(shape: Shape, options: Options, report: Report) -> Path:
    rng = random.Random(0)
    lines = [json.dumps(shape.record(rng), separators=(",", ":")) for _ in range(shape.count)]
    path = options.folder / f"{shape.name}.jsonl"
    path.write_text("\n".join(lines) + "\n")
    report.note(f"A {shape.name} record has {sum(map(len, lines)) // len(lines):,} bytes of JSON.")
    return path


def _install_ajv(options: Options) -> Path:
    folder = (options.scratch / AJV_PACKAGE).resolve()
    if not (folder / "node_modules" / "ajv").is_dir():
        finish(
            ["npm", "install", "--no-audit", "--ignore-scripts", "--prefix", folder, AJV_PACKAGE]
        )
    return folder / "node_modules"


def _rates(command: Sequence[object]) -> list[float]:
    return [float(word) for word in finish([*taskset(SERVER_CORE), *command]).output.split()]
