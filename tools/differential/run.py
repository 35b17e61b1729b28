"""Plays the sequences, shortens those that show a new difference, and keeps the counts."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from tools.differential.episode import Episode
from tools.differential.exchange import Request
from tools.differential.pair import Outcome, Pair

EPISODE_LENGTH = 100
ANSWER_LENGTH = 700
SHORTENING_SECONDS = 10


@dataclass
class Tally:
    requests: int = 0
    differences: Counter[str] = field(default_factory=Counter)
    deliberate: Counter[str] = field(default_factory=Counter)

    def count(self, outcome: Outcome) -> bool:
        """Returns whether the outcome is an unexplained difference."""
        self.requests += 1
        if outcome.deliberate:
            self.deliberate[outcome.deliberate] += 1
        elif outcome.difference:
            self.differences[outcome.signature] += 1
            return True
        return False

    def __str__(self) -> str:
        lines = [f"{count:6} {signature}" for signature, count in self.differences.most_common()]
        lines += [f"{count:6} on purpose: {rule}" for rule, count in self.deliberate.most_common()]
        totals = f"{self.differences.total()} differences, {self.deliberate.total()} on purpose"
        return "\n".join([*lines, f"{self.requests} requests, {totals}"])


def compare_seeded(
    pair: Pair, tally: Tally, seed: int, steps: int, skipped: Collection[str]
) -> Iterator[str]:
    """Yields one report for each kind of difference."""
    number = 0
    while steps > 0:
        number += 1
        requests = Episode(f"{seed}.{number}", skipped).requests(min(steps, EPISODE_LENGTH))
        outcomes = list(_while_in_step(pair.play(requests)))
        steps -= len(outcomes)
        for index, outcome in enumerate(outcomes):
            if tally.count(outcome) and tally.differences[outcome.signature] == 1:
                shortest = _shorten(pair, requests[: index + 1], outcomes[: index + 1])
                yield _report(f"Seed {seed}, sequence {number}", shortest)


def compare_each(pair: Pair, tally: Tally, requests: Iterable[Request]) -> Iterator[str]:
    """Yields one report for each difference."""
    for outcome in pair.play(requests):
        if tally.count(outcome):
            yield f"{outcome.request}\n  {outcome.difference}\n"


def _while_in_step(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Once a write may have left two different states, later differences say nothing."""
    for outcome in outcomes:
        yield outcome
        took_effect = min(outcome.ours.status, outcome.theirs.status) < 300
        if outcome.difference and outcome.request.writes and took_effect:
            return


def _shorten(pair: Pair, requests: list[Request], outcomes: list[Outcome]) -> list[Outcome]:
    """Drops earlier requests, in ever smaller runs, while the last one still differs alike."""
    *earlier, last = requests
    signature = outcomes[-1].signature

    def shows(candidate: list[Request]) -> bool:
        nonlocal outcomes
        replayed = list(_while_in_step(pair.play([*candidate, last])))
        if len(replayed) <= len(candidate) or replayed[-1].signature != signature:
            return False
        outcomes = replayed
        return True

    kept = [
        request
        for request, outcome in zip(earlier, outcomes, strict=False)
        if request.writes and outcome.ours.status < 300
    ]
    if shows([]):
        return outcomes
    if not shows(kept):
        kept = earlier
    size = len(kept)
    deadline = time.monotonic() + SHORTENING_SECONDS
    while size > 1:
        size = (size + 1) // 2
        for start in reversed(range(0, len(kept), size)):
            if time.monotonic() > deadline:
                return outcomes
            if shows(candidate := kept[:start] + kept[start + size :]):
                kept = candidate
    return outcomes


def _report(title: str, outcomes: list[Outcome]) -> str:
    last = outcomes[-1]
    lines = [
        f"{title}: {last.difference}",
        *(f"  {outcome.request}" for outcome in outcomes),
        f"  Tenet: {str(last.ours)[:ANSWER_LENGTH]}",
        f"  other: {str(last.theirs)[:ANSWER_LENGTH]}",
    ]
    return "\n".join(lines) + "\n"
