"""tenet login and logout, and where saved credentials go."""

import json
import stat

import pytest
from e2e.commands import Tenet, printed, refused
from e2e.mock_http import serving

from tools.registry import basic


def empty_registry(request):
    """Another maker's, which takes any credentials."""
    known = {"/subjects": "[]", "/config": "{}"}.get(request.target.partition("?")[0])
    return (200, known) if known else (404, "")


@pytest.fixture
def recorders():
    with serving(empty_registry) as first, serving(empty_registry) as second:
        yield first, second


@pytest.fixture
def home(tmp_path):
    return Tenet(XDG_CONFIG_HOME=tmp_path)


def sent(tenet, server, *flags):
    server.seen.clear()
    tenet.text("config", *flags)
    [request] = server.seen
    return request.headers["Authorization"]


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
        assert [request.headers["Authorization"] for request in server.seen] == [header]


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
