"""Finds the op behind each record.

An id alone does not tell: it has 16 bits, and a trace repeats its own for as long as it lives. Records come late, out
of order across sub-devices, and not at all for some queues. So each goes to the oldest run that still lacks it and has
started nothing later before it. Once a record has been missed, ids that two recent launches share are refused, until
every chip has reported a call whose id is its own.
"""

from __future__ import annotations

import itertools
import math
from typing import Any, Iterable, Iterator

from .recent import ID_MASK, RecentIds
from .work import Work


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

    __slots__ = ("first_id", "ids", "is_given_up", "lanes", "missing", "number", "records", "work")

    def __init__(self, first_id: int, work: Work, *, skips_id_zero: bool) -> None:
        size = len(work.programs)
        self.first_id = first_id
        self.ids = range(first_id, first_id + size)
        self.work = work
        self.number = 0
        self.is_given_up = False
        self.lanes = {chip: Lane(size) for chip in work.chips}
        # The real-time profiler sends no record where the id's low bits are 0.
        unreported = len(range(-first_id & ID_MASK, size, ID_MASK + 1)) if skips_id_zero else 0
        self.records = self.missing = (size - unreported) * len(work.chips)

    def short_ids(self) -> Iterator[int]:
        return (each & ID_MASK for each in self.ids)


class Joiner:
    def __init__(self) -> None:
        self.awaited_records = 0
        self.strays = 0
        self._runs: dict[int, Run] = {}
        self._waiting: dict[int, list[Run]] = {}
        self._origins: dict[int, int] = {}
        self._recent = RecentIds()
        self._chips: set[int] = set()
        self._launches = 0
        self._is_certain = True
        self._last_missed = 0
        self._passed: dict[int, int] = {}
        """For each chip, the number of the last launch that it is known to have reached."""

    def saw(self, first_id: int, work: Work, unowned: int, now: float, *, is_wanted: bool) -> None:
        """Every launch, timed or not. `unowned` ids before it were taken by programs that no call explains."""
        self._launches += 1
        self._chips.update(work.chips)
        if not is_wanted:
            self._is_certain, self._last_missed = False, self._launches
        if work.is_trace:
            self._recent.add_trace(range(first_id, first_id + len(work.programs)), self._launches, now)
        else:
            self._recent.add_call(range(first_id - max(0, unowned), first_id + len(work.programs)), now)

    def expect(self, run: Run) -> None:
        """Waits for the records of the launch last seen."""
        run.number = self._launches
        self._runs[run.number] = run
        self.awaited_records += run.records
        for short_id in run.short_ids():
            self._waiting.setdefault(short_id, []).append(run)

    def miss(self, dropped: int) -> None:
        """The runtime drops the oldest records, and a run that waited for those would take a later one's."""
        self._is_certain = False
        self._passed.clear()
        for run in self._runs.values():
            if not run.is_given_up:
                dropped -= run.missing
                if dropped < 0:
                    return
                run.is_given_up = run.missing > 0

    def join(self, records: Iterable[Any]) -> None:
        waiting, origins = self._waiting, self._origins
        for record in records:
            chip, short_id, ticks = record.chip_id, record.runtime_id & ID_MASK, record.start_timestamp
            ticks_per_second = record.frequency * 1e9 or math.nan
            start = (ticks - origins.setdefault(chip, ticks)) / ticks_per_second
            passed, oldest = None, self._passed.get(chip, 0)
            for run in waiting.get(short_id, ()):
                lane, position = run.lanes.get(chip), (short_id - run.first_id) & ID_MASK
                if lane is not None and lane.seconds[position] is None and not run.is_given_up and run.number >= oldest:
                    if position > lane.furthest or start <= lane.furthest_start:
                        break
                    passed = run
            else:
                if passed is None or self._is_certain or passed.lanes[chip].seconds[0] is not None:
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
            if not (self._is_certain or run.work.is_trace):
                self._find_place(chip, run)

    def release(self, run: Run) -> None:
        """Stops waiting for the run's records, and takes back the times that could be another op's."""
        self.awaited_records -= run.records
        for short_id in run.short_ids():
            runs = self._waiting[short_id]
            runs.remove(run)
            if not runs:
                del self._waiting[short_id]
        if self._runs.pop(run.number, None) is not None:
            if run.missing > 0:
                self._is_certain, self._last_missed = False, max(self._last_missed, run.number)
            if not self._is_certain:
                self._refuse_shared(run)

    def _find_place(self, chip: int, call: Run) -> None:
        """A call runs once, so a record with an id of its own shows where the chip is."""
        if any(True for _ in self._recent.shared_positions(call.ids)):
            return
        self._passed[chip] = call.number
        if call.missing <= 0 and all(self._passed.get(each, 0) >= call.number for each in self._chips):
            for number in list(itertools.takewhile(lambda number: number < call.number, self._runs)):
                earlier = self._runs.pop(number)
                earlier.is_given_up = True
                self._refuse_shared(earlier)
            self._recent.forget_before(call.number, call.first_id)
            self._is_certain = call.number > self._last_missed

    def _refuse_shared(self, run: Run) -> None:
        for position in self._recent.shared_positions(run.ids):
            for lane in run.lanes.values():
                lane.seconds[position] = None
