"""The C++ client's failover, retries, TLS and credentials, through a front to the real registry."""

import base64
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tools.registry import Client, program

CONNECTION_FAILED, TIMED_OUT, BAD_REPLY = "3 ", "4 ", "5 "


def probe(url, settings=None, call="list"):
    pairs = {"schema.registry.url": url, "retries.wait.ms": 1, **(settings or {})}
    command = [
        program().parent / "tests/client_probe",
        call,
        *(f"{k}={v}" for k, v in pairs.items()),
    ]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout


class Relay(BaseHTTPRequestHandler):
    """Plays out the front's next fault, or else passes the request on."""

    def do_GET(self):
        front = self.server
        front.seen.append(self.headers)
        fault = front.faults.pop(0) if front.faults else None
        if fault == "hang":
            self.rfile.read()
        elif fault is None:
            with Client(front.registry) as client:
                reply = client.request(self.command, self.path)
            self.answer(reply.status, reply.text.encode())
        elif fault != "drop":
            self.answer(fault, f"<pre>{self.headers}</pre>".encode())

    def do_DELETE(self):
        self.do_GET()

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_front(registry, faults, tls):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as front:
        front.registry, front.faults, front.seen = registry, list(faults), []
        front.url = f"http{'s' if tls else ''}://127.0.0.1:{front.server_port}"
        if tls:
            front.socket = tls.wrap_socket(front.socket, server_side=True)
        threading.Thread(target=front.serve_forever, args=[0.01]).start()
        try:
            yield front
        finally:
            front.shutdown()


@pytest.fixture
def start_front(shared_server):
    with ExitStack() as stack:
        yield lambda *faults, tls=None: stack.enter_context(
            running_front(shared_server.url, faults, tls)
        )


@pytest.fixture
def dead_url(dead_address):
    return f"http://{dead_address}"


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """Self-signed certificates NAME.pem, with their keys NAME.key under the password `word`."""
    folder = tmp_path_factory.mktemp("keys")
    for name, host in {
        "server": "IP:127.0.0.1",
        "elsewhere": "DNS:a.invalid",
        "client": "DNS:c.invalid",
    }.items():
        command = (
            f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN={name} "
            f"-addext subjectAltName={host} -passout pass:word -keyout {name}.key -out {name}.pem"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


def serving(keys, name):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / f"{name}.pem", keys / f"{name}.key", "word")
    return context


def test_a_dead_address_is_passed_over_without_a_retry(dead_url, shared_server):
    assert probe(f"{dead_url}, {shared_server.url}", {"max.retries": 0}) == "ok"


@pytest.mark.parametrize("fault", [408, 429, 500, 502, 503, 504, "drop"])
def test_passing_faults_are_retried(start_front, fault):
    front = start_front(fault, fault, fault)
    assert probe(front.url) == "ok"
    assert len(front.seen) == 4


def test_retries_are_bounded_and_the_error_keeps_its_kind(start_front, dead_url):
    front = start_front(*[429] * 9)
    assert probe(f"{front.url},{dead_url}", {"max.retries": 2}).startswith("429 ")
    assert len(front.seen) == 3


@pytest.mark.parametrize(
    ("status", "code"), [(401, "401 "), (403, "403 "), (302, BAD_REPLY), (200, BAD_REPLY)]
)
def test_other_answers_end_the_call(start_front, status, code):
    first, second = start_front(status), start_front()
    assert probe(f"{first.url},{second.url}").startswith(code)
    assert (len(first.seen), len(second.seen)) == (1, 0)


def test_a_deletion_that_may_have_arrived_is_not_repeated(start_front, dead_url):
    front = start_front("drop")
    assert probe(f"{dead_url},{front.url}", call="delete-latest").startswith(CONNECTION_FAILED)
    assert len(front.seen) == 1


def test_a_silent_registry_times_out(start_front):
    brief = {"http.connect.timeout.ms": 50, "http.read.timeout.ms": 50, "max.retries": 0}
    assert probe(start_front("hang").url, brief).startswith(TIMED_OUT)


@pytest.mark.parametrize(
    ("user_info", "settings"),
    [
        ("ann:s%3Acret%40@", {}),
        (
            "other:x@",
            {"basic.auth.credentials.source": "USER_INFO", "basic.auth.user.info": "ann:s:cret@"},
        ),
        ("", {"schema.registry.basic.auth.user.info": "ann:s:cret@"}),
        (
            "",
            {
                "basic.auth.credentials.source": "SASL_INHERIT",
                "sasl.username": "ann",
                "sasl.password": "s:cret@",
            },
        ),
        (
            "",
            {
                "basic.auth.credentials.source": "SASL_INHERIT",
                "sasl.jaas.config": "M x a='password=x' username=ann password = \"s:cret@\";",
            },
        ),
    ],
)
def test_basic_credentials_are_sent_and_never_shown(start_front, dead_url, user_info, settings):
    front = start_front(401)
    encoded = base64.b64encode(b"ann:s:cret@").decode()
    for url, code in [(front.url, "401 "), (dead_url, CONNECTION_FAILED)]:
        error = probe(url.replace("//", f"//{user_info}"), settings)
        assert error.startswith(code)
        assert "cret" not in error
        assert encoded not in error
    assert front.seen[0]["Authorization"] == f"Basic {encoded}"


def test_credentials_in_an_address_go_only_to_that_address(start_front):
    first, second = start_front(503), start_front()
    assert probe(f"{first.url.replace('//', '//ann:secret@')},{second.url}") == "ok"
    assert "Authorization" not in second.seen[0]


def test_a_bearer_token_is_sent_and_never_shown(start_front):
    front = start_front(403)
    assert "secret" not in probe(
        front.url, {"bearer.auth.token": "secret", "bearer.auth.logical.cluster": "c1"}
    )
    assert front.seen[0]["Authorization"] == "Bearer secret"
    assert front.seen[0]["target-sr-cluster"] == "c1"


def test_certificates_are_verified_by_default(start_front, keys):
    url = start_front(tls=serving(keys, "server")).url
    assert "certificate" in probe(url)
    assert "certificate" in probe(url, {"ssl.ca.location": keys / "client.pem"})
    assert "certificate" in probe(url, {"enable.ssl.certificate.verification": "false"})
    assert probe(url, {"ssl.ca.location": keys / "server.pem"}) == "ok"
    assert probe(url, {"schema.registry.ssl.truststore.location": keys / "server.pem"}) == "ok"
    assert probe(url, {"schema.registry.enable.ssl.certificate.verification": "false"}) == "ok"


def test_the_host_name_is_verified_by_default(start_front, keys):
    url = start_front(tls=serving(keys, "elsewhere")).url
    trust = {"ssl.ca.location": keys / "elsewhere.pem"}
    assert probe(url, trust).startswith(CONNECTION_FAILED)
    assert (
        probe(url, {**trust, "schema.registry.ssl.endpoint.identification.algorithm": ""}) == "ok"
    )


def test_a_client_certificate_is_presented(start_front, keys):
    context = serving(keys, "server")
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_verify_locations(keys / "client.pem")
    url = start_front(tls=context).url
    trust = {"ssl.ca.location": keys / "server.pem"}
    own = {
        **trust,
        "ssl.certificate.location": keys / "client.pem",
        "ssl.key.location": keys / "client.key",
    }
    assert probe(url, trust).startswith(CONNECTION_FAILED)
    assert probe(url, own).startswith(CONNECTION_FAILED)
    assert probe(url, {**own, "ssl.key.password": "word"}) == "ok"
