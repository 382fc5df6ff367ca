"""Imports the package from its source folder, and gives the tests a clock and builders of work and records."""

from __future__ import annotations

import sys
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "main" / "python"))

# The source folder has no C library, and these tests need none.
with mock.patch("ctypes.PyDLL"):
    from ttcensus._ttnn.realtime import Record
    from ttcensus._ttnn.work import Program, Work

ID_WRAP = 1 << 16

# In GHz. One tick is then one second, so that times compare exactly.
_FREQUENCY = 1e-9


def call(names: str, chips: tuple[int, ...] = (0,)) -> Work:
    """One program for each word, which is its family."""
    return Work([Program(name, "", 1) for name in names.split()], chips)


def trace(names: str, chips: tuple[int, ...] = (0,)) -> Work:
    return Work(call(names).programs, chips, is_trace=True)


def record(program_id: int, start: int, seconds: int, chip: int = 0) -> Record:
    return Record(program_id % ID_WRAP, chip, start, start + seconds, _FREQUENCY)


class ClockedTest(unittest.TestCase):
    """Time passes only when the test adds to `now`, or the code sleeps."""

    def setUp(self) -> None:
        self.now = 1000.0
        clock = mock.patch.multiple("time", monotonic=lambda: self.now, thread_time=lambda: 0.0, sleep=self._sleep)
        clock.start()
        self.addCleanup(clock.stop)

    def _sleep(self, seconds: float) -> None:
        self.now += seconds
