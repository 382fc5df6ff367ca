"""The launches whose records may still come, and the ids that they share: a record has only an id's low 16 bits."""

from __future__ import annotations

import time
from collections import deque
from typing import Iterator

ID_MASK = 0xFFFF
_RECENT_SECONDS = 30


class RecentIds:
    def __init__(self) -> None:
        self._traces: dict[range, tuple[int, float]] = {}
        self._calls: deque[tuple[range, float]] = deque()

    def add_trace(self, ids: range, number: int, now: float) -> None:
        self._traces[ids] = (number, now)

    def add_call(self, ids: range, now: float) -> None:
        if self._calls and self._calls[-1][0].stop == ids.start and now - self._calls[-1][1] < 1:
            earlier, now = self._calls.pop()
            ids = range(earlier.start, ids.stop)
        self._calls.append((ids, now))
        if self._calls[0][1] < now - _RECENT_SECONDS:
            self._calls.popleft()

    def forget_before(self, number: int, first_id: int) -> None:
        """Forgets earlier launches, once every chip has reported the call with this launch number and first id."""
        self._traces = {ids: run for ids, run in self._traces.items() if run[0] > number}
        calls = ((range(max(ids.start, first_id), ids.stop), at) for ids, at in self._calls)
        self._calls = deque(call for call in calls if call[0])

    def shared_positions(self, ids: range) -> Iterator[int]:
        oldest = time.monotonic() - _RECENT_SECONDS
        self._traces = {others: run for others, run in self._traces.items() if run[1] > oldest}
        for others in (*self._traces, *(others for others, at in self._calls if at > oldest)):
            first_wrap = (others.start - ids.stop) // (ID_MASK + 1)
            for wraps in range(first_wrap, (others.stop - ids.start) // (ID_MASK + 1) + 1):
                shifted = ids.start + wraps * (ID_MASK + 1)
                yield from range(max(0, others.start - shifted), min(len(ids), others.stop - shifted) if wraps else 0)
