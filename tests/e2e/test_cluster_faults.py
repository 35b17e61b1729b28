"""Clients write through three nodes while nodes and the broker fail. TENET_SEED sets the order."""

import os
import random
import signal
from dataclasses import replace

import pytest
from e2e.api import Api, Error
from e2e.history import CHAINS, Client, Ending, Event, link, violations
from e2e.management import trail
from e2e.schemas_topic import Record, Topic, everything, replay, schema_record

from tools.cluster import wait_for, wipe

CLIENTS = 6


class Ordeal:
    """Each fault lasts until the others have taken over and acknowledged more writes."""

    def __init__(self, nodes, broker, seed):
        self.nodes, self.broker = nodes, broker
        self.gates = {nodes.add(bootstrap=gate.address): gate for gate in broker.gates}
        self.log = Topic(broker.address, nodes.topic)
        self.clients = [Client(nodes.all, seed * CLIENTS + number) for number in range(CLIENTS)]
        with Api(nodes.all[0].url) as api:
            for subject in CHAINS:
                api.register(subject, link())

    def events(self):
        return [event for client in self.clients for event in client.events]

    def await_writes(self):
        def acknowledged():
            assert all(client.is_alive() for client in self.clients)
            return sum(it.action == "register" and it.succeeded for it in self.events())

        target = acknowledged() + 2 * CLIENTS
        wait_for(lambda: acknowledged() >= target, "more writes")

    def replace_primary(self, strike, heal):
        old = self.nodes.primary()
        strike(old)
        self.nodes.primary([node for node in self.nodes.all if node is not old])
        self.await_writes()
        heal(old)

    def kill_primary(self):
        self.replace_primary(lambda it: it.kill(), lambda it: it.start())

    def stop_primary(self):
        self.replace_primary(lambda it: it.stop(), lambda it: it.start())

    def pause_primary(self):
        self.replace_primary(lambda it: it.send(signal.SIGSTOP), lambda it: it.send(signal.SIGCONT))

    def delay_primarys_requests(self):
        self.replace_primary(lambda it: self.gates[it].cut(), lambda it: self.gates[it].release())

    def replace_follower(self):
        primary = self.nodes.primary()
        follower = next(node for node in self.nodes.all if node is not primary)
        follower.kill()
        wipe(follower)
        follower.start()

    def restart_broker(self):
        self.broker.kill()
        self.broker.start()

    def run(self, faults):
        for client in self.clients:
            client.start()
        try:
            for fault in faults:
                self.await_writes()
                print(fault.__name__)
                fault(self)
            self.await_writes()
        finally:
            for client in self.clients:
                client.is_done.set()
            for client in self.clients:
                client.join()
        # A restart ends the writes that clients have given up on, which could still land.
        for node in self.nodes.all:
            assert node.stop() == 0
            node.start()
        self.nodes.settle()

    def ending(self, node):
        configured = [it.subject for it in self.events() if it.action == "configure"]
        with Api(node.url) as api:
            levels = {name: api.get(f"/config/{name}?defaultToGlobal=true") for name in configured}
            entries = [it for it in trail(api) if it["action"] == "register"]
            return Ending(
                {(it["subject"], it["version"]): (it["id"], it["schema"]) for it in api.dump()[1]},
                {name: config["compatibilityLevel"] for name, config in levels.items()},
                [(it["subject"], it["version"], it["id"]) for it in entries],
            )

    def violations(self):
        """Also of a node that has only the topic to go by."""
        self.nodes.add()
        endings = [(self.ending(node), everything(node)) for node in self.nodes.all]
        found = violations(self.events(), endings[0][0], self.log.read())
        return found + ["the nodes differ" for ending in endings if ending != endings[0]]


FAULTS = [
    Ordeal.kill_primary,
    Ordeal.stop_primary,
    Ordeal.pause_primary,
    Ordeal.delay_primarys_requests,
    Ordeal.replace_follower,
    Ordeal.restart_broker,
]


@pytest.fixture
def ordeal(gated, gated_nodes):
    seed = int(os.environ.get("TENET_SEED") or random.randrange(10**6))
    print(f"TENET_SEED={seed}")

    def begin(*flags):
        gated_nodes.flags += flags
        return Ordeal(gated_nodes, gated, seed), random.Random(seed)

    return begin


def test_no_fault_loses_a_write_or_issues_an_id_twice(ordeal):
    run, chance = ordeal()
    faults = [*FAULTS * int(os.environ.get("TENET_FAULT_ROUNDS", "1")), Ordeal.pause_primary]
    run.run(chance.sample(faults, len(faults)))
    assert run.violations() == []
    assert replay(run.log.read("read_uncommitted")) == replay(run.log.read())
    # The clients did contend, and did meet the faults.
    replies = [event.reply for event in run.events() if event.action == "register"]
    assert Error(40901) in replies
    assert None in replies


def test_without_fencing_the_same_check_fails(ordeal):
    run, _ = ordeal("--kafka-unfenced")
    run.run([Ordeal.delay_primarys_requests, Ordeal.pause_primary] * 2)
    found = run.violations()
    print(*found, sep="\n")
    assert any("was issued twice" in violation for violation in found)


def test_the_checker_notices_each_kind_of_violation():
    root = link()
    child, sibling = link(root), link(root)
    events = [
        Event("register", "s", root, {"version": 1, "id": 1}),
        Event("register", "s", child, {"version": 2, "id": 2}),
        Event("register", "s", sibling, Error(40901)),
        Event("read", "s", child, {"schema": child}),
        Event("configure", "s", "FULL", {}),
        Event("purge", "gone", None, {}),
    ]
    sound = Ending(
        {("s", 1): (1, root), ("s", 2): (2, child)}, {"s": "FULL"}, [("s", 1, 1), ("s", 2, 2)]
    )
    assert violations(events, sound, []) == []
    for words, more, ending in [
        (
            "ID 2 was issued twice",
            [Event("register", "t", sibling, {"version": 1, "id": 2})],
            sound,
        ),
        (
            "of s was issued twice",
            [Event("register", "s", sibling, {"version": 2, "id": 3})],
            sound,
        ),
        ("its read got", [Event("read", "s", child, Error(40403))], sound),
        ("and then read as", [Event("read", "s", child, {"schema": root})], sound),
        ("('s', 2) was acknowledged and lost", [], replace(sound, versions={("s", 1): (1, root)})),
        ("level of s", [], replace(sound, levels={"s": "NONE"})),
        ("audit trail", [], replace(sound, audited=[])),
        ("purge of gone", [], replace(sound, versions={("gone", 1): (3, link())})),
        ("refused and stored", [], replace(sound, versions={("s", 2): (3, sibling)})),
        ("not checked", [], replace(sound, versions=sound.versions | {("s", 3): (3, link(root))})),
    ]:
        assert any(words in found for found in violations(events + more, ending, [])), words
    # No client need have heard of it.
    for words, stored in [("ID 2", ("t", 1, 2)), ("version 2 of s", ("s", 2, 3))]:
        records = [Record(0, *schema_record(*stored, sibling), is_tenets=True)]
        assert violations(events, sound, records) == [f"{words} was issued twice"]
