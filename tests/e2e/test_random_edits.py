"""Verdicts, examples and corrections for seeded random edits, judged by other implementations."""

from random import Random

from e2e import avro_edits, avro_oracle, protobuf_edits, protobuf_oracle
from e2e.api import reference
from e2e.verdicts import Audit, Side, seeds

LEVELS = ["BACKWARD", "FORWARD", "FULL"]


def audit_seeds(api, subject, oracle, count, make_sides):
    audit = Audit(api, oracle)
    for seed in seeds(count):
        old, new = make_sides(random := Random(seed), f"{subject}-{seed}")
        try:
            audit.run(f"{subject}-{seed}", old, new, LEVELS[seed % 3], random)
        except Exception as error:
            error.add_note(f"seed {seed}, {LEVELS[seed % 3]}\n{old}\n{new}")
            raise
    print(audit)
    assert audit.counts["accepted"] > count / 5
    assert audit.counts["corrected"] > 0.8 * audit.counts["refusals"] > count / 5
    return audit


def test_avro(api, subject):
    audit = audit_seeds(
        api, subject, avro_oracle, 300, lambda random, _: map(Side, avro_edits.edited_pair(random))
    )
    # Implementations differ in what they make of these.
    assert audit.unexplained.keys() <= {("AMBIGUOUS_FIELD_ALIAS", "not-found")}


def test_protobuf(api, subject):
    def make_sides(random, name):
        for side, (text, shared) in zip("ab", protobuf_edits.edited_pair(random), strict=True):
            api.register(name + side, shared, schemaType="PROTOBUF")
            yield Side(text, [reference("shared.proto", name + side)], {"shared.proto": shared})

    audit = audit_seeds(api, subject, protobuf_oracle, 150, make_sides)
    assert audit.counts["examples"] > 0.6 * audit.counts["problems"]
