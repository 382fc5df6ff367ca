"""A source of ops' times, and the choice of the best that a ttnn has."""

from __future__ import annotations

import os
from typing import Any, Iterable, NamedTuple, Sequence

DEVICE_PROFILER_VARIABLES = (
    "TT_METAL_DEVICE_PROFILER",
    "TT_METAL_PROFILER_MID_RUN_DUMP",
    "TT_METAL_PROFILER_CPP_POST_PROCESS",
)
WHERE_INACTIVE = "with Ethernet dispatch (N300, T3K), on remote chips, or on Blackhole without an IOMMU"
INACTIVE = f"ttnn's real-time profiler is inactive, as it is {WHERE_INACTIVE}."
ABSENT = "This ttnn has no real-time profiler."
USE_A_PROFILE = 'Take the ops\' times from a profile with "ttcensus report --times-from PROFILE"'


class Facts(NamedTuple):
    """The fields are named as ttc_set_fact's facts."""

    times: str
    times_reason: str = ""
    times_remedy: str = ""


class Delivery(NamedTuple):
    """A batch of records. When it arrived, all ids were below `next_id`. `dropped` records were lost before it."""

    records: Sequence[Any]
    dropped: int = 0
    next_id: int = 0
    is_after_gap: bool = False


class Source:
    """The base class, which is also the source that gives no times."""

    clock = "host"
    # Whether the next step is to be timed.
    wants_timing = False
    # Whether records arrive continuously, with start times. Otherwise they all arrive when the profiler is read.
    is_streamed = False

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def add_mesh(self, device: Any, chips: Sequence[int]) -> None:
        """Called before the mesh's first op."""

    def between_steps(self) -> None:
        """Called on the program's thread, before a step begins."""

    def take(self) -> Iterable[Delivery]:
        return ()

    def account(self, cpu_seconds: float, awaited_records: int) -> None:
        """Receives the CPU time of the adapter's thread since the last call, and how many records it waits for."""

    def close(self) -> None:
        """No more records are wanted."""


def has_realtime(ttnn: Any) -> bool:
    return hasattr(ttnn.device, "RegisterProgramRealtimeProfilerCallback")


def can_read_device_profiler(ttnn: Any) -> bool:
    return hasattr(ttnn, "ReadDeviceProfiler") and hasattr(ttnn, "get_latest_programs_perf_data")


def has_device_profiler(ttnn: Any) -> bool:
    """ttcensus never sets these variables, because the first one stops a build that lacks the profiler."""
    return can_read_device_profiler(ttnn) and all(os.environ.get(name) == "1" for name in DEVICE_PROFILER_VARIABLES)


def without_times(ttnn: Any, reason: str) -> Facts:
    if not can_read_device_profiler(ttnn):
        return Facts("none", reason, USE_A_PROFILE + ", or use a tt-metal of May 2026 or later.")
    variables = ", ".join(DEVICE_PROFILER_VARIABLES)
    return Facts(
        "none", reason, f"{USE_A_PROFILE}. Or, only on a build with Tracy, set {variables} to 1, which slows the ops."
    )
