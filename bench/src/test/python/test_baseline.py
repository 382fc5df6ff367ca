"""Against the real "ttcensus diff"."""

from __future__ import annotations

import tempfile
import unittest
from pathlib import Path

from ttbench.baseline import Baseline
from ttbench.figures import BYTES, MEGABYTES, NANOS, BenchError, Figure
from ttbench.rig import PROJECT


def figures(bracket: float, bias: float, resident: float) -> list[Figure]:
    return [
        Figure("bracket", NANOS, [bracket * 1e-9]),
        Figure("bias", NANOS, [bias * 1e-9]),
        Figure(
            "`report`'s memory on 2 GB, with a name that is longer than a family's may be", MEGABYTES, [resident * 1e6]
        ),
        Figure("control", NANOS, [bracket**3], is_control=True),
        Figure("allocation", BYTES, [0]),
    ]


class BaselineTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.baseline = Baseline(PROJECT / "ttcensus", Path(folder.name, "new"))
        cls.baseline.save("some", figures(100, 10, 80))

    def test_a_rise_within_ten_percent_or_the_floor_passes_with_no_second_run(self) -> None:
        self.assertEqual(self.baseline.check("some", figures(109, 14, 87), self.fail), [])

    def test_each_figure_counts_by_the_better_of_two_runs(self) -> None:
        regressions = self.baseline.check("some", figures(120, 30, 80), lambda: figures(112, 10, 200))
        self.assertEqual(regressions, ["bracket rose from 100 ns to 112 ns"])

    def test_a_baseline_that_is_missing_or_of_other_figures_is_refused(self) -> None:
        with self.assertRaisesRegex(BenchError, "no baseline for other: run scripts/bench --save other"):
            self.baseline.require("other")
        with self.assertRaisesRegex(BenchError, "has other figures"):
            self.baseline.check("some", figures(100, 10, 80)[1:], self.fail)
