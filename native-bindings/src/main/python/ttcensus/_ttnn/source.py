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
LEND = 'Lend the ops the times of a profile with "ttcensus report --times-from PROFILE"'


class Facts(NamedTuple):
    """As ttc_set_fact names them."""

    times: str
    times_reason: str = ""
    times_remedy: str = ""


class Delivery(NamedTuple):
    """Records that came together, when no program had an id of `next_id` or more. `dropped` were lost before them."""

    records: Sequence[Any]
    dropped: int = 0
    next_id: int = 0
    is_after_gap: bool = False


class Source:
    """This one gives no times."""

    clock = "host"
    # Whether the next step is to be timed.
    wants = False
    # Whether records come by themselves, with their starts. Otherwise they come all at once, when they are read.
    is_streamed = False

    def __init__(self, facts: Facts) -> None:
        self.facts = facts

    def add_mesh(self, device: Any, chips: Sequence[int]) -> None:
        """Before the mesh's first op."""

    def between_steps(self) -> None:
        """On the program's thread."""

    def closing(self) -> None:
        """On the program's thread, while its devices are still open."""

    def take(self) -> Iterable[Delivery]:
        return ()

    def account(self, cpu_seconds: float, awaited_records: int) -> None:
        """Is told what the adapter's thread has spent since the last call, and how many records it waits for."""

    def close(self) -> None:
        """No more records are wanted."""


def has_realtime(ttnn: Any) -> bool:
    return hasattr(ttnn.device, "RegisterProgramRealtimeProfilerCallback")


def can_read_device_profiler(ttnn: Any) -> bool:
    return hasattr(ttnn, "ReadDeviceProfiler") and hasattr(ttnn, "get_latest_programs_perf_data")


def has_device_profiler(ttnn: Any) -> bool:
    """Only the user sets these, since the first stops a build that lacks the profiler."""
    return can_read_device_profiler(ttnn) and all(os.environ.get(name) == "1" for name in DEVICE_PROFILER_VARIABLES)


def without_times(ttnn: Any, reason: str) -> Facts:
    if not can_read_device_profiler(ttnn):
        return Facts("none", reason, LEND + ", or use a tt-metal of May 2026 or later.")
    variables = ", ".join(DEVICE_PROFILER_VARIABLES)
    return Facts("none", reason, f"{LEND}. Or, only on a build with Tracy, set {variables} to 1, which slows the ops.")
