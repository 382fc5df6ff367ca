"""Counts each op of a finished group once: with its time, as untimed, or as lost."""

from __future__ import annotations

import math
import time
from collections import Counter
from typing import Sequence

from .._naming import Role
from .._serving import link
from .join import Run
from .sink import BATCH_UNKNOWN, Sink
from .work import Group, Program, Work
from .yielder import Yielder

_MIN_PAUSE_SECONDS = 0.2
_GIL_FRACTION = 0.003


class Tally:
    def __init__(self, sink: Sink, yielder: Yielder) -> None:
        self.dropped = 0
        """Records that the runtime reported as dropped, and that have not yet been attributed to a run."""
        self._sink = sink
        self._yielder = yielder
        self._untimed_works: Counter[tuple[Role, Work]] = Counter()
        self._untimed_ops: Counter[tuple[Role, int, Program]] = Counter()
        self._flush_at = 0.0

    def add(self, group: Group, untimed: Sequence[Work], runs: Sequence[Run], *, has_starts: bool) -> None:
        for work, count in Counter(untimed).items():
            self._untimed_works[group.role_of(work), work] += count
        selected = None
        origins = _origins(runs) if has_starts else None
        for run in runs:
            role = group.role_of(run.work)
            if role is not selected:
                self._sink.select(role)
                selected = role
            self._add_run(role, run, origins)
        if runs and (untimed or self._untimed_ops) and (group.ending is not None or group.is_unmarked_step):
            # Write untimed ops before the step's record, or their time would count as outside ops.
            self.flush(now=True)
        if group.ending is not None:
            self._sink.record_late_step(group.role, group.ending)
        if group.is_unmarked_step:
            own = [run for run in runs if run.work not in group.non_decode_traces]
            tokens = 0 if link.following() else 1
            self._sink.state(BATCH_UNKNOWN if tokens else {})
            self._sink.record_step(Role.DECODE, tokens, _span(own) if has_starts else group.wall_seconds)

    def flush(self, *, now: bool) -> None:
        """Writes the untimed ops. They are batched, since writing one trace run of a Galaxy takes milliseconds."""
        if not now and time.monotonic() < self._flush_at:
            return
        start = time.thread_time()
        works, self._untimed_works = self._untimed_works, Counter()
        ops, self._untimed_ops = self._untimed_ops, Counter()
        for (role, work), runs in works.items():
            for program, count in self._yielder.over(list(Counter(work.programs).items())):
                for chip in work.chips:
                    ops[role, chip, program] += runs * count
        selected = None
        for (role, chip, program), count in self._yielder.over(list(ops.items())):
            if role is not selected:
                self._sink.select(role)
                selected = role
            self._sink.record_untimed(chip, program, count)
        self._flush_at = time.monotonic() + max(_MIN_PAUSE_SECONDS, (time.thread_time() - start) / _GIL_FRACTION)

    def _add_run(self, role: Role, run: Run, origins: dict[int, float] | None) -> None:
        record, lost = self._sink.record, min(self.dropped, max(0, run.missing))
        if lost > 0:
            self.dropped -= lost
            self._sink.lose(b"source_lost", lost)
        for chip, times in run.times.items():
            for program, start, seconds in self._yielder.over(
                list(zip(run.work.programs, times.starts, times.seconds))
            ):
                if seconds is not None:
                    record(chip, program, -1.0 if origins is None else start - origins[chip], seconds)
                elif lost > 0:
                    lost -= 1
                else:
                    self._untimed_ops[role, chip, program] += 1


def _origins(runs: Sequence[Run]) -> dict[int, float]:
    """Each chip's first start. The chips' clocks are not aligned, so their timelines all begin with the step."""
    origins: dict[int, float] = {}
    for run in runs:
        for chip, times in run.times.items():
            first = min(
                (start for start, seconds in zip(times.starts, times.seconds) if seconds is not None), default=math.inf
            )
            origins[chip] = min(first, origins.get(chip, math.inf))
    return origins


def _span(runs: Sequence[Run]) -> float | None:
    """The slowest chip's total time over the runs. The chips' clocks are not aligned."""
    chips: dict[int, float] = {}
    for run in runs:
        for chip, times in run.times.items():
            span = times.span()
            if span is None:
                return None
            chips[chip] = chips.get(chip, 0) + span
    return max(chips.values(), default=None)
