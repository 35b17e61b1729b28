"""Users and rules in a registry on its own. test_kafka_users.py has the broker's side."""

import json
import re
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from e2e.access import ACLS, USERS, on_cluster, rule
from e2e.accounts import EVERYTHING, SEVEN_RULES, Admin, summary
from e2e.api import Api, Error, accepted
from e2e.commands import printed, refused, run
from e2e.contract import take_tour
from e2e.schemas import revision


@pytest.fixture
def admin(start_secured):
    return Admin(start_secured())


def allowed(reply):
    return {each[1:] for each in summary(reply) if each[0] == "allow"}


def test_user_is_created_rotated_and_removed(admin):
    user = admin.json("user", "create", "--name", "meter-app", *EVERYTHING)
    assert re.fullmatch("[A-Za-z0-9]{32}", user["password"])
    assert allowed(user) == {each[1:] for each in SEVEN_RULES}
    assert (user["kafka"]["state"], user["onBroker"]) == ("none", False)
    assert "registry only" in user["kafka"]["note"]
    old = admin.api_of(user)
    old.register("meters-value", revision(1))

    shown = admin.json("user", "show", "meter-app")
    assert shown == {name: user[name] for name in user.keys() - {"password", "kafka"}}
    assert [each["name"] for each in admin.json("user", "list")] == ["admin", "meter-app"]
    refused(admin.run("user", "create", "meter-app"), "exists already")

    admin.server.restart()
    old = admin.api_of(user)
    assert old.get("/subjects") == ["meters-value"]
    rotated = admin.json("user", "rotate", "meter-app")
    new = admin.api_of(rotated)
    assert (old.get("/subjects"), new.get("/subjects")) == (Error(40101), ["meters-value"])
    assert rotated["rules"] == user["rules"]

    refused(admin.run("user", "remove", "meter-app"), "--yes")
    assert printed(admin.run("user", "remove", "meter-app", "--yes"))[0] == "Removed 'meter-app'."
    assert new.get("/subjects") == Error(40101)
    assert admin.api.get(ACLS) == {}
    refused(admin.run("user", "show", "meter-app"), "no user 'meter-app'")

    entries = admin.api.get("/tenet/v1/audit?limit=1000")["entries"]
    changes = [(e.get("old"), e.get("new")) for e in entries if e.get("target") == "meter-app"]
    kind = "scram-sha-512"
    assert changes == [(None, kind), (kind, f"{kind}, rotated"), (kind, None)]
    rules = [e for e in entries if e["action"] == "permission"]
    assert len(rules) == 2 * len(user["rules"])
    assert "allow Alter on topic prefix __schema_" in {e.get("new") for e in rules}
    for text in (json.dumps(entries), admin.server.log):
        assert not re.search(f"{user['password']}|{rotated['password']}|argon2", text)


def test_roles_apply_to_the_named_topics_alone(admin):
    flags = "--consumer --producer --schema-topic-create --topic orders --topic-prefix eu."
    flags += " --group g --group-prefix h- --transactional-id t --transactional-id-prefix u-"
    preview = admin.json("user", "create", "shop", *flags.split(), "--dry-run")
    assert admin.api.get(f"{USERS}/shop") == Error(40490)
    user = admin.json("user", "create", "shop", *flags.split())
    assert "password" not in preview
    assert summary(preview) == summary(user)
    topics = [("literal", "orders"), ("prefix", "eu.")]
    subjects = [("literal", f"__schema_orders-{half}") for half in ("key", "value")]
    assert allowed(user) == {
        *((right, "topic", *each) for right in ("Read", "Write", "Create") for each in topics),
        *(
            (r, "topic", *s)
            for r in ("Read", "Alter")
            for s in [*subjects, ("prefix", "__schema_eu.")]
        ),
        ("Read", "group", "literal", "g"),
        ("Read", "group", "prefix", "h-"),
        ("Write", "transactionalId", "literal", "t"),
        ("Write", "transactionalId", "prefix", "u-"),
    }
    api = admin.api_of(user)
    api.register("orders-value", revision(1))
    api.register("eu.orders-key", revision(1))
    assert api.try_register("orders-archive-value", revision(1)) == Error(40301)
    assert api.get(USERS) == api.post(USERS, {"name": "x"}) == Error(40301)


def test_rules_are_added_listed_and_removed(admin):
    api = admin.api_of(admin.create("writer"))
    admin.api.register("a", revision(1))
    flags = ("--user", "writer", "--operation", "read,Alter", "--subject", ":.:a")
    assert allowed(admin.json("acl", "add", *flags)) == {
        (right, "topic", "literal", "__schema_a") for right in ("Read", "Alter")
    }
    assert "rules" not in admin.json("acl", "add", *flags)
    api.register("a", revision(2))

    denial = ("--user", "*", "--deny", "--operation", "All", "--all-subjects", "--host")
    admin.json("acl", "add", *denial, "192.0.2.1")
    assert api.versions("a") == [1, 2]
    admin.json("acl", "add", *denial, "127.0.0.1")
    assert api.versions("a") == Error(40301)
    assert [line.split() for line in printed(admin.run("acl", "list", "--user", "*"))] == [
        ["PRINCIPAL", "PERMISSION", "OPERATION", "TYPE", "PATTERN", "NAME", "HOST"],
        ["User:*", "deny", "All", "topic", "prefix", "__schema_", "127.0.0.1"],
        ["User:*", "deny", "All", "topic", "prefix", "__schema_", "192.0.2.1"],
    ]
    admin.json("acl", "remove", *denial, "127.0.0.1")
    assert api.versions("a") == [1, 2]

    refused(admin.run("acl", "remove", *flags, "--subject", "typo"), "no rule", "__schema_typo")
    assert api.versions("a") == [1, 2]
    admin.json("acl", "remove", *flags)
    assert api.versions("a") == Error(40301)
    for outsider in ("oidc:1234", "CN=meter,O=Acme"):
        assert admin.json("acl", "add", "--user", outsider, *flags[2:])["rules"]
    refused(admin.run("acl", "add", "--user", "writr", *flags[2:]), "no user 'writr'")
    refused(admin.run("acl", "add", *flags[:4]), "Name a resource", status=2)
    refused(admin.run("acl", "add", *flags[:4], "--subject-prefix", ""), "empty", status=2)


def test_bad_users_and_rules_are_refused_and_change_nothing(admin):
    api = admin.api
    admin.create("u")
    before = api.get(USERS)
    names = ["", "a b", "-a", "oidc:1", "CN=a", "*", "é", "a\0b", "x" * 65, "Anonymous"]
    reader = {"name": "v", "consumer": True}
    users = [
        *(({"name": name}, "name") for name in names),
        (reader, "needs topics"),
        ({"name": "v", "topics": ["t"]}, "need a role"),
        (reader | {"topics": ["t*"]}, "asterisk"),
        (reader | {"topics": ["a b"]}, "cannot name a topic"),
        (reader | {"topicPrefixes": [""]}, "name"),
        (reader | {"topics": ["t"], "transactionalIds": ["x"]}, "producer"),
        (reader | {"topics": [f"t{n}" for n in range(1001)]}, "limit"),
        ({"name": "v", "password": "chosen"}, "password"),
    ]
    good = rule("u", "Read", "t")
    rules = [
        (good | {"principal": "u"}, "User:NAME"),
        (good | {"permissionType": "deny"}, "permissionType"),
        (good | {"operation": None}, "operation"),
        (good | {"host": "example.org"}, "IP address"),
        (good | {"host": ""}, "host"),
        (good | {"name": "*", "pattern": "prefix"}, "asterisk"),
        (rule("u", "Write", "g", "group"), "no operation Write"),
        (rule("u", "Read", "g\n", "group"), "control"),
        (rule("u", "Alter", "other", "cluster"), "kafka-cluster"),
    ]
    for path, cases in ((USERS, users), (ACLS, [({"rules": [good, r]}, w) for r, w in rules])):
        for body, word in cases:
            refusal = api.post(path, body)
            assert refusal == Error(422), body
            assert word in refusal.message
    assert api.get(USERS) == before


def test_last_administrator_stays(admin):
    assert admin.api.delete(f"{USERS}/admin") == Error(40990)
    deputy = admin.api_of(admin.create("deputy"))
    right = on_cluster("deputy", "Alter")
    accepted(admin.api.post(ACLS, {"rules": [right]}))
    accepted(deputy.delete(f"{USERS}/admin"))
    assert deputy.delete(f"{USERS}/deputy") == Error(40990)
    assert deputy.post(f"{ACLS}/remove", {"rules": [right]}) == Error(40990)
    denial = right | {"principal": "User:*", "permission": "deny"}
    assert deputy.post(ACLS, {"rules": [denial]}) == Error(40990)
    assert deputy.post(USERS, {"name": "boss", "administrator": True})["administrator"]
    accepted(deputy.delete(f"{USERS}/deputy"))


def test_one_of_several_simultaneous_creations_wins(admin):
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda _: admin.api.post(USERS, {"name": "u"}), range(6)))
    [winner] = [reply for reply in replies if reply != Error(40990)]
    assert admin.api_of(winner).get("/subjects") == []


def test_password_is_printed_once_or_saved_privately(admin, tmp_path):
    text = admin.run("user", "create", "a", "--producer", "--topic", "t").stdout
    password = re.search(r"Password: +(\w{32})\n", text)[1]
    assert admin.api_of({"name": "a", "password": password}).get("/subjects") == []
    assert "Password" not in admin.run("user", "show", "a").stdout

    saved = tmp_path / "new" / "a.password"
    assert str(saved) in admin.run("user", "rotate", "a", "--save", saved.parent).stdout
    assert "password" not in admin.json("user", "rotate", "a", "--save", saved.parent)
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    api = admin.api_of({"name": "a", "password": saved.read_text()})
    refused(admin.run("user", "rotate", "a", "--save", saved / "x"), "Cannot make")
    assert api.get("/subjects") == []


def test_certificate_signs_in_until_it_is_replaced(start_secured, tmp_path):
    server = start_secured(tls=True)
    admin = Admin(server)
    admin.api.register("t-value", revision(1))

    def subjects(folder):
        files = [folder / f"device.{ending}" for ending in ("ca.pem", "crt", "key")]
        flags = zip(("--ca-cert", "--client-cert", "--client-key"), files, strict=True)
        return run(
            "schema", "list", "--url", server.url, *(part for pair in flags for part in pair)
        )

    role = ("--producer", "--topic", "t", "--auth-type", "tls")
    admin.json("user", "create", "device", *role, "--save", tmp_path / "first")
    assert "t-value" in printed(subjects(tmp_path / "first"))[1]
    admin.json("user", "rotate", "device", "--save", tmp_path / "second")
    refused(subjects(tmp_path / "first"))
    printed(subjects(tmp_path / "second"))
    admin.json("user", "remove", "device", "--yes")
    refused(subjects(tmp_path / "second"))


def test_certificate_needs_an_authority(admin):
    assert admin.api.post(USERS, {"name": "device", "authType": "tls"}) == Error(42290)
    assert admin.api.get(f"{USERS}/device") == Error(40490)


def test_open_server_creates_no_users_or_rules(shared_server):
    refused(run("user", "create", "a", "--url", shared_server.url), "--auth")
    with Api(shared_server.url) as api:
        assert api.post(ACLS, {"rules": [rule("*", "Read", "t")]}) == Error(42290)
        assert "users" not in api.get(USERS)


def test_routes_are_as_documented(admin):
    rules = {"rules": [rule("u", "Read", "t", host="*", pattern="prefix", permission="deny")]}
    tour = [
        (200, f"POST {USERS}?dryRun=false", {"name": "u", "consumer": True, "topics": ["*"]}),
        (40990, f"POST {USERS}", {"name": "u"}),
        (422, f"POST {USERS}", {"name": ""}),
        (200, f"POST {USERS}/u/rotate", {}),
        (200, f"GET {USERS}"),
        (200, f"GET {USERS}/u"),
        (200, f"POST {ACLS}", rules),
        (200, f"GET {ACLS}?principal=User:u"),
        (200, f"POST {ACLS}/remove", rules),
        (40490, f"POST {ACLS}/remove", rules),
        (200, f"DELETE {USERS}/u?registryOnly=true"),
        (40490, f"GET {USERS}/u"),
        (40990, f"DELETE {USERS}/admin"),
    ]
    take_tour(admin.api, tour, ["Users"])
