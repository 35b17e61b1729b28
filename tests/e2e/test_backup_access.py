"""Export, import and migrate where registries have sign-in and TLS."""

import pytest
from e2e.access import add_rules, new_user, on_cluster, on_subject
from e2e.api import Api, Error, accepted, compact
from e2e.commands import printed, refused
from e2e.transfers import (
    FIXTURE,
    TRANSFER,
    answers,
    fill,
    items_of,
    result_of,
    run_at,
    write_export,
)


def add_user(server, name, *rules):
    """Returns the password."""
    password = new_user(server, name=name)["password"]
    add_rules(server, *rules)
    return password


@pytest.fixture
def secured(start_secured):
    server = start_secured()
    with Api(server.admin_url) as admin:
        fill(admin)
    return server


def test_users_and_rules_come_back_and_the_administrator_stays(secured, start_secured, tmp_path):
    password = add_user(secured, "app", on_subject("app", "Read", "zone", "prefix"))
    assert result_of(secured.admin_url, "export", tmp_path / "e")["users"] == 2
    assert password not in (tmp_path / "e").read_text()
    target = start_secured()
    result = result_of(target.admin_url, "import", tmp_path / "e")
    assert result["kept"] == ["user 'admin' exists in the target"]
    target.restart()
    with Api(target.admin_url) as admin, Api(target.url_for("app", password)) as app:
        assert len(admin.get("/subjects")) == 8
        assert app.get("/subjects") == ["zone"]
    with Api(target.url_for("admin", secured.admin_password)) as earlier_admin:
        assert earlier_admin.get("/subjects") == Error(40101)


def test_access_that_was_taken_away_does_not_come_back(secured, tmp_path):
    password = add_user(secured, "app", on_subject("app", "Read", "zone", "prefix"))
    result_of(secured.admin_url, "export", tmp_path / "e")
    with Api(secured.admin_url) as admin:
        accepted(admin.delete("/tenet/v1/users/app"))
    result = run_at(secured.admin_url, "import", tmp_path / "e")
    assert result.returncode == 1
    assert "user 'app' is no longer in the target" in result.stderr
    kept = result_of(secured.admin_url, "import", tmp_path / "e", "--keep-existing")["kept"]
    assert any("allow Read on topic prefix __schema_zone" in it for it in kept)
    with Api(secured.url_for("app", password)) as app:
        assert app.get("/subjects") == Error(40101)


def test_the_first_format_still_gives_its_users(start_secured):
    target = start_secured()
    result_of(target.admin_url, "import", FIXTURE)
    with Api(target.url_for("app", "fixture-password")) as app:
        assert app.get("/subjects") == ["zone"]


def test_an_imported_rule_cannot_lock_out_whoever_imports(start_secured, tmp_path):
    server = start_secured()
    url = server.url_for("ops", add_user(server, "ops", on_cluster("ops", "Alter")))
    rules = [
        on_cluster("*", "Alter", permission="deny"),
        on_subject("ops", "Read", "x", permission="deny"),
    ]
    items = [{"kind": "rule", "name": compact(it), "value": True} for it in rules]
    [kept] = result_of(url, "import", write_export(tmp_path / "e", items))["kept"]
    assert "lock you out" in kept
    with Api(url) as ops:
        held = ops.get("/tenet/v1/acls?principal=User:ops")["rules"]
    assert rules[1] | {"host": "*"} in held


def test_a_reader_of_everything_exports_all_but_users(secured, tmp_path):
    url = secured.url_for("job", add_user(secured, "job", on_subject("job", "Read", "", "prefix")))
    result = run_at(url, "export", tmp_path / "e")
    printed(result)
    assert "Users and rules are left out" in result.stderr
    items = items_of((tmp_path / "e").read_text())
    assert sum(it["kind"] == "version" for it in items) == 11
    assert not {"user", "rule", "permission"} & {it.get("action", it["kind"]) for it in items}
    refused(run_at(url, "import", tmp_path / "e"), "denied")


@pytest.mark.parametrize(
    "rules",
    [
        [on_subject("job", "Read", "items", "prefix")],
        [
            on_subject("job", "Read", "", "prefix"),
            on_subject("job", "Read", "zo", "prefix", permission="deny"),
        ],
    ],
)
def test_an_export_is_never_partial(secured, tmp_path, rules):
    result = run_at(secured.url_for("job", add_user(secured, "job", *rules)), "export", "-")
    refused(result, "denied an export")
    assert "zone" not in result.stdout + result.stderr


def test_users_can_be_made_during_a_migration(start_secured):
    server = start_secured()
    with Api(server.admin_url) as admin:
        accepted(admin.put(TRANSFER, {"kind": "migration", "source": "old", "run": "r"}))
    with Api(server.url_for("app", add_user(server, "app", on_subject("app", "All", "s")))) as app:
        assert app.try_register("s", '"int"') == Error(42205)


def test_the_source_has_its_own_credentials_and_authority(start_secured):
    source, target = start_secured(tls=True), start_secured(tls=True)
    with Api(source.admin_url, ca=source.ca) as admin:
        fill(admin)
    password = add_user(source, "reader", on_subject("reader", "Read", "", "prefix"))

    def migrate(url, *more):
        return run_at(target.admin_url, "migrate", "--ca-cert", target.ca, "--from", url, *more)

    trusted = ("--from-ca-cert", source.ca)
    refused(migrate(source.url_for("reader", password)), "certificate")
    refused(migrate(source.url, *trusted), "Cannot read", "Nothing was changed")
    result = migrate(source.url_for("reader", password), *trusted)
    assert "Differences:  none" in printed(result)
    with Api(source.admin_url, ca=source.ca) as old, Api(target.admin_url, ca=target.ca) as new:
        assert answers(new) == answers(old)
        assert password not in new.request("GET", "/tenet/v1/export").text + result.stderr
