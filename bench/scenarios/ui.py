"""The web UI in Chromium: very many subjects, very many versions, and very large schemas."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Error, Page

from bench import schemas
from bench.options import Options
from bench.registries import call, in_parallel, register
from bench.report import InvalidRound, Report, Target, column
from bench.scenarios.startup import Store, filled
from tools.browser import chromium
from tools.registry import Client, Server

FEW = Store(100, 1)
SMALL = "a small schema"
# Ten times the largest real one.
_HUGE_BYTES = 3_850_000
LIST = Target("value", "at most", 500)
SEARCH = Target("value", "at most", 100)
FREEZE = Target("value", "at most", 200)

# Runs before the page's own script. `until` gives the page's clock at the first frame for which
# a condition holds; `tasks` collects how long the page was unable to answer.
_PROBE = """
window.tasks = [];
new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
  .observe({type: "longtask"});
window.until = (holds) => new Promise((resolve, reject) => {
  const look = () => holds() ? resolve(performance.now()) : requestAnimationFrame(look);
  setTimeout(() => reject(new Error("the page never showed it")), 30000);
  look();
});
window.listed = until(() => document.querySelector("tbody tr")).catch(() => null);
"""
_SEARCH = """async ([query, expected]) => {
  const input = document.querySelector("input[type=search]");
  const started = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  const shown = () => document.querySelector(".card tbody tr, .card .empty").textContent;
  return await until(() => shown().includes(expected)) - started;
}"""
_SHOWN = """(selector) => until(() =>
  [document, ...[...document.querySelectorAll(".code")].map((host) => host.shadowRoot)]
    .some((root) => root?.querySelector(selector)))"""
# Where each view is under a subject's address, and what shows that it is drawn.
_VIEWS = {
    "Definition": ("?tab=definition", ".cm-line"),
    "Comparison": ("?tab=compare", ".cm-changedLine"),
    "Fields": ("?tab=fields", ".fields tbody tr"),
    "Editor": ("/add", ".cm-line"),
}


@dataclass(frozen=True)
class Listing:
    usable_ms: float
    found_ms: float
    not_found_ms: float


@dataclass(frozen=True)
class Opening:
    shown_ms: float
    longest_task_ms: float


def run(options: Options, report: Report) -> None:
    with chromium() as browser:
        with report.attempt("the list"):
            _list(browser, options, report)
        with report.attempt("the views of a schema"):
            _views(browser, options, report)
    report.note("Each round has an empty browser cache. A task under 50 ms counts as 50.")


@contextmanager
def _visit(browser: Browser, url: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_init_script(_PROBE)
        try:
            page = context.new_page()
            page.goto(url)
            yield page
        except Error as error:
            raise InvalidRound(error.message) from None


def _list(browser: Browser, options: Options, report: Report) -> None:
    def browse(url: str, store: Store) -> Listing:
        last = f"topic-{store.subjects - 1}-value"
        with _visit(browser, f"{url}/ui/") as page:
            if (usable := page.evaluate("listed")) is None:
                raise InvalidRound("the list never showed")
            found = page.evaluate(_SEARCH, [last, last])
            return Listing(usable, found, page.evaluate(_SEARCH, ["absent", "No schema matches"]))

    many = Store(options.versions // 10, 1)
    few_name, many_name = (f"{store.subjects:,} subjects" for store in (FEW, many))
    with Server(filled(FEW, options)) as small, Server(filled(many, options)) as large:
        cold = browse(large.url, many).found_ms
        report.note(f"The first search after a start waits for the index: it took {cold:,.0f} ms.")
        contenders = {
            few_name: partial(browse, small.url, FEW),
            many_name: partial(browse, large.url, many),
        }
        samples = report.interleave("the list", options.rounds, contenders)
    for figure, values, target in [
        ("List usable", column(samples, lambda listing: listing.usable_ms), LIST),
        ("Search for one name", column(samples, lambda listing: listing.found_ms), SEARCH),
        ("Search with no match", column(samples, lambda listing: listing.not_found_ms), SEARCH),
    ]:
        report.compare(f"{figure}, {many_name}", "ms", values, few_name, target, many_name)


def _register_twice(client: Client, subject: str, kind: str, text: str, changes: int) -> str:
    """Returns the schema's size in words."""
    register(client, subject, schemas.body(text, kind))
    register(client, subject, schemas.body(text.replace('"string"', '"boolean"', changes), kind))
    return f"{len(text.encode()) // 1000:,} KB"


def _fill_subjects(server: Server, options: Options, report: Report) -> dict[str, str]:
    """Returns a description of each large subject."""
    subjects = {}
    with server.client() as client:
        call(client, "PUT", "/config", {"compatibility": "NONE"})
        _register_twice(client, "small", "JSON", '{"properties":{"a":{"type":"string"}}}', 1)
        manifest = Path(os.environ.get("TENET_CASES", "")) / "real-schemas" / "manifest.json"
        if manifest.is_file():
            entries = [it for it in json.loads(manifest.read_text()) if not it["references"]]
            entry = max(entries, key=lambda it: (manifest.parent / it["file"]).stat().st_size)
            text = (manifest.parent / entry["file"]).read_text()
            subjects["real"] = _register_twice(client, "real", entry["type"], text, 100)
        else:
            report.note("The largest real schema is skipped: $TENET_CASES has no real-schemas.")
        huge = schemas.large("AVRO", _HUGE_BYTES, 0)
        subjects["huge"] = _register_twice(client, "huge", "AVRO", huge, 1_000)
    tags = [str(number) for number in range(options.versions // 100)]
    in_parallel(
        server.url, tags, lambda c, it: register(c, "long", schemas.body(schemas.small(it)))
    )
    return subjects | {"long": f"the last of {len(tags):,} versions"}


def _views(browser: Browser, options: Options, report: Report) -> None:
    def open_view(url: str, subject: str, view: str) -> Opening:
        suffix, selector = _VIEWS[view]
        with _visit(browser, f"{url}/ui/schemas/{subject}{suffix}") as page:
            shown = page.evaluate(_SHOWN, selector)
            page.wait_for_timeout(1_000)  # Highlighting and the editor's check come later.
            return Opening(shown, page.evaluate("Math.max(50, ...tasks)"))

    with Server(options.folder / "views") as server:
        subjects = {"small": SMALL} | _fill_subjects(server, options, report)
        for view in _VIEWS:
            contenders = {
                name: partial(open_view, server.url, subject, view)
                for subject, name in subjects.items()
            }
            samples = report.interleave(view, options.rounds, contenders)
            shown = column(samples, lambda opening: opening.shown_ms)
            tasks = column(samples, lambda opening: opening.longest_task_ms)
            for name in list(contenders)[1:]:
                report.compare(f"{view} of {name}, shown", "ms", shown, SMALL, None, name)
                report.compare(f"{view} of {name}, longest task", "ms", tasks, SMALL, FREEZE, name)
