"""Signing in by password and by client certificate, and the first administrator."""

import base64
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient, SchemaRegistryError
from e2e import pki
from e2e.access import SESSION, as_admin, ask, metric, new_user, remove, rotate
from e2e.api import Api, Error
from e2e.client_probe import probe
from e2e.commands import Tenet
from e2e.raw_http import RawConnection

from tools.cluster import wait_for
from tools.registry import Server, StartError, basic

REFUSED = Error(40101)
HASHES = "tenet_password_hashes_total"


@pytest.fixture(scope="module")
def server(tls_server):
    return tls_server


def signs_in(server, name, password):
    reply = ask(server, url=server.url_for(name, password))
    assert reply.status in (200, 401)
    return reply.json.get("name") == name


def test_the_first_start_makes_admin_with_a_password_in_a_private_file(start_server):
    server = start_server("--auth")
    file = server.data / "admin-password"
    password = file.read_text().strip()
    assert re.fullmatch("[A-Za-z0-9]{32}", password)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert str(file) in server.log
    assert ask(server, url=server.url_for("admin", password)).json == {
        "signIn": True,
        "name": "admin",
        "administrator": True,
        "method": "password",
    }

    file.unlink()
    server.env["TENET_ADMIN_PASSWORD"] = "only for a first start"
    server.restart()
    assert not file.exists()
    assert signs_in(server, "admin", password)
    assert not signs_in(server, "admin", "only for a first start")


@pytest.mark.parametrize("flag", ["--auth", "--tls"])
def test_a_store_with_secrets_is_private_even_in_an_open_folder(tmp_path, flag):
    tmp_path.chmod(0o755)
    with Server(tmp_path, [flag]) as server:
        for _ in range(2):
            modes = {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("tenet.db*")}
            assert modes == {0o600}
            server.restart()


def test_a_lost_admin_password_can_be_reset(start_secured):
    server = start_secured()
    lost = server.env.pop("TENET_ADMIN_PASSWORD")
    server.flags.append("--reset-admin")
    server.restart()
    wait_for(lambda: "Leave out --reset-admin" in server.log)
    password = (server.data / "admin-password").read_text().strip()
    assert not signs_in(server, "admin", lost)
    with Api(server.url_for("admin", password)) as admin:
        trail = admin.get("/tenet/v1/audit")["entries"]
    assert [(entry["target"], entry["new"]) for entry in trail] == [
        ("admin", "created"),
        ("admin", "reset"),
    ]


def test_the_admin_password_may_come_from_a_file_and_hold_any_text(tmp_path):
    password = "pä:ss@wörd /%41 long"
    (tmp_path / "secret").write_bytes(b"\xef\xbb\xbf" + password.encode() + b"\r\n")
    flags = ["--auth", "--admin-password-file", str(tmp_path / "secret")]
    with Server(tmp_path / "data", flags) as server:
        assert signs_in(server, "admin", password)


@pytest.mark.parametrize(
    ("flags", "password", "complaint"),
    [(["--auth"], "too short", "12 to 1024"), ([], "long but useless", "needs --auth")],
)
def test_an_unusable_admin_password_is_refused_unquoted(tmp_path, flags, password, complaint):
    with pytest.raises(StartError, match=complaint) as refusal:
        Server(tmp_path / "data", flags, {"TENET_ADMIN_PASSWORD": password}).start()
    assert password not in refusal.value.log


def test_a_registry_with_users_is_not_served_without_auth(start_secured):
    server = start_secured()
    server.stop()
    server.flags.remove("--auth")
    del server.env["TENET_ADMIN_PASSWORD"]
    with pytest.raises(StartError, match="start with --auth") as refusal:
        server.start()
    assert refusal.value.status == 1


def test_every_wrong_login_gets_the_same_answer_for_the_same_work(server):
    nobody = ask(server, "/subjects")
    assert (nobody.status, nobody.json["error_code"]) == (401, 40101)
    assert nobody.headers["WWW-Authenticate"].startswith("Basic ")
    keyed = new_user(server, authType="tls")["name"]
    before = metric(server, HASHES)
    logins = [("admin", "wrong"), ("admin", ""), ("unknown", "wrong"), ("", ""), (keyed, "")]
    replies = [ask(server, "/subjects", Authorization=basic(*login)) for login in logins]
    answers = {(reply.status, reply.text, reply.headers["WWW-Authenticate"]) for reply in replies}
    assert [status for status, *_ in answers] == [401]
    assert metric(server, HASHES) == before + len(logins)


@pytest.mark.parametrize(
    "header",
    [
        "Basic",
        "Basic !!",
        "Basic YWRtaW4=",
        "Digest a",
        "Bearer a.b.c",
        "x",
        basic("a", "b" * 9000),
    ],
    ids=range(7),
)
def test_a_malformed_header_is_refused(server, header):
    assert ask(server, "/subjects", Authorization=header).json["error_code"] == 40101


def test_the_scheme_has_no_case_and_padding_is_optional(server):
    encoded = basic("admin", server.admin_password).split()[1]
    assert encoded.endswith("=")
    assert ask(server, Authorization=f"bASIC  {encoded.rstrip('=')}").json["name"] == "admin"


@pytest.mark.parametrize("path", ["/health/live", "/health/ready", "/tenet/v1/certs/ca.pem"])
def test_probes_and_the_ca_need_no_sign_in(server, path):
    assert ask(server, path).status == 200
    assert ask(server, path, Authorization=basic("admin", "outdated")).status == 200


def test_credentials_do_not_carry_over_to_a_connections_next_request(server):
    with Api(server.url, ca=server.ca) as api:
        header = {"Authorization": basic("admin", server.admin_password)}
        assert api.request("GET", "/subjects", headers=header).status == 200
        assert api.get("/subjects") == REFUSED


def test_rotation_and_removal_reach_an_open_connection(server):
    user = new_user(server)
    with Api(server.url_for(user["name"], user["password"]), ca=server.ca) as api:
        assert api.get(SESSION)["administrator"] is False
        renewed = rotate(server, user)
        assert api.get("/subjects") == REFUSED
        api.headers["Authorization"] = basic(user["name"], renewed["password"])
        assert api.get("/subjects") == []
        remove(server, user)
        assert api.get("/subjects") == REFUSED
        new_user(server, name=user["name"])
        assert api.get("/subjects") == REFUSED


def test_a_fleet_with_one_password_costs_one_hash(start_secured):
    server = start_secured("--threads", "4")
    login = "Authorization: " + basic("admin", server.admin_password)
    with ExitStack() as stack:
        fleet = [stack.enter_context(RawConnection(server.url)) for _ in range(200)]
        for member in fleet:
            member.send(member.head("GET", "/subjects", login))
        assert {member.receive().status for member in fleet} == {200}
    assert metric(server, HASHES) == 1


def test_a_queue_of_wrong_passwords_holds_up_nobody_else(start_secured):
    server = start_secured("--threads", "1", "--tls-proxies", "127.0.0.1")
    user = new_user(server)
    with ExitStack() as stack:
        queued = [stack.enter_context(RawConnection(server.url)) for _ in range(300)]
        for number, connection in enumerate(queued):
            login = "Authorization: " + basic(user["name"], f"wrong {number}")
            connection.send(connection.head("GET", SESSION, login, "X-Forwarded-For: 192.0.2.1"))
        assert signs_in(server, user["name"], user["password"])
        assert metric(server, HASHES) < len(queued)
        server.kill()


@pytest.mark.usefixtures("many_descriptors")
def test_a_full_queue_turns_away_those_who_filled_it(start_secured):
    server = start_secured("--threads", "1")
    user = new_user(server)
    with ExitStack() as stack:
        queued = [stack.enter_context(RawConnection(server.url)) for _ in range(1500)]
        for number, connection in enumerate(queued):
            login = "Authorization: " + basic("admin", f"wrong {number}")
            connection.send(connection.head("GET", SESSION, login))
        assert signs_in(server, user["name"], user["password"])
        assert signs_in(server, "admin", server.admin_password)
        replies = (connection.receive() for connection in queued)
        refusal = next(reply for reply in replies if reply.status != 401)
        assert (refusal.status, refusal.headers["Retry-After"]) == (429, "1")
        server.kill()


def test_passwords_reach_no_log_error_trail_or_store(start_secured):
    server = start_secured("--log-level", "debug")
    user = new_user(server)
    secrets = [server.admin_password, user["password"], "a-wrong-password", "typed-as-a-name"]
    seen = [
        ask(server, Authorization=basic(user["name"], "a-wrong-password")).text,
        ask(server, Authorization=basic("typed-as-a-name", "admin")).text,
        ask(server, Authorization=user["password"]).text,
        ask(server, Host=f"admin:{server.admin_password}@registry.test").text,
        ask(server, server.admin_url + "/subjects", Host="localhost").text,
    ]
    with as_admin(server) as admin:
        seen.append(admin.request("GET", "/tenet/v1/audit").text)
    assert metric(server, "tenet_sign_in_failures_total") == 3
    server.stop()
    assert f'Sign-in failed from 127.0.0.1 as "{user["name"]}"' in server.log
    stored = b"".join(file.read_bytes() for file in server.data.iterdir() if file.is_file())
    everything = "".join([*seen, server.log, stored.decode("latin-1")])
    encoded = base64.b64encode(f"admin:{server.admin_password}".encode()).decode()
    assert not [secret for secret in [*secrets, encoded] if secret in everything]


def test_the_log_of_failures_is_rationed(start_secured):
    server = start_secured()
    with Api(server.url, headers={"Authorization": "Digest x"}) as api:

        def overflows():
            assert {api.get("/subjects") for _ in range(200)} == {REFUSED}
            return "more sign-ins failed" in server.log

        wait_for(overflows, "the log to sum up failures")
    assert server.log.count("Sign-in failed") < metric(server, "tenet_sign_in_failures_total")


def test_only_a_declared_proxy_gives_the_clients_address_and_scheme(start_secured):
    def audited_address(server, forwarded):
        headers = {"X-Forwarded-For": forwarded}
        with Api(server.admin_url, headers=headers) as admin:
            admin.configure(forwarded, compatibility="FULL")
            return admin.get("/tenet/v1/audit?order=newest")["entries"][0]["address"]

    proxied = start_secured("--tls-proxies", "127.0.0.0/8,10.0.0.0/8")
    assert audited_address(proxied, "203.0.113.9, 192.0.2.1, 10.1.2.3") == "192.0.2.1"
    assert ask(proxied, url=proxied.admin_url, X_Forwarded_Proto="https").status == 200
    exposed = ask(proxied, url=proxied.admin_url, X_Forwarded_Proto="http")
    assert exposed.status == 403
    assert "plain HTTP" in exposed.text
    invitation = ask(proxied, "/subjects", X_Forwarded_Proto="http").headers["WWW-Authenticate"]
    assert "Basic" not in invitation
    assert audited_address(start_secured(), "192.0.2.1") == "127.0.0.1"


def bundle(folder, user):
    return pki.saved(folder, (user["privateKey"] + user["certificate"]).encode())


def test_a_users_certificate_signs_in_until_rotation_or_removal(server, tmp_path):
    user = new_user(server, authType="tls")
    with Api(server.url, ca=server.ca, certificate=bundle(tmp_path, user)) as old:
        session = old.get(SESSION)
        assert (session["name"], session["method"]) == (user["name"], "certificate")
        renewed = bundle(tmp_path, rotate(server, user))
        assert old.get("/subjects") == REFUSED
    with Api(server.url, ca=server.ca, certificate=renewed) as new:
        assert new.get("/subjects") == []
        remove(server, user)
        assert new.get("/subjects") == REFUSED
    assert ask(server, url=server.admin_url, certificate=renewed).json["name"] == "admin"


def test_other_certificates_count_only_by_a_client_ca_and_never_as_a_user(start_secured, tmp_path):
    own, partner = pki.authority(), pki.authority("CN=Partner CA")
    own_flags = ["--tls-ca", pki.saved(tmp_path, own.pem), "--tls-ca-key", own.bundle(tmp_path)]
    client_ca = pki.saved(tmp_path, partner.pem)
    server = start_secured(*own_flags, "--tls-client-ca", client_ca)

    def name_of(certificate):
        return ask(server, certificate=certificate).json.get("name")

    link = pki.authority("CN=Partner link", partner)
    assert name_of(pki.make("CN=meter,O=Acme", link).bundle(tmp_path)) == "CN=meter,O=Acme"
    assert ask(server, certificate=pki.make("CN=admin", partner).bundle(tmp_path)).json == {
        "signIn": True,
        "name": "CN=admin",
        "administrator": False,
        "method": "certificate",
    }
    of_own_ca = pki.make("CN=admin", own).bundle(tmp_path)
    assert name_of(of_own_ca) is None
    assert name_of(pki.make("CN=admin").bundle(tmp_path)) is None
    assert name_of(pki.make("CN=x", pki.authority("CN=Partner CA")).bundle(tmp_path)) is None
    assert name_of(pki.make("CN=expired", partner, days=(-3, -2)).bundle(tmp_path)) is None

    user = new_user(server, authType="tls")
    remove(server, user)
    client_ca.write_bytes(own.pem)
    wait_for(lambda: name_of(of_own_ca) == "CN=admin")
    assert name_of(bundle(tmp_path, user)) is None


def test_the_stock_client_signs_in_every_way_it_can(server, subject, tmp_path):
    login = f"admin:{server.admin_password}"
    keyed = new_user(server, authType="tls", administrator=True)
    file = str(bundle(tmp_path, keyed))
    trust = {"url": server.url, "ssl.ca.location": str(server.ca)}
    ways = [
        {"url": server.admin_url},
        {"basic.auth.user.info": login},
        {"ssl.certificate.location": file, "ssl.key.location": file},
    ]
    with ThreadPoolExecutor() as pool:
        clients = [SchemaRegistryClient(trust | way) for way in ways]
        ids = pool.map(lambda c: c.register_schema(subject, Schema('"string"', "AVRO")), clients)
        assert len(set(ids)) == 1
    with pytest.raises(SchemaRegistryError) as refusal:
        SchemaRegistryClient(trust | {"basic.auth.user.info": "admin:wrong"}).get_subjects()
    assert (refusal.value.http_status_code, refusal.value.error_code) == (401, 40101)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_older_avro_producer_signs_in(server, broker, subject):
    from confluent_kafka import avro

    def produce(url):
        settings = {"schema.registry.url": url, "schema.registry.ssl.ca.location": str(server.ca)}
        producer = avro.AvroProducer(settings | {"bootstrap.servers": broker.address})
        producer.produce(topic=subject, value=7, value_schema=avro.loads('"long"'))
        producer.purge()

    with pytest.raises(avro.ClientError, match="Unauthorized"):
        produce(server.url_for("admin", "wrong"))
    produce(server.admin_url)
    with as_admin(server) as admin:
        assert admin.versions(f"{subject}-value") == [1]


def test_our_own_client_and_commands_sign_in_over_tls(server, tmp_path):
    trust = {"schema.registry.ssl.ca.location": server.ca}
    assert probe(server.admin_url, trust) == "ok"
    assert probe(server.url, trust).startswith("40101 ")
    assert "certificate" in probe(server.admin_url)

    file = bundle(tmp_path, new_user(server, authType="tls"))
    anyone = Tenet(server.url, TENET_CA_CERT=server.ca)
    assert "needs sign-in" in anyone("schema", "list").stderr
    assert anyone.json("schema", "list", "--client-cert", file, "--client-key", file) == []
    assert anyone("schema", "list", "--url", server.admin_url).returncode == 0
    untrusting = Tenet(server.admin_url)("login")
    assert untrusting.returncode == 1
    assert "certificate" in untrusting.stderr
