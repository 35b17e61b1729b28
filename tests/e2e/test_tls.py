"""HTTPS: generated and supplied certificates, their renewal, and handing out the CA."""

import json
import os
import random
import re
import socket
import ssl
import subprocess
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from e2e import pki
from e2e.access import metric
from e2e.api import Api, Error
from e2e.commands import Tenet
from e2e.raw_http import RawConnection

from tools.cluster import wait_for
from tools.registry import Server, StartError


@pytest.fixture(scope="module")
def server(new_server):
    with new_server("--tls", "--tls-names", "registry.test,192.0.2.7") as running:
        yield running
        assert running.running, running.log


@pytest.fixture
def supplied(tmp_path):
    """Builds a server, not yet started, from the contents of its files."""

    def build(*more, **files):
        flags = list(more)
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
            flags += [f"--tls-{name.replace('_', '-')}", str(tmp_path / name)]
        return Server(tmp_path / "data", flags)

    return build


def address_of(server):
    return urlsplit(server.url).hostname, urlsplit(server.url).port


def secure_socket(server, name="127.0.0.1", context=None, **options):
    context = context or ssl.create_default_context(cafile=server.ca)
    plain = socket.create_connection(address_of(server), 60)
    return context.wrap_socket(plain, server_hostname=name, **options)


def raw(server):
    return RawConnection(server.url, secure_socket(server, suppress_ragged_eofs=False))


def presented(server):
    with secure_socket(server) as connection:
        return connection.getpeercert(binary_form=True)


def test_a_generated_ca_verifies_the_server_and_outlives_a_restart(start_server):
    server = start_server("--tls")
    assert server.url.startswith("https://127.0.0.1:")
    first = server.ca.read_bytes()
    assert b"PRIVATE" not in first
    with pytest.raises(ssl.SSLCertVerificationError), Api(server.url) as stranger:
        stranger.get("/subjects")
    server.ca.unlink()
    server.restart()
    assert server.ca.read_bytes() == first
    with Api(server.url, ca=server.ca) as api:
        assert api.get("/subjects") == []


@pytest.mark.parametrize("name", ["localhost", "::1", "registry.test", "192.0.2.7"])
def test_the_certificate_has_every_name_and_meets_strict_checks(server, name):
    context = ssl.create_default_context(cafile=server.ca)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    secure_socket(server, name, context).close()
    with pytest.raises(ssl.SSLCertVerificationError):
        secure_socket(server, "other.test", context)


@pytest.mark.parametrize("version", ["TLSv1_2", "TLSv1_3"])
def test_sessions_resume(server, version):
    context = ssl.create_default_context(cafile=server.ca)
    context.maximum_version = ssl.TLSVersion[version]
    session = None
    for is_resumed in (False, True):
        secured = secure_socket(server, context=context, session=session)
        with RawConnection(server.url, secured) as connection:
            connection.send(connection.head("GET", "/"))
            assert connection.receive().status == 200
            assert secured.session_reused == is_resumed
            session = secured.session


def test_a_cipher_without_forward_secrecy_or_aead_is_refused(server):
    context = ssl.create_default_context(cafile=server.ca)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    context.set_ciphers("ECDHE-ECDSA-AES128-SHA256:AES128-GCM-SHA256")
    with pytest.raises(ssl.SSLError, match="HANDSHAKE_FAILURE"):
        secure_socket(server, context=context)


def test_plain_http_is_told_to_use_https(server):
    with Api(server.url.replace("https", "http")) as api:
        error = api.get("/subjects")
    assert error == Error(400)
    assert "https://" in error.message


def test_bodies_of_any_size_survive_records_and_a_slow_reader(server, subject):
    seed = 1
    print(f"seed {seed}")
    chance = random.Random(seed)
    sizes = [*(16_384 + chance.randint(-400, 50) for _ in range(12)), 7_000_000]
    docs = [chance.randbytes(size // 2).hex() for size in sizes]
    with Api(server.url, ca=server.ca) as api:
        ids = [
            api.register(f"{subject}-{n}", {"type": "enum", "name": "E", "doc": doc, "symbols": []})
            for n, doc in enumerate(docs)
        ]
        listed = api.get(f"/schemas?subjectPrefix={subject}")
    assert sorted(json.loads(entry["schema"])["doc"] for entry in listed) == sorted(docs)
    # All are asked for before any is read, so the server must wait for room again and again.
    with raw(server) as connection:
        heads = [connection.head("GET", f"/schemas/ids/{made['id']}") for made in ids]
        connection.send(b"".join(heads * 2))
        for doc in docs * 2:
            assert json.loads(connection.receive().json["schema"])["doc"] == doc


def test_a_request_may_come_a_byte_a_record_and_wait_for_continue(server):
    with raw(server) as connection:
        for byte in connection.head("POST", "/", "Expect: 100-continue", "Content-Length: 2"):
            connection.send(bytes([byte]))
        assert connection.receive(has_body=False).status == 100
        connection.send(b"{}")
        assert connection.receive().status == 200


@pytest.mark.parametrize(("line", "status"), [("Connection: close", 200), ("Broken", 400)])
def test_the_end_of_a_connection_is_announced(server, line, status):
    with raw(server) as connection:
        connection.send(connection.head("GET", "/", line))
        assert connection.receive().status == status
        assert connection.closed_by_server()


def test_damaged_and_unfinished_handshakes_end_only_their_connection(start_server):
    server = start_server("--tls", "--request-timeout", "1")
    seed = 1
    print(f"seed {seed}")
    chance = random.Random(seed)
    for size in range(0, 200, 5):
        with socket.create_connection(address_of(server), 60) as connection:
            connection.sendall(b"\x16\x03\x01\x00\x40\x01" + chance.randbytes(size))
    with socket.create_connection(address_of(server), 60) as silent:
        silent.sendall(b"\x16\x03")
        assert silent.recv(1) == b""
    with Api(server.url, ca=server.ca) as api:
        assert api.get("/subjects") == []


def test_a_supplied_pair_is_reloaded_and_a_bad_one_keeps_the_old(supplied, tmp_path):
    root = pki.authority()
    middle = pki.authority("CN=Intermediate", root)
    first = pki.make("CN=first", middle)
    second = pki.make("CN=second", middle, days=(-1, 9), key=rsa.generate_private_key(65537, 2048))
    expired = pki.make("CN=expired", middle, days=(-3, -2))
    foreign = pki.make("CN=foreign", pki.authority("CN=Other"))

    def install(chain, key):
        for name, content in [("cert", chain), ("key", key)]:
            os.replace(pki.saved(tmp_path, content), tmp_path / name)

    with (
        supplied(cert=first.chain, key=first.key_pem(), ca=root.pem) as server,
        Api(server.url, ca=server.ca) as open_since_start,
    ):
        assert open_since_start.get("/subjects") == []
        for chain, key, complaint in [
            (second.chain, first.key_pem(), "does not belong"),
            (second.chain[:-200], second.key_pem(), "Certificate 2 is damaged"),
            (expired.chain, expired.key_pem(), "expired"),
            (foreign.chain, foreign.key_pem(), "does not verify the certificate: unable"),
        ]:
            install(chain, key)
            wait_for(lambda complaint=complaint: complaint in server.log)
            assert presented(server) == first.der
        install(second.chain, second.key_pem())
        wait_for(lambda: presented(server) == second.der)
        assert open_since_start.get("/subjects") == []
        expiry = second.certificate.not_valid_after_utc.timestamp()
        wait_for(lambda: metric(server, "tenet_tls_certificate_expiry_seconds") == expiry)


def test_an_operators_ca_issues_the_servers_certificate(supplied):
    root = pki.authority()
    middle = pki.authority("CN=Intermediate", root, key=rsa.generate_private_key(65537, 2048))
    files = {"ca": root.pem + middle.pem, "ca_key": middle.key_pem("a phrase")}
    with supplied("--tls-key-password", "a phrase", **files) as server:
        only_root = ssl.create_default_context(cadata=root.pem.decode())
        secure_socket(server, context=only_root).close()


def test_a_file_that_also_holds_the_key_is_never_handed_out(supplied):
    own = pki.make("CN=self-signed")
    both = b"\xef\xbb\xbf" + (own.pem + b"A comment\n" + own.key_pem()).replace(b"\n", b"\r\n")
    for files in [{"ca": both}, {}]:
        with supplied(cert=both, key=both, **files) as server:
            context = ssl.create_default_context(cadata=own.pem.decode())
            with RawConnection(server.url, secure_socket(server, context=context)) as connection:
                connection.send(connection.head("GET", "/tenet/v1/certs/ca.pem"))
                assert connection.receive().text == own.pem.decode()


def test_with_no_known_ca_there_is_none_to_hand_out(supplied, tmp_path, api):
    root = pki.authority()
    leaf = pki.make("CN=leaf", root)
    with (
        supplied(cert=leaf.pem, key=leaf.key_pem()) as server,
        Api(server.url, ca=pki.saved(tmp_path, root.pem)) as secure,
    ):
        assert secure.get("/tenet/v1/certs") == Error(42290)
    assert api.get("/tenet/v1/certs/truststore.p12") == Error(42290)


def test_bad_files_and_options_are_refused_at_the_start(supplied, tmp_path):
    root = pki.authority()
    leaf = pki.make("CN=leaf", root)
    key = leaf.key_pem()
    for flags, files, status, complaint in [
        ([], {"cert": leaf.pem}, 2, "--tls-cert needs --tls-key"),
        (["--tls"], {"ca": root.pem}, 2, "--tls-ca needs --tls-cert or --tls-ca-key"),
        (["--tls"], {"client_ca": root.pem}, 2, "--tls-client-ca needs --auth"),
        (["--tls-proxies", "10.0.0.0/33"], {}, 2, "neither an IP address nor a range"),
        (["--tls-key", str(tmp_path / "gone")], {"cert": leaf.pem}, 1, "gone: No such file"),
        ([], {"cert": leaf.der, "key": key}, 1, "cert: There is no certificate in PEM form"),
        ([], {"cert": leaf.pem, "key": b""}, 1, "key: There is no private key"),
        ([], {"cert": leaf.pem, "key": leaf.key_pem("secret")}, 1, "password is missing or wrong"),
        ([], {"cert": leaf.pem, "key": root.key_pem()}, 1, "does not belong"),
        ([], {"ca": root.pem, "ca_key": key}, 1, "does not belong"),
        ([], {"ca": leaf.pem, "ca_key": key}, 1, "not one that may issue"),
        (["--tls", "--tls-names", "a b"], {}, 1, "'a b' is neither a host name"),
    ]:
        with pytest.raises(StartError, match=re.escape(complaint)) as refusal:
            supplied(*flags, **files).start()
        assert refusal.value.status == status


def test_certs_trusts_a_new_ca_only_by_its_fingerprint(server, tmp_path):
    fingerprint = re.search(r"fingerprint is (\S+)", server.log)[1]
    authority = x509.load_pem_x509_certificate(server.ca.read_bytes())
    assert fingerprint == authority.fingerprint(hashes.SHA256()).hex(":").upper()

    def certs(*flags):
        return Tenet(server.url)("certs", *flags, cwd=tmp_path)

    untrusted = certs()
    assert (untrusted.returncode, untrusted.stdout) == (1, "")
    assert "--fingerprint" in untrusted.stderr
    other = certs("--fingerprint", fingerprint[::-1])
    assert (other.returncode, other.stdout) == (1, "")
    assert certs("--fingerprint", fingerprint.lower()).stdout == server.ca.read_text()
    written = certs("--ca-cert", server.ca, "--out", "got.pem", "--output", "json")
    assert json.loads(written.stdout)["fingerprint"] == fingerprint
    assert (tmp_path / "got.pem").read_text() == server.ca.read_text()
    assert certs("--ca-cert", server.ca, "--out", "no/such.pem").returncode == 1


def test_java_takes_the_truststore(server, tmp_path):
    flags = ["--url", server.url, "--ca-cert", server.ca, "--format", "p12"]
    printed = Tenet().text("certs", *flags, cwd=tmp_path)
    password, fingerprint = re.search(r"Password: +(\S+)\nFingerprint: +(\S+)", printed).groups()
    keytool = ["keytool", "-list", "-keystore", tmp_path / "truststore.p12", "-storepass", password]
    listed = subprocess.run(keytool, capture_output=True, text=True, check=True).stdout
    assert "trustedCertEntry" in listed
    assert fingerprint in listed

    with Api(server.url, ca=server.ca) as api:
        described = api.get("/tenet/v1/certs")
    assert described["pem"] == server.ca.read_text()
    with raw(server) as connection:
        connection.send(connection.head("GET", "/tenet/v1/certs/truststore.p12"))
        head = connection.receive(has_body=False)
        download = connection.stream.read(int(head.headers["Content-Length"]))
    store = pkcs12.load_pkcs12(download, described["truststorePassword"].encode())
    assert store.key is None
    [entry] = store.additional_certs
    assert entry.certificate.public_bytes(pki.PEM).decode() == described["pem"]
