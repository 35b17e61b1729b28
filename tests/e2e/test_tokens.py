"""Signing in with the bearer tokens of an OpenID Connect provider."""

import base64
import hmac
import json
import os
import random
import time
from http.cookies import SimpleCookie

import pytest
from confluent_kafka.schema_registry import SchemaRegistryClient
from e2e import pki
from e2e.access import SESSION, add_rules, as_admin, ask, on_subject
from e2e.api import Api, Error
from e2e.mock_http import serving
from joserfc import jws
from joserfc.jwk import ECKey, RSAKey

from tools.cluster import wait_for
from tools.registry import Server, StartError

ISSUER = "https://issuer.test/realm"
RSA = RSAKey.generate_key(2048, {"kid": "rsa"})
CURVES = {
    algorithm: ECKey.generate_key(curve, {"kid": curve})
    for algorithm, curve in [("ES256", "P-256"), ("ES384", "P-384"), ("ES512", "P-521")]
}


def key_set(*keys):
    return json.dumps({"keys": [key.as_dict(private=False) for key in keys]})


def claims(**changes):
    usual = {"iss": ISSUER, "aud": "tenet", "sub": "alice", "exp": int(time.time()) + 3600}
    return json.dumps({name: v for name, v in (usual | changes).items() if v is not None})


def token(key=RSA, algorithm="RS256", header=None, **changes):
    head = {"alg": algorithm} | ({"kid": key.kid} if header is None else header)
    return jws.serialize_compact(head, claims(**changes), key, algorithms=[algorithm])


def encoded(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else data.encode()).rstrip(b"=")


def handmade(algorithm, sign):
    content = encoded(json.dumps({"alg": algorithm, "kid": "rsa"})) + b"." + encoded(claims())
    return (content + b"." + encoded(sign(content))).decode()


def show(server, text, method="GET"):
    return ask(server, method=method, Authorization=f"Bearer {text}")


def flags(keys, issuer=ISSUER):
    source = ["--oidc-keys", str(keys)] if keys else []
    return ["--oidc-issuer", issuer, "--oidc-audience", "tenet", *source]


@pytest.fixture(scope="module")
def server(new_secured, tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys.json"
    file.write_text(key_set(RSA, *CURVES.values()))
    with new_secured(*flags(file), tls=True) as running:
        yield running
        assert running.running, running.log


@pytest.fixture
def provider(tmp_path):
    """A provider's public documents, over TLS on loopback."""
    own = pki.make("CN=provider")

    def answer(request):
        document = site.documents.get(request.target)
        return (200, document) if document else (404, "")

    with serving(answer, own.server_context(tmp_path)) as site:
        site.trust = ["--oidc-ca", pki.saved(tmp_path, own.pem)]
        discovery = {"issuer": site.url, "jwks_uri": f"{site.url}/keys"}
        site.documents = {"/.well-known/openid-configuration": json.dumps(discovery)}
        yield site


@pytest.mark.parametrize("algorithm", ["RS256", "RS384", "RS512", *CURVES])
def test_a_good_token_signs_in(server, algorithm):
    key = CURVES.get(algorithm, RSA)
    for header in (None, {}):
        text = token(key, algorithm, header, aud=["other", "tenet"], nbf=int(time.time()) + 5)
        session = show(server, text).json
        assert (session["name"], session["method"]) == ("oidc:alice", "token")


PUBLIC_PEM = RSA.as_pem(private=False)
BAD_TOKENS = {
    "expired": (lambda: token(exp=int(time.time()) - 1), "has expired"),
    "no expiry": (lambda: token(exp=None), "has no expiry"),
    "expiry as text": (lambda: token(exp="never"), "has no expiry"),
    "early": (lambda: token(nbf=int(time.time()) + 3000), "not valid yet"),
    "wrong audience": (lambda: token(aud="tenet2"), "another audience"),
    "wrong audiences": (lambda: token(aud=["a", ["tenet"]]), "another audience"),
    "no audience": (lambda: token(aud=None), "another audience"),
    "wrong issuer": (lambda: token(iss=ISSUER + "/"), "another issuer"),
    "no name": (lambda: token(sub=None), "no usable claim 'sub'"),
    "two lines": (lambda: token(sub="a\nb"), "no usable claim 'sub'"),
    "unsigned": (lambda: handmade("none", lambda _: b""), "is not signed"),
    "none, with filler": (lambda: handmade("none", lambda _: b"x"), "not signed by a key"),
    "public key as HMAC secret": (
        lambda: handmade("HS256", lambda content: hmac.digest(PUBLIC_PEM, content, "sha256")),
        "not signed by a key",
    ),
    "empty HMAC secret": (
        lambda: handmade("HS256", lambda content: hmac.digest(b"", content, "sha256")),
        "not signed by a key",
    ),
    "another key's ID": (
        lambda: token(CURVES["ES256"], "ES256", {"kid": "rsa"}),
        "not signed by a key",
    ),
    "a key of its own": (
        lambda: token(key := ECKey.generate_key(), "ES256", {"jwk": key.as_dict(private=False)}),
        "not signed by a key",
    ),
    "zeros": (
        lambda: token(CURVES["ES256"], "ES256").rpartition(".")[0] + "." + "A" * 86,
        "not signed by a key",
    ),
    "nested": (lambda: f"{encoded('[' * 9000).decode()}.e30.AAAA", "not a JWT"),
    "five parts": (lambda: token() + ".e30.e30", "not a JWT"),
    "huge": (lambda: token(padding="x" * 30_000), "longer than"),
}


@pytest.mark.parametrize("case", BAD_TOKENS)
def test_a_bad_token_is_refused_with_the_reason(server, case):
    make, reason = BAD_TOKENS[case]
    text = make()
    reply = show(server, text)
    assert reply.json["error_code"] == 40101
    assert reason in reply.json["message"]
    assert 'Bearer realm="Tenet"' in reply.headers.get_all("WWW-Authenticate")
    assert text[-40:] not in server.log


@pytest.mark.parametrize("algorithm", ["RS256", "ES256"])
def test_no_changed_token_passes(server, algorithm):
    seed = 1
    print(f"seed {seed}")
    chance = random.Random(seed)
    good = token(CURVES.get(algorithm, RSA), algorithm)
    with Api(server.url, ca=server.ca) as api:
        for at in chance.sample(range(1, len(good)), 100):
            other = chance.choice("019AZaz-_.".replace(good[at], ""))
            for changed in (good[:at] + other + good[at + 1 :], good[:at]):
                api.headers["Authorization"] = f"Bearer {changed}"
                assert api.get(SESSION) == Error(40101), changed


def test_a_token_is_no_local_user_and_has_only_its_own_rules(server, subject):
    text = token(sub="admin")
    assert show(server, text).json["administrator"] is False
    stock = SchemaRegistryClient(
        {
            "url": server.url,
            "ssl.ca.location": str(server.ca),
            "bearer.auth.credentials.source": "STATIC_TOKEN",
            "bearer.auth.token": text,
            "bearer.auth.logical.cluster": "any",
            "bearer.auth.identity.pool.id": "any",
        }
    )
    with as_admin(server) as admin:
        admin.register(subject, '"string"')
        assert stock.get_subjects() == []
    add_rules(server, on_subject("oidc:admin", "Read", subject))
    assert stock.get_subjects() == [subject]


def test_a_token_and_its_session_end_at_its_expiry(server):
    def signed_in():
        expiry = int(time.time()) + 2
        reply = show(server, text := token(exp=expiry), "POST")
        return reply.status == 200 and (expiry, text, reply)

    expiry, text, reply = wait_for(signed_in, "a token to arrive before it expires")
    assert reply.json["expires"] == expiry * 1000
    cookie = SimpleCookie(reply.headers["Set-Cookie"]).output(attrs=[], header="").strip()
    wait_for(lambda: show(server, text).status == 401)
    assert ask(server, "/subjects", Cookie=cookie).status == 401


def test_another_claim_may_give_the_name(start_secured, tmp_path):
    (tmp_path / "keys").write_text("\ufeff" + key_set(RSA))
    server = start_secured(*flags(tmp_path / "keys"), "--oidc-name-claim", "email")
    assert show(server, token(email="a@b.test")).json["name"] == "oidc:a@b.test"
    assert show(server, token(email="a@b.test", email_verified=False)).status == 401


def test_a_file_of_keys_is_followed_unless_it_is_broken(start_secured, tmp_path):
    def install(text):
        os.replace(pki.saved(tmp_path, text.encode()), tmp_path / "keys")

    install(key_set(RSA))
    server = start_secured(*flags(tmp_path / "keys"))
    old, new = token(), token(CURVES["ES256"], "ES256")
    assert (show(server, old).status, show(server, new).status) == (200, 401)
    install("{")
    wait_for(lambda: "stay as they were" in server.log)
    assert show(server, old).status == 200
    install(key_set(CURVES["ES256"]))
    assert (show(server, new).status, show(server, old).status) == (200, 401)


def test_a_providers_new_key_is_fetched_at_once_but_not_for_every_stranger(start_secured, provider):
    provider.documents["/keys"] = key_set(RSA)
    server = start_secured(*flags(None, provider.url), *provider.trust)
    assert show(server, token(iss=provider.url)).status == 200
    provider.documents["/keys"] = key_set(RSA, CURVES["ES256"])
    assert show(server, token(CURVES["ES256"], "ES256", iss=provider.url)).status == 200
    strangers = [token(CURVES["ES256"], "ES256", {"kid": str(n)}) for n in range(40)]
    assert {show(server, text).status for text in strangers} == {401}
    assert [it.target for it in provider.seen].count("/keys") < len(strangers) / 2


def test_a_provider_that_is_down_delays_only_tokens(start_secured, provider):
    server = start_secured(*flags(f"{provider.url}/keys"), *provider.trust, "--oidc-refresh", "1")
    text = token()
    assert show(server, text).status == 503
    assert ask(server, url=server.admin_url).status == 200
    provider.documents["/keys"] = key_set(RSA)
    wait_for(lambda: show(server, text).status == 200)
    provider.documents["/keys"] = key_set(CURVES["ES256"])
    wait_for(lambda: show(server, text).status == 401)


def test_keys_from_an_unverified_provider_are_not_used(start_secured, provider):
    provider.documents["/keys"] = key_set(RSA)
    server = start_secured(*flags(f"{provider.url}/keys"))
    assert show(server, token()).status == 503
    assert "certificate" in server.log


def test_unsafe_settings_are_refused_at_the_start(tmp_path):
    public = RSA.as_dict(private=False)
    unusable = [
        {"kty": "oct", "k": "c2VjcmV0"},
        public | {"use": "enc"},
        public | {"alg": "HS256"},
        public | {"n": public["n"][:172]},
        {"kty": "EC", "crv": "P-256", "x": "A" * 43, "y": "A" * 43},
        7,
    ]
    (tmp_path / "keys").write_text(json.dumps({"keys": unusable}))
    for given, complaint in [
        (flags(tmp_path / "keys"), "There is no key for RS256"),
        (flags(tmp_path / "absent"), "absent: No such file"),
        (flags("file:///keys"), "only over https"),
        (["--oidc-issuer", ISSUER], "needs --oidc-audience"),
    ]:
        with pytest.raises(StartError, match=complaint):
            Server(tmp_path / "data", ["--auth", *given]).start()
