"""What a benchmark finds, and the rules by which all of them measure."""

from __future__ import annotations

import statistics
from dataclasses import dataclass, field
from typing import Callable, Sequence, TypeVar

T = TypeVar("T")


class BenchError(Exception):
    """No figure can be trusted: a program failed, or gave a wrong answer."""


def expect(what: str, found: object, right: object) -> None:
    if found != right:
        raise BenchError(f"{what}: {found}, and not {right}")


@dataclass(frozen=True)
class Unit:
    """`size` is the unit in seconds, bytes or the like. A rise of at most `floor` units is never a regression."""

    name: str
    size: float
    floor: float


NANOS = Unit("ns", 1e-9, 5)
MICROS = Unit("µs", 1e-6, 0.5)
MILLIS = Unit("ms", 1e-3, 0.3)
SECONDS = Unit("s", 1, 0.05)
MEGABYTES = Unit("MB", 1e6, 3)
BYTES = Unit("B", 1, 1)
PERCENT = Unit("%", 0.01, 0.05)


@dataclass(frozen=True)
class Figure:
    """One value for each round, lower being better. `most` is the target: a ratio to the peer, or else a value."""

    what: str
    unit: Unit
    ours: Sequence[float]
    peer: str = ""
    theirs: Sequence[float] = field(default_factory=list)
    most: float | None = None
    is_control: bool = False
    """A control measures the machine and not ttcensus, so baselines leave it out."""

    def values(self) -> list[float]:
        return [value / self.unit.size for value in self.ours]

    def ratios(self) -> list[float]:
        """One ratio for each round, so that noise which affects both sides cancels."""
        return [our / their for our, their in zip(self.ours, self.theirs)]

    def holds(self) -> bool:
        return self.most is None or statistics.median(self.ratios() if self.peer else self.values()) <= self.most


def slope(cost: Callable[[int], float], small: int, large: int) -> float:
    """The cost of one more repetition, excluding fixed costs."""
    less = cost(small)
    return (cost(large) - less) / (large - small)


def interleave(rounds: int, measures: Sequence[Callable[[], T]]) -> list[list[T]]:
    """Each measure's results. Every round runs all the measures, and the first one rotates."""
    results: list[list[T]] = [[] for _ in measures]
    for start in range(rounds):
        for step in range(len(measures)):
            turn = (start + step) % len(measures)
            results[turn].append(measures[turn]())
    return results
