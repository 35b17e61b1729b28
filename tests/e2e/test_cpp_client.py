"""The C++ client's failover, retries, TLS and credentials, through a front to the real registry."""

import base64
import socket
import ssl
from contextlib import ExitStack

import pytest
from e2e import pki
from e2e.client_probe import probe
from e2e.mock_http import serving

CONNECTION_FAILED, TIMED_OUT, BAD_REPLY = "3 ", "4 ", "5 "
SERVER, CLIENT = pki.make("CN=server"), pki.make("CN=client")


@pytest.fixture
def start_front(shared_server):
    """A front plays out its faults, one a request, and then passes requests on."""

    def start(*faults, tls=None):
        remaining = iter(faults)

        def answer(request):
            if fault := next(remaining, None):
                return None if fault == "drop" else (fault, f"<pre>{request.headers}</pre>")
            reply = request.pass_on(shared_server.url)
            return reply.status, reply.text

        return stack.enter_context(serving(answer, tls))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def dead_url(dead_address):
    return f"http://{dead_address}"


@pytest.fixture
def saved(tmp_path):
    return lambda content: pki.saved(tmp_path, content)


@pytest.fixture
def tls(tmp_path):
    return SERVER.server_context(tmp_path)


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


def test_a_silent_registry_times_out():
    brief = {"http.connect.timeout.ms": 50, "http.read.timeout.ms": 50, "max.retries": 0}
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert probe(f"http://127.0.0.1:{silent.getsockname()[1]}", brief).startswith(TIMED_OUT)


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
    assert front.seen[0].headers["Authorization"] == f"Basic {encoded}"


def test_credentials_in_an_address_go_only_to_that_address(start_front):
    first, second = start_front(503), start_front()
    assert probe(f"{first.url.replace('//', '//ann:secret@')},{second.url}") == "ok"
    assert "Authorization" not in second.seen[0].headers


def test_a_bearer_token_is_sent_and_never_shown(start_front):
    front = start_front(403)
    assert "secret" not in probe(
        front.url, {"bearer.auth.token": "secret", "bearer.auth.logical.cluster": "c1"}
    )
    assert front.seen[0].headers["Authorization"] == "Bearer secret"
    assert front.seen[0].headers["target-sr-cluster"] == "c1"


def test_certificates_are_verified_by_default(start_front, tls, saved):
    url = start_front(tls=tls).url
    assert "certificate" in probe(url)
    assert "certificate" in probe(url, {"ssl.ca.location": saved(CLIENT.pem)})
    assert "certificate" in probe(url, {"enable.ssl.certificate.verification": "false"})
    assert probe(url, {"ssl.ca.location": saved(SERVER.pem)}) == "ok"
    assert probe(url, {"schema.registry.ssl.truststore.location": saved(SERVER.pem)}) == "ok"
    assert probe(url, {"schema.registry.enable.ssl.certificate.verification": "false"}) == "ok"


def test_the_host_name_is_verified_by_default(start_front, tls, saved):
    url = start_front(tls=tls).url.replace("127.0.0.1", "localhost")
    trust = {"ssl.ca.location": saved(SERVER.pem)}
    assert "host name" in probe(url, trust)
    assert (
        probe(url, {**trust, "schema.registry.ssl.endpoint.identification.algorithm": ""}) == "ok"
    )


def test_a_client_certificate_is_presented(start_front, tls, saved):
    tls.verify_mode = ssl.CERT_REQUIRED
    tls.load_verify_locations(saved(CLIENT.pem))
    url = start_front(tls=tls).url
    trust = {"ssl.ca.location": saved(SERVER.pem)}
    own = {
        **trust,
        "ssl.certificate.location": saved(CLIENT.pem),
        "ssl.key.location": saved(CLIENT.key_pem("word")),
    }
    assert probe(url, trust).startswith(CONNECTION_FAILED)
    assert probe(url, own).startswith(CONNECTION_FAILED)
    assert probe(url, {**own, "ssl.key.password": "word"}) == "ok"
