"""The adapter's thread. It joins queued launches with the profiler's records, and writes the results to the probe."""

from __future__ import annotations

import itertools
import math
import threading
import time
from collections import deque
from typing import Callable, Tuple, Union

from .._naming import Role
from .._process import Feature, warn
from .join import Joiner, Run
from .sink import Sink
from .source import USE_A_PROFILE, Delivery, Facts, Source
from .tally import Tally
from .work import NO_WORK, Group, Work
from .yielder import Yielder

# A launch is its first id, its work, its group, and how many ids just before it belong to no known call.
Launches = Union[Tuple[int, Work, Group, int], Delivery]

_PERIOD_SECONDS = 0.02
# Poll less often while nothing is timed: on a slow host, waking up alone could use the whole CPU budget for timing.
_UNTIMED_PERIOD_SECONDS = 0.2
# When finishing: how long records are awaited, how long ops still get their times, and how long ttnn may take to close.
_LAST_WAIT_SECONDS = 0.25
_LAST_TIMING_SECONDS = 0.4
_CLOSE_TIMEOUT_SECONDS = 0.4
# Counting is quick and waits for nothing, so only a thread that gets no processor needs this.
_COUNT_TIMEOUT_SECONDS = 10
_OVERTAKEN_SECONDS = 0.5
_SILENCE_SECONDS = 10
# Bounds the queue, so that the program's memory does not grow if the thread stops.
MAX_LAUNCHES = 1 << 20
_STEPS_BEFORE_A_CHIP_IS_SILENT = 16


class _Pending:
    """A group's launches so far."""

    def __init__(self, now: float) -> None:
        self.untimed: list[Work] = []
        self.runs: list[Run] = []
        self.missing = 0
        self.progressed_at = now
        self.overtaken_at: float | None = None
        self.unmatched_records = 0


class Feed:
    def __init__(
        self,
        source: Source,
        sink: Sink,
        launches: deque[Launches],
        settled_id: Callable[[], int],
        tick: Callable[[bool], None],
        timing: Feature,
    ) -> None:
        """Every call that took an id below `settled_id()` has returned. `tick` is called in each poll, with whether the
        feed is finishing.
        """
        self.launches = launches
        self._source = source
        self._sink = sink
        self._settled_id = settled_id
        self._tick = tick
        self._timing = timing
        self._yielder = Yielder(launches.__len__)
        self._joiner = Joiner()
        self._tally = Tally(sink, self._yielder)
        self._pending: dict[Group, _Pending] = {}
        self._held: deque[Delivery] = deque()
        self._reporting_chips: set[int] = set()
        self._silent_runs: dict[int, int] = {}
        self._has_records = self._is_silent = self._has_ended = False
        self._launched_at = self._taken_at = self._cpu_seconds = 0.0
        self._timing_until = math.inf
        self._stopping, self._counted = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="ttcensus", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def finish(self) -> None:
        """Writes everything out, after a short wait for records. Ops that there is no time to join count as untimed."""
        self._timing_until, self._yielder.is_pausing = time.monotonic() + _LAST_TIMING_SECONDS, False
        self._stopping.set()
        if not self._counted.wait(_COUNT_TIMEOUT_SECONDS):
            warn(f"the adapter has not finished after {_COUNT_TIMEOUT_SECONDS} s, so the last ops may be missing")
            return
        self._thread.join(_CLOSE_TIMEOUT_SECONDS)
        if self._thread.is_alive():
            warn(f"ttnn has not removed the profiler's callback after {_CLOSE_TIMEOUT_SECONDS} s; all ops are counted")

    def _work(self) -> None:
        try:
            while not self._stopping.wait(self._period()):
                self.poll()
            self._tick(True)
            deadline = time.monotonic() + _LAST_WAIT_SECONDS * self._source.is_streamed
            self.poll()
            while self._joiner.awaited_records > 0 and time.monotonic() < min(deadline, self._timing_until):
                time.sleep(_PERIOD_SECONDS / 4)
                self.poll()
            self._has_ended = True
            self.poll()
        except Exception as error:
            Feature("ops are no longer counted").fail(error)
        finally:
            self._counted.set()
            self._source.close()

    def _has_time(self, _: object = None) -> bool:
        return time.monotonic() < self._timing_until

    def _period(self) -> float:
        is_timing = self._source.wants_timing or self._joiner.awaited_records > 0
        return _PERIOD_SECONDS if is_timing else _UNTIMED_PERIOD_SECONDS

    def poll(self) -> None:
        """Joins what has arrived since the last poll, and counts the groups that are complete or overdue."""
        is_last = self._has_ended
        # Take records before launches, so that each record's launch is either queued or still inside its call.
        self._held.extend(self._source.take())
        self._tick(False)
        settled_id = self._settled_id()
        self._take_launches()
        self._account()
        while self._held and (is_last or self._held[0].next_id <= settled_id):
            self._join(self._held.popleft())
        self._settle(everything=is_last)
        self._tally.flush(now=is_last)
        self._account()
        if is_last:
            self._report_silent_chips(1)

    def _account(self) -> None:
        spent, self._cpu_seconds = time.thread_time() - self._cpu_seconds, time.thread_time()
        self._source.account(spent, self._joiner.awaited_records)

    def _take_launches(self) -> None:
        now, last_group, pending = time.monotonic(), None, _Pending(0)
        has_times, self._taken_at = self._source.facts.times != "none", now
        for _ in self._yielder.over(range(len(self.launches))):
            launch = self.launches.popleft()
            if isinstance(launch, Delivery):
                self._join(launch)
                self._settle(everything=True)
                last_group = None
                continue
            first_id, work, group, unclaimed = launch
            if group is not last_group:
                pending = self._pending.get(group) or self._pending.setdefault(group, _Pending(now))
                last_group, self._launched_at = group, now
            if work is NO_WORK:
                continue
            if unclaimed > 0:
                self._sink.select(Role.OTHER)
                self._sink.lose(b"unjoined", unclaimed)
            has_times = has_times and self._has_time()
            is_wanted = has_times and group.is_sampled and self._timing.works and not self._is_silent
            if has_times:
                self._joiner.saw(first_id, work, unclaimed, now, is_wanted=is_wanted)
            if is_wanted:
                pending.runs.append(Run(first_id, work, skips_id_zero=self._source.is_streamed))
                self._joiner.expect(pending.runs[-1])
            else:
                pending.untimed.append(work)

    def _join(self, delivery: Delivery) -> None:
        if delivery.is_after_gap or delivery.dropped:
            self._joiner.miss(delivery.dropped)
        self._has_records |= bool(delivery.records or delivery.dropped)
        if self._is_silent and delivery.records:
            self._is_silent = False
            self._sink.state(self._source.facts._asdict())
        if any(run.missing > 0 for pending in self._pending.values() for run in pending.runs):
            self._tally.dropped += delivery.dropped
            self._timing.run(
                self._joiner.join, itertools.takewhile(self._has_time, self._yielder.over(delivery.records))
            )

    def _settle(self, *, everything: bool) -> None:
        now, is_overtaken, done = time.monotonic(), False, []
        for group, pending in reversed(list(self._pending.items())):
            missing = sum(run.missing for run in pending.runs if not run.is_given_up)
            has_progressed, pending.missing = missing != pending.missing, missing
            if has_progressed:
                pending.progressed_at, pending.overtaken_at = now, None
                pending.unmatched_records = self._joiner.unmatched_records
            if is_overtaken or self._joiner.unmatched_records > pending.unmatched_records:
                pending.overtaken_at = pending.overtaken_at or now
            is_overtaken = is_overtaken or any(run.missing < run.records for run in pending.runs)
            is_over = everything or missing <= 0 or self._is_overdue(pending, now)
            if is_over and (group.was_over_by(self._taken_at) or self._has_ended):
                done.append(group)
        for group in reversed(done):
            self._count(group, self._pending.pop(group))
        if not self._joiner.awaited_records:
            self._tally.dropped = 0

    def _is_overdue(self, pending: _Pending, now: float) -> bool:
        """A record may arrive only with the next launch, so a timeout counts only once later work has run."""
        if not self._source.is_streamed:
            return not self._timing.works
        if pending.overtaken_at is not None and now - pending.overtaken_at > _OVERTAKEN_SECONDS:
            return True
        return self._launched_at - pending.progressed_at > _SILENCE_SECONDS or self._is_silent or not self._timing.works

    def _count(self, group: Group, pending: _Pending) -> None:
        if not self._has_time():
            pending.untimed += [run.work for run in pending.runs]
            pending.runs = []
        for run in pending.runs:
            self._joiner.release(run)
            for chip, times in run.times.items():
                if times.furthest >= 0:
                    self._reporting_chips.add(chip)
                elif run.work.is_trace:
                    self._silent_runs[chip] = self._silent_runs.get(chip, 0) + 1
        if pending.runs and not self._has_records and self._source.is_streamed:
            self._report_silence()
        has_starts = self._source.is_streamed and not self._is_silent
        self._tally.add(group, pending.untimed, pending.runs, has_starts=has_starts)
        self._report_silent_chips(_STEPS_BEFORE_A_CHIP_IS_SILENT)

    def _report_silence(self) -> None:
        if not self._is_silent and self._timing.works:
            self._is_silent = True
            facts = Facts("none", "ttnn's real-time profiler is active, and has sent nothing.", USE_A_PROFILE + ".")
            self._sink.state(facts._asdict())
            warn(f"ops are counted but not timed. {facts.times_reason} {facts.times_remedy}")

    def _report_silent_chips(self, min_runs: int) -> None:
        silent = sorted(
            chip for chip, runs in self._silent_runs.items() if runs >= min_runs and chip not in self._reporting_chips
        )
        if silent and self._reporting_chips and self._timing.works:
            self._reporting_chips.update(silent)
            warn(f"ttnn's profiler sends nothing from chips {silent}, so their ops are counted but not timed")
