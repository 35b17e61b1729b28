"""The web UI in Chromium: a very long list of subjects, and the largest real schema."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Error, Page

from bench.options import Options
from bench.registries import call, register
from bench.report import InvalidRound, Report, Target, column
from bench.scenarios.startup import Store, filled
from tools.browser import chromium
from tools.registry import Server

FEW = Store(100, 1)
LARGEST, SMALL = "largest", "a small schema"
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
_VIEWS = {"definition": ".cm-line", "compare": ".cm-changedLine", "fields": ".fields tbody tr"}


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
        manifest = Path(os.environ.get("TENET_CASES", "")) / "real-schemas" / "manifest.json"
        if manifest.is_file():
            with report.attempt("the largest real schema"):
                _largest(browser, manifest, options, report)
        else:
            report.note("The largest real schema is skipped: $TENET_CASES has no real-schemas.")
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


def _largest(browser: Browser, manifest: Path, options: Options, report: Report) -> None:
    def open_view(url: str, subject: str, tab: str) -> Opening:
        with _visit(browser, f"{url}/ui/schemas/{subject}?tab={tab}") as page:
            shown = page.evaluate(_SHOWN, _VIEWS[tab])
            page.wait_for_timeout(500)  # Highlighting goes on after the first frame.
            return Opening(shown, page.evaluate("Math.max(50, ...tasks)"))

    entries = [entry for entry in json.loads(manifest.read_text()) if not entry["references"]]
    entry = max(entries, key=lambda entry: (manifest.parent / entry["file"]).stat().st_size)
    text = (manifest.parent / entry["file"]).read_text()
    bodies = {
        "largest": {"schemaType": entry["type"], "schema": text},
        "small": {"schemaType": "JSON", "schema": '{"properties":{"a":{"type":"string"}}}'},
    }
    with Server(options.folder / "largest") as server, server.client() as client:
        call(client, "PUT", "/config", {"compatibility": "NONE"})
        for subject, body in bodies.items():
            register(client, subject, json.dumps(body))
            retyped = body["schema"].replace('"string"', '"boolean"', 100)
            register(client, subject, json.dumps(body | {"schema": retyped}))
        for tab in _VIEWS:
            contenders = {
                SMALL: partial(open_view, server.url, "small", tab),
                LARGEST: partial(open_view, server.url, "largest", tab),
            }
            samples = report.interleave(tab, options.rounds, contenders)
            figure = f"{tab.capitalize()} of {len(text.encode()) // 1000} KB"
            shown = column(samples, lambda opening: opening.shown_ms)
            tasks = column(samples, lambda opening: opening.longest_task_ms)
            report.compare(f"{figure}, shown", "ms", shown, SMALL, None, LARGEST)
            report.compare(f"{figure}, longest task", "ms", tasks, SMALL, FREEZE, LARGEST)
