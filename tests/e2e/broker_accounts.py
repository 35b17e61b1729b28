"""A secured broker's users and ACLs, as its operator and its clients see them."""

import os
import subprocess
import time

from confluent_kafka import KafkaError, KafkaException, Producer
from confluent_kafka import admin as kafka_admin
from e2e.commands import printed
from e2e.console import Cluster

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS

SCRAM = "SCRAM-SHA-512"
KINDS = {"topic": "TOPIC", "group": "GROUP", "transactionalId": "TRANSACTIONAL_ID"}


class Kafka(Cluster):
    """The broker through its own listener, which has every right."""

    def __init__(self, broker):
        super().__init__(broker.address, "")
        self.broker = broker
        broker.install_tools(broker.folder)

    def shell(self, command):
        folder = self.broker.folder
        env = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
        return subprocess.run(
            command, shell=True, cwd=folder, env=env, capture_output=True, text=True
        )

    def finish(self, reply):
        for command in reply["kafka"].get("commands", []):
            printed(self.shell(command))
        return reply

    def acls(self, name):
        anything = kafka_admin.AclBindingFilter(
            "any", None, "any", f"User:{name}", None, "any", "any"
        )
        kinds = {theirs: ours for ours, theirs in KINDS.items()}
        return {
            (
                acl.permission_type.name.lower(),
                acl.operation.name.title().replace("_", ""),
                kinds[acl.restype.name],
                acl.resource_pattern_type.name.lower().removesuffix("ed"),
                acl.name,
            )
            for acl in self._admin.describe_acls(anything).result()
        }

    def allow(self, name, kind, resource_name, operation):
        acl = (kind, resource_name, "literal", f"User:{name}", "*", operation, "allow")
        for done in self._admin.create_acls([kafka_admin.AclBinding(*acl)]).values():
            done.result()

    def has_password(self, name):
        return name in self._admin.describe_user_scram_credentials().result()

    def set_password(self, name, password):
        info = kafka_admin.ScramCredentialInfo(kafka_admin.ScramMechanism.SCRAM_SHA_512, 4096)
        change = kafka_admin.UserScramCredentialUpsertion(name, info, password.encode())
        self._admin.alter_user_scram_credentials([change])[name].result()
        wait_for(lambda: self.has_password(name))

    def settings_of(self, user):
        quiet = {"log_level": 0}
        return self.broker.client_settings(user["name"], user["password"], SCRAM) | quiet

    def signs_in(self, user):
        errors = []
        client = Producer(self.settings_of(user) | {"error_cb": lambda e: errors.append(e.code())})
        deadline = time.monotonic() + PATIENCE_SECONDS
        while KafkaError._AUTHENTICATION not in errors:
            assert time.monotonic() < deadline, errors
            try:
                return bool(client.list_topics(timeout=0.5))
            except KafkaException:
                client.poll(0)
        return False


def delivery(producer, topic, **record_):
    """The name of the error, or None."""
    errors = []
    producer.produce(topic=topic, on_delivery=lambda error, _: errors.append(error), **record_)
    assert producer.flush(PATIENCE_SECONDS) == 0
    return errors[0] and errors[0].name()
