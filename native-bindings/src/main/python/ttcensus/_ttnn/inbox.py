"""The bounded queue between the profiler's threads and the adapter's."""

from __future__ import annotations

import threading
from typing import Any, Container, NamedTuple, Sequence

CAPACITY = 1 << 17


class Delivery(NamedTuple):
    lost_before: int
    records: Sequence[Any]
    ignored_chips: Container[int] = ()


class _Record(NamedTuple):
    runtime_id: int
    chip_id: int
    start_timestamp: int
    end_timestamp: int
    frequency: float


def _copy(record: Any) -> _Record:
    """A batch owns its records. One that comes alone may be only a view of the runtime's memory."""
    short_id = record.runtime_id if hasattr(record, "runtime_id") else record.program_id
    return _Record(short_id, record.chip_id, record.start_timestamp, record.end_timestamp, record.frequency)


class Inbox:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._deliveries: list[Delivery] = []
        self._size = 0
        self._lost = 0

    def put(self, message: Any, ignored_chips: Container[int]) -> None:
        """Takes a batch, or an older ttnn's single record. It must be quick: a slow callback stalls the runtime."""
        records = getattr(message, "records", None)
        records, dropped = ((_copy(message),), 0) if records is None else (records, message.dropped)
        with self._lock:
            self._lost += dropped
            if self._size + len(records) > CAPACITY:
                self._lost += len(records)
            elif records:
                self._deliveries.append(Delivery(self._lost, records, ignored_chips))
                self._size += len(records)
                self._lost = 0

    def take(self) -> list[Delivery]:
        with self._lock:
            taken, lost = self._deliveries, self._lost
            self._deliveries, self._size, self._lost = [], 0, 0
        return [*taken, Delivery(lost, ())] if lost else taken
