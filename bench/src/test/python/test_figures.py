import unittest

from ttbench.figures import MILLIS, NANOS, Figure, interleave, slope
from ttbench.processes import samples, total
from ttbench.table import table


class FiguresTest(unittest.TestCase):
    def test_a_slope_leaves_out_what_is_paid_once(self) -> None:
        self.assertEqual(slope(lambda count: 1000 + 3 * count, 10, 60), 3)

    def test_no_side_always_goes_first_and_each_keeps_its_own_results(self) -> None:
        turns = iter(range(9))
        self.assertEqual(interleave(3, [lambda: next(turns)] * 3), [[0, 5, 7], [1, 3, 8], [2, 4, 6]])

    def test_the_table_has_medians_quartiles_ratios_by_round_and_verdicts(self) -> None:
        ours = [1e-3, 2e-3, 3e-3, 4e-3, 50e-3]
        theirs = [10e-3, 4e-3, 6e-3, 10e-3, 10e-3]
        figures = [
            Figure("scrape", MILLIS, ours, "peer", theirs, 0.45),
            Figure("scrape", MILLIS, ours, most=3.5),
            Figure("bias", NANOS, [24.44e-9]),
        ]
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in table(figures).splitlines()[2:]]
        spread = "3.00 ms (2.00 to 4.00)"
        self.assertEqual(
            rows,
            [
                ["scrape", spread, "peer", "10.0 ms (6.0 to 10.0)", "0.500x (0.400 to 0.500)", "≤ 0.45x: MISSED"],
                ["scrape", spread, "", "", "", "≤ 3.5 ms: met"],
                ["bias", "24.4 ns", "", "", "", ""],
            ],
        )

    def test_a_total_is_of_one_metric_alone(self) -> None:
        scrape = b'# HELP ops_total 5\nops_total{a="x y"} 2.0\nops_total{a="z"} 1.0E3\nops_total_more{a="z"} 7\nup 1\n'
        self.assertEqual(total(scrape, "ops_total"), 1002)
        self.assertEqual(len(samples(scrape)), 4)
