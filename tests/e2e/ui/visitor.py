"""Someone using the web UI, who finds things by their role and name as a screen reader does."""

import re
import time
from pathlib import Path

from e2e.api import compact, escape
from playwright.sync_api import expect

from tools.registry import PATIENCE_SECONDS

AXE = Path(__file__).parents[3] / "ui" / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"width": 375, "height": 740}

expect.set_options(timeout=PATIENCE_SECONDS * 500)


class Visitor:
    def __init__(self, page, url):
        self.page = page
        self.url = url
        self.errors = []
        self._expected = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._note)
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("request", self._check_origin)

    def _note(self, message):
        if message.type == "error" and not any(text in message.text for text in self._expected):
            self.errors.append(f"{message.text} {message.location['url']}")

    def _check_origin(self, request):
        if not request.url.startswith(f"{self.url}/"):
            self.errors.append(f"A request left the registry: {request.url}")

    def expect_refusal(self, status):
        """Chromium logs each failed request. From here on, those with `status` are no fault."""
        self._expected.append(f"status of {status}" if isinstance(status, int) else status)

    def hold(self, pattern):
        """Keeps back the requests whose address matches. Returns a function that waits for them."""
        held = []
        self.page.route(re.compile(pattern), lambda route: held.append(route))

        def so_far():
            deadline = time.monotonic() + PATIENCE_SECONDS
            while time.monotonic() < deadline:
                # This queues behind every request that the page has made.
                self.page.evaluate("fetch('/health/live').then(() => null)")
                if held:
                    return held
            raise TimeoutError(f"No request matched {pattern}")

        return so_far

    def warns_before_leaving(self):
        return self.page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def open(self, path=""):
        self.page.goto(f"{self.url}/ui/{path}")
        return self

    def open_schema(self, subject, query=""):
        return self.open(f"schemas/{escape(subject)}{query}")

    def find(self, role, name):
        return self.page.get_by_role(role, name=name, exact=True)

    def text(self, text):
        return self.page.get_by_text(text)

    def press(self, name):
        self.find("button", name).click()

    def follow(self, name):
        self.find("link", name).first.click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def choose(self, name):
        self.page.get_by_role("radio", name=name).check()

    def rows(self, table):
        return self.find("table", table).locator("tbody tr")

    def search(self, text):
        self.page.get_by_role("searchbox").fill(text)

    @property
    def versions(self):
        return self.find("navigation", "Versions").get_by_role("link")

    @property
    def code(self):
        return self.page.locator(".cm-content")

    @property
    def verdict(self):
        return self.page.locator("[aria-label=Check][aria-busy=false]")

    def upload(self, name, content):
        data = content if isinstance(content, str | bytes) else compact(content)
        with self.page.expect_file_chooser() as chooser:
            self.press("Upload a file")
        buffer = data.encode() if isinstance(data, str) else data
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": buffer})

    def write(self, schema):
        self.code.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(schema if isinstance(schema, str) else compact(schema))

    def manage(self, what, item):
        self.press(f"Manage {what}")
        self.find("menuitem", item).click()

    def confirm(self, name):
        dialog = self.page.get_by_role("dialog")
        dialog.get_by_role("button", name=name, exact=True).click()
        expect(dialog).to_be_hidden()

    def download(self, control):
        with self.page.expect_download() as download:
            control.click()
        return download.value.suggested_filename, download.value.path().read_bytes()

    def fact(self, name):
        return self.page.locator(f"dt:text-is('{name}') + dd")

    def sign_in(self, name, password):
        self.field("User name").fill(name)
        self.field("Password").fill(password)
        self.press("Sign in")

    def settle(self):
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        expect(self.page.locator(".skeleton, [aria-busy=true], [inert]")).to_have_count(0)

    def check_accessibility(self):
        """In light and dark, and at the width of a desk and of a phone."""
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        desk = self.page.viewport_size
        for scheme, viewport in (("dark", PHONE), ("light", desk)):
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size(viewport)
            violations = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            serious = [
                (violation["id"], node["html"], node["failureSummary"])
                for violation in violations
                if violation["impact"] in ("serious", "critical")
                for node in violation["nodes"]
            ]
            assert serious == [], (self.page.url, scheme)
            width = self.page.evaluate("document.documentElement.scrollWidth")
            assert width <= viewport["width"], self.page.url
