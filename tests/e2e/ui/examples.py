"""The schemas that the UI's tests add and evolve."""

from e2e.schemas import field, plus, record

GATE1 = record("GateScan", field("gate"), field("badge"), namespace="depot")
GATE_BAD = plus(GATE1, field("lane"))
GATE2 = plus(GATE1, field("lane", default="main"))

PARCEL1 = record("Parcel", field("code"), field("carrier"), field("weight"))
PARCEL2 = record("Parcel", field("ref", aliases=["code"]), field("carrier"), field("weight"))

NOTE1 = record("MeterNote", field("text", doc="Remark"), namespace="grid")
NOTE_BAD = plus(NOTE1, field("source"))
NOTE2 = plus(NOTE1, field("source", default="manual"))
NOTE3 = NOTE2 | {"fields": [field("text", doc="Remark", default=""), NOTE2["fields"][1]]}
NOTE4 = NOTE2 | {"fields": NOTE2["fields"][1:]}
METER_KEY = record("MeterKey", field("meter", "int"), namespace="grid")

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
