"""The UI sees a registry only through its API, so these tests use one kind of store."""

import secrets
from contextlib import ExitStack

import pytest
from e2e.api import Api
from e2e.ui.visitor import Visitor

from tools.browser import chromium
from tools.registry import PATIENCE_SECONDS, Server


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def serve(tmp_path_factory):
    """Starts empty servers with the given flags, and stops them after the test."""
    with ExitStack() as stack:

        def start(*flags):
            env = {"TENET_ADMIN_PASSWORD": secrets.token_hex(16)} if "--auth" in flags else {}
            data = tmp_path_factory.mktemp("ui") / "data"
            return stack.enter_context(Server(data, list(map(str, flags)), env))

        yield start


@pytest.fixture
def visit(browser, serve):
    """Opens a browser window of its own on a server. Any error in its console fails the test."""
    visitors = []

    def start(server):
        # The browser cannot be told of a CA that a server has just generated.
        context = browser.new_context(
            viewport={"width": 1280, "height": 800}, ignore_https_errors=True
        )
        context.set_default_timeout(PATIENCE_SECONDS * 500)
        visitors.append(Visitor(context.new_page(), server.url))
        return visitors[-1]

    yield start
    errors = [error for visitor in visitors for error in visitor.errors]
    for visitor in visitors:
        visitor.page.context.close()
    assert errors == []


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def registry(server):
    with Api(server.url) as client:
        yield client


@pytest.fixture
def ui(visit, server):
    return visit(server)
