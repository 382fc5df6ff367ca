"""Finds steps where nothing marks them: a step ends when one of its traces runs again."""

from __future__ import annotations

import re
import threading
import time

from .._naming import Role
from .generators import is_warming_up
from .session import Session
from .waits import Waits
from .work import Group, Work

_IDLE_SECONDS = 1
_OF_DECODE = re.compile("Decode|UpdateCache")
_OF_PREFILL = re.compile("^(SDPA|ScaledDotProductAttention)$|FillCache")


class Pattern:
    def __init__(self, waits: Waits) -> None:
        self._waits = waits
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._group: Group | None = None
        self._run: dict[Work, float] = {}
        self._cycle: frozenset[Work] = frozenset()
        self._is_prefill: dict[Work, bool] = {}
        self._waits_before = 0

    def group_for(self, trace: Work, session: Session) -> Group:
        if trace not in self._is_prefill:
            self._is_prefill[trace] = _looks_like_prefill(trace)
        warming_up = is_warming_up()
        if warming_up or self._is_prefill[trace]:
            return Group(
                Role.OTHER if warming_up else Role.PREFILL, is_sampled=session.source.wants_timing, is_closed=True
            )
        if trace in self._run:
            with self._lock:
                self._close(repeated=trace)
            session.source.between_steps()
        with self._lock:
            if self._group is None:
                self._group = Group(Role.DECODE, is_sampled=session.source.wants_timing)
                self._waits_before = self._waits.count
            self._run[trace] = time.monotonic()
            return self._group

    def close_if_idle(self, *, is_final: bool) -> None:
        """Ends the last step before a pause, which has no later step to end it."""
        with self._lock:
            idle = time.monotonic() - max(self._run.values(), default=0) > _IDLE_SECONDS and not self._waits.any_open()
            if is_final or (idle and self._run.keys() >= self._cycle):
                self._close(repeated=None)

    def _close(self, repeated: Work | None) -> None:
        group, run, self._group, self._run = self._group, self._run, None, {}
        if group is None:
            return
        order = list(run)
        cycle = frozenset(order[order.index(repeated) if repeated else 0 :])
        # A trace that the previous step did not run is not part of decode, unless none of the traces were in it.
        own = (cycle & self._cycle) or cycle
        self._cycle = cycle
        group.non_decode_traces = frozenset(order) - own
        group.is_unmarked_step = True
        # If the host never waited for the card, the wall time measures only how fast it queues launches.
        if repeated is not None and own == cycle and self._waits.count > self._waits_before:
            now = time.monotonic()
            if now - max(self._waits.last_end, *run.values()) < _IDLE_SECONDS:
                group.wall_seconds = now - run[repeated]
        group.is_closed = True


def _looks_like_prefill(trace: Work) -> bool:
    families = {program.family for program in trace.programs}
    return any(map(_OF_PREFILL.search, families)) and not any(map(_OF_DECODE.search, families))
