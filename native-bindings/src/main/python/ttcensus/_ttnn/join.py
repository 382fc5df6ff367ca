"""Finds the op behind each record.

An id alone does not tell: it has 16 bits, and a trace repeats its own for as long as it lives. Records come late, out
of order across sub-devices, and not at all for some queues. So each goes to the oldest run that still lacks it and has
started nothing later before it. Once any record has been missed, ids that two recent launches share are refused.
"""

from __future__ import annotations

import math
import time
from collections import deque
from typing import Any, Iterable, Iterator

from .work import Work

ID_MASK = 0xFFFF
_RECENT_SECONDS = 30


class Lane:
    """One chip's part of a run. Starts and ends are in seconds on the chip's own clock."""

    __slots__ = ("furthest", "furthest_start", "seconds", "starts")

    def __init__(self, size: int) -> None:
        self.seconds: list[float | None] = [None] * size
        self.starts = [0.0] * size
        self.furthest = -1
        self.furthest_start = 0.0

    def span(self) -> float | None:
        """From the first start to the last end, if every program has a time."""
        ends = [start + seconds for start, seconds in zip(self.starts, self.seconds) if seconds is not None]
        return max(ends) - min(self.starts) if len(ends) == len(self.starts) > 0 else None


class Run:
    """One launch whose times are wanted."""

    __slots__ = ("first_id", "lanes", "missing", "records", "work")

    def __init__(self, first_id: int, work: Work, *, skips_id_zero: bool) -> None:
        size = len(work.programs)
        self.first_id = first_id
        self.work = work
        self.lanes = {chip: Lane(size) for chip in work.chips}
        # The real-time profiler sends no record where the id's low bits are 0.
        unreported = len(range(-first_id & ID_MASK, size, ID_MASK + 1)) if skips_id_zero else 0
        self.records = self.missing = (size - unreported) * len(work.chips)

    def short_ids(self) -> Iterator[int]:
        return (each & ID_MASK for each in range(self.first_id, self.first_id + len(self.work.programs)))


class Joiner:
    def __init__(self) -> None:
        self.is_certain = True
        self.awaited_records = 0
        self.strays = 0
        self._waiting: dict[int, list[Run]] = {}
        self._origins: dict[int, int] = {}
        self._traces_run: dict[tuple[int, int], float] = {}
        self._ids_used: deque[tuple[float, int]] = deque()

    def saw_trace(self, first_id: int, work: Work, now: float) -> None:
        """Every run of a trace, timed or not."""
        self._traces_run[first_id, first_id + len(work.programs)] = now

    def saw_id(self, next_id: int) -> None:
        now = time.monotonic()
        if not self._ids_used or self._ids_used[-1][1] != next_id:
            self._ids_used.append((now, next_id))
        while len(self._ids_used) > 1 and self._ids_used[1][0] < now - _RECENT_SECONDS:
            self._ids_used.popleft()

    def expect(self, run: Run) -> None:
        self.awaited_records += run.records
        for short_id in run.short_ids():
            self._waiting.setdefault(short_id, []).append(run)

    def join(self, records: Iterable[Any]) -> None:
        waiting, origins = self._waiting, self._origins
        for record in records:
            chip, short_id, ticks = record.chip_id, record.runtime_id & ID_MASK, record.start_timestamp
            ticks_per_second = record.frequency * 1e9 or math.nan
            start = (ticks - origins.setdefault(chip, ticks)) / ticks_per_second
            passed = None
            for run in waiting.get(short_id, ()):
                lane, position = run.lanes.get(chip), (short_id - run.first_id) & ID_MASK
                if lane is not None and lane.seconds[position] is None:
                    if position > lane.furthest or start <= lane.furthest_start:
                        break
                    passed = run
            else:
                if passed is None or self.is_certain or passed.lanes[chip].seconds[0] is not None:
                    self.strays += 1
                    continue
                # Listening began in the middle of the run before it, whose end has taken its place.
                run, position = passed, (short_id - passed.first_id) & ID_MASK
                run.missing += sum(seconds is not None for seconds in run.lanes[chip].seconds)
                lane = run.lanes[chip] = Lane(len(run.work.programs))
            lane.seconds[position] = (record.end_timestamp - ticks) / ticks_per_second
            lane.starts[position] = start
            run.missing -= 1
            if position > lane.furthest:
                lane.furthest, lane.furthest_start = position, start

    def release(self, run: Run) -> None:
        """Stops waiting for the run's records, and takes back the times that could be another op's."""
        self.awaited_records -= run.records
        self.is_certain = self.is_certain and run.missing <= 0
        for short_id in run.short_ids():
            runs = self._waiting[short_id]
            runs.remove(run)
            if not runs:
                del self._waiting[short_id]
        for position in () if self.is_certain else self._shared_positions(run):
            for lane in run.lanes.values():
                lane.seconds[position] = None

    def _shared_positions(self, run: Run) -> Iterator[int]:
        oldest, first, size = time.monotonic() - _RECENT_SECONDS, run.first_id, len(run.work.programs)
        self._traces_run = {ids: at for ids, at in self._traces_run.items() if at > oldest}
        for low, high in (*self._traces_run, (self._ids_used[0][1], self._ids_used[-1][1])):
            for wraps in range((low - first - size) // (ID_MASK + 1), (high - first) // (ID_MASK + 1) + 1):
                shifted = first + wraps * (ID_MASK + 1)
                yield from range(max(0, low - shifted), min(size, high - shifted) if wraps else 0)
