"""The adapter's thread, from a device's first use until it is closed."""

from __future__ import annotations

import threading
import time
from collections import deque
from typing import Any, Callable, Container

from .inbox import CAPACITY, Delivery, Inbox
from .join import Joiner
from .plan import ID_MASK, Planner
from .profiler import Profiler
from .sink import Sink
from .yielder import Yielder

_PERIOD_SECONDS = 0.02
_LAST_WAIT_SECONDS = 0.25
_SILENCE_SECONDS = 10


class Feed:
    def __init__(
        self, api: Any, next_id: Callable[[], int], calls_in_flight: dict[int, int], fail: Callable[[Exception], None]
    ) -> None:
        self.profiler = Profiler(api, self._receive)
        self._next_id = next_id
        self._calls_in_flight = calls_in_flight
        self._fail = fail
        self._yielder = Yielder()
        self._joiner = Joiner(Sink(), self._yielder)
        self.planner = Planner(min([next_id(), *calls_in_flight.values()]), self._joiner.launch)
        self._planner_calls: deque[tuple[Callable[..., None], tuple[Any, ...]]] = deque()
        self._inbox = Inbox()
        self._held: deque[Delivery] = deque()
        self._stopping = threading.Event()
        self._abandoned = False
        self._waiting_since = time.monotonic()
        self._thread = threading.Thread(target=self._work, name="ttcensus", daemon=True)
        self._thread.start()

    def enqueue(self, method: Callable[..., None], *arguments: Any) -> None:
        """Has the adapter's thread call a method of the planner."""
        if len(self._planner_calls) >= CAPACITY:
            raise OverflowError("the adapter's thread has stopped keeping up with the program's calls")
        self._planner_calls.append((method, arguments))

    def finish(self) -> None:
        """Writes out what has arrived, after a short wait for any records that are still due."""
        self._stopping.set()
        self._thread.join()

    def abandon(self) -> None:
        """Safe on any thread. The callback itself could not unsubscribe, since that waits for the callback."""
        self._abandoned = True
        self._stopping.set()

    def _receive(self, message: Any, ignored_chips: Container[int]) -> None:
        try:
            self._inbox.put(message, ignored_chips)
        except Exception as error:
            self._fail(error)

    def _work(self) -> None:
        try:
            while not self._stopping.wait(_PERIOD_SECONDS):
                self._pump()
            if not self._abandoned:
                self._drain()
        except Exception as error:
            self._fail(error)
        finally:
            self.profiler.unsubscribe()

    def _drain(self) -> None:
        deadline = time.monotonic() + _LAST_WAIT_SECONDS
        self._pump()
        while self._joiner.is_waiting() and time.monotonic() < deadline:
            time.sleep(_PERIOD_SECONDS / 4)
            self._pump()
        self.profiler.unsubscribe()
        self._pump(last=True)
        self._joiner.stop_waiting()

    def _pump(self, *, last: bool = False) -> None:
        # In this order, the call behind every record taken is either queued for the planner or still in flight.
        if not self._held or last:
            self._held.extend(self._inbox.take())
        next_id = self._next_id()
        settled_id = next_id if last else min([next_id, *self._calls_in_flight.copy().values()])
        for _ in range(len(self._planner_calls)):
            method, arguments = self._planner_calls.popleft()
            method(*arguments)
        self.planner.reach(settled_id)
        while self._held and self._join(self._held.popleft(), next_id - self.planner.next_id):
            pass
        self._joiner.close_finished_runs()
        if self.profiler.is_inactive:
            self._joiner.stop_waiting()
        elif self._joiner.has_records() or not self._joiner.is_waiting():
            self._waiting_since = time.monotonic()
        elif last or time.monotonic() - self._waiting_since > _SILENCE_SECONDS:
            self.profiler.report_silence()
            self._joiner.stop_waiting()

    def _join(self, delivery: Delivery, unsettled: int) -> bool:
        """False at a record that came before its call returned, which waits because its shape is not yet known."""
        if delivery.lost_before:
            self._joiner.lose(delivery.lost_before)
        first_unsettled = self.planner.next_id
        join = self._joiner.join
        for index, record in enumerate(self._yielder.over(delivery.records)):
            short_id = record.runtime_id & ID_MASK
            if (short_id - first_unsettled) & ID_MASK < unsettled:
                self._held.appendleft(Delivery(0, delivery.records[index:], delivery.ignored_chips))
                return False
            chip = record.chip_id
            if chip not in delivery.ignored_chips:
                join(chip, short_id, record.start_timestamp, record.end_timestamp, record.frequency)
        return True
