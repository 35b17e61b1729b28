"""Topics, their schemas and their records, with a real broker."""

import json
import re
import subprocess

import pytest
from e2e.api import compact
from e2e.commands import printed
from e2e.console import Cluster, prefix
from e2e.schemas import field, record
from e2e.ui.examples import MARKUP, METER_KEY, NOTE1, PARCEL1, PARCEL2
from playwright.sync_api import expect

from tools.registry import PATIENCE_SECONDS, environment, program


@pytest.fixture
def server(serve, broker):
    return serve("--attach-kafka", broker.address)


@pytest.fixture
def kafka(broker, server):
    return Cluster(broker.address, server.url)


def test_a_topic_shows_its_schemas_and_records(ui, kafka, registry, subject):
    topic = kafka.create(f"parcels-{subject}")
    parcels = [{"code": f"P{n}", "carrier": "rail", "weight": "2.5"} for n in (1, 2)]
    printed(kafka.produce(topic, PARCEL1, parcels))
    printed(kafka.produce(topic, PARCEL2, [{"ref": "P3", "carrier": "sea", "weight": "9"}]))

    ui.open().follow("Topics")
    ui.search(topic[:-2])
    expect(ui.rows("Topics")).to_have_count(1)
    ui.check_accessibility()
    ui.follow(topic)
    ui.follow("Schema")
    expect(ui.find("heading", "Version 2")).to_be_visible()
    expect(ui.versions.locator("strong")).to_have_text(["v2", "v1"])
    ui.check_accessibility()
    assert json.loads(ui.download(ui.find("button", "Download"))[1]) == PARCEL2

    ui.follow("Compare")
    expect(ui.find("list", "Changes")).to_contain_text(re.compile("Renamed.*code.*ref"))
    expect(ui.page.locator(".cm-merge-a .cm-changedText").first).to_contain_text("code")
    expect(ui.page.locator(".cm-merge-b .cm-changedText").first).to_contain_text("ref")

    ui.follow("Compatibility")
    expect(ui.page.get_by_role("radio", name="BACKWARD")).to_be_checked()
    ui.choose("FULL")
    ui.press("Save level")
    expect(ui.text("FULL, set for this schema")).to_be_visible()
    assert registry.get(f"/config/{topic}-value")["compatibilityLevel"] == "FULL"
    ui.choose("Key")
    expect(ui.find("heading", "No key schema")).to_be_visible()

    ui.follow("Messages")
    expect(ui.rows("Messages")).to_have_count(3)
    ui.follow("Offset 0 of partition 0")
    for name, value in [("Partition", "0"), ("Offset", "0"), ("Headers", "none")]:
        expect(ui.fact(name)).to_have_text(value)
    expect(ui.fact("Time")).to_have_text(re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"))
    expect(ui.code).to_contain_text('"code": "P1"')
    expect(ui.find("link", f"{topic}-value v1")).to_be_visible()
    ui.check_accessibility()
    ui.choose("Raw bytes")
    expect(ui.code).to_contain_text("00 00 00 00 01 04 50 31")


def test_keys_headers_and_odd_records(ui, kafka, registry, subject):
    topic = kafka.create(subject)
    key = prefix(registry.register(f"{topic}-key", METER_KEY)["id"]) + b"\x0e"
    value = prefix(registry.register(f"{topic}-value", NOTE1)["id"]) + b"\x04ok"
    headers = [("trace", MARKUP.encode()), ("trace", b"\xff\x00"), ("void", None)]
    headers += [("whole", b"w" * 70_000), ("cut", b"c" * 300_000), ("bytes", b"\0" * 70_000)]
    kafka.write(
        topic,
        {"key": key, "value": value, "headers": headers},
        {"key": b"gone", "value": None},
        prefix(999) + b"\x02",
        MARKUP.encode(),
    )
    printed(
        kafka.produce(
            topic,
            record("MeterNote", field("n", "long", default=0), namespace="grid"),
            [{"n": 2**63 - 1}],
        )
    )

    ui.open(f"topics/{topic}?record=0-0")
    expect(ui.find("region", "Key")).to_contain_text('"meter": 7')
    expect(ui.find("region", "Value")).to_contain_text('"text": "ok"')
    cut = [re.compile(f"Only the start of {size}.0 KB is shown.$") for size in (300, 70)]
    expect(ui.find("region", "Headers").locator("dd")).to_have_text(
        [MARKUP, "ff 00", "null", "w" * 70_000, *cut]
    )
    for offset, text in enumerate(["tombstone", "Not decoded", MARKUP, str(2**63 - 1)], 1):
        ui.follow(f"Offset {offset} of partition 0")
        expect(ui.find("region", "Record")).to_contain_text(text)
    assert ui.page.locator("main img, main b").count() == 0
    ui.page.keyboard.press("Escape")
    expect(ui.find("link", "Offset 4 of partition 0")).to_be_focused()
    expect(ui.find("region", "Record")).to_be_hidden()


def test_a_record_may_be_cut_within_a_string_or_nested_deeply(ui, kafka, subject):
    topic = kafka.create(subject)
    printed(kafka.produce(topic, NOTE1, [{"text": 'a,  "b" ' * 40_000}]))
    kafka.write(topic, b"[" * 50_000 + b"]" * 50_000)
    ui.open(f"topics/{topic}?record=0-0")
    expect(ui.find("region", "Value")).to_contain_text("Only the start is shown")
    assert ui.page.locator(".cm-line").nth(1).text_content().startswith('  "text": "a,  \\"b\\" a')
    ui.follow("Offset 1 of partition 0")
    expect(ui.page.locator(".cm-line").first).to_have_text("[")


def test_paging_seeking_and_filtering(ui, kafka, subject):
    topic = kafka.create(subject, partitions=2)
    kafka.write(topic, *({"value": compact({"n": n}), "partition": 1} for n in range(70)))
    offsets = ui.open(f"topics/{topic}").rows("Messages").get_by_role("link")
    expect(offsets).to_have_count(50)
    ui.press("Show more")
    expect(offsets).to_have_text([str(n) for n in reversed(range(70))])
    ui.search('"n":33')
    expect(offsets).to_have_text(["33"])
    ui.search("")

    ui.field("Start").select_option(label="From an offset")
    ui.field("Partition").select_option("1")
    ui.field("Offset").fill("68")
    expect(offsets).to_have_text(["68", "69"])
    ui.open(f"topics/{topic}?record=1-3")
    expect(ui.code).to_contain_text('"n": 3')
    ui.follow("Partitions")
    expect(ui.rows("Partitions").last).to_have_text("Partition 1070")


def run_commands(ui, folder, record, **replacements):
    """Runs the two commands that the page offers, and returns what the consumer printed."""
    ui.choose("Command line")
    expect(ui.page.locator("pre")).to_contain_text("tenet produce")
    script = ui.page.locator("pre").inner_text() + " --max-messages 1"
    for placeholder, value in replacements.items():
        script = script.replace(placeholder, value)
    env = environment()
    env["PATH"] = f"{program().resolve().parent}:{env['PATH']}"
    options = {"text": True, "capture_output": True, "timeout": PATIENCE_SECONDS}
    return printed(
        subprocess.run(["sh", "-ec", script], input=record, env=env, cwd=folder, **options)
    )


def run_python(ui):
    ui.choose("Python")
    expect(ui.page.locator("pre")).to_contain_text("import Producer")
    names = {}
    exec(ui.page.locator("pre").inner_text(), names)
    return names


def test_the_settings_offered_for_a_version_work(ui, kafka, registry, subject, tmp_path):
    topic = kafka.create(subject)
    registered = registry.register(f"{topic}-value", NOTE1)
    names = run_python(ui.open_schema(f"{topic}-value", "?tab=connect"))
    assert json.loads(names["schema"].schema_str) == NOTE1
    assert topic in names["producer"].list_topics(timeout=PATIENCE_SECONDS).topics
    assert run_commands(ui, tmp_path, '{"text":"ok"}') == ['{"text":"ok"}']
    assert kafka.read(topic)[0].value() == prefix(registered["id"]) + b"\x04ok"


def test_the_settings_for_a_version_in_a_context_use_that_context(
    ui, kafka, registry, subject, tmp_path
):
    topic = kafka.create(subject)
    namesake = registry.register(f"{topic}-value", PARCEL1)
    assert registry.register(f":.eu:{topic}-value", NOTE1)["id"] == namesake["id"]
    names = run_python(ui.open_schema(f":.eu:{topic}-value", "?tab=connect"))
    assert json.loads(names["schema"].schema_str) == NOTE1
    assert json.loads(names["registry"].get_schema(namesake["id"]).schema_str) == NOTE1
    assert run_commands(ui, tmp_path, '{"text":"ok"}') == ['{"text":"ok"}']


def test_the_commands_for_a_key_schema_write_keys_with_it(ui, kafka, registry, subject, tmp_path):
    topic = kafka.create(subject)
    registered = registry.register(f"{topic}-key", METER_KEY)
    (tmp_path / "schema.avsc").write_text(compact(NOTE1))
    line = '{"meter":7}\t{"text":"ok"}'
    assert run_commands(ui.open_schema(f"{topic}-key", "?tab=connect"), tmp_path, line) == [line]
    assert kafka.read(topic)[0].key() == prefix(registered["id"]) + b"\x0e"


@pytest.mark.parametrize("secret", ["A password", "A certificate"])
def test_the_settings_offered_with_credentials_work(
    serve, visit, broker, subject, tmp_path, monkeypatch, secret
):
    server = serve("--auth", "--tls", "--attach-kafka", broker.address)
    topic = Cluster(broker.address, server.url).create(subject)
    ui = visit(server).open("connect/credentials")
    ui.sign_in("admin", server.admin_password)
    ui.choose(secret)
    ui.field("User name").fill("app@depot")
    ui.field("Names of topics").fill(topic)
    ui.page.get_by_label("May register schemas").check()
    ui.press("Generate credentials")
    for name in ("app@depot.pem", "app@depot.key") if secret == "A certificate" else ():
        saved_as, content = ui.download(ui.find("button", name))
        (tmp_path / saved_as).write_bytes(content)
    (tmp_path / "ca.pem").write_bytes(server.ca.read_bytes())
    (tmp_path / "schema.avsc").write_text(compact(NOTE1))

    assert run_commands(ui, tmp_path, '{"text":"ok"}', TOPIC=topic) == ['{"text":"ok"}']
    monkeypatch.chdir(tmp_path)
    assert run_python(ui)["registry"].get_subjects() == [f"{topic}-value"]
