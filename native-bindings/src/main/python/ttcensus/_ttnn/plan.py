"""What the card was asked to run, in order. Each program that ttnn launches or captures takes the next id."""

from __future__ import annotations

from typing import Callable, Hashable, NamedTuple, Sequence

from .rows import Row, rows_of_programs

# A record has only the low 16 bits of its program's id, and none is sent where they are 0.
ID_MASK = 0xFFFF


class Launch(NamedTuple):
    """Programs with consecutive ids: one call's, or a trace's. A row is None where no one call owns the id."""

    first_id: int
    rows: Sequence[Row | None]
    traced: bool = False
    chips: frozenset[int] | None = None
    """None when unknown."""

    def may_run_on(self, chip: int) -> bool:
        return self.chips is None or chip in self.chips

    def position_after(self, position: int, short_id: int) -> int:
        """Where the id next occurs. Beyond the last row if it does not."""
        return position + 1 + ((short_id - self.first_id - position - 1) & ID_MASK)

    def reportable_after(self, position: int) -> int:
        return sum(1 for later in range(position + 1, len(self.rows)) if (self.first_id + later) & ID_MASK)


class Planner:
    """Turns the program's calls into launches."""

    def __init__(self, next_id: int, launch: Callable[[Launch], None]) -> None:
        self.next_id = next_id
        self._launch = launch
        self._capturing: dict[Hashable, tuple[int, list[Row | None]]] = {}
        self._traces: dict[Hashable, Launch] = {}

    def reach(self, next_id: int) -> None:
        """Ids before this one that have no owner yet will never have one."""
        if next_id > self.next_id:
            self.next_id = max(self.next_id, next_id - ID_MASK)
            self._take([None] * (next_id - self.next_id))

    def called(self, first_id: int, next_id: int, row: Row) -> None:
        self.reach(first_id)
        # Otherwise calls nested in this one have taken ids, and its name says nothing about the rest.
        if first_id == self.next_id:
            self._take(rows_of_programs(row, next_id - first_id))

    def begin_capture(self, next_id: int, trace: Hashable) -> None:
        self.reach(next_id)
        self._capturing[trace] = (self.next_id, [])

    def end_capture(self, next_id: int, trace: Hashable, chips: frozenset[int] | None) -> None:
        self.reach(next_id)
        if trace in self._capturing:
            first_id, rows = self._capturing.pop(trace)
            self._traces[trace] = Launch(first_id, rows, traced=True, chips=chips)

    def execute(self, next_id: int, trace: Hashable) -> None:
        self.reach(next_id)
        if trace in self._traces:
            self._launch(self._traces[trace])

    def release(self, trace: Hashable) -> None:
        self._capturing.pop(trace, None)
        self._traces.pop(trace, None)

    def _take(self, rows: Sequence[Row | None]) -> None:
        for _, captured in self._capturing.values():
            captured.extend(rows)
        if not self._capturing:
            self._launch(Launch(self.next_id, rows))
        self.next_id += len(rows)
