"""tenet plan and tenet apply: a folder of schemas, taken whole or not at all."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from e2e.access import add_rules, as_admin, new_user, on_subject
from e2e.api import Api, Error, accepted, compact, reference
from e2e.commands import Tenet, columns, printed, refused, save
from e2e.contract import take_tour
from e2e.management import trail
from e2e.schemas import GATE, GATE_2, GATE_BAD, STOP, TRIP, field, plus, proto, record, revision

from tools.registry import PATIENCE_SECONDS

STOP_2 = plus(STOP, field("city", default=""))
FLEET = {"a-trip.avsc": TRIP, "parts/stop.avsc": STOP}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "schemas"


def actions(plan):
    return {step["subject"]: step["action"] for step in plan["steps"]}


def errors(plan):
    return {step["subject"]: step["error"] for step in plan["steps"] if "error" in step}


def applied(tenet, folder, *flags):
    """Applies the folder, and holds the result to the plan and to a second run."""
    plan = tenet.json("plan", folder)
    outcome = tenet.json("apply", folder, "--yes", *flags)
    members = "subject", "action", "version"
    assert columns(outcome["steps"], *members) == columns(plan["steps"], *members)
    trail = tenet.json("audit")
    assert set(actions(tenet.json("apply", folder)).values()) == {"unchanged"}
    assert tenet.json("audit") == trail
    return actions(outcome)


def test_references_of_every_format_are_found_and_ordered(tenet, fresh, folder):
    timestamp = 'import "google/protobuf/timestamp.proto";'
    order = {
        "properties": {
            "default": {"$ref": "parts/line.json#/definitions/line"},
            "again": {"$ref": "parts/line.json"},
            "money": {"$ref": "urn:shop:money"},
            "own": {"$ref": "#/properties/money"},
        },
        "examples": [{"$ref": "not-a-reference.json"}],
    }
    files = {
        "Order é.JSON": order,
        "parts/line.json": {"definitions": {"line": {"$ref": "../price.json"}}},
        "price.json": {"$id": "urn:shop:money", "type": "number"},
        "a/tick.proto": proto(f'import "z/unit.proto";\n{timestamp}\nmessage T {{ U u = 1; }}'),
        "z/unit.proto": proto("message U {}"),
    }
    save(folder, FLEET | files)
    before = fresh.dump()
    shown = tenet.text("plan", folder)
    assert "Plan: 7 to create." in shown
    assert "`fleet.Stop` is version 1 of `stop`." in shown
    assert fresh.dump() == before
    assert set(applied(tenet, folder).values()) == {"create"}
    held = {row["subject"]: row.get("references") for row in fresh.get("/schemas")}
    assert held == {
        "a-trip": [reference("fleet.Stop", "stop")],
        "stop": None,
        "Order é": [reference("parts/line.json", "line"), reference("urn:shop:money", "price")],
        "line": [reference("../price.json", "price")],
        "price": None,
        "a/tick.proto": [reference("z/unit.proto", "z/unit.proto")],
        "z/unit.proto": None,
    }
    assert tenet.text("plan", folder, "--fail-on-changes") == "No changes: 7 unchanged."


def test_changed_dependency_gives_its_users_a_version(tenet, fresh, folder):
    fresh.register("not-in-the-folder", GATE)
    applied(tenet, save(folder, FLEET | {"gate.avsc": GATE}))
    save(folder, {"parts/stop.avsc": STOP_2})
    shown = tenet("plan", folder, "--fail-on-changes")
    refused(shown, "differs")
    assert "1 -> 2" in shown.stdout
    assert "city" in shown.stdout
    outcome = applied(tenet, folder, "--comment", "abc123")
    assert outcome == {"stop": "update", "a-trip": "update", "gate": "unchanged"}
    assert fresh.version("a-trip", 2)["references"] == [reference("fleet.Stop", "stop", 2)]
    assert columns(tenet.table("schema", "show", "stop"), "comment") == [("",), ("abc123",)]
    told = [(it["action"], it.get("message")) for it in trail(fresh, "subject=stop")]
    assert told == [("register", None), ("register", "abc123")]
    assert fresh.versions("not-in-the-folder") == [1]


def test_a_comment_needs_no_version_name(tenet, fresh, folder):
    applied(tenet, save(folder, {"gate.avsc": GATE}))
    accepted(fresh.put("/tenet/v1/subjects/gate/versions/1", {"name": "1.0"}))
    save(folder, {"gate.avsc": GATE_2})
    assert applied(tenet, folder, "--comment", "abc123") == {"gate": "update"}


def test_reverted_file_becomes_the_latest_again(tenet, fresh, folder):
    for stop in STOP, STOP_2:
        applied(tenet, save(folder, FLEET | {"parts/stop.avsc": stop}))
    assert "The content is that of version 1." in tenet.text("plan", save(folder, FLEET))
    assert applied(tenet, folder) == {"stop": "revert", "a-trip": "update"}
    assert columns([fresh.version("stop", "latest")], "version", "schema") == [(3, compact(STOP))]
    assert applied(tenet, save(folder, {"parts/stop.avsc": STOP_2}))["stop"] == "revert"


def test_revert_is_checked_like_any_change(tenet, folder):
    for schema in GATE_BAD, GATE:
        applied(tenet, save(folder, {"gate.avsc": schema}))
    assert actions(tenet.json("plan", save(folder, {"gate.avsc": GATE_BAD}), status=1)) == {
        "gate": "refused"
    }


def test_what_others_noted_on_a_version_is_no_change(tenet, fresh, folder):
    fresh.register("gate", GATE)
    fresh.register("gate", GATE, metadata={"properties": {"owner": "depot"}})
    fresh.register("stop", STOP)
    fresh.register("stop", STOP_2)
    tenet.text("schema", "disable", "stop", "--version", 2)
    outcome = applied(tenet, save(folder, FLEET | {"gate.avsc": GATE}))
    assert outcome == {"gate": "unchanged", "stop": "unchanged", "a-trip": "create"}
    assert fresh.version("a-trip", 1)["references"] == [reference("fleet.Stop", "stop", 1)]


def test_every_problem_is_reported_and_nothing_is_applied(tenet, fresh, folder):
    applied(tenet, save(folder, FLEET | {"gate.avsc": GATE}))
    fresh.set_mode("locked", "READONLY")
    files = {
        "gate.avsc": GATE_BAD,
        "parts/stop.avsc": plus(STOP, field("city")),
        "fine.avsc": revision(1),
        "locked.avsc": revision(2),
        "quoted.avsc": "{\n“type”: 1}",
        "typo.avsc": record("Typo", field("f", "strng")),
        "uses-typo.avsc": record("User", field("f", "Typo")),
        "lost.proto": proto('import "nowhere.proto";'),
        "x/twin.avsc": '"int"',
        "y/twin.json": {"type": "string"},
        "hen.avsc": record("Hen", field("f", "Egg")),
        "egg.avsc": record("Egg", field("f", "Hen")),
    }
    before = fresh.dump()
    plan = tenet.json("apply", save(folder, files), "--yes", status=1)
    assert fresh.dump() == before
    assert not plan["applied"]
    assert "digest" not in plan
    expected = {
        "gate": "lane",
        "stop": "city",
        "a-trip": "city",
        "locked": "read-only",
        "quoted": "line 2, column 1",
        "typo": "No file was found for 'strng'",
        "uses-typo": "'typo', which is refused",
        "lost.proto": "'nowhere.proto', which neither",
        "twin": "x/twin.avsc",
        "hen": "circle",
        "egg": "hen.avsc, which is refused",
    }
    assert errors(plan).keys() == expected.keys()
    assert [name for name, words in expected.items() if words not in errors(plan)[name]] == []
    [problem] = next(step for step in plan["steps"] if step["subject"] == "gate")["problems"]
    assert problem.keys() >= {"kind", "path", "message", "fix", "example"}
    shown = tenet("plan", folder)
    refused(shown, "11 subjects refused")
    assert all(words in shown.stdout for words in (*expected.values(), "Fix:", "2 to create"))


def test_manifest_sets_subjects_levels_and_references(tenet, fresh, folder):
    fresh.register("stops-value", STOP)
    fresh.register("stops-value", STOP_2)
    manifest = """{
      // Comments are allowed.
      "context": "eu", "compatibility": "full", "importRoots": ["proto"],
      "exclude": ["drafts/", "*.sample.json"],
      "files": {
        "./gate.avsc": {"subject": ["in-value", "out-value"], "compatibility": "NONE"},
        "docs\\\\note.txt": {"format": "avro"}
      },
      "references": {"fleet.Stop": {"subject": ":.:stops-value", "version": 1}}
    }"""
    files = {"tenet.json": manifest, "gate.avsc": GATE, "trip.avsc": TRIP, "docs/note.txt": '"int"'}
    files |= {"drafts/a.avsc": "{", "x/a.sample.json": "{", "proto/a/b.proto": proto("")}
    names = "in-value", "out-value", "trip", "note", "a/b.proto"
    assert applied(tenet, save(folder, files)) == {f":.eu:{name}": "create" for name in names}
    assert fresh.get("/config/:.eu:out-value") == {"compatibilityLevel": "NONE"}
    assert fresh.get("/config/:.eu:trip") == {"compatibilityLevel": "FULL"}
    assert fresh.get("/config") == {"compatibilityLevel": "BACKWARD"}
    assert fresh.version(":.eu:trip", 1)["references"][0]["version"] == 1

    save(folder, {"tenet.json": manifest.replace("full", "forward").replace(', "version": 1', "")})
    assert "Compatibility: FULL -> FORWARD" in tenet.text("plan", folder)
    assert applied(tenet, folder).items() >= {(":.eu:note", "configure"), (":.eu:trip", "update")}
    assert fresh.version(":.eu:trip", 2)["references"][0]["version"] == 2


def test_level_applies_to_the_change_beside_it_and_falls_with_it(tenet, fresh, folder):
    applied(tenet, save(folder, {"gate.avsc": GATE}))
    save(folder, {"gate.avsc": GATE_BAD, "tenet.json": {"compatibility": "NONE"}, "z.avsc": '"x"'})
    refused(tenet("apply", folder, "--yes"), "z.avsc")
    assert fresh.get("/config/gate") == Error(40408)
    (folder / "z.avsc").unlink()
    assert applied(tenet, folder) == {"gate": "update"}


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ({"compatability": "FULL"}, "no key 'compatability'"),
        ({"files": {"gate.avsc": {"level": "FULL"}}}, "no key 'level' for 'gate.avsc'"),
        ({"compatibility": "STRONG"}, "FULL_TRANSITIVE"),
        ({"files": {"gone.avsc": {}}}, "gone.avsc"),
        ({"files": {"gate.avsc": {"subject": ""}}}, "gate.avsc"),
        ({"references": {"a": {"version": 1}}}, "needs a subject"),
        ('{\n"files": ]', "tenet.json: Malformed JSON at line 2"),
        ([], "tenet.json"),
    ],
)
def test_bad_manifest_is_refused(shared_server, folder, manifest, words):
    save(folder, {"gate.avsc": GATE, "tenet.json": manifest})
    refused(Tenet(shared_server.url)("plan", folder), words)


def test_manifest_that_would_be_passed_over_is_refused(tenet, folder):
    manifest = {"files": {"gate.avsc": {"subject": "gates-value"}}}
    save(folder, {"sub/gate.avsc": GATE, "sub/tenet.json": manifest, "stop.avsc": STOP})
    refused(tenet("apply", folder, "--yes"), "sub/tenet.json", "exclude")
    assert applied(tenet, save(folder, {"tenet.json": {"exclude": ["sub"]}})) == {"stop": "create"}
    (folder / "sub/tenet.json").rename(folder / "sub/Tenet.json")
    refused(tenet("plan", folder / "sub"), "Tenet.json", "name it tenet.json")


def test_only_schemas_are_taken_and_each_once(tenet, folder):
    files = {"real/gate.avsc": GATE, ".git/a.avsc": "{", "real/.#gate.avsc": "{", "README.md": "x"}
    save(folder, files | {"data.json": {"gate": "g"}, "parts.json": {"mine": {"type": "string"}}})
    save(folder, {"uses.json": {"$ref": "parts.json#/mine"}, "../outside/o.avsc": '"int"'})
    for name, target in ("real/loop", ".."), ("alias", "real"), ("out", "../outside"):
        (folder / name).symlink_to(target)
    (folder / "exit.avsc").symlink_to("real/gate.avsc")
    result = tenet("plan", folder, "--output", "json")
    assert "data.json is skipped" in result.stderr
    steps = json.loads(printed(result)[0])["steps"]
    taken = "exit.avsc", "out/o.avsc", "parts.json", "real/gate.avsc", "uses.json"
    assert sorted(step["file"] for step in steps) == [str(folder / name) for name in taken]

    (folder / "broken.avsc").symlink_to("nothing")
    save(folder, {"leak.json": {"$ref": "../private.json"}, "../private.json": {}})
    assert errors(tenet.json("plan", folder, status=1)).keys() == {"broken", "leak"}
    refused(tenet("plan", folder / "missing"), "No such file")
    refused(tenet("plan", save(folder / "empty", {"a.txt": ""})), "holds no")


def test_name_with_two_meanings_is_never_guessed(tenet, folder):
    files = {"v1/stop1.avsc": STOP, "v2/stop2.avsc": STOP_2, "v2/near.avsc": TRIP, "far.avsc": TRIP}
    uses = {"properties": {"a": {"$ref": "part.json"}, "b": {"$ref": "b/other.json"}}}
    files |= {"uses.json": uses, "b/other.json": {"$ref": "part.json"}}
    files |= {"part.json": {"type": "string"}, "b/part.json": {"type": "number"}}
    manifest = {"files": {"b/part.json": {"subject": "b-part"}}}
    found = errors(tenet.json("plan", save(folder, files | {"tenet.json": manifest}), status=1))
    assert found.keys() == {"far", "uses"}
    assert "defined in both" in found["far"]
    assert "'part.json' stands for both" in found["uses"]
    manifest |= {"references": {"fleet.Stop": {"subject": "stop1"}}, "exclude": ["uses.json"]}
    assert applied(tenet, save(folder, {"tenet.json": manifest}))["far"] == "create"


def test_alias_leads_to_its_subject(tenet, fresh, folder):
    fresh.configure("stop", alias="stops-value")
    applied(tenet, save(folder, FLEET))
    assert fresh.version("a-trip", 1)["references"] == [reference("fleet.Stop", "stops-value")]
    save(folder, {"stops-value.avsc": revision(1)})
    assert "same subject" in errors(tenet.json("plan", folder, status=1))["stops-value"]


def test_chain_past_the_limit_is_refused(tenet, folder):
    save(folder, {f"{n:04}.json": {"$ref": f"{n + 1:04}.json"} for n in range(3000)})
    assert "max-reference-depth" in compact(errors(tenet.json("plan", folder, status=1)))


def test_only_the_confirmed_plan_is_applied(tenet, fresh, folder):
    save(folder, {"gate.avsc": GATE_2, "stop.avsc": STOP})
    refused(tenet("apply", folder), "--yes")
    refused(tenet.answering("n", "apply", folder), "Apply 2 changes")
    overtaken = tenet.answering(
        "y", "apply", folder, meanwhile=lambda: fresh.register("gate", GATE)
    )
    refused(overtaken, "changed since the plan")
    assert (fresh.get("/subjects"), fresh.versions("gate")) == (["gate"], [1])

    def unrelated_changes():
        fresh.register("other", revision(1))
        save(folder, {"stop.avsc": STOP_2})

    assert "Applied 2" in tenet.answering("y", "apply", folder, meanwhile=unrelated_changes).stdout
    assert fresh.version("stop", 1)["schema"] == compact(STOP)

    digest = tenet.json("plan", folder)["digest"]
    save(folder, {"stop.avsc": plus(STOP, field("town", default=""))})
    refused(tenet("apply", folder, "--digest", digest), "changed since the plan")
    tenet.text("apply", save(folder, {"stop.avsc": STOP_2}), "--digest", digest)
    assert fresh.versions("stop") == [1, 2]


def test_applies_that_race_add_each_version_once(tenet, fresh, folder):
    save(folder, {f"s{n}.avsc": revision(n) for n in range(100)})
    with ThreadPoolExecutor(4) as pool:
        plans = list(pool.map(lambda _: tenet.json("apply", folder, "--yes"), range(4)))
    assert sorted(plan["changed"] for plan in plans) == [0, 0, 0, 100]
    assert sorted(row["id"] for row in fresh.get("/schemas")) == list(range(1, 101))


def test_follower_takes_an_apply_and_never_shows_half_of_it(nodes, folder):
    servers = nodes.start(2)
    primary = nodes.primary()
    [follower] = [server for server in servers if server is not primary]
    save(folder, FLEET | {f"s{n}.avsc": revision(n) for n in range(498)})
    with Tenet(follower.url).start("apply", folder, "--yes") as process, Api(follower.url) as api:
        with ThreadPoolExecutor(1) as pool:
            ending = pool.submit(process.communicate, timeout=PATIENCE_SECONDS)
            while not ending.done():
                assert len(api.get("/subjects")) in (0, 500)
        assert process.returncode == 0, ending.result()[1]
    assert Tenet(follower.url).text("plan", folder) == "No changes: 500 unchanged."


@pytest.mark.parametrize("victim", ["server", "command"])
def test_apply_that_is_killed_leaves_all_or_nothing(fresh_server, folder, victim):
    count, seed = 300, 1
    print("seed", seed)
    moments, longest = random.Random(seed), None
    for round_ in range(1, 7):
        save(folder, {f"s{n}.avsc": revision(f"{round_}_{n}") for n in range(count)})
        with Tenet(fresh_server.url).start("apply", folder, "--yes") as process:
            # The plan is printed just before it is sent to be applied.
            while not (line := process.stdout.readline()).startswith(b"Digest"):
                assert line, process.stderr.read()
            started = time.monotonic()
            if longest is None:
                assert process.wait(PATIENCE_SECONDS) == 0
                longest = time.monotonic() - started
                continue
            time.sleep(moments.uniform(0, longest))
            if victim == "server":
                fresh_server.kill()
            process.kill()
        if victim == "server":
            fresh_server.start()
        tenet = Tenet(fresh_server.url)
        with Api(fresh_server.url) as api:
            assert len(api.get("/schemas")) in (count * (round_ - 1), count * round_)
        tenet.text("apply", folder, "--yes")
        assert {row["version"] for row in tenet.json("schema", "list")} == {round_}
        assert len(tenet.json("audit")) == count * round_


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_registry_follows_any_history_of_a_folder(tenet, fresh, folder, seed):
    """Files change, and change back, among references that go from higher numbers to lower."""
    chance, count = random.Random(seed), 8
    uses = [chance.sample(range(n), min(n, 2)) for n in range(count)]
    names = [f"{chance.randrange(1000)}-{n}" for n in range(count)]

    def schema(n, edition):
        links = [field(f"r{used}", f"T{used}") for used in uses[n]]
        return record(f"T{n}", *links, field(f"e{edition}", default=""))

    editions = [0] * count
    for _ in range(6):
        for n in chance.sample(range(count), 3):
            editions[n] = chance.randrange(3)
        wanted = [schema(n, edition) for n, edition in enumerate(editions)]
        applied(tenet, save(folder, {f"{names[n]}.avsc": wanted[n] for n in range(count)}))
        latest = [fresh.version(name, "latest") for name in names]
        for n, held in enumerate(latest):
            assert held["schema"] == compact(wanted[n])
            pins = [reference(f"T{it}", names[it], latest[it]["version"]) for it in uses[n]]
            assert held.get("references", []) == pins


def test_plan_needs_read_and_apply_needs_every_right(start_secured, folder):
    server = start_secured()
    with as_admin(server) as admin:
        password = new_user(server, name="ci")["password"]
        tenet = Tenet(server.url_for("ci", password))

        def allow(operation, subject):
            add_rules(server, on_subject("ci", operation, subject))

        admin.register("hidden", STOP)
        admin.register("gate", GATE)
        manifest = {"references": {"fleet.Stop": {"subject": "hidden"}}}
        manifest |= {"files": {"gate.avsc": {"compatibility": "FULL"}}}
        save(folder, {"gate.avsc": GATE_2, "trip.avsc": TRIP, "tenet.json": manifest})
        allow("Read", "trip")
        steps = tenet.json("plan", folder, status=1)["steps"]
        assert [step["error_code"] for step in steps] == [40301, 40301]
        assert {key for step in steps for key in step} == {
            *("subject", "file", "action", "error", "error_code")
        }

        allow("Read", "gate")
        allow("Read", "hidden")
        before = admin.dump()
        missing = [("AlterConfigs", "gate"), ("Alter", "gate"), ("Alter", "trip")]
        while missing:
            assert tenet.text("plan", folder).count("You could not apply this") == len(missing)
            refused(tenet("apply", folder, "--yes"), *missing[0])
            assert (admin.dump(), admin.get("/config/gate")) == (before, Error(40408))
            allow(*missing.pop(0))
        tenet.text("apply", folder, "--yes")
        assert columns(tenet.json("audit", "--subject", "trip"), "principal") == [("ci",)]


def test_routes_keep_to_their_description(fresh):
    def wanted(*schemas, **more):
        return {"subjects": [{"subject": s, "schema": compact(it)} for s, it in schemas]} | more

    linked = wanted(("trip", TRIP), ("stop", STOP))
    linked["subjects"][0]["references"] = [{"name": "fleet.Stop", "subject": "stop"}]
    levelled = {"subjects": [wanted(("g", GATE))["subjects"][0] | {"compatibility": "FULL"}]}
    tour = [
        (200, "POST /tenet/v1/apply", levelled),
        (200, "POST /tenet/v1/plan", wanted(("g", GATE_2), ("blank", "x"))),
        (200, "POST /tenet/v1/plan", wanted(("g", GATE_BAD))),
        (422, "POST /tenet/v1/plan", {}),
        (422, "POST /tenet/v1/plan", wanted(("g", GATE), (":.:g", GATE))),
        (422, "POST /tenet/v1/apply", linked),
        (40901, "POST /tenet/v1/apply", wanted(("new", GATE), ("g", GATE_BAD))),
        (40990, "POST /tenet/v1/apply", wanted(("g", GATE_2), digest="00")),
        (42201, "POST /tenet/v1/apply", {"subjects": [{"subject": "g", "schema": " "}]}),
        (42208, "POST /tenet/v1/apply", wanted(("", GATE))),
    ]
    take_tour(fresh, tour, ["Plans"])
    assert (fresh.get("/subjects"), fresh.versions("g")) == (["g"], [1])
