"""An ID keeps its meaning, even after it has been deleted for good."""

from e2e.api import Error, reference
from e2e.schemas import field, record

ORDER = record("Order", field("side", "Side"))


def side(*symbols):
    return {"type": "enum", "name": "Side", "symbols": symbols}


def test_purged_id_is_not_imported_over_another_referenced_schema(api, context):
    dependency, orders = context + "side", context + "orders"
    references = [reference("Side", "side")]
    api.register(dependency, side("BUY", "SELL"))
    id_ = api.register(orders, ORDER, references=references)["id"]
    api.purge(orders)
    api.purge(dependency)
    api.set_mode(orders, "IMPORT")

    api.register(dependency, side("SELL", "BUY"))
    assert api.try_register(orders, ORDER, references=references, id=id_) == Error(42205)
    api.purge(dependency)
    api.register(dependency, side("BUY", "SELL"))
    assert api.register(orders, ORDER, references=references, id=id_)["id"] == id_


def test_purged_id_is_not_imported_with_content_whose_guid_collides(api, context):
    subject = context + "a"
    id_ = api.register(subject, '"int"', metadata={"properties": {"ab": "c"}})["id"]
    api.purge(subject)
    api.set_mode(subject, "IMPORT")
    colliding = {"properties": {"a": "bc"}}
    assert api.try_register(subject, '"int"', metadata=colliding, id=id_) == Error(42205)


def test_entering_import_spares_subjects_that_do_not_enter_it(fresh):
    for subject in ("plain", "guarded", ":.eu:other"):
        fresh.register(subject, '"int"')
        fresh.remove(subject)
    fresh.set_mode("guarded", "READONLY")
    fresh.put("/mode", {"mode": "IMPORT"})
    assert fresh.get("/subjects?deleted=true") == [":.eu:other", "guarded"]
