"""Signing in, credentials, users, rules and the audit trail."""

import json
import re
import time

import pytest
from e2e.api import Api, Error, accepted
from e2e.commands import printed, run
from e2e.ui.examples import GATE1, GATE2, NOTE1
from playwright.sync_api import expect

from tools.registry import basic
from tools.secured_kafka import SUPERUSER, SecuredBroker


@pytest.fixture
def server(serve):
    return serve("--auth")


@pytest.fixture
def registry(server):
    with Api(server.admin_url, ca=server.ca) as client:
        yield client


def signed_in(visitor, server, path=""):
    visitor.open(path).sign_in("admin", server.admin_password)
    expect(visitor.find("button", "Sign out")).to_be_visible()
    return visitor


def subjects_for(server, name, password):
    with Api(server.url_for(name, password), ca=server.ca) as client:
        return client.get("/subjects")


def test_signing_in_keeps_the_address_and_stores_no_secret(ui, server, registry):
    registry.register("gates", GATE1)
    ui.expect_refusal(401)
    ui.open_schema("gates", "?tab=fields").sign_in("admin", "not the password")
    expect(ui.page.get_by_role("alert")).to_be_visible()
    ui.check_accessibility()
    ui.sign_in("admin", server.admin_password)
    expect(ui.rows("Fields")).to_have_count(2)

    [cookie] = ui.page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert server.admin_password not in str(ui.page.context.storage_state())
    assert ui.page.evaluate("[document.cookie, sessionStorage.length]") == ["", 0]
    ui.press("Sign out")
    expect(ui.find("heading", "Sign in")).to_be_visible()
    assert ui.page.context.cookies() == []


def test_the_first_command_offered_works_with_sign_in(ui, server, registry, tmp_path):
    command = signed_in(ui, server).page.locator("pre").inner_text()
    _, *words, file = command.replace("USER:PASSWORD", f"admin:{server.admin_password}").split()
    (tmp_path / file).write_text(json.dumps(GATE1))
    printed(run(*words, tmp_path / file))
    assert len(registry.get("/subjects")) == 1


def test_a_draft_is_not_shown_to_the_next_user(ui, server, registry):
    other = accepted(registry.post("/tenet/v1/users", {"name": "other", "administrator": True}))
    signed_in(ui, server, "add").write(GATE1)
    expect(ui.find("button", "Add schema")).to_be_enabled()
    ui.expect_refusal(401)
    ui.page.context.clear_cookies()
    ui.press("Add schema")
    ui.sign_in("other", other["password"])
    expect(ui.code).to_contain_text("Write or paste a schema")


def test_a_lapsed_session_loses_no_draft(ui, server):
    signed_in(ui, server, "add").write(GATE1)
    expect(ui.find("button", "Add schema")).to_be_enabled()
    ui.expect_refusal(401)
    ui.page.context.clear_cookies()
    ui.press("Add schema")
    ui.sign_in("admin", server.admin_password)
    ui.press("Add schema")
    expect(ui.find("heading", "GateScan")).to_be_visible()


def test_connecting_an_application(serve, visit, tmp_path):
    with SecuredBroker(tmp_path / "kafka") as broker:
        settings = broker.client_settings(SUPERUSER, broker.password, "PLAIN")
        del settings["bootstrap.servers"]
        server = serve(
            *("--auth", "--tls", "--tls-ca", broker.ca, "--tls-ca-key", broker.ca_key),
            *("--attach-kafka", broker.sasl_address),
            *(f"--kafka-property={name}={value}" for name, value in settings.items()),
        )
        ui = signed_in(visit(server), server, "connect")
        expect(ui.fact("Registry URL")).to_have_text(server.url)
        expect(ui.fact("Kafka bootstrap")).to_have_text(broker.sasl_address)
        assert ui.download(ui.find("link", "PEM certificate")) == ("ca.pem", broker.ca.read_bytes())
        name, truststore = ui.download(ui.find("link", "PKCS12 truststore"))
        assert (name, truststore[0]) == ("truststore.p12", 0x30)
        ui.check_accessibility()

        ui.follow("Generate credentials")
        ui.field("User name").fill("meter-app")
        ui.page.get_by_label("May register schemas").check()
        for scope in ("Topics", "Consumer groups", "Transactional IDs"):
            ui.find("group", scope).get_by_label("All").check()
        expect(ui.find("table", "Rules")).to_contain_text("Every transactional ID")
        ui.check_accessibility()
        ui.press("Generate credentials")
        password = ui.fact("Password").inner_text().strip()
        assert subjects_for(server, "meter-app", password) == []
        expect(ui.page.locator("pre").last).to_contain_text(f"meter-app:{password}")
        ui.check_accessibility()

        roles = "--consumer --producer --schema-topic-create --all-topics --all-groups --all-txnids"
        connection = ["--url", server.admin_url, "--ca-cert", broker.ca]
        printed(run("user", "create", "--name", "twin", *roles.split(), *connection))
        with Api(server.admin_url, ca=server.ca) as registry:
            ours, twin = (registry.get(f"/tenet/v1/users/{name}") for name in ("meter-app", "twin"))
        assert json.dumps(ours["rules"]).replace("meter-app", "twin") == json.dumps(twin["rules"])


def test_users_and_their_rules(ui, server, registry):
    registry.register("gates-value", GATE1)
    registry.register("meters-value", NOTE1)
    signed_in(ui, server, "users").follow("Generate credentials")
    ui.field("User name").fill("app")
    ui.choose(re.compile("^Consume"))
    ui.field("Names of topics").fill("met*, other")
    ui.press("Generate credentials")
    first = ui.fact("Password").inner_text().strip()
    assert subjects_for(server, "app", first) == ["meters-value"]

    ui.follow("Users")
    ui.check_accessibility()
    ui.follow("app")
    ui.press("Add a rule")
    ui.field("Name").fill("gates-value")
    ui.check_accessibility()
    ui.confirm("Add rule")
    assert subjects_for(server, "app", first) == ["gates-value", "meters-value"]
    ui.follow("Rules")
    ui.check_accessibility()
    ui.search("absent")
    expect(ui.find("heading", "No rule matches")).to_be_visible()
    ui.search("gates")
    ui.press("Remove the rule: Read, The schema gates-value")
    ui.confirm("Remove")
    assert subjects_for(server, "app", first) == ["meters-value"]

    ui.open("users/app").press("Replace password")
    ui.confirm("Replace")
    second = ui.fact("Password").inner_text().strip()
    assert subjects_for(server, "app", first) == Error(40101)
    assert subjects_for(server, "app", second) == ["meters-value"]
    ui.open("users/app").press("Remove user")
    ui.confirm("Remove")
    expect(ui.rows("Users").get_by_role("link")).to_have_text(["admin"])
    assert subjects_for(server, "app", second) == Error(40101)


def test_replacing_ones_own_password_shows_the_new_one(ui, server):
    signed_in(ui, server, "users/admin").press("Replace password")
    ui.confirm("Replace")
    password = ui.fact("Password").inner_text().strip()
    assert subjects_for(server, "admin", password) == []
    ui.expect_refusal(401)
    ui.follow("I have saved it")
    ui.sign_in("admin", password)
    expect(ui.rows("Users")).to_have_count(1)


def test_a_reader_is_offered_only_reading(ui, server, registry):
    registry.register("gates-value", GATE1)
    registry.register("meters-value", NOTE1)
    reader = {"name": "reader", "consumer": True, "topics": ["meters"], "groups": ["*"]}
    password = accepted(registry.post("/tenet/v1/users", reader))["password"]
    ui.open().sign_in("reader", password)
    expect(ui.rows("Schemas").get_by_role("link")).to_have_text(["meters-value"])
    ui.follow("meters-value")
    ui.follow("Compatibility")
    expect(ui.text("You may not change this level")).to_be_visible()
    expect(ui.text(re.compile("Manage (schema|version)|Add new version|Users"))).to_have_count(0)
    ui.expect_refusal(403)
    expect(ui.open_schema("gates-value").find("heading", "You may not see this")).to_be_visible()
    expect(ui.open("users").find("heading", "For administrators")).to_be_visible()


def test_the_audit_trail_outlives_removal_and_restart(visit, server, registry):
    other = accepted(registry.post("/tenet/v1/users", {"name": "second", "administrator": True}))
    registry.register("GateScan", GATE1)
    registry.remove("GateScan")
    registry.delete("/subjects/GateScan?permanent=true")
    registry.register("gates-value", GATE2)
    with Api(server.url_for("second", other["password"])) as second:
        accepted(second.put("/tenet/v1/subjects/gates-value/versions/1", {"state": "deprecated"}))
    server.restart()

    ui = signed_in(visit(server), server, "audit")
    rows = ui.rows("Audit trail")
    expect(rows.first).to_contain_text(re.compile("second.*gates-value.*active → deprecated"))
    expect(ui.page.locator("main")).not_to_contain_text(other["password"])
    ui.check_accessibility()
    ui.search("GateScan")
    expect(rows.locator(".badge")).to_have_text(["Removed permanently", "Removed", "Added"])


def test_the_cluster_page_describes_the_registry(ui, server, registry):
    registry.register("gates", GATE1)
    registry.register("gates", GATE2)
    signed_in(ui, server, "cluster")
    expect(ui.rows("Nodes")).to_have_text([re.compile("Single.*Ready")])
    for name, value in [("Schemas", "1"), ("Versions", "2"), ("Sign-in", "On"), ("TLS", "Off")]:
        expect(ui.fact(name)).to_have_text(value)
    ui.check_accessibility()


def test_a_slow_or_failed_poll_loses_neither_its_answer_nor_a_choice(ui, server):
    ui.page.clock.install()
    signed_in(ui, server, "cluster").choose("FORWARD")
    expect(ui.rows("Nodes")).to_have_count(1)
    ui.expect_refusal("net::ERR_FAILED")
    ui.page.route(re.compile("/config$"), lambda route: route.abort())
    polls = ui.hold("/info$")
    ui.page.clock.run_for(30_000)
    [poll] = polls()
    poll.abort()
    expect(ui.page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(ui.page.get_by_role("radio", name="FORWARD")).to_be_checked()
    ui.page.unroute_all()
    ui.page.clock.run_for(5_000)
    expect(ui.rows("Nodes")).to_have_count(1)


def test_a_user_is_not_previewed_while_it_is_being_made(ui, server):
    ui.page.clock.install()
    signed_in(ui, server, "connect/credentials").field("User name").fill("app")
    ui.field("Names of topics").fill("first")
    expect(ui.find("table", "Rules")).to_contain_text("first")
    ui.page.clock.pause_at(time.time() + 600)
    requests = ui.hold("/users")
    ui.field("Names of topics").fill("second")
    ui.press("Generate credentials")
    ui.page.clock.run_for(1_000)
    [creation] = requests()
    assert "dryRun" not in creation.request.url
    expect(ui.find("table", "Rules")).to_contain_text("first")

    ui.expect_refusal("net::ERR_FAILED")
    creation.abort()
    ui.page.unroute_all()
    ui.page.clock.resume()
    expect(ui.find("table", "Rules")).to_contain_text("second")


def test_a_rule_means_and_shows_what_was_typed(ui, server, registry):
    accepted(registry.post("/tenet/v1/users", {"name": "app", "consumer": True, "topics": ["t"]}))
    signed_in(ui, server, "rules").press("Add a rule")
    ui.field("User").fill("User:app")
    ui.field("Which").select_option("prefix")
    ui.field("Prefix").fill(" ")
    ui.press("Add rule")
    expect(ui.page.get_by_role("alert")).to_contain_text("Give a name")
    ui.field("Prefix").fill("a`b`c ")
    ui.confirm("Add rule")
    ui.search("starting with a`")
    expect(ui.rows("Rules").locator("code")).to_have_text(["a`b`c"])
    rules = registry.get("/tenet/v1/users/app")["rules"]
    assert "__schema_a`b`c" in [rule["name"] for rule in rules]


def test_wrong_credentials_from_a_proxy_are_reported(ui):
    ui.expect_refusal(401)
    header = {"authorization": basic("admin", "not the password")}
    ui.page.route(
        re.compile("/tenet/"), lambda route: route.continue_(headers=route.request.headers | header)
    )
    expect(ui.open().find("heading", "This did not load")).to_be_visible()
