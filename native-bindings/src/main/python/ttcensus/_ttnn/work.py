"""What the card is asked to run. Each program that ttnn launches or captures takes the next id."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, Sequence

from .._naming import Role


class Program(NamedTuple):
    family: str
    function: str
    tiles: int | None
    spec: str = ""


UNATTRIBUTED = Program("unattributed", "", None)


@dataclass(eq=False)
class Work:
    """Programs with consecutive ids that run on every chip of a mesh: one call's, or a trace's."""

    programs: Sequence[Program]
    chips: Sequence[int]
    is_trace: bool = False


NO_WORK = Work((), ())


class Ending(NamedTuple):
    """How a marked step ended. `at` is on the monotonic clock, and `seconds` is -1 where it was not timed."""

    tokens: int
    seconds: float
    context: float
    at: float


@dataclass(eq=False)
class Group:
    """Launches that are timed or left untimed together, as a step's are. Its role can change until it is closed."""

    role: Role
    is_sampled: bool
    is_closed: bool = False
    is_unmarked_step: bool = False
    is_unfinished: bool = False
    """Whether it is a marked step whose result has not been read."""
    ending: Ending | None = None
    wall_seconds: float | None = None
    non_decode_traces: frozenset[Work] = frozenset()
    """Traces that ran during an unmarked step but are not part of decode."""

    def was_over_by(self, moment: float) -> bool:
        """A step gets one record, so it is counted only once all its launches have been taken."""
        return self.is_closed and not self.is_unfinished and (self.ending is None or self.ending.at <= moment)

    def role_of(self, work: Work) -> Role:
        return Role.OTHER if work in self.non_decode_traces else self.role
