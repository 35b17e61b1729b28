"""Starts the system's Chromium, headless, for Playwright to drive."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

_NAMES = ["chromium", "chromium-browser", "google-chrome"]


def _executable() -> str:
    for path in [os.environ.get("CHROMIUM"), *map(shutil.which, _NAMES)]:
        if path:
            return path
    raise RuntimeError("Chromium is not on PATH: run `scripts/setup test`, or set CHROMIUM")


@contextmanager
def chromium() -> Iterator[Browser]:
    flags = ["--disable-gpu", "--disable-quic"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=_executable(), args=flags) as browser,
    ):
        yield browser
