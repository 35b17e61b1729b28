"""Certificates as an operator would supply them, made without Tenet."""

import ipaddress
import ssl
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM


@dataclass(frozen=True)
class Pair:
    certificate: x509.Certificate
    key: object
    chain: bytes  # The certificate, and those above it but for the root.

    @property
    def pem(self):
        return self.certificate.public_bytes(PEM)

    @property
    def der(self):
        return self.certificate.public_bytes(serialization.Encoding.DER)

    def key_pem(self, password=None):
        lock = serialization.NoEncryption()
        if password:
            lock = serialization.BestAvailableEncryption(password.encode())
        return self.key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, lock)

    def bundle(self, folder):
        """One file with the key and the chain."""
        return saved(folder, self.key_pem() + self.chain)

    def server_context(self, folder):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.bundle(folder))
        return context


def saved(folder, content):
    path = Path(folder) / f"{uuid.uuid4().hex[:8]}.pem"
    path.write_bytes(content)
    return path


def make(subject, issuer=None, *, is_ca=False, days=(-1, 2), key=None):
    """Signed by `issuer`, or by itself. Unless it is a CA, it is good for 127.0.0.1."""
    key = key or ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string(subject)
    signer = issuer.key if issuer else key
    start, end = (datetime.now(UTC) + timedelta(days=count) for count in days)
    builder = x509.CertificateBuilder(
        issuer.certificate.subject if issuer else name,
        name,
        key.public_key(),
        x509.random_serial_number(),
        start,
        end,
    )
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)
    for extension, critical in [
        (x509.BasicConstraints(is_ca, None), True),
        (x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False),
        (x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False),
        (signs_certificates if is_ca else loopback, is_ca),
    ]:
        builder = builder.add_extension(extension, critical)
    certificate = builder.sign(signer, hashes.SHA256())
    has_links = issuer and issuer.certificate.issuer != issuer.certificate.subject
    links = issuer.chain if has_links else b""
    return Pair(certificate, key, certificate.public_bytes(PEM) + links)


def authority(subject="CN=Operator CA", issuer=None, **options):
    return make(subject, issuer, is_ca=True, **options)
