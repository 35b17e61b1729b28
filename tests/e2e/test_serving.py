"""Starting, configuring, observing and stopping the server."""

import re
import signal
import socket

import pytest
from e2e.api import Api, Error, outcome, request_body
from e2e.commands import Tenet
from e2e.raw_http import RawConnection
from e2e.schemas import ADDRESS

from tools.registry import Server

METRIC_LINE = re.compile(r'[a-zA-Z_:][\w:]*(\{(\w+="[^"]*",?)*\})? [-+\w.]+')


@pytest.fixture
def run(tmp_path):
    def run_to_end(*arguments, env=None):
        return Tenet(TENET_LISTEN="127.0.0.1:0", **env or {})(*arguments, cwd=tmp_path)

    return run_to_end


def default_level(server):
    with Api(server.url) as api:
        return api.get("/config")["compatibilityLevel"]


def test_flag_beats_variable_beats_file(start_server, tmp_path):
    (tmp_path / "tenet.conf").write_text("compatibility = FORWARD\n")
    file, env = ("--config", str(tmp_path / "tenet.conf")), {"TENET_COMPATIBILITY": "FULL"}
    assert default_level(start_server(*file)) == "FORWARD"
    assert default_level(start_server(*file, env=env)) == "FULL"
    assert default_level(start_server(*file, "--compatibility", "NONE", env=env)) == "NONE"


def test_misspelt_variable_is_named(start_server):
    env = {"TENET_AUHT": "true", "TENET_MAX_FIELDS": "20_000", "TENET_PORT": "1", "TENET_URL": "x"}
    assert re.findall(r"variable (\w+)", start_server(env=env).log) == ["TENET_AUHT"]


def test_config_file_may_have_a_bom_and_crlf(tmp_path):
    lines = [
        "compatibility = FULL",
        "# Why",
        "",
        "listen = 127.0.0.1:0",
        f"data = {tmp_path}/d",
        "",
    ]
    (tmp_path / "tenet.conf").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    with Server(None, ["--config", str(tmp_path / "tenet.conf")], listen=None) as server:
        assert default_level(server) == "FULL"
    assert (tmp_path / "d" / "tenet.db").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("compatibility", "SIDEWAYS"),
        ("threads", "many"),
        ("threads", "-1"),
        ("log-level", "chatty"),
        ("max-fields", "-5"),
        ("idle-timeout", "soon"),
    ],
)
def test_bad_setting_is_wrong_usage_from_any_source(run, tmp_path, name, value):
    (tmp_path / "tenet.conf").write_text(f"{name} = {value}\n")
    for result in (
        run("serve", f"--{name}={value}"),
        run("serve", env={"TENET_" + name.upper().replace("-", "_"): value}),
        run("serve", "--config", "tenet.conf"),
    ):
        assert (result.returncode, result.stdout) == (2, "")
        assert name in result.stderr.lower().replace("_", "-")
    assert not (tmp_path / "tenet-data").exists()


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["serve", "--colour"], "--colour"),
        (["serve", "--config", "missing.conf"], "missing.conf"),
        (["serve", "--config", "typo.conf"], "compatability"),
        (["serve", "--listen", "127.0.0.1:65536"], "65536"),
        (["serve", "--listen", "127.0.0.1:port"], "127.0.0.1:port"),
    ],
)
def test_wrong_usage_names_the_mistake(run, tmp_path, arguments, named):
    (tmp_path / "typo.conf").write_text("compatability = FULL\n")
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert named in result.stderr


def test_help_shows_the_loopback_default(run):
    result = run("serve", "--help")
    assert result.returncode == 0
    assert "127.0.0.1:8081" in result.stdout


@pytest.mark.parametrize(
    ("host", "named"), [("0.0.0.0", "--allow-anonymous"), ("127.0.0.1", "in use")]
)
def test_public_or_taken_address_is_refused(run, host, named):
    # With the port taken, not even a server that ignored the rule could listen beyond loopback.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--listen", f"{host}:{taken.getsockname()[1]}")
    assert (result.returncode, result.stdout) == (1, "")
    assert named in result.stderr


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_signal_stops_the_server_cleanly_despite_open_connections(start_server, how):
    server = start_server("--request-timeout", "1")
    with Api(server.url) as idle, RawConnection(server.url) as unfinished:
        unfinished.send(unfinished.head("POST", "/subjects/b/versions", "Content-Length: 9"))
        idle.register("a", ADDRESS)
        assert server.stop(how) == 0
        server.listen = server.url.removeprefix("http://")
        server.start()
        assert idle.get("/subjects") == ["a"]


def test_idle_and_stalled_connections_are_closed(start_server):
    url = start_server("--idle-timeout", "1", "--request-timeout", "1").url
    with RawConnection(url) as idle, RawConnection(url) as stalled:
        stalled.send(b"GET / HTTP/1.1\r\nHo")
        assert idle.closed_by_server()
        assert stalled.stream.read()[:12] in (b"", b"HTTP/1.1 408")


@pytest.mark.parametrize("path", ["/health/live", "/health/ready"])
def test_health_is_good_once_the_address_is_announced(fresh, path):
    assert fresh.request("GET", path).status == 200


def test_metrics_are_prometheus_text_and_count_requests(fresh):
    def requests_counted():
        reply = fresh.request("GET", "/metrics")
        assert reply.headers.get_content_type() == "text/plain"
        samples = [line for line in reply.text.splitlines() if not line.startswith("#")]
        assert all(map(METRIC_LINE.fullmatch, samples)), reply.text
        return sum(float(line.split()[-1]) for line in samples if "requests_total" in line)

    before = requests_counted()
    for _ in range(10):
        fresh.get("/subjects")
    assert requests_counted() - before == 11  # With the first request for metrics.


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "http://localhost.site.example"},
        {"Host": "site.example"},
        {"Host": "127.0.0.1.site.example"},
        {"Host": "site.example:80", "Origin": "http://site.example:80"},
    ],
    ids=str,
)
def test_page_on_another_origin_can_neither_read_nor_write(api, subject, headers):
    write = api.request("POST", f"/subjects/{subject}/versions", request_body(ADDRESS), headers)
    for reply in (write, api.request("GET", "/subjects", headers=headers)):
        assert outcome(reply).status == 403
        assert "Access-Control-Allow-Origin" not in reply.headers
    assert api.versions(subject) == Error(40401)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "LOCALHOST", "[::1]"])
def test_own_origin_is_allowed_under_any_loopback_name(api, host):
    address = f"{host}:{api.url.rpartition(':')[2]}"
    assert (
        api.request("GET", "/", None, {"Host": address, "Origin": f"http://{address}"}).json == {}
    )


def test_more_hosts_and_origins_can_be_allowed(start_server):
    flags = "--allowed-hosts", "a.example,b.example", "--allowed-origins", "https://ui.example"
    with Api(start_server(*flags).url) as api:
        for header, value, status in [
            ("Host", "b.example:8081", 200),
            ("Host", "c.example", 403),
            ("Origin", "https://ui.example", 200),
            ("Origin", "http://ui.example", 403),
        ]:
            assert api.request("GET", "/", headers={header: value}).status == status, value
