"""How the cost of each job grows with the schema or the record."""

import json
import resource
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

import fastavro

from bench import schemas
from bench.options import Options
from bench.processes import megabytes, running_seconds
from bench.registries import call
from bench.report import InvalidRound, Report, Target, number, progress
from bench.shapes import RECORDS, SCHEMAS, Edition, Shape
from tools.registry import Client, Server, environment, program

# Ten times the input, with room for sorting and for outgrowing the processor's caches.
GROWTH = Target("ratio", "at most", 20)
# A job that is quicker than this at the largest size is not judged.
_NOTICED_MS = 50
_ENDINGS = {"AVRO": "avsc", "JSON": "json", "PROTOBUF": "proto"}
_PEAK = "Server's peak, MB"

Figures = dict[str, float]  # By job.


class _Trial:
    """One shape at one size, on a registry of its own. No job sends a text that it has seen."""

    def __init__(self, shape: Shape, size: int, folder: Path) -> None:
        self._shape = shape
        self._size = size
        self._folder = folder
        self._server = Server(folder / "data")
        self._texts = {edition: shape.text(size, edition) for edition in Edition}
        # `plan` names a Protobuf subject after the whole of its file's name.
        self._subject = "s.proto" if shape.kind == "PROTOBUF" else "s"
        self._figures: Figures = {}
        (folder / "plan").mkdir(parents=True)

    def schema_jobs(self) -> Figures:
        with self._server, self._server.client() as client:
            self._requests(client)
            self._commands()
            self._validate()
            return self._figures | {_PEAK: megabytes(self._server.pid, "VmHWM")}

    def record_jobs(self) -> Figures:
        self._validate()
        if self._shape.kind == "AVRO":
            container = self._folder / "record.avro"
            with container.open("wb") as file:
                schema = json.loads(self._texts[Edition.FIRST])
                fastavro.writer(file, schema, [self._shape.record(self._size)])
            self._command("cat", [container], 'a."}')
        return self._figures

    def _requests(self, client: Client) -> None:
        def request(job: str, path: str, text: str | None, status: int, words: str) -> None:
            body = text and schemas.body(text, self._shape.kind)
            before = self._spent_ms()
            reply = client.request("POST" if text else "GET", path, body)
            self._figures[job] = self._spent_ms() - before
            if reply.status != status or words not in reply.text:
                raise InvalidRound(f"{job} gave {reply.status} {reply.text[:300]}")

        first, subject = self._unseen(Edition.FIRST), f"/subjects/{self._subject}"
        checks = f"/compatibility{subject}/versions/1"
        call(client, "GET", "/subjects")
        request("Register", f"{subject}/versions", first, 200, '"id":1')
        normal = self._unseen(Edition.FIRST)
        request("Normalise", "/subjects/n/versions?normalize=true", normal, 200, '"id":2')
        request("Look up", subject, f" {first}", 200, '"id":1')
        request("Pass", checks, self._unseen(Edition.WIDER), 200, '"is_compatible":true')
        request("Refuse", f"{subject}/versions", self._unseen(Edition.BROKEN), 409, "Fix: ")
        request("Field tree", f"/tenet/v1{subject}/versions/1/fields", None, 200, '"tree"')

    def _commands(self) -> None:
        first = self._file("first", Edition.FIRST)
        self._command("diff", [first, self._file("broken", Edition.BROKEN)], "Fix", status=1)
        wider = self._file("wider", Edition.WIDER)
        self._command("check", [wider, "--subject", self._subject], "ompatible")
        self._command("plan", [self._file("plan/s", Edition.WIDER).parent], "1 to update")
        if self._shape.kind == "AVRO":
            self._command("codegen", [first, "--output-dir", self._folder], "")
            self._command("fingerprint", [first], "sha256")

    def _validate(self) -> None:
        data = self._folder / "record.jsonl"
        data.write_text(json.dumps(self._shape.record(self._size)))
        flags = ["--schema", self._file("first", Edition.FIRST), "--format"]
        self._command("validate", [data, *flags, self._shape.kind.lower()], "Valid records: 1")

    def _command(self, name: str, arguments: Sequence[object], words: str, status: int = 0) -> None:
        command = [str(part) for part in (program(), name, *arguments)]
        variables = environment({"TENET_URL": self._server.url, "XDG_CONFIG_HOME": "/dev/null"})
        before = self._spent_ms()
        result = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)
        self._figures[f"`{name}`"] = self._spent_ms() - before
        if result.returncode != status or words not in result.stdout:
            raise InvalidRound(f"{name}: {result.stdout[-300:]}{result.stderr[-300:]}")

    def _unseen(self, edition: Edition) -> str:
        return schemas.made_unique(self._shape.kind, self._texts[edition])

    def _file(self, name: str, edition: Edition) -> Path:
        path = self._folder / f"{name}.{_ENDINGS[self._shape.kind]}"
        path.write_text(self._unseen(edition), encoding="utf-8")
        return path

    def _spent_ms(self) -> float:
        """CPU time so far, of the server and of the commands that have ended."""
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        server = running_seconds(self._server.pid) if self._server.running else 0
        return (commands.ru_utime + commands.ru_stime + server) * 1e3


def run(options: Options, report: Report) -> None:
    grown: dict[str, dict[str, tuple[float, float]]] = {}
    for title, shapes, jobs in [
        ("Schema", SCHEMAS, _Trial.schema_jobs),
        ("Record", RECORDS, _Trial.record_jobs),
    ]:
        rows = {}
        for shape in shapes:
            name = f"{shape.kind}, {shape.largest:,} {shape.name}"
            progress(f"growth: {name}")
            with report.attempt(name):
                small, large, largest = _at_three_sizes(shape, jobs, options.folder / name)
                rows[name] = {job: _cell(small[job], large[job], largest[job]) for job in small}
                for job in largest.keys() - {_PEAK}:
                    grown.setdefault(job, {})[name] = large[job], largest[job]
        head = list(dict.fromkeys(job for row in rows.values() for job in row))
        cells = [[name, *(row.get(job, "") for job in head)] for name, row in rows.items()]
        report.table([title, *head], cells)
    for job, times in sorted(grown.items()):
        _report_worst(job, times, report)
    report.note(
        "A cell is milliseconds of CPU at a hundredth, a tenth and all of the size, and the last "
        "over the second. Each is measured once, whatever --rounds says."
    )


def _at_three_sizes(shape: Shape, jobs: Callable[[_Trial], Figures], folder: Path) -> list[Figures]:
    sizes = [max(shape.largest // part, 1) for part in (100, 10, 1)]
    return [jobs(_Trial(shape, size, folder / str(size))) for size in sizes]


def _cell(small: float, large: float, largest: float) -> str:
    return f"{number(small)} / {number(large)} / {number(largest)} ({largest / large:.0f}x)"


def _report_worst(job: str, times: dict[str, tuple[float, float]], report: Report) -> None:
    noticed = [name for name in times if times[name][1] >= _NOTICED_MS] or list(times)
    name = max(noticed, key=lambda name: times[name][1] / times[name][0])
    large, largest = times[name]
    values = {"largest": [largest], "a tenth": [large]}
    target = GROWTH if largest >= _NOTICED_MS else None
    report.compare(f"{job} grows most on {name}", "ms", values, "a tenth", target, "largest")
