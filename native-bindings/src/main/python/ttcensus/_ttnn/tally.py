"""Counts each op of a finished group once: with its time, as untimed, or as lost."""

from __future__ import annotations

import math
import time
from collections import Counter
from typing import Sequence

from .join import Run
from .sink import Sink
from .work import Group, Kind, Program, Work
from .yielder import Yielder

_LEAST_PAUSE_SECONDS = 0.2
_SHARE_OF_THE_LOCK = 0.003


class Tally:
    def __init__(self, sink: Sink, yielder: Yielder) -> None:
        self.dropped = 0
        """Records that the runtime has said it lost, and that no op has been found to lack yet."""
        self._sink = sink
        self._yielder = yielder
        self._untimed_works: Counter[tuple[Kind, Work]] = Counter()
        self._untimed_ops: Counter[tuple[Kind, int, Program]] = Counter()
        self._flush_at = 0.0

    def add(self, group: Group, untimed: Sequence[Work], runs: Sequence[Run], *, has_starts: bool) -> None:
        for work, count in Counter(untimed).items():
            self._untimed_works[group.kind_of(work), work] += count
        selected = None
        origins = _origins(runs) if has_starts else None
        for run in runs:
            kind = group.kind_of(run.work)
            if kind is not selected:
                self._sink.select(kind)
                selected = kind
            self._add_run(kind, run, origins)
        if runs and (untimed or self._untimed_ops) and (group.ending is not None or group.is_unmarked_step):
            # The probe must know of them when it judges the step, or their time would count as outside ops.
            self.flush(now=True)
        if group.ending is not None:
            self._sink.record_late_step(group.kind, group.ending)
        if group.is_unmarked_step:
            own = [run for run in runs if run.work not in group.strangers]
            self._sink.state_batch_unknown()
            self._sink.record_step(Kind.DECODE, 1, _span(own) if has_starts else group.wall_seconds)

    def flush(self, *, now: bool) -> None:
        """A trace's untimed runs are gathered, since writing out one for a Galaxy takes milliseconds."""
        if not now and time.monotonic() < self._flush_at:
            return
        start = time.thread_time()
        works, self._untimed_works = self._untimed_works, Counter()
        ops, self._untimed_ops = self._untimed_ops, Counter()
        for (kind, work), runs in works.items():
            for program, count in self._yielder.over(list(Counter(work.programs).items())):
                for chip in work.chips:
                    ops[kind, chip, program] += runs * count
        selected = None
        for (kind, chip, program), count in self._yielder.over(list(ops.items())):
            if kind is not selected:
                self._sink.select(kind)
                selected = kind
            self._sink.record_untimed(chip, program, count)
        self._flush_at = time.monotonic() + max(_LEAST_PAUSE_SECONDS, (time.thread_time() - start) / _SHARE_OF_THE_LOCK)

    def _add_run(self, kind: Kind, run: Run, origins: dict[int, float] | None) -> None:
        record, lost = self._sink.record, min(self.dropped, max(0, run.missing))
        if lost > 0:
            self.dropped -= lost
            self._sink.lose(b"source_lost", lost)
        for chip, lane in run.lanes.items():
            for program, start, seconds in self._yielder.over(list(zip(run.work.programs, lane.starts, lane.seconds))):
                if seconds is not None:
                    record(chip, program, -1.0 if origins is None else start - origins[chip], seconds)
                elif lost > 0:
                    lost -= 1
                else:
                    self._untimed_ops[kind, chip, program] += 1


def _origins(runs: Sequence[Run]) -> dict[int, float]:
    """Each chip's first start. The chips' clocks are not aligned, so their timelines all begin with the step."""
    origins: dict[int, float] = {}
    for run in runs:
        for chip, lane in run.lanes.items():
            first = min(
                (start for start, seconds in zip(lane.starts, lane.seconds) if seconds is not None), default=math.inf
            )
            origins[chip] = min(first, origins.get(chip, math.inf))
    return origins


def _span(runs: Sequence[Run]) -> float | None:
    """The longest that one chip took over them all. The chips' clocks are not aligned."""
    chips: dict[int, float] = {}
    for run in runs:
        for chip, lane in run.lanes.items():
            span = lane.span()
            if span is None:
                return None
            chips[chip] = chips.get(chip, 0) + span
    return max(chips.values(), default=None)
