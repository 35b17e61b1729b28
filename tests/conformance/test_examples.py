"""Examples and corrections for other projects' schemas, judged by other implementations."""

import json
from itertools import permutations
from random import Random

import pytest
from conformance.cases import DIFFS, diff_side, read, register_real_schemas
from e2e import avro_oracle, protobuf_oracle
from e2e.verdicts import Audit, Side


@pytest.fixture
def show(capsys):
    def print_audit(what, audit):
        with capsys.disabled():
            print(f"\n{what}: {audit}")

    return print_audit


def case_side(api, subject, case, side):
    request = diff_side(api, subject, "PROTOBUF", case, side)
    imports = {d["name"]: d["dependency"] for d in case.get(f"{side}_dependencies", [])}
    return Side(request["schema"], request["references"], imports)


def test_protobuf_cases(fresh, show):
    audit = Audit(fresh, protobuf_oracle)
    for index, case in enumerate(json.loads(read(DIFFS / "protobuf/diff-schema-examples.json"))):
        old, new = (case_side(fresh, f"case{index}", case, s) for s in ("original", "update"))
        audit.run(f"case{index}", old, new, "BACKWARD", Random(index))
    show("Protobuf cases", audit)
    assert audit.counts["refusals"] == 26
    assert audit.counts["refusals with an example"] >= 22
    assert {reason for _, reason in audit.unexplained} == {"rule"}


def real_histories(api, kind):
    """Each subject's versions, oldest first."""
    histories = {}
    for _, (subject, _, text, members, _) in register_real_schemas(api):
        if members["schemaType"] != kind:
            continue
        imports = {}
        for reference in members["references"]:
            used = histories[reference["subject"]][reference["version"] - 1]
            imports |= used.imports | {reference["name"]: used.text}
        histories.setdefault(subject, []).append(Side(text, members["references"], imports))
    return histories


@pytest.mark.parametrize("oracle", [avro_oracle, protobuf_oracle], ids=["avro", "protobuf"])
def test_every_pair_of_real_versions(fresh, oracle, show):
    audit = Audit(fresh, oracle)
    for subject, versions in real_histories(fresh, oracle.KIND).items():
        for (i, old), (j, new) in permutations(enumerate(versions), 2):
            name = f"{subject}-{i}-{j}"
            audit.run(name, old, new, "BACKWARD", Random(name))
    show(f"Real {oracle.KIND} versions", audit)
    assert audit.counts["examples"] > 0
    assert oracle is protobuf_oracle or not audit.unexplained
