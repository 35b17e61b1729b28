"""How the UI's page and assets are served."""

import re
import subprocess

import pytest
from e2e.contract import take_tour

from tools.registry import environment, program

BROWSER = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
JAVA = {"Accept": "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"}


def test_serve_prints_the_address_of_the_ui(tmp_path):
    command = [program(), "serve", "--listen", "127.0.0.1:0", "--data", tmp_path / "data"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        first, second = process.stdout.readline(), process.stdout.readline()
        process.terminate()
    assert second == f"The web UI is at {first.split()[-1]}/ui/\n"


def test_only_a_browser_is_sent_from_the_root_to_the_ui(registry):
    reply = registry.request("GET", "/", headers=BROWSER)
    assert (reply.status, reply.headers["Location"]) == (302, "/ui/")
    for headers in ({}, JAVA):
        reply = registry.request("GET", "/", headers=headers)
        assert (reply.status, reply.json) == (200, {})


@pytest.mark.parametrize("path", ["/ui", "/ui/", "/ui/schemas/a%2Fb?tab=x", "/ui/topics/t/schema"])
def test_every_view_gets_the_page_under_a_strict_policy(registry, path):
    reply = registry.request("GET", path, headers=BROWSER)
    assert (reply.status, reply.headers.get_content_type()) == (200, "text/html")
    assert reply.headers["Cache-Control"] == "no-store"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"
    policy = reply.headers["Content-Security-Policy"]
    assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_assets_are_cached_for_good(registry):
    assets = re.findall(r'"(/ui/assets/[^"]+)"', registry.request("GET", "/ui/").text)
    replies = [registry.request("HEAD", asset) for asset in assets]
    kinds = {reply.headers.get_content_type() for reply in replies}
    assert kinds == {"text/css", "text/javascript", "image/svg+xml", "font/woff2"}
    assert all("immutable" in reply.headers["Cache-Control"] for reply in replies)


def test_the_licences_of_bundled_packages_are_served(registry):
    text = registry.request("GET", "/ui/assets/licences.txt").text
    for package in ("preact", "@codemirror/view", "@fontsource-variable/inter"):
        assert f"== {package} ==" in text


def test_the_routes_are_as_documented(registry):
    paths = ["/ui", "/ui/schemas", "/ui/schemas/s", "/ui/schemas/s/add"]
    tour = [(200, f"GET {path}") for path in paths]
    take_tour(registry, [*tour, (404, "GET /ui/assets/gone.js")], ["Web UI"])
