"""The card behind the stand-in. It computes nothing, and reports times that it was told, when it is told to."""

from __future__ import annotations

import os
import threading
from collections import defaultdict
from types import SimpleNamespace
from typing import Any, Callable, Sequence

TICKS_PER_NANO = 1.25
TICKS_PER_MICRO = 1250

# Which ttnn to be: "batch", "single" (older), "mesh" (a callback for each), "inactive", "silent" or "ancient".
VARIANT = os.environ.get("STAND_IN", "batch")


class Card:
    """Each program is followed by a gap of 1 µs, and takes 1 µs more for each chip number."""

    def __init__(self) -> None:
        self.next_id = 1
        self.traces: dict[int, list[tuple[int, Sequence[int], int]]] = {}
        self.callbacks: dict[int, tuple[Callable[[Any], None], Sequence[int] | None]] = {}
        self.undelivered: list[SimpleNamespace] = []
        self._capture: list[tuple[int, Sequence[int], int]] | None = None
        self._clocks: dict[int, int] = defaultdict(int)

    def launch(self, chips: Sequence[int], micros: int) -> None:
        program = (self.next_id & 0xFFFF, chips, micros)
        self.next_id += 1
        if self._capture is None:
            self.run(*program)
        else:
            self._capture.append(program)

    def run(self, short_id: int, chips: Sequence[int], micros: int) -> None:
        for chip in chips if short_id != 0 else ():
            start = self._clocks[chip] + chip * 10**12
            ticks = (micros + chip) * TICKS_PER_MICRO
            self._clocks[chip] += ticks + TICKS_PER_MICRO
            record = SimpleNamespace(
                chip_id=chip, start_timestamp=start, end_timestamp=start + ticks, frequency=TICKS_PER_NANO
            )
            setattr(record, "program_id" if VARIANT == "single" else "runtime_id", short_id)
            self.undelivered.append(record)

    def begin_capture(self) -> int:
        number = max(self.traces, default=-1) + 1
        self._capture = self.traces[number] = []
        return number

    def end_capture(self) -> None:
        self._capture = None

    def deliver(self, dropped: int = 0) -> None:
        """From another thread, without the first `dropped` records."""
        records, self.undelivered = self.undelivered[dropped:], []
        for callback, chips in list(self.callbacks.values()) if VARIANT != "silent" else ():
            seen = [record for record in records if chips is None or record.chip_id in chips]
            for message in seen if VARIANT == "single" else [SimpleNamespace(records=seen, dropped=dropped)]:
                thread = threading.Thread(target=callback, args=(message,))
                thread.start()
                thread.join()


CARD = Card()
