"""What each caller may do and learn: every route is walked, and then the finer points."""

import random
import re

import pytest
from e2e.access import add_rules, new_user, on_cluster, on_subject, remove_rules, rule
from e2e.api import Api, Error, accepted, escape, reference, request_body
from e2e.management import add, path_of, set_state, trail
from e2e.schemas import ADDRESS, USER, field, record, revision

from tools.cluster import wait_for

DENIED = Error(40301)
HIDDEN = record("Classified", field("classified", "Addr", doc="classified"))

NEED_NO_SIGN_IN = re.compile(
    r"(GET|POST) /|GET /(health/.*|openapi.json|ui.*|tenet/v1/(certs.*|session))"
)
CHANGE_NOTHING = re.compile(
    r"GET .*|POST (/|/subjects/\{subject\}|/compatibility/.*|/associations:batchGet"
    r"|/tenet/v1/(plan|session|subjects/\{subject\}/(check|nearest)))"
)


class World:
    def __init__(self, server):
        self.server = server
        self.admin = Api(server.url_for("admin", server.admin_password))

    def allow(self, *rules):
        add_rules(self.server, *rules)

    def user(self, name, *rules):
        made = new_user(self.server, name=name)
        if rules:
            self.allow(*rules)
        return Api(self.server.url_for(name, made["password"]))


@pytest.fixture
def world(start_secured):
    return World(start_secured())


def stock(admin):
    """`open` is for all to see. Everything else here is about `vault`, and refers to `open`."""
    admin.register("open", ADDRESS)
    made = add(admin, "vault", HIDDEN, references=[reference("Addr", "open")], comment="classified")
    admin.register(":.classified:open", revision(1))
    admin.register("classified-twin", ADDRESS)
    admin.configure("vault", compatibility="FULL")
    admin.configure("classified-alias", alias="open")
    set_state(admin, "vault", 1, "deprecated", message="classified")
    topic = {"resourceName": "t", "resourceNamespace": "n", "resourceId": "t1"}
    accepted(admin.post("/associations", topic | {"associations": [{"subject": "vault"}]}))
    return made


def walk(api, admin, made, subject="vault"):
    """Calls every operation, aimed at `subject`, with a body that suits most of them."""
    values = {"subject": subject, "version": 1, "id": made["id"], "guid": made["guid"]}
    values |= {"context": "classified", "resourceId": "t1", "namespace": "n", "name": "t"}
    topic = {"resourceName": "t", "resourceNamespace": "n", "resourceId": "t1"}
    association = topic | {"associations": [{"subject": subject, "opType": "UPSERT"}]}
    body = request_body(revision(7), **association, requests=[association])
    body |= {"compatibility": "NONE", "mode": "READONLY", "state": "disabled"}
    body |= {"subjects": [request_body(revision(7), subject=subject)]}
    query = "?deleted=true&aliases=true&subjectPrefix=:*:&includeSchemas=true"
    replies = {}
    for template, item in admin.get("/openapi.json")["paths"].items():
        path = re.sub(r"\{(\w+)\}", lambda it: escape(str(values.get(it[1], "x"))), template)
        for method in map(str.upper, item):
            sent = body if method in ("POST", "PUT") else None
            replies[f"{method} {template}"] = api.request(method, path + query, sent)
    return replies


def test_anonymous_callers_reach_only_the_open_routes(world):
    replies = walk(Api(world.server.url), world.admin, stock(world.admin))
    assert len(replies) > 80
    for line, reply in replies.items():
        assert (reply.status == 401) != bool(NEED_NO_SIGN_IN.fullmatch(line)), line
        assert "classified" not in reply.text, line


def test_a_reader_changes_nothing(world):
    made = stock(world.admin)
    reader = world.user("reader", on_subject("reader", "Read", "", "prefix"))
    before = trail(world.admin)
    replies = walk(reader, world.admin, made)
    assert trail(world.admin) == before
    replies.pop("DELETE /tenet/v1/session")
    batch = replies.pop("POST /associations:batchMutate")
    assert batch.json["results"][0]["error"]["error_code"] == DENIED.code
    for line, reply in replies.items():
        if not CHANGE_NOTHING.fullmatch(line):
            assert reply.status == 403, (line, reply.text)
        elif "{subject}" in line or "/schemas" in line:
            assert reply.status not in (401, 403), (line, reply.text)


@pytest.mark.parametrize("subject", ["vault", "open"])
def test_an_outsider_cannot_tell_that_a_subject_exists(world, subject):
    made = stock(world.admin)
    outsider = world.user("outsider", on_subject("outsider", "Read", "open"))
    present = walk(outsider, world.admin, made, subject)
    assert [it["subject"] for it in trail(outsider)] == ["open"]

    accepted(world.admin.delete("/associations/resources/t1"))
    accepted(world.admin.delete("/config/classified-alias"))
    for name in ("vault", ":.classified:open", "classified-twin"):
        world.admin.purge(name)
    accepted(world.admin.delete("/contexts/classified"))
    absent = walk(outsider, world.admin, made, subject)

    # These count, and so differ; and an association's place can be taken, as a name can.
    varying = re.compile(r"GET /(metrics|tenet/v1/(audit|info))|.* /tenet/v1/session|P.* /assoc.*")
    for line, reply in present.items():
        assert "classified" not in reply.text.lower(), (line, reply.text)
        assert subject == "vault" or "vault" not in reply.text, (line, reply.text)
        assert varying.fullmatch(line) or reply.text == absent[line].text, line
        if "{subject}" in line and subject == "vault":
            assert reply.status == 403, line


def test_known_content_needs_only_read(world):
    made = world.admin.register("s", revision(1))
    producer = world.user("producer", on_subject("producer", "Read", "s"))
    assert producer.register("s", revision(1))["id"] == made["id"]
    assert producer.try_register("s", revision(2)) == DENIED
    world.allow(on_subject("producer", "Alter", "s"))
    assert producer.register("s", revision(2))["version"] == 2
    assert producer.try_register("s", '"int"', "?force=true") == DENIED
    world.allow(on_subject("producer", "AlterConfigs", "s"))
    producer.register("s", '"int"', "?force=true")
    newest = trail(world.admin, "subject=s")[-1]
    assert (newest["action"], newest["principal"]) == ("force-register", "producer")
    assert producer.get(path_of("s"))["versions"][0]["author"] == "producer"


def test_alter_without_read_reveals_no_content(world):
    secret = record("R", field("classified"))
    add(
        world.admin,
        "s",
        secret,
        metadata={"properties": {"classified": "1"}},
        versionName="classified",
    )
    writer = world.user("writer", on_subject("writer", "Alter", "s"))
    refusal = writer.try_register("s", record("R", field("classified2"), field("b")))
    assert refusal == Error(40901)
    unnamed = writer.post(f"{path_of('s')}/versions", request_body(record("R")))
    assert unnamed == Error(40990)
    assert writer.try_register("s", "") == DENIED
    noted = writer.put(path_of("s", 1), {"comment": "seen"})
    assert "classified" not in f"{refusal} {unnamed} {noted}"
    assert writer.register("s", record("R")).keys() == {"id", "guid"}


def test_references_lend_no_rights(world):
    stock(world.admin)
    wrapper = record("Wrapper", field("inner", "Classified"))
    to_vault = [reference("Classified", "vault")]
    world.admin.register("app", wrapper, references=to_vault)
    app = world.user("app", on_subject("app", "All", "app", "prefix"))

    assert app.try_register("app2", wrapper, references=to_vault) == DENIED
    assert app.try_register("app2", wrapper, references=[reference("X", "absent")]) == DENIED
    outer = record("Outer", field("w", "Wrapper"))
    assert app.try_register("app2", outer, references=[reference("Wrapper", "app")]) == DENIED
    assert app.version("app", 1, "?format=resolved") == DENIED
    probe = record("Wrapper", field("inner", record("Classified", field("z"))))
    world.admin.configure("app", compatibility="FULL")
    answers = [
        app.try_register("app", probe),
        app.post("/compatibility/subjects/app/versions?verbose=true", request_body(probe)),
        app.post(f"{path_of('app')}/check", request_body(probe)),
        app.post(f"{path_of('app')}/nearest", request_body(probe)),
        app.lookup("app", probe),
        app.get(f"{path_of('app', 1)}/fields"),
        app.post("/tenet/v1/plan", {"subjects": [request_body(probe, subject="app")]}),
    ]
    assert answers[0] == Error(40901)
    assert "40901" in str(answers[-1])
    assert "classified" not in str(answers)


def test_tags_reveal_no_field_that_is_out_of_sight(world):
    def tag(path):
        entity = {"entityPath": path, "entityType": "sr_field"}
        return {"tagsToAdd": [{"schemaEntity": entity, "tags": ["PII"]}]}

    world.admin.register("vault", record("V", field("classified") | {"confluent:tags": ["PII"]}))
    wrapper = record("Wrapper", field("inner", "V"))
    world.admin.register("app", wrapper, references=[reference("V", "vault")])
    app = world.user("app", on_subject("app", "All", "app"), on_subject("app", "Alter", "vault"))
    for subject, name in (("app", "Wrapper"), ("vault", "V")):
        refusal = app.try_register(subject, record(name), propagateSchemaTags=True)
        assert "classified" not in str(refusal)
    for path in ("V.classified", "V.absent"):
        assert app.post("/subjects/app/versions/1/tags", tag(path)) == DENIED


def test_an_id_does_not_show_where_a_hidden_alias_leads(world):
    made = world.admin.register(":.eu:mine", revision(1))
    world.admin.configure("hidden", alias=":.eu:mine")
    app = world.user("app", on_subject("app", "Read", ":.eu:mine"))
    path = f"/schemas/ids/{made['id']}?subject="
    assert app.get(path + "hidden") == app.get(path + "absent") == Error(40403)
    world.allow(on_subject("app", "Read", "hidden"))
    assert app.get(path + "hidden")["subject"] == ":.eu:mine"


def test_deleting_modes_recursively_needs_each_subject(world):
    world.admin.set_mode(":.eu:vault", "READONLY")
    app = world.user("app", on_cluster("app", "AlterConfigs"))
    refusal = app.delete("/mode/:.eu:?recursive=true")
    assert (refusal, "vault" in refusal.message) == (DENIED, False)
    assert world.admin.get("/mode/:.eu:vault") == {"mode": "READONLY"}
    world.allow(on_subject("app", "AlterConfigs", ":.eu:", "prefix"))
    accepted(app.delete("/mode/:.eu:?recursive=true"))
    assert world.admin.get("/mode/:.eu:vault") == Error(40409)


@pytest.mark.parametrize(
    ("name", "pattern"), [(":*:pay", "prefix"), (":*:pay", "literal"), (":.:pay", "prefix")]
)
def test_a_denial_that_could_match_no_subject_is_refused(world, name, pattern):
    denial = on_subject("*", "All", name, pattern, "deny")
    assert "match no subject" in world.admin.post("/tenet/v1/acls", {"rules": [denial]}).message


@pytest.fixture
def proxied(start_secured):
    return World(start_secured("--tls-proxies", "127.0.0.1"))


def caller_at(world, user, address):
    url = world.server.url_for(user["name"], user["password"])
    return Api(url, headers={"X-Forwarded-For": address})


@pytest.mark.parametrize(
    ("denied", "seen"),
    [("2001:db8::1", "2001:DB8:0:0:0:0:0:1"), ("::ffff:192.0.2.1", "192.0.2.1")],
)
def test_a_hosts_denial_holds_in_any_spelling(proxied, denied, seen):
    proxied.admin.register("s", revision(1))
    user = new_user(proxied.server)
    proxied.allow(
        on_subject("*", "Read", "s"), on_subject("*", "Read", "s", permission="deny", host=denied)
    )
    assert caller_at(proxied, user, "192.0.2.2").versions("s") == [1]
    assert caller_at(proxied, user, seen).versions("s") == DENIED


def test_an_explanation_is_not_passed_on_to_a_host_with_fewer_rights(proxied):
    proxied.admin.register("s", revision(1))
    proxied.admin.register("classified", revision(2))
    user = new_user(proxied.server)
    proxied.allow(
        on_subject("*", "Read", "s"), on_subject("*", "Read", "classified", host="192.0.2.1")
    )
    inside, outside = (caller_at(proxied, user, f"192.0.2.{number}") for number in (1, 2))
    wait_for(lambda: "classified" in inside.lookup("s", revision(2)).message)
    assert "classified" not in outside.lookup("s", revision(2)).message


def test_an_alias_lends_no_rights(world):
    world.admin.register("vault", revision(1))
    app = world.user("app", on_subject("app", "All", "app"))
    app.configure("app", alias="vault")
    assert app.version("app", 1) == app.try_register("app", revision(2)) == DENIED
    assert app.delete("/subjects/app") == DENIED


def test_an_association_needs_a_right_on_its_topic(world):
    app = world.user("app", on_subject("app", "All", "mine"))
    app.register("mine", revision(1))
    topic = {"resourceName": "payments", "resourceNamespace": "n", "resourceId": "t1"}
    request = topic | {"associations": [{"subject": "mine"}]}
    assert app.post("/associations", request) == DENIED
    world.allow(rule("app", "Write", "payments"))
    accepted(app.post("/associations", request))


def test_one_readable_holder_is_enough_for_an_id(world):
    made = world.admin.register("a-vault", USER | {"fields": []})
    app = world.user("app", on_subject("app", "Read", "mine"))
    path = f"/schemas/ids/{made['id']}"
    assert app.get(path) == app.get(f"{path}?subject=a-vault") == Error(40403)
    world.admin.register("mine", USER | {"fields": []})
    world.admin.remove("mine")
    assert app.get(f"{path}?subject=a-vault")["subject"] == "mine"
    assert app.get(f"{path}/subjects?deleted=true") == ["mine"]


def test_contexts_have_rules_of_their_own(world):
    world.admin.register(":.eu:s", revision(1))
    app = world.user("app", on_subject("app", "All", "s"))
    assert app.version("s", 1) == Error(40401)
    assert app.get("/contexts/eu/subjects/s/versions") == DENIED
    world.allow(on_subject("app", "All", ":.eu:", "prefix"))
    assert app.version("s", 1)["subject"] == ":.eu:s"
    assert app.get("/contexts") == [".", ".eu"]
    assert app.put("/config/:.eu:", {"compatibility": "NONE"}) == DENIED


def test_importing_above_the_highest_id_needs_the_cluster(world):
    app = world.user("app", on_subject("app", "All", "s"))
    app.set_mode("s", "IMPORT")
    assert app.try_register("s", revision(1), id=2**31 - 1, version=1) == DENIED
    world.allow(on_cluster("app", "AlterConfigs"))
    assert app.register("s", revision(1), id=50, version=1)["id"] == 50


@pytest.mark.parametrize("seed", [1, 2])
def test_random_rules_decide_as_kafka_would(world, seed):
    chance = random.Random(seed)
    names = ["a", "ab", "abc", "abd", "b", "ba"]
    for name in names:
        world.admin.register(name, revision(1))
    app, rules = world.user("app"), []
    world.user("other")

    def matches(it, subject):
        topic = f"__schema_{subject}"
        named = (
            topic.startswith(it["name"])
            if it["pattern"] == "prefix"
            else it["name"] in ("*", topic)
        )
        mine = it["principal"] in ("User:app", "User:*") and it["host"] in ("*", "127.0.0.1")
        return named and mine and it["operation"] in ("Read", "All")

    for _ in range(100):
        if len(rules) > 5:
            remove_rules(world.server, rules.pop(chance.randrange(len(rules))))
        new = on_subject(
            chance.choice(["app", "app", "*", "other"]),
            chance.choice(["Read", "Read", "All", "Alter"]),
            chance.choice(["", *names]),
            chance.choice(["literal", "prefix"]),
            chance.choice(["allow", "allow", "allow", "deny"]),
            host=chance.choice(["*", "*", "127.0.0.1", "127.0.0.2"]),
        )
        if chance.random() < 0.1:
            new |= {"name": "*", "pattern": "literal"}
        if new not in rules:
            rules.append(new)
            world.allow(new)
        verdicts = {name: {it["permission"] for it in rules if matches(it, name)} for name in names}
        assert app.get("/subjects") == sorted(n for n in names if verdicts[n] == {"allow"}), rules
