"""One run of a trace, which is one step."""

from __future__ import annotations

from .rows import Row
from .sink import Sink
from .yielder import Yielder


class Run:
    """Holds its samples until every chip is done: the probe counts all samples since the last step in the next."""

    def __init__(self) -> None:
        self.whole = True
        self._samples: list[tuple[int, Row | None, float]] = []
        self._ticks: dict[int, list[float]] = {}

    def add(self, chip: int, row: Row | None, seconds: float, start: int, end: int, ticks_per_second: float) -> None:
        self._samples.append((chip, row, seconds))
        ticks = self._ticks.get(chip)
        if not seconds >= 0:
            self.whole = False
        elif ticks is None:
            self._ticks[chip] = [start, end, ticks_per_second]
        elif end > ticks[1]:
            ticks[1] = end

    def write(self, sink: Sink, yielder: Yielder) -> None:
        for chip, row, seconds in yielder.over(self._samples):
            sink.record(True, chip, row, seconds)
        # The chips' clocks are not aligned, so each is compared only with itself.
        spans = [(end - start) / ticks_per_second for start, end, ticks_per_second in self._ticks.values()]
        sink.step(max(spans) if self.whole and spans else None)
