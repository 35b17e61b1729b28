"""A local broker as production runs one: TLS, SCRAM-SHA-512 and an authorizer."""

import secrets
import shlex
from pathlib import Path

from tools.kafka import HOST, Broker, free_ports, run_step

SUPERUSER = "root"
TOOLS = {
    "kafka-acls": "org.apache.kafka.tools.AclCommand",
    "kafka-configs": "kafka.admin.ConfigCommand",
}
LOGIN = "org.apache.kafka.common.security"
NEW_KEY = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc", "-days", "2")


class SecuredBroker(Broker):
    """`sasl_address` takes SASL_SSL, and `ssl_address` client certificates signed by `ca`.

    The plain listener at `address` is the broker's own, and has every right. So has SUPERUSER.
    That user and `plain_users` sign in by PLAIN with `password`, as any librdkafka can.
    """

    def __init__(self, folder: Path, plain_users: tuple[str, ...] = ()) -> None:
        super().__init__(folder)
        self.sasl_address, self.ssl_address = (f"{HOST}:{port}" for port in free_ports(2))
        self.password = secrets.token_hex(16)
        self.ca, self.ca_key = self.folder / "ca.pem", self.folder / "ca.key"
        users = " ".join(f'user_{name}="{self.password}"' for name in (SUPERUSER, *plain_users))
        self.settings["listeners"] += f",SASL_SSL://{self.sasl_address},SSL://{self.ssl_address}"
        self.settings |= {
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": f"User:ANONYMOUS;User:{SUPERUSER}",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": (
                f"{LOGIN}.plain.PlainLoginModule required {users};"
            ),
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": (
                f"{LOGIN}.scram.ScramLoginModule required;"
            ),
            "listener.name.ssl.ssl.client.auth": "required",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": str(self._make_certificates()),
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": str(self.ca),
        }

    def client_settings(self, user: str, password: str, mechanism: str) -> dict[str, str]:
        """Under librdkafka's names."""
        return {
            "bootstrap.servers": self.sasl_address,
            "security.protocol": "SASL_SSL",
            "ssl.ca.location": str(self.ca),
            "sasl.mechanism": mechanism,
            "sasl.username": user,
            "sasl.password": password,
        }

    def install_tools(self, folder: Path) -> None:
        """Writes Kafka's own commands into `folder`, with the superuser's admin.properties."""
        for name, main in TOOLS.items():
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(self._java(main))} "$@"\n')
            (folder / name).chmod(0o755)
        (folder / "admin.properties").write_text(
            "security.protocol=SASL_SSL\n"
            "sasl.mechanism=PLAIN\n"
            f"sasl.jaas.config={LOGIN}.plain.PlainLoginModule required "
            f'username="{SUPERUSER}" password="{self.password}";\n'
            "ssl.truststore.type=PEM\n"
            f"ssl.truststore.location={self.ca}\n"
        )

    def _make_certificates(self) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        key, certificate = self.folder / "broker.key", self.folder / "broker.crt"
        request = ["openssl", "req", "-x509", *NEW_KEY]
        authority = ["-subj", "/CN=Local CA", "-keyout", str(self.ca_key), "-out", str(self.ca)]
        run_step("make a CA", [*request, *authority, "-addext", "keyUsage=keyCertSign"])
        own = [
            *("-subj", "/CN=broker", "-keyout", str(key), "-out", str(certificate)),
            *("-CA", str(self.ca), "-CAkey", str(self.ca_key)),
            *("-addext", "basicConstraints=CA:FALSE", "-addext", f"subjectAltName=IP:{HOST}"),
        ]
        run_step("make the broker's certificate", [*request, *own])
        store = self.folder / "broker.pem"
        store.write_text(key.read_text() + certificate.read_text())
        return store
