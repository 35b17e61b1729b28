"""Lookup and re-registration of known schemas: what a fleet of producers does as it starts."""

from functools import partial

from bench.options import Options
from bench.race import Workload, filled_contenders, race, report_race
from bench.registries import Known, Registry, call, count_versions
from bench.report import InvalidRound, Report, Target
from bench.wrk import Request
from tools.registry import Client

HALF = Target("ratio", "at least", 0.5)
WORKLOADS = [
    Workload("Lookup", lambda k: Request("POST", f"/subjects/{k.subject}", k.body), HALF),
    Workload(
        "Re-registration",
        lambda k: Request("POST", f"/subjects/{k.subject}/versions", k.body),
        HALF,
    ),
]
VERIFIED_SCHEMAS = 100


def run(options: Options, report: Report) -> None:
    with filled_contenders(options, report) as held:
        for workload in WORKLOADS:
            rounds = race(workload, held, options, report)
            proofs = {
                registry.name: partial(_verify, workload, registry, known[:VERIFIED_SCHEMAS])
                for registry, known in held.items()
            }
            report.verify(workload.name, rounds, proofs)
            report_race(workload, rounds, options, report)


def _verify(workload: Workload, registry: Registry, sample: list[Known]) -> None:
    """Every round starts with these schemas, so any round that wrote has left its mark here."""
    with Client(registry.url) as client:
        for known in sample:
            request = workload.request(known)
            if call(client, request.method, request.path, request.body).get("id") != known.id:
                raise InvalidRound(f"{known.subject} was not found under its ID")
    if count_versions(registry.url, [known.subject for known in sample]) != len(sample):
        raise InvalidRound("a known schema became a new version")
