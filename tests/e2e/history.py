"""Clients that record what a cluster told them, and a checker of those histories."""

import http.client
import json
import random
import threading
import uuid
from collections import defaultdict
from dataclasses import dataclass

from e2e.api import Api, Error, compact
from e2e.schemas import field, record

CHAINS = ["chain-a", "chain-b", "chain-c"]


def link(parent=None):
    """A schema that is compatible with its parent and with no other.

    It has a field of its own, and needs, by an alias, the one that is its parent's own.
    """
    own = f"f{uuid.uuid4().hex[:12]}"
    needed = [field(f"from_{own}", aliases=[own_field(parent)])] if parent else []
    return compact(record("Link", field(own, default=""), *needed))


def own_field(text):
    return json.loads(text)["fields"][0]["name"]


def needed_field(text):
    return json.loads(text)["fields"][-1].get("aliases", [None])[0]


@dataclass
class Event:
    action: str  # register, read, purge or configure
    subject: str
    argument: object
    reply: object = None  # None if the client never heard, and so cannot know.

    @property
    def succeeded(self):
        return self.reply is not None and not isinstance(self.reply, Error)


class Client(threading.Thread):
    """Sends one request at a time, each to any node."""

    def __init__(self, nodes, seed):
        super().__init__(daemon=True)
        self.nodes = nodes
        self.chance = random.Random(seed)
        self.name = f"client-{seed}"
        self.events = []
        self.is_done = threading.Event()

    def run(self):
        steps = [self.extend_chain, self.extend_chain, self.add, self.add_and_purge, self.configure]
        while not self.is_done.wait(0.01):
            self.chance.choice(steps)()

    def ask(self, request):
        try:
            with Api(self.chance.choice(self.nodes).url, timeout=1.5) as api:
                reply = request(api)
        except (OSError, http.client.HTTPException):
            return None
        return None if isinstance(reply, Error) and reply.status >= 500 else reply

    def do(self, action, subject, argument, request):
        self.events.append(event := Event(action, subject, argument))
        event.reply = self.ask(request)
        return event

    def register(self, subject, text):
        event = self.do("register", subject, text, lambda api: api.try_register(subject, text))
        if event.succeeded:
            id_ = event.reply["id"]
            self.do("read", subject, text, lambda api: api.get(f"/schemas/ids/{id_}"))
        return event

    def extend_chain(self):
        subject = self.chance.choice(CHAINS)
        if latest := self.ask(lambda api: api.version(subject, "latest")):
            self.register(subject, link(latest["schema"]))

    def add(self):
        return self.register(f"{self.name}-{len(self.events)}", link())

    def add_and_purge(self):
        if (added := self.add()).succeeded:
            path = f"/tenet/v1/subjects/{added.subject}?permanent=true"
            self.do("purge", added.subject, None, lambda api: api.delete(path))

    def configure(self):
        subject, body = f"{self.name}-{len(self.events)}", {"compatibility": "FULL"}
        self.do("configure", subject, "FULL", lambda api: api.put(f"/config/{subject}", body))


@dataclass
class Ending:
    """What one node holds in the end."""

    versions: dict  # (ID, text) by subject and version.
    levels: dict
    audited: list  # The subject, version and ID of each registration in the audit trail.


def violations(events, ending, records):
    """`records` are the topic's committed ones."""
    return [
        *_issued_twice(events, records),
        *_lost(events, ending),
        *_unchecked(ending),
        *_misread(events),
    ]


def _issued_twice(events, records):
    issued = [
        (it.subject, it.reply["version"], it.reply["id"], it.argument)
        for it in events
        if it.action == "register" and it.succeeded
    ]
    values = [json.loads(it.value) for it in records if it.type == "SCHEMA" and it.value]
    issued += [(it["subject"], it["version"], it["id"], it["schema"]) for it in values]
    texts = defaultdict(set)
    for subject, version, id_, text in issued:
        texts[f"ID {id_}"].add(text)
        texts[f"version {version} of {subject}"].add(text)
    return [f"{name} was issued twice" for name, found in texts.items() if len(found) > 1]


def _lost(events, ending):
    purges = {it.subject: it for it in events if it.action == "purge"}
    stored = {text for _, text in ending.versions.values()}
    for event in events:
        if event.action == "register" and event.succeeded:
            name, id_ = (event.subject, event.reply["version"]), event.reply["id"]
            if event.subject not in purges and ending.versions.get(name) != (id_, event.argument):
                yield f"{name} was acknowledged and lost"
            if ending.audited.count((*name, id_)) != 1:
                yield f"{name} is not in the audit trail once"
        elif event.action == "register" and event.reply and event.argument in stored:
            yield f"a version of {event.subject} was refused and stored"
        elif event.action == "purge" and event.succeeded and (event.subject, 1) in ending.versions:
            yield f"the purge of {event.subject} was acknowledged and lost"
        elif event.action == "configure" and event.succeeded:
            level = ending.levels[event.subject]
            if level != event.argument:
                yield f"the level of {event.subject} was acknowledged, and is {level}"


def _unchecked(ending):
    for (subject, version), (_, text) in ending.versions.items():
        _, before = ending.versions.get((subject, version - 1), (None, None))
        if needed_field(text) != (before and own_field(before)):
            yield f"version {version} of {subject} was not checked against its predecessor"


def _misread(events):
    for event in events:
        if event.action in ("read", "purge") and isinstance(event.reply, Error):
            yield f"{event.subject} was acknowledged, and then its {event.action} got {event.reply}"
        elif event.action == "read" and event.reply and event.reply["schema"] != event.argument:
            yield f"an ID of {event.subject} was acknowledged, and then read as {event.reply}"
