from __future__ import annotations

import math

from support import ID_WRAP, ClockedTest, call, record, trace

from ttcensus._ttnn.join import Joiner, Run
from ttcensus._ttnn.work import Work


class JoinTest(ClockedTest):
    def setUp(self) -> None:
        super().setUp()
        self.joiner = Joiner()

    def launch(self, first_id: int, work: Work, unclaimed: int = 0) -> Run:
        self.joiner.saw(first_id, work, unclaimed, self.now, is_wanted=True)
        run = Run(first_id, work, skips_id_zero=True)
        self.joiner.expect(run)
        return run

    def launch_untimed(self, first_id: int, work: Work, unclaimed: int = 0) -> None:
        self.joiner.saw(first_id, work, unclaimed, self.now, is_wanted=False)

    def released(self, run: Run, chip: int = 0) -> list[float | None]:
        self.joiner.release(run)
        return run.times[chip].seconds

    def test_each_record_times_the_op_with_its_id_on_its_chip(self) -> None:
        run = self.launch(10, call("a b", chips=(0, 1)))
        self.assertEqual((run.missing, self.joiner.awaited_records), (4, 4))
        self.joiner.join([record(10, 0, 1), record(10, 0, 3, chip=1), record(11, 5, 2), record(11, 5, 4, chip=1)])
        self.assertEqual(self.released(run), [1, 2])
        self.assertEqual(run.times[1].seconds, [3, 4])
        self.assertEqual((run.missing, self.joiner.awaited_records, self.joiner.unmatched_records), (0, 0, 0))

    def test_starts_count_from_the_first_record_of_each_chip(self) -> None:
        run = self.launch(10, call("a b", chips=(0, 1)))
        self.joiner.join([record(10, 100, 1), record(10, 9000, 1, 1), record(11, 105, 2), record(11, 9007, 2, 1)])
        self.assertEqual([run.times[chip].starts for chip in (0, 1)], [[0, 5], [0, 7]])
        self.assertEqual([run.times[chip].span() for chip in (0, 1)], [7, 9])

    def test_a_run_that_lacks_a_record_has_no_span(self) -> None:
        run = self.launch(10, call("a b"))
        self.joiner.join([record(10, 0, 1)])
        self.assertIsNone(run.times[0].span())

    def test_ticks_are_divided_by_the_frequency(self) -> None:
        run = self.launch(10, call("a b"))
        self.joiner.join([record(10, 0, 2700)._replace(frequency=1.35), record(11, 5000, 1)._replace(frequency=0)])
        known, unknown = self.released(run)
        self.assertEqual(known, 2e-6)
        self.assertTrue(unknown is not None and math.isnan(unknown))

    def test_runs_of_one_trace_take_their_records_oldest_first(self) -> None:
        work = trace("a b")
        first, second = self.launch(10, work), self.launch(10, work)
        self.joiner.join([record(10, 0, 1), record(11, 10, 2), record(10, 20, 3), record(11, 30, 4)])
        self.assertEqual([self.released(first), self.released(second)], [[1, 2], [3, 4]])

    def test_a_late_record_of_an_op_that_started_earlier_stays_in_its_run(self) -> None:
        work = trace("a b")
        first, second = self.launch(10, work), self.launch(10, work)
        self.joiner.join([record(11, 10, 2), record(10, 0, 1)])
        self.assertEqual([self.released(first), self.released(second)], [[1, 2], [None, None]])

    def test_a_run_that_lost_a_record_does_not_take_that_of_the_next_run(self) -> None:
        work = trace("a b")
        first, second = self.launch(10, work), self.launch(10, work)
        self.joiner.join([record(11, 10, 2), record(10, 20, 3), record(11, 30, 4)])
        self.assertEqual([self.released(first), self.released(second)], [[None, 2], [3, 4]])

    def test_ids_wrap_at_16_bits_and_id_zero_is_not_awaited(self) -> None:
        run = self.launch(3 * ID_WRAP - 1, call("a b c"))
        self.assertEqual(run.missing, 2)
        self.joiner.join([record(ID_WRAP - 1, 0, 1), record(1, 10, 3)])
        self.assertEqual(self.released(run), [1, None, 3])

    def test_a_source_that_reports_id_zero_is_awaited_for_it(self) -> None:
        self.assertEqual(Run(ID_WRAP - 1, call("a b c"), skips_id_zero=False).missing, 3)

    def test_records_of_other_ids_other_chips_and_released_runs_match_nothing(self) -> None:
        gone, run = self.launch(5, call("z")), self.launch(10, call("a"))
        self.joiner.release(gone)
        self.joiner.join([record(99, 0, 1), record(10, 0, 1, chip=7), record(5, 0, 1)])
        self.assertEqual(self.joiner.unmatched_records, 3)
        self.assertEqual([gone.times[0].seconds, self.released(run)], [[None], [None]])

    def test_runs_whose_records_were_all_dropped_are_given_up(self) -> None:
        work = trace("a b")
        runs = [self.launch(10, work) for _ in range(3)]
        self.joiner.miss(3)
        self.joiner.join([record(11, 30, 4), record(10, 40, 5), record(11, 50, 6)])
        self.assertEqual([run.is_given_up for run in runs], [True, False, False])
        self.assertEqual([self.released(run) for run in runs], [[None, None], [None, 4], [5, 6]])

    def test_the_end_of_an_untimed_run_is_not_taken_for_the_next_run(self) -> None:
        work = trace("a b c")
        self.launch_untimed(10, work)
        run = self.launch(10, work)
        self.joiner.join([record(12, 0, 9), record(10, 10, 1)])
        self.assertEqual(run.missing, 2)
        self.joiner.join([record(11, 20, 2), record(12, 30, 3)])
        self.assertEqual(self.released(run), [1, 2, 3])

    def test_a_shared_id_is_trusted_while_no_record_has_been_missed(self) -> None:
        first, second = self.launch(10, trace("a b")), self.launch(ID_WRAP + 11, call("x"))
        self.joiner.join([record(10, 0, 1), record(11, 10, 2), record(11, 20, 3)])
        self.assertEqual([self.released(first), self.released(second)], [[1, 2], [3]])

    def test_after_a_gap_only_the_times_of_shared_ids_are_discarded(self) -> None:
        first, second = self.launch(10, trace("a b")), self.launch(ID_WRAP + 11, call("x"))
        self.joiner.miss(0)
        self.joiner.join([record(10, 0, 1), record(11, 10, 2), record(11, 20, 3)])
        self.assertEqual([self.released(first), self.released(second)], [[1, None], [None]])

    def test_a_record_that_never_came_makes_shared_ids_ambiguous(self) -> None:
        first, second = self.launch(10, trace("a b")), self.launch(ID_WRAP + 11, call("x"))
        self.joiner.join([record(10, 0, 1), record(11, 20, 3)])
        self.assertEqual([self.released(second), self.released(first)], [[None], [1, None]])

    def test_an_untimed_launch_makes_its_ids_ambiguous(self) -> None:
        self.launch_untimed(ID_WRAP + 11, call("x"))
        run = self.launch(10, trace("a b"))
        self.joiner.join([record(10, 0, 1), record(11, 10, 2)])
        self.assertEqual(self.released(run), [1, None])

    def test_ids_that_no_call_claimed_can_be_ambiguous_too(self) -> None:
        self.launch_untimed(ID_WRAP + 12, call("x"), unclaimed=1)
        run = self.launch(10, trace("a b"))
        self.joiner.join([record(10, 0, 1), record(11, 10, 2)])
        self.assertEqual(self.released(run), [1, None])

    def test_a_launch_stops_being_ambiguous_after_30_seconds(self) -> None:
        self.launch_untimed(ID_WRAP + 10, trace("x"))
        self.launch_untimed(ID_WRAP + 11, call("y"))
        self.now += 31
        run = self.launch(10, trace("a b"))
        self.joiner.join([record(10, 0, 1), record(11, 10, 2)])
        self.assertEqual(self.released(run), [1, 2])

    def shared_times_after_a_unique_call(self, reporting_chips: tuple[int, ...]) -> list[float | None]:
        self.launch_untimed(5, call("y", chips=(0, 1)))
        self.launch(500, call("unique", chips=(0, 1)))
        self.joiner.join([record(500, 0, 1, chip) for chip in reporting_chips])
        run = self.launch(10, trace("a"))
        self.launch(ID_WRAP + 10, call("x"))
        self.joiner.join([record(10, 10, 2), record(10, 20, 3)])
        return self.released(run)

    def test_a_unique_call_that_every_chip_reports_makes_shared_ids_trusted_again(self) -> None:
        self.assertEqual(self.shared_times_after_a_unique_call((0, 1)), [2])

    def test_a_unique_call_that_one_chip_has_not_reported_does_not(self) -> None:
        self.assertEqual(self.shared_times_after_a_unique_call((0,)), [None])

    def test_a_run_that_a_chip_has_passed_takes_no_later_record(self) -> None:
        work = trace("a", chips=(0, 1))
        self.launch_untimed(5, call("y"))
        passed, _, later = self.launch(10, work), self.launch(500, call("unique")), self.launch(10, work)
        self.joiner.join([record(500, 0, 1), record(10, 10, 2)])
        self.assertEqual([self.released(passed), self.released(later)], [[None], [2]])

    def test_a_unique_call_does_not_clear_a_later_run_that_took_an_earlier_launchs_record(self) -> None:
        self.launch_untimed(ID_WRAP + 10, trace("x"))
        self.launch(500, call("unique"))
        run = self.launch(10, trace("a"))
        self.joiner.join([record(10, 0, 9), record(500, 10, 1), record(10, 20, 2)])
        self.assertEqual(self.released(run), [None])
