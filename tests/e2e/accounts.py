"""An administrator's view of a registry with sign-in."""

import json

from e2e.access import USERS, as_admin
from e2e.api import Api, accepted
from e2e.commands import printed, run

EVERYTHING = (
    *("--consumer", "--producer", "--schema-topic-create"),
    *("--all-topics", "--all-groups", "--all-txnids", "--auth-type", "scram-sha-512"),
)
# What those flags allow.
SEVEN_RULES = {
    ("allow", "Read", "topic", "literal", "*"),
    ("allow", "Read", "topic", "prefix", "__schema_"),
    ("allow", "Write", "topic", "literal", "*"),
    ("allow", "Create", "topic", "literal", "*"),
    ("allow", "Alter", "topic", "prefix", "__schema_"),
    ("allow", "Read", "group", "literal", "*"),
    ("allow", "Write", "transactionalId", "literal", "*"),
}


def summary(reply):
    members = ("permission", "operation", "resourceType", "pattern", "name")
    return {tuple(each[member] for member in members) for each in reply.get("rules", [])}


class Admin:
    def __init__(self, server):
        self.server = server
        self.ca = server.ca

    @property
    def api(self):
        return as_admin(self.server)

    def api_of(self, user):
        return Api(self.server.url_for(user["name"], user["password"]), ca=self.ca)

    def run(self, *arguments, **options):
        trust = ["--ca-cert", self.ca] if self.ca else []
        return run(*arguments, *trust, env={"TENET_URL": self.server.admin_url}, **options)

    def json(self, *arguments):
        [line] = printed(self.run(*arguments, "--output", "json"))
        return json.loads(line)

    def create(self, name, **members):
        return accepted(self.api.post(USERS, {"name": name, **members}))
