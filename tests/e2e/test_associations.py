"""Associations. A test whose name ends in `unlike_confluent` holds a deliberate difference."""

import random
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from e2e.api import Api, Error, accepted, reference

INT = {"schema": '"int"'}
LONG = {"schema": '"long"'}
STRING = {"schema": '"string"'}


class Cluster:
    """A namespace of topics, and the context of the same name."""

    def __init__(self, api):
        self.api = api
        self.name = f"n{uuid.uuid4().hex[:12]}"
        self.context = f":.{self.name}:"

    def subject(self, name):
        self.api.register(self.context + name, '"int"')
        return self.context + name

    def id(self, topic):
        return f"{self.name}-{topic}"

    def resource(self, topic, *associations, **members):
        named = {"resourceName": topic, "resourceNamespace": self.name}
        named |= {"resourceId": self.id(topic), "resourceType": "topic"}
        return named | ({"associations": list(associations)} if associations else {}) | members

    def create(self, topic, *associations, query="", **members):
        body = self.resource(topic, *associations, **members)
        return self.api.post(f"/associations{query}", body)

    def upsert(self, topic, *associations, query="", **members):
        body = self.resource(topic, *associations, **members)
        return self.api.put(f"/associations/resources/{self.id(topic)}{query}", body)

    def delete(self, topic, query=""):
        return self.api.delete(f"/associations/resources/{self.id(topic)}{query}")

    def batch(self, verb, *requests, query=""):
        reply = self.api.post(f"/associations:batch{verb}{query}", {"requests": list(requests)})
        return [
            Error(item["error"]["error_code"]) if "error" in item else item["result"]
            for item in accepted(reply)["results"]
        ]

    def find(self, topic="-", query=""):
        return self.api.get(f"/associations/resources/{self.name}/{topic}{query}")

    def dump(self):
        return self.find(), self.api.get(f"/schemas?deleted=true&subjectPrefix={self.context}")


@pytest.fixture
def cluster(api):
    return Cluster(api)


def shown(subject, lifecycle="WEAK", kind="value", frozen=False):
    return {"subject": subject, "associationType": kind, "lifecycle": lifecycle, "frozen": frozen}


def names(associations):
    return [f"{item['resourceName']}-{item['associationType']}" for item in associations]


def operation(verb, **members):
    return {"opType": verb, **members}


def test_weak_association_is_found_every_way(api, cluster):
    subject = cluster.subject("s")
    assert cluster.create("t", {"subject": subject}) == cluster.resource("t", shown(subject))
    [found] = cluster.find("t")
    made = {key: found[key] for key in ("guid", "createTs")} | {"updateTs": found["createTs"]}
    assert found == cluster.resource("t") | shown(subject) | made
    assert uuid.UUID(found["guid"]).version == 4
    assert api.get(f"/associations/resources/{cluster.id('t')}") == [found]
    assert api.get(f"/associations/subjects/{subject}") == [found]
    assert api.get(f"/contexts/{cluster.name}/associations/subjects/s") == [found]
    assert found in api.get("/associations/resources/-/t")
    assert cluster.find("other") == []


def test_schema_makes_a_frozen_association_with_its_own_subject(api, cluster):
    own = cluster.context + "t-value"
    [made] = cluster.create("t", {"schema": INT})["associations"]
    assert made == shown(own, "STRONG", frozen=True) | {"schema": api.lookup(own, '"int"')}
    before = cluster.dump()
    assert cluster.create("t", {"schema": INT}) == cluster.resource("t")
    assert cluster.create("t", {"schema": LONG}) == Error(40903)
    assert cluster.upsert("t", {"schema": STRING}) == Error(40901)
    assert cluster.upsert("t", {"lifecycle": "WEAK"}) == Error(42212)
    assert cluster.upsert("t", {"frozen": False}) == Error(42212)
    assert cluster.dump() == before
    assert cluster.upsert("t", {"schema": LONG}) == cluster.resource("t")
    assert api.versions(own) == [1, 2]


def test_frozen_association_starts_its_subject(api, cluster):
    cluster.subject("t-value")
    assert cluster.create("t", {"schema": LONG}) == Error(42212)
    accepted(cluster.create("t", {"schema": INT}))
    api.register(cluster.subject("u-value"), '"long"')
    assert cluster.create("u", {"schema": LONG}) == Error(42212)


@pytest.mark.parametrize(
    ("association", "code"),
    [
        ({}, 42212),
        ({"subject": ""}, 42212),
        ({"subject": ":.:"}, 42212),
        ({"subject": "a\nb"}, 42212),
        ({"subject": "s", "associationType": "header"}, 42212),
        ({"subject": "s", "frozen": True}, 42212),
        ({"subject": "s", "schema": INT}, 42212),
        ({"subject": "s", "lifecycle": "weak"}, 400),
        ({"subject": "t-value"}, 42212),
        ({"subject": "missing"}, 40907),
        ({"lifecycle": "STRONG"}, 40907),
        ({"lifecycle": "STRONG", "frozen": True}, 42212),
        ({"lifecycle": "WEAK", "schema": INT}, 42212),
        ({"frozen": False, "schema": INT}, 42212),
        ({"schema": {"schema": "nonsense"}}, 42201),
        ({"schema": {}}, 42201),
    ],
)
def test_bad_association_is_refused(cluster, association, code):
    cluster.subject("s")
    assert cluster.create("t", association, query=f"?context={cluster.context}") == Error(code)
    assert cluster.find() == []


@pytest.mark.parametrize(
    "members",
    [
        {"resourceName": ""},
        {"resourceName": "a.b"},
        {"resourceName": "a€"},
        {"resourceName": "a" * 257},
        {"resourceNamespace": None},
        {"resourceId": None},
        {"resourceType": "table"},
        {"associations": []},
        {"associations": [{"schema": INT}] * 2},
    ],
)
def test_bad_resource_is_refused(cluster, members):
    assert cluster.create("t", {"schema": INT}, **members) == Error(42212)


def test_name_may_have_256_letters_of_any_script(cluster):
    accepted(cluster.create("é表" * 128, {"subject": cluster.subject("s")}))


def test_strong_association_is_exclusive(cluster):
    subject = cluster.subject("s")
    accepted(cluster.create("a", {"subject": subject}))
    accepted(cluster.create("b", {"subject": subject}))
    assert cluster.create("c", {"subject": subject, "lifecycle": "STRONG"}) == Error(40904)
    assert cluster.upsert("a", {"lifecycle": "STRONG"}) == Error(40904)
    assert cluster.delete("b") is None
    [before] = cluster.find()
    strong = cluster.resource("a", shown(subject, "STRONG"))
    assert cluster.upsert("a", {"lifecycle": "STRONG"}) == strong
    [after] = cluster.find()
    assert after == before | {"lifecycle": "STRONG", "updateTs": after["updateTs"]}
    assert cluster.create("b", {"subject": subject}) == Error(40905)
    assert cluster.create("a", {"subject": subject}) == Error(40903)


def test_upsert(cluster):
    subject = cluster.context + "s"
    [made] = cluster.upsert("t", {"subject": subject, "schema": INT}, resourceId=None)[
        "associations"
    ]
    assert made == shown(subject, "STRONG") | {"schema": made["schema"]}
    assert cluster.upsert("t", {"subject": cluster.subject("other")}) == Error(42212)
    assert cluster.upsert("t", {"lifecycle": "WEAK"}, resourceId="other") == Error(42212)
    assert cluster.upsert("t", {"lifecycle": "WEAK"}) == cluster.resource("t", shown(subject))
    assert cluster.upsert("t", {"schema": LONG}) == Error(42212)
    assert cluster.upsert("u", {"schema": INT, "frozen": True}) == Error(42212)
    assert cluster.upsert("u", {}) == Error(42212)


def test_topic_made_again_takes_over_its_weak_association(api, cluster):
    subject = cluster.subject("s")
    accepted(cluster.create("t", {"subject": subject}))
    [old] = cluster.find()
    accepted(cluster.create("t", {"subject": subject}, resourceId=cluster.id("again")))
    [new] = cluster.find()
    assert (new["resourceId"], new["createTs"]) == (cluster.id("again"), old["createTs"])
    assert api.get(f"/associations/resources/{cluster.id('t')}") == []


def test_subject_takes_the_context_and_follows_an_alias(api, cluster):
    subject = cluster.subject("s")
    api.configure(cluster.context + "alias", alias="s")
    accepted(cluster.create("a", {"subject": "alias"}, query=f"?context={cluster.context}"))
    accepted(cluster.create("b", {"subject": subject}, query="?context=:.other:"))
    body = cluster.resource("c", {"subject": "s"})
    accepted(api.post(f"/contexts/{cluster.name}/associations?context=:.other:", body))
    assert [item["subject"] for item in cluster.find()] == [subject] * 3
    assert api.get(f"/associations/subjects/{cluster.context}alias") == cluster.find()
    assert cluster.create("d", {"subject": "s"}, query=f"?context=.{cluster.name}") == Error(40907)


def test_filters_and_pages(cluster):
    subject = cluster.subject("s")
    accepted(cluster.create("b", {"schema": INT}, {"subject": subject, "associationType": "key"}))
    accepted(cluster.create("a", {"subject": subject}))
    assert names(cluster.find()) == ["a-value", "b-key", "b-value"]
    assert names(cluster.find(query="?offset=1&limit=1")) == ["b-key"]
    assert names(cluster.find(query="?associationType=value")) == ["a-value", "b-value"]
    assert names(cluster.find("b", "?lifecycle=STRONG")) == ["b-value"]
    assert cluster.find("b", "?associationType=key&associationType=value") == cluster.find("b")
    assert cluster.find("b", "?resourceType=table") == []
    assert cluster.find("b", "?lifecycle=strong") == Error(404)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", {"a-value": None, "free": None, "s": None}),
        ("resourceType=topic", {"a-value": ["a-value"], "s": ["b-key", "c-value"]}),
        ("resourceType=table", {}),
        ("associationType=key", {"s": ["b-key"]}),
        ("lifecycle=STRONG", {"a-value": ["a-value"]}),
        ("lifecycle=NONE", {"free": None}),
        ("lifecycle=NONE&lifecycle=STRONG", {"a-value": ["a-value"], "free": None}),
        ("lifecycle=NONE&associationType=key", {"a-value": None, "free": None}),
        ("resourceType=topic&offset=1", {"s": ["b-key", "c-value"]}),
    ],
)
def test_schema_listing_filters_by_association(api, cluster, query, expected):
    cluster.subject("free")
    accepted(cluster.create("a", {"schema": INT}))
    accepted(cluster.create("b", {"subject": cluster.subject("s"), "associationType": "key"}))
    accepted(cluster.create("c", {"subject": cluster.subject("s")}))
    listed = {
        item["subject"].removeprefix(cluster.context): (
            names(item["associations"]) if "associations" in item else None
        )
        for item in api.get(f"/schemas?subjectPrefix={cluster.context}&{query}")
    }
    assert listed == expected


def test_associated_subject_cannot_be_deleted(api, cluster):
    subject = cluster.subject("s")
    api.register(subject, '"long"')
    accepted(cluster.create("t", {"subject": subject}))
    assert api.delete(f"/subjects/{subject}") == Error(40904)
    assert api.delete(f"/subjects/{subject}?permanent=true") == Error(40904)
    assert api.remove(subject, 1) == 1
    assert api.delete(f"/subjects/{subject}/versions/1?permanent=true") == Error(40904)
    assert api.put(f"/mode/{subject}", {"mode": "IMPORT"}) == Error(42205)
    assert cluster.delete("t", "?cascadeLifecycle=true") is None
    assert cluster.delete("t") == Error(40410)
    assert api.remove(subject) == [2]


def test_cascade_deletes_a_strong_subject_for_good(api, cluster):
    accepted(cluster.create("t", {"schema": INT}, {"schema": INT, "associationType": "key"}))
    assert cluster.delete("t") == Error(40908)
    assert cluster.delete("t", "?cascadeLifecycle=true&associationType=key") is None
    assert names(cluster.find()) == ["t-value"]
    assert api.versions(cluster.context + "t-key", "?deleted=true") == Error(40401)
    accepted(cluster.upsert("u", {"schema": INT}))
    assert cluster.delete("u") is None
    assert api.versions(cluster.context + "u-value") == [1]


def test_modes(api, cluster):
    subject = cluster.subject("s")
    accepted(cluster.create("t", {"schema": INT}))
    api.set_mode(cluster.context, "READONLY")
    assert cluster.create("u", {"subject": subject}) == Error(42205)
    assert cluster.delete("t", "?cascadeLifecycle=true") == Error(42205)
    api.set_mode(cluster.context, "IMPORT", "?force=true")
    own = cluster.context + "u-value"
    api.register(own, '"int"', id=1, version=3)
    frozen = cluster.resource("u", shown(own, "STRONG", frozen=True))
    assert cluster.create("u", {"schema": LONG}) == frozen
    assert cluster.delete("u", "?cascadeLifecycle=true") is None
    assert api.versions(own) == [3]


def test_dry_run_changes_nothing_and_needs_no_id(cluster):
    accepted(cluster.create("t", {"schema": INT}))
    before = cluster.dump()
    dry = {"query": "?dryRun=true"}
    assert cluster.create("u", {"schema": INT}, **dry) == cluster.resource("u")
    assert "resourceId" not in accepted(
        cluster.create("t", {"schema": INT}, resourceId=None, **dry)
    )
    assert cluster.create("t", {"schema": LONG}, resourceId=None, **dry) == Error(40903)
    assert cluster.upsert("t", {"schema": LONG}, **dry) == cluster.resource("t")
    assert cluster.upsert("t", {"schema": STRING}, **dry) == Error(40901)
    assert cluster.delete("t", "?dryRun=true") == Error(40908)
    assert cluster.delete("t", "?dryRun=true&cascadeLifecycle=true") is None
    item = cluster.resource("u", operation("CREATE", schema=INT))
    assert cluster.batch("Mutate", item, **dry) == [cluster.resource("u")]
    assert cluster.dump() == before


def test_batch_mutate_answers_each_item(api, cluster):
    subject = cluster.subject("s")
    key = {"subject": subject, "associationType": "key"}
    results = cluster.batch(
        "Mutate",
        cluster.resource("a", operation("CREATE", schema=INT), operation("UPSERT", **key)),
        cluster.resource("a", operation("DELETE")),
        cluster.resource("b", operation("CREATE", schema={"schema": "nonsense"})),
        cluster.resource("b", operation("CREATE", subject=cluster.context + "a-value")),
        cluster.resource("b", operation("DELETE")),
        cluster.resource("b", error={"error_code": 40301, "message": "Refused upstream"}),
    )
    own = cluster.context + "a-value"
    value = shown(own, "STRONG", frozen=True) | {"schema": api.lookup(own, '"int"')}
    assert results == [
        cluster.resource("a", shown(subject, kind="key"), value),
        Error(40908),
        Error(42212),
        Error(40905),
        cluster.resource("b"),
        Error(40301),
    ]
    cascade = cluster.resource("a", operation("DELETE", cascadeLifecycle=True))
    assert cluster.batch("Mutate", cascade) == [cluster.resource("a", shown(subject, kind="key"))]
    assert api.post("/associations:batchMutate", {"requests": []}) == Error(42212)
    untyped = {"requests": [cluster.resource("a", key)]}
    assert api.post("/associations:batchMutate", untyped) == Error(400)


def test_batch_get(api, cluster):
    subject = cluster.subject("s")
    accepted(cluster.create("t", {"subject": subject}))
    by_id = {"resourceId": cluster.id("t")}
    by_name = {"resourceName": "t", "resourceNamespace": cluster.name}
    found = cluster.resource("t", shown(subject))
    assert cluster.batch("Get", by_id, by_name, by_id | {"lifecycle": "STRONG"}) == [
        found,
        found,
        by_id | {"resourceType": "topic"},
    ]
    full = cluster.resource("t", shown(subject) | {"schema": api.version(subject, "latest")})
    assert cluster.batch("Get", *[by_id] * 2000, query="?includeSchemas=true") == [full] * 2000


def test_bad_input_is_never_a_500_unlike_confluent(api, cluster):
    subject = cluster.subject("s")
    accepted(cluster.create("t", {"subject": subject}))
    assert api.delete(f"/subjects/{subject}/versions/1") == Error(40904)
    assert cluster.upsert("t", {"lifecycle": "STRONG"}, resourceName="renamed") == Error(42212)
    assert cluster.batch("Get", {}, {"resourceName": "t"}) == [Error(42212)] * 2
    api.set_mode(subject, "READONLY")
    assert cluster.batch("Mutate", cluster.resource("t", operation("DELETE"))) == [Error(42205)]
    assert cluster.upsert("t", {"lifecycle": "STRONG"}) == Error(42205)
    assert cluster.find()[0]["lifecycle"] == "WEAK"


def test_refused_request_leaves_nothing_unlike_confluent(api, cluster):
    own = cluster.context + "t-value"
    accepted(cluster.create("t", {"schema": INT}))
    api.register(cluster.context + "user", '"long"', references=[reference("r", own)])
    before = cluster.dump()
    assert cluster.delete("t", "?cascadeLifecycle=true") == Error(42206)
    half_good = [operation("CREATE", schema=STRING), operation("CREATE", schema=LONG)]
    assert cluster.batch("Mutate", cluster.resource("u", *half_good)) == [Error(40903)]
    assert cluster.dump() == before
    assert api.register(cluster.context + "next", '"float"')["id"] == 3


def test_association_is_sound_from_the_start_unlike_confluent(api, cluster):
    strong = {"subject": cluster.subject("s"), "lifecycle": "STRONG"}
    assert cluster.create("t", strong, strong | {"associationType": "key"}) == Error(40904)
    api.set_mode(cluster.context, "IMPORT", "?force=true")
    assert cluster.create("t", {"schema": INT}) == Error(40907)


def test_batch_may_have_10000_operations_unlike_confluent(api, cluster):
    link = operation("CREATE", subject=cluster.subject("s"))
    items = [cluster.resource(f"t{number:05}", link) for number in range(10_001)]
    assert api.post("/associations:batchMutate", {"requests": items}) == Error(42212)
    assert not any(isinstance(item, Error) for item in cluster.batch("Mutate", *items[1:]))
    assert names(cluster.find()) == [f"t{number:05}-value" for number in range(1, 10_001)]


def test_one_of_many_rivals_gets_the_subject(api, cluster):
    strong = {"subject": cluster.subject("s"), "lifecycle": "STRONG"}

    def claim(number):
        with Api(api.url) as client:
            return client.post("/associations", cluster.resource(f"t{number}", strong))

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(claim, range(16)))
    [winner] = [result for result in results if result != Error(40904)]
    assert names(cluster.find()) == [f"{winner['resourceName']}-value"]


def random_operation(rng, subjects):
    choices = {
        "opType": ["CREATE", "UPSERT", "UPSERT", "DELETE"],
        "subject": [None, None, *subjects],
        "associationType": ["key", "value"],
        "lifecycle": [None, None, "WEAK", "STRONG"],
        "schema": [None, None, INT, LONG],
        "cascadeLifecycle": [True, False],
    }
    return {key: rng.choice(values) for key, values in choices.items()}


@pytest.mark.parametrize("seed", range(3))
def test_random_history_stays_sound_and_survives_a_restart(fresh_server, fresh, seed):
    rng = random.Random(seed)
    cluster = Cluster(fresh)
    subjects = [cluster.subject(name) for name in "pqr"]
    for _ in range(150):
        operations = [random_operation(rng, subjects) for _ in range(rng.randint(1, 2))]
        item = cluster.resource(rng.choice("abcd"), *operations)
        before = cluster.dump()
        [predicted] = cluster.batch("Mutate", item, query="?dryRun=true")
        [result] = cluster.batch("Mutate", item)
        if isinstance(result, Error) or isinstance(predicted, Error):
            assert (result, cluster.dump()) == (predicted, before)
        target = rng.choice(subjects)
        fresh.delete(f"/subjects/{target}/versions/latest")
        fresh.try_register(rng.choice(subjects), '"int"')
        for association in cluster.find():
            accepted(fresh.version(association["subject"], "latest"))
            sharing = fresh.get(f"/associations/subjects/{association['subject']}")
            assert association in sharing
            assert association["lifecycle"] == "WEAK" or len(sharing) == 1
    before = cluster.dump()
    assert before[0]
    fresh_server.restart()
    with Api(fresh_server.url) as cluster.api:
        assert cluster.dump() == before
