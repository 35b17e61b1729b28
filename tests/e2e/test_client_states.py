"""What the library, through the console programs, does with deprecated and disabled schemas."""

import json
import threading
from contextlib import contextmanager, suppress

from e2e.api import accepted, compact
from e2e.commands import printed, refused
from e2e.console import Cluster, flags
from e2e.fronts import front_of
from e2e.management import set_state
from e2e.schemas import field, record

from tools.cluster import wait_for
from tools.registry import PATIENCE_SECONDS

GATE1 = record("Gate", field("id"))
GATE2 = record("Gate", field("id"), field("lane", "int", default=0))
FIRST, SECOND = {"id": "a"}, {"id": "b", "lane": 2}
EVERY_SECOND = {"state.cache.ttl.sec": "1"}


def two_versions(topic):
    """Schemas that no other test has, since an ID is refused only if every holder is disabled."""
    return [schema | {"doc": topic} for schema in (GATE1, GATE2)]


def warnings(text):
    return [line for line in text.splitlines() if "deprecated" in line]


@contextmanager
def running(cluster, log, *arguments):
    with log.open("w") as errors, cluster.running(*arguments, stderr=errors) as process:
        yield process


def send(process, line):
    with suppress(BrokenPipeError):
        print(compact(line), file=process.stdin, flush=True)


def test_deprecate_disable_and_remove(cluster, api, topic):
    gate1, gate2 = two_versions(topic)
    printed(cluster.produce(topic, gate1, [FIRST]))
    printed(cluster.produce(topic, gate2, [SECOND]))

    set_state(api, f"{topic}-value", 1, "deprecated", message="move to 2: 100% sûr")
    warning = f"tenet: warning: Version 1 of subject '{topic}-value' is deprecated: "
    for result in (cluster.produce(topic, gate1, [FIRST] * 3), cluster.consume(topic, 5)):
        printed(result)
        assert warnings(result.stderr) == [warning + "move to 2: 100% sûr"]
    active = cluster.produce(topic, gate2, [SECOND])
    assert (active.returncode, warnings(active.stderr)) == (0, [])

    set_state(api, f"{topic}-value", 1, "disabled")
    refused(cluster.produce(topic, gate1, [FIRST]), "disabled", "42205")
    assert api.versions(f"{topic}-value") == [1, 2]
    refused(cluster.consume(topic, 2), "offset 0", "disabled")
    skipping = cluster.consume(topic, 2, "--skip-message-on-error")
    assert printed(skipping) == [compact(SECOND)]

    set_state(api, f"{topic}-value", 1, "active")
    printed(cluster.produce(topic, gate1, [FIRST]))
    api.remove(f"{topic}-value", 1)
    assert printed(cluster.consume(topic, 1)) == [compact(FIRST)]
    accepted(api.delete(f"/subjects/{topic}-value/versions/1?permanent=true"))
    refused(cluster.consume(topic, 1), "not found")


def test_a_running_producer_learns_of_each_state(cluster, api, topic, tmp_path):
    log, settings = tmp_path / "log", {"value.schema": two_versions(topic)[0]} | EVERY_SECOND
    with running(cluster, log, "produce", "--topic", topic, *flags(settings)) as producer:
        send(producer, FIRST)
        wait_for(lambda: api.versions(f"{topic}-value") == [1])
        set_state(api, f"{topic}-value", 1, "deprecated")
        wait_for(lambda: warnings(log.read_text()))  # With no record sent meanwhile.
        set_state(api, f"{topic}-value", 1, "disabled")
        wait_for(lambda: send(producer, FIRST) or producer.poll() is not None)
        assert producer.returncode == 1
    assert len(warnings(log.read_text())) == 1
    assert "disabled" in log.read_text()


def test_a_running_consumer_skips_while_disabled_and_recovers(cluster, api, topic, tmp_path):
    printed(cluster.produce(topic, two_versions(topic)[0], [FIRST]))
    framed = cluster.read(topic)[0].value()
    log = tmp_path / "log"
    arguments = ("--topic", topic, "--partition", "0", "--from-beginning", *flags(EVERY_SECOND))
    with running(cluster, log, "consume", *arguments, "--skip-message-on-error") as consumer:
        assert json.loads(consumer.stdout.readline()) == FIRST
        set_state(api, f"{topic}-value", 1, "disabled")
        wait_for(lambda: cluster.write(topic, framed) or "disabled" in log.read_text())
        set_state(api, f"{topic}-value", 1, "active")
        cluster.write(topic, framed[:-1] + b"z")
        assert '{"id":"z"}\n' in iter(consumer.stdout.readline, "")


def test_records_and_exit_do_not_wait_for_a_registry_that_hangs(broker, fresh_server, topic):
    hanging, released = threading.Event(), threading.Event()
    checks = []

    def behaviour(path, query, forward):
        if not path.startswith("/schemas/ids/"):
            return forward()
        checks.append(path)
        if len(checks) == 1:
            return 503, ""
        hanging.set()
        released.wait(2 * PATIENCE_SECONDS)
        return 503, ""

    # Longer than the test's patience, so a record or an exit that waited would fail it.
    settings = {"value.schema": GATE1, "http.read.timeout.ms": "600000"} | EVERY_SECOND
    with front_of(fresh_server, behaviour) as front:
        cluster = Cluster(broker.address, front.url)
        with cluster.running("produce", "--topic", topic, *flags(settings)) as producer:
            try:
                send(producer, FIRST)
                assert hanging.wait(PATIENCE_SECONDS)
                _, errors = producer.communicate(compact(FIRST) + "\n", PATIENCE_SECONDS)
            finally:
                released.set()
    assert producer.returncode == 0, errors
    assert len(cluster.read(topic)) == 2
