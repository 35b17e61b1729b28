"""Small schemas. Each Avro builder keeps canonical key order, so its compact JSON is canonical."""


def field(name, type_="string", **more):
    return {"name": name, "type": type_, **more}


def record(name, *fields, namespace=None):
    scope = {"namespace": namespace} if namespace else {}
    return {"type": "record", "name": name, **scope, "fields": list(fields)}


def decimal(precision, scale):
    return {"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale}


def revision(number):
    """Distinct for each number, and fully compatible with every other revision."""
    return record("Item", field(f"f{number}", "int", default=0))


def proto(body):
    return f'syntax = "proto3";\n\n{body}\n'


ADDRESS = record("Addr", field("city"))
USER = record("User", field("a", "Addr"))
RULE = {"name": "r", "kind": "TRANSFORM", "mode": "WRITEREAD", "type": "CEL", "expr": "true"}

GATE = record("GateScan", field("gate"), field("badge"), namespace="depot")
STOP = record("Stop", field("zip"), namespace="fleet")
TRIP = record("Trip", field("stops", {"type": "array", "items": "Stop"}), namespace="fleet")


def plus(schema, *fields):
    return schema | {"fields": [*schema["fields"], *fields]}


GATE_BAD = plus(GATE, field("lane"))
GATE_2 = plus(GATE, field("lane", default="main"))
