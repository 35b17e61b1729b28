"""Whole tasks, as a user would carry them out."""

import io

import fastavro
import pytest
from e2e.api import Error, compact
from e2e.schemas import field, record

HOTEL, ROOM, NIGHTS = field("hotel"), field("roomCode"), field("nights", "int")
BOOKING = record("Booking", HOTEL, ROOM, NIGHTS)
SAMPLE = {"hotel": "h", "roomCode": "r", "nights": 2, "status": "s"}


def read_back(value, writer, reader):
    data = io.BytesIO()
    fastavro.schemaless_writer(data, writer, value)
    return fastavro.schemaless_reader(io.BytesIO(data.getvalue()), writer, reader)


def test_rest_api_by_hand(fresh):
    rest = field("carrier"), field("weight")
    parcel = record("Parcel", field("code"), *rest)
    id_ = fresh.register("parcels-value", parcel)["id"]
    fresh.register("parcels-value", record("Parcel", field("ref", aliases=["code"]), *rest))
    assert fresh.get("/subjects") == ["parcels-value"]
    assert fresh.versions("parcels-value") == [1, 2]
    first = {"subject": "parcels-value", "version": 1, "id": id_, "schema": compact(parcel)}
    assert fresh.version("parcels-value", 1).items() >= first.items()
    assert fresh.version("parcels-value", "latest")["version"] == 2
    assert fresh.get(f"/schemas/ids/{id_}")["schema"] == compact(parcel)

    sensor = record("Sensor", field("serial"), namespace="plant")
    id_ = fresh.register("sensors-value", sensor)["id"]
    assert fresh.register("sensors-value", sensor)["id"] == id_
    assert fresh.register("other", sensor)["id"] == id_
    assert fresh.lookup("sensors-value", sensor).items() >= {"id": id_, "version": 1}.items()

    wider = sensor | {"fields": [field("serial"), field("floor", "int", default=-1)]}
    assert fresh.check("sensors-value", wider) == {"is_compatible": True}
    assert fresh.check("sensors-value", BOOKING) == {"is_compatible": False}
    assert fresh.try_register("sensors-value", BOOKING) == Error(40901)
    assert fresh.try_register("sensors-value", {"type": "nope"}) == Error(42201)
    assert fresh.versions("sensors-value") == [1]

    assert fresh.get("/config") == {"compatibilityLevel": "BACKWARD"}
    fresh.configure("sensors-value", compatibility="NONE")
    assert fresh.register("sensors-value", BOOKING)["version"] == 2
    assert fresh.try_register("other", BOOKING) == Error(40901)


def test_field_is_dropped_under_full_by_first_giving_it_a_default(api, context):
    def note(*fields):
        return record("MeterNote", *fields, namespace="grid")

    name = context + "meters-value"
    text, source = field("text", doc="Remark"), field("source", default="manual")
    defaulted, dropped = note(text | {"default": ""}, source), note(source)
    api.configure(name, compatibility="FULL")
    api.register(name, note(text))
    assert api.try_register(name, note(text, field("source"))) == Error(40901)
    assert api.register(name, note(text, source))["version"] == 2
    assert api.try_register(name, dropped) == Error(40901)
    assert api.register(name, defaulted).items() >= {"id": 3, "version": 3}.items()
    api.configure(name, compatibility="FULL_TRANSITIVE")
    assert api.try_register(name, dropped) == Error(40901)
    api.configure(name, compatibility="FULL")
    assert api.register(name, dropped)["version"] == 4
    writer, reader = (api.version(name, number, "/schema") for number in (4, 3))
    assert read_back({"source": "auto"}, writer, reader) == {"text": "", "source": "auto"}


# Each change: the new fields, then whether it is backward and forward compatible.
CHANGES = {
    "add with default": ([HOTEL, ROOM, NIGHTS, field("status", default="new")], True, True),
    "add without default": ([HOTEL, ROOM, NIGHTS, field("status")], False, True),
    "drop": ([HOTEL, NIGHTS], True, False),
    "replace": ([HOTEL, field("wing", "int"), field("room", "int"), NIGHTS], False, False),
    "to long": ([HOTEL, ROOM, field("nights", "long")], True, False),
    "to nullable": ([HOTEL, ROOM, field("nights", ["null", "int"])], True, False),
    "to string": ([HOTEL, ROOM, field("nights")], False, False),
}


@pytest.mark.parametrize("level", ["BACKWARD", "FORWARD", "FULL", "NONE"])
@pytest.mark.parametrize(("fields", "backward", "forward"), CHANGES.values(), ids=CHANGES)
def test_level_accepts_what_its_readers_can_read(api, subject, level, fields, backward, forward):
    changed = record("Booking", *fields)
    allowed = {"BACKWARD": backward, "FORWARD": forward, "FULL": backward and forward, "NONE": True}
    api.configure(subject, compatibility=level)
    api.register(subject, BOOKING)
    if not allowed[level]:
        assert api.try_register(subject, changed) == Error(40901)
        return
    assert api.register(subject, changed)["version"] == 2
    old, new = (api.version(subject, number, "/schema") for number in (1, 2))
    if backward:
        assert read_back(SAMPLE, old, new)["nights"] == 2
    if forward:
        assert read_back(SAMPLE, new, old)["nights"] == 2


@pytest.mark.parametrize("level", ["BACKWARD", "FORWARD", "FULL", "NONE"])
def test_defaults_orders_and_aliases_come_and_go_freely(api, subject, level):
    api.configure(subject, compatibility=level)
    steps = [
        {},
        {"default": 1, "order": "descending", "aliases": ["stay"]},
        {"default": 2, "order": "ignore", "aliases": ["days"]},
        {"doc": "Nothing else is left"},
    ]
    for number, extras in enumerate(steps, 1):
        schema = record("Booking", HOTEL, ROOM, NIGHTS | extras)
        assert api.register(subject, schema)["version"] == number
