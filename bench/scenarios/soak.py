"""A steady mix of every kind of request, to see whether memory or descriptors grow with time."""

import itertools
import os
import socket
import time
import uuid
from collections.abc import Iterator, Mapping
from statistics import median
from urllib.parse import urlsplit

from bench import schemas
from bench.options import Options
from bench.processes import cpu_seconds, megabytes
from bench.registries import register
from bench.report import TENET, InvalidRound, Report, Target, number, progress
from tools.registry import Client, Reply, Server, basic

CACHE = "4MiB"  # Small enough to fill in the first minute.
SHARE_OF_A_CORE = 0.2  # For the server and this client together.
SUBJECTS = 60
VERSIONS = 3
SCHEMA_BYTES = 1_500
TURNS_PER_CYCLE = 12
# These are dear, or lengthen the audit trail.
CYCLES_PER_RARE_STEP = 4
EARLIER = "halfway"


def run(options: Options, report: Report) -> None:
    flags = ["--auth", "--tls", "--cache-bytes", CACHE, "--log-level", "error"]
    password = {"TENET_ADMIN_PASSWORD": uuid.uuid4().hex}
    with Server(options.folder / "data", flags, password) as server, server.client() as client:
        mix = Mix(server, client)
        memory: list[float] = []
        descriptors: list[float] = []
        for minute, samples in enumerate(_minutes(mix, options.soak_minutes), 1):
            memory.append(median(resident for resident, _ in samples))
            # A connection that the client has closed may be open here for a moment longer.
            descriptors.append(min(opened for _, opened in samples))
            progress(f"soak: minute {minute}, {memory[-1]:.1f} MB, {descriptors[-1]} descriptors")
    for figure, unit, values, most in [
        ("Resident memory in the last minute", "MB", memory, 1.03),
        ("Descriptors in the last minute", "open", descriptors, 1),
    ]:
        ends = {TENET: values[-1:], EARLIER: [values[(len(values) - 1) // 2]]}
        report.compare(figure, unit, ends, EARLIER, Target("ratio", "at most", most))
    report.note(f"Resident MB by minute: {', '.join(map(number, memory))}.")
    report.note(f"Descriptors by minute: {', '.join(map(str, descriptors))}.")
    report.note(
        f"{mix.requests:,} requests and {mix.connections:,} connections, "
        f"with sign-in, TLS and a cache of {CACHE}."
    )


def _minutes(mix: "Mix", count: int) -> Iterator[list[tuple[float, int]]]:
    """Works for a minute, then yields the memory and descriptors seen after each cycle."""
    pid = mix.server.pid
    start, spent_before = time.monotonic(), cpu_seconds([os.getpid()])
    for minute in range(1, count + 1):
        samples = []
        while time.monotonic() < start + 60 * minute:
            mix.cycle()
            due = start + (cpu_seconds([os.getpid()]) - spent_before) / SHARE_OF_A_CORE
            time.sleep(max(due - time.monotonic(), 0))
            samples.append((megabytes(pid, "VmRSS"), len(os.listdir(f"/proc/{pid}/fd"))))
        yield samples


def _format_of(index: int) -> str:
    return schemas.FORMATS[index % len(schemas.FORMATS)]


def _body(index: int, tag: int, *, clash: bool = False) -> str:
    kind = _format_of(index)
    return schemas.body(schemas.large(kind, SCHEMA_BYTES, tag, clash=clash), kind)


class Mix:
    """Registers its schemas once. After that, only the audit trail gains anything."""

    def __init__(self, server: Server, client: Client) -> None:
        self.server = server
        self.client = client
        self.requests = 0
        self.connections = 0
        self._cycles = itertools.count()
        self._tags = itertools.count(VERSIONS)
        self._latest = [
            [register(client, f"soak-{index}", _body(index, tag)) for tag in range(VERSIONS)][-1]
            for index in range(SUBJECTS)
        ]

    def cycle(self) -> None:
        cycle = next(self._cycles)
        for tag in itertools.islice(self._tags, TURNS_PER_CYCLE):
            self._read(tag % SUBJECTS)
            self._submit(tag % SUBJECTS, tag)
            self._err(tag)
        self._list(cycle)
        self._come_and_go()
        if cycle % CYCLES_PER_RARE_STEP == 0:
            self._configure(cycle // CYCLES_PER_RARE_STEP)
            self._expect(401, "GET", "/subjects", None, {"Authorization": basic("a", f"{cycle}")})

    def _expect(
        self,
        status: int,
        method: str,
        path: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        self.requests += 1
        reply = self.client.request(method, path, body, headers)
        if reply.status != status:
            raise InvalidRound(f"{method} {path} gave {reply.status} {reply.text[:200]}")
        return reply

    def _read(self, index: int) -> None:
        known = self._latest[index]
        self._expect(200, "GET", f"/schemas/ids/{known.id}")
        self._expect(200, "GET", f"/schemas/guids/{known.guid}")
        self._expect(200, "GET", f"/subjects/{known.subject}/versions/latest")
        self._expect(200, "POST", f"/subjects/{known.subject}", known.body)
        self._expect(200, "POST", f"/subjects/{known.subject}/versions", known.body)

    def _submit(self, index: int, tag: int) -> None:
        """Content that the registry has never seen: a miss, a check and a refusal."""
        path, new = f"/subjects/soak-{index}", _body(index, tag)
        self._expect(404, "POST", path, new)
        self._expect(200, "POST", f"/compatibility{path}/versions?verbose=true", new)
        clash = _body(index, VERSIONS - 1, clash=True).replace("attribute_1", f"renamed_{tag}_")
        self._expect(409, "POST", f"{path}/versions", clash)

    def _err(self, tag: int) -> None:
        path = f"/subjects/absent-{tag}/versions"
        self._expect(404, "GET", path)
        self._expect(404, "GET", f"/no/such/route/{tag}")
        self._expect(400, "POST", path, f'{{"schema": {tag}')
        self._expect(422, "POST", path, schemas.body(f'{{"type": "t{tag}"}}', _format_of(tag)))

    def _list(self, cycle: int) -> None:
        for path in (
            "/subjects",
            f"/schemas?subjectPrefix=soak-{cycle % 10}",
            f"/tenet/v1/subjects?q=attribute_{cycle}",
            "/tenet/v1/audit?limit=20",
            "/metrics",
        ):
            self._expect(200, "GET", path)

    def _configure(self, step: int) -> None:
        level = ("BACKWARD", "FULL")[step // SUBJECTS % 2]
        self._expect(200, "PUT", f"/config/soak-{step % SUBJECTS}", {"compatibility": level})

    def _come_and_go(self) -> None:
        """A browser's sign-in on a new connection, and connections that end badly."""
        self.client.close()
        signed_in = self._expect(200, "POST", "/tenet/v1/session", {})
        cookie = signed_in.headers["Set-Cookie"].partition(";")[0]
        self._expect(200, "GET", "/subjects", None, {"Cookie": cookie, "Authorization": ""})
        address = urlsplit(self.server.url)
        openings = [b"", b"\x16\x03\x01\x02\x00\x01", b"GET / HTTP/1.1\r\n\r\n"]
        for opening in openings:
            with socket.create_connection((address.hostname, address.port)) as connection:
                connection.sendall(opening)
        self.connections += 1 + len(openings)
