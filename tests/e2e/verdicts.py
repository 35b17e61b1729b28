"""Asks the registry about changes, and holds its answers against another implementation."""

import os
from collections import Counter
from dataclasses import dataclass, field

from e2e.api import accepted, escape, request_body


def seeds(count):
    """TENET_SEEDS=FIRST:END runs other seeds."""
    return range(*map(int, os.environ.get("TENET_SEEDS", f"0:{count}").split(":")))


@dataclass
class Side:
    """A schema's text, its references, and the text of each schema that they lead to."""

    text: str
    references: list = field(default_factory=list)
    imports: dict = field(default_factory=dict)

    def with_text(self, text):
        return Side(text, self.references, self.imports)


def ask(api, subject, kind, new, level):
    path = f"/tenet/v1/subjects/{escape(subject)}/check?level={level}"
    body = request_body(new.text, schemaType=kind, references=new.references)
    report = accepted(api.post(path, body))
    assert report["valid"], report
    return report


def report_on(api, subject, kind, old, new, level):
    api.register(subject, old.text, schemaType=kind, references=old.references)
    return ask(api, subject, kind, new, level)


class Audit:
    """`oracle` is a module with `KIND`, `load`, `breaks` and `faults_in_random_records`."""

    def __init__(self, api, oracle):
        self.api = api
        self.oracle = oracle
        self.counts = Counter()
        self.unexplained = Counter()

    def run(self, subject, old, new, level, random):
        """Every example must break its reader, and whatever passes must read random records."""
        report = report_on(self.api, subject, self.oracle.KIND, old, new, level)
        older, newer = self.oracle.load(old), self.oracle.load(new)
        pairs = {"backward": (older, newer), "forward": (newer, older)}
        for problem in report["problems"]:
            self._count(problem, *pairs[problem["direction"]])
        for direction in pairs if level == "FULL" else [level.lower()]:
            if not any(problem["direction"] == direction for problem in report["problems"]):
                self.counts["accepted"] += 1
                self._require_readable(*pairs[direction], random)
        if not report["compatible"]:
            self.counts["refusals"] += 1
            self.counts["refusals with an example"] += any(
                "example" in p for p in report["problems"]
            )
        if "corrected" in report:
            self.counts["corrected"] += 1
            self._require_sound(subject, older, new.with_text(report["corrected"]), level, random)
        return report

    def _count(self, problem, writer, reader):
        self.counts["problems"] += 1
        assert problem["fix"].endswith("."), problem
        if "example" not in problem:
            self.unexplained[problem["kind"], problem["noExample"]] += 1
            return
        assert problem["outcome"], problem
        assert self.oracle.breaks(writer, reader, problem), f"a false example: {problem}"
        self.counts["examples"] += 1

    def _require_readable(self, writer, reader, random):
        faults = self.oracle.faults_in_random_records(writer, reader, random)
        assert not faults - self.oracle.ALLOWED, f"called compatible, but: {faults}"
        self.counts.update(f"allowed: {fault}" for fault in faults)

    def _require_sound(self, subject, older, corrected, level, random):
        again = ask(self.api, subject, self.oracle.KIND, corrected, level)
        assert again["compatible"], corrected.text
        newer = self.oracle.load(corrected)
        if level != "FORWARD":
            self._require_readable(older, newer, random)
        if level != "BACKWARD":
            self._require_readable(newer, older, random)

    def __str__(self):
        lacking = {" ".join(key): count for key, count in sorted(self.unexplained.items())}
        return f"{dict(sorted(self.counts.items()))}; with no example: {lacking}"
