"""What sign-in, rules and TLS cost a reader, and what wrong passwords cost one."""

import random
import resource
import secrets
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from bench.nginx import NGINX, nginx
from bench.options import Options
from bench.processes import SERVER_CORE, taskset
from bench.race import Runner
from bench.registries import Known, call, contenders, fill
from bench.report import TENET, InvalidRound, Report, Target, column
from bench.wrk import Load, Request, Round
from tools.registry import Client, Server, basic

NEARLY = Target("ratio", "at least", 0.9)
# The second is more than the queue of passwords holds.
FLOOD_CONNECTIONS = (64, 2000)
RULES_A_REQUEST = 1000


def run(options: Options, report: Report) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with contenders(options, report, SERVER_CORE) as (filled, *_):
        known = fill(filled, options.schemas, report)
    random.Random(0).shuffle(known)

    with ExitStack() as stack:
        open_server, signed, secure = (
            stack.enter_context(_copy(options, name, flags))
            for name, flags in [("open", []), ("auth", ["--auth"]), ("tls", ["--auth", "--tls"])]
        )
        ours = _reader(signed, known, options)
        contest = {TENET: ours, "open": _reader(open_server, known, options)}
        _compare(f"Signed in, with {len(known):,} rules", contest, options, report)

        over_tls = _reader(secure, known, options)
        peer = stack.enter_context(nginx(options.folder, over_tls.reply_bytes, tls=True))
        load = Load(peer.url, options.folder / "requests-nginx", over_tls.requests, [peer.pid])
        contest = {TENET: over_tls, NGINX: Runner(load, over_tls.requests, options, 1)}
        _compare("The same over TLS", contest, options, report)

        for connections in FLOOD_CONNECTIONS:
            flooded = partial(_under_flood, signed, ours, connections, options)
            name = f"While {connections:,} connections guess"
            _compare(
                name, {TENET: flooded, "quiet": partial(_quiet, signed, ours)}, options, report
            )


def _copy(options: Options, name: str, flags: Sequence[str]) -> Server:
    data = shutil.copytree(options.folder / "data", options.folder / name)
    password = {"TENET_ADMIN_PASSWORD": secrets.token_hex(16)} if flags else {}
    return Server(data, ["--threads", "1", *flags], password, taskset(SERVER_CORE))


def _reader(server: Server, known: Sequence[Known], options: Options) -> Runner:
    login = _authorise(server, known) if server.admin_password else ""
    requests = [replace(schema.by_id(), authorization=login) for schema in known]
    load = Load(server.url, options.folder / f"requests-{server.pid}", requests, [server.pid])
    return Runner(load, requests, options, 1)


def _authorise(server: Server, known: Sequence[Known]) -> str:
    """Gives a new user one rule for each subject, and shows that it is the rules that admit it."""
    read = {"principal": "User:reader", "resourceType": "topic", "operation": "Read"}
    rules = [read | {"name": f"__schema_{schema.subject}"} for schema in known]
    with server.client() as admin:
        password = call(admin, "POST", "/tenet/v1/users", {"name": "reader"})["password"]
        with Client(server.url_for("reader", password), ca=server.ca) as reader:
            if reader.request("GET", known[0].by_id().path).status != 404:
                raise InvalidRound("a user with no rules was not refused")
        for first in range(0, len(rules), RULES_A_REQUEST):
            call(admin, "POST", "/tenet/v1/acls", {"rules": rules[first : first + RULES_A_REQUEST]})
    return basic("reader", password)


def _under_flood(server: Server, reader: Runner, connections: int, options: Options) -> Round:
    wrong = [Request("GET", "/subjects", "", basic("guest", f"{n}")) for n in range(100_000)]
    with Load(server.url, options.folder / "requests-wrong", wrong).refusals(connections, 0, None):
        return reader()


def _quiet(server: Server, reader: Runner) -> Round:
    """Waits first for the guesses of a past flood: one more is answered after all of them."""
    with Client(server.url_for("guest", "last"), ca=server.ca) as guest:
        if guest.request("GET", "/subjects").status != 401:
            raise InvalidRound("a wrong password was not refused")
    return reader()


def _compare(
    name: str, contest: Mapping[str, Callable[[], Round]], options: Options, report: Report
) -> None:
    _, baseline = contest
    rounds = report.interleave(name, options.rounds, contest)
    report.compare(name, "/s", column(rounds, lambda r: r.rate), baseline, NEARLY)
    report.compare(f"{name}, p99", "ms", column(rounds, lambda r: r.p99_ms), baseline)
    cpu = column(rounds, lambda r: r.server_cpu_seconds / r.replies * 1e6)
    report.compare(f"{name}, server CPU per request", "µs", cpu, baseline)
