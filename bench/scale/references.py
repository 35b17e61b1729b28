"""The longest chain and the widest closure of references that the default limits allow."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from bench import schemas
from bench.registries import call
from bench.scale.growth import LINEAR, Probe, Shape
from bench.wrk import UNIQUE
from tools.registry import Client, Server

_MOST_DIRECT = 1_000
_ROOT = 0

# The nodes that each one refers to. They all have higher numbers.
Graph = dict[int, Sequence[int]]


def _chain(size: int) -> Graph:
    return {node: range(node + 1, min(node + 1, size) + 1) for node in range(size + 1)}


def _closure(size: int) -> Graph:
    graph: Graph = dict.fromkeys(range(size + 1), ())
    graph[_ROOT] = range(1, size + 1, _MOST_DIRECT)
    for branch in graph[_ROOT]:
        graph[branch] = range(branch + 1, min(branch + _MOST_DIRECT, size + 1))
    return graph


def _avro(node: int, targets: Sequence[int], note: str) -> str:
    fields = [{"name": f"f{target}", "type": f"T{target}"} for target in targets]
    return json.dumps({"type": "record", "name": f"T{node}", "doc": note, "fields": fields})


def _json(node: int, targets: Sequence[int], note: str) -> str:
    fields = {f"f{target}": {"$ref": f"T{target}"} for target in targets}
    return json.dumps({"type": "object", "title": f"T{node} {note}", "properties": fields})


def _protobuf(node: int, targets: Sequence[int], note: str) -> str:
    imports = "".join(f'import "T{target}";\n' for target in targets)
    fields = "".join(f"T{target} f{target} = {target};\n" for target in targets)
    option = f'option java_package = "{note}";'
    return f'syntax = "proto3";\n{imports}{option}\nmessage T{node} {{\n{fields}}}\n'


_TEXTS = {"AVRO": _avro, "JSON": _json, "PROTOBUF": _protobuf}


def shapes() -> list[Shape]:
    graphs: list[tuple[str, Callable[[int], Graph], tuple[int, int, int]]] = [
        ("Chain", _chain, (1, 10, 100)),
        ("Closure", _closure, (10, 1_000, 10_000)),
    ]
    return [
        Shape(f"{title} in {kind}", sizes, partial(_fill, kind, make), partial(_probes, kind, make))
        for title, make, sizes in graphs
        for kind in schemas.FORMATS
    ]


def _content(kind: str, graph: Graph, node: int, note: str) -> dict[str, Any]:
    references = [{"name": f"T{it}", "subject": f"t{it}", "version": 1} for it in graph[node]]
    text = _TEXTS[kind](node, graph[node], note)
    return {"schemaType": kind, "schema": text, "references": references}


def _fill(kind: str, make: Callable[[int], Graph], data: Path, size: int) -> None:
    graph = make(size)
    wanted = [
        {"subject": f"t{node}", **_content(kind, graph, node, "first")}
        for node in sorted(graph, reverse=True)
    ]
    with Server(data) as server, server.client() as client:
        call(client, "POST", "/tenet/v1/apply", {"subjects": wanted})


def _probes(kind: str, make: Callable[[int], Graph], client: Client, size: int) -> list[Probe]:
    graph = make(size)
    path, own = f"/subjects/t{_ROOT}", f"/tenet/v1/subjects/t{_ROOT}"
    known = call(client, "GET", f"{path}/versions/1")
    linear = partial(Probe, growth=LINEAR)

    def root(note: str) -> str:
        return json.dumps(_content(kind, graph, _ROOT, note))

    return [
        Probe("By ID", f"GET /schemas/ids/{known['id']}", known["guid"]),
        linear("Lookup", f"POST {path}", known["guid"], root("first")),
        linear("Failed lookup", f"POST {path}", "40403", root(f"miss{UNIQUE}"), 404),
        linear("Compatibility", f"POST /compatibility{path}/versions", "true", root(f"t{UNIQUE}")),
        linear("Check, explained", f"POST {own}/check", '"compatible":true', root(f"c{UNIQUE}")),
        linear("Registration", f"POST {path}/versions", "guid", root(f"new{UNIQUE}")),
        linear("Field tree", f"GET {own}/versions/1/fields", '"f1"'),
        linear("Diff", f"GET {own}/diff?from=1", "changes"),
    ]
