"""Writes to a probe that nothing else uses, so that no host time can land among the card's."""

from __future__ import annotations

import functools

from .._library import MAX_UINT32, Library, c_name
from .._process import workload_name
from .rows import Row


class Sink:
    def __init__(self) -> None:
        self._probe = Library()
        self._probe.load("libttcensus-realtime.so")
        name = workload_name()
        self._workloads = {True: c_name(name), False: c_name(name + "-other")}
        self._traced: bool | None = None
        self._key = functools.lru_cache(maxsize=65536)(self._find_key)

    def record(self, traced: bool, chip: int, row: Row | None, seconds: float) -> None:
        if row is None:
            self.lose(traced, b"unjoined", 1)
        elif row.tiles > MAX_UINT32:
            self.lose(traced, b"too_wide", 1)
        else:
            if traced is not self._traced:
                self._select(traced)
            self._probe.record(self._key(chip, row), seconds)

    def lose(self, traced: bool, reason: bytes, count: int) -> None:
        if count > 0:
            self._select(traced)
            self._probe.record_lost(reason, count)

    def step(self, seconds: float | None) -> None:
        self._select(True)
        self._probe.record_step(1, -1.0 if seconds is None else seconds)

    def _select(self, traced: bool) -> None:
        if traced is not self._traced:
            self._traced = traced
            self._probe.set_workload(self._workloads[traced], b"realtime")

    def _find_key(self, chip: int, row: Row) -> int:
        return self._probe.key_of(chip, c_name(row.family), c_name(row.function), row.tiles)
