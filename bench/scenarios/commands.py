"""What a person at a terminal waits for: start-up, searching, listing, and a folder's plan."""

import json
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import schemas
from bench.options import Options
from bench.programs import finish
from bench.registries import call
from bench.report import TENET, InvalidRound, Report, Target, progress
from tools.registry import Client, Server, program

_STARTS = 20
_FILLING_BATCH = 5_000
_PAGE = 50

Timed = Callable[[], float]
Race = Callable[[str, int | None, Timed, str, Timed], None]


def run(options: Options, report: Report) -> None:
    def race(figure: str, budget_ms: int | None, ours: Timed, name: str, baseline: Timed) -> None:
        samples = report.interleave(figure, options.rounds, {TENET: ours, name: baseline})
        target = Target("value", "at most", budget_ms) if budget_ms else None
        report.compare(figure, "ms", samples, name, target)

    with Server(options.folder / "small") as server:
        _start_up(race, server)
        _folder(race, server, options)
    with Server(options.folder / "large") as server, server.client() as client:
        _fill(client, options.listed)
        first = _get_ms(server, "/tenet/v1/subjects?q=nothing-has-this", 0)
        report.note(f"The first search of content, which builds the index, took {first:,.0f} ms.")
        _listing(race, server, options.listed)


def _command_ms(server: Server, arguments: list[str], is_done: Callable[[str], bool]) -> float:
    variables = {"TENET_URL": server.url, "XDG_CONFIG_HOME": str(server.data)}
    output, seconds = finish([program(), *arguments], variables)
    if not is_done(output):
        raise InvalidRound(f"{' '.join(arguments)}: {output[-200:]}")
    return seconds * 1e3


def _empty_program_ms() -> float:
    return finish(["true"]).seconds * 1e3


def _start_up(race: Race, server: Server) -> None:
    def typical(once: Timed) -> Timed:
        return lambda: statistics.median(once() for _ in range(_STARTS))

    for arguments, start in (["--version"], "tenet "), (["schema", "list"], "SUBJECT"):
        ours = partial(_command_ms, server, arguments, partial(_has, start))
        figure = f"`tenet {' '.join(arguments)}`, empty registry"
        race(figure, 20, typical(ours), "`true`", typical(_empty_program_ms))


def _has(words: str, output: str) -> bool:
    return words in output


def _write_folder(folder: Path, count: int, edition: int) -> None:
    """Records of 1 KB. Nine in ten refer to the first of their ten."""
    folder.mkdir(exist_ok=True)
    for number in range(count):
        schema = json.loads(schemas.typical(str(edition))) | {"name": f"Event{number}"}
        if number % 10:
            schema["fields"].append({"name": "part", "type": f"Event{number - number % 10}"})
        (folder / f"topic-{number}-value.avsc").write_text(json.dumps(schema, indent=2))


def _folder(race: Race, server: Server, options: Options) -> None:
    folder, count = options.folder / "schemas", options.files
    editions = iter(range(1_000_000))

    def timed(command: str, words: str, edit: bool) -> float:
        if edit:  # So that the registry has seen none of the texts.
            _write_folder(folder, count, next(editions))
        flags = ["--yes"] if command == "apply" else []
        return _command_ms(server, [command, str(folder), *flags], partial(_has, words))

    def read_files_ms() -> float:
        started = time.perf_counter()
        for path in folder.iterdir():
            json.loads(path.read_text())
        return (time.perf_counter() - started) * 1e3

    baseline = "Python parsing the files", read_files_ms
    creating = partial(timed, "plan", f"{count} to create", edit=True)
    race(f"Plan, {count:,} new files", 1_000, creating, *baseline)
    applying = partial(timed, "apply", f"Applied {count} changes", edit=True)
    race(f"Apply, {count:,} changed files", None, applying, *baseline)
    unchanged = partial(timed, "plan", f"No changes: {count} unchanged", edit=False)
    race(f"Plan, {count:,} unchanged files", 1_000, unchanged, *baseline)
    updating = partial(timed, "plan", f"{count} to update", edit=True)
    race(f"Plan, {count:,} changed files", 1_000, updating, *baseline)


def _fill(client: Client, count: int) -> None:
    progress(f"commands: filling {count:,} subjects")
    for start in range(0, count, _FILLING_BATCH):
        batch = [
            {"subject": f"bench.events.topic-{n:07}-value", "schema": schemas.typical(f"{n}_x")}
            for n in range(start, min(start + _FILLING_BATCH, count))
        ]
        call(client, "POST", "/tenet/v1/apply", {"subjects": batch})


def _get_ms(server: Server, path: str, expected: int) -> float:
    with server.client() as client:
        started = time.perf_counter()
        reply = client.request("GET", path)
        milliseconds = (time.perf_counter() - started) * 1e3
    found = reply.json if isinstance(reply.json, list) else reply.json.get("subjects", [])
    if reply.status != 200 or len(found) != expected:
        raise InvalidRound(f"GET {path} gave {len(found)} subjects: {reply.text[:200]}")
    return milliseconds


def _listing(race: Race, server: Server, count: int) -> None:
    baseline = "GET /subjects", partial(_get_ms, server, "/subjects", count)
    searches = [
        ("a common name", "topic-", min(_PAGE, count)),
        ("the last subject's field", f"extra_{count - 1}_x", 1),
        ("no match", "nothing-has-this", 0),
    ]
    for what, text, expected in searches:
        page = partial(_get_ms, server, f"/tenet/v1/subjects?q={text}&limit={_PAGE}", expected)
        race(f"Search page of {count:,} subjects, {what}", 50, page, *baseline)
    listing = partial(_command_ms, server, ["schema", "list"], lambda it: it.count("\n") > count)
    race(f"`tenet schema list`, {count:,} subjects", 1_000, listing, *baseline)
