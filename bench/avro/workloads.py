"""The schemas and messages that every contender codes."""

import json
import os
import struct
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from tools.avro_random import Values

OWN = Path(__file__).parent / "schemas"
REAL = {
    "venice": "real-schemas/avro/venice/PushJobDetails.v6.avsc",
    "fink": "real-schemas/avro/fink/distribution_schema_fink_ztf_2.5_3.5.3.avsc",
}
# Too many for branch prediction to learn by heart, and few enough to stay in the cache.
MESSAGE_BYTES = 256 << 10


@dataclass(frozen=True)
class Workload:
    name: str
    full_name: str
    messages: int
    mean_bytes: float

    @property
    def is_real(self) -> bool:
        return self.name in REAL


class Ordinary(Values):
    """Values of everyday sizes. A field's name may ask for a time, a long text or many items."""

    def count(self, depth: int, field: str) -> int:
        return 1000 if field.startswith("many_") else self.random.randint(1, 4)

    def scalar(self, kind: str, field: str) -> Any:
        random = self.random
        size = 8000 if field.startswith("long_") else random.randint(4, 28)
        match kind:
            case "int" | "long" if kind == "int" or "time" not in field.lower():
                return random.getrandbits(random.choice([4, 10, 10, 24]))
            case "long":
                return 1_700_000_000_000 + random.getrandbits(32)
            case "float" | "double":
                return random.uniform(0, 1000)
            case "string":
                return "".join(random.choices("abcdefghijklmnopqrstuvwxyz -", k=size))
            case "bytes":
                return random.randbytes(size)
        return super().scalar(kind, field)


def older_version(text: str) -> str:
    """Each record lacks its last field if that has a default; the root has one since removed."""

    def shortened(members: dict[str, Any]) -> dict[str, Any]:
        if members.get("fields") and "default" in members["fields"][-1]:
            last = json.dumps(members["fields"][-1]["type"])
            # The definition of a named type may be needed further on.
            members["fields"] = members["fields"][: None if '"name"' in last else -1]
        return members

    schema = json.loads(text, object_hook=shortened)
    schema["fields"].insert(1, {"name": "retired", "type": "string"})
    return json.dumps(schema)


def _with_capitals(text: str) -> str:
    """Avro C++ generates code that does not compile where a record and a field share a name."""

    def renamed(members: dict[str, Any]) -> dict[str, Any]:
        if "fields" in members:
            members["name"] = members["name"][0].upper() + members["name"][1:]
        return members

    return json.dumps(json.loads(text, object_hook=renamed))


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def _write(folder: Path, name: str, text: str) -> Workload:
    values = Ordinary(text, Random(0))
    sizes: list[int] = []
    write_if_changed(folder / f"{name}.avsc", text)
    with (folder / f"{name}.bin").open("wb") as file:
        while file.tell() < MESSAGE_BYTES:
            message = values.encode(values.make())
            file.write(struct.pack("<I", len(message)) + message)
            sizes.append(len(message))
    return Workload(name, values.schema["name"], len(sizes), sum(sizes) / len(sizes))


def write_workloads(folder: Path) -> list[tuple[Workload, Workload]]:
    """Each workload, with the same for an older writer. Real schemas come from $TENET_CASES."""
    files = {name: OWN / f"{name}.avsc" for name in ("small", "wide", "nested", "large")}
    real = {name: Path(os.environ.get("TENET_CASES", ""), file) for name, file in REAL.items()}
    files |= {name: file for name, file in real.items() if file.exists()}
    texts = {name: _with_capitals(file.read_text()) for name, file in files.items()}
    return [
        (_write(folder, name, text), _write(folder, f"{name}.older", older_version(text)))
        for name, text in texts.items()
    ]
