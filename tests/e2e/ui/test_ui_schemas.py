"""Finding, reading and governing schemas."""

import json
import random
import re
from functools import partial

import pytest
from e2e.api import Error, accepted, escape, reference
from e2e.commands import printed, run
from e2e.schemas import ADDRESS, USER, field, proto, record
from e2e.ui.examples import GATE1, GATE2, MARKUP, NOTE1
from e2e.ui.visitor import PHONE
from playwright.sync_api import expect

TABS = ["Definition", "Fields", "Compare", "References", "Connect", "Compatibility", "History"]


def test_a_newcomer_loads_the_samples_and_sees_every_view_of_one(ui, registry):
    registry.configure("", compatibility="FULL_TRANSITIVE")
    ui.page.goto(ui.url)
    expect(ui.find("heading", "No schemas yet")).to_be_visible()
    ui.check_accessibility()
    ui.press("Load sample schemas")
    expect(ui.rows("Schemas")).to_have_count(6)
    assert len(registry.get("/subjects")) == 6
    ui.check_accessibility()

    ui.follow("sample.orders-value")
    expect(ui.versions).to_have_text([re.compile(n) for n in ("1.2.0", "1.1.0", "1.0.0Deprecated")])
    tabs = ui.find("navigation", "Views of this schema")
    for tab in TABS:
        tabs.get_by_role("link", name=tab).click()
        ui.page.reload()
        expect(tabs.locator("[aria-current]")).to_have_text(tab)
        ui.check_accessibility()


def test_search_and_filters_narrow_the_list_and_live_in_the_address(ui, registry):
    registry.register("gates-value", GATE1)
    registry.register(":.eu:notes-value", NOTE1)
    registry.register("ticks-value", proto("message T { int32 n = 1; }"), schemaType="PROTOBUF")
    accepted(registry.put("/tenet/v1/subjects/ticks-value", {"state": "deprecated"}))
    names = ui.open().rows("Schemas").get_by_role("link")
    expect(names).to_have_count(3)

    ui.search("badge")
    expect(names).to_have_text(["gates-value"])
    expect(ui.rows("Schemas")).to_contain_text("Field badge")
    ui.page.reload()
    expect(names).to_have_text(["gates-value"])
    ui.search("nothing like it")
    ui.follow("Clear the search")

    for label, option, name in [
        ("Format", "Protobuf", "ticks-value"),
        ("Context", ".eu", ":.eu:notes-value"),
        ("State", "Deprecated", "ticks-value"),
    ]:
        expect(names).to_have_count(3)
        ui.field(label).select_option(label=option)
        expect(names).to_have_text([name])
        ui.field(label).select_option("")


def test_long_lists_come_a_page_at_a_time(ui, registry):
    for number in range(120):
        registry.register(f"s{number:03}", GATE1)
    rows = ui.open().rows("Schemas")
    for shown in (50, 100):
        expect(rows).to_have_count(shown)
        ui.find("button", "Show more").scroll_into_view_if_needed()
    expect(rows.get_by_role("link")).to_have_text([f"s{number:03}" for number in range(120)])


def test_versions_beyond_the_first_hundred(ui, registry):
    for number in range(1, 106):
        registry.register("long", record("R", field("a", default=f"d{number}")))
    for version in (3, 6):
        ui.open_schema("long", f"?version={version}&tab=compare")
        expect(ui.field("From")).to_have_value(str(version - 1))
        expect(ui.field("To")).to_have_value(str(version))
        expect(ui.page.locator(".cm-merge-a")).to_contain_text(f'"d{version - 1}"')
    expect(ui.open_schema("long", "?from=2&tab=compare").field("From")).to_have_value("2")
    ui.press("Show more")
    expect(ui.text("105 versions")).to_be_visible()

    for version in range(6, 106):
        accepted(registry.delete(f"/subjects/long/versions/{version}"))
    ui.open_schema("long").press("Manage schema")
    expect(ui.page.get_by_role("menuitem")).to_have_text(["Deprecate", "Disable", "Remove"])


def test_a_page_that_failed_is_forgotten_with_its_search(ui, registry):
    for number in range(60):
        registry.register(f"s{number:02}", GATE1)
    ui.expect_refusal("net::ERR_FAILED")
    ui.page.route(re.compile("after="), lambda route: route.abort(), times=1)
    ui.open().find("button", "Show more").scroll_into_view_if_needed()
    expect(ui.page.get_by_role("alert")).to_contain_text("cannot be reached")
    ui.search("s")
    expect(ui.page.get_by_role("alert")).to_have_count(0)


def test_deprecating_disabling_removing_and_restoring(ui, registry):
    first = registry.register("gates-value", GATE1)
    registry.register("gates-value", GATE2)
    deprecate = ["schema", "deprecate", "gates-value", "--version", "1", "--message", "move to 2"]
    printed(run(*deprecate, "--url", ui.url))
    ui.open_schema("gates-value", "?version=1")
    expect(ui.versions.last).to_contain_text("Deprecated")
    expect(ui.text("move to 2")).to_be_visible()

    ui.manage("version", "Disable")
    ui.check_accessibility()
    ui.confirm("Disable")
    expect(ui.versions.last).to_contain_text("Disabled")
    assert registry.version("gates-value", 1) == Error(42205)
    ui.manage("version", "Enable")
    expect(ui.versions.last).not_to_contain_text("Disabled")
    assert registry.version("gates-value", 1)["id"] == first["id"]

    ui.manage("version", "Remove")
    ui.confirm("Remove")
    expect(ui.versions).to_have_count(1)
    assert registry.versions("gates-value") == [2]
    ui.press("Show 1 removed")
    ui.versions.last.click()
    expect(ui.text("This version was removed")).to_be_visible()
    ui.manage("version", "Restore")
    ui.confirm("Restore")
    assert registry.versions("gates-value") == [1, 2]

    expect(ui.text("This version was removed")).to_be_hidden()
    ui.manage("version", "Remove")
    ui.choose("Permanently")
    ui.confirm("Remove permanently")
    assert registry.get(f"/schemas/ids/{first['id']}") == Error(40403)

    ui.manage("schema", "Deprecate")
    ui.confirm("Deprecate")
    ui.follow("Schemas")
    expect(ui.rows("Schemas")).to_contain_text("Deprecated")


def test_a_refused_change_is_explained_in_its_dialog(ui, registry):
    registry.register("address", ADDRESS)
    registry.register("user", USER, references=[reference("Addr", "address")])
    ui.expect_refusal(422)
    ui.open_schema("address").manage("schema", "Remove")
    ui.press("Remove")
    expect(ui.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("reference")
    assert registry.versions("address") == [1]


def test_a_refusal_is_shown_after_its_dialog_was_closed(ui, registry):
    registry.register("address", ADDRESS)
    registry.register("user", USER, references=[reference("Addr", "address")])
    ui.expect_refusal(422)
    ui.open_schema("address").manage("schema", "Remove")
    requests = ui.hold("/subjects/address$")
    ui.press("Remove")
    ui.press("Cancel")
    expect(ui.page.locator("dialog")).to_have_count(0)
    requests()[0].continue_()
    expect(ui.page.get_by_role("status")).to_contain_text("reference")


def test_a_state_is_shown_with_its_own_message(ui, registry):
    registry.register("gates", GATE1)
    accepted(registry.put("/tenet/v1/subjects/gates", {"state": "deprecated", "message": "Old"}))
    notice = ui.open_schema("gates").page.locator("main .notice")
    expect(notice).to_have_text("This schema is deprecatedOld")
    ui.manage("version", "Disable")
    ui.confirm("Disable")
    expect(notice).to_have_text("This version is disabled")


def test_a_version_can_be_renamed(ui, registry):
    registry.register("gates", GATE1)
    ui.open_schema("gates").manage("version", "Edit name and comment")
    ui.field("Version name").fill("first")
    ui.field("Comment").fill("As launched")
    ui.confirm("Save")
    expect(ui.versions).to_contain_text("first")
    assert registry.get("/tenet/v1/subjects/gates/versions/1")["comment"] == "As launched"

    ui.manage("version", "Edit name and comment")
    accepted(registry.put("/tenet/v1/subjects/gates/versions/1", {"comment": "From elsewhere"}))
    ui.field("Version name").fill("renamed")
    ui.confirm("Save")
    expect(ui.versions).to_contain_text("renamed")
    assert registry.get("/tenet/v1/subjects/gates/versions/1")["comment"] == "From elsewhere"


def test_following_the_default_level_keeps_the_other_settings(ui, registry):
    registry.register("gates", GATE1)
    registry.configure("gates", compatibility="NONE", normalize=True)
    ui.open("cluster").choose("FORWARD")
    ui.page.get_by_label("every earlier version").check()
    ui.press("Save level")
    expect(ui.page.get_by_role("status")).to_contain_text("Saved")
    ui.open_schema("gates", "?tab=compatibility").press("Follow the default")
    expect(ui.text("FORWARD_TRANSITIVE, which this schema inherits")).to_be_visible()
    assert registry.get("/config/gates")["normalize"] is True


def test_the_graph_follows_references_both_ways(ui, registry):
    registry.register("address", ADDRESS)
    registry.register("user", USER, references=[reference("Addr", "address")])
    team = record("Team", field("lead", "User"))
    registry.register("team", team, references=[reference("User", "user")])
    graph = ui.open_schema("address", "?tab=references").find("figure", "Graph of references")
    expect(graph.get_by_role("link")).to_have_count(3)
    graph.get_by_title("user").click()
    expect(ui.find("list", "Used by")).to_have_text("team v1")
    expect(ui.find("list", "Uses")).to_have_text("address v1, as Addr")
    expect(graph.locator("path")).to_have_count(2)
    left = [graph.get_by_title(name).bounding_box()["x"] for name in ("team", "user", "address")]
    assert left == sorted(set(left))
    ui.manage("version", "Deprecate")
    ui.confirm("Deprecate")
    expect(graph.get_by_title("user")).to_contain_text("Deprecated")


def test_the_field_tree_folds_and_filters(ui, registry):
    inner = record("Inner", field("zip", doc="A postcode"), field("town"))
    registry.register("s", record("Outer", field("home", inner), field("age", "int", default=7)))
    names = ui.open_schema("s", "?tab=fields").rows("Fields").locator("strong")
    expect(names).to_have_text(["home", "zip", "town", "age"])
    expect(ui.rows("Fields").last).to_contain_text("default 7")
    ui.press("Fields of home")
    expect(names).to_have_text(["home", "age"])
    ui.search("postcode")
    expect(names).to_have_text(["home", "zip"])


def test_a_property_of_a_field_is_shown_whatever_its_name(ui, registry):
    registry.register("s", record("R", field("a", aliases=["b"], formerly="c", javadoc="d")))
    notes = ui.open_schema("s", "?tab=fields").rows("Fields").locator(".chips span")
    expect(notes).to_have_text(["formerly b", "formerly c", "javadoc d"])


@pytest.mark.parametrize("subject", ["..", ".", "~..", "a/b?c#d %2F+é", ":.eu:x:y", MARKUP])
def test_a_subject_may_hold_any_character(ui, registry, subject):
    registry.register(subject, record("R", field("a", doc=MARKUP)))
    ui.open().follow(subject)
    ui.follow("Fields")
    ui.page.reload()
    expect(ui.find("heading", subject)).to_be_visible()
    expect(ui.rows("Fields")).to_contain_text(MARKUP)
    assert ui.page.locator("main img, main b").count() == 0
    ui.follow("Compatibility")
    ui.choose("NONE")
    ui.press("Save level")
    expect(ui.text("NONE, set for this schema")).to_be_visible()
    assert registry.get(f"/config/{escape(subject)}")["compatibilityLevel"] == "NONE"
    assert registry.get("/config")["compatibilityLevel"] == "BACKWARD"


def random_json(rng, depth=0):
    """Text, since a value would lose what makes it awkward."""
    names = rng.sample(['"2"', '"1"', '""', '"default"', '"a\\":"'], rng.randrange(4))
    shape = rng.random() if depth < 4 else 1
    if shape < 0.3:
        return "{" + ",".join(f"{name}:{random_json(rng, depth + 1)}" for name in names) + "}"
    if shape < 0.5:
        return "[" + ",".join(random_json(rng, depth + 1) for _ in names) + "]"
    text = "".join(rng.choices('{}[],:"\\ \né', k=rng.randrange(40)))
    return rng.choice([json.dumps(text), str(rng.getrandbits(70)), "1E+400", "0.10", "null"])


def test_numbers_and_member_order_are_shown_as_stored(ui, registry):
    seed = 1
    print(f"seed {seed}")
    rng = random.Random(seed)
    members = ",".join(f'"p{n:02}":{{"default":{random_json(rng)}}}' for n in range(50))
    registry.register("s", f'{{"type":"object","properties":{{{members}}}}}', schemaType="JSON")
    exact = partial(json.loads, parse_int=str, parse_float=str, object_pairs_hook=list)
    stored = exact(registry.version("s", 1)["schema"])

    name, content = ui.open_schema("s").download(ui.find("button", "Download"))
    assert (name, exact(content)) == ("s-v1.json", stored)
    ui.follow("Fields")
    defaults = ui.rows("Fields").locator(".chips span code")
    expect(defaults).to_have_count(50)
    expected = [dict(member)["default"] for _, member in dict(stored)["properties"]]
    assert [exact(text) for text in defaults.all_text_contents()] == expected


def test_only_the_visible_part_of_a_large_schema_is_drawn(ui, registry):
    fields = [field(f"f{number}", doc=f"Field {number}", default="") for number in range(10_000)]
    registry.register("wide", record("Wide", *fields))
    registry.register("wide", record("Wide", *fields, field("latecomer", default="")))
    ui.open_schema("wide")
    expect(ui.code).to_contain_text("Field 0")
    assert ui.page.locator(".cm-line").count() < 500
    ui.follow("Compare")
    expect(ui.page.locator(".cm-merge-b .cm-changedText")).to_contain_text(["latecomer"])
    ui.follow("Fields")
    expect(ui.rows("Fields")).to_have_count(50)
    ui.search("latecomer")
    expect(ui.rows("Fields")).to_have_count(1)


def test_a_comparison_of_very_many_lines_marks_only_what_changed(ui, registry):
    def codes(*symbols):
        return {"type": "enum", "name": "Code", "symbols": symbols, "default": "S1"}

    symbols = [f"S{number}" for number in range(70_000)]
    registry.register("codes", codes(*symbols))
    registry.register("codes", codes("FIRST", *symbols[:35_000], *symbols[35_001:-1], "S0x", "Z"))
    ui.open_schema("codes", "?tab=compare")
    for side, lines in ("a", ["S35000", "S69999"]), ("b", ["FIRST", "S0x", "Z"]):
        changed = ui.page.locator(f".cm-merge-{side} .cm-changedLine")
        expect(changed).to_have_text([re.compile(f'"{line}"') for line in lines])


def test_the_keyboard_is_enough(ui, registry):
    registry.register("gates", GATE1)
    registry.register("notes", NOTE1)
    keyboard = ui.open().page.keyboard

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(30):
            keyboard.press("Tab")
            if control.evaluate("element => element === document.activeElement"):
                return keyboard.press("Enter")
        pytest.fail(f"Tab never reached {control}")

    ui.settle()
    keyboard.type("/gate")
    expect(ui.rows("Schemas")).to_have_count(1)
    tab_to(ui.find("link", "gates"))
    tab_to(ui.find("button", "Manage schema"))
    expect(ui.find("menuitem", "Deprecate")).to_be_focused()
    keyboard.press("Escape")
    expect(ui.find("button", "Manage schema")).to_be_focused()
    keyboard.press("Enter")
    expect(ui.find("menuitem", "Deprecate")).to_be_focused()
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    expect(ui.field("Message (optional)")).to_be_focused()
    keyboard.type("gone/for now\n")
    expect(ui.text("This schema is disabled")).to_be_visible()
    assert registry.get("/tenet/v1/subjects/gates")["message"] == "gone/for now"


def test_a_phone_has_a_menu_and_the_theme_is_remembered(ui):
    ui.page.set_viewport_size(PHONE)
    ui.open().press("Menu")
    ui.press("Theme: system")
    ui.press("Theme: light")
    ui.follow("Topics")
    expect(ui.find("heading", "No Kafka cluster is attached")).to_be_visible()
    expect(ui.find("navigation", "Main")).to_be_hidden()
    ui.page.reload()
    expect(ui.page.locator("html")).to_have_css("color-scheme", "dark")


def test_what_is_missing_or_unreachable_says_so(ui, server):
    ui.expect_refusal(404)
    expect(ui.open_schema("absent").page.get_by_role("alert")).to_contain_text("absent")
    expect(ui.open("nowhere").find("heading", "No page has this address")).to_be_visible()

    ui.expect_refusal("net::ERR_CONNECTION_REFUSED")
    server.listen = server.url.removeprefix("http://")
    server.stop()
    ui.follow("Audit trail")
    expect(ui.page.get_by_role("alert")).to_contain_text("cannot be reached")
    server.start()
    ui.press("Try again")
    expect(ui.find("heading", "No changes to show")).to_be_visible()


def test_a_page_that_failed_to_draw_can_be_tried_again(ui):
    ui.expect_refusal("TypeError")
    ui.page.route(re.compile("/info$"), lambda route: route.fulfill(json={}), times=1)
    ui.open("connect").press("Try again")
    expect(ui.fact("Registry URL")).to_have_text(ui.url)
