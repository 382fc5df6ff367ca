"""The card behind the stand-in. It computes nothing, takes the times that it is told, and reports them as ttnn does."""

from __future__ import annotations

import os
import threading
import time
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, Callable, NamedTuple, Sequence

TICKS_PER_NANO = 1.25
TICKS_PER_MICRO = 1250

# Which ttnn to be: "batch", "single" (older), "mesh" (a callback for each), "inactive", "silent" or "ancient".
VARIANT = os.environ.get("STAND_IN", "batch")
PROFILER_CAPACITY = int(os.environ.get("TT_METAL_PROFILER_PROGRAM_SUPPORT_COUNT", "1000"))


class Program(NamedTuple):
    """One that runs `aside` is on another sub-device, and one that is not `reported` is on another queue."""

    id: int
    chips: Sequence[int]
    micros: int
    aside: bool = False
    reported: bool = True


class Card:
    """Each program is followed by a gap of 1 µs, and takes 1 µs more for each chip number."""

    def __init__(self) -> None:
        self.next_id = 1
        self.traces: dict[int, list[Program]] = {}
        self.callbacks: dict[int, tuple[Callable[[Any], None], Sequence[int] | None]] = {}
        self.undelivered: list[SimpleNamespace] = []
        self.profiled: dict[int, list[SimpleNamespace]] = defaultdict(list)
        self.graph: list[dict[str, Any]] | None = None
        self.busy_until = 0.0
        self._capture: list[Program] | None = None
        self._clocks: dict[int, int] = defaultdict(int)
        self._free_at: dict[int, float] = defaultdict(float)
        self._runs = 0
        self._lock = threading.RLock()

    def launch(self, chips: Sequence[int], micros: int, code: str = "", **how: bool) -> None:
        program = Program(self.next_id, chips, micros, **how)
        self.next_id += 1
        if self.graph is not None:
            self.graph += [{"node_type": "function_start", "params": {"name": name}} for name in ("ttnn::prim", code)]
        if self._capture is None:
            self.run([program])
        else:
            self._capture.append(program)

    def run(self, programs: Sequence[Program]) -> None:
        """A program on another sub-device ends, and so is reported, after those that follow it."""
        with self._lock:
            self._runs += 1
            records = [(each.aside, self._record(each, chip)) for each in programs for chip in each.chips]
            self.undelivered += [record for _, record in sorted(records, key=lambda each: each[0]) if record]
            for chip in programs[0].chips if programs else ():
                seconds = sum(each.micros + 1 for each in programs if not each.aside) / 1e6
                self._free_at[chip] = max(self._free_at[chip], time.monotonic()) + seconds
            self.busy_until = max(self._free_at.values(), default=0)

    def _record(self, program: Program, chip: int) -> SimpleNamespace | None:
        start = self._clocks[chip] + chip * 10**12
        ticks = (program.micros + chip) * TICKS_PER_MICRO
        self._clocks[chip] += 0 if program.aside else ticks + TICKS_PER_MICRO
        if len(self.profiled[chip]) < PROFILER_CAPACITY:
            uid = SimpleNamespace(runtime_id=program.id << 10 | chip, trace_id=0, trace_id_counter=self._runs)
            results = {"DEVICE KERNEL DURATION [ns]": SimpleNamespace(duration=1000 * (program.micros + chip))}
            self.profiled[chip].append(SimpleNamespace(program_execution_uid=uid, program_analyses_results=results))
        record = SimpleNamespace(
            chip_id=chip, start_timestamp=start, end_timestamp=start + ticks, frequency=TICKS_PER_NANO
        )
        setattr(record, "program_id" if VARIANT == "single" else "runtime_id", program.id & 0xFFFF)
        return record if program.id & 0xFFFF and program.reported else None

    def begin_capture(self) -> int:
        number = max(self.traces, default=-1) + 1
        self._capture = self.traces[number] = []
        return number

    def end_capture(self) -> None:
        self._capture = None

    def wait(self, until: float | None = None, *, flush: bool = False) -> None:
        """Without a flush, the last record waits for the next launch."""
        time.sleep(max(0, (until or self.busy_until) - time.monotonic()))
        self.deliver(kept=0 if flush else 1)

    def deliver(self, dropped: int = 0, kept: int = 0) -> None:
        """From another thread, without the first `dropped` records."""
        with self._lock:
            end = max(0, len(self.undelivered) - kept)
            records, self.undelivered = self.undelivered[dropped:end], self.undelivered[end:]
            for callback, chips in list(self.callbacks.values()) if VARIANT != "silent" else ():
                seen = [record for record in records if chips is None or record.chip_id in chips]
                for message in seen if VARIANT == "single" else [SimpleNamespace(records=seen, dropped=dropped)]:
                    thread = threading.Thread(target=callback, args=(message,))
                    thread.start()
                    thread.join()


CARD = Card()
