"""What the card is asked to run. Each program that ttnn launches or captures takes the next id."""

from __future__ import annotations

import enum
from typing import NamedTuple, Sequence


class Kind(enum.Enum):
    """Each value ends the name of a workload."""

    DECODE = ""
    PREFILL = "-prefill"
    OTHER = "-other"


class Program(NamedTuple):
    family: str
    function: str
    tiles: int | None
    spec: str = ""


UNATTRIBUTED = Program("unattributed", "", None)


class Work:
    """Programs with consecutive ids that run on every chip of a mesh: one call's, or a trace's."""

    __slots__ = ("chips", "is_trace", "programs")

    def __init__(self, programs: Sequence[Program], chips: Sequence[int], *, is_trace: bool = False) -> None:
        self.programs = programs
        self.chips = chips
        self.is_trace = is_trace


NO_WORK = Work((), ())


class Ending(NamedTuple):
    """How a marked step ended. `at` is on the monotonic clock, and `seconds` is -1 where it was not timed."""

    tokens: int
    seconds: float
    context: float
    at: float


class Group:
    """Launches that are timed or left untimed together, as a step's are. Its kind can change until it is closed."""

    __slots__ = (
        "ending",
        "is_closed",
        "is_sampled",
        "is_unended",
        "is_unmarked_step",
        "kind",
        "strangers",
        "wall_seconds",
    )

    def __init__(self, kind: Kind, *, is_sampled: bool, is_closed: bool = False) -> None:
        self.kind = kind
        self.is_sampled = is_sampled
        self.is_closed = is_closed
        self.is_unmarked_step = False
        self.is_unended = False
        """It is a marked step whose result has not been read."""
        self.ending: Ending | None = None
        self.wall_seconds: float | None = None
        self.strangers: frozenset[Work] = frozenset()

    def was_over_by(self, moment: float) -> bool:
        """A step gets one record, so it is counted only once all its launches have been taken."""
        return self.is_closed and not self.is_unended and (self.ending is None or self.ending.at <= moment)

    def kind_of(self, work: Work) -> Kind:
        return Kind.OTHER if work in self.strangers else self.kind
