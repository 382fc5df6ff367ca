"""Finds the op behind each record.

An id alone does not tell: it has 16 bits, and a trace repeats its own for as long as it lives. But a chip reports in
the order in which it was given work, so each chip has a cursor that moves along the launches.
"""

from __future__ import annotations

import math

from .._process import warn
from .plan import ID_MASK, Launch
from .rows import Row
from .run import Run
from .sink import Sink
from .yielder import Yielder

# Well below the number of ids, so that two calls that are both remembered seldom share one.
_REMEMBERED_LAUNCHES = 16384
_STEPS_BEFORE_A_CHIP_IS_SILENT = 16


class _Ambiguity:
    """What each id could mean since records were lost, for as long as the cursor's place is a guess."""

    def __init__(self, number: int) -> None:
        self.next_number = number
        self.ambiguous: set[int] = set()
        self._meanings: dict[int, tuple[Row | None, bool]] = {}
        self._traces: set[int] = set()

    def add_launch(self, launch: Launch) -> None:
        if launch.traced:
            if launch.first_id in self._traces:
                return
            self._traces.add(launch.first_id)
        for program_id, row in enumerate(launch.rows, launch.first_id):
            meaning = (row, launch.traced)
            if self._meanings.setdefault(program_id & ID_MASK, meaning) != meaning:
                self.ambiguous.add(program_id & ID_MASK)


class _Cursor:
    """A chip's latest record: the number of its launch, and its position there."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.position = -1
        self.after_gap = False
        self.ambiguity: _Ambiguity | None = None


class Joiner:
    def __init__(self, sink: Sink, yielder: Yielder) -> None:
        self._sink = sink
        self._yielder = yielder
        self._launches: dict[int, Launch] = {}
        self._oldest = 0
        self._count = 0
        self._runs: dict[int, Run] = {}
        self._cursors: dict[int, _Cursor] = {}
        self._lost_before_any_record = False
        self._steps = 0
        self._traced_chips: set[int] = set()
        self._warned_of_silence = False

    def launch(self, launch: Launch) -> None:
        self._launches[self._count] = launch
        if launch.traced:
            self._runs[self._count] = Run()
        self._count += 1
        if len(self._launches) > _REMEMBERED_LAUNCHES:
            if self._oldest in self._runs:
                self._close(self._oldest)
            forgotten = self._launches.pop(self._oldest)
            if not self.has_records():
                self._sink.lose(forgotten.traced, b"source_lost", forgotten.reportable_after(-1))
            self._oldest += 1

    def join(self, chip: int, short_id: int, start: int, end: int, ticks_per_nano: float) -> None:
        ticks_per_second = ticks_per_nano * 1e9
        seconds = (end - start) / ticks_per_second if ticks_per_second > 0 else math.nan
        cursor = self._cursors.get(chip) or self._first_cursor(chip)
        launch = self._move(cursor, chip, short_id)
        if launch is None:
            self._sink.record(bool(self._runs), chip, None, seconds)
        elif cursor.number in self._runs:
            self._runs[cursor.number].add(chip, launch.rows[cursor.position], seconds, start, end, ticks_per_second)
        else:
            self._sink.record(launch.traced, chip, launch.rows[cursor.position], seconds)

    def lose(self, count: int) -> None:
        """Records are missing here. Which chips lost them is not known, so each is taken to have lost its share."""
        self._sink.lose(bool(self._runs), b"source_lost", count)
        self._lost_before_any_record = self._lost_before_any_record or not self._cursors
        for chip, cursor in self._cursors.items():
            cursor.after_gap = True
            cursor.ambiguity = cursor.ambiguity or _Ambiguity(cursor.number)
            self._skip(cursor, chip, count // len(self._cursors))

    def close_finished_runs(self) -> None:
        for number in [number for number in self._runs if self._is_finished(number)]:
            self._close(number)
        if self._steps >= _STEPS_BEFORE_A_CHIP_IS_SILENT:
            self._report_silent_chips()

    def has_records(self) -> bool:
        return bool(self._cursors) or self._lost_before_any_record

    def is_waiting(self) -> bool:
        """Whether records can still be expected."""
        return bool(self._runs) or (bool(self._launches) and not self._is_finished(self._count - 1))

    def stop_waiting(self) -> None:
        """No more records will come. What no chip has reported is lost, unless a gap has already counted it."""
        cursors = self._cursors.values()
        reached, position = max(((cursor.number, cursor.position) for cursor in cursors), default=(-1, -1))
        counted = any(cursor.after_gap for cursor in cursors) if cursors else self._lost_before_any_record
        for number, launch in self._launches.items():
            if number >= reached and not counted:
                missing = launch.reportable_after(position if number == reached else -1)
                self._sink.lose(launch.traced, b"source_lost", missing)
            if number in self._runs:
                self._close(number)
        self._launches.clear()
        self._oldest = self._count
        self._report_silent_chips()

    def _first_cursor(self, chip: int) -> _Cursor:
        cursor = self._cursors[chip] = _Cursor(self._oldest)
        if self._lost_before_any_record:
            cursor.after_gap = True
            cursor.ambiguity = _Ambiguity(self._oldest)
        return cursor

    def _move(self, cursor: _Cursor, chip: int, short_id: int) -> Launch | None:
        """To the next program with this id. None, and no move, if there is none or it might be another."""
        if cursor.ambiguity is not None and self._is_ambiguous(cursor.ambiguity, short_id):
            cursor.after_gap = True
            return None
        number, position = (cursor.number, cursor.position) if cursor.number >= self._oldest else (self._oldest, -1)
        while number < self._count:
            launch = self._launches[number]
            position = launch.position_after(position, short_id)
            if position < len(launch.rows) and launch.may_run_on(chip):
                if cursor.after_gap:
                    self._mark_runs_incomplete(cursor, chip, number + (position > 0))
                    cursor.after_gap = False
                if not launch.traced:
                    cursor.ambiguity = None
                cursor.number, cursor.position = number, position
                return launch
            number, position = number + 1, -1
        return None

    def _is_ambiguous(self, ambiguity: _Ambiguity, short_id: int) -> bool:
        for number in range(max(ambiguity.next_number, self._oldest), self._count):
            ambiguity.add_launch(self._launches[number])
        ambiguity.next_number = self._count
        return short_id in ambiguity.ambiguous

    def _skip(self, cursor: _Cursor, chip: int, records: int) -> None:
        """Moves past the launches that the lost records cover whole. Otherwise their steps would be counted late."""
        for number in range(max(cursor.number, self._oldest), self._count):
            launch = self._launches[number]
            if launch.may_run_on(chip):
                records -= launch.reportable_after(cursor.position if number == cursor.number else -1)
                if records < 0:
                    return
                self._mark_runs_incomplete(cursor, chip, number + 1)
                cursor.number, cursor.position = number, len(launch.rows) - 1

    def _mark_runs_incomplete(self, cursor: _Cursor, chip: int, until: int) -> None:
        for number in range(max(cursor.number, self._oldest), until):
            if (
                number in self._runs
                and self._launches[number].may_run_on(chip)
                and not self._has_passed(cursor, number)
            ):
                self._runs[number].whole = False

    def _has_passed(self, cursor: _Cursor, number: int) -> bool:
        return (cursor.number, cursor.position) >= (number, len(self._launches[number].rows) - 1)

    def _is_finished(self, number: int) -> bool:
        launch = self._launches[number]
        cursors = [cursor for chip, cursor in self._cursors.items() if launch.may_run_on(chip)]
        return bool(cursors) and all(self._has_passed(cursor, number) for cursor in cursors)

    def _close(self, number: int) -> None:
        run = self._runs.pop(number)
        run.whole = run.whole and self._is_finished(number)
        run.write(self._sink, self._yielder)
        self._steps += 1
        self._traced_chips.update(self._launches[number].chips or ())

    def _report_silent_chips(self) -> None:
        silent = sorted(self._traced_chips - self._cursors.keys())
        if silent and self._cursors and not self._warned_of_silence:
            self._warned_of_silence = True
            warn(f"ttnn's real-time profiler sends nothing from chips {silent}, so the census covers only the others")
