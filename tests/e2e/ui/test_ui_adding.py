"""Adding schemas and versions, and understanding a refusal."""

import json
import re

import pytest
from e2e.api import reference
from e2e.commands import printed, run
from e2e.schemas import ADDRESS, USER, field, plus, proto
from e2e.ui.examples import GATE1, GATE2, GATE_BAD, NOTE1, NOTE2, NOTE3, NOTE4, NOTE_BAD
from playwright.sync_api import expect


def test_managing_a_schema_from_upload_to_removal(serve, visit):
    server = serve("--auth", "--compatibility", "FULL")
    ui = visit(server).open()
    ui.sign_in("admin", server.admin_password)
    ui.follow("Add schema")
    ui.upload("broken.avsc", '{"type": "record", "name": ')
    expect(ui.verdict).to_contain_text("Not a valid schema")
    expect(ui.find("button", "Add schema")).to_be_disabled()
    ui.upload("gate1.avsc", GATE1)
    expect(ui.field("Schema name")).to_have_value("GateScan")
    expect(ui.field("Version name")).to_have_value("1.0.0")
    ui.follow("Preview")
    expect(ui.rows("Fields").locator("strong")).to_have_text(["gate", "badge"])
    ui.press("Add schema")
    expect(ui.find("heading", "GateScan")).to_be_visible()

    registry = server.client()
    assert registry.request("POST", "/subjects/other/versions", {"schema": '"int"'}).status == 200
    ui.follow("Schemas")
    expect(ui.rows("Schemas")).to_have_count(2)
    ui.search("gate")
    expect(ui.rows("Schemas")).to_have_count(1)
    ui.press("Definition of GateScan")
    expect(ui.code).to_contain_text('{"name": "badge", "type": "string"}')

    ui.follow("GateScan")
    ui.follow("Add new version")
    ui.upload("gateBad.avsc", GATE_BAD)
    expect(ui.verdict).to_contain_text(re.compile("Not compatible.*lane", re.DOTALL))
    ui.check_accessibility()
    ui.upload("gate2.avsc", GATE2)
    expect(ui.verdict).to_contain_text("It passes the FULL check")
    expect(ui.find("button", "Add version")).to_be_disabled()
    ui.field("Version name").fill("1.0.0")
    expect(ui.text("Another version has this name")).to_be_visible()
    expect(ui.find("button", "Add version")).to_be_disabled()
    ui.field("Version name").fill("2.0.0")
    ui.press("Add version")
    expect(ui.versions.locator("strong")).to_have_text(["2.0.0", "1.0.0"])
    expect(ui.versions.first).to_contain_text("admin")
    ui.follow("Schemas")
    expect(ui.rows("Schemas").first).to_contain_text("2.0.0")

    ui.follow("GateScan")
    expect(ui.code).to_contain_text("lane")
    ui.versions.last.click()
    expect(ui.find("heading", "1.0.0")).to_be_visible()
    expect(ui.code).not_to_contain_text("lane")
    ui.manage("version", "Remove")
    ui.confirm("Remove")
    expect(ui.versions.locator("strong")).to_have_text(["2.0.0"])

    ui.manage("schema", "Remove")
    ui.confirm("Remove")
    expect(ui.rows("Schemas").get_by_role("link")).to_have_text(["other"])
    assert registry.request("GET", "/subjects").json == ["other"]
    assert "GateScan" not in str(printed(run("schema", "list", "--url", server.admin_url)))
    registry.close()


def test_adding_and_dropping_a_field_under_full(ui, registry):
    registry.configure("", compatibility="FULL")
    registry.register("notes", NOTE1)

    def attempt(schema, verdict):
        ui.open("schemas/notes/add").write(schema)
        expect(ui.verdict).to_contain_text(re.compile(verdict, re.DOTALL))

    def add(schema, versions):
        attempt(schema, "^Compatible")
        ui.press("Add version")
        expect(ui.versions).to_have_count(versions)

    attempt(NOTE_BAD, "Not compatible.*source")
    expect(ui.find("button", "Add version")).to_be_disabled()
    add(NOTE2, 2)
    attempt(NOTE4, "Consumers on version 2 would break.*text")
    add(NOTE3, 3)
    registry.configure("", compatibility="FULL_TRANSITIVE")
    attempt(NOTE4, "Not compatible")
    registry.configure("", compatibility="FULL")
    add(NOTE4, 4)
    assert len({registry.version("notes", number)["id"] for number in range(1, 5)}) == 4


def test_a_refusal_shows_the_breaking_record_and_applies_its_fix(ui, registry):
    registry.register("gates", GATE1)
    ui.open("schemas/gates/add")
    expect(ui.verdict).to_contain_text("The same as version 1")
    ui.write(GATE_BAD)
    example = json.loads(ui.verdict.get_by_role("figure").locator("pre").inner_text())
    assert example.keys() == {"gate", "badge"}
    ui.press("Apply the suggested fix")
    expect(ui.verdict).to_contain_text("It passes the BACKWARD check")
    ui.follow("Changes")
    expect(ui.find("list", "Changes")).to_contain_text("lane")
    ui.check_accessibility()
    ui.press("Add version")
    expect(ui.versions).to_have_count(2)
    assert "default" in json.loads(registry.version("gates", 2)["schema"])["fields"][2]


def test_an_incompatible_version_goes_in_only_after_a_confirmation(ui, registry):
    registry.register("gates", GATE1)
    ui.open("schemas/gates/add").write(GATE_BAD)
    ui.press("Add anyway")
    assert registry.versions("gates") == [1]
    ui.confirm("Add anyway")
    ui.follow("History")
    expect(ui.rows("Audit trail").first).to_contain_text("Forced in")


@pytest.mark.parametrize(
    ("file", "text", "name", "kind"),
    [
        ("t.proto", proto("message Tick { int32 n = 1; }"), "Tick", "PROTOBUF"),
        ("l.json", '{"title": "Load", "type": "object"}', "Load", "JSON"),
        ("g.json", json.dumps(GATE1), "GateScan", "AVRO"),
        ("c.avsc", f"// A comment.\n{json.dumps(GATE1)}", "GateScan", "AVRO"),
    ],
)
def test_an_upload_names_its_format_and_schema(ui, registry, file, text, name, kind):
    ui.open("add").upload(file, text)
    ui.press("Add schema")
    expect(ui.find("heading", name)).to_be_visible()
    assert registry.get(f"/tenet/v1/subjects/{name}/versions/1")["format"] == kind


def test_a_file_gives_the_same_schema_however_it_was_saved(ui, registry):
    schema = GATE1 | {"doc": "Zürich"}
    registry.register("GateScan", schema)
    text = json.dumps(schema, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        ui.open("add").upload("gate.avsc", text.encode(encoding))
        expect(ui.verdict).to_contain_text("The same as version 1")
    ui.upload("gate.avsc", text.encode("latin-1"))
    expect(ui.page.get_by_role("alert")).to_contain_text("gate.avsc is not text in UTF-8")


def test_a_draft_takes_references_and_survives_a_look_elsewhere(ui, registry):
    registry.register("address", ADDRESS)
    ui.open("add").write(USER)
    expect(ui.verdict).to_contain_text("Not a valid schema")
    ui.follow("Schemas")
    expect(ui.rows("Schemas")).to_have_count(1)
    assert ui.warns_before_leaving()
    ui.follow("Add schema")
    ui.follow("References")
    ui.press("Add a reference")
    ui.field("Type or import").fill("Addr")
    ui.field("From the schema").fill("address")
    ui.check_accessibility()
    ui.press("Add schema")
    expect(ui.find("heading", "User")).to_be_visible()
    assert registry.version("User", 1)["references"] == [reference("Addr", "address")]
    assert not ui.warns_before_leaving()


def test_typing_and_undoing_a_fix(ui, registry):
    registry.register("gates", GATE1)
    keyboard = ui.open("schemas/gates/add").page.keyboard
    ui.code.get_by_text("badge").dblclick()
    keyboard.type("lane")
    expect(ui.verdict).to_contain_text("Not compatible")
    ui.press("Apply the suggested fix")
    expect(ui.verdict).to_contain_text("It passes")
    ui.code.click()
    keyboard.press("Control+z")
    expect(ui.code).to_contain_text('{"name": "lane", "type": "string"}')
    expect(ui.verdict).to_contain_text("Not compatible")


@pytest.mark.parametrize("level", ["BACKWARD", "NONE"])
def test_a_name_in_use_adds_a_version_to_that_schema(ui, registry, level):
    registry.configure("", compatibility=level)
    registry.register("GateScan", GATE1)
    ui.open("add").write(GATE2)
    expect(ui.text("A schema has this name already")).to_be_visible()
    ui.press("Add version")
    expect(ui.versions).to_have_count(2)


def test_each_address_keeps_its_own_draft(ui):
    ui.open("add?subject=gates").write(GATE1)
    ui.follow("Schemas")
    ui.follow("Add schema")
    ui.write(NOTE1)
    ui.page.evaluate("history.go(-2)")
    expect(ui.field("Schema name")).to_have_value("gates")
    expect(ui.code).to_contain_text("GateScan")


def test_a_version_that_was_overtaken_is_checked_again(ui, registry):
    registry.register("gates", GATE1)
    ui.open("schemas/gates/add").write(GATE2)
    expect(ui.verdict).to_contain_text("It passes")
    registry.register("gates", plus(GATE1, field("lane", "int", default=0)))
    ui.expect_refusal(409)
    ui.press("Add version")
    expect(ui.verdict).to_contain_text("Records of version 2 would break")
    expect(ui.code).to_contain_text('"main"')


def test_a_check_that_failed_can_be_tried_again(ui):
    ui.expect_refusal("net::ERR_FAILED")
    ui.page.route(re.compile("/check$"), lambda route: route.abort(), times=1)
    ui.open("add").upload("gate.avsc", GATE1)
    ui.press("Try again")
    expect(ui.find("button", "Add schema")).to_be_enabled()


def test_a_comment_in_a_draft_is_its_only_change(ui, registry):
    registry.register("gates", GATE1)
    ui.open("schemas/gates/add").code.click()
    ui.page.keyboard.press("Control+Home")
    ui.page.keyboard.insert_text("// A comment.\n")
    ui.follow("Changes")
    expect(ui.page.locator(".cm-changedLine")).to_have_text(["// A comment."])
