"""GET by ID, by GUID and of `latest`, and the memory that serving them takes."""

from collections.abc import Mapping
from functools import partial

from bench.options import Options
from bench.processes import proportional_megabytes
from bench.race import Workload, filled_contenders, race, report_race
from bench.registries import Known, Registry
from bench.report import Report, Target
from bench.wrk import Request
from tools.registry import Client

_read = partial(
    Workload,
    against_nginx=Target("ratio", "at least", 0.9),
    against_peers=Target("ratio", "at least", 5),
    p99=Target("value", "at most", 1),
)
BY_ID = _read("GET by ID", Known.by_id)
BY_GUID = _read("GET by GUID", lambda known: Request("GET", f"/schemas/guids/{known.guid}"))
LATEST = _read(
    "GET latest", lambda known: Request("GET", f"/subjects/{known.subject}/versions/latest")
)
MEMORY = Target("ratio", "at most", 0.1)


def run(options: Options, report: Report) -> None:
    with filled_contenders(options, report) as held:
        with_guids = _serving_guids(held, report)
        for workload, runners in [(BY_ID, held), (BY_GUID, with_guids), (LATEST, held)]:
            report_race(workload, race(workload, runners, options, report), options, report)
        memory = {r.name: [proportional_megabytes(r.pids)] for r in held if r.pids}
        for peer in options.peers:
            report.compare("Memory after the reads (PSS, once)", "MB", memory, peer.name, MEMORY)


def _serving_guids(
    held: Mapping[Registry, list[Known]], report: Report
) -> dict[Registry, list[Known]]:
    serving = dict(held)
    for peer, known in list(held.items())[1:]:
        with Client(peer.url) as client:
            if (
                not known[0].guid
                or client.request("GET", BY_GUID.request(known[0]).path).status != 200
            ):
                report.note(f"{peer.name} does not serve schemas by GUID.")
                del serving[peer]
    return serving
