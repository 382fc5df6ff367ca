"""Finds steps where nothing marks them: a step ends when one of its traces runs again."""

from __future__ import annotations

import re
import threading
import time

from .generators import is_warming_up
from .session import Session
from .waits import Waits
from .work import Group, Kind, Work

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
            return Group(Kind.OTHER if warming_up else Kind.PREFILL, is_sampled=session.source.wants, is_closed=True)
        if trace in self._run:
            with self._lock:
                self._close(repeated=trace)
            session.source.between_steps()
        with self._lock:
            if self._group is None:
                self._group, self._waits_before = Group(Kind.DECODE, is_sampled=session.source.wants), self._waits.count
            self._run[trace] = time.monotonic()
            return self._group

    def close_if_idle(self, *, for_good: bool) -> None:
        """The last step before a pause has no later one to end it."""
        with self._lock:
            idle = time.monotonic() - max(self._run.values(), default=0) > _IDLE_SECONDS and not self._waits.any_open()
            if for_good or (idle and self._run.keys() >= self._cycle):
                self._close(repeated=None)

    def _close(self, repeated: Work | None) -> None:
        group, run, self._group, self._run = self._group, self._run, None, {}
        if group is None:
            return
        order = list(run)
        cycle = frozenset(order[order.index(repeated) if repeated else 0 :])
        # A trace that was not in the step before is something else that ran once, unless the whole pattern is new.
        own = (cycle & self._cycle) or cycle
        self._cycle = cycle
        group.strangers = frozenset(order) - own
        group.is_unmarked_step = True
        # Launches that nothing waited for say only how fast the host can queue them.
        if repeated is not None and own == cycle and self._waits.count > self._waits_before:
            now = time.monotonic()
            if now - max(self._waits.last_end, *run.values()) < _IDLE_SECONDS:
                group.wall_seconds = now - run[repeated]
        group.is_closed = True


def _looks_like_prefill(trace: Work) -> bool:
    families = {program.family for program in trace.programs}
    return any(map(_OF_PREFILL.search, families)) and not any(map(_OF_DECODE.search, families))
