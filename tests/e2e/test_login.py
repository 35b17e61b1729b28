"""tenet login and logout, and where saved credentials go."""

import json
import stat
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from e2e.commands import Tenet
from e2e.console import printed, refused

from tools.registry import basic


class Recorder(BaseHTTPRequestHandler):
    """Another maker's registry, with no subjects, that notes the credentials it is sent."""

    def do_GET(self):
        self.server.seen.append(self.headers["Authorization"])
        known = {"/subjects": b"[]", "/config": b"{}"}.get(self.path.partition("?")[0])
        self.send_response(200 if known else 404)
        self.end_headers()
        self.wfile.write(known or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def recorders():
    with ExitStack() as stack:
        servers = [stack.enter_context(HTTPServer(("127.0.0.1", 0), Recorder)) for _ in range(2)]
        for server in servers:
            server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
        yield servers


@pytest.fixture
def home(tmp_path):
    return Tenet(XDG_CONFIG_HOME=tmp_path)


def sent(tenet, server, *flags):
    server.seen.clear()
    tenet.text("config", *flags)
    [header] = server.seen
    return header


def test_saved_credentials_go_only_to_their_own_address(home, recorders, tmp_path):
    ours, other = recorders
    shown = home.text("login", ours.url.replace("//", "//ann:p%40ss@") + "/")
    assert "p@ss" not in shown
    assert "p%40ss" not in shown
    assert stat.S_IMODE((tmp_path / "tenet/logins.json").stat().st_mode) == 0o600
    assert sent(home, ours) == sent(home, ours, "--url", ours.url) == basic("ann", "p@ss")
    assert sent(home, other, "--url", other.url) is None
    assert sent(Tenet(other.url, **home.env), other) is None
    assert sent(home, other, "--url", f"{other.url},{ours.url}") is None
    assert sent(home, ours, "--url", ours.url.replace("127.0.0.1", "localhost")) is None

    refs = json.dumps([{"name": "n", "subject": "s", "version": 1}])
    for flags, server, header in (
        ((), ours, basic("ann", "p@ss")),
        (("--url", other.url), other, None),
    ):
        server.seen.clear()
        home("validate", "--schema", "-", "--references", refs, *flags, "/dev/null", lines=['"n"'])
        assert server.seen == [header]


def test_given_credentials_beat_saved_ones(home, recorders):
    ours, _ = recorders
    home.text("login", ours.url, "--user", "ann", "--password-stdin", lines=["a:b \r"])
    assert sent(home, ours) == basic("ann", "a:b ")
    assert sent(home, ours, "--url", ours.url.replace("//", "//bo:x@")) == basic("bo", "x")
    assert sent(Tenet(TENET_TOKEN="t", **home.env), ours) == "Bearer t"
    assert sent(Tenet(TENET_TOKEN="t", **home.env), ours, "--token", "u") == "Bearer u"


def test_logins_are_switched_and_forgotten(home, recorders, tmp_path):
    first, second = recorders
    home.text("login", first.url, "--token", "one")
    home.text("login", second.url, "--token", "two")
    assert (sent(home, second), sent(home, first, "--url", first.url)) == (
        "Bearer two",
        "Bearer one",
    )
    home.text("login", first.url)
    assert sent(home, first) == "Bearer one"

    assert home.json("logout") == [{"forgotten": first.url}]
    assert sent(home, first, "--url", first.url) is None
    refused(home("logout"), "No login is saved for http://127.0.0.1:8081")
    assert home.json("logout", second.url) == [{"forgotten": second.url}]
    assert list((tmp_path / "tenet").iterdir()) == []


def test_damaged_file_is_named_but_not_quoted(home, recorders, tmp_path):
    home.text("login", recorders[0].url, "--token", "secret")
    path = tmp_path / "tenet/logins.json"
    path.write_text(path.read_text().replace('"secret"', "secret"))
    result = home("config")
    refused(result, str(path), "logout --all")
    assert "secret" not in result.stderr
    home.text("logout", "--all")
    assert not path.exists()


def test_login_checks_the_certificate_and_the_password(home, start_secured, tmp_path):
    server = start_secured(tls=True)
    login = "login", server.url, "--user", "admin"
    trust = "--ca-cert", server.ca.name
    refused(home(*login), "--password-stdin", status=2)
    refused(home(*login, "--password-stdin", lines=[server.admin_password]), "--ca-cert")
    refused(home(*login, *trust, "--password-stdin", lines=["wrong"], cwd=server.ca.parent))
    assert not (tmp_path / "tenet").exists()

    typed = home.answering(server.admin_password, *login, "--ca-cert", server.ca, prompt="admin: ")
    assert "admin" in printed(typed)[1]
    assert server.admin_password not in typed.stderr + typed.stdout
    home.text("login", server.url, *trust, cwd=server.ca.parent)
    assert home.json("schema", "list") == []
    home.text("logout")
    refused(home("schema", "list", "--url", server.url, "--skip-ssl-validation"), "tenet login")


def test_saved_kafka_settings_go_only_to_their_own_brokers(home, broker, recorders, subject):
    registry = recorders[0]
    sasl = ["security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN"]
    sasl += ["sasl.username=app", "sasl.password=kafka-secret"]
    flags = [part for setting in sasl for part in ("--command-property", setting)]
    refused(home("login", registry.url, *flags), "--bootstrap-server", status=2)
    home.text("login", registry.url, "--bootstrap-server", broker.sasl_address, *flags)
    home.text("topic", "create", subject)
    # The other listener takes no sign-in, and would refuse the attempt.
    assert subject in home.text("topic", "list", "--bootstrap-server", broker.address)
