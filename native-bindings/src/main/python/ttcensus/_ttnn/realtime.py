"""ttnn's real-time profiler, in either form: one for the process, or one for each mesh.

A Galaxy sends millions of records a second, far more than Python can process. So whole steps are timed only while that
stays within a budget of the GIL's time. Otherwise batches of records are ignored unread.
"""

from __future__ import annotations

import contextlib
import threading
import time
from typing import Any, Callable, Container, Iterable, NamedTuple, Sequence

from .._process import Feature
from .source import Delivery, Facts, Source

_GIL_FRACTION = 0.015
_MAX_CREDIT_SECONDS = 0.25
_SECONDS_PER_RECORD = 2e-6
_MAX_RECORDS = 1 << 18


class Record(NamedTuple):
    runtime_id: int
    chip_id: int
    start_timestamp: int
    end_timestamp: int
    frequency: float


def is_active(api: Any, device: Any) -> bool:
    """Only once a device is open: before that the profiler is never active."""
    try:
        return bool(api.IsProgramRealtimeProfilerActive())
    except TypeError:
        return device is not None and bool(api.IsProgramRealtimeProfilerActive(device))


class Realtime(Source):
    clock = "realtime"
    is_streamed = True

    def __init__(self, api: Any, next_id: Callable[[], int], feature: Feature) -> None:
        super().__init__(Facts("realtime_profiler"))
        self.wants_timing = True
        self._api = api
        self._next_id = next_id
        self._feature = feature
        self._covered: frozenset[int] | None = frozenset()
        self._subscriptions: list[tuple[Any, ...]] = []
        self._lock = threading.Lock()
        self._deliveries: list[Delivery] = []
        self._held_records = 0
        self._is_listening = True
        self._has_missed = False
        self._credit_seconds = _MAX_CREDIT_SECONDS
        self._credited_at = time.monotonic()

    def add_mesh(self, device: Any, chips: Sequence[int]) -> None:
        covered, register = self._covered, self._api.RegisterProgramRealtimeProfilerCallback
        if covered is None or covered.issuperset(chips):
            return
        try:
            self._api.IsProgramRealtimeProfilerActive()
        except TypeError:
            # A mesh and its submesh would both report the chips that they share.
            self._covered = covered.union(chips)
            if is_active(self._api, device):
                self._subscriptions.append((device, register(device, lambda batch: self._receive(batch, covered))))
        else:
            self._covered = None
            self._subscriptions.append((register(lambda batch: self._receive(batch, ())),))

    def take(self) -> Iterable[Delivery]:
        with self._lock:
            taken, self._deliveries, self._held_records = self._deliveries, [], 0
        return taken

    def account(self, cpu_seconds: float, awaited_records: int) -> None:
        now = time.monotonic()
        with self._lock:
            earned = (now - self._credited_at) * _GIL_FRACTION
            self._credit_seconds = min(_MAX_CREDIT_SECONDS, self._credit_seconds + earned - cpu_seconds)
            self._credited_at = now
        wants_timing = self._credit_seconds > awaited_records * _SECONDS_PER_RECORD
        # Keep listening for one more poll, since a step that has just begun may expect its records.
        self._is_listening, self.wants_timing = wants_timing or self.wants_timing or awaited_records > 0, wants_timing

    def close(self) -> None:
        self.wants_timing = self._is_listening = False
        ended, self._subscriptions = self._subscriptions, []
        for subscription in ended:
            # A closed device may have ended the subscription already.
            with contextlib.suppress(Exception):
                self._api.UnregisterProgramRealtimeProfilerCallback(*subscription)

    def _receive(self, message: Any, ignored_chips: Container[int]) -> None:
        """Takes a batch, or an older ttnn's single record. It must be quick: a slow callback stalls the runtime."""
        if self._is_listening and self._held_records < _MAX_RECORDS:
            self._feature.run(self._keep, message, ignored_chips)
        else:
            self._has_missed = True

    def _keep(self, message: Any, ignored_chips: Container[int]) -> None:
        start = time.perf_counter()
        records = getattr(message, "records", None)
        records, dropped = ([_copy(message)], 0) if records is None else (records, message.dropped)
        if ignored_chips:
            records = [record for record in records if record.chip_id not in ignored_chips]
        with self._lock:
            self._deliveries.append(Delivery(records, dropped, self._next_id(), self._has_missed))
            self._held_records += len(records)
            self._has_missed = False
            self._credit_seconds -= time.perf_counter() - start


def _copy(record: Any) -> Record:
    """A single record may be only a view of the runtime's memory, unlike the records of a batch."""
    short_id = record.runtime_id if hasattr(record, "runtime_id") else record.program_id
    return Record(short_id, record.chip_id, record.start_timestamp, record.end_timestamp, record.frequency)
