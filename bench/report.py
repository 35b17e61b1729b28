"""Interleaved rounds, and the table that sets their figures beside the targets."""

import http.client
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from typing import Literal, TypeVar

from tools.registry import StartError

Sample = TypeVar("Sample")
TENET = "Tenet"


class InvalidRound(Exception):
    """A reply was not 2xx, or the work that a figure would claim was not done."""


FAILURES = (
    InvalidRound,
    StartError,
    OSError,
    http.client.HTTPException,
    subprocess.TimeoutExpired,
)


@dataclass(frozen=True)
class Target:
    """A bound on the median of Tenet's own values, or of its ratios to the baseline."""

    of: Literal["value", "ratio"]
    direction: Literal["at least", "at most"]
    bound: float

    def judge(self, values: Sequence[float], ratios: Sequence[float], unit: str) -> list[str]:
        seen = median(values if self.of == "value" else ratios)
        met = seen >= self.bound if self.direction == "at least" else seen <= self.bound
        suffix = f" {unit}" if self.of == "value" else "x"
        return [f"{self.direction} {self.bound:,g}{suffix}", "met" if met else "**missed**"]


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _spread(values: Sequence[float], suffix: str) -> str:
    middle = f"{number(median(values))}{suffix}"
    if len(values) == 1:
        return middle
    return f"{middle} ({number(min(values))} to {number(max(values))})"


class Report:
    def __init__(self, title: str) -> None:
        self.title = title
        self.errors: list[str] = []
        self._rows: list[list[str]] = []
        self._tables: list[list[list[str]]] = []
        self._notes: list[str] = []

    def note(self, text: str) -> None:
        self._notes.append(text)

    def table(self, head: list[str], rows: list[list[str]]) -> None:
        """Adds a table with columns of its own."""
        self._tables.append([head, *rows])

    def error(self, what: str, failure: BaseException) -> None:
        self.errors.append(f"**Error**, {what}: {' '.join(str(failure).split())}")
        progress(self.errors[-1])

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Records a failure of the block and carries on, so that other figures survive it."""
        try:
            yield
        except FAILURES as failure:
            self.error(what, failure)

    def interleave(
        self, what: str, rounds: int, contenders: Mapping[str, Callable[[], Sample]]
    ) -> dict[str, list[Sample]]:
        """Runs everyone once a round, a different one first. One invalid round drops them."""
        samples: dict[str, list[Sample]] = {name: [] for name in contenders}
        for index in range(rounds):
            progress(f"{self.title}: {what}, round {index + 1} of {rounds}")
            names = list(samples)
            first = index % max(len(names), 1)
            for name in names[first:] + names[:first]:
                try:
                    samples[name].append(contenders[name]())
                except FAILURES as failure:
                    self.error(f"{what}, {name}, round {index + 1}", failure)
                    del samples[name]
        return samples

    def verify(
        self, what: str, samples: dict[str, list[Sample]], proofs: Mapping[str, Callable[[], None]]
    ) -> None:
        """Drops from `samples` each contender whose proof of having done the work fails."""
        for name in samples.keys() & proofs.keys():
            unproven = samples.pop(name)
            with self.attempt(f"{what}, {name}"):
                proofs[name]()
                samples[name] = unproven

    def compare(
        self,
        figure: str,
        unit: str,
        values: Mapping[str, Sequence[float]],
        baseline: str,
        target: Target | None = None,
        ours: str = TENET,
    ) -> None:
        """Adds a row with the round-by-round ratio of two contenders, unless one was dropped."""
        if ours not in values or baseline not in values:
            return
        if min(values[baseline]) <= 0:
            self.note(f"{figure}: {baseline} was too small to measure; lengthen the rounds.")
            return
        ratios = [a / b for a, b in zip(values[ours], values[baseline], strict=True)]
        self._rows.append(
            [
                figure,
                _spread(values[ours], f" {unit}"),
                f"{baseline}: {_spread(values[baseline], f' {unit}')}",
                _spread(ratios, "x"),
                *(target.judge(values[ours], ratios, unit) if target else ["", ""]),
            ]
        )

    def compare_with_peers(
        self,
        figure: str,
        rates: Mapping[str, Sequence[float]],
        peers: Sequence[str],
        target: Target | None,
    ) -> None:
        """Adds a row of rates for each peer. The target applies to the fastest."""
        ranked = sorted((name for name in peers if name in rates), key=lambda n: -median(rates[n]))
        for name in ranked:
            if name == ranked[0]:
                self.compare(f"{figure}, fastest peer", "/s", rates, name, target)
            else:
                self.compare(figure, "/s", rates, name)

    def markdown(self) -> str:
        lines = ["", f"## {self.title}"]
        figures = [["Figure", TENET, "Baseline", "Ratio", "Target", "Result"], *self._rows]
        for head, *rows in [figures, *self._tables]:
            if not rows:
                continue
            table = [head, ["---"] * len(head), *rows]
            lines += ["", *(f"| {' | '.join(row)} |" for row in table)]
        if remarks := self.errors + self._notes:
            lines += ["", *(f"- {remark}" for remark in remarks)]
        return "\n".join(lines)


def column(
    samples: Mapping[str, Sequence[Sample]], pick: Callable[[Sample], float]
) -> dict[str, list[float]]:
    """One figure from every round of every contender."""
    return {name: [pick(sample) for sample in rounds] for name, rounds in samples.items()}
