"""Small schemas. Each Avro builder keeps canonical key order, so its compact JSON is canonical."""


def field(name, type_="string", **more):
    return {"name": name, "type": type_, **more}


def record(name, *fields, namespace=None):
    scope = {"namespace": namespace} if namespace else {}
    return {"type": "record", "name": name, **scope, "fields": list(fields)}


def revision(number):
    """Distinct for each number, and fully compatible with every other revision."""
    return record("Item", field(f"f{number}", "int", default=0))


def proto(body):
    return f'syntax = "proto3";\n\n{body}\n'


ADDRESS = record("Addr", field("city"))
USER = record("User", field("a", "Addr"))
RULE = {"name": "r", "kind": "TRANSFORM", "mode": "WRITEREAD", "type": "CEL", "expr": "true"}
