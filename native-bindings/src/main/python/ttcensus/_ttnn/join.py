"""Matches each record of the profiler to the op that it timed.

A record's id is not enough: it has only 16 bits, and a trace repeats its ids in every run. Records arrive late, out of
order across sub-devices, and not at all for some queues. So a record goes to the oldest run that lacks it, unless a
later op of that run started earlier.

After a record has been missed, the joiner is uncertain, and discards the times of ids that two recent launches share.
It becomes certain again once every chip has reported a call whose id no other launch has.
"""

from __future__ import annotations

import itertools
import math
from typing import Any, Iterable, Iterator

from .recent import ID_MASK, RecentIds
from .work import Work


class ChipTimes:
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

    __slots__ = ("first_id", "ids", "is_given_up", "missing", "number", "records", "times", "work")

    def __init__(self, first_id: int, work: Work, *, skips_id_zero: bool) -> None:
        size = len(work.programs)
        self.first_id = first_id
        self.ids = range(first_id, first_id + size)
        self.work = work
        self.number = 0
        self.is_given_up = False
        self.times = {chip: ChipTimes(size) for chip in work.chips}
        # The real-time profiler sends no record where the id's low bits are 0.
        unreported = len(range(-first_id & ID_MASK, size, ID_MASK + 1)) if skips_id_zero else 0
        self.records = self.missing = (size - unreported) * len(work.chips)

    def short_ids(self) -> Iterator[int]:
        return (each & ID_MASK for each in self.ids)


class Joiner:
    def __init__(self) -> None:
        self.awaited_records = 0
        self.unmatched_records = 0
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
        self._matched: dict[int, int] = {}
        """For each chip, the number of the last launch that took one of its records while the joiner was uncertain."""
        self._last_misled = 0
        """The number of the last launch that may hold an earlier launch's records."""

    def saw(self, first_id: int, work: Work, unclaimed: int, now: float, *, is_wanted: bool) -> None:
        """Notes every launch, timed or not. The `unclaimed` ids just before it belong to no known call."""
        self._launches += 1
        self._chips.update(work.chips)
        if not is_wanted:
            self._is_certain, self._last_missed = False, self._launches
        if work.is_trace:
            self._recent.add_trace(range(first_id, first_id + len(work.programs)), self._launches, now)
        else:
            self._recent.add_call(range(first_id - max(0, unclaimed), first_id + len(work.programs)), now)

    def expect(self, run: Run) -> None:
        """Waits for the records of the launch last seen."""
        run.number = self._launches
        self._runs[run.number] = run
        self.awaited_records += run.records
        for short_id in run.short_ids():
            self._waiting.setdefault(short_id, []).append(run)

    def miss(self, dropped: int) -> None:
        """Gives up the runs whose records were all dropped, oldest first, or they would take a later run's records."""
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
                times, position = run.times.get(chip), (short_id - run.first_id) & ID_MASK
                if (
                    times is not None
                    and times.seconds[position] is None
                    and not run.is_given_up
                    and run.number >= oldest
                ):
                    if position > times.furthest or start <= times.furthest_start:
                        break
                    passed = run
            else:
                if passed is None or self._is_certain or passed.times[chip].seconds[0] is not None:
                    self.unmatched_records += 1
                    continue
                # Listening began in the middle of the previous run, whose last records were taken for this run's.
                run, position = passed, (short_id - passed.first_id) & ID_MASK
                run.missing += sum(seconds is not None for seconds in run.times[chip].seconds)
                times = run.times[chip] = ChipTimes(len(run.work.programs))
            times.seconds[position] = (record.end_timestamp - ticks) / ticks_per_second
            times.starts[position] = start
            run.missing -= 1
            if position > times.furthest:
                times.furthest, times.furthest_start = position, start
            if not self._is_certain:
                if run.number > self._matched.get(chip, 0):
                    self._matched[chip] = run.number
                if not run.work.is_trace:
                    self._resynchronize(chip, run)

    def release(self, run: Run) -> None:
        """Stops waiting for the run's records, and discards the times that could be another op's."""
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
                self._discard_shared(run)

    def _resynchronize(self, chip: int, call: Run) -> None:
        """A call runs only once, so a record with an id that no other launch has shows how far the chip has got."""
        if any(True for _ in self._recent.shared_positions(call.ids)):
            return
        self._passed[chip] = call.number
        if self._matched[chip] > call.number:
            self._last_misled = max(self._last_misled, self._matched[chip])
        if call.missing <= 0 and all(self._passed.get(each, 0) >= call.number for each in self._chips):
            for number in list(itertools.takewhile(lambda number: number < call.number, self._runs)):
                earlier = self._runs.pop(number)
                earlier.is_given_up = True
                self._discard_shared(earlier)
            if call.number > self._last_misled:
                self._recent.forget_before(call.number, call.first_id)
                self._is_certain = call.number > self._last_missed

    def _discard_shared(self, run: Run) -> None:
        for position in self._recent.shared_positions(run.ids):
            for times in run.times.values():
                times.seconds[position] = None
