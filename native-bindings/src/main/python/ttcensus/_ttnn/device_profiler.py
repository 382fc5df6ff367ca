"""ttnn's device profiler, where the user has switched it on.

Reading it blocks, and its buffer holds only the first programs after each read. So it is read seldom, between steps,
and the steps that follow a read are the ones that are timed.
"""

from __future__ import annotations

import os
import time
from typing import Any, Callable, Sequence

from .._process import Feature
from .realtime import Record
from .source import Delivery, Facts, Source

_DURATION = "DEVICE KERNEL DURATION [ns]"
_CAPACITY = "TT_METAL_PROFILER_PROGRAM_SUPPORT_COUNT"
_DEFAULT_CAPACITY = 1000
_MIN_PAUSE_SECONDS = 1
_TIME_FRACTION = 0.01
# The low bits of a runtime id hold the chip's number, and the rest the program's id.
_CHIP_BITS = 10


class DeviceProfiler(Source):
    clock = "kernel"

    def __init__(self, ttnn: Any, deliver: Callable[[Delivery], None], feature: Feature) -> None:
        """`deliver` is given the records of everything launched before that moment."""
        given = os.environ.get(_CAPACITY, "")
        self._capacity = int(given) if given.isdigit() else _DEFAULT_CAPACITY
        reason = f"It slows the ops, and holds {self._capacity:,} of them for each read."
        remedy = f"If a step has more, raise {_CAPACITY}. An active real-time profiler does neither."
        super().__init__(Facts("device_profiler", reason, remedy))
        self.wants_timing = True
        self.is_reading = False
        self._ttnn = ttnn
        self._deliver = deliver
        self._feature = feature
        self._meshes: dict[tuple[int, ...], Any] = {}
        self._read_at = 0.0
        self._program_reads = False

    def add_mesh(self, device: Any, chips: Sequence[int]) -> None:
        self._meshes[tuple(chips)] = device

    def between_steps(self) -> None:
        start = time.monotonic()
        if start >= self._read_at:
            self.closing()
            now = time.monotonic()
            self._read_at = now + max(_MIN_PAUSE_SECONDS, (now - start) / _TIME_FRACTION)

    def closing(self) -> None:
        if not self._program_reads:
            self._feature.run(self._read)

    def forget(self, closed: frozenset[int] | None) -> None:
        """Forgets the meshes that have any of these chips, or all meshes for None."""
        self._meshes = {chips: mesh for chips, mesh in self._meshes.items() if closed and closed.isdisjoint(chips)}

    def program_has_read(self) -> None:
        """The program reads the profiler itself. The adapter stops reading, which would take records away from it."""
        self._program_reads = True
        self._feature.run(lambda: self._deliver(Delivery(_records(self._latest()), is_after_gap=True)))

    def account(self, cpu_seconds: float, awaited_records: int) -> None:
        chips = len({chip for mesh in list(self._meshes) for chip in mesh})
        self.wants_timing = awaited_records < self._capacity * max(1, chips)

    def _read(self) -> None:
        latest: dict[tuple[int, ...], Any] = {}
        self.is_reading = True
        try:
            for chips, device in self._meshes.items():
                if not any(set(chips) < set(other) for other in self._meshes):
                    self._ttnn.ReadDeviceProfiler(device)
                    latest.update(self._latest())
        finally:
            self.is_reading = False
        self._deliver(Delivery(_records(latest), is_after_gap=True))
        self.wants_timing = True

    def _latest(self) -> dict[tuple[int, ...], Any]:
        """Programs by (trace run, id, chip). Sorting these keys puts each program's runs in order."""
        found: dict[tuple[int, ...], Any] = {}
        for chip, programs in (self._ttnn.get_latest_programs_perf_data() or {}).items():
            for program in programs:
                uid = program.program_execution_uid
                found[uid.trace_id_counter or 0, uid.runtime_id >> _CHIP_BITS, chip] = program
        return found


def _records(programs: dict[tuple[int, ...], Any]) -> list[Record]:
    results = ((key, programs[key].program_analyses_results.get(_DURATION)) for key in sorted(programs))
    return [Record(key[1], key[2], 0, result.duration, 1.0) for key, result in results if result is not None]
