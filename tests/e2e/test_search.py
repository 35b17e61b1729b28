"""The paged list of subjects, and searching it."""

import random
from urllib.parse import urlencode

import pytest
from e2e.api import Api, Error, accepted
from e2e.management import add, set_state
from e2e.schemas import field, proto, record, revision


def search(api, **query):
    found, page = [], {"next": ""}
    while "next" in page:
        page = accepted(api.get("/tenet/v1/subjects?" + urlencode(query | {"after": page["next"]})))
        found += page["subjects"]
    return found


def names(api, **query):
    return [it["subject"] for it in search(api, **query)]


@pytest.fixture(scope="module")
def stocked(new_server):
    inner = record("Depot", field("bay", doc="Where the Größe is\nmeasured"))
    load = {
        "title": "Load",
        "properties": {"pallets": {"description": "Stacked twice", "default": {"title": "hidden"}}},
    }
    with new_server() as server, Api(server.url) as api:
        add(api, "gates", record("GateScan", field("lane"), field("at", inner)), versionName="1.0")
        api.register("loads", load, schemaType="JSON")
        api.register(
            ":.eu:ticks", proto("message Tick { int32 lane_id = 1; }"), schemaType="PROTOBUF"
        )
        api.register("plane (a+b)", revision(1))
        api.register("removed", record("R", field("lane")))
        api.remove("removed")
        set_state(api, "loads", None, "deprecated")
        server.restart()
        with Api(server.url) as again:
            yield again


@pytest.mark.parametrize(
    ("words", "hits"),
    [
        ("LANE", ["plane (a+b) name plane (a+b)", ":.eu:ticks field lane_id", "gates field lane"]),
        ("(a+", ["plane (a+b) name plane (a+b)"]),
        ("depot", ["gates type Depot"]),
        ("GRÖ", ["gates doc Where the Größe is measured"]),
        ("pallet", ["loads field pallets"]),
        ("twice", ["loads doc Stacked twice"]),
        ("gates  bay", ["gates field bay"]),
        ("lane pallets", []),
        ("hidden", []),
        ("string", []),
        ("syntax", []),
    ],
)
def test_what_is_found(stocked, words, hits):
    found = search(stocked, q=words, limit=1)
    assert [f"{it['subject']} {it['match']['in']} {it['match']['text']}" for it in found] == hits


def test_filters(stocked):
    assert names(stocked) == [":.eu:ticks", "gates", "loads", "plane (a+b)"]
    assert names(stocked, format="json") == names(stocked, state="deprecated") == ["loads"]
    assert names(stocked, context=".eu") == [":.eu:ticks"]
    assert names(stocked, context=".", q="lane", deleted=True) == [
        "plane (a+b)",
        "gates",
        "removed",
    ]
    assert search(stocked, q="gates")[0]["versionName"] == "1.0"
    for query in ("format=xml", "limit=10001", "after=x", "q=" + "x" * 257):
        assert stocked.get(f"/tenet/v1/subjects?{query}") == Error(400)


@pytest.mark.parametrize("seed", [1, 2])
def test_results_follow_changes(fresh, seed):
    chance, latest = random.Random(seed), {}
    fresh.configure("", compatibility="NONE")
    for step in range(60):
        subject = chance.choice(["a", "b", "ab", "c", "ca"]) + str(chance.randrange(2))
        if subject in latest and chance.random() < 0.3:
            fresh.purge(subject)
            del latest[subject]
        else:
            latest[subject] = chance.choice(["a", "b", "c"])
            fresh.register(subject, record("X", field(latest[subject], default=str(step))))
        word = chance.choice(["a", "b", "c"])
        named = sorted(name for name in latest if word in name)
        holding = sorted(name for name in latest if latest[name] == word and word not in name)
        assert names(fresh, q=word, limit=chance.randint(1, 4)) == named + holding
