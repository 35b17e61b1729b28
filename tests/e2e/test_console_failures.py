"""How `tenet produce` and `consume` end: bad records, lost peers, signals and closed pipes."""

import signal

import pytest
from e2e.commands import printed, refused, run
from e2e.console import SASL_PASSWORD, SASL_USER, flags, prefix

from tools.cluster import wait_for
from tools.kafka import Broker
from tools.registry import PATIENCE_SECONDS

TEXT = '"string"'
NO_RETRIES = {"max.retries": 0}


def test_bad_record_stops_the_consumer_unless_it_is_skipped(cluster, api, topic):
    framed = prefix(api.register(f"{topic}-value", TEXT)["id"])
    bad = [b"plain", framed + b"\x08x", prefix(2**31 - 1) + b"\x02x", b""]
    cluster.write(topic, framed + b"\x02a", *bad, framed + b"\x02b")
    result = cluster.consume(topic, 6, "--group", topic)
    refused(result, "offset 1", "magic byte")
    assert (result.stdout, cluster.committed(topic, topic)) == ('"a"\n', 1)

    result = cluster.consume(topic, 5, "--group", topic, "--skip-message-on-error")
    assert (printed(result), cluster.committed(topic, topic)) == (['"b"'], 6)
    assert result.stderr.count("Skipping") == len(bad)
    assert "total of 5 messages" in result.stderr


def test_records_are_not_skipped_for_a_registry_that_is_down(cluster, topic, dead_address):
    printed(cluster.produce(topic, TEXT, ['"a"']))
    skipping = ("--group", topic, "--skip-message-on-error", "--url", f"http://{dead_address}")
    refused(cluster.consume(topic, 1, *skipping, properties=NO_RETRIES), dead_address)
    assert cluster.committed(topic, topic) == 0


def test_second_registry_address_takes_over(cluster, topic, dead_address):
    urls = {"schema.registry.url": f"http://{dead_address},{cluster.url}", **NO_RETRIES}
    printed(cluster.produce(topic, TEXT, ['"a"'], properties=urls))
    assert printed(cluster.consume(topic, 1, properties=urls)) == ['"a"']


def test_failed_delivery_is_status_one(cluster, subject):
    topic = cluster.create(subject, max_message_bytes="200")
    lines = ['"a"', f'"{"b" * 500}"', '"c"']
    refused(cluster.produce(topic, TEXT, lines, "--sync"), "line 2", "too large")
    assert len(cluster.read(topic)) == 1
    refused(cluster.produce(topic, TEXT, lines[1:2]), "line 1", "not delivered: 1")
    refused(cluster.produce(topic, TEXT, [f'"{"b" * 2_000_000}"']), "line 1", "too large")


@pytest.mark.parametrize(
    "command",
    [
        ("topic", "list"),
        ("consume", "--topic", "t"),
        ("produce", "--topic", "t", *flags({"value.schema": TEXT})),
    ],
)
def test_unreachable_broker_is_named(command, dead_address):
    env = {"TENET_URL": f"http://{dead_address}"}
    result = run(
        *command, "--bootstrap-server", dead_address, "--connect-timeout-ms", "300", env=env
    )
    refused(result, f"No Kafka broker answered at {dead_address}", "refused")
    assert len(result.stderr.splitlines()) == 1


def test_broker_that_dies_is_a_failure_for_both_sides(cluster, topic, tmp_path):
    with Broker(tmp_path) as own:
        at = ("--bootstrap-server", own.address, "--connect-timeout-ms", "2000")
        printed(cluster.run("topic", "create", topic, *at[:2]))
        produce = (
            "produce",
            "--topic",
            topic,
            *at,
            *flags({"value.schema": TEXT}),
            "--producer-property",
            "delivery.timeout.ms=4000",
        )
        consume = ("consume", "--topic", topic, *at, "--from-beginning", "--group", "g")
        with cluster.running(*produce) as producer, cluster.running(*consume) as consumer:
            print('"a"', file=producer.stdin, flush=True)
            assert consumer.stdout.readline() == '"a"\n'
            own.kill()
            print('"b"', file=producer.stdin, flush=True)
            consumer.send_signal(signal.SIGINT)
            assert producer.wait(PATIENCE_SECONDS) == 1
            assert "timed out" in producer.stderr.read()
            # It fails to commit, unless it did so before the broker died.
            status = consumer.wait(PATIENCE_SECONDS)
            assert status == int("Cannot commit" in consumer.stderr.read())


def test_group_resumes_after_the_last_printed_record(cluster, topic):
    cluster.write(topic, *"abcde")
    group = ("--format", "raw", "--consumer-property", f"group.id={topic}")
    with open("/dev/full", "w") as full:
        result = cluster.run("consume", "--topic", topic, "--from-beginning", *group, stdout=full)
    refused(result, "No space left")
    assert printed(cluster.consume(topic, 2, *group)) == ["a", "b"]
    assert printed(cluster.consume(topic, 3, *group)) == ["c", "d", "e"]


@pytest.mark.parametrize("first_run", ["idle", "one record"])
def test_group_keeps_its_place_in_partitions_that_printed_nothing(cluster, subject, first_run):
    topic = cluster.create(subject, partitions=2)
    cluster.write(topic, {"value": "before", "partition": 1})
    consume = ("consume", "--topic", topic, "--group", topic, "--format", "raw")
    stop = ("--timeout-ms", "300") if first_run == "idle" else ("--max-messages", "1")
    with cluster.running(*consume, *stop) as process:
        if first_run != "idle":
            busy = {"value": "busy", "partition": 0}
            wait_for(lambda: cluster.write(topic, busy) or process.poll() is not None)
        assert process.wait(PATIENCE_SECONDS) == 0
    cluster.write(topic, {"value": "between", "partition": 1})
    with cluster.running(*consume) as process:
        assert next(line for line in process.stdout if line != "busy\n") == "between\n"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, "closed pipe"])
def test_stopped_consumer_commits_only_whole_printed_lines(cluster, topic, how):
    # Far more than a pipe holds, so the consumer is stopped with records in hand.
    values = [f"{number:0999}" for number in range(2000)]
    cluster.write(topic, *values)
    start = ("consume", "--topic", topic, "--from-beginning", "--group", topic, "--format", "raw")
    with cluster.running(*start) as process:
        first = process.stdout.readline()
        if how == "closed pipe":
            process.stdout.close()
        else:
            process.send_signal(how)
        assert process.wait(PATIENCE_SECONDS) == 0
        committed = cluster.committed(topic, topic)
        assert process.stderr.read() == f"Processed a total of {committed} messages\n"
        assert 1 <= committed < len(values)
        if how != "closed pipe":
            assert (first + process.stdout.read()).split("\n")[:-1] == values[:committed]


def test_idle_consumer_notices_a_closed_pipe(cluster, topic):
    cluster.write(topic, "a")
    with cluster.running(
        "consume", "--topic", topic, "--from-beginning", "--format", "raw"
    ) as process:
        assert process.stdout.readline() == "a\n"
        process.stdout.close()
        assert process.wait(PATIENCE_SECONDS) == 0


def test_interrupted_producer_sends_no_part_of_a_line(cluster, topic):
    produce = ("produce", "--topic", topic, *flags({"value.schema": '"int"'}))
    with cluster.running(*produce) as process:
        print("1\n23", end="", file=process.stdin, flush=True)
        assert printed(cluster.consume(topic, 1)) == ["1"]
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 1
        assert "Interrupted after line 1" in process.stderr.read()
    assert len(cluster.read(topic)) == 1


def java_login(password):
    return (
        "security.protocol = SASL_PLAINTEXT\r\nsasl.mechanism: PLAIN\r\n"
        "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\\r\n"
        f'    username="{SASL_USER}" \\\r\n    password="{password}";\r\nclient.dns.lookup=x\r\n'
    )


def test_java_properties_files_sign_in_and_flags_beat_them(cluster, broker, topic, tmp_path):
    kafka, reader = tmp_path / "kafka.properties", tmp_path / "reader.properties"
    kafka.write_text(
        f"{java_login(SASL_PASSWORD)}bootstrap.servers={broker.sasl_address}\nacks=some\n",
        "utf-8-sig",
    )
    reader.write_text('value.schema="int"\nvalue.schema.id.serializer=header\n')
    files = ("--producer.config", kafka, "--reader-config", reader)
    refused(cluster.produce(topic, TEXT, ['"a"'], *files), "acks", status=2)
    result = cluster.produce(
        topic, TEXT, ['"a"'], "--producer-property", "request.required.acks=1", *files
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert cluster.read(topic)[0].value() == b"\x02a"
    kafka.write_text(java_login(SASL_PASSWORD))
    signed_in = ("--command-config", kafka, "--bootstrap-server", broker.sasl_address)
    assert printed(cluster.consume(topic, 1, *signed_in)) == ['"a"']


def test_passwords_never_reach_output(cluster, broker, topic, tmp_path, dead_address):
    secret = "Hunter2secret"
    (tmp_path / "wrong").write_text(f"{java_login(secret)}{secret}\nlinger.sm=5\n")
    wrong = ("--command-config", tmp_path / "wrong", "--bootstrap-server", broker.sasl_address)
    in_url = ("--url", f"http://me:{secret}@{dead_address}")
    for result, words, status in [
        (cluster.run("topic", "list", *wrong), ["refused the sign-in", "linger.sm"], 1),
        (cluster.run("topic", "list", *wrong, "--command-property", "debug=all"), ["sign-in"], 1),
        (cluster.produce(topic, TEXT, ['"a"'], *in_url, properties=NO_RETRIES), [dead_address], 1),
        (
            cluster.produce(topic, TEXT, [], "--url", f"htp://me:{secret}@{dead_address}"),
            ["url"],
            2,
        ),
        (cluster.produce(topic, TEXT, [], f"sasl.password={secret}"), ["sasl.password"], 2),
        (cluster.produce(topic, TEXT, [], "--property", secret), ["NAME=VALUE"], 2),
    ]:
        refused(result, *words, status=status)
        assert secret not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("produce", "--topic"),
        ("produce --topic t", "Must provide the value schema"),
        ('produce --topic t --property value.schema="int" --property parse.key=true', "key schema"),
        ("produce --topic t --format xml", "avro|json|protobuf"),
        ("consume", "exactly one"),
        ("consume --topic t --include t", "exactly one"),
        ("consume --topic t --offset 3", "--partition"),
        ("consume --topic t --partition 0 --group g", "group"),
        ("consume --topic t --property print.key=maybe", "print.key"),
        ("consume --topic t --consumer.config missing.properties", "missing.properties"),
        ("topic", "create"),
        ("topic create", "NAME"),
    ],
)
def test_wrong_usage_needs_no_broker(arguments, named, dead_address):
    env = {"TENET_BOOTSTRAP_SERVER": dead_address, "TENET_URL": f"http://{dead_address}"}
    refused(run(*arguments.split(), env=env), named, status=2)
